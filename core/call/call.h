/* One call of an op, and the steps that all ops share: settle the device, make or check the
 * outputs, and launch a kernel. */
#ifndef CORE_CALL_H
#define CORE_CALL_H

#include "call/dispatch.h"
#include "tensor/tensor.h"

struct call {
    const tenon_op *op;
    struct context context;
    const tenon_tensor *const *inputs;
    const tenon_attrs *attrs;
    int32_t input_count;
    int32_t output_count;
    bool into;          /* the caller gave the outputs */
    bool rows_in_place; /* the backends of `chain` let the output be the first input */
    struct chain chain;
    DLDevice device;
    struct driver *driver;
    tenon_tensor *outputs[MAX_OUTPUTS];
};

/* tenon_call() and tenon_call_into(), without their short paths. */
tenon_status call_new(const tenon_op *op, const tenon_tensor *const *inputs, int32_t input_count,
                      const tenon_attrs *attrs, tenon_tensor **outputs, int32_t output_count);
tenon_status call_into(const tenon_op *op, const tenon_tensor *const *inputs, int32_t input_count,
                       const tenon_attrs *attrs, tenon_tensor *const *outputs,
                       int32_t output_count);

static inline const char *call_name(const struct call *call) {
    return call->op->info.name;
}

/* A tensor starts with its description. */
static inline const DLTensor *const *descriptions(const tenon_tensor *const *tensors) {
    return (const DLTensor *const *)tensors;
}

/* Refuses a destination that is read-only or may overlap itself. */
tenon_status check_writable(const char *who, const tenon_tensor *dst);

/* Settles the device from the operands, and refuses operands on others. */
tenon_status call_find_device(struct call *call);
/* The same, with the device given. */
tenon_status call_use_device(struct call *call, DLDevice device);

/* Allocates an output, or checks the caller's. `strides` are compact; NULL is row-major. */
tenon_status call_make_output(struct call *call, int32_t index, const tenon_result *result,
                              const int64_t *strides);

/* The arguments of a kernel that takes the call's operands as they are. */
static inline tenon_kernel_args call_arguments(const struct call *call) {
    return (tenon_kernel_args){
        .struct_size = sizeof(tenon_kernel_args),
        .op = call_name(call),
        .inputs = descriptions(call->inputs),
        .outputs = descriptions((const tenon_tensor *const *)call->outputs),
        .input_count = call->input_count,
        .output_count = call->output_count,
        .attrs = call->attrs,
        .stream = effective_stream(call->context.thread, call->device),
        .threads = effective_threads(call->context),
    };
}

/* Dispatches, unless there is nothing to write, and keeps the operands alive under queued work. */
tenon_status call_launch(struct call *call, DLDataType dtype, const tenon_kernel_args *args);

#endif
