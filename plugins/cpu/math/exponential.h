/* The exponential, and the functions that are built on it. None of them branches. */
#ifndef CPU_MATH_EXPONENTIAL_H
#define CPU_MATH_EXPONENTIAL_H

#include "cpu/math/precision.h"

#define LOG2_E ((real)0x1.71547652b82fep0)
/* Beyond these, exp is 0 and infinity. */
#define EXP_LOWEST BY_PRECISION(-104, -746)
#define EXP_HIGHEST BY_PRECISION(89, 710)

/* x = n log(2) + rest, where `rounded` is n + ROUNDER. */
typedef struct {
    vreal rounded;
    vreal rest;
} exp_argument;

VEC_INLINE exp_argument reduce_by_ln2(vreal x) {
    vreal rounded = mul_add(x, splat(LOG2_E), splat(ROUNDER));
    vreal whole = rounded - ROUNDER;
    vreal rest = mul_add(whole, splat(-ln2_parts[0]), x);
    return (exp_argument){rounded, mul_add(whole, splat(-ln2_parts[1]), rest)};
}

/* For x <= EXP_HIGHEST, or NaN. */
VEC_INLINE vreal bounded_exp(vreal x) {
    exp_argument argument = reduce_by_ln2(at_least(x, splat(EXP_LOWEST)));
    vreal r = argument.rest;
    vreal slope = mul_add(POLYNOMIAL(exp_terms, r), r, splat(1));
    return times_power_of_two(mul_add(slope, r, splat(1)), argument.rounded);
}

VEC_INLINE vreal vector_exp(vreal x) {
    return bounded_exp(at_most(x, splat(EXP_HIGHEST)));
}

/* tanh(a) = m / (m + 2) for m = exp(2a) - 1, which is formed without cancellation. */
VEC_INLINE vreal vector_tanh(vreal x) {
    vreal a = at_most(magnitude(x), splat(BY_PRECISION(10, 20)));
    exp_argument argument = reduce_by_ln2(a + a);
    vreal r = argument.rest;
    vreal excess = mul_add(POLYNOMIAL(exp_terms, r), r * r, r);
    vreal power = power_of_two(argument.rounded);
    vreal m = mul_add(power, excess, power - 1);
    return with_sign_of(m / (m + 2), x);
}

/* exp(-|x|) cannot overflow, so the results for very negative x fade through the subnormals. */
VEC_INLINE vreal vector_sigmoid(vreal x) {
    vreal small = bounded_exp(-magnitude(x));
    return choose(is_less(x, splat(0)), small, splat(1)) / (small + 1);
}

/* The logarithm of erfc is so smooth that one polynomial covers the whole range. */
VEC_INLINE vreal vector_erf(vreal x) {
    vreal a = at_most(magnitude(x), splat(ERF_LIMIT));
    vreal slope = POLYNOMIAL(erf_terms, a);
    vreal rounded = mul_add(a, slope, splat(ROUNDER));
    vreal r = mul_add(a, slope, ROUNDER - rounded);
    vreal power = power_of_two(rounded);
    return with_sign_of(sub_product(1 - power, power * r, POLYNOMIAL(exp2_terms, r)), x);
}

/* x times the normal distribution function, from the size of that function's nearer tail. */
VEC_INLINE vreal vector_gelu(vreal x) {
    vreal a = magnitude(x);
    vreal exponent = mul_add(a, POLYNOMIAL(gelu_terms, a), splat(-1));
    vreal rounded = exponent + ROUNDER;
    vreal r = exponent - (rounded - ROUNDER);
    vreal tail = times_normal_power(mul_add(POLYNOMIAL(exp2_terms, r), r, splat(1)), rounded);
    tail = choose(is_less(a, splat(GELU_LIMIT)), tail, splat(0));
    return x * choose(is_less(splat(0), x), 1 - tail, tail);
}

#endif
