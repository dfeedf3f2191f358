/* The part of cuBLAS's interface that the plugin uses. Its own header comes only in a package of
 * hundreds of megabytes, which a build should not need; the tests check this one against it. */
#ifndef CUDA_BLAS_ABI_H
#define CUDA_BLAS_ABI_H

#include <cuda.h>
#include <library_types.h>

enum {
    BLAS_SUCCESS = 0,
    BLAS_ALLOC_FAILED = 3,
    BLAS_ARCH_MISMATCH = 8,
    BLAS_NOT_SUPPORTED = 15,

    BLAS_AS_IS = 0,
    BLAS_TRANSPOSED = 1,

    BLAS_COMPUTE_32F = 68,
    BLAS_COMPUTE_64F = 70,
    BLAS_COMPUTE_32I = 72,
    BLAS_COMPUTE_TF32 = 77,
    BLAS_ANY_ALGORITHM = -1,

    /* The default mode, which has no TF32, with partial sums of halves kept in f32 too. */
    BLAS_FULL_PRECISION = 16,
};

struct cublasContext;

/* NVIDIA's enumerations are `unsigned`, or `int` where one has a negative value. */
typedef struct {
    unsigned (*cublasCreate_v2)(struct cublasContext **out);
    unsigned (*cublasDestroy_v2)(struct cublasContext *handle);
    unsigned (*cublasSetMathMode)(struct cublasContext *handle, unsigned mode);
    unsigned (*cublasSetStream_v2)(struct cublasContext *handle, CUstream stream);
    const char *(*cublasGetStatusName)(unsigned status);
    unsigned (*cublasGemmStridedBatchedEx)(struct cublasContext *handle, unsigned a_form,
                                           unsigned b_form, int m, int n, int k, const void *alpha,
                                           const void *a, cudaDataType a_type, int a_leading,
                                           long long a_stride, const void *b, cudaDataType b_type,
                                           int b_leading, long long b_stride, const void *beta,
                                           void *c, cudaDataType c_type, int c_leading,
                                           long long c_stride, int count, unsigned compute_type,
                                           int algorithm);
} blas_table;

#define BLAS_CALLS(X)                                                                              \
    X(cublasCreate_v2)                                                                             \
    X(cublasDestroy_v2)                                                                            \
    X(cublasSetMathMode)                                                                           \
    X(cublasSetStream_v2)                                                                          \
    X(cublasGetStatusName)                                                                         \
    X(cublasGemmStridedBatchedEx)

#endif
