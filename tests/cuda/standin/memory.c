/* Device, managed and pinned memory; pools; copies.
 *
 * A device address holds a tag, which makes it fault on the host, the number of its block, and an
 * offset. Numbers are reused as late as possible, so a use after a free is caught. */
#include "state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DEVICE_TAG ((uint64_t)0xd0 << 48)
enum { OFFSET_BITS = 35, BLOCK_LIMIT = 1 << 16, ALIGNMENT = 256 };
#define OFFSET_MASK (((uint64_t)1 << OFFSET_BITS) - 1)

/* New memory is filled with this, up to a size at which that gets slow. */
enum { GARBAGE = 0xfb, GARBAGE_LIMIT = 16 << 20 };

struct CUmemPoolHandle_st {
    CUcontext context; /* NULL if this one is not in use */
    uint64_t reserved;
    uint64_t used;
};

typedef struct {
    char *data;      /* NULL if this number is not in use */
    uint64_t size;   /* what may be accessed now: 0 until a queued allocation has run */
    uint64_t wanted; /* what was asked for */
    CUcontext context;
    CUmemoryPool pool;
    bool freed;
} device_block;

typedef struct host_block {
    struct host_block *next;
    char *data;
    uint64_t size;
    bool managed;
    int gpu; /* whose context was current when it was made */
} host_block;

static device_block blocks[BLOCK_LIMIT];
static unsigned last_block;
static host_block *host_blocks;
static struct CUmemPoolHandle_st pools[4 * MOST_GPUS];

static device_block *block_at(CUdeviceptr address) {
    uint64_t number = (address - DEVICE_TAG) >> OFFSET_BITS;
    return number < BLOCK_LIMIT ? &blocks[number] : NULL;
}

/* The host's address of a range that `context` may access, or NULL. */
static void *translate(CUdeviceptr address, uint64_t size, CUcontext context) {
    const device_block *block = block_at(address);
    if (block) {
        uint64_t offset = address & OFFSET_MASK;
        return block->context == context && offset + size <= block->size ? block->data + offset
                                                                         : NULL;
    }
    for (const host_block *host = host_blocks; host; host = host->next) {
        uint64_t offset = address - (uintptr_t)host->data;
        if (offset < host->size && size <= host->size - offset) {
            return host->data + offset;
        }
    }
    return NULL;
}

void *standin_access(uint64_t address, uint64_t size, uint64_t alignment) {
    static _Alignas(64) char nowhere[64];
    void *data = translate(address, size, running_context);
    if (data && (address & (alignment - 1)) == 0) {
        return data;
    }
    fault(data ? CUDA_ERROR_MISALIGNED_ADDRESS : CUDA_ERROR_ILLEGAL_ADDRESS,
          "%" PRIu64 " bytes at %#" PRIx64 " are %s", size, address,
          data ? "misaligned" : "in no live block of this GPU");
    return nowhere;
}

static char *new_garbage(size_t size) {
    void *data = NULL;
    if (posix_memalign(&data, ALIGNMENT, size) != 0) {
        return NULL;
    }
    return memset(data, GARBAGE, size < GARBAGE_LIMIT ? size : GARBAGE_LIMIT);
}

static CUresult new_block(CUdeviceptr *out, size_t size, CUmemoryPool pool) {
    if (size == 0) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "0 bytes");
    }
    CUcontext context = pool ? pool->context : current_context();
    uint64_t spare = pool ? pool->reserved - pool->used : 0;
    uint64_t growth = size > spare ? size - spare : 0;
    for (int tries = 0; tries < BLOCK_LIMIT && (tries == 0 || blocks[last_block].data); tries++) {
        last_block = (last_block + 1) % BLOCK_LIMIT;
    }
    bool fits = growth <= machine.memory_bytes - context->used_bytes && !blocks[last_block].data;
    char *data = fits ? new_garbage(size) : NULL;
    if (!data) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    blocks[last_block] = (device_block){data, pool ? 0 : size, size, context, pool, false};
    context->used_bytes += growth;
    if (pool) {
        pool->reserved += growth;
        pool->used += size;
    }
    counts.device_blocks++;
    *out = DEVICE_TAG + ((uint64_t)last_block << OFFSET_BITS);
    return CUDA_SUCCESS;
}

static void open_block(const void *data) {
    device_block *block = block_at(*(const CUdeviceptr *)data);
    block->size = block->wanted;
}

static void drop_block(const void *data) {
    device_block *block = block_at(*(const CUdeviceptr *)data);
    *(block->pool ? &block->pool->used : &block->context->used_bytes) -= block->wanted;
    free(block->data);
    *block = (device_block){0};
}

static void drop_block_in_order(const void *data) {
    if (block_at(*(const CUdeviceptr *)data)->size == 0) {
        fault(CUDA_ERROR_ILLEGAL_ADDRESS, "a free is not ordered after its allocation");
    } else {
        drop_block(data);
    }
}

static CUresult new_host_block(void **out, size_t size, bool managed) {
    if (size == 0) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "0 bytes");
    }
    host_block *block = malloc(sizeof *block);
    char *data = block && size <= machine.memory_bytes ? new_garbage(size) : NULL;
    if (!data) {
        free(block);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *block = (host_block){host_blocks, data, size, managed, current_context()->id};
    host_blocks = block;
    counts.host_blocks++;
    *out = data;
    return CUDA_SUCCESS;
}

static CUresult free_host_block(const void *data, bool managed) {
    for (host_block **link = &host_blocks; *link; link = &(*link)->next) {
        host_block *block = *link;
        if (block->data == data && block->managed == managed) {
            *link = block->next;
            free(block->data);
            free(block);
            counts.host_blocks--;
            return CUDA_SUCCESS;
        }
    }
    return misuse(CUDA_ERROR_INVALID_VALUE, "%p is no live block of that kind", data);
}

/* A free with no stream waits for nothing, since the driver does not promise to. */
static CUresult free_block(CUdeviceptr address, const CUstream *stream) {
    device_block *block = block_at(address);
    if (!block && !stream) {
        return free_host_block((void *)(uintptr_t)address, true);
    }
    if (!block || !block->data || block->freed || (address & OFFSET_MASK) ||
        block->context != current_context() || (stream && !block->pool)) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "%#llx is no live block of that kind", address);
    }
    block->freed = true;
    counts.device_blocks--;
    if (stream) {
        return queue_work(*stream, "a free", drop_block_in_order, &address, sizeof address);
    }
    drop_block(&address);
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize) {
    return DRIVER_CALL("cuMemAlloc", NEEDS_CONTEXT, new_block(dptr, bytesize, NULL));
}

static CUresult allocate_managed(CUdeviceptr *out, size_t size, unsigned flags) {
    void *data = NULL;
    CUresult result = flags == CU_MEM_ATTACH_GLOBAL
                          ? new_host_block(&data, size, true)
                          : misuse(CUDA_ERROR_INVALID_VALUE, "flags %u", flags);
    *out = (uintptr_t)data;
    return result;
}

CUresult cuMemAllocManaged(CUdeviceptr *dptr, size_t bytesize, unsigned flags) {
    return DRIVER_CALL("cuMemAllocManaged", NEEDS_CONTEXT, allocate_managed(dptr, bytesize, flags));
}

static CUresult describe_address(unsigned count, const CUpointer_attribute *attributes,
                                 void **values, CUdeviceptr address) {
    const host_block *host = host_blocks;
    while (host && address - (uintptr_t)host->data >= host->size) {
        host = host->next;
    }
    for (unsigned i = 0; i < count; i++) {
        if (attributes[i] == CU_POINTER_ATTRIBUTE_IS_MANAGED) {
            *(unsigned *)values[i] = host && host->managed;
        } else if (attributes[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) {
            const device_block *block = block_at(address);
            *(int *)values[i] = host                   ? host->gpu
                                : block && block->data ? block->context->id
                                                       : CU_DEVICE_INVALID;
        } else {
            return misuse(CUDA_ERROR_INVALID_VALUE, "the stand-in lacks attribute %d",
                          attributes[i]);
        }
    }
    return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned numAttributes, CUpointer_attribute *attributes,
                                void **data, CUdeviceptr ptr) {
    return DRIVER_CALL("cuPointerGetAttributes", NEEDS_INIT,
                       describe_address(numAttributes, attributes, data, ptr));
}

CUresult cuMemFree(CUdeviceptr dptr) {
    return DRIVER_CALL("cuMemFree", NEEDS_CONTEXT | RELEASES, free_block(dptr, NULL));
}

CUresult cuMemHostAlloc(void **pp, size_t bytesize, unsigned Flags) {
    return DRIVER_CALL("cuMemHostAlloc", NEEDS_CONTEXT,
                       Flags & ~(unsigned)(CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP)
                           ? misuse(CUDA_ERROR_INVALID_VALUE, "flags %u", Flags)
                           : new_host_block(pp, bytesize, false));
}

CUresult cuMemFreeHost(void *p) {
    return DRIVER_CALL("cuMemFreeHost", NEEDS_CONTEXT | RELEASES, free_host_block(p, false));
}

static CUresult create_pool(CUmemoryPool *out, const CUmemPoolProps *properties) {
    if (!machine.has_pools) {
        return misuse(CUDA_ERROR_NOT_SUPPORTED, "this device has no pools");
    }
    if (properties->allocType != CU_MEM_ALLOCATION_TYPE_PINNED ||
        properties->location.type != CU_MEM_LOCATION_TYPE_DEVICE || properties->location.id < 0 ||
        properties->location.id >= machine.gpu_count) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "the properties name no device's memory");
    }
    for (size_t i = 0; i < sizeof pools / sizeof pools[0]; i++) {
        if (!pools[i].context) {
            pools[i].context = &contexts[properties->location.id];
            *out = &pools[i];
            counts.pools++;
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *poolProps) {
    return DRIVER_CALL("cuMemPoolCreate", NEEDS_CONTEXT, create_pool(pool, poolProps));
}

static bool is_pool(CUmemoryPool pool) {
    return (pool >= pools && pool < pools + sizeof pools / sizeof pools[0] && pool->context) ||
           misuse(CUDA_SUCCESS, "%p is no live pool", (void *)pool);
}

#define POOL_CALL(call, needs, body)                                                               \
    DRIVER_CALL(call, needs, is_pool(pool) ? (body) : CUDA_ERROR_INVALID_VALUE)

static CUresult trim_pool(CUmemoryPool pool, uint64_t keep) {
    keep = keep > pool->used ? keep : pool->used;
    if (pool->reserved > keep) {
        pool->context->used_bytes -= pool->reserved - keep;
        pool->reserved = keep;
    }
    return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t minBytesToKeep) {
    return POOL_CALL("cuMemPoolTrimTo", NEEDS_CONTEXT, trim_pool(pool, minBytesToKeep));
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
    return POOL_CALL("cuMemPoolDestroy", NEEDS_CONTEXT | RELEASES,
                     (trim_pool(pool, 0), pool->context = NULL, counts.pools--, CUDA_SUCCESS));
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attr, void *value) {
    return POOL_CALL("cuMemPoolSetAttribute", NEEDS_CONTEXT,
                     attr == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD && *(cuuint64_t *)value == UINT64_MAX
                         ? CUDA_SUCCESS
                         : misuse(CUDA_ERROR_INVALID_VALUE, "the stand-in's pools keep all"));
}

static CUresult get_pool_attribute(CUmemoryPool pool, CUmemPool_attribute attribute,
                                   cuuint64_t *out) {
    if (attribute != CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT &&
        attribute != CU_MEMPOOL_ATTR_USED_MEM_CURRENT) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "the stand-in lacks attribute %d", attribute);
    }
    *out = attribute == CU_MEMPOOL_ATTR_USED_MEM_CURRENT ? pool->used : pool->reserved;
    return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attr, void *value) {
    return POOL_CALL("cuMemPoolGetAttribute", NEEDS_CONTEXT, get_pool_attribute(pool, attr, value));
}

static CUresult allocate_in_order(CUdeviceptr *out, size_t size, CUmemoryPool pool,
                                  CUstream stream) {
    CUresult result = new_block(out, size, pool);
    return result == CUDA_SUCCESS
               ? queue_work(stream, "an allocation", open_block, out, sizeof *out)
               : result;
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *dptr, size_t bytesize, CUmemoryPool pool,
                                 CUstream hStream) {
    return POOL_CALL("cuMemAllocFromPoolAsync", NEEDS_CONTEXT,
                     allocate_in_order(dptr, bytesize, pool, hStream));
}

CUresult cuMemFreeAsync(CUdeviceptr dptr, CUstream hStream) {
    return DRIVER_CALL("cuMemFreeAsync", NEEDS_CONTEXT, free_block(dptr, &hStream));
}

/* An end with no context is the host's memory, which is read or written only when the copy runs. */
typedef struct {
    CUdeviceptr to;
    CUcontext to_context;
    CUdeviceptr from;
    CUcontext from_context;
    size_t size;
} transfer;

static void *end_of_transfer(CUdeviceptr address, size_t size, CUcontext context) {
    if (context) {
        return translate(address, size, context);
    }
    return block_at(address) ? NULL : (void *)(uintptr_t)address;
}

static void run_transfer(const void *data) {
    const transfer *copy = data;
    char *to = end_of_transfer(copy->to, copy->size, copy->to_context);
    const char *from = end_of_transfer(copy->from, copy->size, copy->from_context);
    if (!to || !from || (to < from + copy->size && from < to + copy->size)) {
        fault(CUDA_ERROR_ILLEGAL_ADDRESS, "%zu bytes from %#llx to %#llx: %s", copy->size,
              copy->from, copy->to, to && from ? "they overlap" : "no such live memory");
    } else {
        memcpy(to, from, copy->size);
    }
}

static CUresult queue_transfer(const char *call, CUstream stream, transfer copy) {
    return DRIVER_CALL(call, NEEDS_CONTEXT,
                       queue_work(stream, call, run_transfer, &copy, sizeof copy));
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount,
                           CUstream hStream) {
    transfer copy = {dstDevice, current_context(), (uintptr_t)srcHost, NULL, ByteCount};
    return queue_transfer("cuMemcpyHtoDAsync", hStream, copy);
}

CUresult cuMemcpyDtoHAsync(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount,
                           CUstream hStream) {
    transfer copy = {(uintptr_t)dstHost, NULL, srcDevice, current_context(), ByteCount};
    return queue_transfer("cuMemcpyDtoHAsync", hStream, copy);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount,
                           CUstream hStream) {
    transfer copy = {dstDevice, current_context(), srcDevice, current_context(), ByteCount};
    return queue_transfer("cuMemcpyDtoDAsync", hStream, copy);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr dstDevice, CUcontext dstContext, CUdeviceptr srcDevice,
                           CUcontext srcContext, size_t ByteCount, CUstream hStream) {
    transfer copy = {dstDevice, dstContext, srcDevice, srcContext, ByteCount};
    return queue_transfer("cuMemcpyPeerAsync", hStream, copy);
}
