/* linear, as a matmul by the transposed weight. Tenon's own ops then finish the result. */
#include "onednn.h"

#include <string.h>

struct product {
    tenon_kernel_args args;
    const DLTensor *inputs[2];
    tenon_layout weights;
    const char *activation;
};

static bool is_float32(const DLTensor *tensor) {
    return tensor->dtype.code == kDLFloat && tensor->dtype.bits == 32;
}

static tenon_status as_product(const tenon_kernel_args *args, struct product *out) {
    const DLTensor *weight = args->inputs[1], *bias = args->inputs[2];
    tenon_layout_start(&out->weights, weight);
    for (int32_t axis = 1; axis >= 0; axis--) {
        tenon_layout_add(&out->weights, weight->shape[axis], weight->strides[axis]);
    }
    out->inputs[0] = args->inputs[0];
    out->inputs[1] = &out->weights.dl;
    out->args = *args;
    out->args.inputs = out->inputs;
    host->attr_text(args->attrs, "activation", &out->activation);
    if (!is_float32(weight) || (bias && !is_float32(bias))) {
        return host->fail(TENON_UNSUPPORTED, "the weight or the bias is not float32");
    }
    return strcmp(out->activation, "relu6") == 0
               ? host->fail(TENON_UNSUPPORTED, "relu6 is not one of Tenon's ops")
               : TENON_OK;
}

/* result = op(result), or op(result, other). */
static tenon_status update(const DLTensor *result, const char *op, const DLTensor *other) {
    tenon_tensor *operands[2] = {NULL, NULL};
    tenon_status status = host->wrap(result, 0, (tenon_hold){0}, &operands[0]);
    if (status == TENON_OK && other) {
        status = host->wrap(other, DLPACK_FLAG_BITMASK_READ_ONLY, (tenon_hold){0}, &operands[1]);
    }
    if (status == TENON_OK) {
        status = host->apply(op, (const tenon_tensor *const *)operands, other ? 2 : 1, NULL, 0,
                             &operands[0]);
    }
    host->release(operands[0]);
    host->release(operands[1]);
    return status;
}

tenon_status linear(void *ctx, const tenon_kernel_args *args) {
    struct product product;
    tenon_status status = as_product(args, &product);
    status = status ? status : matmul(ctx, &product.args);
    if (status == TENON_OK && args->inputs[2]) {
        status = update(args->outputs[0], "add", args->inputs[2]);
    }
    if (status == TENON_OK && strcmp(product.activation, "none") != 0) {
        status = update(args->outputs[0], product.activation, NULL);
    }
    return status;
}

tenon_status repack_linear(const tenon_kernel_args *args, void **state) {
    struct product product;
    tenon_status status = as_product(args, &product);
    return status ? status : repack_matmul(&product.args, state);
}
