/* A driver moves only runs of bytes. Where either side has other strides, the data goes through a
 * compact staging tensor on that side, in pieces, so that staging stays small beside the operands.
 */
#include "call/transfer.h"

#include "base/float_mode.h"
#include "call/dispatch.h"
#include "tensor/allocate.h"
#include "tensor/layout.h"
#include "tensor/pending.h"

enum { LARGEST_PIECE = 4 << 20 };

static tenon_status queue_for(struct context context, DLDevice device, struct queue *queue) {
    *queue = (struct queue){NULL, device.device_id, effective_stream(context.thread, device)};
    return device_need_driver(device, &queue->driver);
}

static tenon_status reserve_both(const tenon_tensor *src, const tenon_tensor *dst,
                                 struct queue queue) {
    TRY(pending_reserve(src, queue));
    return pending_reserve(dst, queue);
}

static tenon_span span_at(const tenon_tensor *tensor, int64_t bytes) {
    const DLTensor *dl = &tensor->dl;
    return has_addresses(dl->device)
               ? (tenon_span){dl->device, (char *)dl->data + bytes, 0}
               : (tenon_span){dl->device, dl->data, dl->byte_offset + (uint64_t)bytes};
}

static tenon_status copy_bytes(struct queue queue, tenon_span dst, tenon_span src, size_t bytes) {
    if (!queue.driver) {
        memmove(dst.data, src.data, bytes);
        return TENON_OK;
    }
    uint32_t mark = error_mark();
    return DRIVE(queue.driver, mark, copy, dst, src, bytes, queue.stream);
}

/* The slow way, for what no backend can copy: each contiguous run by itself. */
static tenon_status copy_runs(struct queue queue, const tenon_tensor *src,
                              const tenon_tensor *dst) {
    const int64_t *shape = src->dl.shape;
    int64_t size = src->element_bits / 8;
    int64_t run = 1;
    int32_t outer = src->dl.ndim;
    while (outer > 0 && (shape[outer - 1] == 1 || (src->dl.strides[outer - 1] == run &&
                                                   dst->dl.strides[outer - 1] == run))) {
        run *= shape[--outer];
    }
    for (int64_t index = 0; index < src->count / run; index++) {
        int64_t from = 0;
        int64_t to = 0;
        int64_t rest = index;
        for (int32_t axis = outer - 1; axis >= 0; rest /= shape[axis--]) {
            from += rest % shape[axis] * src->dl.strides[axis];
            to += rest % shape[axis] * dst->dl.strides[axis];
        }
        TRY(copy_bytes(queue, span_at(dst, to * size), span_at(src, from * size),
                       (size_t)(run * size)));
    }
    return TENON_OK;
}

static bool is_one_run(const tenon_tensor *src, const tenon_tensor *dst) {
    return is_dense(dst) && same_steps(&src->dl, &dst->dl);
}

/* Any backend may do it, chosen or not, since the user asked for no op. */
static tenon_status copy_by_kernel(struct context context, struct queue queue,
                                   const tenon_tensor *src, const tenon_tensor *dst) {
    if (!kernels_can_copy(src) || !kernels_can_copy(dst)) {
        return TENON_UNSUPPORTED;
    }
    struct tenon_turn turn = {
        .op = &builtin_ops[OP_COPY], .dtype = src->dl.dtype, .asks_all = true};
    tenon_kernel_args args = {
        .struct_size = sizeof args,
        .op = turn.op->info.name,
        .turn = &turn,
        .inputs = (const DLTensor *[]){&src->dl},
        .outputs = (const DLTensor *[]){&dst->dl},
        .input_count = 1,
        .output_count = 1,
        .stream = queue.stream,
        .flat_count = is_one_run(src, dst) ? dst->count : 0,
        .threads = effective_threads(context),
    };
    GUARD_FLOAT_STATE();
    uint32_t mark = error_mark();
    tenon_status status = dispatch_in_turn(context, &args);
    if (status == TENON_UNSUPPORTED) {
        error_take_back(mark);
    }
    return status;
}

static tenon_status copy_within_device(struct context context, const tenon_tensor *src,
                                       const tenon_tensor *dst) {
    struct queue queue;
    TRY(queue_for(context, dst->dl.device, &queue));
    TRY(reserve_both(src, dst, queue));
    tenon_status status = copy_by_kernel(context, queue, src, dst);
    if (status == TENON_UNSUPPORTED) {
        status = is_one_run(src, dst)
                     ? copy_bytes(queue, span_at(dst, 0), span_at(src, 0), compact_bytes(src))
                     : copy_runs(queue, src, dst);
    }
    pending_stamp(src, queue);
    pending_stamp(dst, queue);
    return status;
}

/* Moves one run between the host and a device, or between two devices of one type. */
static tenon_status move_run(struct context context, const tenon_tensor *src,
                             const tenon_tensor *dst, bool wait) {
    struct queue from;
    struct queue to;
    TRY(queue_for(context, src->dl.device, &from));
    TRY(queue_for(context, dst->dl.device, &to));
    struct queue queue = to.driver ? to : from;
    bool between_devices = from.driver && to.driver;
    if (!between_devices && (wait || !to.driver)) {
        TRY(copy_bytes(queue, span_at(dst, 0), span_at(src, 0), compact_bytes(src)));
        return queue_drain(queue);
    }
    TRY(reserve_both(src, dst, queue));
    /* The copy comes after the source's earlier work, and before its later work. */
    TRY(between_devices ? queue_order(from, to) : TENON_OK);
    tenon_status status = copy_bytes(queue, span_at(dst, 0), span_at(src, 0), compact_bytes(src));
    pending_stamp(src, queue);
    pending_stamp(dst, queue);
    return status == TENON_OK && between_devices ? queue_order(to, from) : status;
}

static bool one_driver_reaches(const tenon_tensor *src, const tenon_tensor *dst) {
    return is_on_host(src) || is_on_host(dst) ||
           src->dl.device.device_type == dst->dl.device.device_type;
}

/* Takes a piece one step nearer: compact on its own device, to the host, or to the target's. */
static tenon_status stage(struct context context, const tenon_tensor *src, const tenon_tensor *dst,
                          bool wait) {
    DLTensor model = src->dl;
    if (src->row_major) {
        model.device = one_driver_reaches(src, dst) ? dst->dl.device : HOST;
    }
    tenon_tensor *staging;
    TRY(tensor_allocate_private(context, &model, src->flags, &staging));
    tenon_status status = transfer(context, src, staging, wait);
    if (status == TENON_OK) {
        status = transfer(context, staging, dst, wait);
    }
    /* The last step of this copy from the host ran on the device, and is only queued so far. */
    if (status == TENON_OK && wait && is_on_host(src) && !is_on_host(staging)) {
        struct queue queue;
        status = queue_for(context, dst->dl.device, &queue);
        status = status == TENON_OK ? queue_drain(queue) : status;
    }
    return release_after(status, staging);
}

static tenon_status transfer_part(struct context context, const tenon_tensor *src,
                                  const tenon_tensor *dst, int32_t axis, int64_t start,
                                  int64_t stop, bool wait) {
    tenon_tensor *from;
    tenon_tensor *to;
    TRY(tenon_slice(src, axis, start, stop, 1, &from));
    tenon_status status = tenon_slice(dst, axis, start, stop, 1, &to);
    if (status == TENON_OK) {
        status = release_after(transfer(context, from, to, wait), to);
    }
    return release_after(status, from);
}

tenon_status transfer(struct context context, const tenon_tensor *src, const tenon_tensor *dst,
                      bool wait) {
    if (!src->count) {
        return TENON_OK;
    }
    if (src->element_bits != dst->element_bits ||
        (src->element_bits % 8 && !(src->row_major && dst->row_major))) {
        return FAIL(TENON_UNSUPPORTED,
                    "copy: packed %s elements can be copied only between row-major, packed tensors",
                    dtype_text(src->dl.dtype).text);
    }
    if (same_device(src->dl.device, dst->dl.device)) {
        return copy_within_device(context, src, dst);
    }
    if (one_driver_reaches(src, dst) && is_one_run(src, dst)) {
        return move_run(context, src, dst, wait);
    }
    if (compact_bytes(src) <= LARGEST_PIECE || src->element_bits % 8) {
        return stage(context, src, dst, wait);
    }
    int32_t axis = 0;
    while (src->dl.shape[axis] == 1) {
        axis++;
    }
    int64_t half = src->dl.shape[axis] / 2;
    TRY(transfer_part(context, src, dst, axis, 0, half, wait));
    return transfer_part(context, src, dst, axis, half, INT64_MAX, wait);
}

tenon_status transfer_to_private(struct context context, const tenon_tensor *src,
                                 tenon_tensor **out) {
    struct driver *driver;
    TRY(device_need_driver(src->dl.device, &driver));
    tenon_tensor *copy;
    TRY(tensor_allocate_private(context, &src->dl, src->flags, &copy));
    tenon_status status = transfer(context, src, copy, true);
    if (status != TENON_OK) {
        return release_after(status, copy);
    }
    *out = copy;
    return TENON_OK;
}
