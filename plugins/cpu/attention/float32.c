/* attention for queries of f32, f16 and bf16. */
#define REAL_BITS 32
#include "cpu/attention/kernel.h"

CPU_KERNEL_FINDER(cpu_attention_float32) {
    dtype_id id = dtype_id_of(dtype);
    return dtype_is_float(id) && id != DTYPE_F64 && strcmp(op, "attention") == 0 ? attention_kernel
                                                                                 : NULL;
}
