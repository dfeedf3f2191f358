#include "call/span.h"

#include "base/clock.h"
#include "call/device_time.h"

void span_begin(struct span *span, struct thread *thread, const char *op) {
    *span = (struct span){
        .thread = thread,
        .outer = thread->span,
        .key = {{op, "", thread->label ? thread->label : "", ""}, HOST, {0}, CALLS},
        .timing = {.thread_id = thread_id(thread), .ndim = -1},
    };
    thread->span = span;
    thread->op_name = op;
    span->timing.start = now_ns();
}

void span_place(struct span *span, DLDevice device, void *stream) {
    span->key.device = home_device(device);
    if (!span->on_device && span->key.device.device_type != kDLCPU) {
        span->timing.stream = stream;
        span->on_device = device_span_begin(span->key.device, stream,
                                            span->outer ? span->outer->on_device : NULL);
    }
}

/* An axis that is broadcast is read once. */
void span_count(struct span *span, const DLTensor *operand) {
    uint64_t bits = operand ? (uint64_t)operand->dtype.bits * operand->dtype.lanes : 0;
    for (int32_t axis = 0; bits && axis < operand->ndim; axis++) {
        bool is_broadcast = operand->strides && !operand->strides[axis] && operand->shape[axis];
        bits *= is_broadcast ? 1 : (uint64_t)operand->shape[axis];
    }
    span->timing.bytes += (int64_t)(bits / 8 % (UINT64_C(1) << 48));
}

void span_note_result(struct span *span, const DLTensor *result) {
    bool fits = result->ndim <= SHOWN_RANK;
    for (int32_t axis = 0; fits && axis < result->ndim; axis++) {
        fits = (uint64_t)result->shape[axis] <= INT32_MAX;
        span->timing.shape[axis] = (int32_t)result->shape[axis];
    }
    span->timing.ndim = (int8_t)(fits ? result->ndim : -1);
    span->key.dtype = span->key.dtype.bits ? span->key.dtype : result->dtype;
}

void span_note_decline(const struct span *span, const char *backend, const char *reason) {
    struct row_key key = span->key;
    key.kind = DECLINES;
    key.texts[ROW_BACKEND] = backend;
    key.texts[ROW_REASON] = *reason ? reason : "it gave no reason";
    profile_record(&key, &(struct timing){.start = now_ns(), .thread_id = span->timing.thread_id});
}

tenon_status span_end(struct span *span, tenon_status status) {
    struct timing *timing = &span->timing;
    timing->host_ns = timing->total_ns = now_ns() - timing->start;
    timing->own_ns = timing->host_ns - span->inner_ns;
    timing->live_bytes = LOAD(meter.live[meter_place(span->key.device)]);
    timing->has_failed = status != TENON_OK;
    span->thread->span = span->outer;
    span->thread->op_name = span->outer ? span->outer->key.texts[ROW_OP] : NULL;
    if (span->outer) {
        span->outer->inner_ns += timing->host_ns;
        span->outer->timing.has_inner_calls = true;
    }
    if (span->on_device) {
        device_span_end(span->on_device, &span->key, timing);
    } else {
        profile_record(&span->key, timing);
    }
    return status;
}
