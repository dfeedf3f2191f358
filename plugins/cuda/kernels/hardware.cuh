/* The few things that only nvcc can compile. The tests build the kernels for the host too, with
 * their own definitions of these. */
#ifndef CUDA_HARDWARE_CUH
#define CUDA_HARDWARE_CUH

#include "common/half.h"
#include "parameters.h"

#define DEVICE __device__ __forceinline__
#define OUT_OF_LINE static __device__ __noinline__

/* These start the definition of a kernel, whose one parameter is `p`. The first gives the threads
 * of a block, and may go on with how many blocks are to fit a processor: left to itself, ptxas
 * spills registers of a large kernel to fit more. */
#define BOUNDED_KERNEL(name, Parameters, ...)                                                      \
    extern "C" __global__ void __launch_bounds__(__VA_ARGS__)                                      \
        name(const __grid_constant__ Parameters p)
#define KERNEL(name, Parameters) BOUNDED_KERNEL(name, Parameters, BLOCK_THREADS)

template <class T> DEVICE T &global(uint64_t address, int index = 0) {
    /* This emits nothing. Without it nvcc 13.0 never ends where one address has several types. */
    asm volatile("" : "+l"(address));
    return static_cast<T *>(__cvta_global_to_generic(address))[index];
}

DEVICE void prefetch(uint64_t address) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

template <class T> DEVICE T *dynamic_shared() {
    extern __shared__ __align__(16) unsigned char dynamic_shared_bytes[];
    return reinterpret_cast<T *>(dynamic_shared_bytes);
}

/* These round as common/half.h does, in one instruction. */
DEVICE float widen_f16(scalar_f16 half) {
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(half));
    return wide;
}

DEVICE scalar_f16 narrow_f16(float wide) {
    scalar_f16 half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(wide));
    return half;
}

/* The form for two values is the faster instruction. */
DEVICE scalar_bf16 narrow_bf16(float wide) {
#if __CUDA_ARCH__ >= 800
    uint32_t halves;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(halves) : "f"(0.0F), "f"(wide));
    return halves;
#else
    return f32_to_bf16(wide);
#endif
}

#endif
