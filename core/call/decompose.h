/* Runs an op's decomposition in a kernel's place. */
#ifndef CORE_DECOMPOSE_H
#define CORE_DECOMPOSE_H

#include "call/call.h"

tenon_status decompose(const tenon_kernel_args *args);

#endif
