/* vmaximum_T and vminimum_T for the integer dtypes, and for the unsigned ones vhigh_product_T: the
 * upper half of each lane's product with one value. */
#ifndef CPU_SIMD_INTEGERS_H
#define CPU_SIMD_INTEGERS_H

#include "cpu/simd/floats.h"

/* Compilers do not see one instruction in a comparison and a blend, so it is named where every
 * width up to 32 bits has one. `suffix` and `Native` are NEON's names for the dtype. */
#define VEC_CHOSEN_max(T) vselect_##T(vless_##T(a, b), b, a)
#define VEC_CHOSEN_min(T) vselect_##T(vless_##T(a, b), a, b)
#if VEC_AVX512 || VEC_AVX2
#define VEC_NARROW_EXTREME(which, T, suffix, Native)                                               \
    VEC_X86(which##_ep##T)((vec_native)a, (vec_native)b)
#elif VEC_NEON
#define VEC_NARROW_EXTREME(which, T, suffix, Native) v##which##q_##suffix((Native)a, (Native)b)
#else
#define VEC_NARROW_EXTREME(which, T, suffix, Native) VEC_CHOSEN_##which(T)
#endif
#if VEC_AVX512
#define VEC_WIDE_EXTREME VEC_NARROW_EXTREME
#else
#define VEC_WIDE_EXTREME(which, T, suffix, Native) VEC_CHOSEN_##which(T)
#endif

#define VEC_INTEGER_EXTREMES(EXTREME, T, suffix, Native)                                           \
    VEC_BINARY(vmaximum, T, EXTREME(max, T, suffix, Native))                                       \
    VEC_BINARY(vminimum, T, EXTREME(min, T, suffix, Native))

VEC_INTEGER_EXTREMES(VEC_NARROW_EXTREME, i8, s8, int8x16_t)
VEC_INTEGER_EXTREMES(VEC_NARROW_EXTREME, i16, s16, int16x8_t)
VEC_INTEGER_EXTREMES(VEC_NARROW_EXTREME, i32, s32, int32x4_t)
VEC_INTEGER_EXTREMES(VEC_WIDE_EXTREME, i64, s64, int64x2_t)
VEC_INTEGER_EXTREMES(VEC_NARROW_EXTREME, u8, u8, uint8x16_t)
VEC_INTEGER_EXTREMES(VEC_NARROW_EXTREME, u16, u16, uint16x8_t)
VEC_INTEGER_EXTREMES(VEC_NARROW_EXTREME, u32, u32, uint32x4_t)
VEC_INTEGER_EXTREMES(VEC_WIDE_EXTREME, u64, u64, uint64x2_t)

/* The products of the low halves of the lanes. */
VEC_INLINE vu64 vwide_product(vu64 a, vu64 b) {
#if VEC_NEON
    return (vu64)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
#else
    return (vu64)VEC_X86(mul_epu32)((vec_native)a, (vec_native)b);
#endif
}

VEC_INLINE vu8 vhigh_product_u8(vu8 a, uint8_t b) {
    vu16 factor = vsplat_u16(b);
    return (vu8)(((vu16)a & 0xff) * factor >> 8 | (((vu16)a >> 8) * factor & 0xff00));
}

VEC_INLINE vu16 vhigh_product_u16(vu16 a, uint16_t b) {
#if VEC_NEON
    return (vu16)vuzp2q_u16((uint16x8_t)vmull_n_u16(vget_low_u16((uint16x8_t)a), b),
                            (uint16x8_t)vmull_high_n_u16((uint16x8_t)a, b));
#else
    return (vu16)VEC_X86(mulhi_epu16)((vec_native)a, (vec_native)vsplat_u16(b));
#endif
}

VEC_INLINE vu32 vhigh_product_u32(vu32 a, uint32_t b) {
    vu64 odd = vwide_product((vu64)a >> 32, vsplat_u64(b));
    return (vu32)(vwide_product((vu64)a, vsplat_u64(b)) >> 32 | (odd & ~(uint64_t)UINT32_MAX));
}

VEC_INLINE vu64 vhigh_product_u64(vu64 a, uint64_t b) {
    vu64 low = vsplat_u64(b);
    vu64 high = vsplat_u64(b >> 32);
    vu64 first = vwide_product(a >> 32, low) + (vwide_product(a, low) >> 32);
    vu64 second = vwide_product(a, high) + (first & UINT32_MAX);
    return vwide_product(a >> 32, high) + (first >> 32) + (second >> 32);
}

/* Truncates values that an int32 holds, into the low half of the vector. */
VEC_INLINE vi32 vnarrow_to_i32(vf64 x) {
#if VEC_AVX512
    return (vi32)_mm512_castsi256_si512(_mm512_cvttpd_epi32(x));
#elif VEC_AVX2
    return (vi32)_mm256_castsi128_si256(_mm256_cvttpd_epi32(x));
#elif VEC_SSE2
    return (vi32)_mm_cvttpd_epi32(x);
#else
    vi32 halves = (vi32) __builtin_convertvector(x, vi64);
    return __builtin_shufflevector(halves, halves, 0, 2, 0, 2);
#endif
}

#endif
