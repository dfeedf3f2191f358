#include "base/tally.h"

#include "registry/allocator.h"
#include "base/lock.h"

void tally_flush(struct tally *tally) {
    tenon_allocator *allocator = LOAD(tally->allocator);
    if (allocator) {
        allocator->counters.live += LOAD(tally->bytes);
        allocator->counters.allocations += LOAD(tally->allocations);
        allocator->counters.frees += LOAD(tally->frees);
        STORE(tally->bytes, 0);
        STORE(tally->allocations, 0);
        STORE(tally->frees, 0);
    }
}

void tally_detach(struct tally *tally) {
    tally_flush(tally);
    STORE(tally->allocator, NULL);
}

void count_shared(struct thread *thread, tenon_allocator *allocator, int64_t bytes, bool is_free) {
    struct tally spare = {.bytes = 0};
    struct tally *tally = thread ? &thread->tally : &spare;
    tally_flush(tally);
    STORE(tally->allocator, allocator);
    STORE(tally->bytes, is_free ? -bytes : bytes);
    STORE(tally->allocations, !is_free);
    STORE(tally->frees, is_free);
    struct counters *counters = &allocator->counters;
    int64_t live = LOAD(counters->live) + bytes;
    int64_t peak = LOAD(counters->peak);
    while (!is_free && live > peak && !atomic_compare_exchange_weak(&counters->peak, &peak, live)) {
    }
    tally_flush(tally);
}

static tenon_memory_stats add_up(const tenon_allocator *allocator) {
    const struct counters *counters = &allocator->counters;
    tenon_memory_stats stats = {0};
    core_lock();
    int64_t live = counters->live;
    stats.allocations = counters->allocations;
    stats.frees = counters->frees;
    for (const struct thread *thread = all_threads; thread; thread = thread->next) {
        if (thread->tally.allocator == allocator) {
            live += thread->tally.bytes;
            stats.allocations += thread->tally.allocations;
            stats.frees += thread->tally.frees;
        }
    }
    core_unlock();
    int64_t peak = counters->peak;
    stats.live_bytes = live > 0 ? (uint64_t)live : 0;
    stats.peak_bytes = peak > live ? (uint64_t)peak : stats.live_bytes;
    return stats;
}

tenon_status tenon_allocator_stats(const tenon_allocator *allocator, tenon_memory_stats *stats) {
    if (!allocator || !stats) {
        return fail_null("tenon_allocator_stats", "an argument");
    }
    if (stats->struct_size <= sizeof stats->struct_size) {
        return FAIL(TENON_INVALID, "tenon_allocator_stats: set struct_size to sizeof *stats first");
    }
    tenon_memory_stats own = add_up(allocator);
    own.struct_size = stats->struct_size;
    if (allocator->def.cached_bytes) {
        own.cached_bytes = allocator->def.cached_bytes(allocator->def.ctx);
    }
    memcpy(stats, &own, own.struct_size < sizeof own ? own.struct_size : sizeof own);
    return TENON_OK;
}

void tenon_reset_peak(const tenon_allocator *allocator) {
    if (allocator) {
        ((tenon_allocator *)allocator)->counters.peak = (int64_t)add_up(allocator).live_bytes;
    }
}
