/* What the host passes to the kernels that have one thread for each point of a grid. */
#ifndef CUDA_GRID_PARAMETERS_H
#define CUDA_GRID_PARAMETERS_H

#include "parameters.h"

enum { GRID_OPERANDS = 5 };

/* An operand need not be a tensor. One at address 0, with a stride of 1 along one axis, gives a
 * thread its coordinate there, however the axes were sorted and merged. */
typedef struct {
    walk points;
    divider axes[MAX_AXES];
    operand operands[GRID_OPERANDS];
} grid;

/* A point is a pair. The operands are the result, x, cos and sin. */
typedef struct {
    grid pairs;
    int64_t partners[2]; /* from a pair's first member to its second, in the result and in x */
} rope_parameters;

/* After the result come the rows of the three inputs, and the place in the row. */
enum { DEQUANTIZE_Q = 1, DEQUANTIZE_SCALES, DEQUANTIZE_ZEROS, DEQUANTIZE_COLUMN };

typedef struct {
    grid values;
    int64_t steps[DEQUANTIZE_COLUMN]; /* along a row of each operand */
    divider group;
    int32_t is_packed;
    int32_t has_zeros;
    int32_t scale_type;
    int32_t result_type;
} dequantize_parameters;

/* The rows of the three tensors, the row's number, and the place among that row's entries. */
enum { TOPK_VALUES, TOPK_INDICES, TOPK_X, TOPK_ROW, TOPK_PLACE };
enum { TOPK_FAN = 16 };

/* Keys, as unsigned numbers, are in the order of the values. */
typedef struct __attribute__((aligned(16))) {
    uint64_t key;
    uint64_t index;
} topk_entry;

/* Sorted runs of entries, each of which has the best of one stretch of a row. */
typedef struct {
    uint64_t address;
    uint64_t row_length; /* in entries; only a row's last run can be short */
    divider run_length;
} topk_runs;

/* One round, which merges each TOPK_FAN runs into one. The first reads x, and the last writes the
 * results; there the address of the runs is 0. */
typedef struct {
    grid entries;
    topk_runs from, to;
    int64_t steps[TOPK_ROW]; /* along a row of each tensor */
    uint64_t infinity;       /* its bits, or 0 for integers */
    int32_t integer_type;    /* as which the elements are read: for floats, a signed one */
} topk_parameters;

/* The operands of a pool and of pad: the result, x at the start of up to three axes, and the
 * result's coordinate along each of those. */
enum { WINDOW_X = 1, WINDOW_COORDINATES, WINDOW_AXES = GRID_OPERANDS - WINDOW_COORDINATES };

typedef struct {
    int64_t size;    /* of x */
    int64_t counted; /* the taps before this count in an average that includes padding */
    int64_t step;    /* of x */
    int64_t before;
    int64_t stride;
    int64_t taps;
    divider dilation;
} pool_axis;

typedef struct {
    grid windows;
    pool_axis axes[WINDOW_AXES];
    int32_t counts_padding;
} pool_parameters;

typedef enum { PAD_CONSTANT, PAD_REFLECT, PAD_REPLICATE, PAD_CIRCULAR } pad_mode;

/* Of x once it is cropped. */
typedef struct {
    int64_t size;
    int64_t step;
    int64_t before;
} pad_axis;

typedef struct {
    grid elements;
    pad_axis axes[WINDOW_AXES];
    uint64_t value[2];
    int32_t mode;
} pad_parameters;

#endif
