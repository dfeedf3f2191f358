/* A host allocator over posix_memalign. */
#include "faulty.h"

#include <pthread.h>
#include <unistd.h>

enum { SKEW = 16, HEADER = 256 };

static pid_t first_process;

static tenon_status allocate(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                             void *stream, void **out) {
    (void)ctx, (void)device, (void)stream, (void)alignment;
    static _Alignas(HEADER) char arena[2 * HEADER];
    if (planted("overlaps") && bytes == 200) {
        *out = arena;
        return TENON_OK;
    }
    void *block = NULL;
    bool cuts = (planted("cuts_size") || planted("cuts_size_and_fills")) && bytes >> 48 == 0;
    bytes = cuts || planted("size_wraps") ? (uint32_t)bytes : bytes;
    if ((planted("fails_after_fork") && getpid() != first_process) ||
        posix_memalign(&block, HEADER, HEADER + SKEW + bytes) != 0) {
        return host->fail(TENON_NO_MEMORY, "faulty: out of memory");
    }
    if (planted("cuts_size_and_fills")) {
        memset(block, 1, HEADER + bytes);
    }
    *(pthread_t *)block = pthread_self();
    *out = (char *)block + HEADER + (planted("misaligned") && bytes > 64 ? SKEW : 0);
    return TENON_OK;
}

static void deallocate(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream) {
    (void)ctx, (void)device, (void)alignment, (void)stream;
    if ((planted("overlaps") && bytes == 200) || planted("never_frees") ||
        (planted("keeps_small_blocks") && bytes < 4096) ||
        (planted("keeps_huge_blocks") && bytes > UINT32_MAX)) {
        return;
    }
    void *block = (char *)data - HEADER - (uintptr_t)data % HEADER;
    if (planted("one_thread_only") && !pthread_equal(*(pthread_t *)block, pthread_self())) {
        abort();
    }
    free(block);
}

static tenon_status register_all(void) {
    const tenon_allocator_def def = {.struct_size = sizeof def,
                                     .name = "faulty",
                                     .device_type = kDLCPU,
                                     .allocate = allocate,
                                     .deallocate = deallocate};
    first_process = getpid();
    return host->register_allocator(&def, NULL);
}
