/* The axes of a call's operands, simplified and put in the form that kernels walk. */
#ifndef CUDA_LAYOUT_H
#define CUDA_LAYOUT_H

#include "kernels/parameters.h"

#include <stdbool.h>

enum { MAX_OPERANDS = 33 }; /* a result, and the inputs of an expression */

typedef struct {
    int64_t size;
    int64_t strides[MAX_OPERANDS]; /* in bytes */
} layout_axis;

/* Axes run from the fastest to the slowest. Those past MAX_AXES number the slabs, each of which is
 * one launch. There is room for the axes that splitting adds. */
typedef struct layout {
    int32_t rank;
    int32_t operand_count;
    layout_axis axes[TENON_MAX_RANK + 2];
} layout;

static inline void start_layout(layout *shape, int32_t operand_count) {
    shape->rank = 0;
    shape->operand_count = operand_count;
}

/* Adds a slower axis, unless its size is 1. */
void add_axis(layout *shape, int64_t size, const int64_t *strides);

/* Adds the axes from `first` up to `end` of tensors that have the first one's sizes there.
 * Any other may be NULL, and then has strides of 0. */
void add_tensor_axes(layout *shape, const DLTensor *const *tensors, int32_t first, int32_t end);

/* Orders the axes by one operand's strides, with those that it does not move along last. */
void sort_axes(layout *shape, int32_t which);

/* Joins neighbouring axes where all operands allow it, and leaves at least one. */
void merge_axes(layout *shape);

/* Moves an axis to an earlier place, keeping the order of the others. */
void move_axis(layout *shape, int32_t from, int32_t to);

/* The axis along which an operand has its shortest stride other than 0. */
int32_t fastest_axis(const layout *shape, int32_t which);

uint64_t element_count(const layout *shape);
uint64_t slab_count(const layout *shape);
int64_t slab_offset(const layout *shape, uint64_t slab, int32_t which);

/* How a kernel with packs of `lanes` can reach an operand. */
access_kind access_of(const layout *shape, int32_t which, uint64_t address, int64_t element_size,
                      int64_t lanes);

divider divider_for(uint64_t size);
short_divider short_divider_for(uint32_t size);

/* The walk over the first `capacity` axes. A pack's lanes are neighbours if `is_packed`. */
walk plan_walk(const layout *shape, int32_t capacity, uint64_t lanes, bool is_packed,
               divider *axes);

/* Fills in an operand's strides, and its address in one slab. */
void place_operand(const layout *shape, int32_t which, uint64_t address, uint64_t slab,
                   operand *out);

/* How many elements of a dtype make a pack. */
static inline int64_t lanes_of(dtype_id type) {
    return PACK_BYTES >> __builtin_ctz(dtype_id_size(type));
}

static inline uint64_t address_of(const DLTensor *tensor) {
    return (uintptr_t)tensor->data + tensor->byte_offset;
}

/* A stride in bytes. It is 0 where the size is 1, since any value is allowed there. */
static inline int64_t byte_stride(const DLTensor *tensor, int32_t axis) {
    return tensor->shape[axis] > 1 ? tensor->strides[axis] * dtype_size(tensor->dtype) : 0;
}

#endif
