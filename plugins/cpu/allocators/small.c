/* Each thread keeps the small blocks that it frees, in one list for each size class. It takes its
 * share of the cap in steps, so that the common case touches nothing shared. */
#include "allocators.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SHARE_STEP = 64 << 10, LARGEST_SHARE = 1 << 20 };

/* Classes are 64 bytes apart up to 512, and from there eight to each doubling. */
enum { CLASSES = 64 };

struct free_block {
    struct free_block *next;
};

struct cache {
    /* The owner raises `in_use` and a trim raises `wanted`, and each then looks at the other's
     * flag. The fence that this needs between the two steps would double the cost of a block, so
     * the trim pays for both sides, with membarrier(). The owner never waits: it does without. */
    atomic_bool in_use;
    atomic_bool wanted;
    _Atomic size_t bytes;
    size_t share;
    struct free_block *lists[CLASSES];
    struct cache *next;
};

static pthread_key_t key;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct cache *caches;  /* under the mutex */
static struct cache *orphans; /* only so that leak checkers can reach them */

struct size_class {
    size_t index;
    size_t bytes;
};

static inline struct size_class class_of(size_t bytes) {
    size_t grains = (bytes - 1) / GRAIN;
    if (grains < 8) {
        return (struct size_class){grains, (grains + 1) * GRAIN};
    }
    size_t shift = (size_t)(63 - __builtin_clzl(grains)) - 3;
    return (struct size_class){8 * shift + (grains >> shift),
                               ((grains >> shift) + 1) * GRAIN << shift};
}

/* What the core asks for a tensor of this size. A block with more is not cached. */
static size_t class_alignment(size_t bytes) {
    return bytes < 4096 ? 64 : 256;
}

/* Where a block of a class goes if no cache takes it. */
static void give_up(void *block, size_t index) {
    if (index < LARGEST_TINY_BLOCK / GRAIN) {
        slabs_deallocate(block);
    } else {
        free(block);
    }
}

static void leave(struct cache *cache) {
    atomic_store_explicit(&cache->in_use, false, memory_order_release);
}

static bool try_enter(struct cache *cache) {
    atomic_store_explicit(&cache->in_use, true, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    bool wanted = atomic_load_explicit(&cache->wanted, memory_order_acquire);
    if (wanted) {
        leave(cache);
    }
    return !wanted;
}

static size_t bytes_in(const struct cache *cache) {
    return atomic_load_explicit(&cache->bytes, memory_order_relaxed);
}

static void set_bytes(struct cache *cache, size_t bytes) {
    atomic_store_explicit(&cache->bytes, bytes, memory_order_relaxed);
}

static bool has_room(const struct cache *cache, struct size_class size) {
    return bytes_in(cache) + size.bytes <= cache->share;
}

static void push(struct cache *cache, struct free_block *block, struct size_class size) {
    block->next = cache->lists[size.index];
    cache->lists[size.index] = block;
    set_bytes(cache, bytes_in(cache) + size.bytes);
}

static void *cache_take(struct cache *cache, struct size_class size) {
    if (!try_enter(cache)) {
        return NULL;
    }
    struct free_block *block = cache->lists[size.index];
    if (block) {
        cache->lists[size.index] = block->next;
        set_bytes(cache, bytes_in(cache) - size.bytes);
    }
    leave(cache);
    return block;
}

static void empty(struct cache *cache) {
    for (size_t index = 0; index < CLASSES; index++) {
        while (cache->lists[index]) {
            struct free_block *block = cache->lists[index];
            cache->lists[index] = block->next;
            give_up(block, index);
        }
    }
    cap_return(cache->share);
    set_bytes(cache, 0);
    cache->share = 0;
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

static void before_fork(void) {
    pthread_mutex_lock(&mutex);
}

static void after_fork(void) {
    pthread_mutex_unlock(&mutex);
}

/* Another thread may have been in the middle of changing its cache, so the child gives it up. */
static void after_fork_in_child(void) {
    struct cache *own = pthread_getspecific(key);
    while (caches) {
        struct cache *cache = caches;
        caches = cache->next;
        if (cache != own) {
            cap_return(cache->share);
            cache->next = orphans;
            orphans = cache;
        }
    }
    caches = own;
    if (own) {
        own->next = NULL;
    }
    after_fork();
}

bool small_start(void) {
    if (pthread_key_create(&key, end_thread) != 0) {
        return false;
    }
    return pthread_atfork(before_fork, after_fork, after_fork_in_child) == 0;
}

__attribute__((cold, noinline)) static struct cache *begin_thread(void) {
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

/* Made with the first block, since one made above a full heap would keep that from shrinking. */
static struct cache *own_cache(void) {
    struct cache *cache = pthread_getspecific(key);
    return cache ? cache : begin_thread();
}

void *small_allocate(size_t bytes, size_t alignment) {
    if (alignment > class_alignment(bytes)) {
        return heap_allocate(bytes, alignment);
    }
    struct size_class size = class_of(bytes);
    struct cache *cache = own_cache();
    void *block = cache ? cache_take(cache, size) : NULL;
    if (block) {
        return block;
    }
    return size.bytes <= LARGEST_TINY_BLOCK
               ? slabs_allocate(size.bytes)
               : heap_allocate(size.bytes, class_alignment(size.bytes));
}

/* A full cache starts over, or the sizes of a program's first phase would keep out its next. */
__attribute__((cold, noinline)) static bool make_room(struct cache *cache) {
    if (cache->share >= LARGEST_SHARE) {
        empty(cache);
    }
    bool granted = cap_reserve(SHARE_STEP);
    cache->share += granted ? SHARE_STEP : 0;
    return granted;
}

void small_deallocate(void *block, size_t bytes, size_t alignment) {
    if (alignment > class_alignment(bytes)) {
        free(block);
        return;
    }
    struct size_class size = class_of(bytes);
    struct cache *cache = own_cache();
    if (!cache || !try_enter(cache)) {
        give_up(block, size.index);
        return;
    }
    if (has_room(cache, size) || make_room(cache)) {
        push(cache, block, size);
    } else {
        give_up(block, size.index);
    }
    leave(cache);
}

size_t small_cached_bytes(void) {
    size_t bytes = 0;
    pthread_mutex_lock(&mutex);
    for (const struct cache *cache = caches; cache; cache = cache->next) {
        bytes += bytes_in(cache);
    }
    pthread_mutex_unlock(&mutex);
    return bytes;
}

static bool fence_all_threads(void) {
    /* The kernel's numbers, whose header not every C library comes with. */
    enum { PRIVATE_EXPEDITED = 1 << 3, REGISTER_PRIVATE_EXPEDITED = 1 << 4 };
    return syscall(SYS_membarrier, REGISTER_PRIVATE_EXPEDITED, 0, 0) == 0 &&
           syscall(SYS_membarrier, PRIVATE_EXPEDITED, 0, 0) == 0;
}

/* Where membarrier() is forbidden, other threads keep their blocks. */
void small_trim(void) {
    const struct cache *own = pthread_getspecific(key);
    bool has_others = false;
    pthread_mutex_lock(&mutex);
    for (struct cache *cache = caches; cache; cache = cache->next) {
        cache->wanted = true;
        has_others = has_others || cache != own;
    }
    bool fenced = has_others && fence_all_threads();
    for (struct cache *cache = caches; cache; cache = cache->next) {
        if (fenced || cache == own) {
            while (cache->in_use) {
                sched_yield();
            }
            empty(cache);
        }
        cache->wanted = false;
    }
    pthread_mutex_unlock(&mutex);
}
