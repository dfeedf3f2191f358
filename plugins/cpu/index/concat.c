/* concat: a copy of each input into its part of the output. */
#include "cpu/simd/target.h"

static int is_empty(const DLTensor *tensor, int64_t axis) {
    return tensor->shape[axis] == 0; /* its other sizes are the output's */
}

static tenon_status concat_kernel(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *out = args->outputs[0];
    int64_t axis = 0;
    cpu_host->attr_int(args->attrs, "axis", &axis);
    tenon_status status = TENON_OK;
    int64_t start = 0;
    for (int32_t i = 0; i < args->input_count && status == TENON_OK; i++) {
        const DLTensor *in = args->inputs[i];
        if (!is_empty(in, axis)) {
            DLTensor part = *out;
            part.shape = in->shape;
            part.data = (char *)out->data + start * out->strides[axis] * dtype_size(out->dtype);
            status = cpu_copy(&part, in, args->threads);
            start += in->shape[axis];
        }
    }
    return status;
}

CPU_KERNEL_FINDER(cpu_concat) {
    return strcmp(op, "concat") == 0 && dtype_size(dtype) > 0 ? concat_kernel : NULL;
}
