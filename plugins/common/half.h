/* f16 and bf16, to and from wider floats. Narrowing rounds once, to the nearest with ties to even,
 * whatever the rounding mode. */
#ifndef COMMON_HALF_H
#define COMMON_HALF_H

#include "common/dtype.h"

#include <math.h>

/* Drops the low `count` bits, which must be 1 to 31. */
COMMON_FUNCTION uint32_t shift_to_nearest_even(uint32_t bits, uint32_t count) {
    return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

COMMON_FUNCTION float f16_to_f32(scalar_f16 half) {
    uint32_t sign = (uint32_t)(half & 0x8000) << 16;
    uint32_t magnitude = half & 0x7fff;
    if (magnitude < 0x400) {
        return f32_from_bits(sign | f32_to_bits((float)(int32_t)magnitude * 0x1p-24F));
    }
    uint32_t rebias = magnitude >= 0x7c00 ? 255 - 31 : 127 - 15;
    return f32_from_bits(sign | ((magnitude << 13) + (rebias << 23)));
}

COMMON_FUNCTION scalar_f16 f32_to_f16(float value) {
    uint32_t sign = f32_to_bits(value) >> 16 & 0x8000;
    uint32_t magnitude = f32_to_bits(value) & 0x7fffffff;
    uint32_t exponent = magnitude >> 23;
    uint32_t half = 0;
    if (exponent >= 127 + 16) {
        half = magnitude > 0x7f800000 ? 0x7e00 | (magnitude >> 13 & 0x3ff) : 0x7c00;
    } else if (exponent >= 127 - 14) {
        half = shift_to_nearest_even(magnitude - ((127U - 15) << 23), 13);
    } else if (exponent >= 127 - 25) {
        half = shift_to_nearest_even((magnitude & 0x7fffff) | 0x800000, 126 - exponent);
    }
    return (scalar_f16)(sign | half);
}

COMMON_FUNCTION float bf16_to_f32(scalar_bf16 half) {
    return f32_from_bits((uint32_t)half << 16);
}

COMMON_FUNCTION scalar_bf16 f32_to_bf16(float value) {
    uint32_t bits = f32_to_bits(value);
    return (scalar_bf16)(value != value ? bits >> 16 | 0x40 : shift_to_nearest_even(bits, 16));
}

/* Truncates to 13 digits, and sets the last if anything was lost. Rounding that to f16 or bf16
 * gives what one rounding of `value` would, and a float holds it exactly wherever bf16 is not 0. */
COMMON_FUNCTION float f64_to_f32_odd(double value) {
    const uint64_t lost = ((uint64_t)1 << 40) - 1;
    uint64_t bits = f64_to_bits(value);
    return (float)f64_from_bits((bits | ((bits & lost) + lost)) & ~lost);
}

/* The same step from an integer, of which a double holds only 53 bits. */
COMMON_FUNCTION double u64_to_f64_odd(uint64_t value) {
    uint64_t folded = (value | ((value & 0x7ff) + 0x7ff)) & ~(uint64_t)0x7ff;
    return (double)(value >> 53 ? folded : value);
}

COMMON_FUNCTION double i64_to_f64_odd(int64_t value) {
    return value < 0 ? -u64_to_f64_odd(0 - (uint64_t)value) : u64_to_f64_odd((uint64_t)value);
}

COMMON_FUNCTION scalar_f16 f64_to_f16(double value) {
    return f32_to_f16(f64_to_f32_odd(value));
}

COMMON_FUNCTION scalar_bf16 f64_to_bf16(double value) {
    return f32_to_bf16(f64_to_f32_odd(value));
}

#endif
