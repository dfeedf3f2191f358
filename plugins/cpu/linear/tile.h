/* What the tiles of all kinds share: their shapes, their prefetching and their end. */
#ifndef CPU_LINEAR_TILE_H
#define CPU_LINEAR_TILE_H

#include "cpu/linear/linear.h"
#include "cpu/simd/accumulate.h"
#include "cpu/simd/dots.h"

/* Lists of X(kind, rows, strips). Three quarters of the registers can hold sums. The stand-ins
 * have the shapes of the largest set, which include all others. */
#define NARROW_SHAPES(X, kind, rows) X(kind, rows, 1) X(kind, rows, 2)
#define ALL_WIDTHS(X, kind, rows) NARROW_SHAPES(X, kind, rows) X(kind, rows, 4)
#if VEC_REGISTERS == 32 || defined(CPU_STANDINS)
#define HAS_WIDE_TILES 1
#define FITTING_WIDTHS ALL_WIDTHS
#else
#define HAS_WIDE_TILES 0
#define FITTING_WIDTHS NARROW_SHAPES
#endif
#define SHAPES_UP_TO_4(X, kind)                                                                    \
    ALL_WIDTHS(X, kind, 1) ALL_WIDTHS(X, kind, 2) FITTING_WIDTHS(X, kind, 4)
#define SHAPES_UP_TO_6(X, kind) SHAPES_UP_TO_4(X, kind) FITTING_WIDTHS(X, kind, 6)

/* `kind` is an inline function of a block, a place, the rows and the strips. This makes a copy of
 * it for each shape, and their table, kind_tiles. */
#define DEFINE_TILE(kind, rows, strips)                                                            \
    static void kind##_##rows##x##strips(const linear_block *block, const linear_place *place) {   \
        kind(block, place, rows, strips);                                                          \
    }
#define LIST_TILE(kind, rows, strips) [rows][strips] = kind##_##rows##x##strips,
#define DEFINE_TILES(kind, SHAPES, run)                                                            \
    SHAPES(DEFINE_TILE, kind)                                                                      \
    static const linear_tiles kind##_tiles = {{SHAPES(LIST_TILE, kind)}, run};

VEC_INLINE vu32 vsplat_word(const char *from) {
    return vsplat_u32(*(const loose_32 *)from);
}

/* A short tile waits for its own weights. A tall one has them in the cache, and the time to fetch
 * the next block's. Either may look past the end, which is why the addresses are integers. */
VEC_INLINE void prefetch_weights(const char *weights, int64_t step, const int strips,
                                 const bool is_tall, uintptr_t *ahead, uintptr_t ahead_step) {
    enum { DISTANCE = 1024 };
    if (is_tall) {
        __builtin_prefetch((const void *)*ahead, 0, 2);
        *ahead += ahead_step;
        return;
    }
    UNROLLED for (int64_t s = 0; s < strips; s++) {
        __builtin_prefetch((const void *)((uintptr_t)(weights + s * step) + DISTANCE));
    }
}

VEC_INLINE float *tile_output(const linear_block *block, const linear_place *place, int64_t row) {
    return block->outputs[place->row + row] + block->first_column + place->column;
}

/* A store that misses would hold up the next tile. */
VEC_INLINE void prefetch_outputs(const linear_block *block, const linear_place *place,
                                 const int rows, const int strips) {
    ROLLED for (int64_t r = 0; r < rows; r++) {
        const char *line = (const char *)tile_output(block, place, r);
        UNROLLED for (int offset = 0; offset < strips * VEC_BYTES; offset += LINE_BYTES) {
            __builtin_prefetch((const void *)((uintptr_t)line + offset), 1);
        }
    }
}

/* Adds the bias or the outputs, clamps, and stores. Other activations need more registers than the
 * sums leave, so multiply.c applies them while the outputs are in the first-level cache. */
VEC_INLINE void finish_tile(vf32 sums[TILE_ROWS][TILE_STRIPS], const linear_block *block,
                            const linear_place *place, const int rows, const int strips) {
    const int64_t last = cpu_least(LANES, block->columns - place->column - (strips - 1L) * LANES);
    const activation_id activation = block->activation;
    float *outputs[TILE_ROWS];
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        outputs[r] = tile_output(block, place, r);
    }
    if (block->bias) {
        UNROLLED for (int64_t s = 0; s < strips; s++) {
            vf32 bias = vload_f32(block->bias + place->column + s * LANES, LANES);
            UNROLLED for (int64_t r = 0; r < rows; r++) {
                sums[r][s] += bias;
            }
        }
    } else {
        UNROLLED for (int64_t r = 0; r < rows; r++) {
            UNROLLED for (int64_t s = 0; s < strips; s++) {
                sums[r][s] += vload_f32(outputs[r] + s * LANES, s + 1 < strips ? LANES : last);
            }
        }
    }
    if (activation_clamps(activation)) {
        UNROLLED for (int64_t r = 0; r < rows; r++) {
            UNROLLED for (int64_t s = 0; s < strips; s++) {
                sums[r][s] = vclamp_as(activation, sums[r][s]);
            }
        }
    }
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        UNROLLED for (int64_t s = 0; s < strips; s++) {
            vstore_f32(outputs[r] + s * LANES, sums[r][s], s + 1 < strips ? LANES : last);
        }
    }
}

#endif
