/* Runs a grid of CUDA threads on the calling thread, one block after another. */
#ifndef STANDIN_THREADS_H
#define STANDIN_THREADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The stand-in's own tests run kernels too. */
#pragma GCC visibility push(default)

enum { SHARED_LIMIT = 48 << 10 };

typedef struct {
    unsigned x, y, z;
} three_sizes;

typedef struct {
    three_sizes grid;
    three_sizes block;
    unsigned shared_bytes;
} launch_shape;

typedef struct {
    void (*run)(const void *parameters);
    size_t parameter_size;
} host_kernel;

/* Returns NULL, or the rule that the kernel broke. Only a kernel that `cooperates` may use barriers
 * and shuffles; its threads each get a stack. */
const char *run_grid(const host_kernel *kernel, const launch_shape *shape, bool cooperates,
                     const void *parameters);

/* What kernels see. */
extern three_sizes threadIdx, blockIdx, blockDim, gridDim;
extern unsigned char dynamic_shared_bytes[];
void wait_at_barrier(void);
uint64_t exchange_in_warp(uint64_t value, unsigned lane_mask);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
#endif
