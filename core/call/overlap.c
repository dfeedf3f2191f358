#include "call/overlap.h"

#include "call/chain.h"
#include "call/transfer.h"
#include "tensor/layout.h"

/* Any backend may pass a call on, so all that have the op must agree. */
static bool can_run_in_place(const struct call *call) {
    const tenon_tensor *first = call->input_count ? call->inputs[0] : NULL;
    if (!first || !has_slots(first->dl.device.device_type) ||
        !ranges_meet(first, call->outputs[0]) || !same_elements(first, call->outputs[0])) {
        return false;
    }
    DLDeviceType type = first->dl.device.device_type;
    struct chain chain = chain_start(
        call->context, type, routed_backend(call->context, call->op, first->dl.dtype, type), false);
    for (tenon_backend *backend; (backend = chain_next(&chain));) {
        if (!backend->def.in_place && backend_lookup(backend, call->op, first->dl.dtype)) {
            return false;
        }
    }
    return true;
}

static bool needs_copy(const struct call *call, int32_t index) {
    const tenon_tensor *input = call->inputs[index];
    bool may_be_output = call->op->info.kind == TENON_OP_ELEMENTWISE || (!index && call->in_place);
    for (int32_t i = 0; input && i < call->output_count; i++) {
        if (ranges_meet(input, call->outputs[i]) &&
            !(may_be_output && same_elements(input, call->outputs[i]))) {
            return true;
        }
    }
    return false;
}

COLD static tenon_status run_on_copies(struct call *call, tenon_status (*run)(struct call *call)) {
    int32_t count = call->input_count;
    const tenon_tensor **inputs = calloc((size_t)count, sizeof(tenon_tensor *));
    if (!inputs) {
        return fail_no_memory("the copies of overlapping inputs");
    }
    tenon_status status = TENON_OK;
    for (int32_t i = 0; status == TENON_OK && i < count; i++) {
        tenon_tensor *copy = NULL;
        if (needs_copy(call, i)) {
            status = transfer_to_private(call->context, call->inputs[i], &copy);
        }
        inputs[i] = copy ? copy : tenon_retain((tenon_tensor *)call->inputs[i]);
    }
    call->inputs = inputs;
    status = status == TENON_OK ? run(call) : status;
    for (int32_t i = 0; i < count; i++) {
        release_after(status, (tenon_tensor *)inputs[i]);
    }
    free(inputs);
    return status;
}

tenon_status overlap_guard(struct call *call, tenon_status (*run)(struct call *call)) {
    if (!call->into) {
        return run(call);
    }
    call->in_place = call->op->info.flags & TENON_OP_IN_PLACE && can_run_in_place(call);
    for (int32_t i = 0; i < call->input_count; i++) {
        if (UNLIKELY(needs_copy(call, i))) {
            return run_on_copies(call, run);
        }
    }
    return run(call);
}
