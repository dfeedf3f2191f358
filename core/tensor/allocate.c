#include "tensor/allocate.h"

#include "registry/allocator.h"
#include "slots/slots.h"
#include "tensor/charge.h"
#include "tensor/framework.h"
#include "tensor/scratch.h"
#include "value/number.h"

ALWAYS_INLINE tenon_status give_block(struct thread *thread, const tenon_allocator *allocator,
                                      tenon_tensor *tensor, void *stream) {
    void *data;
    size_t bytes = compact_bytes(tensor);
    TRY(allocate_block(thread, allocator, tensor->dl.device, bytes, alignment_for(bytes), stream,
                       &data));
    tensor->allocator = allocator;
    tensor_place(tensor, data, 0);
    return TENON_OK;
}

__attribute__((noinline)) static tenon_status give_charged(struct thread *thread,
                                                           const tenon_allocator *allocator,
                                                           tenon_tensor *tensor, void *stream) {
    struct storage *storage = need_storage(tensor);
    if (!storage) {
        return TENON_NO_MEMORY;
    }
    storage->stream = stream;
    atomic_init(&storage->frees_in_order, !allocator->framework);
    struct receipt *receipt;
    TRY(receipt_make(thread, tensor->dl.device, compact_bytes(tensor), &receipt));
    thread->charged_allocations++;
    tenon_status status = allocator->framework ? framework_allocate(thread, allocator, tensor)
                                               : give_block(thread, allocator, tensor, stream);
    thread->charged_allocations--;
    if (status != TENON_OK) {
        meter_redeem(receipt);
        return status;
    }
    storage->receipt = receipt;
    charge_settle(thread, tensor->dl.device.device_type, receipt->charge);
    return TENON_OK;
}

ALWAYS_INLINE tenon_status give_memory(struct thread *thread, const tenon_allocator *allocator,
                                       tenon_tensor *tensor) {
    DLDevice device = tensor->dl.device;
    if (UNLIKELY(!allocator)) {
        explain_no_default("allocator", device.device_type);
        return TENON_NOT_FOUND;
    }
    if (UNLIKELY(!tensor->count)) {
        tensor_place(tensor, NULL, 0);
        return TENON_OK;
    }
    void *stream = effective_stream(thread, device);
    if (UNLIKELY(stream || allocator->framework || !is_on_host(tensor) || meter_is_on())) {
        return give_charged(thread, allocator, tensor, stream);
    }
    TRY(give_block(thread, allocator, tensor, NULL));
    meter_count(thread, (int64_t)compact_bytes(tensor));
    return TENON_OK;
}

static tenon_status hand_over(tenon_status status, tenon_tensor *tensor, tenon_tensor **out) {
    if (UNLIKELY(status != TENON_OK)) {
        tensor_free(NULL, tensor);
        return status;
    }
    *out = tensor;
    return TENON_OK;
}

tenon_status tensor_allocate_from(struct context context, const tenon_allocator *allocator,
                                  const char *who, const DLTensor *model, uint64_t flags,
                                  tenon_tensor **out) {
    tenon_tensor *tensor;
    TRY(tensor_describe(who, model, flags, &tensor));
    /* An allocator that is registered for pinned or managed memory is asked in those terms. */
    tensor->dl.device = model->device;
    tensor->renamed = false;
    return hand_over(give_memory(context.thread, allocator, tensor), tensor, out);
}

tenon_status tensor_allocate(struct context context, const char *who, const DLTensor *model,
                             uint64_t flags, tenon_tensor **out) {
    struct driver *driver;
    TRY(device_open(model->device, &driver));
    return tensor_allocate_from(context, effective_allocator(context, model->device.device_type),
                                who, model, flags, out);
}

ALWAYS_INLINE tenon_status allocate_plain(struct context context, DLDataType dtype, int32_t ndim,
                                          const int64_t *shape, tenon_tensor **out) {
    const tenon_allocator *allocator = effective_allocator(context, kDLCPU);
    tenon_tensor *tensor = LIKELY(allocator && !allocator->framework &&
                                  !effective_stream(context.thread, HOST) && !meter_is_on())
                               ? plain_describe(context.thread, dtype, ndim, shape, NULL, false)
                               : NULL;
    if (UNLIKELY(!tensor)) {
        return TENON_OK;
    }
    size_t bytes = (size_t)tensor->count * (dtype.bits / 8);
    tensor->allocator = allocator;
    tenon_status status = allocate_block(context.thread, allocator, HOST, bytes,
                                         alignment_for(bytes), NULL, &tensor->dl.data);
    if (LIKELY(status == TENON_OK)) {
        meter_count(context.thread, (int64_t)bytes);
    }
    return hand_over(status, tensor, out);
}

tenon_status tensor_allocate_plain(struct context context, DLDataType dtype, int32_t ndim,
                                   const int64_t *shape, tenon_tensor **out) {
    return allocate_plain(context, dtype, ndim, shape, out);
}

static tenon_status give_heap_memory(tenon_tensor *tensor) {
    void *data = need_storage(tensor) ? scratch_acquire(compact_bytes(tensor)) : NULL;
    if (!data) {
        return TENON_NO_MEMORY;
    }
    tensor->storage->hold = (tenon_hold){scratch_release, data};
    tensor_place(tensor, data, 0);
    return TENON_OK;
}

tenon_status tensor_allocate_private(struct context context, const DLTensor *model, uint64_t flags,
                                     tenon_tensor **out) {
    DLTensor row_major = *model;
    row_major.strides = NULL;
    tenon_tensor *tensor;
    TRY(tensor_describe("a temporary", &row_major,
                        flags & DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED, &tensor));
    /* It comes from the default allocator, in whose statistics it shows. Where there is none, the
     * host has the heap, and a device only the slot. */
    DLDeviceType type = model->device.device_type;
    const tenon_allocator *allocator = context.config->types[type].allocator;
    if (!allocator && is_on_host(tensor)) {
        return hand_over(give_heap_memory(tensor), tensor, out);
    }
    allocator = allocator ? allocator : effective_allocator(context, type);
    return hand_over(give_memory(context.thread, allocator, tensor), tensor, out);
}

__attribute__((noinline)) static tenon_status empty_any(DLDevice device, DLDataType dtype,
                                                        int32_t ndim, const int64_t *shape,
                                                        tenon_tensor **out) {
    struct context context;
    TRY(need_context(&context));
    DLTensor model = {.device = device, .ndim = ndim, .dtype = dtype, .shape = (int64_t *)shape};
    return tensor_allocate(context, "tenon_empty", &model, 0, out);
}

tenon_status tenon_empty(DLDevice device, DLDataType dtype, int32_t ndim, const int64_t *shape,
                         tenon_tensor **out) {
    if (UNLIKELY(!out)) {
        return fail_null("tenon_empty", "out");
    }
    *out = NULL;
    struct context context = context_if_any();
    if (LIKELY(context.thread && context.config && same_device(device, HOST))) {
        TRY(allocate_plain(context, dtype, ndim, shape, out));
    }
    return LIKELY(*out) ? TENON_OK : empty_any(device, dtype, ndim, shape, out);
}
