/* Each thread keeps the small blocks that it frees, in one list for each size class. It takes its
 * share of the cap in steps, so that the common case touches nothing shared. */
#include "allocators.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Classes are 64 bytes apart up to 512, and from there eight to each doubling. */
enum { GRAIN = 64, CLASSES = 64, SHARE_STEP = 64 << 10, LARGEST_SHARE = 1 << 20 };

struct free_block {
    struct free_block *next;
};

struct cache {
    /* Taken by the owner, or by a trim. The owner never waits: it goes to libc instead. */
    atomic_bool in_use;
    size_t bytes;
    size_t share;
    struct free_block *lists[CLASSES];
    struct cache *next;
};

static pthread_key_t key;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct cache *caches; /* under the mutex */

struct size_class {
    size_t index;
    size_t bytes;
};

static struct size_class class_of(size_t bytes) {
    size_t grains = (bytes - 1) / GRAIN;
    size_t shift = (size_t)(63 - __builtin_clzl(grains | 8)) - 3;
    return (struct size_class){8 * shift + (grains >> shift),
                               ((grains >> shift) + 1) * GRAIN << shift};
}

/* What the core asks for a tensor of this size. A block with more is not cached. */
static size_t class_alignment(size_t bytes) {
    return bytes < 4096 ? 64 : 256;
}

static bool try_enter(struct cache *cache) {
    return !atomic_exchange_explicit(&cache->in_use, true, memory_order_acquire);
}

static void enter(struct cache *cache) {
    while (!try_enter(cache)) {
        sched_yield();
    }
}

static void leave(struct cache *cache) {
    atomic_store_explicit(&cache->in_use, false, memory_order_release);
}

static void empty(struct cache *cache) {
    enter(cache);
    for (size_t index = 0; index < CLASSES; index++) {
        while (cache->lists[index]) {
            struct free_block *block = cache->lists[index];
            cache->lists[index] = block->next;
            free(block);
        }
    }
    cap_return(cache->share);
    cache->bytes = 0;
    cache->share = 0;
    leave(cache);
}

static void end_thread(void *own) {
    pthread_mutex_lock(&mutex);
    struct cache **link = &caches;
    while (*link != own) {
        link = &(*link)->next;
    }
    *link = (*link)->next;
    empty(own);
    pthread_mutex_unlock(&mutex);
    free(own);
}

/* A child must not inherit a cache that another thread was in the middle of changing. */
static void before_fork(void) {
    pthread_mutex_lock(&mutex);
    for (struct cache *cache = caches; cache; cache = cache->next) {
        enter(cache);
    }
}

static void after_fork(void) {
    for (struct cache *cache = caches; cache; cache = cache->next) {
        leave(cache);
    }
    pthread_mutex_unlock(&mutex);
}

bool small_start(void) {
    if (pthread_key_create(&key, end_thread) != 0) {
        return false;
    }
    return pthread_atfork(before_fork, after_fork, after_fork) == 0;
}

__attribute__((cold)) static struct cache *begin_thread(void) {
    struct cache *cache = calloc(1, sizeof *cache);
    if (!cache || pthread_setspecific(key, cache) != 0) {
        free(cache);
        return NULL;
    }
    pthread_mutex_lock(&mutex);
    cache->next = caches;
    caches = cache;
    pthread_mutex_unlock(&mutex);
    return cache;
}

void *small_allocate(size_t bytes, size_t alignment) {
    if (alignment > class_alignment(bytes)) {
        return heap_allocate(bytes, alignment);
    }
    struct size_class size = class_of(bytes);
    struct cache *cache = pthread_getspecific(key);
    struct free_block *block = NULL;
    if (cache && try_enter(cache)) {
        block = cache->lists[size.index];
        if (block) {
            cache->lists[size.index] = block->next;
            cache->bytes -= size.bytes;
        }
        leave(cache);
    }
    return block ? block : heap_allocate(size.bytes, class_alignment(size.bytes));
}

__attribute__((cold)) static bool grow_share(struct cache *cache) {
    bool granted = cache->share < LARGEST_SHARE && cap_reserve(SHARE_STEP);
    cache->share += granted ? SHARE_STEP : 0;
    return granted;
}

void small_deallocate(void *block, size_t bytes, size_t alignment) {
    struct size_class size = class_of(bytes);
    struct cache *cache = pthread_getspecific(key);
    cache = cache ? cache : begin_thread();
    if (alignment > class_alignment(bytes) || !cache || !try_enter(cache)) {
        free(block);
        return;
    }
    bool keep = cache->bytes + size.bytes <= cache->share || grow_share(cache);
    if (keep) {
        ((struct free_block *)block)->next = cache->lists[size.index];
        cache->lists[size.index] = block;
        cache->bytes += size.bytes;
    }
    bool is_full = !keep && cache->share >= LARGEST_SHARE;
    leave(cache);
    if (!keep) {
        free(block);
    }
    /* Otherwise the sizes of a program's first phase would keep out those of its next. */
    if (is_full) {
        empty(cache);
    }
}

size_t small_cached_bytes(void) {
    size_t bytes = 0;
    pthread_mutex_lock(&mutex);
    for (struct cache *cache = caches; cache; cache = cache->next) {
        enter(cache);
        bytes += cache->bytes;
        leave(cache);
    }
    pthread_mutex_unlock(&mutex);
    return bytes;
}

void small_trim(void) {
    pthread_mutex_lock(&mutex);
    for (struct cache *cache = caches; cache; cache = cache->next) {
        empty(cache);
    }
    pthread_mutex_unlock(&mutex);
}
