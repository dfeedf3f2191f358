/* Allocators: what a plugin, or a host, registers to provide memory.
 *
 * The rules for tables in <tenon/backend.h> hold here too. Every callback may run on several
 * threads at once. */
#ifndef TENON_ALLOCATOR_H
#define TENON_ALLOCATOR_H

#include <tenon/backend.h>

#ifdef __cplusplus
extern "C" {
#endif

/** An allocator of bytes for one device type. */
typedef struct {
    size_t struct_size;
    const char *name; /* a duplicate is refused; NULL: unlisted, reached only through its handle */
    DLDeviceType device_type;
    int32_t priority;
    void *ctx;
    /* `bytes` is never 0. `alignment` is a power of two: for a tensor 64, or 256 from 4 KiB up. The
     * block is for use on `stream`. An allocator that caches trims and retries before it fails. */
    tenon_status (*allocate)(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                             void *stream, void **out);
    /* Gets what `allocate` got, on any thread. Work queued on `stream` may still use the block, so
     * a device's allocator frees in stream order, or waits. */
    void (*deallocate)(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream);
    /* Optional. Runs before the first block or when asked for by name; it may be called again. */
    tenon_status (*start)(void *ctx);
    /* Optional. The bytes that are freed but kept, and a request to give them up. */
    uint64_t (*cached_bytes)(void *ctx);
    void (*trim)(void *ctx);
} tenon_allocator_def;

/** Adds an allocator. `out` may be NULL. */
TENON_API tenon_status tenon_register_allocator(const tenon_allocator_def *def,
                                                const tenon_allocator **out);

#ifdef __cplusplus
}
#endif
#endif
