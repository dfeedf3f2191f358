/* What every call goes through: the lock, the checks of state, and failures on demand. */
#include "generated.h"
#include "state.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

standin_machine machine = {
    .driver_version = 13000,
    .gpu_count = 2,
    .compute_capability = 90,
    .has_pools = 1,
    .memory_bytes = (uint64_t)8 << 30,
};
standin_counts counts;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t resumed = PTHREAD_COND_INITIALIZER;
static enum { UNSTARTED, STARTED, FORKED, SHUT_DOWN } phase;
static bool paused_now;
static const char *current_call;
static CUresult late_failure;

static struct {
    char call[64];
    int64_t skip;
    int64_t times;
    CUresult result;
    const char *hit;
} injection;

/* Lets a test give another process an older driver. */
__attribute__((constructor)) static void read_driver_version(void) {
    const char *version = getenv("STANDIN_DRIVER_VERSION");
    if (version) {
        machine.driver_version = (int)strtol(version, NULL, 10);
    }
}

static void print_misuse(const char *where, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

static void print_misuse(const char *where, const char *format, va_list arguments) {
    counts.misuses++;
    fprintf(stderr, "stand-in driver: misuse in %s: ", where);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

CUresult misuse(CUresult result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_misuse(current_call, format, arguments);
    va_end(arguments);
    return result;
}

void fault(CUresult result, const char *format, ...) {
    if (running_context->error == CUDA_SUCCESS) {
        running_context->error = result;
        va_list arguments;
        va_start(arguments, format);
        print_misuse(running_name, format, arguments);
        va_end(arguments);
    }
}

static CUresult injected_failure(const char *call) {
    if (injection.times == 0 || (injection.call[0] && strcmp(injection.call, call) != 0) ||
        injection.skip-- > 0) {
        return CUDA_SUCCESS;
    }
    injection.times--;
    injection.hit = call;
    return injection.result;
}

static CUresult check_state(int needs) {
    if (phase == SHUT_DOWN) {
        return CUDA_ERROR_DEINITIALIZED;
    }
    if ((needs & NEEDS_INIT) && phase != STARTED) {
        return misuse(CUDA_ERROR_NOT_INITIALIZED, "this process has not called cuInit");
    }
    if ((needs & NEEDS_CONTEXT) != NEEDS_CONTEXT) {
        return CUDA_SUCCESS;
    }
    return current_context() ? current_context()->error
                             : misuse(CUDA_ERROR_INVALID_CONTEXT, "no context is current");
}

CUresult begin_call(const char *call, int needs) {
    pthread_mutex_lock(&lock);
    counts.calls++;
    current_call = call;
    CUresult injected = injected_failure(call);
    late_failure = needs & RELEASES ? injected : CUDA_SUCCESS;
    CUresult result = injected != late_failure ? injected : check_state(needs);
    return result == CUDA_SUCCESS ? check_call_against_captures(call) : result;
}

CUresult end_call(CUresult result) {
    result = result == CUDA_SUCCESS ? late_failure : result;
    late_failure = CUDA_SUCCESS;
    pthread_mutex_unlock(&lock);
    return result;
}

void wait_while_paused(void) {
    while (paused_now) {
        pthread_cond_wait(&resumed, &lock);
    }
}

bool is_paused(void) {
    return paused_now;
}

static void shut_down(void) {
    pthread_mutex_lock(&lock);
    phase = SHUT_DOWN;
    pthread_mutex_unlock(&lock);
}

static void lock_for_fork(void) {
    pthread_mutex_lock(&lock);
}

static void unlock_in_parent(void) {
    pthread_mutex_unlock(&lock);
}

static void unlock_in_child(void) {
    phase = FORKED;
    pthread_mutex_unlock(&lock);
}

static CUresult initialise(unsigned flags) {
    if (flags != 0) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "the flags must be 0");
    }
    if (phase == FORKED) {
        return CUDA_ERROR_NOT_INITIALIZED;
    }
    if (machine.gpu_count == 0) {
        return CUDA_ERROR_NO_DEVICE;
    }
    if (phase == UNSTARTED) {
        phase = STARTED;
        /* Exit handlers that were registered earlier now find the driver gone. */
        atexit(shut_down);
        pthread_atfork(lock_for_fork, unlock_in_parent, unlock_in_child);
    }
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned Flags) {
    return DRIVER_CALL("cuInit", NEEDS_NOTHING, initialise(Flags));
}

CUresult cuDriverGetVersion(int *driverVersion) {
    return DRIVER_CALL("cuDriverGetVersion", NEEDS_NOTHING,
                       (*driverVersion = machine.driver_version, CUDA_SUCCESS));
}

CUresult cuGetErrorName(CUresult error, const char **pStr) {
#define NAME_OF(code)                                                                              \
    case code:                                                                                     \
        *pStr = #code;                                                                             \
        return CUDA_SUCCESS
    switch (error) {
        NAME_OF(CUDA_ERROR_INVALID_VALUE);
        NAME_OF(CUDA_ERROR_OUT_OF_MEMORY);
        NAME_OF(CUDA_ERROR_NOT_INITIALIZED);
        NAME_OF(CUDA_ERROR_DEINITIALIZED);
        NAME_OF(CUDA_ERROR_NO_DEVICE);
        NAME_OF(CUDA_ERROR_INVALID_DEVICE);
        NAME_OF(CUDA_ERROR_INVALID_IMAGE);
        NAME_OF(CUDA_ERROR_INVALID_CONTEXT);
        NAME_OF(CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
        NAME_OF(CUDA_ERROR_INVALID_HANDLE);
        NAME_OF(CUDA_ERROR_NOT_FOUND);
        NAME_OF(CUDA_ERROR_NOT_SUPPORTED);
        NAME_OF(CUDA_ERROR_ILLEGAL_ADDRESS);
        NAME_OF(CUDA_ERROR_MISALIGNED_ADDRESS);
        NAME_OF(CUDA_ERROR_LAUNCH_FAILED);
        NAME_OF(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
        NAME_OF(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
        NAME_OF(CUDA_ERROR_UNKNOWN);
    default:
        *pStr = NULL;
        return CUDA_ERROR_INVALID_VALUE;
    }
#undef NAME_OF
}

static CUresult find_call(const char *name, void **out, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *found) {
    if (version > machine.driver_version || flags != CU_GET_PROC_ADDRESS_LEGACY_STREAM) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "%s: version %d, flags %d", name, version,
                      (int)flags);
    }
    void *self = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    bool hidden = machine.missing_call && strcmp(name, machine.missing_call) == 0;
    *out = NULL;
    for (const call_info *call = driver_calls; call->name && !hidden; call++) {
        if (strcmp(call->name, name) != 0) {
            continue;
        }
        if (version < call->first || version >= call->end) {
            misuse(CUDA_SUCCESS, "version %d of %s has another signature", version, name);
        } else {
            *out = dlsym(self, call->symbol);
        }
    }
    dlclose(self);
    if (found) {
        *found = *out ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    }
    return CUDA_SUCCESS;
}

CUresult cuGetProcAddress(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *symbolStatus) {
    return DRIVER_CALL("cuGetProcAddress", NEEDS_NOTHING,
                       find_call(symbol, pfn, cudaVersion, flags, symbolStatus));
}

standin_machine *standin_settings(void) {
    return &machine;
}

standin_counts standin_count(void) {
    pthread_mutex_lock(&lock);
    standin_counts copy = counts;
    pthread_mutex_unlock(&lock);
    return copy;
}

void standin_fail(const char *call, int64_t skip, int64_t times, int result) {
    pthread_mutex_lock(&lock);
    snprintf(injection.call, sizeof injection.call, "%s", call ? call : "");
    injection.skip = skip;
    injection.times = times;
    injection.result = (CUresult)result;
    injection.hit = NULL;
    pthread_mutex_unlock(&lock);
}

const char *standin_failed_call(void) {
    pthread_mutex_lock(&lock);
    const char *call = injection.hit;
    pthread_mutex_unlock(&lock);
    return call;
}

void standin_pause(bool paused) {
    pthread_mutex_lock(&lock);
    paused_now = paused;
    pthread_cond_broadcast(&resumed);
    pthread_mutex_unlock(&lock);
}

void standin_break_gpu(int id, int result) {
    pthread_mutex_lock(&lock);
    contexts[id].error = (CUresult)result;
    pthread_mutex_unlock(&lock);
}

int standin_library_call(const char *call) {
    return DRIVER_CALL(call, NEEDS_CONTEXT, (counts.library_calls++, CUDA_SUCCESS));
}

void standin_library_misuse(const char *text) {
    DRIVER_CALL("a library", NEEDS_NOTHING, misuse(CUDA_SUCCESS, "%s", text));
}
