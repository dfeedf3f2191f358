/* Touching fresh pages costs more than most ops do, so freed blocks are kept, up to the cap, and
 * new ones ask for huge pages. A block is exactly as long as its pages, so that resident memory
 * stays within the live bytes plus the cap. */
#include "allocators.h"

#include <pthread.h>
#include <string.h>

enum { MOST_KEPT = 256 };

struct block {
    char *start;
    size_t length;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct block kept[MOST_KEPT]; /* the oldest first */
static size_t kept_count;
static size_t kept_bytes;
static size_t room; /* the cap, less what is set aside for small blocks */

static void lock(void) {
    pthread_mutex_lock(&mutex);
}

static void unlock(void) {
    pthread_mutex_unlock(&mutex);
}

bool large_start(size_t cap) {
    room = cap;
    return mappings_start() && pthread_atfork(lock, unlock, unlock) == 0;
}

static struct block take(size_t index) {
    struct block block = kept[index];
    memmove(&kept[index], &kept[index + 1], (--kept_count - index) * sizeof block);
    kept_bytes -= block.length;
    return block;
}

/* Unmapping is slow, so the lock is given up meanwhile. */
static void drop_oldest(void) {
    struct block block = take(0);
    unlock();
    mappings_shorten(block.start, block.length, 0);
    lock();
}

static bool make_room(size_t bytes) {
    while (bytes <= room && (kept_bytes > room - bytes || kept_count == MOST_KEPT)) {
        drop_oldest();
    }
    return bytes <= room;
}

/* The closest fit that is at most a quarter too long; of equals the newest, which may be warm. */
static struct block take_best_fit(size_t length, size_t alignment) {
    lock();
    size_t best = kept_count;
    size_t least_spare = length / 4 + 1;
    for (size_t i = kept_count; least_spare && i-- > 0;) {
        if (kept[i].length >= length && kept[i].length - length < least_spare &&
            has_huge_pages(kept[i].length) == has_huge_pages(length) &&
            (uintptr_t)kept[i].start % alignment == 0) {
            best = i;
            least_spare = kept[i].length - length;
        }
    }
    struct block block = best < kept_count ? take(best) : (struct block){NULL, 0};
    unlock();
    return block;
}

void *large_allocate(size_t bytes, size_t alignment) {
    size_t length = whole_pages(bytes);
    struct block block = take_best_fit(length, alignment);
    if (block.length > length) {
        mappings_shorten(block.start, block.length, length);
    }
    return block.start ? block.start : mappings_allocate(length, alignment);
}

void large_deallocate(void *block, size_t bytes) {
    size_t length = whole_pages(bytes);
    lock();
    bool keep = make_room(length);
    if (keep) {
        kept[kept_count++] = (struct block){block, length};
        kept_bytes += length;
    }
    unlock();
    if (!keep) {
        mappings_shorten(block, length, 0);
    }
}

size_t large_cached_bytes(void) {
    lock();
    size_t bytes = kept_bytes;
    unlock();
    return bytes;
}

void large_trim(void) {
    lock();
    for (size_t left = kept_count; left && kept_count; left--) {
        drop_oldest();
    }
    unlock();
    mappings_trim();
}

bool cap_reserve(size_t bytes) {
    lock();
    bool granted = make_room(bytes);
    room -= granted ? bytes : 0;
    unlock();
    return granted;
}

void cap_return(size_t bytes) {
    lock();
    room += bytes;
    unlock();
}
