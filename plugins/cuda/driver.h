/* NVIDIA's driver, opened at first need, and the reporting of its errors. */
#ifndef CUDA_DRIVER_H
#define CUDA_DRIVER_H

#include "common/fail.h"

#include <cudaTypedefs.h>
#include <stdbool.h>
#include <tenon/plugin.h>

/* Each call, with the version of it whose signature this plugin uses; none is after 12000. A plain
 * dlsym would find the oldest one, which for cuMemAlloc has 32-bit sizes. cuda.h renames many of
 * these by macros, so a name is only ever pasted or quoted. */
#define DRIVER_CALLS(X)                                                                            \
    X(Init, 2000)                                                                                  \
    X(DeviceGetCount, 2000)                                                                        \
    X(DeviceGet, 2000)                                                                             \
    X(DeviceGetName, 2000)                                                                         \
    X(DeviceGetAttribute, 2000)                                                                    \
    X(DeviceTotalMem, 3020)                                                                        \
    X(DevicePrimaryCtxRetain, 7000)                                                                \
    X(CtxGetCurrent, 4000)                                                                         \
    X(CtxPushCurrent, 4000)                                                                        \
    X(CtxPopCurrent, 4000)                                                                         \
    X(CtxSynchronize, 2000)                                                                        \
    X(ThreadExchangeStreamCaptureMode, 10010)                                                      \
    X(PointerGetAttributes, 7000)                                                                  \
    X(MemAlloc, 3020)                                                                              \
    X(MemAllocManaged, 6000)                                                                       \
    X(MemFree, 3020)                                                                               \
    X(MemHostAlloc, 2020)                                                                          \
    X(MemFreeHost, 2000)                                                                           \
    X(MemPoolCreate, 11020)                                                                        \
    X(MemPoolDestroy, 11020)                                                                       \
    X(MemPoolSetAttribute, 11020)                                                                  \
    X(MemPoolGetAttribute, 11020)                                                                  \
    X(MemPoolTrimTo, 11020)                                                                        \
    X(MemAllocFromPoolAsync, 11020)                                                                \
    X(MemFreeAsync, 11020)                                                                         \
    X(MemcpyHtoDAsync, 3020)                                                                       \
    X(MemcpyDtoHAsync, 3020)                                                                       \
    X(MemcpyDtoDAsync, 3020)                                                                       \
    X(MemcpyPeerAsync, 4000)                                                                       \
    X(StreamCreate, 2000)                                                                          \
    X(StreamDestroy, 4000)                                                                         \
    X(StreamIsCapturing, 10000)                                                                    \
    X(StreamQuery, 2000)                                                                           \
    X(StreamSynchronize, 2000)                                                                     \
    X(StreamWaitEvent, 3020)                                                                       \
    X(EventCreate, 2000)                                                                           \
    X(EventRecord, 2000)                                                                           \
    X(EventQuery, 2000)                                                                            \
    X(EventSynchronize, 2000)                                                                      \
    X(EventElapsedTime, 2000)                                                                      \
    X(EventDestroy, 4000)                                                                          \
    X(ModuleLoadData, 2000)                                                                        \
    X(ModuleUnload, 2000)                                                                          \
    X(ModuleGetFunction, 2000)                                                                     \
    X(LaunchKernel, 4000)

typedef struct {
    PFN_cuGetErrorName_v6000 GetErrorName;
#define DRIVER_FIELD(name, version) PFN_cu##name##_v##version name;
    DRIVER_CALLS(DRIVER_FIELD)
#undef DRIVER_FIELD
    int version;
    int gpu_count;
} driver_table;

/* The core's services, set when the plugin is loaded. */
extern const tenon_host *host;

/* Filled in, and never changed again, once start_driver() has succeeded. */
extern driver_table driver;

/* Opens and initialises the driver, or says why that cannot be done. A failure is tried again. */
tenon_status start_driver(void);

/* Whether this process has started the driver; whether its parent had, before the fork. */
bool driver_is_running(void);
bool driver_was_forked(void);

/* Sets the thread's error to "cuda: " and the text, and is `status`. */
#define FAIL(status, ...) (plugin_fail(host, status, "cuda: " __VA_ARGS__), (status))

/* Sets the thread's error to the call and the driver's name for `result`, which is a failure. */
tenon_status driver_failure(CUresult result, const char *call);

static inline tenon_status checked(CUresult result, const char *call) {
    return result == CUDA_SUCCESS ? TENON_OK : driver_failure(result, call);
}

/* Logs a failure that nobody can be told of, and leaves the thread's error alone. Returns whether
 * the call succeeded. */
bool logged(CUresult result, const char *call);

/* A driver call as a status, and one in clean-up code as a bool. */
#define CALL(name, ...) checked(driver.name(__VA_ARGS__), "cu" #name)
#define CALL_QUIETLY(name, ...) logged(driver.name(__VA_ARGS__), "cu" #name)

#define RETURN_IF_FAILED(call)                                                                     \
    do {                                                                                           \
        tenon_status failure = (call);                                                             \
        if (failure != TENON_OK) {                                                                 \
            return failure;                                                                        \
        }                                                                                          \
    } while (0)

#endif
