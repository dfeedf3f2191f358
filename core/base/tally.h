/* Counts what each allocator hands out. A thread tallies its small blocks privately, so that the
 * common case writes to no shared cache line and needs no atomic instruction. */
#ifndef CORE_STATISTICS_H
#define CORE_STATISTICS_H

#include "base/thread.h"

enum { LARGEST_TALLY = 64 << 10 };

#define LOAD(object) atomic_load_explicit(&(object), memory_order_relaxed)
#define STORE(object, value) atomic_store_explicit(&(object), value, memory_order_relaxed)

struct counters {
    _Atomic int64_t live;
    _Atomic int64_t peak;
    _Atomic uint64_t allocations;
    _Atomic uint64_t frees;
};

void tally_flush(struct tally *tally);
/* Flushes it, and leaves it pointing to no allocator. */
void tally_detach(struct tally *tally);

/* Counts a block that does not fit the tally, or that may make a new peak. `thread` may be NULL. */
void count_shared(struct thread *thread, tenon_allocator *allocator, int64_t bytes, bool is_free);

#endif
