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

/* A result is row-major, writable and owns its memory. A decomposition's may be a view of an input,
 * or a broadcast, and is then copied. */
static tenon_status settle(struct call *call, int32_t index, tenon_tensor *result, void *stream) {
    TRY(call_check_open_result(call, index, &result->dl));
    if (!call->into && owns_memory(root_of(result)) && result->row_major && !is_read_only(result)) {
        call->outputs[index] = tenon_retain(result);
        call_note_settled(call, index);
        return TENON_OK;
    }
    TRY(call_close_output(call, index, result->dl.shape, stream));
    return transfer(call->context, result, call->outputs[index], true);
}

COLD static tenon_status launch_open(struct call *call, DLDataType lead, const tenon_result *rules,
                                     uint32_t unsettled) {
    struct open_results open = {.rules = rules, .unsettled = unsettled, .settle = settle};
    const DLTensor *outputs[MAX_OUTPUTS];
    for (int32_t i = 0; i < call->output_count; i++) {
        DLTensor blank = {.device = call->device,
                          .ndim = rules[i].ndim,
                          .dtype = rules[i].dtype,
                          .shape = (int64_t *)rules[i].shape};
        open.seen[i] = unsettled >> i & 1 ? blank : call->outputs[i]->dl;
        outputs[i] = &open.seen[i];
    }
    tenon_kernel_args args = call_arguments(call);
    args.outputs = outputs;
    call->open = &open;
    tenon_status status = call_launch(call, lead, &args);
    call->open = NULL;
    return status == TENON_OK && open.unsettled
               ? fail_no_result(call, __builtin_ctz(open.unsettled))
               : status;
}

static bool is_open(const tenon_result *result) {
    bool open = false;
    for (int32_t axis = 0; axis < result->ndim; axis++) {
        open |= result->shape[axis] == TENON_OPEN_SIZE;
    }
    return open;
}

/* In a compact layout an axis of size 1 has the stride of the one outside it. With that, an image
 * of one channel still tells whether it is channels-last. */
static bool lies_inside(const DLTensor *x, int32_t axis, int32_t other) {
    int64_t stride = llabs(x->strides[axis]);
    int64_t others = llabs(x->strides[other]);
    return stride < others || (stride == others && x->shape[axis] == 1 && x->shape[other] > 1);
}

/* Axes that tell nothing of the order keep their places. */
__attribute__((noinline)) static tenon_status make_in_order(struct call *call, int32_t index,
                                                            const tenon_result *result) {
    const DLTensor *x = call->input_count && call->inputs[0] ? &call->inputs[0]->dl : NULL;
    if (!x || x->ndim != result->ndim) {
        return call_make_output(call, index, result, NULL);
    }
    int32_t order[TENON_MAX_RANK] = {0};
    int32_t places[TENON_MAX_RANK];
    for (int32_t axis = 0, count = 0; axis < x->ndim; axis++) {
        order[axis] = axis;
        if (x->strides[axis] != 0 && x->shape[axis] > 0 && result->shape[axis] > 1) {
            int32_t i = count++;
            places[i] = axis;
            for (; i > 0 && lies_inside(x, order[places[i - 1]], axis); i--) {
                order[places[i]] = order[places[i - 1]];
            }
            order[places[i]] = axis;
        }
    }
    int64_t strides[TENON_MAX_RANK];
    int64_t stride = 1;
    bool fits = true;
    for (int32_t i = x->ndim - 1; i >= 0; i--) {
        strides[order[i]] = stride;
        fits &= !__builtin_mul_overflow(stride, result->shape[order[i]], &stride) && stride > 0;
    }
    return call_make_output(call, index, result, fits ? strides : NULL);
}

static tenon_status infer_and_launch(struct call *call, DLDataType lead, tenon_result *results) {
    TRY(call_infer(call, results));
    TRY(call_open_device(call));
    uint32_t unsettled = 0;
    for (int32_t i = 0; i < call->output_count; i++) {
        if (UNLIKELY(is_open(&results[i]))) {
            unsettled |= 1U << i;
        } else if (call->op->info.flags & TENON_OP_KEEPS_ORDER && !call->into) {
            TRY(make_in_order(call, i, &results[i]));
        } else {
            TRY(call_make_output(call, i, &results[i], NULL));
        }
    }
    if (UNLIKELY(unsettled)) {
        return launch_open(call, lead, results, unsettled);
    }
    tenon_kernel_args args = call_arguments(call);
    return call_launch(call, lead, &args);
}

__attribute__((noinline)) static tenon_status run_several(struct call *call, DLDataType lead) {
    tenon_result results[MAX_OUTPUTS];
    return infer_and_launch(call, lead, results);
}

/* Calls nest, and most need only one result on the stack. */
tenon_status shaped_run(struct call *call, DLDataType lead) {
    tenon_result result;
    return call->output_count == 1 ? infer_and_launch(call, lead, &result)
                                   : run_several(call, lead);
}
