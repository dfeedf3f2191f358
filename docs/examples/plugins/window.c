/* An op of a plugin's own, with attributes and a shape rule: window.mean averages a sliding window
 * along the last axis. */
#include <string.h>
#include <tenon/plugin.h>

static const tenon_host *host;

static const tenon_attr_def attributes[] = {
    {"size", TENON_ATTR_INT, TENON_REQUIRED, "elements in a window"},
    {"step", TENON_ATTR_INT, TENON_OPTIONAL, "from one window to the next"},
};
static const tenon_attr defaults[] = {{"step", TENON_ATTR_INT, {.integer = 1}}};
static const tenon_role roles[] = {TENON_ROLE_SHARED};

typedef struct {
    int64_t size;
    int64_t step;
} window;

static window read_window(const tenon_attrs *attrs) {
    window found = {0};
    host->attr_int(attrs, "size", &found.size);
    host->attr_int(attrs, "step", &found.step);
    return found;
}

static tenon_status infer(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                          const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count;
    const DLTensor *x = inputs[0];
    window own = read_window(attrs);
    int64_t length = x->ndim > 0 ? x->shape[x->ndim - 1] : 0;
    if (own.size < 1 || own.size > length || own.step < 1) {
        return host->failf(TENON_INVALID,
                           "size %lld and step %lld do not suit a last axis of %lld elements",
                           (long long)own.size, (long long)own.step, (long long)length);
    }
    results[0].dtype = x->dtype;
    results[0].ndim = x->ndim;
    memcpy(results[0].shape, x->shape, (size_t)x->ndim * sizeof(int64_t));
    results[0].shape[x->ndim - 1] = (length - own.size) / own.step + 1;
    return TENON_OK;
}

static double *row_of(const DLTensor *tensor, int64_t row) {
    double *start = tensor->data;
    for (int32_t axis = tensor->ndim - 2; axis >= 0; axis--) {
        start += row % tensor->shape[axis] * tensor->strides[axis];
        row /= tensor->shape[axis];
    }
    return start;
}

static void average_row(void *ctx, int64_t row, int32_t worker) {
    (void)worker;
    const tenon_kernel_args *args = ctx;
    const DLTensor *x = args->inputs[0], *means = args->outputs[0];
    window own = read_window(args->attrs);
    int32_t last = x->ndim - 1;
    const double *from = row_of(x, row);
    double *to = row_of(means, row);
    for (int64_t i = 0; i < means->shape[last]; i++) {
        double sum = 0;
        for (int64_t k = 0; k < own.size; k++) {
            sum += from[(i * own.step + k) * x->strides[last]];
        }
        to[i * means->strides[last]] = sum / (double)own.size;
    }
}

static tenon_status average(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *x = args->inputs[0];
    int64_t rows = 1;
    for (int32_t axis = 0; axis < x->ndim - 1; axis++) {
        rows *= x->shape[axis];
    }
    /* Waking a thread costs more than a few thousand additions do. */
    int32_t threads = rows * x->shape[x->ndim - 1] > 8192 ? args->threads : 1;
    host->parallel_for(threads, rows, average_row, (void *)args);
    return TENON_OK;
}

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    int is_float64 = dtype.code == kDLFloat && dtype.bits == 64 && dtype.lanes == 1;
    return is_float64 && strcmp(op, "window.mean") == 0 ? average : NULL;
}

static tenon_status init(const tenon_host *services) {
    host = services;
    if (!TENON_HAS(host, failf)) {
        return host->fail(TENON_VERSION, "it needs a newer Tenon");
    }
    const tenon_op_def op = {.struct_size = sizeof op,
                             .name = "window.mean",
                             .help = "the means of a sliding window along the last axis",
                             .inputs = "x",
                             .roles = roles,
                             .dtypes = TENON_FLOATS,
                             .min_inputs = 1,
                             .max_inputs = 1,
                             .output_count = 1,
                             .attr_count = 2,
                             .attrs = attributes,
                             .default_count = 1,
                             .defaults = defaults,
                             .infer = infer};
    tenon_status status = host->register_op(&op, NULL);
    if (status != TENON_OK) {
        return status;
    }
    const tenon_backend_def kernels = {.struct_size = sizeof kernels,
                                       .name = "window",
                                       .device_type = kDLCPU,
                                       .priority = 1,
                                       .lookup = lookup};
    return host->register_backend(&kernels, NULL);
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def plugin = {.struct_size = sizeof plugin,
                                            .abi_major = TENON_ABI_MAJOR,
                                            .name = "window",
                                            .version = "1.0",
                                            .init = init};
    return &plugin;
}
