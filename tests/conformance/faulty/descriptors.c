/* Ops that use what a descriptor can say. All kernels are for float32.
 *
 *     faulty.square    elementwise, with a kernel and a decomposition
 *     faulty.twice     with a decomposition alone
 *     faulty.pick      x[indices] * scale + bias, where the bias is optional
 *     faulty.count     0, 1, 2 and so on, with no input
 *     faulty.positive  the elements above 0, of an open size
 *     faulty.flat      a view as a vector, by `run` */
#include "faulty.h"

static tenon_status square(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    for (int64_t i = 0; i < count_of(args->outputs[0]); i++) {
        float x = *float_at(args->inputs[0], i);
        *float_at(args->outputs[0], i) = x * x;
    }
    return TENON_OK;
}

static tenon_status decompose_square(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    const tenon_tensor *x = args->inputs[0];
    return host->apply(planted("other_steps") ? "add" : "mul", (const tenon_tensor *[]){x, x}, 2,
                       NULL, 0, args->outputs);
}

static tenon_status decompose_twice(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    const tenon_tensor *x = args->inputs[0];
    tenon_status status = TENON_OK;
    if (planted("writes_early")) {
        status = host->apply("neg", &x, 1, NULL, 0, args->outputs);
        const tenon_tensor *terms[] = {x, args->outputs[0]};
        return status == TENON_OK ? host->apply("sub", terms, 2, NULL, 0, args->outputs) : status;
    }
    return host->apply("add", (const tenon_tensor *[]){x, x}, 2, NULL, 0, args->outputs);
}

static tenon_status infer_pick(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                               const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count, (void)attrs;
    int64_t length =
        planted("sound_needs_shape") || planted("wrong_at_shape") ? 7 : count_of(inputs[0]);
    if (inputs[0]->ndim != 1 || inputs[0]->shape[0] != length || inputs[1]->dtype.bits != 64) {
        return host->fail(TENON_INVALID, "x must be a vector of the right size");
    }
    *results = (tenon_result){inputs[0]->dtype, 1, {count_of(inputs[1])}};
    return TENON_OK;
}

static tenon_status pick(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *indices = args->inputs[1], *bias = args->inputs[2];
    double scale = 0;
    host->attr_float(args->attrs, "scale", &scale);
    for (int64_t i = 0; i < count_of(indices) - planted("wrong_at_shape"); i++) {
        int64_t offset = float_at(indices, i) - (float *)indices->data;
        float value = *float_at(args->inputs[0], ((int64_t *)indices->data)[offset]) * (float)scale;
        if (bias != NULL || planted("needs_optional")) {
            int64_t at = i % count_of(bias);
            value += planted("optional_strides") ? ((float *)bias->data)[at] : *float_at(bias, at);
        }
        *float_at(args->outputs[0], i) = value;
    }
    return TENON_OK;
}

static tenon_status infer_count(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                                const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)inputs, (void)input_count;
    *results = (tenon_result){{kDLFloat, 32, 1}, 1, {0}};
    host->attr_int(attrs, "size", &results->shape[0]);
    return TENON_OK;
}

static tenon_status count(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    for (int64_t i = planted("starts_at_one"); i < count_of(args->outputs[0]); i++) {
        *float_at(args->outputs[0], i) = (float)i;
    }
    return TENON_OK;
}

static tenon_status infer_positive(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                                   const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count, (void)attrs;
    *results = (tenon_result){inputs[0]->dtype, 1, {TENON_OPEN_SIZE}};
    return TENON_OK;
}

static tenon_status positive(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *x = args->inputs[0], *kept = NULL;
    int64_t size = planted("open_too_long");
    for (int64_t i = 0; i < count_of(x); i++) {
        size += *float_at(x, i) > 0;
    }
    if (planted("stays_open")) {
        return TENON_OK;
    }
    tenon_status status = host->make_output(args, 0, &size, &kept);
    for (int64_t i = 0, next = 0; status == TENON_OK && i < count_of(x); i++) {
        if (*float_at(x, i) > 0) {
            *float_at(kept, next++) = *float_at(x, i);
        }
    }
    return status;
}

static tenon_status run_flat(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    DLTensor view = *host->dltensor(args->inputs[0]);
    int64_t size = count_of(&view);
    if (planted("run_ignores_strides") && view.ndim == 1 && view.strides[0] > 0) {
        view.strides = NULL;
        return host->wrap(&view, 0, (tenon_hold){NULL, NULL}, args->outputs);
    }
    return host->reshape(args->inputs[0], 1, &size, args->outputs);
}

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    return !is_float32(dtype)                   ? NULL
           : strcmp(op, "faulty.square") == 0   ? square
           : strcmp(op, "faulty.pick") == 0     ? pick
           : strcmp(op, "faulty.count") == 0    ? count
           : strcmp(op, "faulty.positive") == 0 ? positive
                                                : NULL;
}

static tenon_status register_all(void) {
    const tenon_attr_def scale = {"scale", TENON_ATTR_FLOAT, TENON_OPTIONAL, "a factor"};
    const tenon_attr_def size = {"size", TENON_ATTR_INT, TENON_REQUIRED, "how many"};
    const tenon_attr half = {"scale", TENON_ATTR_FLOAT, {.real = 0.5}};
    const tenon_role roles[] = {TENON_ROLE_SHARED, TENON_ROLE_INDEX,
                                TENON_ROLE_SHARED | TENON_ROLE_OPTIONAL};
    tenon_op_def ops[] = {
        {.name = "faulty.square", .min_inputs = 1, .decompose = decompose_square},
        {.name = "faulty.twice", .min_inputs = 1, .decompose = decompose_twice},
        {.name = "faulty.pick",
         .min_inputs = 2,
         .max_inputs = 3,
         .attr_count = 1,
         .attrs = &scale,
         .infer = infer_pick,
         .inputs = "x, at, bias",
         .roles = roles,
         .defaults = &half,
         .default_count = 1},
        {.name = "faulty.count", .attr_count = 1, .attrs = &size, .infer = infer_count},
        {.name = "faulty.positive", .min_inputs = 1, .infer = infer_positive},
        {.name = "faulty.flat", .min_inputs = 1, .flags = TENON_OP_MAKES_VIEWS, .run = run_flat},
    };
    tenon_status status = register_kernels(kDLCPU, lookup);
    for (tenon_op_def *op = ops; status == TENON_OK && op < ops + sizeof ops / sizeof *ops; op++) {
        op->struct_size = sizeof *op;
        op->help = "for tests";
        op->max_inputs = op->max_inputs != 0 ? op->max_inputs : op->min_inputs;
        op->output_count = 1;
        op->dtypes = TENON_FLOATS;
        status = host->register_op(op, NULL);
    }
    return status;
}
