/* Transposing matrices of 4- or 8-byte elements, one square of vectors at a time. */
#ifndef CPU_MATMUL_TRANSPOSE_H
#define CPU_MATMUL_TRANSPOSE_H

#include "cpu/matmul/isa.h"

/* Interleaves units of 4 or 8 bytes within each 16 bytes, or units of 16 across the vector. */
VEC_INLINE void interleave(vu8 a, vu8 b, const int unit, vu8 *low, vu8 *high) {
    if (unit == 4) {
#if VEC_NEON
        *low = (vu8)vzip1q_u32((uint32x4_t)a, (uint32x4_t)b);
        *high = (vu8)vzip2q_u32((uint32x4_t)a, (uint32x4_t)b);
#else
        *low = (vu8)VEC_X86(unpacklo_epi32)((vec_native)a, (vec_native)b);
        *high = (vu8)VEC_X86(unpackhi_epi32)((vec_native)a, (vec_native)b);
#endif
        return;
    }
    vu64 x = (vu64)a;
    vu64 y = (vu64)b;
#if VEC_AVX512
    *low = (vu8)(unit == 8 ? __builtin_shufflevector(x, y, 0, 8, 2, 10, 4, 12, 6, 14)
                           : __builtin_shufflevector(x, y, 0, 1, 8, 9, 2, 3, 10, 11));
    *high = (vu8)(unit == 8 ? __builtin_shufflevector(x, y, 1, 9, 3, 11, 5, 13, 7, 15)
                            : __builtin_shufflevector(x, y, 4, 5, 12, 13, 6, 7, 14, 15));
#elif VEC_AVX2
    *low = (vu8)(unit == 8 ? __builtin_shufflevector(x, y, 0, 4, 2, 6)
                           : __builtin_shufflevector(x, y, 0, 1, 4, 5));
    *high = (vu8)(unit == 8 ? __builtin_shufflevector(x, y, 1, 5, 3, 7)
                            : __builtin_shufflevector(x, y, 2, 3, 6, 7));
#else
    *low = (vu8)__builtin_shufflevector(x, y, 0, 2);
    *high = (vu8)__builtin_shufflevector(x, y, 1, 3);
#endif
}

/* Exchanges the halves of each 16 bytes. */
VEC_INLINE vu64 swap_neighbours(vu64 x) {
    vu8 low;
    vu8 high;
    interleave((vu8)x, (vu8)x, 8, &low, &high);
    interleave(high, low, 8, &low, &high);
    return (vu64)low;
}

/* Transposes the units of `count` vectors, 1, 2 or 4, that are `step` apart in an array. */
VEC_INLINE void transpose_units(vu8 *v, const int64_t step, const int count, const int unit) {
    if (count == 2) {
        interleave(v[0], v[step], unit, &v[0], &v[step]);
    } else if (count == 4) {
        vu8 mixed[4];
        interleave(v[0], v[2 * step], unit, &mixed[0], &mixed[1]);
        interleave(v[step], v[3 * step], unit, &mixed[2], &mixed[3]);
        interleave(mixed[0], mixed[2], unit, &v[0], &v[step]);
        interleave(mixed[1], mixed[3], unit, &v[2 * step], &v[3 * step]);
    }
}

/* Transposes a square of elements of `size` bytes, which has a vector for each row. */
VEC_INLINE void transpose_vectors(vu8 *v, const int size) {
    const int group = 16 / size;
    UNROLLED for (int i = 0; i < VEC_BYTES / size; i += group) {
        transpose_units(v + i, 1, group, size);
    }
    UNROLLED for (int i = 0; i < group; i++) {
        transpose_units(v + i, group, VEC_BYTES / 16, 16);
    }
}

/* `rows` and `columns` are the source's, and at most `limit`, which spares a small square some of
 * the work of a whole one. */
FOR_EACH_SIZE void transpose_square(matrix to, matrix from, int64_t rows, int64_t columns,
                                    const int limit, const int size) {
    const int lanes = VEC_BYTES / size;
    vu8 v[VEC_LANES_32];
    UNROLLED for (int i = 0; i < lanes; i++) {
        v[i] = (vu8){0};
        if (i < limit && i < rows) {
            const char *row = from.data + i * from.row * size;
            v[i] = vload_bytes(row, columns * size);
            if (limit == lanes) {
                __builtin_prefetch((const void *)((uintptr_t)row + from.row * VEC_BYTES), 0, 2);
            }
        }
    }
    transpose_vectors(v, size);
    UNROLLED for (int i = 0; i < lanes; i++) {
        if (i < limit && i < columns) {
            vstore_bytes(to.data + i * to.row * size, v[i], rows * size);
        }
    }
}

VEC_INLINE void transpose_matrix(matrix to, matrix from, int64_t rows, int64_t columns,
                                 const int size) {
    const int lanes = VEC_BYTES / size;
    to.column = from.column = 1;
    for (int64_t row = 0; row < rows; row += lanes) {
        for (int64_t column = 0; column < columns; column += lanes) {
            matrix target = matrix_from(to, column, row, size);
            matrix source = matrix_from(from, row, column, size);
            int64_t height = cpu_least(lanes, rows - row);
            int64_t width = cpu_least(lanes, columns - column);
            if (height == lanes && width == lanes) {
                transpose_square(target, source, lanes, lanes, lanes, size);
            } else if (lanes >= 16 && height <= 4 && width <= 4) {
                transpose_square(target, source, height, width, 4, size);
            } else if (lanes >= 8 && height <= lanes / 2 && width <= lanes / 2) {
                transpose_square(target, source, height, width, lanes / 2, size);
            } else {
                transpose_square(target, source, height, width, lanes, size);
            }
        }
    }
}

#endif
