#include "memory.h"

#include <pthread.h>

/* Pinning takes milliseconds and unpinning waits for the GPU, so freed pinned blocks are kept, in
 * sizes that are powers of two. Larger ones would waste too much by rounding, and are not. */
enum { SMALLEST_CLASS = 12, LARGEST_CLASS = 26 };
#define PINNED_CACHE_LIMIT ((uint64_t)256 << 20)

typedef struct pinned_block {
    struct pinned_block *next;
} pinned_block;

static struct {
    pthread_mutex_t lock;
    pinned_block *blocks[LARGEST_CLASS + 1];
    _Atomic uint64_t bytes;
} pinned = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int size_class(size_t bytes) {
    return bytes <= (size_t)1 << SMALLEST_CLASS ? SMALLEST_CLASS : 64 - __builtin_clzll(bytes - 1);
}

static pinned_block *take_pinned(int class) {
    pthread_mutex_lock(&pinned.lock);
    pinned_block *block = pinned.blocks[class];
    if (block) {
        pinned.blocks[class] = block->next;
        pinned.bytes -= (uint64_t)1 << class;
    }
    pthread_mutex_unlock(&pinned.lock);
    return block;
}

static bool keep_pinned(pinned_block *block, int class) {
    pthread_mutex_lock(&pinned.lock);
    bool fits =
        class <= LARGEST_CLASS && pinned.bytes + ((uint64_t)1 << class) <= PINNED_CACHE_LIMIT;
    if (fits) {
        block->next = pinned.blocks[class];
        pinned.blocks[class] = block;
        pinned.bytes += (uint64_t)1 << class;
    }
    pthread_mutex_unlock(&pinned.lock);
    return fits;
}

static CUresult allocate_pinned(size_t bytes, CUdeviceptr *out) {
    int class = size_class(bytes);
    void *block = NULL;
    if (class <= LARGEST_CLASS) {
        bytes = (size_t)1 << class;
        block = take_pinned(class);
    }
    CUresult result =
        block ? CUDA_SUCCESS : driver.MemHostAlloc(&block, bytes, CU_MEMHOSTALLOC_PORTABLE);
    *out = (uintptr_t)block;
    return result;
}

/* The pool is Tenon's own, since the device's default one has settings that others rely on. */
static tenon_status need_pool(gpu_state *gpu) {
    if (atomic_load(&gpu->pool)) {
        return TENON_OK;
    }
    CUmemPoolProps properties = {
        .allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
        .handleTypes = CU_MEM_HANDLE_TYPE_NONE,
        .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = gpu->id},
    };
    CUmemoryPool pool = NULL;
    CUmemoryPool none = NULL;
    RETURN_IF_FAILED(CALL(MemPoolCreate, &pool, &properties));
    /* By default a pool gives all free memory back at each synchronize. */
    cuuint64_t keep = UINT64_MAX;
    tenon_status status = CALL(MemPoolSetAttribute, pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keep);
    if (status != TENON_OK || !atomic_compare_exchange_strong(&gpu->pool, &none, pool)) {
        CALL_QUIETLY(MemPoolDestroy, pool);
    }
    return status;
}

static CUresult try_allocating(const gpu_scope *scope, memory_kind kind, size_t bytes,
                               CUdeviceptr *out, const char **call) {
    if (kind == PINNED_MEMORY) {
        *call = "cuMemHostAlloc";
        return allocate_pinned(bytes, out);
    }
    if (kind == MANAGED_MEMORY) {
        *call = "cuMemAllocManaged";
        return driver.MemAllocManaged(out, bytes, CU_MEM_ATTACH_GLOBAL);
    }
    if (scope->gpu->has_pools) {
        *call = "cuMemAllocFromPoolAsync";
        return driver.MemAllocFromPoolAsync(out, bytes, scope->gpu->pool, scope->stream);
    }
    *call = "cuMemAlloc";
    return driver.MemAlloc(out, bytes);
}

tenon_status allocate_block(const gpu_scope *scope, memory_kind kind, size_t bytes,
                            CUdeviceptr *out) {
    if (kind == DEVICE_MEMORY && scope->gpu->has_pools) {
        RETURN_IF_FAILED(need_pool(scope->gpu));
    }
    const char *call = NULL;
    CUresult result = try_allocating(scope, kind, bytes, out, &call);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        trim_cache(scope, kind);
        result = try_allocating(scope, kind, bytes, out, &call);
    }
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        return FAIL(TENON_NO_MEMORY,
                    "%s failed with CUDA_ERROR_OUT_OF_MEMORY for %zu bytes on cuda:%d, also after "
                    "cached memory was given back",
                    call, bytes, scope->gpu->id);
    }
    return checked(result, call);
}

static bool finish_all_work(void) {
    return logged(driver.CtxSynchronize(), "cuCtxSynchronize");
}

void free_block(const gpu_scope *scope, memory_kind kind, CUdeviceptr block, size_t bytes) {
    if (kind == PINNED_MEMORY) {
        /* It is host memory, which the core keeps until the transfers that use it are over. */
        if (!keep_pinned((pinned_block *)(uintptr_t)block, size_class(bytes))) {
            CALL_QUIETLY(MemFreeHost, (void *)(uintptr_t)block);
        }
        return;
    }
    if (kind == DEVICE_MEMORY && scope->gpu->has_pools &&
        CALL_QUIETLY(MemFreeAsync, block, stream_for_any_thread(scope->stream))) {
        return;
    }
    /* cuMemFree does not promise to wait. This wait is also right if the stream is gone. */
    for (int tries = 0; tries < 2; tries++) {
        if (finish_all_work()) {
            CALL_QUIETLY(MemFree, block);
            return;
        }
    }
}

uint64_t cached_bytes(const gpu_scope *scope, memory_kind kind) {
    if (kind == PINNED_MEMORY) {
        return pinned.bytes;
    }
    CUmemoryPool pool = scope->gpu->pool;
    cuuint64_t reserved = 0;
    cuuint64_t used = 0;
    bool known =
        pool &&
        CALL_QUIETLY(MemPoolGetAttribute, pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, &reserved) &&
        CALL_QUIETLY(MemPoolGetAttribute, pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used);
    return known && reserved > used ? reserved - used : 0;
}

void trim_cache(const gpu_scope *scope, memory_kind kind) {
    if (kind == PINNED_MEMORY) {
        for (int class = SMALLEST_CLASS; class <= LARGEST_CLASS; class += 1) {
            for (pinned_block *block; (block = take_pinned(class));) {
                CALL_QUIETLY(MemFreeHost, block);
            }
        }
    } else if (scope->gpu->pool) {
        /* A block counts as in use until the host has seen its queued free complete. */
        finish_all_work();
        CALL_QUIETLY(MemPoolTrimTo, scope->gpu->pool, 0);
    }
}
