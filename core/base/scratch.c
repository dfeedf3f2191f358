#include "base/scratch.h"

#include "base/error.h"

enum { SCRATCH_ALIGNMENT = 64, LARGEST_KEPT = 16 << 20 };

struct scratch {
    size_t bytes;
    _Alignas(SCRATCH_ALIGNMENT) char data[];
};

static size_t size_of(const struct scratch *scratch) {
    return scratch ? scratch->bytes : 0;
}

void *scratch_acquire(size_t bytes) {
    struct thread *thread = this_thread();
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
        return scratch->data;
    }
    void *block;
    if (bytes > PTRDIFF_MAX / 2 ||
        posix_memalign(&block, SCRATCH_ALIGNMENT, sizeof(struct scratch) + bytes) != 0) {
        record_error("out of memory for %zu bytes of scratch", bytes);
        return NULL;
    }
    struct scratch *scratch = block;
    scratch->bytes = bytes;
    return scratch->data;
}

void scratch_release(void *block) {
    if (!block) {
        return;
    }
    struct scratch *scratch = (struct scratch *)((char *)block - offsetof(struct scratch, data));
    struct thread *thread = thread_if_any();
    if (thread && scratch->bytes <= LARGEST_KEPT) {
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
}
