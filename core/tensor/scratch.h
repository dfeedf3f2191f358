/* Working memory for kernels. Each thread keeps a few blocks, so that warm calls allocate none. */
#ifndef CORE_SCRATCH_H
#define CORE_SCRATCH_H

#include "base/thread.h"

void *scratch_acquire(size_t bytes);
void scratch_release(void *block);

#endif
