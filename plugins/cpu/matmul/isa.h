/* What the files of matmul that are compiled for each instruction set share. */
#ifndef CPU_MATMUL_ISA_H
#define CPU_MATMUL_ISA_H

#include "cpu/matmul/matmul.h"
#include "cpu/simd/halves.h"

#ifdef __has_feature
#define SANITIZED                                                                                  \
    (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||                        \
     __has_feature(undefined_behavior_sanitizer))
#else
#define SANITIZED (__SANITIZE_ADDRESS__ || __SANITIZE_THREAD__)
#endif

/* An array of vectors stays in registers only if its function is copied for each size, and every
 * loop over it is unrolled in full. With a sanitizer's checks in each copy, that would take minutes
 * to compile. */
#if SANITIZED
#define FOR_EACH_SIZE static __attribute__((noinline, unused))
#define UNROLLED ROLLED
#else
#define FOR_EACH_SIZE VEC_INLINE
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif
#endif
#define ROLLED _Pragma("GCC unroll 1")

#define TILES_OF(lane) CPU_ISA_NAME(matmul_tiles_##lane)
extern const matmul_tiles TILES_OF(f32), TILES_OF(f64), TILES_OF(u32), TILES_OF(u64);

/* vectors.c. Computes the product and returns true, if it has a loop for that dtype and layout. */
bool CPU_ISA_NAME(matmul_by_vector)(const tenon_kernel_args *args);

#endif
