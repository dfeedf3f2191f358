/* sin and cos. */
#ifndef CPU_MATH_TRIGONOMETRIC_H
#define CPU_MATH_TRIGONOMETRIC_H

#include "cpu/math/precision.h"

/* Up to here a few parts of pi/2 give the remainder in full, however near x is to a multiple. */
#if VEC_HAS_FMA
#define REDUCTION_LIMIT BY_PRECISION(0x1p17F, 0x1p30)
#define HALF_PI_PARTS half_pi_parts
#else
#define REDUCTION_LIMIT BY_PRECISION(0x1p10F, 0x1p20)
#define HALF_PI_PARTS half_pi_short_parts
#endif

/* Larger arguments need hundreds of bits of pi, which libm has. */
static __attribute__((noinline)) vreal replace_far_lanes(vreal x, vreal result, bool cosine) {
    for (int lane = 0; lane < LANES; lane++) {
        if (LIBM(fabs)(x[lane]) > REDUCTION_LIMIT) {
            result[lane] = cosine ? LIBM(cos)(x[lane]) : LIBM(sin)(x[lane]);
        }
    }
    return result;
}

VEC_INLINE vreal sine_or_cosine(vreal x, bool cosine) {
    vreal a = magnitude(x);
    /* Unlike ROUNDER, this leaves the two lowest bits to the count of quarter turns. */
    const real rounder = WHOLE_FROM + cosine;
    vreal rounded = mul_add(a, splat((real)0x1.45f306dc9c883p-1), splat(rounder));
    vreal turns = rounded - rounder;
    vreal r = a;
#pragma GCC unroll 4
    for (size_t part = 0; part < sizeof HALF_PI_PARTS / sizeof(real); part++) {
        r = sub_product(r, turns, splat(HALF_PI_PARTS[part]));
    }
    vreal z = r * r;
    vreal even = mul_add(POLYNOMIAL(sin_terms, z), z * r, r);
    vreal odd = mul_add(POLYNOMIAL(cos_terms, z), z, splat(1));
    vreal result = choose(has_any((vbits)rounded, 1), odd, even);

    vbits sign = (vbits)rounded << (REAL_BITS - 2);
    result = (vreal)((vbits)result ^ ((cosine ? sign : sign ^ (vbits)x) & SIGN_MASK));
    if (__builtin_expect(any_of(is_less(splat(REDUCTION_LIMIT), a)), 0)) {
        return replace_far_lanes(x, result, cosine);
    }
    return result;
}

VEC_INLINE vreal vector_sin(vreal x) {
    return sine_or_cosine(x, false);
}

VEC_INLINE vreal vector_cos(vreal x) {
    return sine_or_cosine(x, true);
}

#endif
