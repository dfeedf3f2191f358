#include "statistics.h"

#include "allocator.h"
#include "lock.h"
#include "scratch.h"

enum { LARGEST_TALLY = 64 << 10 };

#define LOAD(object) atomic_load_explicit(&(object), memory_order_relaxed)
#define STORE(object, value) atomic_store_explicit(&(object), value, memory_order_relaxed)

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

ALWAYS_INLINE void add_to_tally(struct tally *tally, struct counters *counters, int64_t bytes) {
    int64_t own = LOAD(tally->bytes) + bytes;
    STORE(tally->bytes, own);
    if (bytes < 0) {
        STORE(tally->frees, LOAD(tally->frees) + 1);
        return;
    }
    STORE(tally->allocations, LOAD(tally->allocations) + 1);
    int64_t live = LOAD(counters->live) + own;
    int64_t peak = LOAD(counters->peak);
    while (UNLIKELY(live > peak) && !atomic_compare_exchange_weak(&counters->peak, &peak, live)) {
    }
}

__attribute__((noinline)) static void count_shared(struct thread *thread,
                                                   tenon_allocator *allocator, int64_t bytes) {
    struct tally spare = {.bytes = 0};
    struct tally *tally = thread ? &thread->tally : &spare;
    tally_flush(tally);
    STORE(tally->allocator, allocator);
    add_to_tally(tally, &allocator->counters, bytes);
    tally_flush(tally);
}

void count_block(struct thread *thread, tenon_allocator *allocator, int64_t bytes) {
    if (LIKELY(thread && LOAD(thread->tally.allocator) == allocator &&
               (uint64_t)LOAD(thread->tally.bytes) + (uint64_t)bytes + LARGEST_TALLY <=
                   (uint64_t)2 * LARGEST_TALLY)) {
        add_to_tally(&thread->tally, &allocator->counters, bytes);
    } else {
        count_shared(thread, allocator, bytes);
    }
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

static void trim(const tenon_allocator *allocator) {
    if (allocator->def.trim) {
        allocator->def.trim(allocator->def.ctx);
    }
}

static void trim_each(const struct entry *entry) {
    for (; entry; entry = entry->next) {
        if (entry->kind == ALLOCATORS) {
            trim((const tenon_allocator *)entry);
        }
    }
}

void tenon_trim(const tenon_allocator *allocator) {
    if (allocator) {
        trim(allocator);
        return;
    }
    trim_each(registry_first(ALLOCATORS));
    trim_each(registry_first_unlisted());
    struct thread *thread = thread_if_any();
    if (thread) {
        scratch_drop(thread);
    }
}
