/* A tvm-ffi function that allocates its result, as a kernel library would: twice(x) is 2 * x. */
#include <tvm/ffi/c_api.h>
#include <tvm/ffi/extra/c_env_api.h>

static DLTensor *tensor_in(void *object) {
    return (DLTensor *)((char *)object + sizeof(TVMFFIObject));
}

int __tvm_ffi_twice(void *handle, const TVMFFIAny *args, int32_t count, TVMFFIAny *result);

int __tvm_ffi_twice(void *handle, const TVMFFIAny *args, int32_t count, TVMFFIAny *result) {
    (void)handle, (void)count;
    DLTensor *x = args[0].type_index == kTVMFFITensor ? tensor_in(args[0].v_obj) : args[0].v_ptr;
    TVMFFIObjectHandle y = NULL;
    if (TVMFFIEnvTensorAlloc(x, &y) != 0) {
        return -1;
    }
    for (int64_t i = 0; i < x->shape[0]; i++) {
        ((float *)tensor_in(y)->data)[i] = 2 * ((const float *)x->data)[i];
    }
    result->type_index = kTVMFFITensor;
    result->v_obj = y;
    return 0;
}
