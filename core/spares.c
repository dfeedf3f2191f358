#include "spares.h"

/* valgrind and AddressSanitizer hold freed blocks back, so as to catch a later use of them. */
static bool heap_reuses_blocks(void) {
    enum { TRIES = 4, BYTES = 256 };
    uintptr_t previous = 0;
    for (int32_t i = 0; i < TRIES; i++) {
        void *volatile block = malloc(BYTES); /* or the compiler would answer for the heap */
        uintptr_t address = (uintptr_t)block;
        free(block);
        if (address && address == previous) {
            return true;
        }
        previous = address;
    }
    return false;
}

void spares_start(struct spares *spares) {
    spares->limit = heap_reuses_blocks() ? MOST_SPARES : 0;
}

void spares_drop(struct spares *spares) {
    while (spares->count) {
        free(spares->blocks[--spares->count]);
    }
}
