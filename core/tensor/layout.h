/* Questions about shapes and strides. */
#ifndef CORE_LAYOUT_H
#define CORE_LAYOUT_H

#include "tensor/tensor.h"

/* A description with room for its own shape and strides. */
struct layout {
    DLTensor dl;
    int64_t shape[TENON_MAX_RANK];
    int64_t strides[TENON_MAX_RANK];
};

/* Starts a layout as a copy of `from`. */
void layout_copy(struct layout *layout, const DLTensor *from);
/* Starts a layout with the data, dtype and device of `from`, and no axes. */
void layout_start(struct layout *layout, const DLTensor *from);

static inline void layout_add_axis(struct layout *layout, int64_t size, int64_t stride) {
    layout->shape[layout->dl.ndim] = size;
    layout->strides[layout->dl.ndim++] = stride;
}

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
tenon_status resolve_axis(const char *who, int64_t axis, int32_t ndim, int32_t *out);

/* Widens `shape` by NumPy's rules to cover the first `ndim` sizes of `other`. */
bool broadcast_shape(tenon_result *shape, int32_t ndim, const int64_t *other);
/* The strides that repeat `from` to a shape. False if it does not broadcast to that. */
bool broadcast_strides(const DLTensor *from, int32_t ndim, const int64_t *shape, int64_t *strides);

/* Lists the axes from the outermost in memory to the innermost. Axes that are not stepped along,
 * of size 1 or stride 0, keep their places. */
void axis_order(const DLTensor *dl, int32_t *order);
/* Whether the elements fill a block with no gaps, forwards, in some order of the axes. */
bool is_dense(const tenon_tensor *tensor);
/* Whether two descriptions of one shape step alike along every axis that has steps. */
bool same_steps(const DLTensor *a, const DLTensor *b);

/* False only if no two elements can have one address. */
bool may_overlap_itself(const tenon_tensor *tensor);
/* Whether the ranges of bytes from the first element to the last meet. */
bool ranges_meet(const tenon_tensor *a, const tenon_tensor *b);
/* Whether each element of `input`, broadcast to `output`, lies where that element of `output` does.
 */
bool same_elements(const tenon_tensor *input, const tenon_tensor *output);

#endif
