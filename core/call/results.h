/* The outputs of a call: from its rule, from a kernel that settles an open size, or from the op. */
#ifndef CORE_RESULTS_H
#define CORE_RESULTS_H

#include "call/call.h"

/* Runs the op's `infer` on zeroed results. */
tenon_status call_infer(const struct call *call, tenon_result *results);

/* Allocates an output, or checks the caller's. `strides` are compact; NULL is row-major. */
tenon_status call_make_output(struct call *call, int32_t index, const tenon_result *result,
                              const int64_t *strides);
/* Refuses a destination that has another dtype or shape than `result`. */
tenon_status call_check_destination(const struct call *call, int32_t index, const DLTensor *result);
/* Refuses what does not fit the open result that the rule gave. */
tenon_status call_check_open_result(const struct call *call, int32_t index, const DLTensor *result);

/* Shows kernels an open output, which the call now has. */
void call_note_settled(struct call *call, int32_t index);
/* Makes an open output, now that its shape is known. One that is there already is checked. */
tenon_status call_close_output(struct call *call, int32_t index, const int64_t *shape,
                               void *stream);
/* The host table's `make_output`. */
tenon_status call_close_output_for_kernel(const tenon_kernel_args *args, int32_t index,
                                          const int64_t *shape, const DLTensor **out);

#endif
