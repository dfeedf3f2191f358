#include "base/tally.h"

void tally_flush(struct tally *tally) {
    struct counters *counters = LOAD(tally->counters);
    if (counters) {
        counters->live += LOAD(tally->bytes);
        counters->allocations += LOAD(tally->allocations);
        counters->frees += LOAD(tally->frees);
        STORE(tally->bytes, 0);
        STORE(tally->allocations, 0);
        STORE(tally->frees, 0);
    }
}

/* Whoever sees this may free the earlier counters. */
static void point_to(struct tally *tally, struct counters *counters) {
    atomic_store_explicit(&tally->counters, counters, memory_order_release);
}

void tally_detach(struct tally *tally) {
    tally_flush(tally);
    point_to(tally, NULL);
}

void tally_shared(struct tally *tally, struct counters *counters, int64_t bytes, bool is_free) {
    struct tally spare = {.bytes = 0};
    tally = tally ? tally : &spare;
    tally_flush(tally);
    point_to(tally, counters);
    STORE(tally->bytes, is_free ? -bytes : bytes);
    STORE(tally->allocations, !is_free);
    STORE(tally->frees, is_free);
    int64_t live = LOAD(counters->live) + bytes;
    int64_t peak = LOAD(counters->peak);
    while (!is_free && live > peak && !atomic_compare_exchange_weak(&counters->peak, &peak, live)) {
    }
    tally_flush(tally);
}
