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
    size_t room = heap_reuses_blocks() ? MOST_SPARES : 0;
    for (int32_t kind = 0; kind < SPARE_KINDS; kind++) {
        spares->room[kind] = room;
    }
}

void spares_drop(struct spares *spares) {
    for (int32_t kind = 0; kind < SPARE_KINDS; kind++) {
        for (void **block; (block = spares->firsts[kind]); spares->room[kind]++) {
            spares->firsts[kind] = *block;
            free(block);
        }
    }
}

void spares_stop(struct spares *spares) {
    spares_drop(spares);
    memset(spares->room, 0, sizeof spares->room);
}
