/* The tiles whose inputs are quantised. They sum each run in integers, and then scale it. */
#include "cpu/linear/tile.h"

typedef enum {
    DOT_NATIVE, /* the CPU's instruction */
    DOT_SIGNED, /* without it */
    DOT_SMALL,  /* without it, for weights below 16: sums of 16 bits suffice for a short run */
} dot_kind;

enum { LONG_RUN = 1024, SHORT_RUN = 32 }; /* 16 products of 15 by 127 fit in each half of a lane */

VEC_INLINE vi32 dot(vi32 sum, vu32 weights, vu32 input, const dot_kind kind) {
    if (kind == DOT_NATIVE) {
        return vdot_bytes(sum, (vi8)weights, (vi8)input);
    }
    sum = kind == DOT_SIGNED ? vdot_signed_bytes(sum, (vi8)weights, (vi8)input)
                             : (vi32)((vi16)sum + vbyte_pair_products((vi8)weights, (vi8)input));
#if VEC_AVX2 || VEC_AVX512
    __asm__ volatile("" : "+v"(sum)); /* or gcc would make all products first, and spill them */
#endif
    return sum;
}

VEC_INLINE const linear_run *run_at(const char *input, int64_t offset) {
    return (const linear_run *)(input + offset);
}

VEC_INLINE void load_strips(vf32 to[TILE_STRIPS], const char *from, const linear_strips *weights,
                            const int strips, const dtype_id type) {
    UNROLLED for (int64_t s = 0; s < strips; s++) {
        to[s] = vload_floats(from + s * weights->scale_step, type, LANES);
    }
}

/* A group's scales or zeros, for each strip of a tile. */
VEC_INLINE void load_group(vf32 to[TILE_STRIPS], const char *from, const linear_strips *weights,
                           const int strips) {
    if (weights->scale_type == DTYPE_F32) {
        load_strips(to, from, weights, strips, DTYPE_F32);
    } else if (weights->scale_type == DTYPE_BF16) {
        load_strips(to, from, weights, strips, DTYPE_BF16);
    } else {
        load_strips(to, from, weights, strips, DTYPE_F16);
    }
}

/* Adds a run's sums to the totals. `first` is where the tile's scales would have group 0. */
VEC_INLINE void scale_run(vf32 totals[TILE_ROWS][TILE_STRIPS], vi32 sums[TILE_ROWS][TILE_STRIPS],
                          const char *const *inputs, int64_t run, const linear_strips *weights,
                          int64_t first, const int rows, const int strips, const dot_kind kind) {
    int64_t offset =
        first + run_at(inputs[0], run)->group * float_size(weights->scale_type) * LANES;
    vf32 factors[TILE_STRIPS];
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        UNROLLED for (int64_t s = 0; s < strips; s++) {
            if (kind == DOT_SMALL) {
                sums[r][s] =
                    vpair_products((vi16)sums[r][s], vsplat_i16(1)) + run_at(inputs[r], run)->start;
            }
            sums[r][s] = (vi32) __builtin_convertvector(sums[r][s], vf32);
        }
    }
    if (weights->zeros) {
        load_group(factors, weights->zeros + offset, weights, strips);
        UNROLLED for (int64_t r = 0; r < rows; r++) {
            vf32 sum = splat(-run_at(inputs[r], run)->sum);
            UNROLLED for (int64_t s = 0; s < strips; s++) {
                sums[r][s] = (vi32)accumulate_f32(factors[s], sum, (vf32)sums[r][s]);
            }
        }
    }
    load_group(factors, weights->scales + offset, weights, strips);
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        vf32 scale = splat(run_at(inputs[r], run)->scale);
        UNROLLED for (int64_t s = 0; s < strips; s++) {
            totals[r][s] = mul_add((vf32)sums[r][s] * factors[s], scale, totals[r][s]);
        }
    }
}

FOR_EACH_SIZE void integer_tile(const linear_block *block, const linear_place *place,
                                const int rows, const int strips, const dot_kind kind,
                                const int parts, const int tall_rows) {
    const linear_strips *packed = &block->weights;
    const int64_t step = packed->step;
    const int64_t strip = place->column / LANES;
    const int64_t first =
        strip * packed->scale_step - packed->first_group * float_size(packed->scale_type) * LANES;
    const char *weights = packed->values + strip * step + block->taps->weights;
    const uintptr_t ahead_step = place->ahead_step;
    uintptr_t ahead = place->ahead;
    const char *inputs[TILE_ROWS];
    vf32 totals[TILE_ROWS][TILE_STRIPS];
    UNROLLED for (int64_t r = 0; r < rows; r++) {
        inputs[r] = block->inputs[place->row + r];
        UNROLLED for (int64_t s = 0; s < strips; s++) {
            totals[r][s] = (vf32){0};
        }
    }
    prefetch_outputs(block, place, rows, strips);
    const int64_t end = block->taps->input + 4 * block->words;
    for (int64_t at = block->taps->input, run = block->runs; at < end; run += sizeof(linear_run)) {
        vi32 sums[TILE_ROWS][TILE_STRIPS];
        UNROLLED for (int64_t r = 0; r < rows; r++) {
            UNROLLED for (int64_t s = 0; s < strips; s++) {
                sums[r][s] = vsplat_i32(kind == DOT_SMALL ? 0 : run_at(inputs[r], run)->start);
            }
        }
        const int64_t run_end = cpu_least(end, at + 4 * block->run_words);
        do {
            vu32 row[TILE_STRIPS];
            prefetch_weights(weights, step, strips, rows == tall_rows, &ahead, ahead_step);
            UNROLLED for (int64_t part = 0; part < parts; part++) {
                UNROLLED for (int64_t s = 0; s < strips; s++) {
                    row[s] = vload_u32(weights + s * step, LANES);
                    row[s] = parts == 1 ? row[s] : row[s] >> 4 * part & 0x0f0f0f0f;
                }
                UNROLLED for (int64_t r = 0; r < rows; r++) {
                    vu32 input = vsplat_word(inputs[r] + at + 4 * part);
                    UNROLLED for (int64_t s = 0; s < strips; s++) {
                        sums[r][s] = dot(sums[r][s], row[s], input, kind);
                    }
                }
            }
            weights += VEC_BYTES;
            at = cpu_opaque(at + 4L * parts);
        } while (at < run_end);
        scale_run(totals, sums, inputs, run, packed, first, rows, strips, kind);
        if (rows * strips > VEC_REGISTERS / 4) {
            __asm__("" : "+m"(totals)); /* The registers are for the sums. */
        }
    }
    finish_tile(totals, block, place, rows, strips);
}

#define DEFINE_KIND(kind, dot_kind, parts, tall_rows, SHAPES)                                      \
    VEC_INLINE void kind(const linear_block *block, const linear_place *place, const int rows,     \
                         const int strips) {                                                       \
        integer_tile(block, place, rows, strips, dot_kind, parts, tall_rows);                      \
    }                                                                                              \
    DEFINE_TILES(kind, SHAPES, (dot_kind) == DOT_SMALL ? SHORT_RUN : LONG_RUN)

#if VEC_HAS_BYTE_DOTS
DEFINE_KIND(native_bytes, DOT_NATIVE, 1, 6, SHAPES_UP_TO_6)
DEFINE_KIND(native_nibbles, DOT_NATIVE, 2, 0, SHAPES_UP_TO_4)
#endif
DEFINE_KIND(signed_bytes, DOT_SIGNED, 1, 4, SHAPES_UP_TO_4)
DEFINE_KIND(small_bytes, DOT_SMALL, 1, 6, SHAPES_UP_TO_6)
DEFINE_KIND(small_nibbles, DOT_SMALL, 2, 0, SHAPES_UP_TO_4)

const linear_tiles *linear_integer_tiles(linear_form form, int32_t bits) {
#if VEC_HAS_BYTE_DOTS
    if (cpu_dots.of_bytes) {
        return form == FORM_NIBBLES ? &native_nibbles_tiles : &native_bytes_tiles;
    }
#endif
    return form == FORM_NIBBLES ? &small_nibbles_tiles
           : bits == 4          ? &small_bytes_tiles
                                : &signed_bytes_tiles;
}
