/* Copies between any two devices and any two layouts, built on a driver's copy of bytes. */
#ifndef CORE_TRANSFER_H
#define CORE_TRANSFER_H

#include "slots/config.h"
#include "tensor/tensor.h"

/* Copies to a tensor of the same shape and dtype that does not overlap `src`. A copy to the host
 * has ended on return, and so has one from the host if `wait` is set. */
tenon_status transfer(struct context context, const tenon_tensor *src, const tenon_tensor *dst,
                      bool wait);

/* A row-major copy on the same device, for the core's own use. */
tenon_status transfer_to_private(struct context context, const tenon_tensor *src,
                                 tenon_tensor **out);

/* Whether a backend's `copy` may be given the tensor: its elements are aligned, whole bytes. */
static inline bool kernels_can_copy(const tenon_tensor *tensor) {
    return tensor->aligned && tensor->dl.dtype.bits * tensor->dl.dtype.lanes % 8 == 0;
}

#endif
