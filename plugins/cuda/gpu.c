#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>

#define CARD_NAME_SIZE 128

static _Atomic(gpu_state *) gpus[MAX_GPUS];

static tenon_status find_card(int32_t id, CUdevice *card, int *major, int *minor) {
    RETURN_IF_FAILED(start_driver());
    int count = driver.gpu_count < MAX_GPUS ? driver.gpu_count : MAX_GPUS;
    if (id < 0 || id >= count) {
        return FAIL(TENON_INVALID, "there is no cuda:%d; the last GPU is cuda:%d", id, count - 1);
    }
    RETURN_IF_FAILED(CALL(DeviceGet, card, id));
    RETURN_IF_FAILED(
        CALL(DeviceGetAttribute, major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, *card));
    return CALL(DeviceGetAttribute, minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, *card);
}

tenon_status describe_gpu(int32_t id, char *text, size_t size) {
    CUdevice card = 0;
    int major = 0;
    int minor = 0;
    size_t bytes = 0;
    char name[CARD_NAME_SIZE] = "";
    RETURN_IF_FAILED(find_card(id, &card, &major, &minor));
    RETURN_IF_FAILED(CALL(DeviceGetName, name, sizeof name - 1, card));
    RETURN_IF_FAILED(CALL(DeviceTotalMem, &bytes, card));
    snprintf(text, size, "%s, %zu MiB, compute capability %d.%d%s, driver for CUDA %d.%d", name,
             bytes >> 20, major, minor, major * 10 + minor < PTX_ARCHITECTURE ? " (too old)" : "",
             driver.version / 1000, driver.version % 1000 / 10);
    return TENON_OK;
}

/* The context is never released, since tensors may outlive every other part of the process. */
static tenon_status retain_context(gpu_state *gpu) {
    CUdevice card = 0;
    int major = 0;
    int minor = 0;
    int has_pools = 0;
    RETURN_IF_FAILED(find_card(gpu->id, &card, &major, &minor));
    if (major * 10 + minor < PTX_ARCHITECTURE) {
        return FAIL(TENON_DEVICE,
                    "cuda:%d has compute capability %d.%d, and the kernels need %d.%d or later",
                    gpu->id, major, minor, PTX_ARCHITECTURE / 10, PTX_ARCHITECTURE % 10);
    }
    RETURN_IF_FAILED(CALL(DeviceGetAttribute, &gpu->processor_count,
                          CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, card));
    RETURN_IF_FAILED(
        CALL(DeviceGetAttribute, &has_pools, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, card));
    gpu->has_pools = has_pools != 0;
    return CALL(DevicePrimaryCtxRetain, &gpu->context, card);
}

gpu_state *gpu_in_use(int32_t id) {
    return driver_is_running() && id >= 0 && id < MAX_GPUS ? atomic_load(&gpus[id]) : NULL;
}

tenon_status open_gpu(int32_t id, gpu_state **out) {
    *out = gpu_in_use(id);
    if (*out) {
        return TENON_OK;
    }
    gpu_state *gpu = calloc(1, sizeof *gpu);
    if (!gpu) {
        return FAIL(TENON_NO_MEMORY, "no host memory for the state of cuda:%d", id);
    }
    gpu->id = id;
    tenon_status status = retain_context(gpu);
    if (status == TENON_OK && atomic_compare_exchange_strong(&gpus[id], out, gpu)) {
        *out = gpu;
    } else {
        free(gpu);
    }
    return status;
}

static CUresult push_context(gpu_scope *scope, const char **call) {
    CUcontext current = NULL;
    *call = "cuCtxGetCurrent";
    CUresult result = driver.CtxGetCurrent(&current);
    scope->pushed = current != scope->gpu->context;
    if (result == CUDA_SUCCESS && scope->pushed) {
        *call = "cuCtxPushCurrent";
        result = driver.CtxPushCurrent(scope->gpu->context);
    }
    return result;
}

static void pop_context(const gpu_scope *scope) {
    CUcontext popped = NULL;
    if (scope->pushed) {
        CALL_QUIETLY(CtxPopCurrent, &popped);
    }
}

static CUresult make_current(gpu_scope *scope, const char **call) {
    CUresult result = push_context(scope, call);
    if (result != CUDA_SUCCESS) {
        return result;
    }
    *call = "cuThreadExchangeStreamCaptureMode";
    scope->callers_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    result = driver.ThreadExchangeStreamCaptureMode(&scope->callers_mode);
    if (result != CUDA_SUCCESS) {
        pop_context(scope);
    }
    return result;
}

tenon_status enter_gpu(int32_t id, void *stream, gpu_scope *scope) {
    const char *call = NULL;
    scope->stream = stream;
    RETURN_IF_FAILED(open_gpu(id, &scope->gpu));
    CUresult result = make_current(scope, &call);
    return checked(result, call);
}

bool enter_gpu_quietly(int32_t id, void *stream, gpu_scope *scope) {
    const char *call = NULL;
    scope->stream = stream;
    scope->gpu = gpu_in_use(id);
    if (!scope->gpu) {
        return false;
    }
    /* Giving up would leak whatever is being freed, so a failure gets a second try. */
    for (int tries = 0; tries < 2; tries++) {
        CUresult result = make_current(scope, &call);
        if (logged(result, call)) {
            return true;
        }
    }
    return false;
}

/* Any other failure is left for the call that uses the stream to report. */
bool is_captured(CUstream stream) {
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    CUresult result = driver.StreamIsCapturing(stream_for_any_thread(stream), &status);
    return result == CUDA_SUCCESS ? status != CU_STREAM_CAPTURE_STATUS_NONE
                                  : result == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
}

tenon_status enter_stream(int32_t id, void *stream, gpu_scope *scope) {
    RETURN_IF_FAILED(enter_gpu(id, stream, scope));
    if (!is_captured(stream)) {
        return TENON_OK;
    }
    leave_gpu(scope, TENON_OK);
    return FAIL(TENON_DEVICE,
                "a CUDA graph is being captured on this stream of cuda:%d, or on one that it waits "
                "for, and Tenon's work cannot be part of a graph; do it outside the capture, or on "
                "a stream from tenon_stream_create",
                id);
}

CUresult finish_stream(CUstream stream, const char **call) {
    *call = "cuStreamSynchronize";
    if (stream != CU_STREAM_PER_THREAD) {
        return driver.StreamSynchronize(stream);
    }
    /* Only work on the legacy stream is promised to wait for the other default streams. */
    CUevent event = NULL;
    *call = "cuEventCreate";
    CUresult result = driver.EventCreate(&event, CU_EVENT_DISABLE_TIMING);
    if (result != CUDA_SUCCESS) {
        return result;
    }
    *call = "cuEventRecord";
    result = driver.EventRecord(event, CU_STREAM_LEGACY);
    if (result == CUDA_SUCCESS) {
        *call = "cuEventSynchronize";
        result = driver.EventSynchronize(event);
    }
    CALL_QUIETLY(EventDestroy, event);
    return result;
}

tenon_status leave_gpu(const gpu_scope *scope, tenon_status status) {
    CUstreamCaptureMode mode = scope->callers_mode;
    if (mode != CU_STREAM_CAPTURE_MODE_RELAXED) {
        CALL_QUIETLY(ThreadExchangeStreamCaptureMode, &mode);
    }
    pop_context(scope);
    return status;
}
