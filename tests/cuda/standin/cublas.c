/* A stand-in for libcublas.so.13. It checks arguments as NVIDIA's documentation says, refuses every
 * mode with reduced precision but TF32, which it really cuts operands to, and multiplies by plain
 * loops, late, on the stand-in driver. */
#include "common/half.h"
#include "cuda/blas_abi.h"
#include "standin.h"

#include <complex.h>
#include <dlfcn.h>
#include <math.h>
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
SAME_VALUE(BLAS_COMPUTE_32I, CUBLAS_COMPUTE_32I);
SAME_VALUE(BLAS_COMPUTE_TF32, CUBLAS_COMPUTE_32F_FAST_TF32);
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
    cudaDataType type;
} matrix;

typedef struct {
    matrix a, b, c;
    int m, n, k, count;
    bool uses_tf32;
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
           : type == CUDA_R_32F || type == CUDA_R_32I ? 4
           : type == CUDA_R_8I                        ? 1
                                                      : 2;
}

static void *element(matrix x, int64_t batch, int64_t row, int64_t column) {
    int64_t size = size_of(x.type);
    int64_t offset = (batch * x.batch + row * x.down + column * x.across) * size;
    return standin_access((uintptr_t)x.data + offset, size, size);
}

static double complex get(cudaDataType type, const void *at) {
    switch (type) {
    case CUDA_R_8I:
        return *(const int8_t *)at;
    case CUDA_R_32I:
        return *(const int32_t *)at;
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
    } else if (type == CUDA_R_32I) {
        /* The documentation does not say that a sum wraps. */
        *(int32_t *)at = (int32_t)fmax(fmin(creal(value), INT32_MAX), INT32_MIN);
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

static double complex operand_at(const product *p, matrix x, int64_t batch, int64_t row,
                                 int64_t column) {
    const void *at = element(x, batch, row, column);
    if (!p->uses_tf32) {
        return get(x.type, at);
    }
    uint32_t bits = *(const uint32_t *)at & ~0x1fffU;
    float cut;
    memcpy(&cut, &bits, sizeof cut);
    return cut;
}

static void multiply(const void *data) {
    const product *p = data;
    bool is_complex = p->c.type == CUDA_C_32F || p->c.type == CUDA_C_64F;
    for (int64_t i = 0; i < (int64_t)p->count * p->m * p->n; i++) {
        int64_t row = i % p->m;
        int64_t column = i / p->m % p->n;
        int64_t batch = i / p->m / p->n;
        double complex sum = 0;
        for (int inner = 0; inner < p->k; inner++) {
            double complex a = operand_at(p, p->a, batch, row, inner);
            double complex b = operand_at(p, p->b, batch, inner, column);
            sum += is_complex ? a * b : creal(a) * creal(b);
        }
        put(p->c.type, element(p->c, batch, row, column), sum);
    }
}

static bool describe(cublasOperation_t form, const void *data, cudaDataType type, int rows,
                     int columns, int leading, long long batch, matrix *out) {
    *out = form == CUBLAS_OP_N ? (matrix){data, 1, leading, batch, type}
                               : (matrix){data, leading, 1, batch, type};
    return (form == CUBLAS_OP_N || form == CUBLAS_OP_T) && leading >= 1 &&
           leading >= (form == CUBLAS_OP_N ? rows : columns);
}

/* The rows of the documentation's table that keep the operands' precision, and TF32. */
static bool is_offered(cudaDataType operands, cudaDataType result, cublasComputeType_t compute) {
    switch (operands) {
    case CUDA_R_8I:
        return result == CUDA_R_32I && compute == CUBLAS_COMPUTE_32I;
    case CUDA_R_16F:
    case CUDA_R_16BF:
        return (result == operands || result == CUDA_R_32F) && compute == CUBLAS_COMPUTE_32F;
    case CUDA_R_32F:
        return result == operands &&
               (compute == CUBLAS_COMPUTE_32F || compute == CUBLAS_COMPUTE_32F_FAST_TF32);
    case CUDA_C_32F:
        return result == operands && compute == CUBLAS_COMPUTE_32F;
    case CUDA_R_64F:
    case CUDA_C_64F:
        return result == operands && compute == CUBLAS_COMPUTE_64F;
    default:
        return false;
    }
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
    product p = {.m = m,
                 .n = n,
                 .k = k,
                 .count = batchCount,
                 .uses_tf32 = computeType == CUBLAS_COMPUTE_32F_FAST_TF32};
    if (m < 0 || n < 0 || k < 0 || batchCount < 0 || (batchCount > 1 && strideC == 0) ||
        !describe(transa, A, Atype, m, k, lda, strideA, &p.a) ||
        !describe(transb, B, Btype, k, n, ldb, strideB, &p.b) ||
        !describe(CUBLAS_OP_N, C, Ctype, m, n, ldc, strideC, &p.c)) {
        return refuse("a size, an operation or a leading dimension is wrong");
    }
    if (Atype != Btype || !is_offered(Atype, Ctype, computeType) || algo != CUBLAS_GEMM_DEFAULT ||
        handle->mode != CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) {
        return refuse("the types or the math mode do not give full precision");
    }
    if (Atype == CUDA_R_8I &&
        ((uintptr_t)A | (uintptr_t)B | (uintptr_t)(lda | ldb | strideA | strideB)) % 4 != 0) {
        return refuse("int8 matrices and their leading dimensions are not aligned to 4 bytes");
    }
    cudaDataType scale_type = size_of(Ctype) == 2 ? CUDA_R_32F : Ctype;
    if (get(scale_type, alpha) != 1 || get(scale_type, beta) != 0) {
        return refuse("alpha is not 1, or beta not 0, in the compute type");
    }
    if (Atype == CUDA_R_16BF && standin_settings()->compute_capability < 80) {
        return CUBLAS_STATUS_NOT_SUPPORTED;
    }
    return standin_queue(handle->stream, multiply, &p, sizeof p) == CUDA_SUCCESS
               ? CUBLAS_STATUS_SUCCESS
               : CUBLAS_STATUS_EXECUTION_FAILED;
}
