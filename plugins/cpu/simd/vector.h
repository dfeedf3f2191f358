/* Vectors of the instruction set's width, and moving them to and from memory.
 *
 * C's operators work on them lane by lane, also with a scalar on one side, and a cast between two
 * of them keeps the bits. masks.h, floats.h and halves.h add what operators cannot say. */
#ifndef CPU_SIMD_VECTOR_H
#define CPU_SIMD_VECTOR_H

#include "cpu/simd/target.h"

#if VEC_NEON
#include <arm_neon.h>
#elif VEC_SSE2
#include <emmintrin.h>
#else
#include <immintrin.h>
#endif

#define VEC_INLINE static inline __attribute__((always_inline))

/* On x86, VEC_X86(add_ps) is the intrinsic of the full width, which takes these types. */
#if VEC_AVX512
#define VEC_X86(name) _mm512_##name
typedef __m512i vec_native;
#elif VEC_AVX2
#define VEC_X86(name) _mm256_##name
typedef __m256i vec_native;
#elif VEC_SSE2
#define VEC_X86(name) _mm_##name
typedef __m128i vec_native;
#endif

#define VEC_OF(type, bytes) type __attribute__((vector_size(bytes)))
typedef VEC_OF(int8_t, VEC_BYTES) vi8;
typedef VEC_OF(int16_t, VEC_BYTES) vi16;
typedef VEC_OF(int32_t, VEC_BYTES) vi32;
typedef VEC_OF(int64_t, VEC_BYTES) vi64;
typedef VEC_OF(uint8_t, VEC_BYTES) vu8;
typedef VEC_OF(uint16_t, VEC_BYTES) vu16;
typedef VEC_OF(uint32_t, VEC_BYTES) vu32;
typedef VEC_OF(uint64_t, VEC_BYTES) vu64;
typedef VEC_OF(float, VEC_BYTES) vf32;
typedef VEC_OF(double, VEC_BYTES) vf64;

enum {
    VEC_LANES_8 = VEC_BYTES,
    VEC_LANES_16 = VEC_BYTES / 2,
    VEC_LANES_32 = VEC_BYTES / 4,
    VEC_LANES_64 = VEC_BYTES / 8,
};

/* Views of memory that assume nothing of its alignment or its type. */
typedef VEC_OF(uint64_t, VEC_BYTES) __attribute__((aligned(1), may_alias)) loose_vector;
typedef VEC_OF(uint64_t, 16) __attribute__((aligned(1), may_alias)) loose_128;
typedef uint64_t __attribute__((aligned(1), may_alias)) loose_64;
typedef uint32_t __attribute__((aligned(1), may_alias)) loose_32;
typedef uint16_t __attribute__((aligned(1), may_alias)) loose_16;

#if VEC_AVX512

/* The first `bytes` (0 to VEC_BYTES) of a vector, and zeros. Nothing beyond them is touched. */
VEC_INLINE vu8 vload_bytes(const void *from, int64_t bytes) {
    if (__builtin_constant_p(bytes) && bytes == VEC_BYTES) {
        return (vu8)(*(const loose_vector *)from);
    }
    if (__builtin_constant_p(bytes) && bytes == 32) {
        return (vu8)_mm512_zextsi256_si512(_mm256_loadu_si256((const __m256i *)from));
    }
    return (vu8)_mm512_maskz_loadu_epi8(_bzhi_u64(~0ULL, bytes), from);
}

VEC_INLINE void vstore_bytes(void *to, vu8 value, int64_t bytes) {
    if (__builtin_constant_p(bytes) && bytes == VEC_BYTES) {
        *(loose_vector *)to = (vu64)value;
    } else if (__builtin_constant_p(bytes) && bytes == 32) {
        _mm256_storeu_si256((__m256i *)to, _mm512_castsi512_si256((__m512i)value));
    } else {
        _mm512_mask_storeu_epi8(to, _bzhi_u64(~0ULL, bytes), (__m512i)value);
    }
}

#else

/* Up to 8 bytes as a little-endian word, from pieces that may overlap. */
static inline uint64_t load_word(const uint8_t *from, int64_t bytes) {
    if (bytes >= 8) {
        return *(const loose_64 *)from;
    }
    if (bytes >= 4) {
        uint64_t last = *(const loose_32 *)(from + bytes - 4);
        return *(const loose_32 *)from | last << (bytes - 4) * 8;
    }
    return from[0] | (uint64_t)from[bytes / 2] << bytes / 2 * 8 |
           (uint64_t)from[bytes - 1] << (bytes - 1) * 8;
}

/* Built in registers: a load from a buffer just filled by narrower stores would stall. */
static __attribute__((noinline, unused)) vu8 vload_partial(const uint8_t *from, int64_t bytes) {
    vu64 words = {0};
#pragma GCC unroll 4
    for (int64_t i = 0; i < VEC_LANES_64; i++) {
        if (bytes > 8 * i) {
            words[i] = load_word(from + 8 * i, bytes - 8 * i);
        }
    }
    return (vu8)words;
}

static __attribute__((noinline, unused)) void vstore_partial(uint8_t *to, vu8 value,
                                                             int64_t bytes) {
    int64_t i = 0;
    for (; i < bytes / 8; i++, to += 8) {
        *(loose_64 *)to = ((vu64)value)[i];
    }
    uint64_t word = ((vu64)value)[i % VEC_LANES_64];
    if (bytes & 4) {
        *(loose_32 *)to = (uint32_t)word;
        to += 4;
        word >>= 32;
    }
    if (bytes & 2) {
        *(loose_16 *)to = (uint16_t)word;
        to += 2;
        word >>= 16;
    }
    if (bytes & 1) {
        *to = (uint8_t)word;
    }
}

#if VEC_AVX2

/* Whole 32-bit lanes take few enough instructions to do without a call. */
VEC_INLINE int is_known_as_lanes(int64_t bytes) {
    return __builtin_constant_p(bytes & 3) && (bytes & 3) == 0;
}

VEC_INLINE vu8 vload_lanes(const void *from, int64_t bytes) {
    vi32 mask = (vi32){0, 4, 8, 12, 16, 20, 24, 28} < (int32_t)bytes;
    return (vu8)_mm256_maskload_ps((const float *)from, (__m256i)mask);
}

/* In pieces, since AMD's masked store is slower than all three. */
VEC_INLINE void vstore_lanes(char *to, vu8 value, int64_t bytes) {
    __m128i rest = _mm256_castsi256_si128((__m256i)value);
    if (bytes & 16) {
        _mm_storeu_si128((__m128i *)to, rest);
        rest = _mm256_extracti128_si256((__m256i)value, 1);
    }
    if (bytes & 8) {
        *(loose_64 *)(to + (bytes & 16)) = (uint64_t)_mm_cvtsi128_si64(rest);
        rest = _mm_unpackhi_epi64(rest, rest);
    }
    if (bytes & 4) {
        *(loose_32 *)(to + bytes - 4) = (uint32_t)_mm_cvtsi128_si32(rest);
    }
}

#endif

/* The first `bytes` (0 to VEC_BYTES) of a vector, and zeros. Nothing beyond them is touched. */
VEC_INLINE vu8 vload_bytes(const void *from, int64_t bytes) {
    if (bytes >= VEC_BYTES) {
        return (vu8)(*(const loose_vector *)from);
    }
#if VEC_AVX2
    if (__builtin_constant_p(bytes) && bytes == 16) {
        return (vu8)_mm256_zextsi128_si256(_mm_loadu_si128((const __m128i *)from));
    }
#endif
    if (__builtin_constant_p(bytes) && (bytes == 8 || bytes == 4 || bytes == 2)) {
        return (vu8)(vu64){bytes == 8   ? *(const loose_64 *)from
                           : bytes == 4 ? *(const loose_32 *)from
                                        : *(const loose_16 *)from};
    }
#if VEC_AVX2
    if (is_known_as_lanes(bytes)) {
        return vload_lanes(from, bytes);
    }
#endif
    return vload_partial((const uint8_t *)from, bytes);
}

VEC_INLINE void vstore_bytes(void *to, vu8 value, int64_t bytes) {
    if (bytes >= VEC_BYTES) {
        *(loose_vector *)to = (vu64)value;
    } else if (__builtin_constant_p(bytes) && bytes == 16) {
        *(loose_128 *)to = __builtin_shufflevector((vu64)value, (vu64)value, 0, 1);
    } else if (__builtin_constant_p(bytes) && bytes == 8) {
        *(loose_64 *)to = ((vu64)value)[0];
    } else if (__builtin_constant_p(bytes) && bytes == 4) {
        *(loose_32 *)to = ((vu32)value)[0];
    } else if (__builtin_constant_p(bytes) && bytes == 2) {
        *(loose_16 *)to = ((vu16)value)[0];
#if VEC_AVX2
    } else if (is_known_as_lanes(bytes)) {
        vstore_lanes((char *)to, value, bytes);
#endif
    } else {
        vstore_partial((uint8_t *)to, value, bytes);
    }
}

#endif

/* vload_f32(from, count), vstore_f32(to, value, count), vsplat_f32(value) and so on. `count` is 0
 * to the number of lanes; lanes past it load as 0 and are not stored. */
#define VEC_ACCESS(T, Bits)                                                                        \
    VEC_INLINE v##T vload_##T(const void *from, int64_t count) {                                   \
        return (v##T)vload_bytes(from, (int64_t)sizeof(scalar_##T) * count);                       \
    }                                                                                              \
    VEC_INLINE void vstore_##T(void *to, v##T value, int64_t count) {                              \
        vstore_bytes(to, (vu8)value, (int64_t)sizeof(scalar_##T) * count);                         \
    }                                                                                              \
    VEC_INLINE v##T vsplat_##T(scalar_##T value) {                                                 \
        union {                                                                                    \
            scalar_##T value;                                                                      \
            scalar_##Bits bits;                                                                    \
        } lane = {value};                                                                          \
        return (v##T)((v##Bits){0} | lane.bits);                                                   \
    }

VEC_ACCESS(i8, u8)
VEC_ACCESS(i16, u16)
VEC_ACCESS(i32, u32)
VEC_ACCESS(i64, u64)
VEC_ACCESS(u8, u8)
VEC_ACCESS(u16, u16)
VEC_ACCESS(u32, u32)
VEC_ACCESS(u64, u64)
VEC_ACCESS(f32, u32)
VEC_ACCESS(f64, u64)

/* Stores to an address that is a multiple of VEC_BYTES, past the caches. Call vstream_fence()
 * before another thread may read. Arm cores notice a run of whole lines by themselves. */
VEC_INLINE void vstream(void *to, vu8 value) {
#if VEC_AVX512
    _mm512_stream_si512((__m512i *)to, (__m512i)value);
#elif VEC_AVX2
    _mm256_stream_si256((__m256i *)to, (__m256i)value);
#elif VEC_SSE2
    _mm_stream_si128((__m128i *)to, (__m128i)value);
#else
    vstore_bytes(to, value, VEC_BYTES);
#endif
}

VEC_INLINE void vstream_fence(void) {
#if !VEC_NEON
    _mm_sfence();
#endif
}

#endif
