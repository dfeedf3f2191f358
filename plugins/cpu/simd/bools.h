/* Masks in memory, as one byte for each lane: vload_mask_W(from, count), which takes any byte but 0
 * for true, and vstore_mask_W(to, mask, count), which writes 0 or 1. */
#ifndef CPU_SIMD_BOOLS_H
#define CPU_SIMD_BOOLS_H

#include "cpu/simd/masks.h"
#include "cpu/simd/shuffles.h"

VEC_INLINE mask8 vload_mask_8(const void *from, int64_t count) {
    return vnot_equal_u8(vload_u8(from, count), (vu8){0});
}

VEC_INLINE void vstore_mask_8(void *to, mask8 mask, int64_t count) {
#if VEC_AVX512
    vstore_u8(to, vselect_u8(mask, vsplat_u8(1), (vu8){0}), count);
#else
    vstore_i8(to, mask & 1, count);
#endif
}

#if VEC_AVX512

VEC_INLINE mask16 vload_mask_16(const void *from, int64_t count) {
    __m256i bytes = _mm512_castsi512_si256((__m512i)vload_u8(from, count));
    return _mm256_test_epi8_mask(bytes, bytes);
}

VEC_INLINE void vstore_mask_16(void *to, mask16 mask, int64_t count) {
    __m256i bytes = _mm256_maskz_mov_epi8(mask, _mm256_set1_epi8(1));
    vstore_u8(to, (vu8)_mm512_castsi256_si512(bytes), count);
}

VEC_INLINE mask32 vload_mask_32(const void *from, int64_t count) {
    __m128i bytes = !__builtin_constant_p(count) || count % 8 != 0
                        ? _mm_maskz_loadu_epi8(_bzhi_u32(~0U, count), from)
                    : count == 8 ? _mm_loadl_epi64((const __m128i *)from)
                                 : _mm_loadu_si128((const __m128i *)from);
    return _mm_test_epi8_mask(bytes, bytes);
}

VEC_INLINE void vstore_mask_32(void *to, mask32 mask, int64_t count) {
    __m128i bytes = _mm_maskz_mov_epi8(mask, _mm_set1_epi8(1));
    if (!__builtin_constant_p(count) || count % 8 != 0) {
        _mm_mask_storeu_epi8(to, _bzhi_u32(~0U, count), bytes);
    } else if (count == 8) {
        _mm_storel_epi64((__m128i *)to, bytes);
    } else {
        _mm_storeu_si128((__m128i *)to, bytes);
    }
}

VEC_INLINE mask64 vload_mask_64(const void *from, int64_t count) {
    return (mask64)vload_mask_32(from, count);
}

VEC_INLINE void vstore_mask_64(void *to, mask64 mask, int64_t count) {
    vstore_mask_32(to, mask, count);
}

#else

/* Lanes of `size` bytes that are all ones where the byte at `from` is not 0. */
VEC_INLINE vu8 vload_mask(const void *from, int64_t count, int size) {
    vu8 bytes = vload_u8(from, count);
#if VEC_AVX2
    __m128i low = _mm256_castsi256_si128((__m256i)bytes);
    return size == 2 ? (vu8)((vi16)_mm256_cvtepu8_epi16(low) > 0)
           : size == 4 ? (vu8)((vi32)_mm256_cvtepu8_epi32(low) > 0)
                       : (vu8)((vi64)_mm256_cvtepu8_epi64(low) > 0);
#else
    bytes = (vu8)(bytes != 0);
    bytes = vinterleave(bytes, bytes, 1, 0);
    bytes = size > 2 ? vinterleave(bytes, bytes, 2, 0) : bytes;
    return size > 4 ? vinterleave(bytes, bytes, 4, 0) : bytes;
#endif
}

/* Halves the width of a mask's lanes, which then fill the low half of the vector. */
VEC_INLINE vu8 vnarrow_mask(vu8 mask, int is_first) {
#if VEC_NEON
    (void)is_first;
    return (vu8)vuzp1q_u8((uint8x16_t)mask, (uint8x16_t)mask);
#elif VEC_SSE2
    (void)is_first;
    return (vu8)_mm_packs_epi16((__m128i)mask, (__m128i)mask);
#else
    __m128i low = _mm256_castsi256_si128((__m256i)mask);
    __m128i high = is_first ? _mm256_extracti128_si256((__m256i)mask, 1) : low;
    return (vu8)_mm256_castsi128_si256(_mm_packs_epi16(low, high));
#endif
}

#define VEC_MASK_ACCESS(W)                                                                         \
    VEC_INLINE mask##W vload_mask_##W(const void *from, int64_t count) {                           \
        return (mask##W)vload_mask(from, count, (W) / 8);                                          \
    }                                                                                              \
    VEC_INLINE void vstore_mask_##W(void *to, mask##W mask, int64_t count) {                       \
        vu8 bytes = vnarrow_mask((vu8)mask, 1);                                                    \
        bytes = (W) > 16 ? vnarrow_mask(bytes, 0) : bytes;                                         \
        bytes = (W) > 32 ? vnarrow_mask(bytes, 0) : bytes;                                         \
        vstore_mask_8(to, (mask8)bytes, count);                                                    \
    }

VEC_MASK_ACCESS(16)
VEC_MASK_ACCESS(32)
VEC_MASK_ACCESS(64)

#endif

#if VEC_AVX2
/* One mask of bytes from `size` masks, whose lanes have that size. The packing instructions work
 * within each half of a vector, so the order is put right at the end. */
VEC_INLINE mask8 vjoin_masks(vu8 *masks, int size) {
#pragma GCC unroll 3
    for (int round = 1; round <= __builtin_ctz(size); round++) {
#pragma GCC unroll 4
        for (int64_t i = 0; i < size >> round; i++) {
            masks[i] = (vu8)_mm256_packs_epi16((__m256i)masks[2 * i], (__m256i)masks[2 * i + 1]);
        }
    }
    vu16 pairs = (vu16)masks[0];
    vu32 fours = (vu32)masks[0];
    vu64 eights = (vu64)masks[0];
    return size == 1   ? (mask8)masks[0]
           : size == 2 ? (mask8)__builtin_shufflevector(eights, eights, 0, 2, 1, 3)
           : size == 4 ? (mask8)__builtin_shufflevector(fours, fours, 0, 4, 1, 5, 2, 6, 3, 7)
                       : (mask8)__builtin_shufflevector(pairs, pairs, 0, 8, 1, 9, 2, 10, 3, 11, 4,
                                                        12, 5, 13, 6, 14, 7, 15);
}
#endif

#endif
