/* Moving lanes about. Wide vectors are made of 16-byte groups, within which this is cheapest. */
#ifndef CPU_SIMD_SHUFFLES_H
#define CPU_SIMD_SHUFFLES_H

#include "cpu/simd/vector.h"

enum { VEC_GROUPS = VEC_BYTES / 16 };

#if VEC_NEON
#define VEC_ZIP(W, Native)                                                                         \
    (high ? (vu8)vzip2q_u##W((Native)a, (Native)b) : (vu8)vzip1q_u##W((Native)a, (Native)b))
#else
#define VEC_ZIP(W, Native)                                                                         \
    (high ? (vu8)VEC_X86(unpackhi_epi##W)((vec_native)a, (vec_native)b)                            \
          : (vu8)VEC_X86(unpacklo_epi##W)((vec_native)a, (vec_native)b))
#endif

/* In each group, interleaves the low or the high half of a with that of b, by elements of `size`
 * bytes (1 to 8). */
VEC_INLINE vu8 vinterleave(vu8 a, vu8 b, int size, int high) {
    return size == 1   ? VEC_ZIP(8, uint8x16_t)
           : size == 2 ? VEC_ZIP(16, uint16x8_t)
           : size == 4 ? VEC_ZIP(32, uint32x4_t)
                       : VEC_ZIP(64, uint64x2_t);
}

/* The even or the odd groups of a followed by b. */
VEC_INLINE vu8 valternate_groups(vu8 a, vu8 b, int odd) {
#if VEC_AVX512
    return (vu8)(odd ? __builtin_shufflevector((vu64)a, (vu64)b, 2, 3, 6, 7, 10, 11, 14, 15)
                     : __builtin_shufflevector((vu64)a, (vu64)b, 0, 1, 4, 5, 8, 9, 12, 13));
#elif VEC_AVX2
    return (vu8)(odd ? __builtin_shufflevector((vu64)a, (vu64)b, 2, 3, 6, 7)
                     : __builtin_shufflevector((vu64)a, (vu64)b, 0, 1, 4, 5));
#else
    return odd ? b : a;
#endif
}

/* The low half of a, followed by that of b. */
VEC_INLINE vu8 vjoin_low_halves(vu8 a, vu8 b) {
#if VEC_AVX512
    return (vu8)__builtin_shufflevector((vu64)a, (vu64)b, 0, 1, 2, 3, 8, 9, 10, 11);
#elif VEC_AVX2
    return valternate_groups(a, b, 0);
#else
    return vinterleave(a, b, 8, 0);
#endif
}

/* Stores one group, whose number must fold to a constant. */
VEC_INLINE void vstore_group(void *to, vu8 value, int group) {
    vu64 words = (vu64)value;
#if VEC_AVX512
    *(loose_128 *)to = group == 0   ? __builtin_shufflevector(words, words, 0, 1)
                       : group == 1 ? __builtin_shufflevector(words, words, 2, 3)
                       : group == 2 ? __builtin_shufflevector(words, words, 4, 5)
                                    : __builtin_shufflevector(words, words, 6, 7);
#elif VEC_AVX2
    *(loose_128 *)to = group == 0 ? __builtin_shufflevector(words, words, 0, 1)
                                  : __builtin_shufflevector(words, words, 2, 3);
#else
    (void)group;
    *(loose_128 *)to = words;
#endif
}

/* A vector full of the element of `size` bytes (1, 2, 4, 8 or 16) at `from`. */
VEC_INLINE vu8 vsplat_element(const void *from, int size) {
    const loose_64 *words = (const loose_64 *)from;
    return size == 1   ? vsplat_u8(*(const uint8_t *)from)
           : size == 2 ? (vu8)vsplat_u16(*(const loose_16 *)from)
           : size == 4 ? (vu8)vsplat_u32(*(const loose_32 *)from)
           : size == 8 ? (vu8)vsplat_u64(words[0])
                       : vinterleave((vu8)vsplat_u64(words[0]), (vu8)vsplat_u64(words[1]), 8, 0);
}

#endif
