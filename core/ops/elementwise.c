/* Elementwise ops need only their row of the table. This runs the formula that a row may have. */
#include "support.h"

static void step_program(steps *row, const tenon_op *program, const tenon_tensor *const *inputs,
                         int32_t input_count, tenon_tensor *dst) {
    if (row->status != TENON_OK) {
        return;
    }
    if (!is_narrow(dst)) {
        row->status = op_host->call_into(program, inputs, input_count, NULL, &dst, 1);
        return;
    }
    tenon_tensor **wide = &row->made[row->count++];
    row->status = op_host->call(program, inputs, input_count, NULL, wide, 1);
    step(row, dst, "cast", INPUTS(*wide), NO_ATTRS);
}

tenon_status decompose_formula(void *ctx, const tenon_op_args *args) {
    const op_formula *formula = ctx;
    tenon_op *program;
    steps row = {.status =
                     op_host->compile(formula->text, formula->names, args->input_count, &program)};
    const tenon_tensor *inputs[COUNT_OF(formula->names)];
    for (int32_t i = 0; i < args->input_count; i++) {
        inputs[i] = step_widen(&row, args->inputs[i]);
    }
    step_program(&row, program, inputs, args->input_count, args->outputs[0]);
    op_host->op_free(program);
    return steps_end(&row);
}
