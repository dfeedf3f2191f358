/* The op plugin_word.scale, which multiplies by an attribute, and a backend with its kernel. */
#include <string.h>
#include <tenon/plugin.h>

#define OP_NAME "plugin_word.scale"

static const tenon_host *host;

/* Where the element is that comes `index`th in row-major order. Strides count elements. */
static int64_t offset_of(const DLTensor *tensor, int64_t index) {
    int64_t offset = 0;
    for (int32_t axis = tensor->ndim - 1; axis >= 0; axis--) {
        offset += index % tensor->shape[axis] * tensor->strides[axis];
        index /= tensor->shape[axis];
    }
    return offset;
}

/* No other backend has this op, so the kernel takes any strides. */
static tenon_status scale_float32(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    double factor = 0; /* the core fills in the default */
    host->attr_float(args->attrs, "factor", &factor);
    const DLTensor *input = args->inputs[0], *output = args->outputs[0];
    const float *x = input->data;
    float *y = output->data;
    if (args->flat_count != 0) {
        for (int64_t i = 0; i < args->flat_count; i++) {
            y[i] = x[i] * (float)factor;
        }
        return TENON_OK;
    }
    int64_t count = 1;
    for (int32_t axis = 0; axis < output->ndim; axis++) {
        count *= output->shape[axis];
    }
    for (int64_t i = 0; i < count; i++) {
        y[offset_of(output, i)] = x[offset_of(input, i)] * (float)factor;
    }
    return TENON_OK;
}

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    if (strcmp(op, OP_NAME) == 0 && dtype.code == kDLFloat && dtype.bits == 32 &&
        dtype.lanes == 1) {
        return scale_float32;
    }
    return NULL;
}

static tenon_status init(const tenon_host *services) {
    host = services;
    const tenon_attr_def factor = {"factor", TENON_ATTR_FLOAT, TENON_OPTIONAL,
                                   "what to multiply by"};
    const tenon_attr factor_default = {"factor", TENON_ATTR_FLOAT, {.real = 1}};
    const tenon_op_def op = {
        .struct_size = sizeof op,
        .name = OP_NAME,
        .help = "x * factor",
        .inputs = "x",
        .dtypes = TENON_FLOATS,
        .min_inputs = 1,
        .max_inputs = 1,
        .output_count = 1,
        .attr_count = 1,
        .attrs = &factor,
        .default_count = 1,
        .defaults = &factor_default,
        .infer = NULL, /* elementwise; a function here gives the result another shape or dtype */
    };
    const tenon_backend_def backend = {
        .struct_size = sizeof backend,
        .name = "PLUGIN_NAME",
        .device_type = kDLCPU,
        .priority = 1, /* asked without being chosen, and after the built-in backends */
        .lookup = lookup,
    };
    tenon_status status = host->register_op(&op, NULL);
    return status == TENON_OK ? host->register_backend(&backend, NULL) : status;
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def plugin = {
        .struct_size = sizeof plugin,
        .abi_major = TENON_ABI_MAJOR,
        .name = "PLUGIN_NAME",
        .version = "0.1.0",
        .init = init,
    };
    return &plugin;
}
