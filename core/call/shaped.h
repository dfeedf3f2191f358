/* The built-in ops that have a shape rule of their own. Each checks its operands, and hands them to
 * the kernel in the one form that <tenon/backend.h> promises. */
#ifndef CORE_SHAPED_H
#define CORE_SHAPED_H

#include "call/call.h"

/* Rows of the op table. */
tenon_status run_reduction(struct call *call);
tenon_status run_softmax(struct call *call);
tenon_status run_layer_norm(struct call *call);
tenon_status run_take(struct call *call);
tenon_status run_concat(struct call *call);
tenon_status run_matmul(struct call *call);

#endif
