/* Device memory and copies. A device address is a block of malloc's with the device's number in
 * bits that no host address has: reading it faults, and sanitizers still watch the block. */
#include "testdev.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { TAG_SHIFT = 52, UNSET_BYTE = 0xcd, FREED_BYTE = 0xdd };

typedef struct {
    job base;
    char *dst;
    const char *src;
    size_t bytes;
} bytes_job;

static _Atomic int64_t blocks, live_bytes;

static uintptr_t tag_of(DLDevice device) {
    return device.device_type == kDLExtDev ? (uintptr_t)(device.device_id + 1) << TAG_SHIFT : 0;
}

char *real_address(DLDevice device, void *data, uint64_t offset) {
    uintptr_t address = (uintptr_t)data - tag_of(device);
    return address >> TAG_SHIFT == 0 ? (char *)(address + offset) : NULL;
}

int64_t count_blocks(void) {
    return blocks;
}

static tenon_status allocate(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                             void *stream, void **out) {
    (void)ctx, (void)stream;
    tenon_status status = enter_call("allocate", device.device_id);
    if (status != TENON_OK) {
        return status;
    }
    void *block = NULL;
    if (bytes > (size_t)settings.memory_limit ||
        live_bytes > settings.memory_limit - (int64_t)bytes ||
        posix_memalign(&block, alignment < sizeof block ? sizeof block : alignment, bytes) != 0) {
        return host->fail(TENON_NO_MEMORY, "testdev: the device's memory is full");
    }
    memset(block, UNSET_BYTE, bytes);
    live_bytes += (int64_t)bytes;
    blocks++;
    *out = (void *)((uintptr_t)block + tag_of(device));
    return TENON_OK;
}

/* The poison makes work that comes too late give wrong values even with no sanitizer. */
static void run_free(job *self) {
    bytes_job *work = (bytes_job *)self;
    volatile char *block = work->dst;
    for (size_t i = 0; i < work->bytes && i < 4096; i++) {
        block[i] = (char)FREED_BYTE;
    }
    free(work->dst);
    live_bytes -= (int64_t)work->bytes;
    blocks--;
}

static void deallocate(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream) {
    (void)ctx, (void)alignment;
    bytes_job now = {{NULL, run_free, true}, real_address(device, data, 0), NULL, bytes};
    if (!now.dst) {
        abort(); /* a block of another device: stop the test */
    }
    bytes_job *later = stream_is_idle(device.device_id, stream, false) ? NULL : malloc(sizeof now);
    if (later) {
        *later = now;
        submit(device.device_id, stream, &later->base); /* cannot fail: the worker is running */
    } else {
        stream_is_idle(device.device_id, stream, true);
        run_free(&now.base);
    }
}

static void run_copy(job *self) {
    bytes_job *work = (bytes_job *)self;
    memcpy(work->dst, work->src, work->bytes);
}

tenon_status copy_bytes(void *ctx, tenon_span dst, tenon_span src, size_t bytes, void *stream) {
    (void)ctx;
    int32_t id = (dst.device.device_type == kDLExtDev ? dst : src).device.device_id;
    tenon_status status = enter_call("copy", id);
    if (status != TENON_OK) {
        return status;
    }
    bytes_job copy = {{NULL, run_copy, false},
                      real_address(dst.device, dst.data, dst.offset),
                      real_address(src.device, src.data, src.offset),
                      bytes};
    if (!copy.dst || !copy.src || bytes == 0) {
        return host->fail(TENON_DEVICE, "testdev: a copy is empty, or of another device's memory");
    }
    bytes_job *work = malloc(sizeof *work);
    if (!work) {
        return host->fail(TENON_NO_MEMORY, "testdev: no memory for a copy");
    }
    *work = copy;
    return submit(id, stream, &work->base);
}

static tenon_status start(void *ctx) {
    (void)ctx;
    return enter_call("start", 0);
}

tenon_status register_memory(void) {
    const tenon_allocator_def allocator = {.struct_size = sizeof allocator,
                                           .name = "testdev",
                                           .device_type = kDLExtDev,
                                           .priority = TENON_PRIORITY_BUILTIN,
                                           .allocate = allocate,
                                           .deallocate = deallocate,
                                           .start = start};
    return host->register_allocator(&allocator, NULL);
}
