/* softmax, log_softmax, layer_norm, rms_norm and rope for f32, f16 and bf16. */
#define REAL_BITS 32
#include "cpu/rows/layer_norm.h"
#include "cpu/rows/rms_norm.h"
#include "cpu/rows/rope.h"
#include "cpu/rows/softmax.h"

CPU_KERNEL_FINDER(cpu_rows_float32) {
    dtype_id id = dtype_id_of(dtype);
    if (!dtype_is_float(id) || id == DTYPE_F64) {
        return NULL;
    }
    return strcmp(op, "softmax") == 0       ? softmax_kernel
           : strcmp(op, "log_softmax") == 0 ? log_softmax_kernel
           : strcmp(op, "layer_norm") == 0  ? layer_norm_kernel
           : strcmp(op, "rms_norm") == 0    ? rms_norm_kernel
           : strcmp(op, "rope") == 0        ? rope_kernel
                                            : NULL;
}
