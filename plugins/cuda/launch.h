/* Launching a kernel, whose module is loaded at its first use. */
#ifndef CUDA_LAUNCH_H
#define CUDA_LAUNCH_H

#include "gpu.h"

typedef struct {
    kernel_id kernel;
    dtype_id type;
    uint64_t blocks;
    uint32_t parts;   /* the grid's second dimension; 0 is 1 */
    uint32_t threads; /* 0 is BLOCK_THREADS */
    uint32_t shared_bytes;
} launch_plan;

tenon_status launch(const gpu_scope *scope, launch_plan plan, const void *parameters, size_t size);

static inline uint64_t divide_up(uint64_t count, uint64_t size) {
    return (count + size - 1) / size;
}

/* A plan with one thread for each of `count` items. */
static inline launch_plan launch_for(kernel_id kernel, dtype_id type, uint64_t count) {
    return (launch_plan){.kernel = kernel, .type = type, .blocks = divide_up(count, BLOCK_THREADS)};
}

#endif
