#include "call/call.h"

#include "value/attrs.h"
#include "expression/expression.h"
#include "tensor/layout.h"
#include "tensor/pending.h"
#include "call/transfer.h"

static tenon_status check_arguments(const struct call *call) {
    const tenon_op_info *info = &call->op->info;
    if (call->input_count < info->min_inputs || call->input_count > info->max_inputs) {
        return FAIL(TENON_INVALID, "%s: got %d inputs, and takes %s%d (%s)", info->name,
                    call->input_count,
                    info->min_inputs == info->max_inputs   ? ""
                    : call->input_count < info->min_inputs ? "at least "
                                                           : "at most ",
                    call->input_count < info->min_inputs ? info->min_inputs : info->max_inputs,
                    info->inputs);
    }
    if (!call->inputs) {
        return fail_null(info->name, "the array of inputs");
    }
    bool has_optional = call->op->id == OP_layer_norm;
    for (int32_t i = 0; i < call->input_count; i++) {
        if (!call->inputs[i] && !(has_optional && i >= info->min_inputs)) {
            return FAIL(TENON_INVALID, "%s: input %d is NULL", info->name, i);
        }
    }
    bool check_required = !call->into || call->op->id == OP_PLUGIN;
    return call->attrs || info->attr_count ? attrs_check(call->attrs, info, check_required)
                                           : TENON_OK;
}

/* Field by field, since clearing all of the outputs would show in the time of a small op. */
static tenon_status begin(struct call *call, const tenon_op *op, const tenon_tensor *const *inputs,
                          int32_t input_count, const tenon_attrs *attrs, const void *outputs,
                          int32_t output_count) {
    if (!op || !outputs) {
        return fail_null(op ? op->info.name : "tenon_call", op ? "the output" : "the op");
    }
    if (output_count != op->info.output_count) {
        return FAIL(TENON_INVALID, "%s: got room for %d outputs, and has %d", op->info.name,
                    output_count, op->info.output_count);
    }
    call->op = op;
    call->rows_in_place = false;
    call->inputs = inputs;
    call->input_count = input_count;
    call->attrs = attrs;
    call->output_count = output_count;
    TRY(check_arguments(call));
    return op->info.kind == TENON_OP_VIEW ? TENON_OK : need_context(&call->context);
}

tenon_status call_new(const tenon_op *op, const tenon_tensor *const *inputs, int32_t input_count,
                      const tenon_attrs *attrs, tenon_tensor **outputs, int32_t output_count) {
    struct call call;
    call.into = false;
    tenon_status status = begin(&call, op, inputs, input_count, attrs, outputs, output_count);
    if (status == TENON_OK) {
        memset(call.outputs, 0, sizeof call.outputs);
        status = op->run(&call);
        for (int32_t i = 0; status != TENON_OK && i < output_count; i++) {
            release_quietly(call.outputs[i]);
        }
    }
    for (int32_t i = 0; outputs && i < output_count; i++) {
        outputs[i] = status == TENON_OK ? call.outputs[i] : NULL;
    }
    return status;
}

tenon_status check_writable(const char *who, const tenon_tensor *dst) {
    if (UNLIKELY(is_read_only(dst))) {
        return FAIL(TENON_INVALID, "%s: the destination is read-only", who);
    }
    if (UNLIKELY(may_overlap_itself(dst))) {
        return FAIL(TENON_INVALID,
                    "%s: the destination's elements may overlap: its shape is %s, its strides %s",
                    who, shape_text(dst->dl.ndim, dst->dl.shape).text,
                    shape_text(dst->dl.ndim, dst->dl.strides).text);
    }
    return TENON_OK;
}

/* Any backend may pass a call on, so all that have the op must agree. The call keeps the chain that
 * was asked, since another thread may change a slot before the kernel runs. */
static bool rows_go_in_place(struct call *call) {
    const DLTensor *dst = &call->outputs[0]->dl;
    if (!has_slots(dst->device.device_type)) {
        return false;
    }
    call->chain = chain_start(call->context, dst->device.device_type, call->context.config->strict);
    struct chain chain = call->chain;
    for (tenon_backend *backend; (backend = chain_next(&chain));) {
        if (!backend->def.rows_in_place && backend_lookup(backend, call->op, dst->dtype)) {
            return false;
        }
    }
    return true;
}

static bool needs_copy(const struct call *call, int32_t index) {
    const tenon_tensor *input = call->inputs[index];
    bool may_be_output =
        call->op->info.kind == TENON_OP_ELEMENTWISE || (index == 0 && call->rows_in_place);
    for (int32_t i = 0; input && i < call->output_count; i++) {
        if (ranges_meet(input, call->outputs[i]) &&
            !(may_be_output && same_elements(input, call->outputs[i]))) {
            return true;
        }
    }
    return false;
}

/* Runs the op as if its inputs had been read first, by copying those that an output overlaps. */
COLD static tenon_status run_on_copies(struct call *call) {
    const tenon_tensor *const *originals = call->inputs;
    const tenon_tensor **inputs = calloc((size_t)call->input_count, sizeof(tenon_tensor *));
    if (!inputs) {
        return fail_no_memory("the copies of overlapping inputs");
    }
    tenon_status status = TENON_OK;
    for (int32_t i = 0; status == TENON_OK && i < call->input_count; i++) {
        tenon_tensor *copy = NULL;
        if (needs_copy(call, i)) {
            status = transfer_to_private(call->context, originals[i], &copy);
        }
        inputs[i] = copy ? copy : tenon_retain((tenon_tensor *)originals[i]);
    }
    call->inputs = inputs;
    status = status == TENON_OK ? call->op->run(call) : status;
    for (int32_t i = 0; i < call->input_count; i++) {
        release_after(status, (tenon_tensor *)inputs[i]);
    }
    free(inputs);
    return status;
}

tenon_status call_into(const tenon_op *op, const tenon_tensor *const *inputs, int32_t input_count,
                       const tenon_attrs *attrs, tenon_tensor *const *outputs,
                       int32_t output_count) {
    struct call call;
    call.into = true;
    TRY(begin(&call, op, inputs, input_count, attrs, outputs, output_count));
    if (op->info.kind == TENON_OP_VIEW) {
        return FAIL(TENON_INVALID, "%s: a view has no destination; copy the view into it",
                    op->info.name);
    }
    for (int32_t i = 0; i < output_count; i++) {
        if (!outputs[i]) {
            return fail_null(op->info.name, "the destination");
        }
        TRY(check_writable(op->info.name, outputs[i]));
        for (int32_t j = 0; j < i; j++) {
            if (ranges_meet(outputs[i], outputs[j])) {
                return FAIL(TENON_INVALID, "%s: outputs %d and %d overlap", op->info.name, j, i);
            }
        }
        call.outputs[i] = outputs[i];
    }
    call.rows_in_place = (op->id == OP_softmax || op->id == OP_layer_norm) &&
                         ranges_meet(inputs[0], outputs[0]) && rows_go_in_place(&call);
    for (int32_t i = 0; i < input_count; i++) {
        if (UNLIKELY(needs_copy(&call, i))) {
            return run_on_copies(&call);
        }
    }
    return op->run(&call);
}

static bool is_host_scalar(const struct call *call, const tenon_tensor *input) {
    return input->dl.ndim == 0 && is_on_host(input) && call->op->info.kind == TENON_OP_ELEMENTWISE;
}

static tenon_status check_operand(const struct call *call, const tenon_tensor *operand,
                                  bool may_be_elsewhere) {
    if (UNLIKELY(!may_be_elsewhere && !same_device(operand->dl.device, call->device))) {
        return FAIL(TENON_INVALID, "%s: operands are on the devices %s and %s; copy one over first",
                    call_name(call), device_text(call->device).text,
                    device_text(operand->dl.device).text);
    }
    if (UNLIKELY(!operand->aligned)) {
        return FAIL(TENON_INVALID,
                    "%s: data at %p is not aligned to its %s elements; copy it first",
                    call_name(call), operand->dl.data, dtype_text(operand->dl.dtype).text);
    }
    if (UNLIKELY(operand->dl.dtype.code == kDLOpaqueHandle && call->op->id != OP_PLUGIN)) {
        return fail_opaque(call_name(call));
    }
    return TENON_OK;
}

tenon_status call_use_device(struct call *call, DLDevice device) {
    call->device = device;
    for (int32_t i = 0; i < call->input_count; i++) {
        const tenon_tensor *input = call->inputs[i];
        TRY(input ? check_operand(call, input, is_host_scalar(call, input)) : TENON_OK);
    }
    for (int32_t i = 0; call->into && i < call->output_count; i++) {
        TRY(check_operand(call, call->outputs[i], false));
    }
    DLDeviceType type = device.device_type;
    if (UNLIKELY(type != kDLCPU) &&
        !(has_slots(type) && (slot_backend(call->context.thread, type) ||
                              call->context.config->types[type].backend_count))) {
        explain_no_default("backend", type);
        return FAIL(TENON_UNSUPPORTED, "%s: %s", call_name(call), tenon_last_error());
    }
    return device_open(device, &call->driver);
}

tenon_status call_find_device(struct call *call) {
    for (int32_t i = 0; i < call->input_count; i++) {
        if (call->inputs[i] && !is_host_scalar(call, call->inputs[i])) {
            return call_use_device(call, call->inputs[i]->dl.device);
        }
    }
    return call_use_device(call, call->into ? call->outputs[0]->dl.device : HOST);
}

tenon_status call_make_output(struct call *call, int32_t index, const tenon_result *result,
                              const int64_t *strides) {
    DLTensor model = {NULL,
                      call->device,
                      result->ndim,
                      result->dtype,
                      (int64_t *)result->shape,
                      (int64_t *)strides,
                      0};
    if (!call->into) {
        return tensor_allocate(call->context, call_name(call), &model, 0, &call->outputs[index]);
    }
    const DLTensor *dst = &call->outputs[index]->dl;
    if (!same_dtype(dst->dtype, model.dtype)) {
        return FAIL(TENON_INVALID, "%s: the result has the dtype %s, and the destination %s",
                    call_name(call), dtype_text(model.dtype).text, dtype_text(dst->dtype).text);
    }
    if (!same_shape(dst, &model)) {
        int32_t ndim = (uint32_t)model.ndim > TENON_MAX_RANK ? 0 : model.ndim;
        return FAIL(TENON_INVALID, "%s: the result has the shape %s, and the destination %s",
                    call_name(call), shape_text(ndim, model.shape).text,
                    shape_text(dst->ndim, dst->shape).text);
    }
    return TENON_OK;
}

static tenon_status run_kernel(const struct call *call, DLDataType dtype,
                               const tenon_kernel_args *args) {
    switch (call->op->id) {
    case OP_PLUGIN:
        return dispatch_in_turn(call->context, call->op, dtype, args);
    case OP_expression:
        return program_dispatch(call, dtype, args);
    default:
        if (UNLIKELY(call->rows_in_place)) {
            return dispatch_along(call->chain, call->op, dtype, args);
        }
        return dispatch(call->context, call->device.device_type, call->op->id, type_of(dtype),
                        &dtype, args);
    }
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

tenon_status call_launch(struct call *call, DLDataType dtype, const tenon_kernel_args *args) {
    int64_t any_elements = 0;
    for (int32_t i = 0; i < call->output_count; i++) {
        any_elements |= call->outputs[i]->count;
    }
    if (!any_elements) {
        return TENON_OK;
    }
    if (LIKELY(!has_streams(call->driver))) {
        return run_kernel(call, dtype, args);
    }
    struct queue queue = {call->driver, call->device.device_id, args->stream};
    const tenon_tensor *operand;
    for (int32_t position = 0; (operand = next_on_device(call, &position));) {
        TRY(pending_reserve(operand, queue));
    }
    tenon_status status = run_kernel(call, dtype, args);
    for (int32_t position = 0; (operand = next_on_device(call, &position));) {
        pending_stamp(operand, queue);
    }
    return status;
}
