#include "tensor/layout.h"

#include <inttypes.h>

void layout_start(struct layout *layout, const DLTensor *from) {
    layout->dl = *from;
    layout->dl.ndim = 0;
    layout->dl.shape = layout->shape;
    layout->dl.strides = layout->strides;
}

void layout_copy(struct layout *layout, const DLTensor *from) {
    layout_start(layout, from);
    for (int32_t axis = 0; axis < from->ndim; axis++) {
        layout_add_axis(layout, from->shape[axis], from->strides[axis]);
    }
}

tenon_status resolve_axis(const char *who, int64_t axis, int32_t ndim, int32_t *out) {
    if (axis < -ndim || axis >= ndim) {
        return FAIL(TENON_INVALID, "%s: axis %" PRId64 " is out of range for rank %d", who, axis,
                    ndim);
    }
    *out = (int32_t)(axis < 0 ? axis + ndim : axis);
    return TENON_OK;
}

bool broadcast_shape(tenon_result *shape, int32_t ndim, const int64_t *other) {
    int32_t added = ndim - shape->ndim;
    if (added > 0) {
        for (int32_t axis = ndim - 1; axis >= 0; axis--) {
            shape->shape[axis] = axis < added ? 1 : shape->shape[axis - added];
        }
        shape->ndim = ndim;
    }
    int64_t *sizes = shape->shape + (shape->ndim - ndim);
    for (int32_t axis = 0; axis < ndim; axis++) {
        if (sizes[axis] == 1) {
            sizes[axis] = other[axis];
        } else if (other[axis] != 1 && other[axis] != sizes[axis]) {
            return false;
        }
    }
    return true;
}

bool broadcast_strides(const DLTensor *from, int32_t ndim, const int64_t *shape, int64_t *strides) {
    int32_t added = ndim - from->ndim;
    for (int32_t axis = 0; added >= 0 && axis < ndim; axis++) {
        int64_t size = axis < added ? 1 : from->shape[axis - added];
        if (size != 1 && size != shape[axis]) {
            return false;
        }
        strides[axis] = axis >= added && size == shape[axis] ? from->strides[axis - added] : 0;
    }
    return added >= 0;
}

void axis_order(const DLTensor *dl, int32_t *order) {
    int32_t places[TENON_MAX_RANK];
    int32_t count = 0;
    for (int32_t axis = 0; axis < dl->ndim; axis++) {
        order[axis] = axis;
        if (dl->shape[axis] <= 1 || dl->strides[axis] == 0) {
            continue;
        }
        int32_t i = count++;
        places[i] = axis;
        for (; i > 0 && llabs(dl->strides[order[places[i - 1]]]) < llabs(dl->strides[axis]); i--) {
            order[places[i]] = order[places[i - 1]];
        }
        order[places[i]] = axis;
    }
}

bool is_dense(const tenon_tensor *tensor) {
    if (tensor->row_major) {
        return true;
    }
    const DLTensor *dl = &tensor->dl;
    int32_t order[TENON_MAX_RANK];
    axis_order(dl, order);
    int64_t expected = 1;
    for (int32_t i = dl->ndim - 1; i >= 0; i--) {
        if (dl->shape[order[i]] > 1 && dl->strides[order[i]] != expected) {
            return false;
        }
        expected *= dl->shape[order[i]];
    }
    return true;
}

bool same_steps(const DLTensor *a, const DLTensor *b) {
    for (int32_t axis = 0; axis < a->ndim; axis++) {
        if (a->shape[axis] > 1 && a->strides[axis] != b->strides[axis]) {
            return false;
        }
    }
    return true;
}

bool may_overlap_itself(const tenon_tensor *tensor) {
    if (tensor->row_major) {
        return false;
    }
    const DLTensor *dl = &tensor->dl;
    int32_t order[TENON_MAX_RANK] = {0};
    axis_order(dl, order);
    int64_t reach = 0; /* of the axes inside this one */
    for (int32_t i = dl->ndim - 1; i >= 0; i--) {
        int64_t size = dl->shape[order[i]];
        int64_t stride = llabs(dl->strides[order[i]]);
        if (size > 1 && stride <= reach) {
            return true;
        }
        reach += (size - 1) * stride;
    }
    return false;
}

struct range {
    uintptr_t start;
    uintptr_t end;
};

static struct range byte_range(const tenon_tensor *tensor) {
    const DLTensor *dl = &tensor->dl;
    uintptr_t first = (uintptr_t)dl->data + dl->byte_offset;
    if (tensor->row_major) {
        return (struct range){first, first + compact_bytes(tensor)};
    }
    uintptr_t bytes = (tensor->element_bits + 7) / 8;
    struct range range = {first, first + bytes};
    for (int32_t axis = 0; axis < dl->ndim; axis++) {
        int64_t span = (dl->shape[axis] - 1) * dl->strides[axis];
        *(span < 0 ? &range.start : &range.end) += (uintptr_t)span * bytes;
    }
    return range;
}

bool ranges_meet(const tenon_tensor *a, const tenon_tensor *b) {
    if (!a->count || !b->count || !same_device(a->dl.device, b->dl.device)) {
        return false;
    }
    struct range x = byte_range(a);
    struct range y = byte_range(b);
    return x.start < y.end && y.start < x.end;
}

bool same_elements(const tenon_tensor *input, const tenon_tensor *output) {
    int64_t strides[TENON_MAX_RANK];
    DLTensor spread = output->dl;
    spread.strides = strides;
    return input->dl.data == output->dl.data && input->dl.byte_offset == output->dl.byte_offset &&
           input->element_bits == output->element_bits &&
           broadcast_strides(&input->dl, spread.ndim, spread.shape, strides) &&
           same_steps(&spread, &output->dl);
}
