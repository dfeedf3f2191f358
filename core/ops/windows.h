/* How the window of a convolution or a pool moves over an image. */
#ifndef OPS_WINDOWS_H
#define OPS_WINDOWS_H

#include "support.h"

enum { MOST_SPATIAL_AXES = 3 };

typedef struct {
    int32_t rank; /* of the spatial axes */
    int64_t kernel[MOST_SPATIAL_AXES];
    int64_t stride[MOST_SPATIAL_AXES];
    int64_t dilation[MOST_SPATIAL_AXES];
    int64_t output_padding[MOST_SPATIAL_AXES];
    int64_t padding[2 * MOST_SPATIAL_AXES]; /* before and after */
} window;

/* Checks the attributes, and spells them out for each axis. A pool has no `weight`. */
tenon_status read_window(const DLTensor *x, const DLTensor *weight, const tenon_attrs *attrs,
                         window *out);

/* The padding before an axis, and after it. */
static inline const int64_t *window_ends(const window *of, int32_t axis) {
    return of->padding + 2 * (size_t)axis;
}

/* From a window's first element to past its last. */
static inline int64_t window_extent(const window *of, int32_t axis) {
    return (of->kernel[axis] - 1) * of->dilation[axis] + 1;
}

#endif
