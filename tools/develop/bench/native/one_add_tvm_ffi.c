/* tvm-ffi has no ops, so the program brings its own add, and calls it through the library. */
#include "one_add.h"

#include <tvm/ffi/c_api.h>

static int add(void *self, const TVMFFIAny *arguments, int32_t count, TVMFFIAny *result) {
    (void)self, (void)count, (void)result;
    const float *x = ((DLTensor *)arguments[0].v_ptr)->data;
    float *sum = ((DLTensor *)arguments[1].v_ptr)->data;
    for (int i = 0; i < ELEMENTS; i++) {
        sum[i] = x[i] + x[i];
    }
    return 0;
}

int main(int argc, char **argv) {
    (void)argv;
    float values[ELEMENTS] = {21};
    float sums[ELEMENTS] = {0};
    DLTensor x = {values, {kDLCPU, 0}, 1, {kDLFloat, 32, 1}, (int64_t[]){ELEMENTS}, NULL, 0};
    DLTensor sum = x;
    sum.data = sums;
    TVMFFIAny arguments[] = {{.type_index = kTVMFFIDLTensorPtr, .v_ptr = &x},
                             {.type_index = kTVMFFIDLTensorPtr, .v_ptr = &sum}};
    TVMFFIAny result = {0};
    TVMFFIObjectHandle function;
    if (TVMFFIFunctionCreate(NULL, add, NULL, &function) ||
        TVMFFIFunctionCall(function, arguments, 2, &result)) {
        return 1;
    }
    return argc > 1 ? report(sums[0]) : 0;
}
