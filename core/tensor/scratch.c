#include "tensor/scratch.h"

#include "base/pool.h"
#include "tensor/charge.h"

enum { SCRATCH_ALIGNMENT = 64, LARGEST_KEPT = 16 << 20 };

struct scratch {
    size_t bytes;
    struct charge charge; /* of no bytes if the meter was off */
    _Alignas(SCRATCH_ALIGNMENT) char data[];
};

static size_t size_of(const struct scratch *scratch) {
    return scratch ? scratch->bytes : 0;
}

/* No other thread can trim what one keeps, so under a limit that is a small part of it. */
static size_t largest_kept(void) {
    enum { SHARES_OF_LIMIT = 256 };
    uint64_t share = process_limit() / SHARES_OF_LIMIT;
    return share < LARGEST_KEPT ? share : LARGEST_KEPT;
}

static struct scratch *take_block(struct thread *thread, size_t bytes) {
    struct scratch **best = NULL;
    for (int32_t i = 0; thread && i < SCRATCH_BLOCKS; i++) {
        struct scratch **kept = &thread->scratch[i];
        if (*kept && (*kept)->bytes >= bytes && (!best || (*kept)->bytes < (*best)->bytes)) {
            best = kept;
        }
    }
    if (best) {
        struct scratch *scratch = *best;
        *best = NULL;
        return scratch;
    }
    void *block;
    if (bytes > PTRDIFF_MAX / 2 ||
        posix_memalign(&block, SCRATCH_ALIGNMENT, sizeof(struct scratch) + bytes) != 0) {
        record_error("out of memory for %zu bytes of scratch", bytes);
        return NULL;
    }
    struct scratch *scratch = block;
    scratch->bytes = bytes;
    return scratch;
}

void *scratch_acquire(size_t bytes) {
    struct thread *thread = this_thread();
    struct charge charge = {0};
    if (UNLIKELY(meter_is_on()) && thread && bytes && bytes <= PTRDIFF_MAX &&
        charge_make(pool_employer(thread), HOST, bytes, &charge) != TENON_OK) {
        return NULL;
    }
    struct scratch *scratch = take_block(thread, bytes);
    if (!scratch) {
        meter_refund(charge);
        return NULL;
    }
    scratch->charge = charge;
    if (UNLIKELY(charge.bytes)) {
        charge_settle(thread, kDLCPU, charge);
    }
    return scratch->data;
}

void scratch_release(void *block) {
    if (!block) {
        return;
    }
    struct scratch *scratch = (struct scratch *)((char *)block - offsetof(struct scratch, data));
    struct thread *thread = thread_if_any();
    struct charge charge = scratch->charge;
    if (thread && scratch->bytes <= largest_kept()) {
        struct scratch **smallest = &thread->scratch[0];
        for (int32_t i = 1; i < SCRATCH_BLOCKS; i++) {
            if (size_of(thread->scratch[i]) < size_of(*smallest)) {
                smallest = &thread->scratch[i];
            }
        }
        if (size_of(*smallest) <= scratch->bytes) {
            struct scratch *evicted = *smallest;
            *smallest = scratch;
            scratch = evicted;
        }
    }
    free(scratch);
    if (UNLIKELY(charge.bytes)) {
        meter_refund(charge);
    }
}
