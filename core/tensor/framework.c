#include "tensor/framework.h"

#include "registry/allocator.h"
#include "tensor/exchange.h"
#include "tensor/layout.h"

static void take_error(void *ctx, const char *kind, const char *message) {
    (void)ctx;
    record_error("%s: %s", kind ? kind : "error", message ? message : "");
}

static tenon_status check_answer(const tenon_tensor *given, const DLTensor *asked) {
    const DLTensor *dl = &given->dl;
    if (!same_dtype(dl->dtype, asked->dtype) || !same_shape(dl, asked) ||
        !same_device(dl->device, home_device(asked->device))) {
        return FAIL(TENON_INVALID,
                    "a framework's allocator was asked for %s %s on %s, and returned %s %s on %s",
                    dtype_text(asked->dtype).text, shape_text(asked->ndim, asked->shape).text,
                    device_text(asked->device).text, dtype_text(dl->dtype).text,
                    shape_text(dl->ndim, dl->shape).text, device_text(dl->device).text);
    }
    if (!given->row_major || !given->aligned || is_read_only(given)) {
        return FAIL(TENON_INVALID, "a framework's allocator returned a tensor that is %s",
                    !given->row_major ? "not compact"
                    : given->aligned  ? "read-only"
                                      : "not aligned to its elements");
    }
    return TENON_OK;
}

static void nothing_to_release(void *ctx) {
    (void)ctx;
}

tenon_status framework_allocate(struct thread *thread, const tenon_allocator *allocator,
                                tenon_tensor *tensor) {
    if (thread->asking_framework == allocator) {
        return FAIL(TENON_INVALID,
                    "a framework's allocator asks Tenon for its memory, and so itself");
    }
    /* Frameworks allocate row-major, so the sizes go to it in the order that they have in memory.
     */
    int32_t order[TENON_MAX_RANK];
    int64_t shape[TENON_MAX_RANK];
    axis_order(&tensor->dl, order);
    for (int32_t i = 0; i < tensor->dl.ndim; i++) {
        shape[i] = tensor->dl.shape[order[i]];
    }
    const DLTensor asked = {NULL, tensor->dl.device, tensor->dl.ndim, tensor->dl.dtype, shape, NULL,
                            0};
    DLTensor prototype = asked;
    DLManagedTensorVersioned *managed = NULL;
    uint32_t mark = thread->failures;
    const tenon_allocator *outer = thread->asking_framework;
    thread->asking_framework = allocator;
    int failed = allocator->framework(&prototype, &managed, NULL, take_error);
    thread->asking_framework = outer;
    if (failed || !managed) {
        explain_failed_allocation(allocator, asked.device, compact_bytes(tensor), mark);
        return TENON_NO_MEMORY;
    }

    tenon_tensor *given;
    TRY(import_versioned("a framework's allocator", managed, &given));
    tenon_status status = check_answer(given, &asked);
    if (status != TENON_OK) {
        return release_after(status, given);
    }
    tensor->storage->hold =
        has_hold(given) ? given->storage->hold : (tenon_hold){nothing_to_release, NULL};
    tensor->allocator = allocator;
    tensor_place(tensor, given->dl.data, given->dl.byte_offset);
    tensor_free(thread, given);
    count_allocation(thread, allocator, compact_bytes(tensor));
    return TENON_OK;
}
