/* Registered allocators: taking bytes from them, and having them give up their caches. */
#ifndef CORE_ALLOCATOR_H
#define CORE_ALLOCATOR_H

#include "registry/registry.h"
#include "base/tally.h"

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

static inline size_t alignment_for(size_t bytes) {
    return bytes < 4096 ? 64 : 256;
}

ALWAYS_INLINE void count_allocation(struct thread *thread, const tenon_allocator *allocator,
                                    size_t bytes) {
    struct tally *tally = &thread->tally;
    int64_t own = (int64_t)((uint64_t)LOAD(tally->bytes) + bytes);
    if (LIKELY(LOAD(tally->allocator) == allocator && bytes <= LARGEST_TALLY &&
               own <= LARGEST_TALLY &&
               LOAD(allocator->counters.live) + own <= LOAD(allocator->counters.peak))) {
        STORE(tally->bytes, own);
        STORE(tally->allocations, LOAD(tally->allocations) + 1);
    } else {
        count_shared(thread, (tenon_allocator *)allocator, (int64_t)bytes, false);
    }
}

/* `thread` may be NULL. */
ALWAYS_INLINE void count_free(struct thread *thread, const tenon_allocator *allocator,
                              size_t bytes) {
    if (LIKELY(thread && LOAD(thread->tally.allocator) == allocator &&
               (int64_t)bytes <= LOAD(thread->tally.bytes) + LARGEST_TALLY)) {
        STORE(thread->tally.bytes, LOAD(thread->tally.bytes) - (int64_t)bytes);
        STORE(thread->tally.frees, LOAD(thread->tally.frees) + 1);
    } else {
        count_shared(thread, (tenon_allocator *)allocator, (int64_t)bytes, true);
    }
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
    count_allocation(thread, allocator, bytes);
    return TENON_OK;
}

/* `thread` may be NULL. */
ALWAYS_INLINE void deallocate_block(struct thread *thread, const tenon_allocator *allocator,
                                    DLDevice device, void *data, size_t bytes, size_t alignment,
                                    void *stream) {
    allocator->def.deallocate(allocator->def.ctx, device, data, bytes, alignment, stream);
    count_free(thread, allocator, bytes);
}

#endif
