/* Functions of vf32 and vf64, each with the ending _f32 or _f64:
 *
 *     vfused(a, b, c)        a * b + c; rounded once if VEC_HAS_FMA, else twice
 *     vroot  vmagnitude  vcopysign(magnitude, sign)
 *     vfloor  vceil  vtrunc  vround (ties to even)      whatever the rounding mode
 *     vgreatest  vleast      the fastest; for a NaN or two zeros, either operand
 *     vmaximum  vminimum     NaN spreads, and -0 is less than +0 */
#ifndef CPU_SIMD_FLOATS_H
#define CPU_SIMD_FLOATS_H

#include "cpu/simd/masks.h"

#if VEC_SSE2
#define VEC_HAS_FMA 0
#else
#define VEC_HAS_FMA 1
#endif

#define VEC_UNARY(name, T, value)                                                                  \
    VEC_INLINE v##T name##_##T(v##T x) {                                                           \
        return (v##T)(value);                                                                      \
    }

#define VEC_BINARY(name, T, value)                                                                 \
    VEC_INLINE v##T name##_##T(v##T a, v##T b) {                                                   \
        return (v##T)(value);                                                                      \
    }

#define VEC_TERNARY(name, T, value)                                                                \
    VEC_INLINE v##T name##_##T(v##T a, v##T b, v##T c) {                                           \
        return (v##T)(value);                                                                      \
    }

#define VEC_SIGNS(W)                                                                               \
    VEC_UNARY(vmagnitude, f##W, INT##W##_MAX &(vi##W)x)                                            \
    VEC_BINARY(vcopysign, f##W, (INT##W##_MAX & (vi##W)a) | (INT##W##_MIN & (vi##W)b))

VEC_SIGNS(32)
VEC_SIGNS(64)

#if VEC_NEON

#define VEC_FLOATS(T, Native)                                                                      \
    VEC_TERNARY(vfused, T, vfmaq_##T((Native)c, (Native)a, (Native)b))                             \
    VEC_UNARY(vroot, T, vsqrtq_##T((Native)x))                                                     \
    VEC_UNARY(vfloor, T, vrndmq_##T((Native)x))                                                    \
    VEC_UNARY(vceil, T, vrndpq_##T((Native)x))                                                     \
    VEC_UNARY(vtrunc, T, vrndq_##T((Native)x))                                                     \
    VEC_UNARY(vround, T, vrndnq_##T((Native)x))                                                    \
    VEC_BINARY(vmaximum, T, vmaxq_##T((Native)a, (Native)b))                                       \
    VEC_BINARY(vminimum, T, vminq_##T((Native)a, (Native)b))                                       \
    VEC_BINARY(vgreatest, T, vmaximum_##T(a, b))                                                   \
    VEC_BINARY(vleast, T, vminimum_##T(a, b))

VEC_FLOATS(f32, float32x4_t)
VEC_FLOATS(f64, float64x2_t)

#else

#if VEC_AVX512
#define VEC_ROUND_TOWARD(x, kind, mode) _mm512_roundscale_##kind(x, (mode) | _MM_FROUND_NO_EXC)
#elif VEC_AVX2
#define VEC_ROUND_TOWARD(x, kind, mode) _mm256_round_##kind(x, (mode) | _MM_FROUND_NO_EXC)
#endif

#if VEC_SSE2
/* Adding and subtracting `whole`, from which on all values are integers, rounds one way or the
 * other by the mode; a comparison then tells which. */
#define VEC_ROUNDING(T, kind, whole)                                                               \
    VEC_TERNARY(vfused, T, (a * b) + c)                                                            \
    VEC_INLINE v##T vtrunc_##T(v##T x) {                                                           \
        v##T size = vmagnitude_##T(x);                                                             \
        v##T near = size + (whole) - (whole);                                                      \
        near = vselect_##T(vless_##T(size, near), near - 1, near);                                 \
        return vselect_##T(vless_##T(size, vsplat_##T(whole)), vcopysign_##T(near, x), x);         \
    }                                                                                              \
    VEC_UNARY(vfloor, T,                                                                           \
              vselect_##T(vless_##T(x, vtrunc_##T(x)), vtrunc_##T(x) - 1, vtrunc_##T(x)))          \
    VEC_UNARY(vceil, T, -vfloor_##T(-x))                                                           \
    VEC_INLINE v##T vround_##T(v##T x) {                                                           \
        v##T low = vtrunc_##T(vmagnitude_##T(x));                                                  \
        v##T rest = vmagnitude_##T(x) - low;                                                       \
        v##T half = vsplat_##T(0.5F);                                                              \
        v##T tie = vtrunc_##T((low + 1) * half) * 2;                                               \
        v##T near = vselect_##T(vless_##T(half, rest), low + 1, low);                              \
        return vcopysign_##T(vselect_##T(vequal_##T(rest, half), tie, near), x);                   \
    }
#else
#define VEC_ROUNDING(T, kind, whole)                                                               \
    VEC_TERNARY(vfused, T, VEC_X86(fmadd_##kind)(a, b, c))                                         \
    VEC_UNARY(vfloor, T, VEC_ROUND_TOWARD(x, kind, _MM_FROUND_TO_NEG_INF))                         \
    VEC_UNARY(vceil, T, VEC_ROUND_TOWARD(x, kind, _MM_FROUND_TO_POS_INF))                          \
    VEC_UNARY(vtrunc, T, VEC_ROUND_TOWARD(x, kind, _MM_FROUND_TO_ZERO))                            \
    VEC_UNARY(vround, T, VEC_ROUND_TOWARD(x, kind, _MM_FROUND_TO_NEAREST_INT))
#endif

#if VEC_AVX512
/* VRANGE orders the zeros, but passes over a NaN. Its immediates 4 and 5 are the least and the
 * greatest. */
#define VEC_EXTREME(name, W, kind, which)                                                          \
    VEC_BINARY(name, f##W,                                                                         \
               _mm512_mask_range_##kind((vf##W)((vi##W){0} - 1),                                   \
                                        _mm512_cmp_##kind##_mask(a, b, _CMP_ORD_Q), a, b, which))
#define VEC_EXTREMES(W, kind) VEC_EXTREME(vminimum, W, kind, 4) VEC_EXTREME(vmaximum, W, kind, 5)
#else
/* MIN and MAX give their second operand for a NaN or two zeros, so the first one's NaN and sign are
 * put back. That part is done only once if a loop's `a` does not change. */
#define VEC_EXTREMES(W, kind)                                                                      \
    VEC_BINARY(vminimum, f##W,                                                                     \
               (vi##W)vleast_f##W(a, b) | (((vi##W)a & INT##W##_MIN) | vnot_equal_f##W(a, a)))     \
    VEC_BINARY(vmaximum, f##W,                                                                     \
               ((vi##W)vgreatest_f##W(a, b) & ((vi##W)a | INT##W##_MAX)) | vnot_equal_f##W(a, a))
#endif

#define VEC_FLOATS(W, kind, whole)                                                                 \
    VEC_UNARY(vroot, f##W, VEC_X86(sqrt_##kind)(x))                                                \
    VEC_BINARY(vgreatest, f##W, VEC_X86(max_##kind)(a, b))                                         \
    VEC_BINARY(vleast, f##W, VEC_X86(min_##kind)(a, b))                                            \
    VEC_ROUNDING(f##W, kind, whole)                                                                \
    VEC_EXTREMES(W, kind)

VEC_FLOATS(32, ps, 0x1p23F)
VEC_FLOATS(64, pd, 0x1p52)

#endif

#endif
