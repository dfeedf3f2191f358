/* Kernels for the ops for models that hand each call on, one of them with a fault.
 *
 * With the fault "primitives" it has none of those, and lends cpu's kernels for all other ops. */
#include "faulty.h"

static const tenon_backend *cpu;

static const struct {
    const char *fault;
    tenon_attr attr;
} misreadings[] = {
    {"no_activation", {"activation", TENON_ATTR_TEXT, {.text = "none"}}},
    {"not_causal", {"causal", TENON_ATTR_INT, {.integer = 0}}},
    {"unscaled", {"scale", TENON_ATTR_FLOAT, {.real = 0.25}}},
    {"halves", {"interleaved", TENON_ATTR_INT, {.integer = 0}}},
    {"no_eps", {"eps", TENON_ATTR_FLOAT, {.real = 0}}},
    {"counts_padding", {"count_include_pad", TENON_ATTR_INT, {.integer = 1}}},
    {"replicates", {"mode", TENON_ATTR_TEXT, {.text = "replicate"}}},
};

static tenon_status replace_input(const tenon_kernel_args *args, int32_t index,
                                  const DLTensor *input) {
    const DLTensor *inputs[5];
    memcpy(inputs, args->inputs, (size_t)args->input_count * sizeof(const DLTensor *));
    inputs[index] = input;
    tenon_kernel_args own = *args;
    own.inputs = inputs;
    return host->pass_on(&own, NULL, 0);
}

static tenon_status convert(const tenon_tensor *x, DLDataType dtype, tenon_tensor **out) {
    return host->apply("cast", &x, 1, &(tenon_attr){"dtype", TENON_ATTR_DTYPE, {.dtype = dtype}}, 1,
                       out);
}

/* Rounds the first input to bfloat16, whatever the precision. */
static tenon_status round_input(const tenon_kernel_args *args) {
    tenon_tensor *x = NULL, *narrow = NULL, *rounded = NULL;
    tenon_status status = host->wrap(args->inputs[0], 0, (tenon_hold){0}, &x);
    status = status ? status : convert(x, (DLDataType){kDLBfloat, 16, 1}, &narrow);
    status = status ? status : convert(narrow, args->inputs[0]->dtype, &rounded);
    status = status ? status : replace_input(args, 0, host->dltensor(rounded));
    host->release(x);
    host->release(narrow);
    host->release(rounded);
    return status;
}

static tenon_status kernel(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    for (size_t i = 0; i < sizeof misreadings / sizeof misreadings[0]; i++) {
        if (planted(misreadings[i].fault)) {
            return host->pass_on(args, &misreadings[i].attr, 1);
        }
    }
    return planted("rounds")          ? round_input(args)
           : planted("no_last_input") ? replace_input(args, args->input_count - 1, NULL)
                                      : host->pass_on(args, NULL, 0);
}

static tenon_status lend(void *ctx, const tenon_kernel_args *args) {
    bool has_condition = strcmp(args->op, "select") == 0;
    return host->find_kernel(cpu, args->op, args->inputs[has_condition]->dtype, &ctx)(ctx, args);
}

static tenon_kernel lookup(void *ctx, const char *name, DLDataType dtype) {
    const tenon_op *op = NULL;
    if (strcmp(name, "expression") == 0 || host->find_op(name, &op) != TENON_OK) {
        return NULL;
    }
    if (host->op_describe(op)->has_decomposition) {
        return planted("primitives") ? NULL : kernel;
    }
    return planted("primitives") && host->find_kernel(cpu, name, dtype, &ctx) ? lend : NULL;
}

static tenon_status register_all(void) {
    tenon_status status = host->find_backend("cpu", &cpu);
    return status ? status : register_kernels(kDLCPU, lookup);
}
