#include "operands.h"

#include <stdlib.h>
#include <tvm/ffi/extra/c_env_api.h>

#include "producer.h"

static void free_whole(DLManagedTensorVersioned *managed) {
    free(managed);
}

/* tvm-ffi has no allocator of its own here, so it gets the leanest: one malloc for everything. */
static int allocate(DLTensor *prototype, DLManagedTensorVersioned **out, void *error_ctx,
                    void (*set_error)(void *, const char *, const char *)) {
    size_t ndim = (size_t)prototype->ndim;
    size_t bytes = prototype->dtype.bits / 8;
    for (size_t axis = 0; axis < ndim; axis++) {
        bytes *= (size_t)prototype->shape[axis];
    }
    DLManagedTensorVersioned *managed =
        malloc(sizeof **out + 2 * ndim * sizeof(int64_t) + 63 + bytes);
    if (!managed) {
        set_error(error_ctx, "MemoryError", "out of memory");
        return -1;
    }
    *managed = (DLManagedTensorVersioned){
        {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION}, NULL, free_whole, 0, *prototype};
    DLTensor *tensor = &managed->dl_tensor;
    tensor->shape = (int64_t *)(managed + 1);
    tensor->strides = tensor->shape + ndim;
    tensor->data = (void *)(((uintptr_t)(tensor->strides + ndim) + 63) & ~(uintptr_t)63);
    int64_t stride = 1;
    for (size_t axis = ndim; axis-- > 0; stride *= prototype->shape[axis]) {
        tensor->shape[axis] = prototype->shape[axis];
        tensor->strides[axis] = stride;
    }
    *out = managed;
    return 0;
}

LOOP(get) {
    (void)operands;
    int failed = TVMFFIEnvSetDLPackManagedTensorAllocator(allocate, 0, NULL);
    for (int64_t i = 0; i < count; i++) {
        failed |= !TVMFFIEnvGetDLPackManagedTensorAllocator();
    }
    return failed;
}

LOOP(set) {
    (void)operands;
    DLPackManagedTensorAllocator previous;
    int failed = 0;
    for (int64_t i = 0; i < count; i++) {
        failed |= TVMFFIEnvSetDLPackManagedTensorAllocator(allocate, 0, &previous);
    }
    return failed;
}

LOOP(empty) {
    (void)operands;
    int failed = TVMFFIEnvSetDLPackManagedTensorAllocator(allocate, 0, NULL);
    for (int64_t i = 0; i < count; i++) {
        DLTensor prototype = {NULL, {kDLCPU, 0}, 3, {kDLFloat, 32, 1}, (int64_t[]){3, 4, 5}, NULL,
                              0};
        TVMFFIObjectHandle tensor = NULL;
        failed |= TVMFFIEnvTensorAlloc(&prototype, &tensor);
        TVMFFIObjectDecRef(tensor);
    }
    return failed;
}

LOOP(exchange) {
    (void)operands;
    struct producer producer;
    start_producer(&producer);
    for (int64_t i = 0; i < count; i++) {
        TVMFFIObjectHandle tensor;
        DLManagedTensorVersioned *exported;
        if (TVMFFITensorFromDLPackVersioned(&producer.managed, 0, 0, &tensor) ||
            TVMFFITensorToDLPackVersioned(tensor, &exported)) {
            return 1;
        }
        TVMFFIObjectDecRef(tensor);
        exported->deleter(exported);
    }
    return producer.deletions != count;
}
