/* A thread's cache of small blocks, and the usual case of using it, which makes no call. */
#ifndef CPU_SMALL_H
#define CPU_SMALL_H

#include "allocators.h"

#include <stdatomic.h>

/* Classes are 64 bytes apart up to 512, and from there eight to each doubling. */
enum { GRAIN = 64, CLASSES = 64 };

struct free_block {
    struct free_block *next;
};

struct cache {
    /* The owner raises `in_use` and a trim raises `wanted`, and each then looks at the other's
     * flag. The fence that this needs between the two steps would double the cost of a block, so
     * the trim pays for both sides, with membarrier(). The owner never waits: it goes to libc. */
    atomic_bool in_use;
    atomic_bool wanted;
    _Atomic size_t bytes;
    size_t share;
    struct free_block *lists[CLASSES];
    struct cache *next;
};

/* A shortcut past pthread_getspecific(). A thread takes the place that its thread pointer hashes
 * to, unless another thread has it. The core has its own, in thread.h, which no plugin can reach.
 */
enum { SHORTCUT_BITS = 8 };
struct shortcut {
    _Atomic uintptr_t owner;
    struct cache *cache;
};
extern __attribute__((visibility("hidden"))) struct shortcut small_shortcuts[1 << SHORTCUT_BITS];

static inline uintptr_t thread_pointer(void) {
    return (uintptr_t)__builtin_thread_pointer();
}

static inline struct shortcut *own_shortcut(void) {
    return &small_shortcuts[thread_pointer() * 0x9e3779b97f4a7c15U >> (64 - SHORTCUT_BITS)];
}

static inline bool has_shortcut(void) {
    return atomic_load_explicit(&own_shortcut()->owner, memory_order_relaxed) == thread_pointer();
}

struct size_class {
    size_t index;
    size_t bytes;
};

static inline struct size_class class_of(size_t bytes) {
    size_t grains = (bytes - 1) / GRAIN;
    size_t shift = (size_t)(63 - __builtin_clzl(grains | 8)) - 3;
    return (struct size_class){8 * shift + (grains >> shift),
                               ((grains >> shift) + 1) * GRAIN << shift};
}

/* What the core asks for a tensor of this size. A block with more is not cached. */
static inline size_t class_alignment(size_t bytes) {
    return bytes < 4096 ? 64 : 256;
}

static inline void leave(struct cache *cache) {
    atomic_store_explicit(&cache->in_use, false, memory_order_release);
}

static inline bool try_enter(struct cache *cache) {
    atomic_store_explicit(&cache->in_use, true, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
    bool wanted = atomic_load_explicit(&cache->wanted, memory_order_acquire);
    if (wanted) {
        leave(cache);
    }
    return !wanted;
}

static inline size_t bytes_in(const struct cache *cache) {
    return atomic_load_explicit(&cache->bytes, memory_order_relaxed);
}

static inline void set_bytes(struct cache *cache, size_t bytes) {
    atomic_store_explicit(&cache->bytes, bytes, memory_order_relaxed);
}

static inline bool has_room(const struct cache *cache, struct size_class size) {
    return bytes_in(cache) + size.bytes <= cache->share;
}

static inline void push(struct cache *cache, struct free_block *block, struct size_class size) {
    block->next = cache->lists[size.index];
    cache->lists[size.index] = block;
    set_bytes(cache, bytes_in(cache) + size.bytes);
}

static inline void *cache_take(struct cache *cache, struct size_class size) {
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

static inline bool is_usual(size_t bytes, size_t alignment) {
    return __builtin_expect(
        bytes <= LARGEST_SMALL_BLOCK && alignment <= class_alignment(bytes) && has_shortcut(), 1);
}

/* For a block of any size. NULL leaves the case to the general functions. */
static inline void *small_try_allocate(size_t bytes, size_t alignment) {
    return is_usual(bytes, alignment) ? cache_take(own_shortcut()->cache, class_of(bytes)) : NULL;
}

/* Likewise, with false. */
static inline bool small_try_deallocate(void *block, size_t bytes, size_t alignment) {
    if (!is_usual(bytes, alignment)) {
        return false;
    }
    struct cache *cache = own_shortcut()->cache;
    if (!try_enter(cache)) {
        return false;
    }
    struct size_class size = class_of(bytes);
    bool fits = has_room(cache, size);
    if (fits) {
        push(cache, block, size);
    }
    leave(cache);
    return fits;
}

#endif
