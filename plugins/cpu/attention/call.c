/* Reading the arguments of attention. */
#include "cpu/attention/attention.h"

/* The stride along a size of 1 may be anything, even too great to multiply. */
static attention_operand operand_of(const DLTensor *tensor, dtype_id working) {
    if (!tensor) {
        return (attention_operand){0};
    }
    cpu_format format = cpu_format_of(dtype_id_of(tensor->dtype), working);
    int64_t strides[4] = {0, 0, 0, format.stored_size};
    for (int32_t axis = 0; axis < 4 && tensor->shape[2] > 0; axis++) {
        if (tensor->shape[axis] > 1) {
            strides[axis] = tensor->strides[axis] * format.stored_size;
        }
    }
    return (attention_operand){tensor->data, strides[0], strides[1],
                               strides[2],   strides[3], format};
}

attention_call attention_call_of(const tenon_kernel_args *args, dtype_id working) {
    const DLTensor *q = args->inputs[0];
    const DLTensor *v = args->inputs[2];
    int64_t causal = 0;
    double scale = 1;
    cpu_host->attr_int(args->attrs, "causal", &causal);
    cpu_host->attr_float(args->attrs, "scale", &scale);
    return (attention_call){
        .q = operand_of(q, working),
        .k = operand_of(args->inputs[1], working),
        .v = operand_of(v, working),
        .mask =
            operand_of(args->input_count > 3 && v->shape[2] > 0 ? args->inputs[3] : NULL, working),
        .out = operand_of(args->outputs[0], working),
        .batches = q->shape[0],
        .key_heads = v->shape[1],
        .group = q->shape[1] / v->shape[1],
        .queries = q->shape[2],
        .keys = v->shape[2],
        .size = q->shape[3],
        .value_size = v->shape[3],
        .scale = scale,
        .causal = causal != 0,
    };
}

int32_t attention_threads(const attention_call *call, int32_t threads, double least_work) {
    double rows = (double)(call->batches * call->key_heads * call->group * call->queries);
    double shares =
        rows * (double)call->keys * (double)(call->size + call->value_size) / least_work;
    return shares >= threads ? threads : shares >= 1 ? (int32_t)shares : 1;
}
