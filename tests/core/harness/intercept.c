#include "intercept.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* These run before a sanitizer has started, so none may be instrumented. The counters are relaxed,
 * and unseen by ThreadSanitizer, so that they hide no race. */
#ifdef __clang__
#define PLAIN                                                                                      \
    __attribute__((disable_sanitizer_instrumentation, no_sanitize("address", "undefined")))
#else
#define PLAIN __attribute__((no_sanitize("address", "thread", "undefined")))
#endif
#define REPLACEMENT PLAIN __attribute__((visibility("default")))
#define ADD(counter, amount) __atomic_add_fetch(&(counter), amount, __ATOMIC_RELAXED)
#define READ(counter) __atomic_load_n(&(counter), __ATOMIC_RELAXED)
#define WRITE(counter, value) __atomic_store_n(&(counter), value, __ATOMIC_RELAXED)

/* A sanitizer's function if there is one, else libc's. */
#define NEXT(name, fallback) (__interceptor_##name ? __interceptor_##name : (fallback))
#define FROM_LIBC(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
__attribute__((weak)) __typeof__(malloc) __interceptor_malloc;
__attribute__((weak)) __typeof__(calloc) __interceptor_calloc;
__attribute__((weak)) __typeof__(realloc) __interceptor_realloc;
__attribute__((weak)) __typeof__(aligned_alloc) __interceptor_memalign;
__attribute__((weak)) __typeof__(free) __interceptor_free;
__attribute__((weak)) __typeof__(mmap) __interceptor_mmap;
__attribute__((weak)) __typeof__(pthread_create) __interceptor_pthread_create;

/* glibc's dlsym() may allocate, so its heap is reached by other names. */
#ifdef __GLIBC__
__typeof__(malloc) __libc_malloc;
__typeof__(calloc) __libc_calloc;
__typeof__(realloc) __libc_realloc;
__typeof__(aligned_alloc) __libc_memalign;
__typeof__(free) __libc_free;
#else
#define __libc_malloc FROM_LIBC(malloc)
#define __libc_realloc FROM_LIBC(realloc)
#define __libc_memalign FROM_LIBC(aligned_alloc)
#define __libc_free FROM_LIBC(free)
/* musl's own would come back through malloc(), and be counted twice. */
static void *__libc_calloc(size_t count, size_t size) {
    size_t bytes;
    void *block = __builtin_mul_overflow(count, size, &bytes) ? NULL : __libc_malloc(bytes);
    return block ? memset(block, 0, bytes) : NULL;
}
#endif

enum { HELD_BACK = 64 };

typedef struct {
    int64_t seen;
    int64_t chosen;
    bool persist;
} plan;

static heap_use use;
static plan memory_plan, thread_plan;
static int64_t failures;
static bool holds_back;
static void *held_back[HELD_BACK];
static uint64_t frees_held;
static _Thread_local bool is_spared;
static __typeof__(pthread_getattr_np) *libc_getattr;

PLAIN static void arm(plan *faults, int64_t number, bool persist) {
    WRITE(faults->chosen, 0);
    WRITE(faults->seen, 0);
    WRITE(faults->persist, persist);
    WRITE(failures, 0);
    WRITE(faults->chosen, number);
}

PLAIN static bool fails_now(plan *faults) {
    int64_t chosen = READ(faults->chosen);
    int64_t number = chosen > 0 ? ADD(faults->seen, 1) : -1;
    return (number == chosen || (number > chosen && READ(faults->persist))) && ADD(failures, 1);
}

PLAIN void fail_allocation(int64_t number, bool persist) {
    arm(&memory_plan, number, persist);
}

PLAIN void fail_thread(int64_t number, bool persist) {
    arm(&thread_plan, number, persist);
}

PLAIN void hold_back_frees(void) {
    WRITE(holds_back, true);
}

PLAIN int64_t injected_failures(void) {
    return READ(failures);
}

PLAIN heap_use heap_so_far(void) {
    return (heap_use){READ(use.requests), READ(use.bytes), READ(use.live), READ(use.threads)};
}

PLAIN static bool is_granted(size_t bytes) {
    ADD(use.requests, 1);
    ADD(use.bytes, (int64_t)bytes);
    if (!is_spared && fails_now(&memory_plan)) {
        errno = ENOMEM;
        return false;
    }
    return true;
}

PLAIN static void *counted(void *block) {
    ADD(use.live, block != NULL);
    return block;
}

/* Found early, since a thread that starts in a constructor could not use dlsym. */
__attribute__((constructor)) static void find_getattr(void) {
    libc_getattr = FROM_LIBC(pthread_getattr_np);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
REPLACEMENT void *malloc(size_t bytes) {
    return is_granted(bytes) ? counted(NEXT(malloc, __libc_malloc)(bytes)) : NULL;
}

REPLACEMENT void *calloc(size_t count, size_t size) {
    return is_granted(count * size) ? counted(NEXT(calloc, __libc_calloc)(count, size)) : NULL;
}

REPLACEMENT void *realloc(void *block, size_t bytes) {
    void *moved = is_granted(bytes) ? NEXT(realloc, __libc_realloc)(block, bytes) : NULL;
    return block ? moved : counted(moved);
}

REPLACEMENT void *aligned_alloc(size_t alignment, size_t bytes) {
    return is_granted(bytes) ? counted(NEXT(memalign, __libc_memalign)(alignment, bytes)) : NULL;
}

REPLACEMENT int posix_memalign(void **out, size_t alignment, size_t bytes) {
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0) {
        return EINVAL;
    }
    void *block = aligned_alloc(alignment, bytes);
    if (block) {
        *out = block;
    }
    return block ? 0 : ENOMEM;
}

REPLACEMENT void free(void *block) {
    ADD(use.live, -(block != NULL));
    if (block && READ(holds_back)) {
        void **place = &held_back[ADD(frees_held, 1) % HELD_BACK];
        block = __atomic_exchange_n(place, block, __ATOMIC_ACQ_REL);
    }
    NEXT(free, __libc_free)(block);
}

/* A sanitizer's own strdup and strndup would not come through malloc. */
REPLACEMENT char *strndup(const char *text, size_t limit) {
    size_t length = strnlen(text, limit);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

REPLACEMENT char *strdup(const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

REPLACEMENT void *mmap(void *address, size_t bytes, int protection, int flags, int file,
                       off_t offset) {
    if ((flags & MAP_ANONYMOUS) && !is_granted(bytes)) {
        return MAP_FAILED;
    }
    return NEXT(mmap, FROM_LIBC(mmap))(address, bytes, protection, flags, file, offset);
}

REPLACEMENT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*run)(void *), void *argument) {
    if (fails_now(&thread_plan)) {
        return EAGAIN;
    }
    int error = NEXT(pthread_create, FROM_LIBC(pthread_create))(thread, attributes, run, argument);
    ADD(use.threads, error == 0);
    return error;
}

/* A sanitizer calls this as each thread starts, and dies if it finds no memory. */
REPLACEMENT int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
    is_spared = true;
    int error = (libc_getattr ? libc_getattr : FROM_LIBC(pthread_getattr_np))(thread, attributes);
    is_spared = false;
    return error;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
