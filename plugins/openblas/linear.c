/* linear of float weights. OpenBLAS has only the product, so the bias and the activation are calls
 * of Tenon's ops on the result. */
#include "openblas.h"

#include <string.h>

enum { X, WEIGHT, BIAS };

static bool has_dtype_of(const DLTensor *a, const DLTensor *b) {
    return a->dtype.code == b->dtype.code && a->dtype.bits == b->dtype.bits;
}

static tenon_status multiply(const tenon_kernel_args *args) {
    const DLTensor *x = args->inputs[X], *weight = args->inputs[WEIGHT];
    tenon_layout columns;
    tenon_layout_start(&columns, weight);
    for (int32_t axis = 0; axis < x->ndim - 2; axis++) {
        tenon_layout_add(&columns, x->shape[axis], 0);
    }
    tenon_layout_add(&columns, weight->shape[1], weight->strides[1]);
    tenon_layout_add(&columns, weight->shape[0], weight->strides[0]);
    tenon_kernel_args product = *args;
    product.inputs = (const DLTensor *[]){x, &columns.dl};
    product.input_count = 2;
    return openblas_matmul(NULL, &product);
}

static tenon_status add_bias(tenon_tensor *sums, const DLTensor *bias) {
    const tenon_host *host = openblas_host;
    tenon_tensor *terms = NULL;
    tenon_status status = host->wrap(bias, DLPACK_FLAG_BITMASK_READ_ONLY, (tenon_hold){0}, &terms);
    if (status == TENON_OK) {
        status = host->apply("add", (const tenon_tensor *[]){sums, terms}, 2, NULL, 0, &sums);
    }
    host->release(terms);
    return status;
}

static tenon_status apply_relu6(tenon_tensor *sums) {
    const tenon_host *host = openblas_host;
    DLDataType dtype = host->dltensor(sums)->dtype;
    tenon_tensor *low = NULL, *high = NULL;
    tenon_status status = host->scalar(dtype, 0, &low);
    status = status == TENON_OK ? host->scalar(dtype, 6, &high) : status;
    if (status == TENON_OK) {
        status = host->apply("clamp", (const tenon_tensor *[]){sums, low, high}, 3, NULL, 0, &sums);
    }
    host->release(low);
    host->release(high);
    return status;
}

/* Every activation but one is the name of an op. */
static tenon_status activate(tenon_tensor *sums, const tenon_attrs *attrs) {
    const char *name = "none";
    openblas_host->attr_text(attrs, "activation", &name);
    if (strcmp(name, "none") == 0) {
        return TENON_OK;
    }
    return strcmp(name, "relu6") == 0
               ? apply_relu6(sums)
               : openblas_host->apply(name, (const tenon_tensor *[]){sums}, 1, NULL, 0, &sums);
}

tenon_status openblas_linear(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const tenon_host *host = openblas_host;
    const DLTensor *x = args->inputs[X], *bias = args->inputs[BIAS];
    if (!has_dtype_of(args->inputs[WEIGHT], x) || (bias && !has_dtype_of(bias, x))) {
        return host->fail(TENON_UNSUPPORTED, "the weight and the bias need the dtype of x");
    }
    tenon_tensor *sums = NULL;
    tenon_status status = multiply(args);
    status = status == TENON_OK ? host->wrap(args->outputs[0], 0, (tenon_hold){0}, &sums) : status;
    status = status == TENON_OK && bias ? add_bias(sums, bias) : status;
    status = status == TENON_OK ? activate(sums, args->attrs) : status;
    host->release(sums);
    return status;
}
