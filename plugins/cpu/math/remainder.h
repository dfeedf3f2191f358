/* The exact remainder, and the two ops that NumPy derives from it. */
#ifndef CPU_MATH_REMAINDER_H
#define CPU_MATH_REMAINDER_H

#include "cpu/math/precision.h"

/* How many bits of a quotient one step can take without a rounding error. */
#define STEP_BITS (VEC_HAS_FMA ? MANTISSA_BITS - 1 : MANTISSA_BITS / 2 - 1)
#define STEP_LIMIT ((real)((real_bits)1 << STEP_BITS))

/* a mod b, for positive a and b whose rounded `quotient` is at most STEP_LIMIT. */
VEC_INLINE vreal remainder_step(vreal a, vreal b, vreal quotient) {
    /* The nearest whole number is the true quotient or one more. */
    vreal whole = (quotient + WHOLE_FROM) - WHOLE_FROM;
#if VEC_HAS_FMA
    vreal rest = sub_product(a, whole, b);
#else
    whole = choose(is_less(quotient, whole), whole - 1, whole);
    vreal b_high = (vreal)((vbits)b & ~(MANTISSA_MASK >> (MANTISSA_BITS / 2)));
    vreal rest = (a - whole * b_high) - whole * (b - b_high);
#endif
    rest = choose(is_less(rest, splat(0)), rest + b, rest);
    return choose(is_less(a, b), a, rest);
}

/* Long division: each round divides by b, scaled up until the quotient fits one step. */
static __attribute__((noinline)) vreal long_remainder(vreal a, vreal b) {
    vmask regular = is_at_most(a, splat(REAL_MAX)) & is_at_most(splat(REAL_MIN), b) &
                    is_at_most(b, splat(REAL_MAX));
    vreal rest = choose(regular, a, splat(0));
    vreal divisor = choose(regular, b, splat(1));
    while (!all_of(is_less(rest, divisor))) {
        vreal scale = (vreal)((vbits)(rest * (2 / STEP_LIMIT)) & ~MANTISSA_MASK);
        vreal scaled = (vreal)((vbits)scale | ((vbits)divisor & MANTISSA_MASK));
        scaled = at_least(choose(is_less(splat(0), scale), scaled, divisor), divisor);
        rest = remainder_step(rest, scaled, rest / scaled);
    }
    if (!all_of(regular)) {
        vreal irregular = choose(regular, splat(0), splat(1));
        for (int lane = 0; lane < LANES; lane++) {
            if (irregular[lane] != 0) {
                rest[lane] = LIBM(fmod)(a[lane], b[lane]);
            }
        }
    }
    return rest;
}

VEC_INLINE vreal vector_rem(vreal x, vreal y) {
    vreal a = magnitude(x);
    vreal b = magnitude(y);
    vreal quotient = a / b;
    vreal rest = __builtin_expect(all_of(is_less(quotient, splat(STEP_LIMIT))), 1)
                     ? remainder_step(a, b, quotient)
                     : long_remainder(a, b);
    return with_sign_of(rest, x);
}

/* Where the remainder is not 0 and its sign is not the divisor's. */
VEC_INLINE vmask is_opposed(vreal rest, vreal y) {
    return is_less((vreal)((vbits)rest ^ ((vbits)y & SIGN_MASK)), splat(0));
}

VEC_INLINE vreal vector_mod(vreal x, vreal y) {
    vreal rest = vector_rem(x, y);
    return with_sign_of(choose(is_opposed(rest, y), rest + y, rest), y);
}

/* floor(x / y) would be one too high where the quotient rounds up to a whole number. */
VEC_INLINE vreal vector_floor_div(vreal x, vreal y) {
    vreal rest = vector_rem(x, y);
    vreal quotient = (x - rest) / y;
    quotient = choose(is_opposed(rest, y), quotient - 1, quotient);
    vreal whole = round_down(quotient);
    whole = choose(is_less(splat(0.5F), quotient - whole), whole + 1, whole);
    whole = with_sign_of(whole, (vreal)((vbits)x ^ (vbits)y));
    return choose(is_equal(y, splat(0)), x / y, whole);
}

#endif
