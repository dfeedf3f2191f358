/* Two ops of a plugin's own. extra.lerp has a decomposition and no kernel, so it runs on any
 * device. extra.positions has a result whose size depends on the data. */
#include <string.h>
#include <tenon/plugin.h>

static const tenon_host *host;

static tenon_status binary(const char *op, const tenon_tensor *a, const tenon_tensor *b,
                           tenon_tensor **result) {
    return host->apply(op, (const tenon_tensor *[]){a, b}, 2, NULL, 0, result);
}

static tenon_status decompose_lerp(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    const tenon_tensor *a = args->inputs[0], *b = args->inputs[1], *t = args->inputs[2];
    tenon_tensor *span = NULL, *part = NULL;
    tenon_status status = binary("sub", b, a, &span);
    status = status ? status : binary("mul", t, span, &part);
    status = status ? status : binary("add", a, part, &args->outputs[0]);
    host->release(span);
    host->release(part);
    return status;
}

static const tenon_op_def lerp = {.struct_size = sizeof lerp,
                                  .name = "extra.lerp",
                                  .help = "a + t * (b - a)",
                                  .inputs = "a, b, t",
                                  .dtypes = TENON_FLOATS,
                                  .min_inputs = 3,
                                  .max_inputs = 3,
                                  .output_count = 1,
                                  .decompose = decompose_lerp};

static tenon_status infer_positions(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                                    const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count, (void)attrs;
    if (inputs[0]->ndim != 1) {
        return host->failf(TENON_INVALID, "the mask has rank %d, and must be a vector",
                           inputs[0]->ndim);
    }
    results[0] = (tenon_result){{kDLInt, 64, 1}, 1, {TENON_OPEN_SIZE}};
    return TENON_OK;
}

static const tenon_op_def positions = {.struct_size = sizeof positions,
                                       .name = "extra.positions",
                                       .help = "where a vector is true",
                                       .inputs = "mask",
                                       .roles = (const tenon_role[]){TENON_ROLE_CONDITION},
                                       .min_inputs = 1,
                                       .max_inputs = 1,
                                       .output_count = 1,
                                       .infer = infer_positions};

static tenon_status find_positions(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *mask = args->inputs[0], *found;
    const unsigned char *flags = mask->data;
    int64_t count = 0;
    for (int64_t i = 0; i < mask->shape[0]; i++) {
        count += flags[i * mask->strides[0]] != 0;
    }
    tenon_status status = host->make_output(args, 0, &count, &found);
    for (int64_t i = 0, next = 0; status == TENON_OK && i < mask->shape[0] && next < count; i++) {
        if (flags[i * mask->strides[0]]) {
            ((int64_t *)found->data)[next++ * found->strides[0]] = i;
        }
    }
    return status;
}

/* With no input but a condition, the dtype is the output's. */
static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    int is_int64 = dtype.code == kDLInt && dtype.bits == 64 && dtype.lanes == 1;
    return is_int64 && strcmp(op, positions.name) == 0 ? find_positions : NULL;
}

static tenon_status init(const tenon_host *services) {
    host = services;
    if (!TENON_HAS(host, apply)) {
        return host->fail(TENON_VERSION, "it needs a newer Tenon");
    }
    const tenon_backend_def kernels = {.struct_size = sizeof kernels,
                                       .name = "extra",
                                       .device_type = kDLCPU,
                                       .priority = 1,
                                       .lookup = lookup};
    tenon_status status = host->register_op(&lerp, NULL);
    status = status ? status : host->register_op(&positions, NULL);
    return status ? status : host->register_backend(&kernels, NULL);
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def plugin = {.struct_size = sizeof plugin,
                                            .abi_major = TENON_ABI_MAJOR,
                                            .name = "extra",
                                            .version = "1.0",
                                            .init = init};
    return &plugin;
}
