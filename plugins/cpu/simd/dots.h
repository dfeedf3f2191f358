/* Dot products within each 32-bit lane, which are added to a sum.
 *
 * Only some CPUs of an instruction set have these instructions, as cpu_dots tells. They are written
 * in assembly, so that no compiler flag lets them into other code. With CPU_STANDINS each is plain
 * arithmetic instead, and the tests can run what uses them on any CPU. */
#ifndef CPU_SIMD_DOTS_H
#define CPU_SIMD_DOTS_H

#include "cpu/simd/floats.h"

/* The products of neighbouring 16-bit lanes, added in pairs. */
VEC_INLINE vi32 vpair_products(vi16 a, vi16 b) {
#if VEC_NEON
    int32x4_t low = vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b));
    return (vi32)vpaddq_s32(low, vmull_high_s16((int16x8_t)a, (int16x8_t)b));
#else
    return (vi32)VEC_X86(madd_epi16)((vec_native)a, (vec_native)b);
#endif
}

VEC_INLINE vi16 veven_bytes(vi8 x, const bool is_signed) {
    return is_signed ? (vi16)((vu16)x << 8) >> 8 : (vi16)x & 0xff;
}

VEC_INLINE vi16 vodd_bytes(vi8 x, const bool is_signed) {
    return is_signed ? (vi16)x >> 8 : (vi16)((vu16)x >> 8);
}

/* Four bytes of `a` by four signed ones of `b`, on any CPU. */
VEC_INLINE vi32 vdot_bytes_plainly(vi32 sum, vi8 a, vi8 b, const bool a_is_signed) {
    return sum + vpair_products(veven_bytes(a, a_is_signed), veven_bytes(b, true)) +
           vpair_products(vodd_bytes(a, a_is_signed), vodd_bytes(b, true));
}

#ifdef CPU_STANDINS
#define VEC_HAS_BYTE_DOTS 1
#define VEC_HAS_BF16_DOTS 1
#else
#define VEC_HAS_BYTE_DOTS (VEC_AVX512 || VEC_AVX2 || VEC_NEON)
#define VEC_HAS_BF16_DOTS VEC_AVX512
#endif

/* x86 takes the bytes of `a` as unsigned, so this much must have been added to signed ones. */
#if VEC_NEON
enum { VEC_DOT_BIAS = 0 };
#else
enum { VEC_DOT_BIAS = 128 };
#endif

/* The same in one instruction, where cpu_dots.of_bytes. */
VEC_INLINE vi32 vdot_bytes(vi32 sum, vi8 a, vi8 b) {
#if defined(CPU_STANDINS) || VEC_SSE2
    sum = vdot_bytes_plainly(sum, a, b, VEC_DOT_BIAS == 0);
#elif VEC_AVX512
    __asm__ volatile("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
#elif VEC_AVX2
    __asm__ volatile("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum) : "x"(a), "x"(b));
#elif defined(__ARM_FEATURE_DOTPROD)
    sum = (vi32)vdotq_s32((int32x4_t)sum, (int8x16_t)a, (int8x16_t)b);
#else
    /* The directive holds for the rest of the file, so it covers all that lacks SDOT. */
    __asm__(".arch armv8.4-a+sve\n\tsdot %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(a), "w"(b));
#endif
    return sum;
}

/* Two unsigned bytes by two signed ones, in each 16-bit lane. The result has to fit. */
VEC_INLINE vi16 vbyte_pair_products(vi8 a, vi8 b) {
#if (VEC_AVX512 || VEC_AVX2) && !defined(CPU_STANDINS)
    return (vi16)VEC_X86(maddubs_epi16)((vec_native)a, (vec_native)b);
#else
    return veven_bytes(a, false) * veven_bytes(b, true) +
           vodd_bytes(a, false) * vodd_bytes(b, true);
#endif
}

/* Four signed bytes by four signed ones, as fast as a CPU without cpu_dots.of_bytes can. `b` must
 * not have -128, since it takes over the signs of `a`. */
VEC_INLINE vi32 vdot_signed_bytes(vi32 sum, vi8 a, vi8 b) {
#if (VEC_AVX512 || VEC_AVX2) && !defined(CPU_STANDINS)
    vi8 sizes = (vi8)VEC_X86(abs_epi8)((vec_native)a);
#if VEC_AVX512
    b = (vi8)_mm512_mask_sub_epi8((__m512i)b, _mm512_movepi8_mask((__m512i)a), (__m512i){0},
                                  (__m512i)b);
#else
    b = (vi8)_mm256_sign_epi8((__m256i)b, (__m256i)a);
#endif
    return sum + vpair_products(vbyte_pair_products(sizes, b), vsplat_i16(1));
#else
    return vdot_bytes_plainly(sum, a, b, true);
#endif
}

VEC_INLINE vf32 vflushed(vf32 x) {
    return (vf32)((vi32)x & ((((vi32)x & 0x7f800000) != 0) | INT32_MIN));
}

/* Two bf16 by two, where cpu_dots.of_bf16. The instruction flushes subnormals. */
VEC_INLINE vf32 vdot_bf16(vf32 sum, vu32 a, vu32 b) {
#if VEC_AVX512 && !defined(CPU_STANDINS)
    __asm__ volatile("vdpbf16ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
#else
    vf32 high = vflushed((vf32)(a & 0xffff0000));
    sum = vflushed(vfused_f32(high, vflushed((vf32)(b & 0xffff0000)), vflushed(sum)));
    return vflushed(vfused_f32(vflushed((vf32)(a << 16)), vflushed((vf32)(b << 16)), sum));
#endif
}

#endif
