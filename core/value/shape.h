/* Arithmetic on shapes and strides, which needs no tensor. */
#ifndef CORE_SHAPE_H
#define CORE_SHAPE_H

#include "base/base.h"

static inline bool same_sizes(const int64_t *a, const int64_t *b, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (a[i] != b[i]) {
            return false;
        }
    }
    return true;
}

static inline bool same_shape(const DLTensor *a, const DLTensor *b) {
    return a->ndim == b->ndim && same_sizes(a->shape, b->shape, a->ndim);
}

/* Turns a negative axis into its position, and refuses one out of range. */
tenon_status find_axis(int64_t axis, int32_t ndim, int32_t *out);

/* Widens `shape` by NumPy's rules to cover the first `ndim` sizes of `other`. 0 if it cannot. */
int32_t broadcast_shape(tenon_result *shape, int32_t ndim, const int64_t *other);
/* The strides that repeat `from` to a shape. False if it does not broadcast to that. */
bool broadcast_strides(const DLTensor *from, int32_t ndim, const int64_t *shape, int64_t *strides);

/* Lists the axes from the outermost in memory to the innermost. Axes that are not stepped along,
 * of size 1 or stride 0, keep their places. */
void axis_order(const DLTensor *dl, int32_t *order);
/* Whether two descriptions of one shape step alike along every axis that has steps. */
bool same_steps(const DLTensor *a, const DLTensor *b);

#endif
