/* Counts what an allocator hands out. A thread tallies its small blocks privately, so that the
 * common case writes to no shared cache line and needs no atomic instruction. */
#ifndef CORE_TALLY_H
#define CORE_TALLY_H

#include "base/base.h"

enum { LARGEST_TALLY = 64 << 10 };

#define LOAD(object) atomic_load_explicit(&(object), memory_order_relaxed)
#define STORE(object, value) atomic_store_explicit(&(object), value, memory_order_relaxed)

/* One allocator's, shared by all threads. */
struct counters {
    _Atomic int64_t live;
    _Atomic int64_t peak;
    _Atomic uint64_t allocations;
    _Atomic uint64_t frees;
};

/* What one thread has done with one allocator, and not yet added to its counters. Only the thread
 * writes it; tenon_allocator_stats() reads it from any thread. */
struct tally {
    _Atomic(struct counters *) counters;
    _Atomic int64_t bytes;
    _Atomic uint64_t allocations;
    _Atomic uint64_t frees;
};

void tally_flush(struct tally *tally);
/* Flushes it, and leaves it pointing to no counters. */
void tally_detach(struct tally *tally);

/* Counts a block that does not fit the tally, or that may make a new peak. `tally` may be NULL. */
void tally_shared(struct tally *tally, struct counters *counters, int64_t bytes, bool is_free);

ALWAYS_INLINE void tally_allocation(struct tally *tally, struct counters *counters, size_t bytes) {
    int64_t own = (int64_t)((uint64_t)LOAD(tally->bytes) + bytes);
    if (LIKELY(LOAD(tally->counters) == counters && bytes <= LARGEST_TALLY &&
               own <= LARGEST_TALLY && LOAD(counters->live) + own <= LOAD(counters->peak))) {
        STORE(tally->bytes, own);
        STORE(tally->allocations, LOAD(tally->allocations) + 1);
    } else {
        tally_shared(tally, counters, (int64_t)bytes, false);
    }
}

/* `tally` may be NULL. */
ALWAYS_INLINE void tally_free(struct tally *tally, struct counters *counters, size_t bytes) {
    if (LIKELY(tally && LOAD(tally->counters) == counters &&
               (int64_t)bytes <= LOAD(tally->bytes) + LARGEST_TALLY)) {
        STORE(tally->bytes, LOAD(tally->bytes) - (int64_t)bytes);
        STORE(tally->frees, LOAD(tally->frees) + 1);
    } else {
        tally_shared(tally, counters, (int64_t)bytes, true);
    }
}

#endif
