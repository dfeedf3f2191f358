/* Devices, their primary contexts, and each thread's stack of contexts. */
#include "state.h"

#include <stdio.h>

enum { STACK_LIMIT = 8, PROCESSORS = 2 };

struct CUctx_st contexts[MOST_GPUS];

static _Thread_local CUcontext stack[STACK_LIMIT];
static _Thread_local int depth;

CUcontext current_context(void) {
    return depth > 0 ? stack[depth - 1] : NULL;
}

/* A handle differs from its ordinal, as nothing promises that they are equal. */
enum { FIRST_HANDLE = 100 };

static CUresult check_device(CUdevice device) {
    return device >= FIRST_HANDLE && device < FIRST_HANDLE + machine.gpu_count
               ? CUDA_SUCCESS
               : misuse(CUDA_ERROR_INVALID_DEVICE, "%d is no device", device);
}

CUresult cuDeviceGetCount(int *count) {
    return DRIVER_CALL("cuDeviceGetCount", NEEDS_INIT, (*count = machine.gpu_count, CUDA_SUCCESS));
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    return DRIVER_CALL("cuDeviceGet", NEEDS_INIT, check_device(*device = FIRST_HANDLE + ordinal));
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev) {
    return DRIVER_CALL(
        "cuDeviceGetName", NEEDS_INIT,
        (snprintf(name, len, "Stand-in GPU %d", dev - FIRST_HANDLE), check_device(dev)));
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev) {
    return DRIVER_CALL("cuDeviceTotalMem", NEEDS_INIT,
                       (*bytes = machine.memory_bytes, check_device(dev)));
}

static CUresult get_attribute(int *out, CUdevice_attribute attribute, CUdevice device) {
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
        *out = machine.compute_capability / 10;
        break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
        *out = machine.compute_capability % 10;
        break;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
        *out = PROCESSORS;
        break;
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED:
        *out = machine.has_pools;
        break;
    default:
        return misuse(CUDA_ERROR_INVALID_VALUE, "the stand-in lacks attribute %d", attribute);
    }
    return check_device(device);
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev) {
    return DRIVER_CALL("cuDeviceGetAttribute", NEEDS_INIT, get_attribute(pi, attrib, dev));
}

static CUresult retain(CUcontext *out, CUdevice device) {
    CUresult result = check_device(device);
    if (result == CUDA_SUCCESS) {
        *out = &contexts[device - FIRST_HANDLE];
        (*out)->id = device - FIRST_HANDLE;
        counts.contexts += (*out)->references++ == 0;
    }
    return result;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev) {
    return DRIVER_CALL("cuDevicePrimaryCtxRetain", NEEDS_INIT, retain(pctx, dev));
}

static CUresult release(CUdevice device) {
    if (check_device(device) != CUDA_SUCCESS || contexts[device - FIRST_HANDLE].references == 0) {
        return misuse(CUDA_ERROR_INVALID_CONTEXT, "the context was not retained");
    }
    counts.contexts -= --contexts[device - FIRST_HANDLE].references == 0;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice dev) {
    return DRIVER_CALL("cuDevicePrimaryCtxRelease", NEEDS_INIT | RELEASES, release(dev));
}

CUresult cuCtxGetCurrent(CUcontext *pctx) {
    return DRIVER_CALL("cuCtxGetCurrent", NEEDS_INIT, (*pctx = current_context(), CUDA_SUCCESS));
}

static CUresult push(CUcontext context) {
    if (context < contexts || context >= contexts + MOST_GPUS || context->references == 0) {
        return misuse(CUDA_ERROR_INVALID_CONTEXT, "that is no retained context");
    }
    if (depth == STACK_LIMIT) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "contexts are pushed and not popped");
    }
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext ctx) {
    return DRIVER_CALL("cuCtxPushCurrent", NEEDS_INIT, push(ctx));
}

static CUresult pop(CUcontext *out) {
    if (depth == 0) {
        return misuse(CUDA_ERROR_INVALID_CONTEXT, "no context is current");
    }
    *out = stack[--depth];
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *pctx) {
    return DRIVER_CALL("cuCtxPopCurrent", NEEDS_INIT | RELEASES, pop(pctx));
}
