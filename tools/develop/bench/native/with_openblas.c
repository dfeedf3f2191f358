#include "operands.h"

#include <cblas.h>
#include <dlfcn.h>

/* Through its own handle, because PyTorch's BLAS has the same names. */
static int multiply(const struct operands *operands, int64_t count, int transposed) {
    void *library = dlopen("libopenblas.so.0", RTLD_NOW);
    if (!library) {
        return 1;
    }
    __typeof__(cblas_sgemm) *sgemm = (__typeof__(cblas_sgemm) *)dlsym(library, "cblas_sgemm");
    ((void (*)(int))dlsym(library, "openblas_set_num_threads"))((int)operands->threads);
    int m = (int)operands->rows;
    int n = (int)operands->columns;
    int k = (int)operands->inner;
    for (int64_t i = 0; i < count; i++) {
        sgemm(CblasRowMajor, CblasNoTrans, transposed ? CblasTrans : CblasNoTrans, m, n, k, 1,
              operands->a, k, operands->b, transposed ? k : n, 0, operands->out, n);
    }
    return 0;
}

LOOP(matmul) {
    return multiply(operands, count, 0);
}

LOOP(matmul_transposed) {
    return multiply(operands, count, 1);
}
