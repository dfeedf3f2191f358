/* Host buffers in and out. A buffer first becomes a tensor that owns its hold; from then on
 * reference counts release the hold once, whichever shard fails and however many replicas read it.
 */
#include "call/span.h"
#include "call/transfer.h"
#include "tensor/allocate.h"
#include "tensor/layout.h"

/* Profiles show it as the op `name`. */
static tenon_status transfer_as(const char *name, struct context context, const tenon_tensor *src,
                                const tenon_tensor *dst, bool wait) {
    if (LIKELY(!is_profiling())) {
        return transfer(context, src, dst, wait);
    }
    DLDevice device = is_on_host(src) ? dst->dl.device : src->dl.device;
    struct span span;
    span_begin(&span, context.thread, name);
    span_place(&span, device, effective_stream(context.thread, device));
    span_count(&span, &src->dl);
    span_note_result(&span, &dst->dl);
    return span_end(&span, transfer(context, src, dst, wait));
}

static tenon_status wrap_host(const char *who, const DLTensor *view, uint64_t flags,
                              tenon_hold hold, tenon_tensor **out) {
    TRY(tensor_wrap(who, view, flags, hold, out));
    if (is_on_host(*out)) {
        return TENON_OK;
    }
    record_error("%s: the buffer is on %s, not on the host", who, device_text(view->device).text);
    release_quietly(*out);
    *out = NULL;
    return TENON_INVALID;
}

static tenon_status wrap_buffer(const char *who, const DLTensor *view, tenon_hold hold,
                                tenon_host_mode mode, tenon_tensor **out) {
    return wrap_host(who, view, mode == TENON_SHARE_WRITABLE ? 0 : DLPACK_FLAG_BITMASK_READ_ONLY,
                     hold, out);
}

/* On failure `*out` may hold a tensor, which the caller releases. */
static tenon_status make_shard(const char *who, tenon_tensor *buffer, tenon_host_mode mode,
                               DLDevice device, tenon_tensor **out) {
    if (mode < TENON_COPY_NOW || mode > TENON_SHARE_WRITABLE) {
        return FAIL(TENON_INVALID, "%s: %d is not a tenon_host_mode", who, mode);
    }
    if (mode == TENON_SHARE_WRITABLE && device.device_type != kDLCPU) {
        return FAIL(TENON_INVALID, "%s: host memory cannot be shared writable with %s", who,
                    device_text(device).text);
    }
    struct context context;
    struct driver *driver;
    TRY(device_need_driver(device, &driver));
    if (!driver && (mode == TENON_SHARE_READONLY || mode == TENON_SHARE_WRITABLE)) {
        *out = tenon_retain(buffer);
        return TENON_OK;
    }
    if (buffer->dl.dtype.code == kDLOpaqueHandle) {
        return fail_opaque(who);
    }
    TRY(need_context(&context));
    DLTensor model = buffer->dl;
    model.device = device;
    model.strides = NULL;
    TRY(tensor_allocate(context, who, &model, 0, out));
    return transfer_as("from_host", context, buffer, *out, mode == TENON_COPY_NOW);
}

tenon_status tenon_from_host(const DLTensor *view, tenon_hold hold, tenon_host_mode mode,
                             DLDevice device, tenon_tensor **out) {
    tenon_host_buffer buffer = {view, hold, &(int32_t){0}, 1};
    return tenon_from_host_shards(&buffer, 1, mode, &device, 1, out);
}

/* Marks each shard's place in `out` as it goes, and clears them all again. */
static tenon_status check_shards(const char *who, const tenon_host_buffer *buffers,
                                 int32_t buffer_count, tenon_host_mode mode, int32_t shard_count,
                                 tenon_tensor **out) {
    tenon_status status = TENON_OK;
    for (int32_t i = 0; status == TENON_OK && i < buffer_count; i++) {
        const tenon_host_buffer *buffer = &buffers[i];
        if (!buffer->shards || buffer->shard_count < 1) {
            status = FAIL(TENON_INVALID, "%s: buffer %d names no shard", who, i);
        } else if (buffer->shard_count > 1 && mode == TENON_SHARE_WRITABLE) {
            status = FAIL(TENON_INVALID,
                          "%s: buffer %d has replicas, which cannot be shared writable", who, i);
        }
        for (int32_t j = 0; status == TENON_OK && j < buffer->shard_count; j++) {
            int32_t shard = buffer->shards[j];
            if (shard < 0 || shard >= shard_count) {
                status = FAIL(TENON_INVALID, "%s: shard %d is out of range for %d shards", who,
                              shard, shard_count);
            } else if (out[shard]) {
                status = FAIL(TENON_INVALID, "%s: shard %d is repeated", who, shard);
            } else {
                out[shard] = (tenon_tensor *)out;
            }
        }
    }
    for (int32_t shard = 0; shard < shard_count; shard++) {
        if (status == TENON_OK && !out[shard]) {
            status = FAIL(TENON_INVALID, "%s: shard %d is missing: no buffer names it", who, shard);
        }
        out[shard] = NULL;
    }
    return status;
}

/* Consumes the buffer's hold. */
static tenon_status distribute(const char *who, const tenon_host_buffer *buffer,
                               tenon_host_mode mode, const DLDevice *devices, tenon_tensor **out) {
    tenon_tensor *whole;
    TRY(wrap_buffer(who, buffer->view, buffer->hold, mode, &whole));
    tenon_status status = TENON_OK;
    for (int32_t i = 0; status == TENON_OK && i < buffer->shard_count; i++) {
        int32_t shard = buffer->shards[i];
        status = make_shard(who, whole, mode, devices[shard], &out[shard]);
    }
    return release_after(status, whole);
}

tenon_status tenon_from_host_shards(const tenon_host_buffer *buffers, int32_t buffer_count,
                                    tenon_host_mode mode, const DLDevice *devices,
                                    int32_t shard_count, tenon_tensor **out) {
    const char *who = shard_count == 1 ? "tenon_from_host" : "tenon_from_host_shards";
    for (int32_t shard = 0; out && shard < shard_count; shard++) {
        out[shard] = NULL;
    }
    tenon_status status;
    if (buffer_count < 0 || shard_count < 0) {
        status =
            FAIL(TENON_INVALID, "%s: got %d buffers and %d shards", who, buffer_count, shard_count);
    } else if ((buffer_count && !buffers) || (shard_count && (!devices || !out))) {
        status = fail_null(who, "an argument");
    } else {
        status = check_shards(who, buffers, buffer_count, mode, shard_count, out);
    }
    for (int32_t i = 0; buffers && i < buffer_count; i++) {
        if (status == TENON_OK) {
            status = distribute(who, &buffers[i], mode, devices, out);
        } else {
            drop_hold_quietly(buffers[i].hold);
        }
    }
    for (int32_t shard = 0; status != TENON_OK && out && shard < shard_count; shard++) {
        release_quietly(out[shard]);
        out[shard] = NULL;
    }
    return status;
}

static tenon_status fill_host(const char *who, const tenon_tensor *src, const tenon_tensor *dst) {
    if (!same_dtype(src->dl.dtype, dst->dl.dtype) || !same_shape(&src->dl, &dst->dl)) {
        return FAIL(TENON_INVALID,
                    "%s: the tensor has the dtype %s and shape %s, and the destination %s and %s",
                    who, dtype_text(src->dl.dtype).text,
                    shape_text(src->dl.ndim, src->dl.shape).text, dtype_text(dst->dl.dtype).text,
                    shape_text(dst->dl.ndim, dst->dl.shape).text);
    }
    if (src->dl.dtype.code == kDLOpaqueHandle) {
        return fail_opaque(who);
    }
    struct context context;
    struct driver *driver;
    TRY(check_writable(who, dst));
    TRY(need_context(&context));
    TRY(device_need_driver(src->dl.device, &driver));
    if (!ranges_meet(src, dst)) {
        return transfer_as("to_host", context, src, dst, true);
    }
    tenon_tensor *copy;
    TRY(transfer_to_private(context, src, &copy));
    return release_after(transfer_as("to_host", context, copy, dst, true), copy);
}

tenon_status tenon_to_host(const tenon_tensor *tensor, const DLTensor *dst) {
    const char *who = "tenon_to_host";
    if (!tensor) {
        return fail_null(who, "the tensor");
    }
    tenon_tensor *target;
    TRY(wrap_host(who, dst, tensor->flags & DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED,
                  (tenon_hold){NULL, NULL}, &target));
    return release_after(fill_host(who, tensor, target), target);
}
