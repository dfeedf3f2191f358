/* attention for queries of f64. */
#define REAL_BITS 64
#include "cpu/attention/kernel.h"

CPU_KERNEL_FINDER(cpu_attention_float64) {
    return dtype_id_of(dtype) == DTYPE_F64 && strcmp(op, "attention") == 0 ? attention_kernel
                                                                           : NULL;
}
