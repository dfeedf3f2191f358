/* Comparing vectors, and choosing lanes by the outcome.
 *
 * A mask has one truth value for each lane of a width: mask8, mask16, mask32, mask64. Combine masks
 * with &, |, ^ and ~ only, since AVX-512 keeps them as bits and the other sets as vectors. For each
 * dtype T of vector.h, and each width W:
 *
 *     vequal_T  vnot_equal_T  vless_T  vless_equal_T     as C's operators, also for NaN
 *     vselect_T(mask, a, b)                              a where true, else b
 *     vany_W(mask)  vall_W(mask) */
#ifndef CPU_SIMD_MASKS_H
#define CPU_SIMD_MASKS_H

#include "cpu/simd/vector.h"

#if VEC_AVX512

typedef __mmask64 mask8;
typedef __mmask32 mask16;
typedef __mmask16 mask32;
typedef __mmask8 mask64;

#define VEC_COMPARE(name, T, W, Native, kind, predicate)                                           \
    VEC_INLINE mask##W name##_##T(v##T a, v##T b) {                                                \
        return _mm512_cmp_##kind##_mask((Native)a, (Native)b, predicate);                          \
    }

#define VEC_MASKED(T, W, Native, kind, blend, equal, not_equal, less, less_equal)                  \
    VEC_COMPARE(vequal, T, W, Native, kind, equal)                                                 \
    VEC_COMPARE(vnot_equal, T, W, Native, kind, not_equal)                                         \
    VEC_COMPARE(vless, T, W, Native, kind, less)                                                   \
    VEC_COMPARE(vless_equal, T, W, Native, kind, less_equal)                                       \
    VEC_INLINE v##T vselect_##T(mask##W mask, v##T a, v##T b) {                                    \
        return (v##T)_mm512_mask_blend_##blend(mask, (Native)b, (Native)a);                        \
    }

#define VEC_MASKED_INTEGER(sign, W)                                                                \
    VEC_MASKED(sign##W, W, __m512i, ep##sign##W, epi##W, _MM_CMPINT_EQ, _MM_CMPINT_NE,             \
               _MM_CMPINT_LT, _MM_CMPINT_LE)
#define VEC_MASKED_FLOAT(W, Native, kind)                                                          \
    VEC_MASKED(f##W, W, Native, kind, kind, _CMP_EQ_OQ, _CMP_NEQ_UQ, _CMP_LT_OQ, _CMP_LE_OQ)

#define VEC_MASK_TESTS(W)                                                                          \
    VEC_INLINE int vany_##W(mask##W mask) {                                                        \
        return mask != 0;                                                                          \
    }

#else

typedef vi8 mask8;
typedef vi16 mask16;
typedef vi32 mask32;
typedef vi64 mask64;

VEC_INLINE vi8 vselect_bytes(vi8 mask, vi8 a, vi8 b) {
#if VEC_AVX2 && defined(__clang__)
    return (vi8)_mm256_blendv_epi8((__m256i)b, (__m256i)a, (__m256i)mask);
#elif VEC_AVX2
    /* Given the intrinsic, gcc compares the mask with zero again first. */
    __asm__("vpblendvb %3, %2, %1, %0" : "=x"(b) : "x"(b), "xm"(a), "x"(mask));
    return b;
#else
    return (mask & a) | (~mask & b);
#endif
}

VEC_INLINE int vany_bytes(vi8 mask) {
#if VEC_NEON
    return vmaxvq_u32((uint32x4_t)mask) != 0;
#else
    return VEC_X86(movemask_epi8)((vec_native)mask) != 0;
#endif
}

#define VEC_COMPARE(name, T, W, outcome)                                                           \
    VEC_INLINE mask##W name##_##T(v##T a, v##T b) {                                                \
        return (mask##W)(outcome);                                                                 \
    }

#define VEC_MASKED(T, W)                                                                           \
    VEC_COMPARE(vequal, T, W, a == b)                                                              \
    VEC_COMPARE(vnot_equal, T, W, a != b)                                                          \
    VEC_COMPARE(vless, T, W, a < b)                                                                \
    VEC_COMPARE(vless_equal, T, W, a <= b)                                                         \
    VEC_INLINE v##T vselect_##T(mask##W mask, v##T a, v##T b) {                                    \
        return (v##T)vselect_bytes((vi8)mask, (vi8)a, (vi8)b);                                     \
    }

#define VEC_MASKED_INTEGER(sign, W) VEC_MASKED(sign##W, W)
#define VEC_MASKED_FLOAT(W, Native, kind) VEC_MASKED(f##W, W)

#define VEC_MASK_TESTS(W)                                                                          \
    VEC_INLINE int vany_##W(mask##W mask) {                                                        \
        return vany_bytes((vi8)mask);                                                              \
    }

#endif

#define VEC_MASKS_OF_WIDTH(W)                                                                      \
    VEC_MASKED_INTEGER(i, W)                                                                       \
    VEC_MASKED_INTEGER(u, W)                                                                       \
    VEC_MASK_TESTS(W)                                                                              \
    VEC_INLINE int vall_##W(mask##W mask) {                                                        \
        return !vany_##W((mask##W)(~mask));                                                        \
    }

VEC_MASKS_OF_WIDTH(8)
VEC_MASKS_OF_WIDTH(16)
VEC_MASKS_OF_WIDTH(32)
VEC_MASKS_OF_WIDTH(64)
VEC_MASKED_FLOAT(32, __m512, ps)
VEC_MASKED_FLOAT(64, __m512d, pd)

#endif
