#include "base/spares.h"

/* valgrind and AddressSanitizer hold freed blocks back, so as to catch a later use of them. glibc
 * reuses a block at once, and musl goes round a few. */
static bool heap_reuses_blocks(void) {
    enum { TRIES = 16, BYTES = 1000 };
    uintptr_t first = 0;
    for (int32_t i = 0; i < TRIES; i++) {
        void *volatile block = malloc(BYTES); /* or the compiler would answer for the heap */
        uintptr_t address = (uintptr_t)block;
        free(block);
        if (!address || address == first) {
            return address != 0;
        }
        first = first ? first : address;
    }
    return false;
}

void spares_start(struct spares *spares) {
    spares->limit = heap_reuses_blocks() ? MOST_SPARES : 0;
}

void spares_drop(struct spares *spares) {
    for (int32_t kind = 0; kind < SPARE_KINDS; kind++) {
        while (spares->counts[kind]) {
            free(spares->blocks[kind][--spares->counts[kind]]);
        }
    }
}
