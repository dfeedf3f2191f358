#include "allocators.h"

#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

static const tenon_host *host;
static size_t cap;
static bool caches_work;

static tenon_status hand_over(void *block, void **out) {
    *out = block;
    return block ? TENON_OK : host->fail(TENON_NO_MEMORY, "out of memory");
}

/* Fork runs the later handler first, which is the order in which the parts lock. */
static void start_caches(void) {
    /* The rest of the cap covers the gaps between small blocks in libc's heap. */
    enum { LARGEST_MARGIN = 8 << 20 };
    size_t margin = cap / 8 < LARGEST_MARGIN ? cap / 8 : LARGEST_MARGIN;
    caches_work = slabs_start() && large_start(cap - margin) && small_start();
}

/* Without a pthread key or fork handlers there is no safe cache, but there is still libc. */
static tenon_status start(void *ctx) {
    (void)ctx;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_caches);
    return TENON_OK;
}

static uint64_t cached_bytes(void *ctx) {
    start(ctx);
    return small_cached_bytes() + large_cached_bytes();
}

static void trim(void *ctx) {
    start(ctx);
    if (caches_work) {
        small_trim();
        large_trim();
    }
#ifdef __GLIBC__ /* musl returns free memory without being asked */
    malloc_trim(0);
#endif
}

static void *take_block(size_t bytes, size_t alignment) {
    return !caches_work                   ? heap_allocate(bytes, alignment)
           : bytes <= LARGEST_SMALL_BLOCK ? small_allocate(bytes, alignment)
                                          : large_allocate(bytes, alignment);
}

static tenon_status allocate_cached(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                                    void *stream, void **out) {
    (void)ctx, (void)device, (void)stream;
    void *block = take_block(bytes, alignment);
    if (!block) {
        trim(NULL);
        block = take_block(bytes, alignment);
    }
    return hand_over(block, out);
}

static void deallocate_cached(void *ctx, DLDevice device, void *data, size_t bytes,
                              size_t alignment, void *stream) {
    (void)ctx, (void)device, (void)stream;
    if (!caches_work) {
        free(data);
    } else if (bytes <= LARGEST_SMALL_BLOCK) {
        small_deallocate(data, bytes, alignment);
    } else {
        large_deallocate(data, bytes);
    }
}

static tenon_status allocate_system(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                                    void *stream, void **out) {
    (void)ctx, (void)device, (void)stream;
    return hand_over(heap_allocate(bytes, alignment), out);
}

static void deallocate_system(void *ctx, DLDevice device, void *data, size_t bytes,
                              size_t alignment, void *stream) {
    (void)ctx, (void)device, (void)bytes, (void)alignment, (void)stream;
    free(data);
}

static tenon_status allocate_guarded(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                                     void *stream, void **out) {
    (void)ctx, (void)device, (void)stream;
    void *block = guard_allocate(bytes, alignment);
    long limit = block ? 0 : guard_exhausted_limit();
    if (limit) {
        return host->failf(TENON_NO_MEMORY,
                           "each block takes two mappings, and the process has all the %ld that "
                           "vm.max_map_count allows; raise that with sysctl",
                           limit);
    }
    return hand_over(block, out);
}

static void deallocate_guarded(void *ctx, DLDevice device, void *data, size_t bytes,
                               size_t alignment, void *stream) {
    (void)ctx, (void)device, (void)alignment, (void)stream;
    guard_deallocate(data, bytes);
}

tenon_status cpu_register_allocators(const tenon_host *services) {
    static const tenon_option_def cache_option = {
        .struct_size = sizeof cache_option,
        .name = "CACHE",
        .kind = TENON_OPTION_BYTES,
        .fallback = "256M",
        .help = "the most freed memory that the allocator cpu keeps for reuse",
    };
    static const tenon_allocator_def defs[] = {
        {sizeof *defs, "cpu", kDLCPU, TENON_PRIORITY_BUILTIN, NULL, allocate_cached,
         deallocate_cached, start, cached_bytes, trim},
        {sizeof *defs, "system", kDLCPU, TENON_PRIORITY_CHOSEN, NULL, allocate_system,
         deallocate_system, NULL, NULL, NULL},
        {sizeof *defs, "guard", kDLCPU, TENON_PRIORITY_CHOSEN, NULL, allocate_guarded,
         deallocate_guarded, NULL, NULL, NULL},
    };
    host = services;
    tenon_option_value value;
    tenon_status status = host->option(&cache_option, &value);
    cap = (size_t)value.number;
    for (size_t i = 0; status == TENON_OK && i < sizeof defs / sizeof *defs; i++) {
        status = host->register_allocator(&defs[i], NULL);
    }
    return status;
}
