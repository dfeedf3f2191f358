#include "tensor/layout.h"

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

tenon_status check_writable(const char *who, const tenon_tensor *dst) {
    if (UNLIKELY(is_read_only(dst))) {
        return FAIL(TENON_INVALID, "%s: the destination is read-only", who);
    }
    if (UNLIKELY(may_overlap_itself(dst))) {
        return FAIL(TENON_INVALID,
                    "%s: the destination's elements may overlap: its shape is %s, its strides %s",
                    who, shape_text(dst->dl.ndim, dst->dl.shape).text,
                    shape_text(dst->dl.ndim, dst->dl.strides).text);
    }
    return TENON_OK;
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
