#include "call/shaped.h"

#include "value/attrs.h"
#include "tensor/layout.h"

static void start_result(tenon_result *result, DLDataType dtype) {
    result->dtype = dtype;
    result->ndim = 0;
}

static void add_sizes(tenon_result *result, const int64_t *sizes, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        result->shape[result->ndim++] = sizes[i];
    }
}

static tenon_status make_output_like_input(struct call *call) {
    const DLTensor *x = &call->inputs[0]->dl;
    TRY(check_dtype(call->op, x->dtype));
    TRY(call_find_device(call));
    tenon_result result;
    start_result(&result, x->dtype);
    add_sizes(&result, x->shape, x->ndim);
    return call_make_output(call, 0, &result, NULL);
}

static tenon_status launch_with_axis(struct call *call, tenon_kernel_args *args, int32_t axis) {
    struct attr attr = {"axis", TENON_ATTR_INT, {.integer = axis}};
    tenon_attrs attrs = {1, &attr};
    args->attrs = &attrs;
    tenon_status status = call_launch(call, call->inputs[0]->dl.dtype, args);
    args->attrs = NULL;
    return status;
}

/* One bit for each axis that is reduced. */
static tenon_status reduced_axes(const struct call *call, uint64_t *mask) {
    struct list axes = attr_list(call->attrs, "axis");
    *mask = axes.values ? 0 : UINT64_MAX;
    for (int32_t i = 0; axes.values && i < axes.count; i++) {
        int32_t axis;
        TRY(resolve_axis(call_name(call), axes.values[i], call->inputs[0]->dl.ndim, &axis));
        if (*mask >> axis & 1) {
            return FAIL(TENON_INVALID, "%s: axis %d is repeated in %s", call_name(call), axis,
                        shape_text(axes.count, axes.values).text);
        }
        *mask |= UINT64_C(1) << axis;
    }
    return TENON_OK;
}

tenon_status run_reduction(struct call *call) {
    const DLTensor *x = &call->inputs[0]->dl;
    uint64_t mask;
    TRY(check_dtype(call->op, x->dtype));
    TRY(reduced_axes(call, &mask));
    bool keepdims = attr_int_or(call->attrs, "keepdims", 0);

    tenon_result result;
    start_result(&result, result_dtype(call->op, x->dtype));
    int64_t axes[TENON_MAX_RANK];
    int32_t axis_count = 0;
    for (int32_t axis = 0; axis < x->ndim; axis++) {
        bool reduced = mask >> axis & 1;
        if (reduced && x->shape[axis] == 0 && !call->op->has_identity) {
            return FAIL(TENON_INVALID,
                        "%s: axis %d of the shape %s is empty, so there is no answer",
                        call_name(call), axis, shape_text(x->ndim, x->shape).text);
        }
        if (reduced) {
            axes[axis_count++] = axis;
        }
        if (!reduced || keepdims) {
            result.shape[result.ndim++] = reduced ? 1 : x->shape[axis];
        }
    }
    TRY(call_find_device(call));
    TRY(call_make_output(call, 0, &result, NULL));

    const DLTensor *dst = &call->outputs[0]->dl;
    struct layout kept;
    layout_start(&kept, dst);
    for (int32_t axis = 0, next = 0; axis < x->ndim; axis++) {
        bool reduced = mask >> axis & 1;
        layout_add_axis(&kept, reduced ? 1 : x->shape[axis], reduced ? 0 : dst->strides[next]);
        next += !reduced || keepdims;
    }
    struct attr items[] = {{"axis", TENON_ATTR_INTS, {.list = {axis_count, axes}}},
                           {"keepdims", TENON_ATTR_INT, {.integer = 1}}};
    tenon_kernel_args args = call_arguments(call);
    args.outputs = (const DLTensor *[]){&kept.dl};
    args.attrs = &(tenon_attrs){COUNT_OF(items), items};
    return call_launch(call, x->dtype, &args);
}

static void move_axis_last(struct layout *layout, const DLTensor *from, int32_t moved) {
    layout_start(layout, from);
    for (int32_t axis = 0; axis < from->ndim; axis++) {
        if (axis != moved) {
            layout_add_axis(layout, from->shape[axis], from->strides[axis]);
        }
    }
    layout_add_axis(layout, from->shape[moved], from->strides[moved]);
}

tenon_status run_softmax(struct call *call) {
    const DLTensor *x = &call->inputs[0]->dl;
    int32_t axis;
    TRY(resolve_axis("softmax", attr_int_or(call->attrs, "axis", -1), x->ndim, &axis));
    TRY(make_output_like_input(call));
    struct layout input;
    struct layout output;
    move_axis_last(&input, x, axis);
    move_axis_last(&output, &call->outputs[0]->dl, axis);
    tenon_kernel_args args = call_arguments(call);
    args.inputs = (const DLTensor *[]){&input.dl};
    args.outputs = (const DLTensor *[]){&output.dl};
    return launch_with_axis(call, &args, x->ndim - 1);
}

tenon_status run_layer_norm(struct call *call) {
    const DLTensor *inputs[3] = {&call->inputs[0]->dl, NULL, NULL};
    const DLTensor *x = inputs[0];
    if (x->ndim == 0) {
        return FAIL(TENON_INVALID, "layer_norm: a tensor of rank 0 has no last axis");
    }
    for (int32_t i = 1; i < call->input_count; i++) {
        if (!call->inputs[i]) {
            continue;
        }
        const DLTensor *vector = inputs[i] = &call->inputs[i]->dl;
        TRY(check_same_dtype(call->op, x->dtype, vector->dtype));
        if (vector->ndim != 1 || vector->shape[0] != x->shape[x->ndim - 1]) {
            return FAIL(
                TENON_INVALID, "layer_norm: the %s has the shape %s, and an input of %s needs %s",
                i == 1 ? "weight" : "bias", shape_text(vector->ndim, vector->shape).text,
                shape_text(x->ndim, x->shape).text, shape_text(1, &x->shape[x->ndim - 1]).text);
        }
    }
    struct attr eps = {"eps", TENON_ATTR_FLOAT, {.real = 1e-5}};
    attr_float(call->attrs, "eps", &eps.real);
    if (!(eps.real >= 0)) {
        return FAIL(TENON_INVALID, "layer_norm: eps is %g, and must be 0 or more", eps.real);
    }
    TRY(make_output_like_input(call));
    tenon_kernel_args args = call_arguments(call);
    args.inputs = inputs;
    args.input_count = COUNT_OF(inputs);
    args.attrs = &(tenon_attrs){1, &eps};
    return call_launch(call, x->dtype, &args);
}

/* No kernel runs for an empty result. So the indices are tried on a stand-in for the data: the
 * first of them, repeated along the axis. */
COLD static tenon_status check_indices(const struct call *call, int32_t axis) {
    const tenon_tensor *indices = call->inputs[1];
    struct layout data;
    struct layout taken;
    layout_start(&data, &indices->dl);
    layout_start(&taken, &indices->dl);
    for (int32_t i = 0; i <= axis; i++) {
        layout_add_axis(&data, i < axis ? 1 : call->inputs[0]->dl.shape[axis], 0);
    }
    for (int32_t i = -axis; i < indices->dl.ndim; i++) {
        layout_add_axis(&taken, i < 0 ? 1 : indices->dl.shape[i], 0);
    }
    struct call trial = *call;
    trial.inputs = (const tenon_tensor *[]){indices, indices};
    TRY(tensor_allocate_private(call->context, &taken.dl, 0, &trial.outputs[0]));
    tenon_kernel_args args = call_arguments(&trial);
    args.inputs = (const DLTensor *[]){&data.dl, &indices->dl};
    return release_after(launch_with_axis(&trial, &args, axis), trial.outputs[0]);
}

tenon_status run_take(struct call *call) {
    const DLTensor *x = &call->inputs[0]->dl;
    const DLTensor *indices = &call->inputs[1]->dl;
    int32_t axis;
    TRY(resolve_axis("take", attr_int_or(call->attrs, "axis", 0), x->ndim, &axis));
    if (!type_in(call->inputs[1]->type, INTEGERS)) {
        return FAIL(TENON_INVALID, "take: the indices have the dtype %s, and must be integers",
                    dtype_text(indices->dtype).text);
    }
    if (x->ndim - 1 + indices->ndim > TENON_MAX_RANK) {
        return FAIL(TENON_INVALID, "take: the result would have rank %d, past the limit of %d",
                    x->ndim - 1 + indices->ndim, TENON_MAX_RANK);
    }
    tenon_result result;
    start_result(&result, x->dtype);
    add_sizes(&result, x->shape, axis);
    add_sizes(&result, indices->shape, indices->ndim);
    add_sizes(&result, x->shape + axis + 1, x->ndim - axis - 1);
    TRY(call_find_device(call));
    TRY(call_make_output(call, 0, &result, NULL));
    if (!call->outputs[0]->count && call->inputs[1]->count) {
        return check_indices(call, axis);
    }
    tenon_kernel_args args = call_arguments(call);
    return launch_with_axis(call, &args, axis);
}

tenon_status run_concat(struct call *call) {
    const DLTensor *first = &call->inputs[0]->dl;
    int32_t axis;
    TRY(resolve_axis("concat", attr_int_or(call->attrs, "axis", 0), first->ndim, &axis));
    tenon_result result;
    start_result(&result, first->dtype);
    add_sizes(&result, first->shape, first->ndim);
    for (int32_t i = 1; i < call->input_count; i++) {
        const DLTensor *other = &call->inputs[i]->dl;
        TRY(check_same_dtype(call->op, first->dtype, other->dtype));
        if (other->ndim != first->ndim || !same_sizes(first->shape, other->shape, axis) ||
            !same_sizes(first->shape + axis + 1, other->shape + axis + 1, first->ndim - axis - 1)) {
            return FAIL(TENON_INVALID, "concat: shapes %s and %s differ in more than axis %d",
                        shape_text(first->ndim, first->shape).text,
                        shape_text(other->ndim, other->shape).text, axis);
        }
        if (__builtin_add_overflow(result.shape[axis], other->shape[axis], &result.shape[axis])) {
            return FAIL(TENON_INVALID, "concat: the size of axis %d overflows 64 bits", axis);
        }
    }
    TRY(call_find_device(call));
    TRY(call_make_output(call, 0, &result, NULL));
    tenon_kernel_args args = call_arguments(call);
    return launch_with_axis(call, &args, axis);
}

static int32_t batch_rank(const DLTensor *operand) {
    return operand->ndim > 2 ? operand->ndim - 2 : 0;
}

/* Gives an operand of matmul the whole batch's axes, and both of a matrix's. */
static void spread_matrix(struct layout *layout, const DLTensor *from, const tenon_result *batch,
                          int32_t batch_ndim, bool has_rows, bool has_columns) {
    DLTensor leading = *from;
    leading.ndim -= has_rows + has_columns;
    layout_start(layout, from);
    broadcast_strides(&leading, batch_ndim, batch->shape, layout->strides);
    for (int32_t axis = 0; axis < batch_ndim; axis++) {
        layout_add_axis(layout, batch->shape[axis], layout->strides[axis]);
    }
    int32_t last = from->ndim - 1;
    int32_t row_axis = last - has_columns;
    layout_add_axis(layout, has_rows ? from->shape[row_axis] : 1,
                    has_rows ? from->strides[row_axis] : 1);
    layout_add_axis(layout, has_columns ? from->shape[last] : 1,
                    has_columns ? from->strides[last] : 1);
}

COLD static tenon_status fail_matmul(const DLTensor *a, const DLTensor *b, const char *problem) {
    return FAIL(TENON_INVALID, "matmul: shapes %s and %s %s", shape_text(a->ndim, a->shape).text,
                shape_text(b->ndim, b->shape).text, problem);
}

tenon_status run_matmul(struct call *call) {
    const DLTensor *a = &call->inputs[0]->dl;
    const DLTensor *b = &call->inputs[1]->dl;
    TRY(check_same_dtype(call->op, a->dtype, b->dtype));
    if (a->ndim == 0 || b->ndim == 0) {
        return fail_matmul(a, b, "include a scalar; use mul");
    }
    bool has_rows = a->ndim > 1;
    bool has_columns = b->ndim > 1;
    if (a->shape[a->ndim - 1] != b->shape[b->ndim - 1 - has_columns]) {
        return fail_matmul(a, b, "have inner sizes that differ");
    }
    tenon_result result;
    start_result(&result, a->dtype);
    add_sizes(&result, a->shape, batch_rank(a));
    if (!broadcast_shape(&result, batch_rank(b), b->shape)) {
        return fail_matmul(a, b, "have batch axes that do not broadcast");
    }
    int32_t batch_ndim = result.ndim;
    add_sizes(&result, a->shape + batch_rank(a), has_rows);
    add_sizes(&result, b->shape + b->ndim - 1, has_columns);
    TRY(call_find_device(call));
    TRY(call_make_output(call, 0, &result, NULL));

    struct layout left;
    struct layout right;
    struct layout product;
    spread_matrix(&left, a, &result, batch_ndim, has_rows, true);
    spread_matrix(&right, b, &result, batch_ndim, true, has_columns);
    spread_matrix(&product, &call->outputs[0]->dl, &result, batch_ndim, has_rows, has_columns);
    tenon_kernel_args args = call_arguments(call);
    args.inputs = (const DLTensor *[]){&left.dl, &right.dl};
    args.outputs = (const DLTensor *[]){&product.dl};
    return call_launch(call, a->dtype, &args);
}
