/* The op faulty.pairs, which adds neighbours along a vector. */
#include "faulty.h"

static tenon_status infer(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                          const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count;
    const char *mode = "";
    host->attr_text(attrs, "mode", &mode);
    if (inputs[0]->ndim != 1 || inputs[0]->shape[0] < 3 ||
        (planted("sound_needs_mode") && strcmp(mode, "valid") != 0)) {
        return host->fail(TENON_INVALID, "faulty.pairs takes a vector, and the mode \"valid\"");
    }
    if (planted("rule_reads_data")) {
        (void)*(volatile float *)inputs[0]->data;
    }
    results[0].dtype = inputs[0]->dtype;
    results[0].ndim = 1;
    results[0].shape[0] =
        inputs[0]->shape[0] - 1 + planted("rule_too_long") - planted("rule_too_short");
    return TENON_OK;
}

static tenon_status add_pairs(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *input = args->inputs[0], *output = args->outputs[0];
    const float *x = input->data;
    int64_t step = planted("op_ignores_strides") ? 1 : input->strides[0];
    for (int64_t i = 0; i + 1 < input->shape[0]; i++) {
        ((float *)output->data)[i * output->strides[0]] = x[i * step] + x[(i + 1) * step];
    }
    return TENON_OK;
}

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    return is_float32(dtype) && strcmp(op, "faulty.pairs") == 0 && !planted("no_kernel") ? add_pairs
                                                                                         : NULL;
}

static tenon_status register_all(void) {
    const tenon_attr_def mode = {"mode", TENON_ATTR_TEXT, 1, "only \"valid\""};
    const tenon_op_def def = {sizeof def, "faulty.pairs", "", 1, 1, 1, 1, &mode, NULL, infer};
    tenon_status status = host->register_op(&def, NULL);
    return status == TENON_OK ? register_kernels(kDLCPU, lookup) : status;
}
