/* Raw bytes from an allocator, allocators of other frameworks, and statistics. */
#ifndef TENON_MEMORY_H
#define TENON_MEMORY_H

#include <tenon/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Takes bytes from one allocator, which is how an allocator wraps another. `alignment` is a power
 * of two. Asking for 0 bytes gives NULL and TENON_OK. A framework's allocator is refused: it makes
 * tensors, not bytes. */
TENON_API tenon_status tenon_allocate(const tenon_allocator *allocator, DLDevice device,
                                      size_t bytes, size_t alignment, void *stream, void **out);

/** Gives a block back, from any thread, with the size and alignment that it was asked with. Work
 * that is queued on `stream` may still use the block. A size of 0 does nothing. */
TENON_API void tenon_deallocate(const tenon_allocator *allocator, DLDevice device, void *data,
                                size_t bytes, size_t alignment, void *stream);

/** Turns a framework's allocator into one that a slot can hold. The same arguments give the same
 * handle. Every tensor that the framework returns is checked against what was asked. */
TENON_API tenon_status tenon_allocator_from_dlpack(DLDeviceType device,
                                                   DLPackManagedTensorAllocator allocate,
                                                   const tenon_allocator **out);

/** A DLPackManagedTensorAllocator that allocates from the calling thread's effective allocator, to
 * hand to other libraries. It returns 0, or -1 after one call of `set_error`, if not NULL. */
TENON_API int
tenon_dlpack_allocate(DLTensor *prototype, DLManagedTensorVersioned **out, void *error_ctx,
                      void (*set_error)(void *ctx, const char *kind, const char *message));

/** What one allocator has handed out through Tenon. The figures are exact once allocating threads
 * are at rest, except that the peak can be off by 64 KiB for each further thread. */
typedef struct {
    size_t struct_size; /* set by the caller, to sizeof(tenon_memory_stats) */
    uint64_t live_bytes;
    uint64_t peak_bytes;
    uint64_t cached_bytes; /* freed, but kept for reuse */
    uint64_t allocations;
    uint64_t frees;
} tenon_memory_stats;

/** Fills as much of `stats` as its `struct_size` covers. */
TENON_API tenon_status tenon_allocator_stats(const tenon_allocator *allocator,
                                             tenon_memory_stats *stats);

/** Lowers the allocator's peak to its live bytes. */
TENON_API void tenon_reset_peak(const tenon_allocator *allocator);

/** Returns an allocator's cached blocks to the system. With NULL it does so for all allocators, and
 * also frees the scratch memory of the calling thread and of idle workers. */
TENON_API void tenon_trim(const tenon_allocator *allocator);

#ifdef __cplusplus
}
#endif
#endif
