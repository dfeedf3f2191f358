#include "value/shape.h"

#include "base/error.h"

#include <inttypes.h>

tenon_status find_axis(int64_t axis, int32_t ndim, int32_t *out) {
    if (axis < -ndim || axis >= ndim) {
        return FAIL(TENON_INVALID, "axis %" PRId64 " is out of range for rank %d", axis, ndim);
    }
    *out = (int32_t)(axis < 0 ? axis + ndim : axis);
    return TENON_OK;
}

int32_t broadcast_shape(tenon_result *shape, int32_t ndim, const int64_t *other) {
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

bool same_steps(const DLTensor *a, const DLTensor *b) {
    for (int32_t axis = 0; axis < a->ndim; axis++) {
        if (a->shape[axis] > 1 && a->strides[axis] != b->strides[axis]) {
            return false;
        }
    }
    return true;
}
