/* The allocators cuda, cuda_managed and cuda_pinned. */
#ifndef CUDA_ALLOCATORS_H
#define CUDA_ALLOCATORS_H

#include <tenon/plugin.h>

tenon_status register_allocators(void);

#endif
