#include "device.h"

#include "gpu.h"
#include "memory.h"
#include "ops.h"

static tenon_status count_gpus(void *ctx, int32_t *out) {
    (void)ctx;
    RETURN_IF_FAILED(start_driver());
    *out = driver.gpu_count < MAX_GPUS ? driver.gpu_count : MAX_GPUS;
    return TENON_OK;
}

static tenon_status describe(void *ctx, int32_t id, char *text, size_t size) {
    (void)ctx;
    return describe_gpu(id, text, size);
}

static tenon_status queue_copy(const gpu_scope *scope, tenon_span dst, tenon_span src,
                               size_t bytes) {
    CUdeviceptr to = (uintptr_t)dst.data + dst.offset;
    CUdeviceptr from = (uintptr_t)src.data + src.offset;
    if (src.device.device_type == kDLCPU) {
        return CALL(MemcpyHtoDAsync, to, (const void *)(uintptr_t)from, bytes, scope->stream);
    }
    if (dst.device.device_type == kDLCPU) {
        return CALL(MemcpyDtoHAsync, (void *)(uintptr_t)to, from, bytes, scope->stream);
    }
    if (src.device.device_id == dst.device.device_id) {
        return CALL(MemcpyDtoDAsync, to, from, bytes, scope->stream);
    }
    /* This form needs no peer access, which a pool's memory does not have. */
    gpu_state *source = NULL;
    RETURN_IF_FAILED(open_gpu(src.device.device_id, &source));
    return CALL(MemcpyPeerAsync, to, scope->gpu->context, from, source->context, bytes,
                scope->stream);
}

static tenon_status copy(void *ctx, tenon_span dst, tenon_span src, size_t bytes, void *stream) {
    (void)ctx;
    gpu_scope scope;
    DLDevice device = dst.device.device_type == kDLCPU ? src.device : dst.device;
    RETURN_IF_FAILED(enter_stream(device.device_id, stream, &scope));
    return leave_gpu(&scope, queue_copy(&scope, dst, src, bytes));
}

static tenon_status synchronize(void *ctx, int32_t id) {
    (void)ctx;
    gpu_scope scope;
    RETURN_IF_FAILED(enter_stream(id, NULL, &scope));
    RETURN_IF_FAILED(leave_gpu(&scope, checked(finish_all_work(&scope), "cuCtxSynchronize")));
    return report_bad_index(scope.gpu);
}

static tenon_status stream_create(void *ctx, int32_t id, void **out) {
    (void)ctx;
    gpu_scope scope;
    CUstream stream = NULL;
    RETURN_IF_FAILED(enter_gpu(id, NULL, &scope));
    RETURN_IF_FAILED(leave_gpu(&scope, CALL(StreamCreate, &stream, CU_STREAM_NON_BLOCKING)));
    *out = stream;
    return TENON_OK;
}

static tenon_status stream_destroy(void *ctx, int32_t id, void *stream) {
    (void)ctx;
    gpu_scope scope;
    if (!stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD) {
        return FAIL(TENON_INVALID, "a default stream cannot be destroyed");
    }
    RETURN_IF_FAILED(enter_gpu(id, stream, &scope));
    return leave_gpu(&scope, CALL(StreamDestroy, stream));
}

static tenon_status read_query(CUresult result, const char *call, int32_t *done) {
    *done = result == CUDA_SUCCESS;
    return result == CUDA_ERROR_NOT_READY ? TENON_OK : checked(result, call);
}

static tenon_status stream_query(void *ctx, int32_t id, void *stream, int32_t *idle) {
    (void)ctx;
    gpu_scope scope;
    /* The work may be another thread's, of which this thread's stream says nothing. */
    if (stream == CU_STREAM_PER_THREAD) {
        *idle = 0;
        return TENON_OK;
    }
    RETURN_IF_FAILED(enter_stream(id, stream, &scope));
    return leave_gpu(&scope, read_query(driver.StreamQuery(stream), "cuStreamQuery", idle));
}

/* A copy to the host ends in this, so the zeros of a bad `take` never arrive unannounced. */
static tenon_status stream_synchronize(void *ctx, int32_t id, void *stream) {
    (void)ctx;
    gpu_scope scope;
    const char *call = NULL;
    RETURN_IF_FAILED(enter_stream(id, stream, &scope));
    CUresult result = finish_stream(stream, &call);
    RETURN_IF_FAILED(leave_gpu(&scope, checked(result, call)));
    return report_bad_index(scope.gpu);
}

static tenon_status stream_wait(void *ctx, int32_t id, void *stream, void *event) {
    (void)ctx;
    gpu_scope scope;
    RETURN_IF_FAILED(enter_stream(id, stream, &scope));
    return leave_gpu(&scope, CALL(StreamWaitEvent, stream, event, CU_EVENT_WAIT_DEFAULT));
}

static tenon_status record_new_event(const gpu_scope *scope, unsigned flags, void **out) {
    CUevent event = NULL;
    /* The thread that releases holds waits on these, and should not spin while it does. */
    RETURN_IF_FAILED(CALL(EventCreate, &event, flags | CU_EVENT_BLOCKING_SYNC));
    tenon_status status = CALL(EventRecord, event, scope->stream);
    if (status == TENON_OK) {
        *out = event;
    } else {
        CALL_QUIETLY(EventDestroy, event);
    }
    return status;
}

static tenon_status event_record(void *ctx, int32_t id, void *stream, void **out) {
    (void)ctx;
    gpu_scope scope;
    RETURN_IF_FAILED(enter_stream(id, stream_for_any_thread(stream), &scope));
    return leave_gpu(&scope, record_new_event(&scope, CU_EVENT_DISABLE_TIMING, out));
}

static tenon_status event_record_timed(void *ctx, int32_t id, void *stream, void **out) {
    (void)ctx;
    gpu_scope scope;
    RETURN_IF_FAILED(enter_stream(id, stream_for_any_thread(stream), &scope));
    return leave_gpu(&scope, record_new_event(&scope, CU_EVENT_DEFAULT, out));
}

static tenon_status event_elapsed(void *ctx, int32_t id, void *start, void *end, double *seconds) {
    (void)ctx;
    gpu_scope scope;
    float milliseconds = 0;
    RETURN_IF_FAILED(enter_gpu(id, NULL, &scope));
    RETURN_IF_FAILED(leave_gpu(&scope, CALL(EventElapsedTime, &milliseconds, start, end)));
    *seconds = milliseconds / 1e3;
    return TENON_OK;
}

static tenon_status event_query(void *ctx, int32_t id, void *event, int32_t *done) {
    (void)ctx;
    gpu_scope scope;
    RETURN_IF_FAILED(enter_gpu(id, NULL, &scope));
    return leave_gpu(&scope, read_query(driver.EventQuery(event), "cuEventQuery", done));
}

static tenon_status event_wait(void *ctx, int32_t id, void *event) {
    (void)ctx;
    gpu_scope scope;
    RETURN_IF_FAILED(enter_gpu(id, NULL, &scope));
    return leave_gpu(&scope, CALL(EventSynchronize, event));
}

static void event_free(void *ctx, int32_t id, void *event) {
    (void)ctx;
    gpu_scope scope;
    if (enter_gpu_quietly(id, NULL, &scope)) {
        CALL_QUIETLY(EventDestroy, event);
        leave_gpu(&scope, TENON_OK);
    }
}

/* A stream shows that its GPU has a context, which Tenon may not have met yet. */
static int32_t stream_is_captured(void *ctx, int32_t id, void *stream) {
    (void)ctx;
    gpu_scope scope;
    if (stream && driver_is_running() && open_gpu(id, &scope.gpu) != TENON_OK) {
        return 0;
    }
    if (!enter_gpu_quietly(id, stream, &scope)) {
        return 0;
    }
    bool captured = is_captured(stream);
    leave_gpu(&scope, TENON_OK);
    return captured;
}

/* The owner of a hold may free memory or query an event as it is released, outside any scope. */
static void prepare_thread(void *ctx) {
    (void)ctx;
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    if (driver_is_running()) {
        CALL_QUIETLY(ThreadExchangeStreamCaptureMode, &mode);
    }
}

/* Unlike the call for one attribute, this succeeds for an address that the driver does not know. */
static tenon_status locate(void *ctx, const void *address, int32_t *id) {
    (void)ctx;
    unsigned is_managed = 0;
    int ordinal = 0;
    CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void *values[] = {&is_managed, &ordinal};
    if (driver_is_running()) {
        RETURN_IF_FAILED(CALL(PointerGetAttributes, 2, attributes, values, (uintptr_t)address));
    }
    *id = is_managed ? ordinal : *id;
    return TENON_OK;
}

tenon_status register_device(void) {
    tenon_device_def def = {
        .struct_size = sizeof def,
        .name = "cuda",
        .device_type = kDLCUDA,
        .count = count_gpus,
        .describe = describe,
        .copy = copy,
        .synchronize = synchronize,
        .stream_create = stream_create,
        .stream_destroy = stream_destroy,
        .stream_query = stream_query,
        .stream_synchronize = stream_synchronize,
        .stream_wait = stream_wait,
        .event_record = event_record,
        .event_query = event_query,
        .event_wait = event_wait,
        .event_free = event_free,
        .stream_is_captured = stream_is_captured,
        .prepare_thread = prepare_thread,
        .locate = locate,
        .event_record_timed = event_record_timed,
        .event_elapsed = event_elapsed,
    };
    return host->register_device(&def);
}
