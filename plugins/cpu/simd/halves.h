/* f16 and bf16 in memory, as vf32 in registers: vload_f16(from, count), vstore_f16(to, value,
 * count), and the same for bf16. `count` is 0 to VEC_LANES_32. Stores round to the nearest, ties to
 * even, except that NEON's f16 follows the caller's rounding mode. vround_to_f16(value) gives what
 * would be stored, in the low half of a vector. */
#ifndef CPU_SIMD_HALVES_H
#define CPU_SIMD_HALVES_H

#include "cpu/simd/floats.h"

typedef vf32 vf16;
typedef vf32 vbf16;

/* 16-bit values, each in the low half of a 32-bit lane. */
VEC_INLINE vu32 vload_widened(const void *from, int64_t count) {
    vu16 narrow = vload_u16(from, count);
#if VEC_AVX512
    return (vu32)_mm512_cvtepu16_epi32(_mm512_castsi512_si256((__m512i)narrow));
#elif VEC_AVX2
    return (vu32)_mm256_cvtepu16_epi32(_mm256_castsi256_si128((__m256i)narrow));
#else
    return (vu32)__builtin_shufflevector(narrow, (vu16){0}, 0, 8, 1, 9, 2, 10, 3, 11);
#endif
}

/* The high half of each lane, in the low half of the vector. */
VEC_INLINE vu16 vhigh_halves(vu32 wide) {
#if VEC_AVX512
    vu16 narrow = (vu16)_mm512_castsi256_si512(_mm512_cvtepi32_epi16((__m512i)(wide >> 16)));
#elif VEC_NEON
    vu16 narrow = __builtin_shufflevector((vu16)wide, (vu16)wide, 1, 3, 5, 7, 9, 11, 13, 15);
#else
    vec_native high = (vec_native)((vi32)wide >> 16);
    vu16 narrow = (vu16)VEC_X86(packs_epi32)(high, high);
#if VEC_AVX2
    narrow = (vu16)_mm256_permute4x64_epi64((__m256i)narrow, 0x08);
#endif
#endif
    return narrow;
}

VEC_INLINE vf32 vload_bf16(const void *from, int64_t count) {
    return (vf32)(vload_widened(from, count) << 16);
}

VEC_INLINE vu16 vround_to_bf16(vf32 value) {
    vu32 bits = (vu32)value;
    vu32 rounded = bits + 0x7fff + (bits >> 16 & 1);
    return vhigh_halves(vselect_u32(vequal_f32(value, value), rounded, bits | 0x400000));
}

VEC_INLINE void vstore_bf16(void *to, vf32 value, int64_t count) {
    vstore_u16(to, vround_to_bf16(value), count);
}

#if VEC_SSE2

/* With no instruction for it, the conversion is too long to repeat in every loop. */
static __attribute__((noinline, unused)) vf32 vwiden_f16(vu32 half) {
    vi32 magnitude = (vi32)(half & 0x7fff);
    vi32 normal = (magnitude << 13) + ((127 - 15) << 23) + ((magnitude >= 0x7c00) & (112 << 23));
    vi32 subnormal = (vi32)(__builtin_convertvector(magnitude, vf32) * 0x1p-24F);
    return (vf32)((vu32)vselect_i32(magnitude < 0x400, subnormal, normal) | (half >> 15 << 31));
}

/* Gives the f16 in the high half of each lane. */
static __attribute__((noinline, unused)) vu32 vnarrow_f16(vf32 value) {
    vf32 size = vleast_f32(vmagnitude_f32(value), vsplat_f32(0x1p16F));
    vi32 bits = (vi32)size;
    vi32 normal = (bits - ((127 - 15) << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
    vf32 units = vleast_f32(size, vsplat_f32(0x1p-14F)) * 0x1p24F;
    vi32 low = __builtin_convertvector(units, vi32);
    vf32 rest = units - __builtin_convertvector(low, vf32);
    vi32 subnormal = low + (((rest > 0.5F) | ((rest == 0.5F) & low)) & 1);
    vi32 half = vselect_i32(size < 0x1p-14F, subnormal, normal);
    half |= vnot_equal_f32(value, value) & 0x200;
    return (vu32)half << 16 | ((vu32)value & 0x80000000U);
}

#endif

VEC_INLINE vf32 vload_f16(const void *from, int64_t count) {
#if VEC_AVX512
    return _mm512_cvtph_ps(_mm512_castsi512_si256((__m512i)vload_u16(from, count)));
#elif VEC_AVX2
    return _mm256_cvtph_ps(_mm256_castsi256_si128((__m256i)vload_u16(from, count)));
#elif VEC_NEON
    return (vf32)vcvt_f32_f16(
        vreinterpret_f16_u16(vget_low_u16((uint16x8_t)vload_u16(from, count))));
#else
    return vwiden_f16(vload_widened(from, count));
#endif
}

VEC_INLINE vu16 vround_to_f16(vf32 value) {
#if VEC_AVX512
    __m256i half = _mm512_maskz_cvtps_ph(0xffff, value, _MM_FROUND_TO_NEAREST_INT);
    return (vu16)_mm512_castsi256_si512(half);
#elif VEC_AVX2
    __m128i half = _mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT);
    return (vu16)_mm256_castsi128_si256(half);
#elif VEC_NEON
    uint16x4_t half = vreinterpret_u16_f16(vcvt_f16_f32((float32x4_t)value));
    return (vu16)vcombine_u16(half, half);
#else
    return vhigh_halves(vnarrow_f16(value));
#endif
}

VEC_INLINE void vstore_f16(void *to, vf32 value, int64_t count) {
    vstore_u16(to, vround_to_f16(value), count);
}

#endif
