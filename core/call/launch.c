#include "call/launch.h"

#include "call/dispatch.h"
#include "tensor/pending.h"

static tenon_status run_kernel(struct call *call, DLDataType lead, tenon_kernel_args *args) {
    struct tenon_turn turn = {
        .op = call->op, .call = call, .dtype = lead.bits ? lead : args->outputs[0]->dtype};
    const tenon_op_def *def = call->op->def;
    uint32_t mark = call->context.thread->failures;
    args->turn = &turn;
    tenon_status status;
    if (def->arrange) {
        status = def->arrange(def->ctx, args);
    } else if (call_is_ordinary(call)) {
        status =
            dispatch(call->context, call->device.device_type, type_of(turn.dtype), &turn, args);
    } else {
        status = dispatch_in_turn(call->context, args);
    }
    args->turn = NULL;
    return callback_result(call_name(call), mark, status);
}

/* Steps through the operands that live on the call's device. */
static const tenon_tensor *next_on_device(const struct call *call, int32_t *position) {
    while (*position < call->input_count + call->output_count) {
        int32_t at = (*position)++;
        const tenon_tensor *operand =
            at < call->input_count ? call->inputs[at] : call->outputs[at - call->input_count];
        if (operand && !is_on_host(operand)) {
            return operand;
        }
    }
    return NULL;
}

static bool has_work(const struct call *call) {
    bool any = call->open || call->op->info.flags & TENON_OP_RUNS_EMPTY;
    for (int32_t i = 0; !any && i < call->output_count; i++) {
        any = call->outputs[i]->count != 0;
    }
    return any;
}

tenon_status call_launch(struct call *call, DLDataType lead, tenon_kernel_args *args) {
    if (!has_work(call)) {
        return TENON_OK;
    }
    if (LIKELY(!has_streams(call->driver))) {
        return run_kernel(call, lead, args);
    }
    struct queue queue = {call->driver, call->device.device_id, args->stream};
    const tenon_tensor *operand;
    for (int32_t position = 0; (operand = next_on_device(call, &position));) {
        TRY(pending_reserve(operand, queue));
    }
    tenon_status status = run_kernel(call, lead, args);
    for (int32_t position = 0; (operand = next_on_device(call, &position));) {
        pending_stamp(operand, queue);
    }
    return status;
}
