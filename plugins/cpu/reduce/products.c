/* Products of floats and complex numbers whose state is a scaled_number, so that no partial product
 * overflows or vanishes. The loops keep one in each lane. */
#include "common/scaled.h"
#include "cpu/reduce/combine.h"

enum {
    LANES = VEC_LANES_64,
    GROUP = 8,         /* vectors that are multiplied at a time */
    GROUP_RANGE = 128, /* the exponents that its pairs and the total may have, either way */
    FOLD_RANGE = 64,   /* the same for lanes that are multiplied together */
    CHUNK = 256,       /* parts of a line that `across` takes at a time */
    LONGEST_LINE = 8192,
};

typedef struct {
    int64_t part_size;
    bool is_complex;
} factor_kind;

/* A complex number takes two lanes, with one exponent in both. */
typedef struct {
    vf64 fraction;
    vf64 exponent;
} vscaled;

/* `count` vectors, `stride` bytes apart. The last has `last_lanes` parts, and the others `lanes`.
 */
typedef struct {
    const char *from;
    int64_t stride;
    int64_t count;
    int64_t lanes;
    int64_t last_lanes;
} factor_group;

VEC_INLINE vf64 ones(factor_kind kind) {
    static const double complex_ones[] = {1, 0, 1, 0, 1, 0, 1, 0};
    return kind.is_complex ? vload_f64(complex_ones, LANES) : vsplat_f64(1);
}

VEC_INLINE vf64 other_parts(vf64 x) {
    return (vf64)vswap((vu8)x, 8);
}

VEC_INLINE vf64 times(vf64 a, vf64 b, factor_kind kind) {
    if (!kind.is_complex) {
        return a * b;
    }
    vf64 reals = (vf64)vinterleave((vu8)a, (vu8)a, 8, 0);
    vf64 imaginaries = (vf64)vinterleave((vu8)a, (vu8)a, 8, 1);
    return reals * b + imaginaries * other_parts(b) * (1 - 2 * ones(kind));
}

/* A vector of the group as doubles, with ones where it has no data. */
VEC_INLINE vf64 load_factors(factor_group group, int64_t number, factor_kind kind) {
    if (number >= group.count) {
        return ones(kind);
    }
    int64_t lanes = number == group.count - 1 ? group.last_lanes : group.lanes;
    vu8 x = vload_bytes(group.from + number * group.stride, lanes * kind.part_size);
    if (kind.part_size == sizeof(float)) {
#if VEC_AVX512
        x = (vu8)_mm512_cvtps_pd(_mm512_castps512_ps256((__m512)x));
#elif VEC_AVX2
        x = (vu8)_mm256_cvtps_pd(_mm256_castps256_ps128((__m256)x));
#else
        x = (vu8)(vf64){((vf32)x)[0], ((vf32)x)[1]};
#endif
    }
    return (vf64)vfirst_bytes(x, lanes * (int64_t)sizeof(double), (vu8)ones(kind));
}

/* Not 0 in the lanes whose exponent is not from -range to range, which is a power of two. */
VEC_INLINE vu64 outside(vf64 x, uint64_t range, factor_kind kind) {
    vf64 size = kind.is_complex ? vmagnitude_f64(x) + other_parts(vmagnitude_f64(x)) : x;
    return ((vu64)size - ((1023 - range) << 52)) & ((2048 - 2 * range) << 52);
}

VEC_INLINE bool any_set(vu64 x) {
    return vany_32(vnot_equal_u32((vu32)x, (vu32){0}));
}

/* Moves all of a number's size to its exponent, leaving a greater part from 1 to 2. */
VEC_INLINE vscaled normalized(vf64 x, vf64 exponent, factor_kind kind) {
    const vf64 zero = {0};
    vf64 part = vmagnitude_f64(x);
    vf64 size = kind.is_complex ? vmaximum_f64(part, other_parts(part)) : part;
    /* A first step takes it away from both ends of the range. */
    mask64 is_small = vless_f64(size, vsplat_f64(1));
    vf64 step = vselect_f64(is_small, vsplat_f64(0x1p64), vsplat_f64(0x1p-64));
    vu64 biased = (vu64)(size * step) >> 52 & 2047;
    vf64 shift =
        (vf64)(biased | f64_to_bits(0x1p52)) -
        vselect_f64(is_small, vsplat_f64(0x1p52 + 1023 + 64), vsplat_f64(0x1p52 + 1023 - 64));
    vf64 fraction = x * step * (vf64)((2046 - biased) << 52);

    mask64 is_regular = vless_f64(zero, size) & vless_f64(size, vsplat_f64(INFINITY));
    vf64 direction = vcopysign_f64(vselect_f64(vless_f64(part, size), zero, vsplat_f64(1)), x);
    vf64 limit = vselect_f64(is_small, vsplat_f64(-INFINITY), size);
    return (vscaled){vselect_f64(is_regular, fraction, direction),
                     exponent + vselect_f64(is_regular, shift, limit)};
}

VEC_INLINE vscaled kept_within(vscaled x, uint64_t range, factor_kind kind) {
    return __builtin_expect(any_set(outside(x.fraction, range, kind)), 0)
               ? normalized(x.fraction, x.exponent, kind)
               : x;
}

static __attribute__((noinline)) vscaled careful_product(factor_group group, factor_kind kind) {
    vscaled total = {ones(kind), {0}};
    for (int64_t i = 0; i < group.count; i++) {
        vscaled factor = normalized(load_factors(group, i, kind), total.exponent, kind);
        total = (vscaled){times(total.fraction, factor.fraction, kind), factor.exponent};
    }
    return total;
}

/* If the products of pairs are in range, they are right, and so are the products of those. */
VEC_INLINE vscaled times_group(vscaled total, factor_group group, factor_kind kind) {
    vf64 pairs[GROUP / 2];
    vu64 strays = {0};
#pragma GCC unroll 4
    for (int64_t i = 0; i < GROUP / 2; i++) {
        pairs[i] =
            times(load_factors(group, 2 * i, kind), load_factors(group, 2 * i + 1, kind), kind);
        strays |= outside(pairs[i], GROUP_RANGE, kind);
    }
    vf64 product = times(times(pairs[0], pairs[1], kind), times(pairs[2], pairs[3], kind), kind);
    if (__builtin_expect(any_set(strays), 0)) {
        vscaled careful = careful_product(group, kind);
        product = careful.fraction;
        total.exponent += careful.exponent;
    }
    total.fraction = times(total.fraction, product, kind);
    return kept_within(total, GROUP_RANGE, kind);
}

VEC_INLINE scaled_number state_of(const vscaled *x, int64_t lane, factor_kind kind) {
    return scaled_of(x->fraction[lane], kind.is_complex ? x->fraction[lane + 1] : 0,
                     x->exponent[lane]);
}

VEC_INLINE void multiply_along(scaled_number *states, const cpu_patch *patch, factor_kind kind) {
    const int64_t step = LANES * kind.part_size;
    for (int64_t line = 0; line < patch->lines; line++) {
        const char *from = patch->data + line * patch->line_stride;
        int64_t parts = patch->length << kind.is_complex;
        vscaled total = {ones(kind), {0}};
        for (; parts >= (int64_t)GROUP * LANES;
             parts -= (int64_t)GROUP * LANES, from += GROUP * step) {
            prefetch_ahead(from, GROUP * step);
            total = times_group(total, (factor_group){from, step, GROUP, LANES, LANES}, kind);
        }
        if (parts > 0) {
            factor_group rest = {from, step, cpu_pieces(parts, LANES), LANES,
                                 (parts - 1) % LANES + 1};
            total = times_group(total, rest, kind);
        }
        total = kept_within(total, FOLD_RANGE, kind);
#pragma GCC unroll 3
        for (int bytes = VEC_BYTES / 2; bytes >= 8 << kind.is_complex; bytes /= 2) {
            total.fraction = times(total.fraction, (vf64)vswap((vu8)total.fraction, bytes), kind);
            total.exponent += (vf64)vswap((vu8)total.exponent, bytes);
        }
        states[line] = state_of(&total, 0, kind);
    }
}

/* Takes `parts` columns from `start` on, a group of lines at a time. */
VEC_INLINE void multiply_chunk(scaled_number *states, const cpu_patch *patch, int64_t start,
                               int64_t parts, factor_kind kind) {
    vscaled totals[CHUNK / LANES];
    for (int64_t i = 0; i < parts; i += LANES) {
        totals[i / LANES] = (vscaled){ones(kind), {0}};
    }
    for (int64_t line = 0; line < patch->lines; line += GROUP) {
        const int64_t stride = patch->line_stride;
        const int64_t count = cpu_least(patch->lines - line, GROUP);
        for (int64_t i = 0; i < parts; i += LANES) {
            const char *from = patch->data + line * stride + (start + i) * kind.part_size;
            const int64_t lanes = cpu_least(parts - i, LANES);
            vscaled *total = &totals[i / LANES];
            *total =
                lanes == LANES && count == GROUP
                    ? times_group(*total, (factor_group){from, stride, GROUP, LANES, LANES}, kind)
                    : times_group(*total, (factor_group){from, stride, count, lanes, lanes}, kind);
        }
    }
    for (int64_t i = 0; i < parts; i += 1 + kind.is_complex) {
        states[(start + i) >> kind.is_complex] = state_of(&totals[i / LANES], i % LANES, kind);
    }
}

VEC_INLINE void multiply_across(scaled_number *states, const cpu_patch *patch, factor_kind kind) {
    const int64_t parts = patch->length << kind.is_complex;
    for (int64_t start = 0; start < parts; start += CHUNK) {
        multiply_chunk(states, patch, start, cpu_least(parts - start, CHUNK), kind);
    }
}

static void merge_products(void *states, const void *others, int64_t count) {
    scaled_number *products = states;
    for (int64_t i = 0; i < count; i++) {
        products[i] = scaled_product(products[i], ((const scaled_number *)others)[i]);
    }
}

static void unscale(const cpu_reduction *reduction, void *states, int64_t count, int64_t reduced) {
    (void)reduced;
    double *result = states;
    for (int64_t i = 0; i < count; i++) {
        scaled_number product = ((const scaled_number *)states)[i];
        *result++ = unscaled(product.real, product.exponent);
        if (reduction->gives == DTYPE_C128) {
            *result++ = unscaled(product.imag, product.exponent);
        }
    }
}

#define SCALED_PRODUCT(T, READS, part_size, is_complex)                                            \
    static void T##_along(void *states, const cpu_leaf *leaf) {                                    \
        multiply_along(states, &leaf->patch, (factor_kind){part_size, is_complex});                \
    }                                                                                              \
    static void T##_across(void *states, const cpu_leaf *leaf) {                                   \
        multiply_across(states, &leaf->patch, (factor_kind){part_size, is_complex});               \
    }                                                                                              \
    static const cpu_reduction T##_product = {                                                     \
        .loops = {sizeof(scaled_number), LONGEST_LINE, T##_along, T##_across, merge_products},     \
        .reads = (READS),                                                                          \
        .gives = (is_complex) ? DTYPE_C128 : DTYPE_F64,                                            \
        .finish = unscale,                                                                         \
    }

SCALED_PRODUCT(f32, DTYPE_F32, 4, false);
SCALED_PRODUCT(f64, DTYPE_F64, 8, false);
SCALED_PRODUCT(c64, DTYPE_C64, 4, true);
SCALED_PRODUCT(c128, DTYPE_C128, 8, true);

const cpu_reduction *CPU_ISA_NAME(cpu_scaled_product)(dtype_id dtype) {
    return dtype == DTYPE_C128  ? &c128_product
           : dtype == DTYPE_C64 ? &c64_product
           : dtype == DTYPE_F64 ? &f64_product
                                : &f32_product;
}
