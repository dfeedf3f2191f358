/* Ops that work on rows, from reductions and formulas. */
#include "steps.h"

#include <float.h>
#include <math.h>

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

/* Rows are divided by their greatest magnitude first, so that no square leaves the range. */
tenon_status decompose_rms_norm(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    steps row = steps_for(args);
    const tenon_tensor *x = args->inputs[0];
    double eps = 0;
    op_host->attr_float(args->attrs, "eps", &eps);
    double largest = row.working.bits == 64 ? DBL_MAX : FLT_MAX;
    const tenon_tensor *root = step_number(&row, fmin(sqrt(eps), largest));
    tenon_tensor *work = step_formula(&row, NULL, "abs(A)", INPUTS(x));
    tenon_tensor *unit = step_reduce(&row, NULL, "max", work);
    step(&row, unit, "clamp", INPUTS(unit, root, step_number(&row, largest)), NO_ATTRS);
    step_formula(&row, work, "(a / b) * (a / b)", INPUTS(work, unit));
    const tenon_tensor *mean = step_reduce(&row, NULL, "mean", work);
    step_formula(
        &row, args->outputs[0], "A / b / sqrt(c + (d / b) * (d / b)) * E",
        INPUTS(x, unit, mean, root, args->inputs[1] ? args->inputs[1] : step_number(&row, 1)));
    return steps_end(&row);
}

/* The first of each pair, or the second. */
static tenon_tensor *members(steps *row, const tenon_op_args *args, const tenon_tensor *x,
                             bool is_second) {
    int64_t pairs = last_size(described(x)) / 2;
    return integer_attr(args->attrs, "interleaved")
               ? step_slice(row, x, -1, is_second, pairs, 2)
               : step_part(row, x, -1, is_second * pairs, pairs);
}

/* The output may be x, so both halves are made before either is stored. */
tenon_status decompose_rope(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    steps row = steps_for(args);
    const tenon_tensor *inputs[] = {members(&row, args, args->inputs[0], false),
                                    members(&row, args, args->inputs[0], true), args->inputs[1],
                                    args->inputs[2]};
    const tenon_tensor *halves[] = {
        step_formula(&row, NULL, "A * C - B * D", inputs, COUNT_OF(inputs)),
        step_formula(&row, NULL, "B * C + A * D", inputs, COUNT_OF(inputs))};
    for (int32_t i = 0; i < COUNT_OF(halves); i++) {
        step(&row, members(&row, args, args->outputs[0], i), "cast", &halves[i], 1, NO_ATTRS);
    }
    return steps_end(&row);
}

/* One pass for each of the k values, over those that are not taken yet. */
tenon_status decompose_topk(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    const tenon_tensor *x = args->inputs[0];
    const DLTensor *rows = described(x);
    steps row = {.device = args->device, .working = rows->dtype};
    const tenon_tensor *lowest =
        is_float(rows->dtype) ? step_number(&row, -INFINITY) : step_reduce(&row, NULL, "min", x);
    const tenon_tensor *positions = step_count_up(&row, last_size(rows));
    tenon_tensor *left = step_empty(&row, (DLDataType){kDLBool, 8, 1}, rows->ndim, rows->shape);
    step_fill(&row, left, 1);
    int64_t count = last_size(described(args->outputs[0]));
    int32_t kept = row.count;
    for (int64_t place = 0; place < count && row.status == TENON_OK; place++) {
        tenon_tensor *value = step_part(&row, args->outputs[0], -1, place, 1);
        tenon_tensor *index = step_part(&row, args->outputs[1], -1, place, 1);
        tenon_tensor *work = step(&row, NULL, "select", INPUTS(left, x, lowest), NO_ATTRS);
        step_reduce(&row, value, "max", work);
        step_reduce(&row, index, "argmax",
                    step_formula(&row, NULL, "a & ((b == c) | (b != b))", INPUTS(left, x, value)));
        /* Read again, for the sign of a zero. */
        step_formula(&row, work, "select(a == b, c, d)", INPUTS(positions, index, x, lowest));
        step_reduce(&row, value, "max", work);
        step_formula(&row, left, "a & (b != c)", INPUTS(left, positions, index));
        steps_keep(&row, kept);
    }
    return steps_end(&row);
}
