/* Counts what each allocator hands out. A thread tallies its small blocks privately, so that the
 * common case writes to no shared cache line and needs no atomic instruction. */
#ifndef CORE_STATISTICS_H
#define CORE_STATISTICS_H

#include "thread.h"

struct counters {
    _Atomic int64_t live;
    _Atomic int64_t peak;
    _Atomic uint64_t allocations;
    _Atomic uint64_t frees;
};

void tally_flush(struct tally *tally);
/* Flushes it, and leaves it pointing to no allocator. */
void tally_detach(struct tally *tally);

/* Counts one allocation of `bytes`, or with a negative count one free. `thread` may be NULL. */
void count_block(struct thread *thread, tenon_allocator *allocator, int64_t bytes);

#endif
