/* libc spends about 110 bytes on aligning each block, which is more than a tiny one holds. So those
 * are cut from slabs. A slab is aligned to its size, and starts with its own description. */
#include "allocators.h"

#include <pthread.h>
#include <stdlib.h>

enum { SLAB_BYTES = 32 << 10 };

/* libc's header of the next block fits behind a slab, so that slabs can follow each other. */
enum { SLAB_END = SLAB_BYTES - GRAIN };

struct slab {
    struct slab *next;
    struct slab **link; /* NULL while it is full */
    void **freed;       /* each holds the address of the next */
    size_t block_bytes;
    size_t fresh; /* the offset of the blocks that were never used */
    size_t live;
};

_Static_assert(sizeof(struct slab) <= GRAIN, "it takes the place of one block");

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
/* For each size, the slabs that have room. */
static struct slab *open_slabs[LARGEST_TINY_BLOCK / GRAIN + 1];

static void lock(void) {
    pthread_mutex_lock(&mutex);
}

static void unlock(void) {
    pthread_mutex_unlock(&mutex);
}

bool slabs_start(void) {
    return pthread_atfork(lock, unlock, unlock) == 0;
}

static void list(struct slab *slab) {
    slab->link = &open_slabs[slab->block_bytes / GRAIN];
    slab->next = *slab->link;
    if (slab->next) {
        slab->next->link = &slab->next;
    }
    *slab->link = slab;
}

static void unlist(struct slab *slab) {
    *slab->link = slab->next;
    if (slab->next) {
        slab->next->link = slab->link;
    }
    slab->link = NULL;
}

static void *cut(struct slab *slab) {
    void *block = slab->freed;
    if (block) {
        slab->freed = *slab->freed;
    } else {
        block = (char *)slab + slab->fresh;
        slab->fresh += slab->block_bytes;
    }
    slab->live++;
    if (!slab->freed && slab->fresh + slab->block_bytes > SLAB_END) {
        unlist(slab);
    }
    return block;
}

void *slabs_allocate(size_t bytes) {
    lock();
    struct slab *slab = open_slabs[bytes / GRAIN];
    if (!slab && (slab = heap_allocate(SLAB_END, SLAB_BYTES))) {
        *slab = (struct slab){.block_bytes = bytes, .fresh = GRAIN};
        list(slab);
    }
    void *block = slab ? cut(slab) : NULL;
    unlock();
    return block;
}

void slabs_deallocate(void *block) {
    struct slab *slab = (struct slab *)((char *)block - (uintptr_t)block % SLAB_BYTES);
    lock();
    *(void **)block = slab->freed;
    slab->freed = block;
    if (!slab->link) {
        list(slab);
    }
    if (--slab->live == 0) {
        unlist(slab);
        free(slab);
    }
    unlock();
}
