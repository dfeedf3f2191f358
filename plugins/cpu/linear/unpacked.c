/* A few rows against float weights as they lie, where packing would cost more than multiplying. */
#include "cpu/linear/linear.h"

enum { COLUMNS = 4, ROWS = 2, NEAR = 1024, FAR = 4096 };

VEC_INLINE vu8 add_floats(vu8 a, vu8 b) {
    return (vu8)((vf32)a + (vf32)b);
}

VEC_INLINE void add_products(vf32 sums[ROWS][COLUMNS], const char *const *inputs,
                             const char *const *weights, int64_t at, int64_t lanes, const int rows,
                             const dtype_id type) {
    UNROLLED for (int64_t c = 0; c < COLUMNS; c++) {
        vf32 weight = vload_floats(weights[c] + at * float_size(type), type, lanes);
        UNROLLED for (int64_t r = 0; r < rows; r++) {
            sums[r][c] = mul_add(weight, vload_f32(inputs[r] + 4 * at, lanes), sums[r][c]);
        }
    }
}

FOR_EACH_SIZE void dot_tile(matrix from, const linear_block *block, int64_t row, int64_t column,
                            const int rows, const dtype_id type) {
    const int64_t size = float_size(type);
    const int64_t depth = block->words;
    const int64_t columns = cpu_least(COLUMNS, block->columns - column);
    /* Short rows end before the hardware has noticed them, so those of the next tile are fetched.
     */
    const uintptr_t distance = depth * size <= FAR ? (uintptr_t)from.row * size * COLUMNS : NEAR;
    const char *inputs[ROWS];
    const char *weights[COLUMNS];
    vf32 sums[ROWS][COLUMNS] = {{{0}}};
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        inputs[r] = block->inputs[row + r] + block->taps->input;
    }
    UNROLLED for (int64_t c = 0; c < COLUMNS; c++) {
        weights[c] = matrix_from(from, column + cpu_least(c, columns - 1), 0, size).data;
    }
    int64_t at = 0;
    ROLLED for (; at + LANES <= depth; at += LANES) {
        UNROLLED for (int64_t c = 0; c < COLUMNS; c++) {
            __builtin_prefetch((const void *)((uintptr_t)weights[c] + at * size + distance));
        }
        add_products(sums, inputs, weights, at, LANES, rows, type);
    }
    if (at < depth) {
        add_products(sums, inputs, weights, at, depth - at, rows, type);
    }
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        float *outputs = block->outputs[row + r] + block->first_column + column;
        const float *addends = block->bias ? block->bias + column : outputs;
        UNROLLED for (int64_t c = 0; c < COLUMNS; c++) {
            if (c < columns) {
                outputs[c] = addends[c] + ((vf32)vfold((vu8)sums[r][c], 4, add_floats))[0];
            }
        }
    }
}

VEC_INLINE void cover(matrix weights, const linear_block *block, const dtype_id type) {
    for (int64_t column = 0; column < block->columns; column += COLUMNS) {
        int64_t row = 0;
        for (; row + ROWS <= block->rows; row += ROWS) {
            dot_tile(weights, block, row, column, ROWS, type);
        }
        if (row < block->rows) {
            dot_tile(weights, block, row, column, 1, type);
        }
    }
}

void linear_multiply_unpacked(matrix weights, dtype_id type, const linear_block *block) {
    if (type == DTYPE_F32) {
        cover(weights, block, DTYPE_F32);
    } else if (type == DTYPE_BF16) {
        cover(weights, block, DTYPE_BF16);
    } else {
        cover(weights, block, DTYPE_F16);
    }
    for (int64_t row = 0; row < block->rows; row++) {
        activate_floats(block->activation, block->outputs[row] + block->first_column,
                        block->columns);
    }
}
