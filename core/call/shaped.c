#include "call/shaped.h"

#include "call/launch.h"
#include "call/operands.h"
#include "call/results.h"
#include "call/transfer.h"

/* Hands over a result that the op has made itself, and consumes it. */
static tenon_status deliver(struct call *call, int32_t index, tenon_tensor *result) {
    if (!call->into) {
        call->outputs[index] = result;
        return TENON_OK;
    }
    tenon_status status = call_check_destination(call, index, &result->dl);
    if (status == TENON_OK) {
        status = transfer(call->context, result, call->outputs[index], true);
    }
    return release_after(status, result);
}

static tenon_status fail_no_result(const struct call *call, int32_t index) {
    return FAIL(TENON_INVALID, "%s: the op succeeded, and gave no output %d", call_name(call),
                index);
}

tenon_status shaped_run_own(struct call *call) {
    tenon_tensor *given[MAX_OUTPUTS] = {NULL};
    tenon_op_args args = {
        sizeof args,  call->inputs, call->input_count, call->output_count, call->attrs,
        call->device, given};
    uint32_t mark = error_mark();
    const tenon_op_def *def = call->op->def;
    tenon_status status = callback_result(call_name(call), mark, def->run(def->ctx, &args));
    for (int32_t i = 0; i < call->output_count; i++) {
        if (status != TENON_OK) {
            release_quietly(given[i]);
        } else {
            status = given[i] ? deliver(call, i, given[i]) : fail_no_result(call, i);
        }
    }
    return status;
}

/* A decomposition's result may be a view of an input, whose memory it does not keep alive. */
static tenon_status settle_by_decomposition(struct call *call, int32_t index,
                                            const tenon_kernel_args *args) {
    tenon_tensor *result = call->given[index];
    if (!result) {
        return fail_no_result(call, index);
    }
    TRY(call_check_open_result(call, index, &result->dl));
    if (owns_memory(result->root)) {
        return deliver(call, index, tenon_retain(result));
    }
    TRY(call_close_output(call, index, result->dl.shape, args->stream));
    return transfer(call->context, result, call->outputs[index], true);
}

COLD static tenon_status launch_open(struct call *call, DLDataType lead,
                                     const tenon_result *results) {
    DLTensor blanks[MAX_OUTPUTS];
    const DLTensor *outputs[MAX_OUTPUTS];
    tenon_tensor *given[MAX_OUTPUTS] = {NULL};
    for (int32_t i = 0; i < call->output_count; i++) {
        int64_t *shape = (int64_t *)results[i].shape;
        blanks[i] =
            (DLTensor){NULL, call->device, results[i].ndim, results[i].dtype, shape, NULL, 0};
        outputs[i] = call->open >> i & 1 ? &blanks[i] : &call->outputs[i]->dl;
    }
    call->results = results;
    call->given = given;
    tenon_kernel_args args = call_arguments(call);
    args.outputs = outputs;
    tenon_status status = call_launch(call, lead, &args);
    for (int32_t i = 0; i < call->output_count; i++) {
        if (status == TENON_OK && call->open >> i & 1) {
            status = settle_by_decomposition(call, i, &args);
        }
        release_after(status, given[i]);
    }
    call->given = NULL;
    return status;
}

static bool is_open(const tenon_result *result) {
    bool open = false;
    for (int32_t axis = 0; axis < result->ndim; axis++) {
        open |= result->shape[axis] == TENON_OPEN_SIZE;
    }
    return open;
}

tenon_status shaped_run(struct call *call, DLDataType lead) {
    tenon_result results[MAX_OUTPUTS];
    TRY(call_infer(call, results));
    TRY(call_open_device(call));
    for (int32_t i = 0; i < call->output_count; i++) {
        if (UNLIKELY(is_open(&results[i]))) {
            call->open |= 1U << i;
        } else {
            TRY(call_make_output(call, i, &results[i], NULL));
        }
    }
    if (UNLIKELY(call->open)) {
        return launch_open(call, lead, results);
    }
    tenon_kernel_args args = call_arguments(call);
    return call_launch(call, lead, &args);
}
