/* Allocators of other frameworks, which make whole DLPack tensors rather than bytes. */
#ifndef CORE_FRAMEWORK_H
#define CORE_FRAMEWORK_H

#include "tensor/tensor.h"

/* Gives a described, compact tensor its memory. */
tenon_status framework_allocate(struct thread *thread, const tenon_allocator *allocator,
                                tenon_tensor *tensor);

#endif
