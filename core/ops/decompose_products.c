/* Products, as matmul of operands that are converted first. */
#include "steps.h"

tenon_status decompose_widening_matmul(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    steps row = {.working = described(args->outputs[0])->dtype};
    step(&row, args->outputs[0], "matmul",
         INPUTS(step_working(&row, args->inputs[0]), step_working(&row, args->inputs[1])),
         NO_ATTRS);
    return steps_end(&row);
}

enum { X, WEIGHT, BIAS, SCALES, ZEROS };

/* Some rows of the weight, in the working dtype. */
static const tenon_tensor *step_weights(steps *row, const tenon_op_args *args, int64_t start,
                                        int64_t count) {
    const tenon_tensor *const *inputs = args->inputs;
    const tenon_tensor *weights = step_part(row, inputs[WEIGHT], 0, start, count);
    if (!inputs[SCALES]) {
        return step_working(row, weights);
    }
    return step(row, NULL, "dequantize",
                INPUTS(weights, step_part(row, inputs[SCALES], 0, start, count),
                       step_part(row, inputs[ZEROS], 0, start, count)),
                ATTRS(INT_ATTR("bits", integer_attr(args->attrs, "bits")),
                      INT_ATTR("group", integer_attr(args->attrs, "group")),
                      INT_ATTR("size", last_size(described(inputs[X]))),
                      {"dtype", TENON_ATTR_DTYPE, {.dtype = row->working}}));
}

tenon_status decompose_linear(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    steps row = steps_for(args);
    const DLTensor *weight = described(args->inputs[WEIGHT]);
    const DLTensor *output = described(args->outputs[0]);
    int64_t total = weight->shape[0];
    int64_t block = is_same_dtype(weight->dtype, row.working)
                        ? total
                        : BLOCK_ELEMENTS / (last_size(described(args->inputs[X])) + 1) + 1;
    const tenon_tensor *x = step_working(&row, args->inputs[X]);
    int32_t kept = row.count;
    for (int64_t start = 0; start < total && row.status == TENON_OK; start += block) {
        int64_t count = least_of(block, total - start);
        tenon_tensor *dst = step_part(&row, args->outputs[0], -1, start, count);
        const tenon_tensor *columns = step_transpose(&row, step_weights(&row, args, start, count));
        const tenon_tensor *sums =
            step(&row, is_same_dtype(output->dtype, row.working) ? dst : NULL, "matmul",
                 INPUTS(x, columns), NO_ATTRS);
        step_activate(&row, dst, sums, step_part(&row, args->inputs[BIAS], 0, start, count),
                      args->attrs);
        steps_keep(&row, kept);
    }
    return steps_end(&row);
}
