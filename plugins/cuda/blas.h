/* cuBLAS, opened at the first product that it could do. */
#ifndef CUDA_BLAS_H
#define CUDA_BLAS_H

#include "gpu.h"
#include "layout.h"

/* Declares TENON_CUDA_CUBLAS. */
tenon_status read_blas_option(void);

/* Where matmul goes, as far as is known without opening anything. */
const char *describe_blas(void);

/* Does the products that `batch` and the sizes and steps in `p` describe, of the tensors c, a and
 * b. `may_round` allows TF32. If cuBLAS is absent or cannot, it sets `is_done` to false and
 * succeeds. */
tenon_status multiply_with_blas(const gpu_scope *scope, const DLTensor *const *tensors,
                                const layout *batch, const matmul_parameters *p, bool may_round,
                                bool *is_done);

#endif
