/* Describing tensors, and counting their references. */
#include "tensor/tensor.h"

#include "registry/allocator.h"
#include "tensor/pending.h"
#include "value/number.h"

enum { KEPT_FLAGS = DLPACK_FLAG_BITMASK_READ_ONLY | DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED };

/* Strides that address nothing may be anything. Beyond this one, kernels could overflow on them. */
#define LARGEST_IDLE_STRIDE (INT64_C(1) << 40)

COLD static tenon_status fail_shape(const char *who, const DLTensor *view, const char *problem) {
    return FAIL(TENON_INVALID, "%s: the shape %s of %s %s", who,
                shape_text(view->ndim, view->shape).text, dtype_text(view->dtype).text, problem);
}

COLD static tenon_status fail_description(const char *who, const DLTensor *view) {
    if (view->ndim < 0 || view->ndim > TENON_MAX_RANK) {
        return FAIL(TENON_INVALID, "%s: the rank is %d, and must be 0 to %d", who, view->ndim,
                    TENON_MAX_RANK);
    }
    if (view->ndim && !view->shape) {
        return FAIL(TENON_INVALID, "%s: the rank is %d, and the shape is NULL", who, view->ndim);
    }
    return FAIL(TENON_INVALID, "%s: the dtype %s has no bits or no lanes", who,
                dtype_text(view->dtype).text);
}

/* Takes over strides that are not simply the row-major ones. False if they reach too far. */
static bool adopt_strides(tenon_tensor *tensor, const int64_t *strides) {
    const DLTensor *dl = &tensor->dl;
    int64_t reach = 1;
    for (int32_t axis = 0; axis < dl->ndim; axis++) {
        int64_t stride = strides[axis];
        if (dl->shape[axis] <= 1 || !tensor->count) {
            bool modest = stride >= -LARGEST_IDLE_STRIDE && stride <= LARGEST_IDLE_STRIDE;
            dl->strides[axis] = modest ? stride : dl->strides[axis];
            continue;
        }
        int64_t span;
        if (stride == INT64_MIN ||
            __builtin_mul_overflow(llabs(stride), dl->shape[axis] - 1, &span) ||
            __builtin_add_overflow(reach, span, &reach)) {
            return false;
        }
        tensor->row_major = tensor->row_major && stride == dl->strides[axis];
        dl->strides[axis] = stride;
    }
    return !__builtin_mul_overflow(reach, (int64_t)(tensor->element_bits + 7) / 8, &reach);
}

struct storage *need_storage(tenon_tensor *tensor) {
    struct storage *storage = tensor->storage;
    if (storage) {
        return storage;
    }
    struct storage *fresh = take_spare(thread_if_any(), SPARE_STORAGE, sizeof *fresh);
    if (!fresh) {
        fail_no_memory("a tensor");
    } else if (!atomic_compare_exchange_strong(&tensor->storage, &storage,
                                               storage_start(fresh, false))) {
        free(fresh);
        return storage;
    }
    return fresh;
}

static tenon_status describe(const char *who, const DLTensor *view, uint64_t flags, bool is_held,
                             tenon_tensor **out) {
    int32_t ndim = view->ndim;
    uint32_t bits = (uint32_t)view->dtype.bits * view->dtype.lanes;
    if (UNLIKELY((uint32_t)ndim > TENON_MAX_RANK || (ndim && !view->shape) || !bits)) {
        return fail_description(who, view);
    }
    tenon_tensor *tensor = tensor_new(thread_if_any(), ndim, is_held);
    if (UNLIKELY(!tensor)) {
        return fail_no_memory("a tensor");
    }
    if (UNLIKELY(flags & DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED)) {
        bits = (bits + 7) / 8 * 8;
    }
    int64_t *shape = tensor->sizes;
    int64_t *strides = shape + ndim;
    int64_t stride = 1;
    int64_t differences = 0;
    bool empty = false;
    bool bad = false;
    for (int32_t axis = ndim - 1; axis >= 0; axis--) {
        int64_t size = view->shape[axis];
        shape[axis] = size;
        strides[axis] = stride;
        differences |= view->strides ? view->strides[axis] ^ stride : 0;
        if (LIKELY(size > 0)) {
            bad |= __builtin_mul_overflow(stride, size, &stride);
        } else {
            empty = true;
            bad |= size < 0;
        }
    }
    int64_t bytes;
    if (UNLIKELY(bad || __builtin_mul_overflow(stride, (int64_t)(bits + 7) / 8, &bytes))) {
        free(tensor);
        return fail_shape(who, view, "has a negative size, or overflows 64 bits");
    }
    tensor->dl = (DLTensor){NULL, home_device(view->device), ndim, view->dtype, shape, strides, 0};
    tensor->count = empty ? 0 : stride;
    tensor->element_bits = bits;
    tensor->type = (uint8_t)type_of(view->dtype);
    tensor->flags = (uint8_t)(flags & KEPT_FLAGS);
    tensor->row_major = true;
    tensor->renamed = !same_device(tensor->dl.device, view->device);
    tensor->is_view = false;
    if (differences && !adopt_strides(tensor, view->strides)) {
        free(tensor);
        return fail_shape(who, view, "has strides that overflow 64 bits");
    }
    if (UNLIKELY(tensor->renamed)) {
        if (!need_storage(tensor)) {
            free(tensor);
            return TENON_NO_MEMORY;
        }
        tensor->storage->as_given.device = view->device;
    }
    *out = tensor;
    return TENON_OK;
}

tenon_status tensor_describe(const char *who, const DLTensor *view, uint64_t flags,
                             tenon_tensor **out) {
    return describe(who, view, flags, false, out);
}

void tensor_place(tenon_tensor *tensor, void *data, uint64_t byte_offset) {
    DLTensor *dl = &tensor->dl;
    uintptr_t address = (uintptr_t)data + byte_offset;
    bool folds = has_addresses(dl->device);
    dl->data = folds && data ? (void *)address : data;
    dl->byte_offset = folds ? 0 : byte_offset;

    /* That of one lane, or of one part of a complex number. */
    uintptr_t alignment = dl->dtype.bits >> (dl->dtype.code == kDLComplex ? 4 : 3);
    uintptr_t mask = alignment ? (alignment & (0 - alignment)) - 1 : 0;
    tensor->aligned = !((folds ? address : byte_offset) & mask) || !tensor->count;
    bool plain = tensor->row_major & tensor->aligned & (tensor->count != 0) &
                 (tensor->type != TYPE_OTHER) & is_on_host(tensor);
    tensor->plain = plain ? plain_code(dl->ndim, tensor->type) : 0;
    if (UNLIKELY(tensor->renamed)) {
        DLTensor *as_given = &tensor->storage->as_given;
        DLDevice device = as_given->device;
        *as_given = *dl;
        as_given->device = device;
    }
}

void drop_hold_quietly(tenon_hold hold) {
    if (hold.release) {
        struct saved_error saved;
        error_save(&saved);
        hold.release(hold.ctx);
        error_restore(&saved);
    }
}

ALWAYS_INLINE tenon_status describe_existing(const char *who, const DLTensor *view, uint64_t flags,
                                             bool is_held, tenon_tensor **out) {
    if (UNLIKELY(!view || !out)) {
        return fail_null(who, view ? "out" : "the description");
    }
    DLTensor located;
    if (UNLIKELY(view->device.device_type == kDLCUDAManaged && view->data)) {
        located = *view;
        TRY(device_locate_managed(view->data, &located.device));
        view = &located;
    }
    TRY(describe(who, view, flags, is_held, out));
    tenon_tensor *tensor = *out;
    if (UNLIKELY(tensor->count &&
                 (!view->data || view->byte_offset > INT64_MAX ||
                  (uintptr_t)view->data + view->byte_offset < view->byte_offset))) {
        tensor_free(NULL, tensor);
        return fail_shape(who, view,
                          view->data ? "has a byte_offset that overflows"
                                     : "has elements, and its data is NULL");
    }
    tensor_place(tensor, view->data, view->byte_offset);
    return TENON_OK;
}

__attribute__((noinline)) static tenon_status wrap_any(const char *who, const DLTensor *view,
                                                       uint64_t flags, tenon_hold hold,
                                                       tenon_tensor **out) {
    tenon_status status = describe_existing(who, view, flags, hold.release, out);
    if (LIKELY(status == TENON_OK)) {
        if (hold.release) {
            (*out)->storage->hold = hold;
        }
        return TENON_OK;
    }
    if (out) {
        *out = NULL;
    }
    drop_hold_quietly(hold);
    return status;
}

tenon_status tensor_wrap(const char *who, const DLTensor *view, uint64_t flags, tenon_hold hold,
                         tenon_tensor **out) {
    bool may_be_plain = view && out && view->data && !view->byte_offset &&
                        same_device(view->device, HOST) &&
                        !((uintptr_t)view->data & (view->dtype.bits / 8U - 1)) &&
                        !(flags & DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED);
    tenon_tensor *tensor = NULL;
    if (LIKELY(may_be_plain && hold.release)) {
        tensor = plain_describe(this_thread(), view->dtype, view->ndim, view->shape, view->strides,
                                true);
        if (LIKELY(tensor)) {
            tensor->storage->hold = hold;
        }
    } else if (may_be_plain) {
        tensor = plain_describe(this_thread(), view->dtype, view->ndim, view->shape, view->strides,
                                false);
    }
    if (UNLIKELY(!tensor)) {
        return wrap_any(who, view, flags, hold, out);
    }
    tensor->dl.data = view->data;
    tensor->flags = (uint8_t)(flags & KEPT_FLAGS);
    *out = tensor;
    return TENON_OK;
}

tenon_status tenon_wrap(const DLTensor *view, uint64_t flags, tenon_hold hold, tenon_tensor **out) {
    return tensor_wrap("tenon_wrap", view, flags, hold, out);
}

tenon_status tensor_view(const char *who, const tenon_tensor *base, const DLTensor *view,
                         int64_t offset, tenon_tensor **out) {
    int64_t bits = base->element_bits;
    if (offset % 8 * bits % 8) {
        return FAIL(TENON_INVALID, "%s: a view of packed %s elements must start on a byte", who,
                    dtype_text(base->dl.dtype).text);
    }
    TRY(tensor_describe(who, view, base->flags, out));
    int64_t bytes = offset / 8 * bits + offset % 8 * bits / 8;
    uint64_t byte_offset = base->dl.byte_offset + (uint64_t)bytes;
    /* DLPack's offset cannot lead backwards. Where elements lie before `data`, it is an address. */
    bool backwards = byte_offset > INT64_MAX;
    tensor_place(*out, (void *)((uintptr_t)base->dl.data + (backwards ? byte_offset : 0)),
                 backwards ? 0 : byte_offset);
    (*out)->is_view = true;
    (*out)->root = tenon_retain(root_of(base));
    return TENON_OK;
}

tenon_status tenon_scalar(DLDataType dtype, double value, tenon_tensor **out) {
    if (!out) {
        return fail_null("tenon_scalar", "out");
    }
    *out = NULL;
    unsigned char element[LARGEST_ELEMENT];
    if (type_of(dtype) == TYPE_OTHER) {
        return FAIL(TENON_UNSUPPORTED, "tenon_scalar: cannot store a number in the dtype %s",
                    dtype_text(dtype).text);
    }
    if (!number_store(number_from_double(value), type_of(dtype), element)) {
        return FAIL(TENON_INVALID, "tenon_scalar: the dtype %s cannot hold %.17g",
                    dtype_text(dtype).text, value);
    }
    DLTensor view = {.device = HOST, .dtype = dtype};
    TRY(tensor_describe("tenon_scalar", &view, 0, out));
    _Static_assert(sizeof element <= 2 * sizeof(int64_t), "it lies in the block");
    tensor_place(*out, memcpy((*out)->sizes, element, sizeof element), 0);
    return TENON_OK;
}

const DLTensor *tenon_dltensor(const tenon_tensor *tensor) {
    return tensor ? as_hosts_see(tensor) : NULL;
}

uint64_t tenon_flags(const tenon_tensor *tensor) {
    return tensor ? tensor->flags : 0;
}

static tenon_status check_data(const char *who, const tenon_tensor *tensor, DLDataType dtype,
                               int32_t ndim, DLDeviceType device) {
    if (!tensor) {
        return fail_null(who, "the tensor");
    }
    const DLTensor *dl = tenon_dltensor(tensor);
    if (!same_dtype(dl->dtype, dtype)) {
        return FAIL(TENON_INVALID, "%s: asked for the dtype %s, and the tensor has %s", who,
                    dtype_text(dtype).text, dtype_text(dl->dtype).text);
    }
    if (ndim >= 0 && ndim != dl->ndim) {
        return FAIL(TENON_INVALID, "%s: asked for rank %d, and the tensor has rank %d", who, ndim,
                    dl->ndim);
    }
    if (device != dl->device.device_type && device != tensor->dl.device.device_type) {
        return FAIL(TENON_INVALID, "%s: asked for the device %s, and the tensor is on %s", who,
                    device_type_text(device).text, device_text(dl->device).text);
    }
    if (dl->byte_offset) {
        return FAIL(TENON_INVALID, "%s: data on %s is a handle and an offset; use tenon_dltensor",
                    who, device_text(dl->device).text);
    }
    return TENON_OK;
}

tenon_status tenon_data(const tenon_tensor *tensor, DLDataType dtype, int32_t ndim,
                        DLDeviceType device, const void **out) {
    if (!out) {
        return fail_null("tenon_data", "out");
    }
    *out = NULL;
    TRY(check_data("tenon_data", tensor, dtype, ndim, device));
    *out = tensor->dl.data;
    return TENON_OK;
}

tenon_status tenon_mutable_data(tenon_tensor *tensor, DLDataType dtype, int32_t ndim,
                                DLDeviceType device, void **out) {
    if (!out) {
        return fail_null("tenon_mutable_data", "out");
    }
    *out = NULL;
    TRY(check_data("tenon_mutable_data", tensor, dtype, ndim, device));
    if (is_read_only(tensor)) {
        return FAIL(TENON_INVALID, "tenon_mutable_data: the tensor is read-only");
    }
    *out = tensor->dl.data;
    return TENON_OK;
}

void tenon_set_owner_stream(tenon_tensor *tensor, void *stream) {
    /* A view has no hold of its own, and says nothing of its root's owner. */
    if (tensor && has_hold(tensor) && !is_on_host(tensor)) {
        tensor->storage->stream = stream;
        tensor->storage->frees_in_order = true;
    }
}

tenon_tensor *tenon_retain(tenon_tensor *tensor) {
    if (tensor) {
        atomic_fetch_add_explicit(&tensor->references, 1, memory_order_relaxed);
    }
    return tensor;
}

/* Runs the hold of a root, which it frees first. */
ALWAYS_INLINE void run_hold(struct thread *thread, tenon_tensor *root) {
    struct storage *storage = root->storage;
    tenon_hold hold = storage->hold;
    struct receipt *receipt = storage->receipt; /* a framework's block always has one */
    if (root->allocator) {
        count_free(thread, root->allocator, compact_bytes(root));
    }
    tensor_free_with(thread, root, storage);
    hold.release(hold.ctx);
    if (UNLIKELY(receipt)) {
        meter_redeem(receipt);
    }
}

/* A hold may release a tensor with a hold, and so on without end. A few run inside each other, as
 * their authors expect. Deeper ones wait for the innermost to return, so the stack is bounded. */
__attribute__((noinline)) static void destroy_held(tenon_tensor *root) {
    enum { MOST_NESTED_HOLDS = 8 };
    struct thread *thread = this_thread();
    if (UNLIKELY(!thread)) {
        run_hold(NULL, root);
        return;
    }
    if (UNLIKELY(thread->running_holds == MOST_NESTED_HOLDS)) {
        root->storage->next_pending = thread->postponed;
        thread->postponed = root;
        return;
    }
    thread->running_holds++;
    for (;;) {
        run_hold(thread, root);
        root = thread->postponed;
        if (LIKELY(!root)) {
            break;
        }
        thread->postponed = root->storage->next_pending;
    }
    thread->running_holds--;
}

ALWAYS_INLINE void destroy_unheld(tenon_tensor *root, size_t bytes, struct storage *storage) {
    void *stream = storage ? storage->stream : NULL;
    struct receipt *receipt = storage ? storage->receipt : NULL;
    struct thread *thread = thread_if_any();
    const tenon_allocator *allocator = root->allocator;
    DLDevice device = root->dl.device;
    void *data = root->dl.data;
    tensor_free_with(thread, root, storage);
    if (allocator) {
        deallocate_block(thread, allocator, device, data, bytes, alignment_for(bytes), stream);
        meter_release(thread, receipt, bytes);
    }
}

__attribute__((noinline)) void tensor_destroy(tenon_tensor *root) {
    if (has_hold(root)) {
        destroy_held(root);
    } else {
        destroy_unheld(root, compact_bytes(root), root->storage);
    }
}

__attribute__((noinline)) static void destroy_plain(tenon_tensor *root) {
    destroy_unheld(root, (size_t)root->count * (root->element_bits / 8), NULL);
}

__attribute__((noinline)) static void end_view(tenon_tensor *view) {
    tenon_tensor *root = view->root;
    tensor_free(thread_if_any(), view);
    tensor_release(root);
}

void tensor_end(tenon_tensor *tensor) {
    const struct storage *storage = atomic_load_explicit(&tensor->storage, memory_order_relaxed);
    if (tensor->is_view) {
        end_view(tensor);
    } else if (!storage && tensor->plain) {
        destroy_plain(tensor);
    } else if (UNLIKELY(storage && atomic_load_explicit(&storage->uses, memory_order_relaxed))) {
        pending_destroy(tensor);
    } else if (storage && storage->hold.release) {
        destroy_held(tensor);
    } else {
        tensor_destroy(tensor);
    }
}

void tenon_release(tenon_tensor *tensor) {
    if (tensor) {
        tensor_release(tensor);
    }
}

void release_quietly(tenon_tensor *tensor) {
    struct saved_error saved;
    error_save(&saved);
    tenon_release(tensor);
    error_restore(&saved);
}
