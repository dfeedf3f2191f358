/* Elementwise ops of any strides: broadcasting, and the memory order of the result. */
#ifndef CORE_ELEMENTWISE_H
#define CORE_ELEMENTWISE_H

#include "call/call.h"

/* Rows of the op table. */
tenon_status run_elementwise(struct call *call);
tenon_status run_cast(struct call *call);
tenon_status run_copy(struct call *call);
tenon_status run_fill(struct call *call);

/* Makes the result of a call whose device is settled, and launches it. `kernel_dtype` chooses the
 * kernel, and `program` is NULL except for an expression. */
tenon_status elementwise_finish(struct call *call, DLDataType dtype, DLDataType kernel_dtype,
                                const tenon_program *program);

#endif
