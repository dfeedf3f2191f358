/* Registered allocators: taking bytes from them, and their statistics. */
#ifndef CORE_ALLOCATOR_H
#define CORE_ALLOCATOR_H

#include "base/tally.h"
#include "registry/registry.h"

struct tenon_allocator {
    struct entry entry;
    tenon_allocator_def def;
    DLPackManagedTensorAllocator framework; /* set in place of `def` */
    const tenon_allocator *next_framework;
    atomic_bool started;
    struct counters counters;
};

tenon_status allocator_start(tenon_allocator *allocator);

/* Adds the size, the allocator and its live bytes to the message that was set since `mark`. */
COLD void explain_failed_allocation(const tenon_allocator *allocator, DLDevice device, size_t bytes,
                                    uint32_t mark);

/* Gives a misaligned block back and fails, unless the device's blocks are handles. */
COLD tenon_status check_misaligned(const tenon_allocator *allocator, DLDevice device, size_t bytes,
                                   size_t alignment, void *stream, void **block);

static inline size_t alignment_for(size_t bytes) {
    return bytes < 4096 ? 64 : 256;
}

ALWAYS_INLINE void count_allocation(struct thread *thread, const tenon_allocator *allocator,
                                    size_t bytes) {
    tally_allocation(&thread->tally, (struct counters *)&allocator->counters, bytes);
}

/* `thread` may be NULL. */
ALWAYS_INLINE void count_free(struct thread *thread, const tenon_allocator *allocator,
                              size_t bytes) {
    tally_free(thread ? &thread->tally : NULL, (struct counters *)&allocator->counters, bytes);
}

/* The arguments are checked, and `bytes` is not 0. */
ALWAYS_INLINE tenon_status allocate_block(struct thread *thread, const tenon_allocator *handle,
                                          DLDevice device, size_t bytes, size_t alignment,
                                          void *stream, void **out) {
    tenon_allocator *allocator = (tenon_allocator *)handle;
    if (UNLIKELY(!allocator->started)) {
        TRY(allocator_start(allocator));
    }
    uint32_t mark = thread->failures;
    *out = NULL;
    tenon_status status =
        allocator->def.allocate(allocator->def.ctx, device, bytes, alignment, stream, out);
    if (UNLIKELY(status != TENON_OK || !*out)) {
        *out = NULL;
        explain_failed_allocation(allocator, device, bytes, mark);
        return status != TENON_OK ? status : TENON_NO_MEMORY;
    }
    if (UNLIKELY((uintptr_t)*out & (alignment - 1))) {
        TRY(check_misaligned(allocator, device, bytes, alignment, stream, out));
    }
    count_allocation(thread, allocator, bytes);
    return TENON_OK;
}

/* `thread` may be NULL. */
ALWAYS_INLINE void deallocate_block(struct thread *thread, const tenon_allocator *allocator,
                                    DLDevice device, void *data, size_t bytes, size_t alignment,
                                    void *stream) {
    count_free(thread, allocator, bytes); /* first, since its last block may end the allocator */
    allocator->def.deallocate(allocator->def.ctx, device, data, bytes, alignment, stream);
}

#endif
