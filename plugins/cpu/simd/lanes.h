/* Work across the lanes of one vector. */
#ifndef CPU_SIMD_LANES_H
#define CPU_SIMD_LANES_H

#include "cpu/simd/masks.h"
#include "cpu/simd/shuffles.h"

/* The first `bytes` (0 to VEC_BYTES) of `value`, and then those of `filler`. */
VEC_INLINE vu8 vfirst_bytes(vu8 value, int64_t bytes, vu8 filler) {
    if (__builtin_constant_p(bytes) && bytes == VEC_BYTES) {
        return value;
    }
#if VEC_AVX512
    return vselect_u8(_bzhi_u64(~0ULL, bytes), value, filler);
#else
    static const int8_t positions[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                       11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                       22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    mask8 first = vless_i8(vload_i8(positions, VEC_BYTES), vsplat_i8((int8_t)bytes));
    return vselect_u8(first, value, filler);
#endif
}

/* Exchanges neighbouring groups of `bytes`, a power of two below VEC_BYTES. */
VEC_INLINE vu8 vswap(vu8 x, int bytes) {
    switch (bytes) {
#if VEC_AVX512
    case 32:
        return (vu8)_mm512_shuffle_i64x2((__m512i)x, (__m512i)x, 0x4e);
    case 16:
        return (vu8)_mm512_shuffle_i64x2((__m512i)x, (__m512i)x, 0xb1);
#elif VEC_AVX2
    case 16:
        return (vu8)_mm256_permute2x128_si256((__m256i)x, (__m256i)x, 1);
#endif
#if VEC_NEON
    case 8:
        return (vu8)vextq_u8((uint8x16_t)x, (uint8x16_t)x, 8);
    case 4:
        return (vu8)vrev64q_u32((uint32x4_t)x);
#else
    case 8:
        return (vu8)VEC_X86(shuffle_epi32)((vec_native)x, 0x4e);
    case 4:
        return (vu8)VEC_X86(shuffle_epi32)((vec_native)x, 0xb1);
#endif
    case 2:
        return (vu8)((vu32)x << 16 | (vu32)x >> 16);
    default:
        return (vu8)((vu16)x << 8 | (vu16)x >> 8);
    }
}

typedef vu8 (*vec_combiner)(vu8 a, vu8 b);

/* Combines the lanes of `size` bytes pairwise. If `combine` commutes, every lane has the result. */
VEC_INLINE vu8 vfold(vu8 x, int size, vec_combiner combine) {
#pragma GCC unroll 6
    for (int bytes = VEC_BYTES / 2; bytes >= size; bytes /= 2) {
        x = combine(x, vswap(x, bytes));
    }
    return x;
}

#if VEC_AVX2
/* vfold() of four vectors, in the same order and fewer steps. `size` is at most 8, and result i is
 * at byte 8 i. */
VEC_INLINE vu8 vfold_four(const vu8 x[4], int size, vec_combiner combine) {
    vu8 even = combine(valternate_groups(x[0], x[2], 0), valternate_groups(x[0], x[2], 1));
    vu8 odd = combine(valternate_groups(x[1], x[3], 0), valternate_groups(x[1], x[3], 1));
    vu8 all = combine(vinterleave(even, odd, 8, 0), vinterleave(even, odd, 8, 1));
#pragma GCC unroll 3
    for (int bytes = 4; bytes >= size; bytes /= 2) {
        all = combine(all, vswap(all, bytes));
    }
    return all;
}
#endif

/* The first byte that is not 0, or VEC_BYTES. */
VEC_INLINE int vfirst_nonzero(vu8 x) {
#if VEC_NEON
    /* Narrowing leaves four bits of each byte's mask. */
    uint8x8_t nibbles = vshrn_n_u16((uint16x8_t)(x != 0), 4);
    uint64_t bits = vget_lane_u64(vreinterpret_u64_u8(nibbles), 0);
    return bits ? __builtin_ctzll(bits) / 4 : VEC_BYTES;
#else
#if VEC_AVX512
    uint64_t bits = vnot_equal_u8(x, (vu8){0});
#else
    uint64_t bits = (uint32_t)VEC_X86(movemask_epi8)((vec_native)(x != 0));
#endif
    return bits ? __builtin_ctzll(bits) : VEC_BYTES;
#endif
}

#endif
