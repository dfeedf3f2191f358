/* Calls of ops that have a shape rule, and of those that make their results themselves. */
#ifndef CORE_SHAPED_H
#define CORE_SHAPED_H

#include "call/call.h"

/* For an op with `infer`. `lead` is from call_check_dtypes(). */
tenon_status shaped_run(struct call *call, DLDataType lead);
/* For an op with `run`. */
tenon_status shaped_run_own(struct call *call);

#endif
