/* The general path of a call. It checks the arguments, completes them from the descriptor, and
 * goes the way that the descriptor calls for. */
#ifndef CORE_GENERAL_PATH_H
#define CORE_GENERAL_PATH_H

#include "call/call.h"

/* tenon_call() and tenon_call_into(), without their short paths. */
tenon_status call_new(const tenon_op *op, const tenon_tensor *const *inputs, int32_t input_count,
                      const tenon_attrs *attrs, tenon_tensor **outputs, int32_t output_count);
tenon_status call_into(const tenon_op *op, const tenon_tensor *const *inputs, int32_t input_count,
                       const tenon_attrs *attrs, tenon_tensor *const *outputs,
                       int32_t output_count);

/* All that depends on the op, the inputs and the attributes, which a class may have replaced. */
tenon_status call_perform(struct call *call);

#endif
