/* DLPack's managed tensors, in and out. */
#ifndef CORE_EXCHANGE_H
#define CORE_EXCHANGE_H

#include "tensor/tensor.h"

/* As tenon_from_dlpack(). `who` starts messages. */
tenon_status import_versioned(const char *who, DLManagedTensorVersioned *managed,
                              tenon_tensor **out);

#endif
