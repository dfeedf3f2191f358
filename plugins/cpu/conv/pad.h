#ifndef CPU_CONV_PAD_H
#define CPU_CONV_PAD_H

#include "cpu/cpu.h"

/* For any dtype that has a dtype_id. */
tenon_status cpu_pad_kernel(void *ctx, const tenon_kernel_args *args);

#endif
