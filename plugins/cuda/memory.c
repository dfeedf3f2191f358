#include "memory.h"

#include <pthread.h>
#include <stdlib.h>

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
        make_room(scope, kind);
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

static bool finish_own_work(const gpu_scope *scope) {
    const char *call = NULL;
    CUresult result = finish_stream(scope->stream, &call);
    return logged(result, call);
}

/* A free cannot be queued on a stream that is being captured, nor later, when the stream may be
 * gone. So the block waits until all work is known to be over. */
typedef struct late_block {
    struct late_block *next;
    CUdeviceptr address;
} late_block;

static void add_late_block(gpu_state *gpu, late_block *block) {
    block->next = atomic_load(&gpu->late_blocks);
    while (!atomic_compare_exchange_weak(&gpu->late_blocks, &block->next, block)) {
    }
}

static void free_late(gpu_state *gpu, CUdeviceptr address) {
    late_block *block = malloc(sizeof *block);
    if (!block) {
        host->log(TENON_LOG_WARN, "cuda: no host memory to note a block, which stays allocated");
        return;
    }
    block->address = address;
    add_late_block(gpu, block);
}

CUresult finish_all_work(const gpu_scope *scope) {
    late_block *blocks = atomic_exchange(&scope->gpu->late_blocks, NULL);
    CUresult result = driver.CtxSynchronize();
    while (blocks) {
        late_block *block = blocks;
        blocks = block->next;
        if (result == CUDA_SUCCESS) {
            CALL_QUIETLY(MemFree, block->address);
            free(block);
        } else {
            add_late_block(scope->gpu, block);
        }
    }
    return result;
}

void free_block(const gpu_scope *scope, memory_kind kind, CUdeviceptr block, size_t bytes) {
    if (kind == PINNED_MEMORY) {
        /* It is host memory, which the core keeps until the transfers that use it are over. */
        if (!keep_pinned((pinned_block *)(uintptr_t)block, size_class(bytes))) {
            CALL_QUIETLY(MemFreeHost, (void *)(uintptr_t)block);
        }
        return;
    }
    if (is_captured(scope->stream)) {
        free_late(scope->gpu, block);
        return;
    }
    if (kind == DEVICE_MEMORY && scope->gpu->has_pools &&
        CALL_QUIETLY(MemFreeAsync, block, stream_for_any_thread(scope->stream))) {
        return;
    }
    /* cuMemFree does not promise to wait. */
    if (finish_own_work(scope)) {
        CALL_QUIETLY(MemFree, block);
    } else {
        free_late(scope->gpu, block);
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

/* A block counts as in use until the host has seen its queued free complete. */
void make_room(const gpu_scope *scope, memory_kind kind) {
    if (kind == PINNED_MEMORY) {
        for (int class = SMALLEST_CLASS; class <= LARGEST_CLASS; class += 1) {
            for (pinned_block *block; (block = take_pinned(class));) {
                CALL_QUIETLY(MemFreeHost, block);
            }
        }
    } else if (scope->gpu->pool) {
        if (!is_captured(scope->stream)) {
            finish_own_work(scope);
        }
        CALL_QUIETLY(MemPoolTrimTo, scope->gpu->pool, 0);
    }
}

void trim_cache(const gpu_scope *scope, memory_kind kind) {
    bool keeps_blocks = scope->gpu->pool || scope->gpu->late_blocks;
    if (kind != PINNED_MEMORY && keeps_blocks && !is_captured(CU_STREAM_LEGACY)) {
        logged(finish_all_work(scope), "cuCtxSynchronize");
    }
    make_room(scope, kind);
}
