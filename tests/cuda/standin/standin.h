/* A stand-in for libcuda.so.1, for testing with no GPU. This header is how tests steer it.
 *
 * It refuses whatever NVIDIA's documentation forbids or leaves undefined. Queued work runs as late
 * as it may, device memory has addresses that the host cannot read, and kernels are the plugin's
 * own source, compiled for the host, with every access to global memory checked. */
#ifndef STANDIN_H
#define STANDIN_H

#include <stdbool.h>
#include <stdint.h>

#define STANDIN_API __attribute__((visibility("default")))

/* The pretended machine. Change it before the driver starts. */
typedef struct {
    int driver_version;
    int gpu_count;
    int compute_capability; /* such as 75 */
    int has_pools;
    uint64_t memory_bytes;
    const char *missing_call; /* cuGetProcAddress succeeds for it, and gives NULL */
} standin_machine;

STANDIN_API standin_machine *standin_settings(void);

typedef struct {
    int64_t calls;
    int64_t misuses; /* calls and kernels that broke a rule; each is also printed */
    int64_t launches;
    int64_t library_calls; /* by the stand-in for cuBLAS */
    /* What exists now. */
    int64_t contexts;
    int64_t modules;
    int64_t pools;
    int64_t device_blocks;
    int64_t host_blocks;
    int64_t streams;
    int64_t events;
    int64_t queued;
} standin_counts;

STANDIN_API standin_counts standin_count(void);

/* The name of the kernel that was launched last. */
STANDIN_API const char *standin_last_kernel(void);

/* After `skip` more calls of that name (NULL: of any), the next `times` fail with `result`. A call
 * that destroys something still does, as when the driver passes on an earlier error. */
STANDIN_API void standin_fail(const char *call, int64_t skip, int64_t times, int result);

/* The call that standin_fail() last made fail, or NULL if it has not come to that. */
STANDIN_API const char *standin_failed_call(void);

/* While paused, no queued work runs, and calls that wait for it block. */
STANDIN_API void standin_pause(bool paused);

/* Ruins a GPU's context as a faulting kernel does: from now on its calls return `result`. */
STANDIN_API void standin_break_gpu(int id, int result);

/* For a stand-in library. The first queues a function on a stream of the current context, with a
 * copy of `data`, and returns a CUresult. The second is for that function: it gives the host's
 * address of device memory, or faults. The third counts a call, and returns an injected failure. */
STANDIN_API int standin_queue(void *stream, void (*run)(const void *data), const void *data,
                              uint64_t size);
STANDIN_API void *standin_access(uint64_t address, uint64_t size, uint64_t alignment);
STANDIN_API int standin_library_call(const char *call);
STANDIN_API void standin_library_misuse(const char *text);

#endif
