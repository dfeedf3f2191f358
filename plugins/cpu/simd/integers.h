/* vmaximum_T and vminimum_T for the integer dtypes. */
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

#endif
