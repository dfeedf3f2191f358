/* A stand-in for libcublas.so.13. It checks arguments as NVIDIA's documentation says, refuses every
 * mode with reduced precision, and multiplies by plain loops, late, on the stand-in driver. */
#include "common/half.h"
#include "cuda/blas_abi.h"
#include "standin.h"

#include <complex.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <cublas_v2.h>
#pragma GCC visibility pop

/* The plugin declares what it uses of cuBLAS for itself. */
#define SAME_SIGNATURE(name)                                                                       \
    _Static_assert(                                                                                \
        __builtin_types_compatible_p(__typeof__(&(name)), __typeof__(((blas_table *)0)->name)),    \
        #name);
BLAS_CALLS(SAME_SIGNATURE)
#define SAME_VALUE(ours, theirs) _Static_assert((int)(ours) == (int)(theirs), #ours)
SAME_VALUE(BLAS_SUCCESS, CUBLAS_STATUS_SUCCESS);
SAME_VALUE(BLAS_ALLOC_FAILED, CUBLAS_STATUS_ALLOC_FAILED);
SAME_VALUE(BLAS_ARCH_MISMATCH, CUBLAS_STATUS_ARCH_MISMATCH);
SAME_VALUE(BLAS_NOT_SUPPORTED, CUBLAS_STATUS_NOT_SUPPORTED);
SAME_VALUE(BLAS_AS_IS, CUBLAS_OP_N);
SAME_VALUE(BLAS_TRANSPOSED, CUBLAS_OP_T);
SAME_VALUE(BLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F);
SAME_VALUE(BLAS_COMPUTE_64F, CUBLAS_COMPUTE_64F);
SAME_VALUE(BLAS_ANY_ALGORITHM, CUBLAS_GEMM_DEFAULT);
SAME_VALUE(BLAS_FULL_PRECISION,
           CUBLAS_DEFAULT_MATH | CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);

struct cublasContext {
    CUstream stream;
    cublasMath_t mode;
    pthread_t creator;
};

typedef struct {
    const void *data;
    int64_t down;
    int64_t across;
    int64_t batch;
} matrix;

typedef struct {
    matrix a, b, c;
    int m, n, k, count;
    cudaDataType type;
} product;

static cublasStatus_t begin(const char *call) {
    int result = standin_library_call(call);
    return result == CUDA_SUCCESS               ? CUBLAS_STATUS_SUCCESS
           : result == CUDA_ERROR_OUT_OF_MEMORY ? CUBLAS_STATUS_ALLOC_FAILED
                                                : CUBLAS_STATUS_EXECUTION_FAILED;
}

static cublasStatus_t refuse(const char *reason) {
    standin_library_misuse(reason);
    return CUBLAS_STATUS_INVALID_VALUE;
}

const char *cublasGetStatusName(cublasStatus_t status) {
    return status == CUBLAS_STATUS_ALLOC_FAILED       ? "CUBLAS_STATUS_ALLOC_FAILED"
           : status == CUBLAS_STATUS_EXECUTION_FAILED ? "CUBLAS_STATUS_EXECUTION_FAILED"
                                                      : "CUBLAS_STATUS_INVALID_VALUE";
}

/* It plays the version at the end of the name that it was opened by. */
static bool driver_is_too_old(void) {
    Dl_info self;
    return dladdr((const void *)driver_is_too_old, &self) &&
           strtol(strrchr(self.dli_fname, '.') + 1, NULL, 10) >
               standin_settings()->driver_version / 1000;
}

cublasStatus_t cublasCreate(cublasHandle_t *handle) {
    if (driver_is_too_old()) {
        return CUBLAS_STATUS_NOT_INITIALIZED;
    }
    cublasStatus_t status = begin("cublasCreate");
    if (status != CUBLAS_STATUS_SUCCESS) {
        return status;
    }
    *handle = calloc(1, sizeof **handle);
    if (!*handle) {
        return CUBLAS_STATUS_ALLOC_FAILED;
    }
    (*handle)->creator = pthread_self();
    return status;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    free(handle);
    return begin("cublasDestroy");
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    handle->mode = mode;
    return begin("cublasSetMathMode");
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t streamId) {
    if (streamId == CU_STREAM_PER_THREAD && !pthread_equal(handle->creator, pthread_self())) {
        return refuse("a handle that threads share cannot tell their per-thread streams apart");
    }
    handle->stream = streamId;
    return begin("cublasSetStream");
}

static int64_t size_of(cudaDataType type) {
    return type == CUDA_C_64F                         ? 16
           : type == CUDA_R_64F || type == CUDA_C_32F ? 8
           : type == CUDA_R_32F                       ? 4
                                                      : 2;
}

static void *element(const product *p, matrix x, int64_t batch, int64_t row, int64_t column) {
    int64_t size = size_of(p->type);
    int64_t offset = (batch * x.batch + row * x.down + column * x.across) * size;
    return standin_access((uintptr_t)x.data + offset, size, size);
}

static double complex get(cudaDataType type, const void *at) {
    switch (type) {
    case CUDA_R_16F:
        return f16_to_f32(*(const uint16_t *)at);
    case CUDA_R_16BF:
        return bf16_to_f32(*(const uint16_t *)at);
    case CUDA_R_32F:
        return *(const float *)at;
    case CUDA_R_64F:
        return *(const double *)at;
    case CUDA_C_32F:
        return *(const float complex *)at;
    default:
        return *(const double complex *)at;
    }
}

static void put(cudaDataType type, void *at, double complex value) {
    if (size_of(type) == 2) {
        *(uint16_t *)at = type == CUDA_R_16F ? f64_to_f16(creal(value)) : f64_to_bf16(creal(value));
    } else if (type == CUDA_R_32F) {
        *(float *)at = (float)creal(value);
    } else if (type == CUDA_R_64F) {
        *(double *)at = creal(value);
    } else if (type == CUDA_C_32F) {
        *(float complex *)at = (float complex)value;
    } else {
        *(double complex *)at = value;
    }
}

static void multiply(const void *data) {
    const product *p = data;
    bool is_complex = p->type == CUDA_C_32F || p->type == CUDA_C_64F;
    for (int64_t i = 0; i < (int64_t)p->count * p->m * p->n; i++) {
        int64_t row = i % p->m;
        int64_t column = i / p->m % p->n;
        int64_t batch = i / p->m / p->n;
        double complex sum = 0;
        for (int inner = 0; inner < p->k; inner++) {
            double complex a = get(p->type, element(p, p->a, batch, row, inner));
            double complex b = get(p->type, element(p, p->b, batch, inner, column));
            sum += is_complex ? a * b : creal(a) * creal(b);
        }
        put(p->type, element(p, p->c, batch, row, column), sum);
    }
}

static bool describe(cublasOperation_t form, const void *data, int rows, int columns, int leading,
                     long long batch, matrix *out) {
    *out =
        form == CUBLAS_OP_N ? (matrix){data, 1, leading, batch} : (matrix){data, leading, 1, batch};
    return (form == CUBLAS_OP_N || form == CUBLAS_OP_T) && leading >= 1 &&
           leading >= (form == CUBLAS_OP_N ? rows : columns);
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k,
                                          const void *alpha, const void *A, cudaDataType Atype,
                                          int lda, long long strideA, const void *B,
                                          cudaDataType Btype, int ldb, long long strideB,
                                          const void *beta, void *C, cudaDataType Ctype, int ldc,
                                          long long strideC, int batchCount,
                                          cublasComputeType_t computeType, cublasGemmAlgo_t algo) {
    cublasStatus_t status = begin("cublasGemmStridedBatchedEx");
    if (status != CUBLAS_STATUS_SUCCESS) {
        return status;
    }
    product p = {.m = m, .n = n, .k = k, .count = batchCount, .type = Ctype};
    if (m < 0 || n < 0 || k < 0 || batchCount < 0 || (batchCount > 1 && strideC == 0) ||
        !describe(transa, A, m, k, lda, strideA, &p.a) ||
        !describe(transb, B, k, n, ldb, strideB, &p.b) ||
        !describe(CUBLAS_OP_N, C, m, n, ldc, strideC, &p.c)) {
        return refuse("a size, an operation or a leading dimension is wrong");
    }
    bool is_double = Ctype == CUDA_R_64F || Ctype == CUDA_C_64F;
    if (Atype != Ctype || Btype != Ctype || algo != CUBLAS_GEMM_DEFAULT ||
        computeType != (is_double ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F) ||
        handle->mode != CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) {
        return refuse("the types or the math mode do not give full precision");
    }
    cudaDataType scale_type = size_of(Ctype) == 2 ? CUDA_R_32F : Ctype;
    if (get(scale_type, alpha) != 1 || get(scale_type, beta) != 0) {
        return refuse("alpha is not 1, or beta not 0, in the compute type");
    }
    if (Ctype == CUDA_R_16BF && standin_settings()->compute_capability < 80) {
        return CUBLAS_STATUS_NOT_SUPPORTED;
    }
    return standin_queue(handle->stream, multiply, &p, sizeof p) == CUDA_SUCCESS
               ? CUBLAS_STATUS_SUCCESS
               : CUBLAS_STATUS_EXECUTION_FAILED;
}
