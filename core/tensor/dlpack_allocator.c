/* DLPack's allocator function, in both directions: a framework's as one of Tenon's, and Tenon's
 * effective one for a framework. */
#include "base/libraries.h"
#include "base/lock.h"
#include "registry/allocator.h"
#include "tensor/tensor.h"

static _Atomic(const tenon_allocator *) frameworks;

static const tenon_allocator *find_framework(DLDeviceType type,
                                             DLPackManagedTensorAllocator allocate) {
    const tenon_allocator *known = frameworks;
    while (known && (known->framework != allocate || known->entry.device_type != type)) {
        known = known->next_framework;
    }
    return known;
}

tenon_status tenon_allocator_from_dlpack(DLDeviceType device, DLPackManagedTensorAllocator allocate,
                                         const tenon_allocator **out) {
    if (out) {
        *out = NULL;
    }
    if (!allocate || !out) {
        return fail_null("tenon_allocator_from_dlpack", "an argument");
    }
    if (allocate == tenon_dlpack_allocate) {
        return FAIL(TENON_INVALID,
                    "tenon_dlpack_allocate cannot go into a slot, since it would call itself");
    }
    *out = find_framework(device, allocate);
    if (*out) {
        return TENON_OK;
    }
    struct entry *entry;
    TRY(device_entry_new(ALLOCATORS, sizeof(tenon_allocator), NULL, device, &entry));
    tenon_allocator *allocator = (tenon_allocator *)entry;
    allocator->framework = allocate;
    library_keep((uintptr_t)allocate);
    core_lock();
    *out = find_framework(device, allocate);
    if (*out) {
        free(allocator);
    } else {
        allocator->next_framework = frameworks;
        frameworks = allocator;
        *out = allocator;
    }
    core_unlock();
    return TENON_OK;
}

int tenon_dlpack_allocate(DLTensor *prototype, DLManagedTensorVersioned **out, void *error_ctx,
                          void (*set_error)(void *ctx, const char *kind, const char *message)) {
    if (out) {
        *out = NULL;
    }
    tenon_tensor *tensor = NULL;
    tenon_status status = prototype && out ? tenon_empty(prototype->device, prototype->dtype,
                                                         prototype->ndim, prototype->shape, &tensor)
                                           : fail_null("tenon_dlpack_allocate", "an argument");
    if (status == TENON_OK) {
        status = release_after(tenon_to_dlpack(tensor, out), tensor);
    }
    if (status != TENON_OK && set_error) {
        set_error(error_ctx,
                  status == TENON_NO_MEMORY ? "MemoryError"
                  : status == TENON_INVALID ? "ValueError"
                                            : "RuntimeError",
                  tenon_last_error());
    }
    return status == TENON_OK ? 0 : -1;
}
