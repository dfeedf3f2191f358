/* The arithmetic of matmul: which tiles an instruction set has, and how they cover a block. */
#include "cpu/matmul/isa.h"
#include "cpu/simd/accumulate.h"
#include "cpu/simd/shuffles.h"

enum {
    MAX_ROWS = 12,
    MAX_QUADS = MAX_ROWS / 4,
    MAX_VECTORS = 4,
    EDGE_STRIP = 24,
    STEPS = 4, /* in one turn of the loop of a large tile */
    DOT_ROWS = 4,
    DOT_COLUMNS = 2,
    LINE_BYTES = 64,
    LONG_DEPTH = 64,  /* steps that take as long as a line does to arrive from memory */
    PAIRED_DEPTH = 6, /* steps that repay adding the pairs at the end */
    CACHE_WAY_BYTES = 4096,
};

/* Every CPU with AVX-512 that is made for servers has 1 MiB of second-level cache for a core. */
#if VEC_AVX512
enum { BLOCK_BYTES = 384 << 10, HAS_MASKS = 1 };
#elif VEC_AVX2
enum { BLOCK_BYTES = 256 << 10, HAS_MASKS = 1 };
#else
enum { BLOCK_BYTES = 256 << 10, HAS_MASKS = 0 };
#endif

/* With half of that cache, a block of b is so narrow that reading a again for each one, and c for
 * each step of the depth, takes a fifth of the time. */
enum { LARGE_BLOCK_BYTES = VEC_BYTES == 32 ? 1 << 20 : 0 };

VEC_INLINE bool is_banded(const matmul_block *block) {
    return LARGE_BLOCK_BYTES > 0 && block->banded;
}

VEC_INLINE vu8 load_panel_row(const char *from, int64_t bytes) {
#if VEC_AVX2
    if (!__builtin_constant_p(bytes)) {
        return vload_lanes(from, bytes);
    }
#endif
    return vload_bytes(from, HAS_MASKS ? bytes : VEC_BYTES);
}

/* One pointer serves four rows of a. The empty statement hides it from the compiler, which would
 * otherwise keep a pointer for each row, and run out of registers. */
VEC_INLINE void advance_quads(const char *quads[MAX_QUADS], const int rows, int64_t bytes) {
    UNROLLED for (int q = 0; q < (rows + 3) / 4; q++) {
        const char *next = quads[q] + bytes;
        __asm__("" : "+r"(next));
        quads[q] = next;
    }
}

/* Where a is not packed, its next rows have to come from memory while these are multiplied. They
 * may lie past its end, which is why the address is an integer. */
VEC_INLINE void prefetch_next_rows(const char *a, int64_t step, const int rows) {
    uintptr_t line = (uintptr_t)a + (uintptr_t)step * (uintptr_t)rows;
    UNROLLED for (int r = 0; r < rows; r++) {
        __builtin_prefetch((const void *)line, 0, 2);
        line += (uintptr_t)step;
        __asm__("" : "+r"(line));
    }
}

VEC_INLINE void prefetch_result(const char *c, int64_t step, const int rows, const int vectors) {
    ROLLED for (int64_t r = 0; r < rows; r++) {
        UNROLLED for (int offset = 0; offset < vectors * VEC_BYTES; offset += LINE_BYTES) {
            __builtin_prefetch(c + r * step + offset, 1, 2);
        }
    }
}

#if VEC_AVX512
/* A tile of floats that would fill half a vector or less, for an even number of rows. It takes two
 * steps at once, one in the even lanes and one in the odd, and adds those at the end. */
FOR_EACH_SIZE void paired_tile(const matmul_block *block, const char *a, const char *b, char *c,
                               const int rows, int64_t lanes) {
    const int64_t a_step = block->a_step;
    const int64_t b_step = block->b_step;
    const int64_t c_step = block->c_step;
    const vi32 mix = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
    const vi32 even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    vf32 sums[MAX_ROWS];
    const char *quads[MAX_QUADS];
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        quads[r / 4] = a + r / 4 * 4 * a_step;
        sums[r] = (vf32){0};
    }
    ROLLED for (int64_t left = block->depth; left >= 2; left -= 2, b += 2 * b_step) {
        vf32 row =
            _mm512_permutex2var_ps(vload_f32(b, lanes), (__m512i)mix, vload_f32(b + b_step, lanes));
        UNROLLED for (int64_t r = 0; r < rows; r++) {
            vu64 pair = vsplat_u64(*(const loose_64 *)(quads[r / 4] + r % 4 * a_step));
            sums[r] = accumulate_f32((vf32)pair, row, sums[r]);
        }
        advance_quads(quads, rows, 2 * sizeof(float));
    }
    if (block->depth & 1) {
        vf32 row = _mm512_permutex2var_ps(vload_f32(b, lanes), (__m512i)mix, (vf32){0});
        UNROLLED for (int64_t r = 0; r < rows; r++) {
            vu64 pair = vsplat_u64(*(const loose_32 *)(quads[r / 4] + r % 4 * a_step));
            sums[r] = accumulate_f32((vf32)pair, row, sums[r]);
        }
    }
    const bool adds = block->accumulate;
    UNROLLED for (int64_t r = 0; r < rows; r += 2) {
        vf32 both = _mm512_permutex2var_ps(sums[r], (__m512i)even, sums[r + 1]) +
                    _mm512_permutex2var_ps(sums[r], (__m512i)(even + 1), sums[r + 1]);
        char *upper = c + r * c_step;
        if (adds) {
            both += _mm512_shuffle_f32x4(vload_f32(upper, lanes), vload_f32(upper + c_step, lanes),
                                         0x44);
        }
        vstore_f32(upper, both, lanes);
        vstore_f32(upper + c_step, _mm512_castps256_ps512(_mm512_extractf32x8_ps(both, 1)), lanes);
    }
}
#endif

typedef void (*tile_function)(const matmul_block *block, const char *a, const char *b, char *c,
                              int64_t lanes);
typedef tile_function tile_table[MAX_VECTORS + 1][MAX_ROWS + 1];

/* The height of the tallest tile of a width that fits `rows`. `heights` has 16 bits for each width,
 * with bit h set if there is a tile of h rows. */
VEC_INLINE int64_t tallest(uint64_t heights, int64_t vectors, int64_t rows) {
    uint32_t fitting = (uint32_t)(heights >> 16 * (vectors - 1)) & ((2U << rows) - 1);
    return 31 - __builtin_clz(fitting);
}

/* Goes along a strip of rows, so that they stay in the first-level cache while b streams by. A band
 * is one strip: there each panel of b stays, and a comes from the second-level cache. */
static __attribute__((noinline)) void cover_strips(const matmul_block *block,
                                                   const tile_table tiles, uint64_t heights,
                                                   int64_t lanes, int64_t panel) {
    const int lane_bits = __builtin_ctzll(lanes);
    int64_t widest = cpu_least(panel, block->columns > lanes ? block->columns >> lane_bits : 1);
    /* Rows that are a whole cache way apart compete for one set. */
    int64_t limit = block->a_step % CACHE_WAY_BYTES ? MAX_ROWS : 8;
    /* Narrower tiles at the edge are taller, and need a strip that suits every height. */
    int64_t strip = block->columns > widest * lanes && block->columns & (panel * lanes - 1)
                        ? EDGE_STRIP
                        : tallest(heights, widest, limit);
    strip = is_banded(block) ? block->rows : strip;
    for (int64_t top = 0; top < block->rows; top += strip) {
        int64_t bottom = cpu_least(top + strip, block->rows);
        const char *b = block->b;
        for (int64_t done = 0, left = block->columns; left > 0;) {
            int64_t vectors = left > lanes ? cpu_least(panel, left >> lane_bits) : 1;
            for (int64_t row = top, height; row < bottom; row += height) {
                height = tallest(heights, vectors, cpu_least(limit, bottom - row));
                tiles[vectors][height](block, block->a + row * block->a_step, b,
                                       block->c + row * block->c_step + done * VEC_BYTES,
                                       cpu_least(left, lanes));
            }
            done += vectors;
            left -= vectors * lanes;
            b += vectors == panel ? block->panel_step : vectors * VEC_BYTES;
        }
    }
}

VEC_INLINE void cover_with_tiles(const matmul_block *block, const tile_table tiles,
                                 uint64_t heights, int64_t lanes, int64_t panel) {
    if (block->columns <= lanes && block->rows <= MAX_ROWS && tiles[1][block->rows]) {
        tiles[1][block->rows](block, block->a, block->b, block->c, block->columns);
    } else {
        cover_strips(block, tiles, heights, lanes, panel);
    }
}

#define UP_TO_6(X, vectors) X(1, vectors) X(2, vectors) X(4, vectors) X(6, vectors)
#define UP_TO_8(X, vectors) UP_TO_6(X, vectors) X(8, vectors)
#define UP_TO_12(X, vectors) UP_TO_8(X, vectors) X(12, vectors)

/* Three quarters of the registers hold sums. SSE2 also needs room for its products. */
#if VEC_REGISTERS == 32
#define PANEL_VECTORS 4
#define TILE_SHAPES(X) X(3, 1) UP_TO_12(X, 1) UP_TO_12(X, 2) UP_TO_8(X, 3) UP_TO_6(X, 4)
#elif VEC_HAS_FMA
#define PANEL_VECTORS 2
#define TILE_SHAPES(X) X(3, 1) UP_TO_8(X, 1) UP_TO_6(X, 2)
#else
#define PANEL_VECTORS 4
#define TILE_SHAPES(X) X(1, 1) X(4, 1) X(1, 2) X(4, 2) X(1, 3) X(3, 3) X(1, 4) X(2, 4)
#endif

#define LANE f32
#define FUSED accumulate_f32
#include "cpu/matmul/tiles.h"

#define LANE f64
#define FUSED accumulate_f64
#include "cpu/matmul/tiles.h" /* NOLINT(readability-duplicate-include): a template */

/* Integer multiplies are slow enough that small tiles keep them busy. */
#undef PANEL_VECTORS
#undef TILE_SHAPES
#define PANEL_VECTORS 2
#define TILE_SHAPES(X) X(1, 1) X(4, 1) X(1, 2) X(4, 2)

#define LANE u32
#define FUSED(a, b, c) ((a) * (b) + (c))
#include "cpu/matmul/tiles.h" /* NOLINT(readability-duplicate-include): a template */

#define LANE u64
#define FUSED(a, b, c) ((a) * (b) + (c))
#include "cpu/matmul/tiles.h" /* NOLINT(readability-duplicate-include): a template */
