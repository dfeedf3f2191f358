/* How a tensor's elements lie in memory, and whether two tensors meet there. */
#ifndef CORE_LAYOUT_H
#define CORE_LAYOUT_H

#include "tensor/tensor.h"
#include "value/shape.h"

/* Whether the elements fill a block with no gaps, forwards, in some order of the axes. */
bool is_dense(const tenon_tensor *tensor);

/* False only if no two elements can have one address. */
bool may_overlap_itself(const tenon_tensor *tensor);
/* Refuses a destination that is read-only or may overlap itself. */
tenon_status check_writable(const char *who, const tenon_tensor *dst);
/* Whether the ranges of bytes from the first element to the last meet. */
bool ranges_meet(const tenon_tensor *a, const tenon_tensor *b);
/* Whether each element of `input`, broadcast to `output`, lies where that element of `output` does.
 */
bool same_elements(const tenon_tensor *input, const tenon_tensor *output);

#endif
