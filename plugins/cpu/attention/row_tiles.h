/* The two products of a few queries with a block of k and v, which are widened as they are read. */
#ifndef CPU_ATTENTION_ROW_TILES_H
#define CPU_ATTENTION_ROW_TILES_H

#include "cpu/attention/weights.h"
#include "cpu/simd/accumulate.h"

enum {
    TILE_ROWS = 3,
    TILE_KEYS = 16 / sizeof(real), /* whose scores fill one group of a vector */
    TILE_VECTORS = 4,              /* of a query's sums */
    KEYS_AHEAD = 16,               /* how far the tiles prefetch */
};

/* Compact rows of a dtype that load_stored() takes. Only those of `real` may end within a vector.
 */
typedef struct {
    cpu_patch patch;
    dtype_id dtype;
} stored_rows;

typedef struct {
    int64_t rows;
    const vreal *queries[TILE_ROWS]; /* scaled, and padded with zeros */
    vreal *sums[TILE_ROWS];
    vreal factors[TILE_ROWS];                        /* for the sums so far */
    vreal scores[TILE_ROWS][BLOCK_KEYS / TILE_KEYS]; /* and later the weights */
} row_tile;

static stored_rows rows_of(const attention_operand *operand, attention_place place, int64_t tokens,
                           int64_t columns, void *buffer) {
    cpu_patch patch = attention_patch(operand, place, tokens, 0, columns);
    if (REAL_BITS == 32 && operand->format.stored_size == 2 && patch.stride == 2 &&
        columns % LANES == 0) {
        return (stored_rows){patch, operand->format.stored};
    }
    if (!cpu_is_direct(&operand->format, patch.stride)) {
        patch = cpu_read_patch(buffer, &patch, &operand->format);
    }
    return (stored_rows){patch, REAL_DTYPE};
}

/* Loads vector `number` of a row, and asks for what lies `ahead` bytes on. */
VEC_INLINE vreal load_stored(const real *row, int64_t number, int64_t lanes, int64_t ahead,
                             const dtype_id dtype) {
    const char *from = (const char *)row + number * LANES * dtype_id_size(dtype);
    __builtin_prefetch((const void *)((uintptr_t)from + (uintptr_t)ahead));
#if REAL_BITS == 32
    if (dtype != DTYPE_F32) {
        return dtype == DTYPE_F16 ? vload_f16(from, LANES) : vload_bf16(from, LANES);
    }
#endif
    return load_reals(from, lanes);
}

VEC_INLINE void key_step(vreal sums[TILE_ROWS][TILE_KEYS], const row_tile *tile,
                         const real *const keys[TILE_KEYS], int64_t number, int64_t lanes,
                         int64_t ahead, const int rows, const dtype_id dtype) {
    UNROLLED for (int i = 0; i < TILE_KEYS; i++) {
        vreal key = load_stored(keys[i], number, lanes, ahead, dtype);
        UNROLLED for (int row = 0; row < rows; row++) {
            sums[row][i] = OF_REAL(accumulate)(tile->queries[row][number], key, sums[row][i]);
        }
    }
}

/* Adds the halves of each group, by units that alternate between a and b. */
VEC_INLINE vreal add_halves(vreal a, vreal b, const int unit) {
    return (vreal)vinterleave((vu8)a, (vu8)b, unit, 0) +
           (vreal)vinterleave((vu8)a, (vu8)b, unit, 1);
}

/* Leaves a vector for each TILE_KEYS keys, whose groups add up to their scores. The last key is
 * repeated up to a multiple of LANES. */
FOR_EACH_SIZE void key_tiles(row_tile *tile, cpu_patch block, const int rows,
                             const dtype_id dtype) {
    const int64_t whole = block.length / LANES;
    const int64_t ahead = KEYS_AHEAD * block.line_stride;
    for (int64_t quad = 0; quad < cpu_pieces(block.lines, LANES) * VEC_GROUPS; quad++) {
        const real *keys[TILE_KEYS];
        vreal sums[TILE_ROWS][TILE_KEYS];
        UNROLLED for (int i = 0; i < TILE_KEYS; i++) {
            keys[i] = line_of(&block, cpu_least(quad * TILE_KEYS + i, block.lines - 1));
            UNROLLED for (int row = 0; row < rows; row++) {
                sums[row][i] = splat(0);
            }
        }
        ROLLED for (int64_t number = 0; number < whole; number++) {
            key_step(sums, tile, keys, number, LANES, ahead, rows, dtype);
        }
        if (dtype == REAL_DTYPE && whole * LANES < block.length) {
            key_step(sums, tile, keys, whole, block.length % LANES, ahead, rows, dtype);
        }
        UNROLLED for (int row = 0; row < rows; row++) {
            const vreal *own = sums[row];
            tile->scores[row][quad] = BY_PRECISION(
                add_halves(add_halves(own[0], own[1], 4), add_halves(own[2], own[3], 4), 8),
                add_halves(own[0], own[1], 8));
        }
    }
}

/* Makes `vectors` of scores from what key_tiles() left. */
VEC_INLINE void join_groups(vreal *scores, int64_t vectors) {
    for (int64_t count = vectors * VEC_GROUPS / 2; count >= vectors; count /= 2) {
        for (int64_t i = 0; i < count; i++) {
            vu8 a = (vu8)scores[2 * i];
            vu8 b = (vu8)scores[2 * i + 1];
            scores[i] = (vreal)valternate_groups(a, b, 0) + (vreal)valternate_groups(a, b, 1);
        }
    }
}

/* Takes the weighted values into `vectors` of each query's sums, from `first` on. */
FOR_EACH_SIZE void value_tile(row_tile *tile, cpu_patch block, int64_t first, const int vectors,
                              int64_t lanes, const int rows, const dtype_id dtype) {
    vreal sums[TILE_ROWS][TILE_VECTORS] = {{{0}}};
    const int64_t ahead = KEYS_AHEAD * block.line_stride;
    ROLLED for (int64_t key = 0; key < block.lines; key++) {
        UNROLLED for (int v = 0; v < vectors; v++) {
            vreal value = load_stored(line_of(&block, key), first + v, lanes, ahead, dtype);
            UNROLLED for (int row = 0; row < rows; row++) {
                vreal weight = splat(((const real *)tile->scores[row])[key]);
                sums[row][v] = OF_REAL(accumulate)(weight, value, sums[row][v]);
            }
        }
    }
    UNROLLED for (int row = 0; row < rows; row++) {
        vreal *out = tile->sums[row] + first;
        UNROLLED for (int v = 0; v < vectors; v++) {
            out[v] = mul_add(out[v], tile->factors[row], sums[row][v]);
        }
    }
}

FOR_EACH_SIZE void value_tiles(row_tile *tile, cpu_patch block, const int rows,
                               const dtype_id dtype) {
    int64_t v = 0;
    for (; (v + TILE_VECTORS) * LANES <= block.length; v += TILE_VECTORS) {
        value_tile(tile, block, v, TILE_VECTORS, LANES, rows, dtype);
    }
    for (; v * LANES < block.length; v++) {
        value_tile(tile, block, v, 1, cpu_least(LANES, block.length - v * LANES), rows, dtype);
    }
}

/* Calls `function(tile, patch, rows, dtype)` with rows and a dtype that the compiler can fold. */
#define WITH_CONSTANT_ROWS(function, tile, block, dtype)                                           \
    ((tile)->rows == 3   ? function(tile, (block)->patch, 3, dtype)                                \
     : (tile)->rows == 2 ? function(tile, (block)->patch, 2, dtype)                                \
                         : function(tile, (block)->patch, 1, dtype))
#define WITH_CONSTANTS(function, tile, block)                                                      \
    (REAL_BITS == 64 || (block)->dtype == DTYPE_F32                                                \
         ? WITH_CONSTANT_ROWS(function, tile, block, REAL_DTYPE)                                   \
     : (block)->dtype == DTYPE_F16 ? WITH_CONSTANT_ROWS(function, tile, block, DTYPE_F16)          \
                                   : WITH_CONSTANT_ROWS(function, tile, block, DTYPE_BF16))

static __attribute__((noinline)) void multiply_keys(row_tile *tile, const stored_rows *keys) {
    WITH_CONSTANTS(key_tiles, tile, keys);
}

static __attribute__((noinline)) void multiply_values(row_tile *tile, const stored_rows *values) {
    WITH_CONSTANTS(value_tiles, tile, values);
}

#endif
