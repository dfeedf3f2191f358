/* Ops that normalise rows. */
#include "support.h"

tenon_status infer_along_axis(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                              const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count;
    make_like(results, inputs[0]);
    int32_t axis;
    return find_axis_attr(attrs, inputs[0], &axis);
}

static void move_axis_last(tenon_layout *layout, const DLTensor *from, int32_t moved) {
    tenon_layout_start(layout, from);
    for (int32_t axis = 0; axis < from->ndim; axis++) {
        if (axis != moved) {
            tenon_layout_add(layout, from->shape[axis], from->strides[axis]);
        }
    }
    tenon_layout_add(layout, from->shape[moved], from->strides[moved]);
}

tenon_status arrange_axis_last(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    int32_t axis = checked_axis(args);
    tenon_layout input;
    tenon_layout output;
    move_axis_last(&input, args->inputs[0], axis);
    move_axis_last(&output, args->outputs[0], axis);
    tenon_kernel_args own = *args;
    own.inputs = (const DLTensor *[]){&input.dl};
    own.outputs = (const DLTensor *[]){&output.dl};
    return pass_on_with_axis(&own, input.dl.ndim - 1);
}

tenon_status decompose_log_softmax(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    const tenon_attr each_row[] = {{"axis", TENON_ATTR_INT, {.integer = -1}},
                                   {"keepdims", TENON_ATTR_INT, {.integer = 1}}};
    steps row = {0};
    const tenon_tensor *x = step_widen(&row, args->inputs[0]);
    const tenon_tensor *top = step(&row, NULL, "max", &x, 1, each_row, COUNT_OF(each_row));
    tenon_tensor *work = step(&row, NULL, "sub", INPUTS(x, top), NO_ATTRS);
    step(&row, work, "exp", INPUTS(work), NO_ATTRS);
    tenon_tensor *total = step(&row, NULL, "sum", INPUTS(work), each_row, COUNT_OF(each_row));
    step(&row, total, "log", INPUTS(total), NO_ATTRS);
    step(&row, work, "sub", INPUTS(x, top), NO_ATTRS);
    step_narrow(&row, args->outputs[0], "sub", INPUTS(work, total));
    return steps_end(&row);
}

tenon_status infer_layer_norm(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                              const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx;
    const DLTensor *x = inputs[0];
    if (x->ndim == 0) {
        return REFUSE("a tensor of rank 0 has no last axis");
    }
    const int64_t *length = &x->shape[x->ndim - 1];
    for (int32_t i = 1; i < input_count; i++) {
        const DLTensor *vector = inputs[i];
        if (vector && (vector->ndim != 1 || vector->shape[0] != *length)) {
            return REFUSE("the %s has the shape %s, and an input of %s needs %s",
                          i == 1 ? "weight" : "bias", SHAPE_OF(vector), SHAPE_OF(x),
                          shape_of(1, length).text);
        }
    }
    double eps = 0;
    op_host->attr_float(attrs, "eps", &eps);
    if (!(eps >= 0)) {
        return REFUSE("eps is %g, and must be 0 or more", eps);
    }
    make_like(results, x);
    return TENON_OK;
}
