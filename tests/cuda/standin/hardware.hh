/* Takes the place of plugins/cuda/kernels/hardware.cuh, and of CUDA's built-ins, when the kernels
 * are compiled for the host. */
#ifndef CUDA_HARDWARE_CUH
#define CUDA_HARDWARE_CUH

#include "common/half.h"
#include "cuda/kernels/parameters.h"
#include "threads.h"

#include <math.h>
#include <stdlib.h>

extern "C" {
#include "standin.h"
}

#define DEVICE inline
#define OUT_OF_LINE static
#define __shared__ static

#define BOUNDED_KERNEL(name, Parameters, ...) KERNEL(name, Parameters)
#define KERNEL(name, Parameters)                                                                   \
    static void name##_thread(const Parameters &p);                                                \
    extern "C" const host_kernel name = {                                                          \
        [](const void *p) { name##_thread(*static_cast<const Parameters *>(p)); },                 \
        sizeof(Parameters)};                                                                       \
    static void name##_thread(const Parameters &p)

template <class T> inline T &global(uint64_t address, int index = 0) {
    return *static_cast<T *>(standin_access(address + index * sizeof(T), sizeof(T), alignof(T)));
}

inline void prefetch(uint64_t address) {
    standin_access(address, 1, 1);
}

template <class T> inline T *dynamic_shared() {
    return reinterpret_cast<T *>(dynamic_shared_bytes);
}

inline float widen_f16(scalar_f16 half) {
    return f16_to_f32(half);
}

inline scalar_f16 narrow_f16(float wide) {
    return f32_to_f16(wide);
}

inline scalar_bf16 narrow_bf16(float wide) {
    return f32_to_bf16(wide);
}

inline int __ffs(int bits) {
    return __builtin_ffs(bits);
}

inline uint32_t __umulhi(uint32_t a, uint32_t b) {
    return (uint64_t)a * b >> 32;
}

inline uint64_t __umul64hi(uint64_t a, uint64_t b) {
    return (unsigned __int128)a * b >> 64;
}

inline void __syncthreads() {
    wait_at_barrier();
}

inline int __syncthreads_or(int condition) {
    static bool any;
    any = false;
    wait_at_barrier();
    any |= condition != 0;
    wait_at_barrier();
    bool result = any;
    wait_at_barrier();
    return result;
}

/* The kernels only ever name all lanes, and the scheduler checks that all arrive. */
inline uint32_t __shfl_xor_sync(unsigned lanes, uint32_t value, int lane_mask) {
    if (lanes != ~0U) {
        abort();
    }
    return exchange_in_warp(value, lane_mask);
}

#endif
