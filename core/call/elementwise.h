/* Calls of elementwise ops, with any strides: broadcasting, and the memory order of the result. */
#ifndef CORE_ELEMENTWISE_H
#define CORE_ELEMENTWISE_H

#include "call/call.h"

/* The call's device is found. `lead` is from call_check_dtypes(). */
tenon_status elementwise_run(struct call *call, DLDataType lead);

/* The same for an expression, whose program gives the dtype. */
tenon_status elementwise_run_program(struct call *call, DLDataType lead,
                                     const tenon_program *program);

#endif
