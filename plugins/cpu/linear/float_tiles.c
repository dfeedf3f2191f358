/* The tiles whose inputs are f32, or pairs of bf16. */
#include "cpu/linear/tile.h"

/* Adds the products of one word of each row. */
VEC_INLINE void add_word(vf32 sums[TILE_ROWS][TILE_STRIPS], const char *const *inputs, int64_t at,
                         const char *weights, int64_t step, const int rows, const int strips,
                         const linear_form form) {
    vf32 row[TILE_STRIPS];
    UNROLLED for (int64_t s = 0; s < strips; s++) {
        dtype_id type = form == FORM_PAIRS ? DTYPE_F32 : linear_dtype_of(form);
        row[s] = vload_floats(weights + s * step, type, LANES);
    }
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        vu32 input = vsplat_word(inputs[r] + at);
        UNROLLED for (int64_t s = 0; s < strips; s++) {
            sums[r][s] = form == FORM_PAIRS ? vdot_bf16(sums[r][s], (vu32)row[s], input)
                                            : accumulate_f32(row[s], (vf32)input, sums[r][s]);
        }
    }
}

FOR_EACH_SIZE void float_tile(const linear_block *block, const linear_place *place, const int rows,
                              const int strips, const linear_form form) {
    enum { TURN = 4 }; /* words */
    const int64_t step = block->weights.step;
    const int64_t word_bytes = form == FORM_F16 || form == FORM_BF16 ? VEC_BYTES / 2 : VEC_BYTES;
    const char *values = block->weights.values + place->column / LANES * step;
    const uintptr_t ahead_step = place->ahead_step;
    uintptr_t ahead = place->ahead;
    const char *inputs[TILE_ROWS];
    vf32 sums[TILE_ROWS][TILE_STRIPS];
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        inputs[r] = block->inputs[place->row + r];
        UNROLLED for (int64_t s = 0; s < strips; s++) {
            sums[r][s] = (vf32){0};
        }
    }
    prefetch_outputs(block, place, rows, strips);
    for (const linear_tap *tap = block->taps; tap < block->taps + block->tap_count; tap++) {
        const char *weights = values + tap->weights;
        const int64_t end = tap->input + 4 * block->words;
        int64_t at = tap->input;
        ROLLED for (; at < end - 4L * (TURN - 1); at = cpu_opaque(at + 4L * TURN)) {
            UNROLLED for (int64_t word = 0; word < TURN; word++, weights += word_bytes) {
                if (word * word_bytes % LINE_BYTES == 0) {
                    prefetch_weights(weights, step, strips, rows > 4, &ahead, ahead_step);
                }
                add_word(sums, inputs, at + 4 * word, weights, step, rows, strips, form);
            }
        }
        ROLLED for (; at < end; at += 4, weights += word_bytes) {
            add_word(sums, inputs, at, weights, step, rows, strips, form);
        }
    }
    finish_tile(sums, block, place, rows, strips);
}

#define DEFINE_KIND(kind, form, SHAPES)                                                            \
    VEC_INLINE void kind(const linear_block *block, const linear_place *place, const int rows,     \
                         const int strips) {                                                       \
        float_tile(block, place, rows, strips, form);                                              \
    }                                                                                              \
    DEFINE_TILES(kind, SHAPES, 0)

/* Convolutions have edges of every size. */
#if HAS_WIDE_TILES
#define ODD_WIDTHS(X, kind) X(kind, 5, 3) X(kind, 6, 3)
#else
#define ODD_WIDTHS(X, kind)
#endif
#define F32_SHAPES(X, kind)                                                                        \
    SHAPES_UP_TO_6(X, kind)                                                                        \
    FITTING_WIDTHS(X, kind, 3) FITTING_WIDTHS(X, kind, 5) ODD_WIDTHS(X, kind)

DEFINE_KIND(f32, FORM_F32, F32_SHAPES)
DEFINE_KIND(f16, FORM_F16, SHAPES_UP_TO_4)
DEFINE_KIND(bf16, FORM_BF16, SHAPES_UP_TO_4)
#if VEC_HAS_BF16_DOTS
DEFINE_KIND(pairs, FORM_PAIRS, SHAPES_UP_TO_6)
#endif

const linear_tiles *linear_float_tiles(linear_form form) {
#if VEC_HAS_BF16_DOTS
    if (form == FORM_PAIRS) {
        return &pairs_tiles;
    }
#endif
    return form == FORM_F32 ? &f32_tiles : form == FORM_F16 ? &f16_tiles : &bf16_tiles;
}
