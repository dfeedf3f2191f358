#include "call/decompose.h"

/* Two ops may each be written in terms of the other. */
enum { DEEPEST_DECOMPOSITION = 4 };

/* The call itself keeps the memory alive, also under queued work. */
static tenon_status borrow(const DLTensor *operand, DLDevice device, uint64_t flags,
                           tenon_tensor **out) {
    DLTensor view = *operand;
    if (!same_device(view.device, device)) {
        view.ndim = 0; /* a scalar on the host, which was spread by strides of 0 */
    }
    return tensor_wrap("a decomposition", &view, flags, (tenon_hold){0}, out);
}

/* The inputs come first in `operands`, and then the outputs. */
static tenon_status borrow_all(const tenon_kernel_args *args, tenon_tensor **operands) {
    DLDevice device = args->outputs[0]->device;
    for (int32_t i = 0; i < args->input_count; i++) {
        TRY(args->inputs[i]
                ? borrow(args->inputs[i], device, DLPACK_FLAG_BITMASK_READ_ONLY, &operands[i])
                : TENON_OK);
    }
    for (int32_t i = 0; i < args->output_count; i++) {
        TRY(call_is_unsettled(args->turn->call, i)
                ? TENON_OK
                : borrow(args->outputs[i], device, 0, &operands[args->input_count + i]));
    }
    return TENON_OK;
}

/* `left` is what the decomposition has left in the place of the output `lent`. */
static tenon_status accept(const tenon_kernel_args *args, int32_t index, const tenon_tensor *lent,
                           tenon_tensor *left) {
    if (!lent) {
        struct call *call = args->turn->call;
        return left ? call->open->settle(call, index, left, args->stream) : TENON_OK;
    }
    return left == lent ? TENON_OK
                        : FAIL(TENON_INVALID,
                               "%s: the decomposition replaced output %d, and has to write into it",
                               args->op, index);
}

static tenon_status run_on(const tenon_kernel_args *args, tenon_tensor **operands) {
    TRY(borrow_all(args, operands));
    tenon_tensor *const *lent = operands + args->input_count;
    tenon_tensor *outputs[MAX_OUTPUTS];
    memcpy(outputs, lent, (size_t)args->output_count * sizeof(tenon_tensor *));
    const tenon_op_def *def = args->turn->op->def;
    tenon_op_args own = {.struct_size = sizeof own,
                         .inputs = (const tenon_tensor *const *)operands,
                         .input_count = args->input_count,
                         .output_count = args->output_count,
                         .attrs = args->attrs,
                         .device = args->outputs[0]->device,
                         .outputs = outputs};
    uint32_t mark = error_mark();
    tenon_status status = def->decompose(def->ctx, &own);
    if (status != TENON_OK) {
        record_error("%s: %s", args->op, reason_since(mark));
    }
    for (int32_t i = 0; i < args->output_count; i++) {
        status = status == TENON_OK ? accept(args, i, lent[i], outputs[i]) : status;
        release_after(status, outputs[i] == lent[i] ? NULL : outputs[i]);
    }
    return status;
}

tenon_status decompose(const tenon_kernel_args *args) {
    struct thread *thread;
    TRY(need_thread(&thread));
    if (thread->decompositions == DEEPEST_DECOMPOSITION) {
        return FAIL(TENON_UNSUPPORTED, "%s: decompositions are nested past the limit of %d",
                    args->op, DEEPEST_DECOMPOSITION);
    }
    size_t count = (size_t)args->input_count + (size_t)args->output_count;
    tenon_tensor **operands = calloc(count, sizeof(tenon_tensor *));
    if (!operands) {
        return fail_no_memory("a decomposition");
    }
    thread->decompositions++;
    tenon_status status = run_on(args, operands);
    thread->decompositions--;
    for (size_t i = 0; i < count; i++) {
        release_after(status, operands[i]);
    }
    free(operands);
    return status;
}
