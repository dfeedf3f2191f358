/* An allocator's `ctx` is its memory_kind. */
#include "allocators.h"

#include "memory.h"

#include <pthread.h>
#include <stdlib.h>

/* A block that was padded for more alignment than the driver gives. Tensors never ask for that, so
 * a list will do; it cannot be a header, since the host cannot write to device memory. */
typedef struct padded_block {
    struct padded_block *next;
    CUdeviceptr start;
    CUdeviceptr aligned;
} padded_block;

static pthread_mutex_t padded_lock = PTHREAD_MUTEX_INITIALIZER;
static padded_block *padded_blocks;

static tenon_status allocate_padded(const gpu_scope *scope, memory_kind kind, size_t bytes,
                                    size_t alignment, CUdeviceptr *out) {
    padded_block *block = bytes <= SIZE_MAX - alignment ? malloc(sizeof *block) : NULL;
    if (!block) {
        return FAIL(TENON_NO_MEMORY, "no memory for %zu bytes aligned to %zu", bytes, alignment);
    }
    tenon_status status = allocate_block(scope, kind, bytes + alignment, &block->start);
    if (status != TENON_OK) {
        free(block);
        return status;
    }
    *out = block->aligned = (block->start + alignment - 1) & ~(CUdeviceptr)(alignment - 1);
    pthread_mutex_lock(&padded_lock);
    block->next = padded_blocks;
    padded_blocks = block;
    pthread_mutex_unlock(&padded_lock);
    return TENON_OK;
}

static void free_padded(const gpu_scope *scope, memory_kind kind, CUdeviceptr aligned,
                        size_t padded_bytes) {
    pthread_mutex_lock(&padded_lock);
    padded_block **link = &padded_blocks;
    while (*link && (*link)->aligned != aligned) {
        link = &(*link)->next;
    }
    padded_block *block = *link;
    if (block) {
        *link = block->next;
    }
    pthread_mutex_unlock(&padded_lock);
    if (block) {
        free_block(scope, kind, block->start, padded_bytes);
        free(block);
    }
}

/* Pinned memory serves all GPUs but needs some context. A new one would take up GPU memory. */
static int32_t gpu_for(memory_kind kind, DLDevice device) {
    if (kind != PINNED_MEMORY) {
        return device.device_id;
    }
    for (int32_t id = 0; id < MAX_GPUS; id++) {
        if (gpu_in_use(id)) {
            return id;
        }
    }
    return 0;
}

static tenon_status allocate(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                             void *stream, void **out) {
    memory_kind kind = (uintptr_t)ctx;
    gpu_scope scope;
    CUdeviceptr block = 0;
    RETURN_IF_FAILED(kind == PINNED_MEMORY ? enter_gpu(gpu_for(kind, device), stream, &scope)
                                           : enter_stream(device.device_id, stream, &scope));
    tenon_status status = alignment <= BLOCK_ALIGNMENT
                              ? allocate_block(&scope, kind, bytes, &block)
                              : allocate_padded(&scope, kind, bytes, alignment, &block);
    *out = status == TENON_OK ? (void *)(uintptr_t)block : NULL;
    return leave_gpu(&scope, status);
}

static void deallocate(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream) {
    memory_kind kind = (uintptr_t)ctx;
    gpu_scope scope;
    if (!enter_gpu_quietly(gpu_for(kind, device), stream, &scope)) {
        return; /* After a fork, or the driver's shutdown, the block is gone already. */
    }
    if (alignment <= BLOCK_ALIGNMENT) {
        free_block(&scope, kind, (uintptr_t)data, bytes);
    } else {
        free_padded(&scope, kind, (uintptr_t)data, bytes + alignment);
    }
    leave_gpu(&scope, TENON_OK);
}

static tenon_status start(void *ctx) {
    (void)ctx;
    return start_driver();
}

/* Returns what is cached on all GPUs, after trimming if asked to. */
static uint64_t visit_caches(memory_kind kind, bool trim) {
    uint64_t total = 0;
    for (int32_t id = 0; id < MAX_GPUS; id++) {
        gpu_scope scope;
        if (!enter_gpu_quietly(id, NULL, &scope)) {
            continue;
        }
        if (trim) {
            trim_cache(&scope, kind);
        }
        total += cached_bytes(&scope, kind);
        leave_gpu(&scope, TENON_OK);
        if (kind == PINNED_MEMORY) {
            break;
        }
    }
    return total;
}

static uint64_t count_cached(void *ctx) {
    return visit_caches((uintptr_t)ctx, false);
}

static void trim(void *ctx) {
    visit_caches((uintptr_t)ctx, true);
}

static tenon_status register_allocator(const char *name, memory_kind kind) {
    tenon_allocator_def def = {
        .struct_size = sizeof def,
        .name = name,
        .device_type = kind == PINNED_MEMORY ? kDLCPU : kDLCUDA,
        .priority = kind == DEVICE_MEMORY ? TENON_PRIORITY_BUILTIN : TENON_PRIORITY_CHOSEN,
        .ctx = (void *)(uintptr_t)kind,
        .allocate = allocate,
        .deallocate = deallocate,
        .start = start,
        .cached_bytes = kind == MANAGED_MEMORY ? NULL : count_cached,
        .trim = kind == MANAGED_MEMORY ? NULL : trim,
    };
    return host->register_allocator(&def, NULL);
}

tenon_status register_allocators(void) {
    RETURN_IF_FAILED(register_allocator("cuda", DEVICE_MEMORY));
    RETURN_IF_FAILED(register_allocator("cuda_managed", MANAGED_MEMORY));
    return register_allocator("cuda_pinned", PINNED_MEMORY);
}
