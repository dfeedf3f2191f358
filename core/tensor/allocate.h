/* Giving new tensors their memory. */
#ifndef CORE_ALLOCATE_H
#define CORE_ALLOCATE_H

#include "slots/config.h"
#include "tensor/tensor.h"

/* A new compact tensor from the effective allocator. `model` gives the device, dtype and shape, and
 * may give compact strides in any order of the axes. */
tenon_status tensor_allocate(struct context context, const char *who, const DLTensor *model,
                             uint64_t flags, tenon_tensor **out);
/* The same from a given allocator, on a device that is open. NULL is the lack of one, and fails. */
tenon_status tensor_allocate_from(struct context context, const tenon_allocator *allocator,
                                  const char *who, const DLTensor *model, uint64_t flags,
                                  tenon_tensor **out);
/* The short way to a new row-major tensor on the host. TENON_OK with no tensor leaves the case to
 * tensor_allocate(). */
tenon_status tensor_allocate_plain(struct context context, DLDataType dtype, int32_t ndim,
                                   const int64_t *shape, tenon_tensor **out);
/* A row-major tensor for the core's own use, which does not come from the slot's allocator. */
tenon_status tensor_allocate_private(struct context context, const DLTensor *model, uint64_t flags,
                                     tenon_tensor **out);

#endif
