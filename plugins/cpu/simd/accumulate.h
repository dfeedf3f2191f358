/* accumulate_f32(a, b, sum) and accumulate_f64: vfused() for the sums that a tile keeps in
 * registers. */
#ifndef CPU_SIMD_ACCUMULATE_H
#define CPU_SIMD_ACCUMULATE_H

#include "cpu/simd/floats.h"

/* Left to choose among the forms of x86's instruction, gcc shuffles the sums between registers. */
#if (VEC_AVX2 || VEC_AVX512) && !defined(__clang__)
#define DEFINE_ACCUMULATE(T, kind)                                                                 \
    VEC_INLINE v##T accumulate_##T(v##T a, v##T b, v##T sum) {                                     \
        __asm__ volatile("vfmadd231" #kind " %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));            \
        return sum;                                                                                \
    }
DEFINE_ACCUMULATE(f32, ps)
DEFINE_ACCUMULATE(f64, pd)
#else
#define accumulate_f32 vfused_f32
#define accumulate_f64 vfused_f64
#endif

#endif
