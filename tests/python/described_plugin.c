/* A plugin with an op for each thing that a descriptor can say. */
#include <dlfcn.h>
#include <math.h>
#include <string.h>
#include <tenon/plugin.h>

static const tenon_host *host;
static const DLDataType int64 = {kDLInt, 64, 1};

static int64_t has_gil(void) {
    int (*check)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "PyGILState_Check");
    return check != NULL && check();
}

static tenon_status decompose_scale(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    double value = 0;
    host->attr_float(args->attrs, "factor", &value);
    tenon_tensor *factor = NULL;
    tenon_status status = host->scalar(host->dltensor(args->inputs[0])->dtype, value, &factor);
    if (status == TENON_OK) {
        const tenon_tensor *inputs[] = {args->inputs[0], factor};
        status = host->apply("mul", inputs, 2, NULL, 0, args->outputs);
    }
    host->release(factor);
    return status;
}

static tenon_status run_echo(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    tenon_status status = TENON_OK;
    for (int32_t i = 0; status == TENON_OK && i < args->output_count; i++) {
        const tenon_tensor *input = args->inputs[args->inputs[i] != NULL ? i : 0];
        status = host->apply("copy", &input, 1, NULL, 0, &args->outputs[i]);
    }
    return status;
}

static tenon_status run_join(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    return host->apply("concat", args->inputs, args->input_count, NULL, 0, args->outputs);
}

static tenon_status run_split(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    int64_t at = 0, step = 0;
    host->attr_int(args->attrs, "at", &at);
    host->attr_int(args->attrs, "step", &step);
    tenon_status status = host->slice(args->inputs[0], 0, 0, at, 1, &args->outputs[0]);
    int64_t end = step > 0 ? INT64_MAX : INT64_MIN;
    return status ? status : host->slice(args->inputs[0], 0, at, end, step, &args->outputs[1]);
}

static tenon_status run_settings(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    int64_t lambda = 0, out = 0, width = 0;
    host->attr_int(args->attrs, "lambda", &lambda);
    host->attr_int(args->attrs, "out", &out);
    host->attr_int(args->attrs, "line-width", &width);
    return host->scalar(int64, (double)(100 * lambda + 10 * out + width), args->outputs);
}

static tenon_status infer_held(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                               const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)inputs, (void)input_count;
    *results = (tenon_result){int64, 1, {0}};
    host->attr_int(attrs, "count", results->shape);
    return TENON_OK;
}

static tenon_status held(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *out = args->outputs[0];
    for (int64_t i = 0; i < out->shape[0]; i++) {
        ((int64_t *)out->data)[i * out->strides[0]] = has_gil();
    }
    return TENON_OK;
}

static tenon_status infer_positive(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                                   const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)inputs, (void)input_count, (void)attrs;
    results[0] = (tenon_result){int64, 1, {TENON_OPEN_SIZE}};
    results[1] = (tenon_result){int64, 0, {0}};
    return TENON_OK;
}

/* The tests give it a compact vector of int64. */
static tenon_status positive(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const int64_t *x = args->inputs[0]->data;
    int64_t length = args->inputs[0]->shape[0], count = 0;
    for (int64_t i = 0; i < length; i++) {
        count += x[i] > 0;
    }
    *(int64_t *)args->outputs[1]->data = count;
    const DLTensor *out = NULL;
    tenon_status status = host->make_output(args, 0, &count, &out);
    for (int64_t i = 0, next = 0; status == TENON_OK && i < length; i++) {
        if (x[i] > 0) {
            ((int64_t *)out->data)[next++ * out->strides[0]] = x[i];
        }
    }
    return status;
}

static tenon_status infer_packed(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                                 const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)inputs, (void)input_count, (void)attrs;
    *results = (tenon_result){int64, 1, {2}};
    return TENON_OK;
}

static tenon_status pack(void *ctx, const tenon_kernel_args *args, uint64_t constants,
                         void **state) {
    (void)ctx;
    tenon_status status = host->keep(args, 4096, state);
    if (status == TENON_OK) {
        *(uint64_t *)*state = constants;
    }
    return status;
}

static tenon_status packed(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    int64_t *out = args->outputs[0]->data;
    out[0] = args->state != NULL ? *(const int64_t *)args->state : -1;
    out[args->outputs[0]->strides[0]] = has_gil();
    return TENON_OK;
}

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx, (void)dtype;
    return strcmp(op, "acme.held") == 0       ? held
           : strcmp(op, "acme.positive") == 0 ? positive
           : strcmp(op, "acme.packed") == 0   ? packed
                                              : NULL;
}

#define OP(op_name, names, least, most, outputs)                                                   \
    .struct_size = sizeof(tenon_op_def), .name = "acme." op_name, .inputs = (names),               \
    .min_inputs = (least), .max_inputs = (most), .output_count = (outputs)
#define LIST(type, field, count, ...)                                                              \
    .field = (const type[]){__VA_ARGS__},                                                          \
    .count = sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#define ATTRS(...) LIST(tenon_attr_def, attrs, attr_count, __VA_ARGS__)
#define DEFAULTS(...) LIST(tenon_attr, defaults, default_count, __VA_ARGS__)

static const tenon_op_def ops[] = {
    {OP("scale", "x", 1, 1, 1), .help = "x * factor", .decompose = decompose_scale,
     ATTRS({"factor", TENON_ATTR_FLOAT, TENON_OPTIONAL, "what to multiply by"}),
     DEFAULTS({"factor", TENON_ATTR_FLOAT, {.real = 2}})},
    {OP("echo", "when, at, x, y, gain", 4, 5, 5), .run = run_echo,
     .help = "a copy of each input, or of the first for one that is left out",
     .roles = (const tenon_role[]){TENON_ROLE_CONDITION, TENON_ROLE_INDEX | TENON_ROLE_OPTIONAL,
                                   TENON_ROLE_SHARED, TENON_ROLE_SHARED,
                                   TENON_ROLE_OWN | TENON_ROLE_OPTIONAL}},
    {OP("join", "first, rest", 1, INT32_MAX, 1), .help = "concat", .run = run_join},
    {OP("split", "x", 1, 1, 2), .help = "x[:at] and x[at::step]", .run = run_split,
     .flags = TENON_OP_MAKES_VIEWS,
     ATTRS({"at", TENON_ATTR_INT, TENON_REQUIRED, "where"}, {"step", TENON_ATTR_INT, 0, NULL}),
     DEFAULTS({"step", TENON_ATTR_INT, {.integer = 1}})},
    {OP("settings", NULL, 0, 0, 1), .help = "three attributes as digits", .run = run_settings,
     ATTRS({"lambda", TENON_ATTR_INT, 0, NULL}, {"out", TENON_ATTR_INT, 0, NULL},
           {"line-width", TENON_ATTR_INT, 0, NULL}, {"limit", TENON_ATTR_FLOAT, 0, NULL},
           {"unit", TENON_ATTR_TEXT, 0, NULL}, {"axes", TENON_ATTR_INTS, 0, NULL}),
     DEFAULTS({"limit", TENON_ATTR_FLOAT, {.real = -INFINITY}},
              {"unit", TENON_ATTR_TEXT, {.text = "µ's"}},
              {"axes", TENON_ATTR_INTS, {.list = {2, (const int64_t[]){1, 0}}}})},
    {OP("held", NULL, 0, 0, 1), .help = "whether the GIL is held, repeated", .infer = infer_held,
     ATTRS({"count", TENON_ATTR_INT, 0, "how often"}),
     DEFAULTS({"count", TENON_ATTR_INT, {.integer = 3}})},
    {OP("positive", "x", 1, 1, 2), .help = "those above 0, and how many", .infer = infer_positive},
    {OP("packed", "x, weight", 2, 2, 1), .infer = infer_packed,
     .help = "which inputs the backend got as constants, or -1; and whether the GIL is held"},
};

static tenon_status init(const tenon_host *services) {
    static const tenon_backend_def backend = {.struct_size = sizeof backend,
                                              .name = "acme",
                                              .device_type = kDLCPU,
                                              .priority = 1,
                                              .lookup = lookup,
                                              .prepare = pack};
    host = services;
    tenon_status status = host->register_backend(&backend, NULL);
    for (size_t i = 0; status == TENON_OK && i < sizeof ops / sizeof ops[0]; i++) {
        status = host->register_op(&ops[i], NULL);
    }
    return status;
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def plugin = {sizeof plugin, TENON_ABI_MAJOR, "acme", "1", init};
    return &plugin;
}
