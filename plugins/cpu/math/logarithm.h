/* The logarithm, plain and in twice the precision. */
#ifndef CPU_MATH_LOGARITHM_H
#define CPU_MATH_LOGARITHM_H

#include "cpu/math/precision.h"

/* x = 2^exponent (1 + fraction), with 1 + fraction between sqrt(1/2) and sqrt(2). */
typedef struct {
    vreal exponent;
    vreal fraction;
} log_argument;

VEC_INLINE vmask is_positive_normal(vreal x) {
#if VEC_AVX512
    return (vmask)~BY_PRECISION(_mm512_fpclass_ps_mask, _mm512_fpclass_pd_mask)(x, 0xff);
#else
    return is_at_most(splat(REAL_MIN), x) & is_at_most(x, splat(REAL_MAX));
#endif
}

/* A positive number as value 2^-shift, where `value` is normal. */
typedef struct {
    vreal value;
    vreal shift;
} normal_form;

VEC_INLINE normal_form already_normal(vreal x) {
    return (normal_form){x, splat(0)};
}

VEC_INLINE normal_form made_normal(vreal x) {
    vmask subnormal = is_less(x, splat(REAL_MIN));
    return (normal_form){x * choose(subnormal, splat(WHOLE_FROM), splat(1)),
                         choose(subnormal, splat(MANTISSA_BITS), splat(0))};
}

VEC_INLINE log_argument split(normal_form x) {
    vbits root_half = (vbits)splat((real)0x1.6a09e667f3bcdp-1);
    vbits moved = (vbits)x.value + ((vbits)splat(1) - root_half);
    /* The low bits of a number of this size count its units: a conversion for any vector unit. */
    vreal biased = (vreal)((moved >> MANTISSA_BITS) | (vbits)splat(WHOLE_FROM));
    vreal mantissa = (vreal)((moved & MANTISSA_MASK) + root_half);
    return (log_argument){biased - (x.shift + (WHOLE_FROM + EXPONENT_BIAS)), mantissa - 1};
}

/* With s = f / (2 + f), log(1 + f) = 2s + s^3 P(s^2), and 2s = f - s f. The last form leaves the
 * rounding of s in a small term only. */
VEC_INLINE vreal short_log(normal_form x) {
    log_argument argument = split(x);
    vreal f = argument.fraction;
    vreal s = f / (f + 2);
    vreal z = s * s;
    vreal loss = sub_product(f, z, POLYNOMIAL(log_terms, z));
    vreal low = mul_add(argument.exponent, splat(ln2_parts[1]), sub_product(f, s, loss));
    return mul_add(argument.exponent, splat(ln2_parts[0]), low);
}

VEC_INLINE vreal vector_log(vreal x) {
    vmask normal = is_positive_normal(x);
    if (__builtin_expect(all_of(normal), 1)) {
        return short_log(already_normal(x));
    }
    vreal result = choose(is_at_most(x, splat(REAL_MAX)), short_log(made_normal(x)), x);
    result = choose(is_less(x, splat(0)), splat(NAN), result);
    return choose(is_equal(x, splat(0)), splat(-INFINITY), result);
}

/* The same series with its two leading terms in pairs. It is good to about 10 more bits than
 * `real` has, which pow loses again when it multiplies by an exponent. */
VEC_INLINE vpair long_log(normal_form x) {
    log_argument argument = split(x);
    vreal f = argument.fraction;
    vreal inverse = 1 / (f + 2);
    vreal s = f * inverse;
    vpair taken = exact_product(s, f);
    vreal s_low = ((sub_product(f, s, splat(2)) - taken.high) - taken.low) * inverse;

    vpair square = exact_product(s, s);
    vreal z = square.high;
    vpair cube = exact_product(z, s);
    cube.low = mul_add(square.low, s, cube.low);
    vreal series = mul_add(POLYNOMIAL(long_log_terms, z), z, splat(two_thirds_parts[1]));
    vpair factor = ordered_sum(splat(two_thirds_parts[0]), series);
    vpair third = exact_product(cube.high, factor.high);
    vreal low = mul_add(cube.high, factor.low, mul_add(cube.low, factor.high, third.low));
    /* The series' slope in s is 2 / (1 - z). */
    low = mul_add(s_low + s_low, mul_add(z, z, z) + 1, low);

    vpair first = ordered_sum(argument.exponent * ln2_parts[0], s + s);
    vpair second = ordered_sum(first.high, third.high);
    low = mul_add(argument.exponent, splat(ln2_parts[1]), low + first.low) + second.low;
    return ordered_sum(second.high, low);
}

#endif
