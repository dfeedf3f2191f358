/* Memory that others own. Each function consumes its last argument, also when it fails. */
#ifndef TENON_PYTHON_HOLD_H
#define TENON_PYTHON_HOLD_H

#include "plain/plain.h"

tenon_tensor *hold_memory(const DLTensor *view, uint64_t flags, tenon_hold hold);
tenon_tensor *hold_managed(DLManagedTensorVersioned *managed);
tenon_tensor *hold_legacy(uint64_t flags, DLManagedTensor *managed);
/* `buffer` is from malloc(). */
tenon_tensor *hold_buffer(const DLTensor *view, Py_buffer *buffer);
tenon_tensor *hold_object(const DLTensor *view, uint64_t flags, PyObject *owner);
/* Runs a producer's deleter under the GIL. Any thread may call it at any time. */
void release_managed(void *managed);

#endif
