/* A BLAS for tests: plain float32 loops that check their arguments and report each call to a hook.
 * STANDIN_WIDE gives it 64-bit integers, and STANDIN_SUFFIX renames its symbols. */
#include "openblas/standin.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef STANDIN_WIDE
typedef int64_t integer;
#define CONFIGURATION "OpenBLAS stand-in USE64BITINT"
#else
typedef int32_t integer;
#define CONFIGURATION "OpenBLAS stand-in"
#endif

#ifdef STANDIN_SUFFIX
#define SPELLED(name) name##64_
#else
#define SPELLED(name) name
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a declaration */
#define EXPORT(type, name, parameters)                                                             \
    __attribute__((visibility("default"))) type SPELLED(name) parameters;                          \
    type SPELLED(name) parameters

/* NOLINTEND(bugprone-macro-parentheses) */

enum { ROW_MAJOR = 101, AS_IS = 111, TRANSPOSED = 112 };

static standin state = {.threads = STANDIN_THREADS, .parallel = 1};

standin *standin_state(void) {
    return &state;
}

/* Tells a test that it is loading, and goes on when the test has sent a byte back. */
__attribute__((constructor)) static void wait_for_the_test(void) {
    const char *text = getenv("STANDIN_SOCKET");
    int socket = text ? (int)strtol(text, NULL, 10) : -1;
    char byte = 0;
    if (text && (write(socket, &byte, 1) != 1 || read(socket, &byte, 1) != 1)) {
        abort();
    }
}

EXPORT(const char *, openblas_get_config, (void)) {
    return CONFIGURATION;
}

EXPORT(int, openblas_get_parallel, (void)) {
    return state.parallel;
}

EXPORT(int, openblas_get_num_threads, (void)) {
    return state.threads;
}

EXPORT(void, openblas_set_num_threads, (int count)) {
    state.threads = count;
}

/* Returns whether to compute. */
static bool report(standin_call call, bool valid) {
    if (!valid) {
        fprintf(stderr, "%s: an argument that BLAS forbids\n", call.routine);
        abort();
    }
    call.threads = state.threads;
    return !state.hook || state.hook(&call);
}

static bool fits(int form, integer rows, integer columns, integer step) {
    return rows > 0 && columns > 0 &&
           ((form == AS_IS && step >= columns) || (form == TRANSPOSED && step >= rows));
}

static float entry(const float *x, int form, int64_t step, int64_t row, int64_t column) {
    return form == AS_IS ? x[row * step + column] : x[column * step + row];
}

static int64_t place(int64_t index, int64_t length, int64_t step) {
    return (step < 0 ? index + 1 - length : index) * step;
}

EXPORT(void, cblas_sgemm,
       (int order, int a_form, int b_form, integer m, integer n, integer k, float alpha,
        const float *a, integer a_step, const float *b, integer b_step, float beta, float *c,
        integer c_step)) {
    bool valid = order == ROW_MAJOR && fits(a_form, m, k, a_step) && fits(b_form, k, n, b_step) &&
                 fits(AS_IS, m, n, c_step) && beta == 0;
    if (!report((standin_call){"gemm", k, a, b, c, 0}, valid)) {
        return;
    }
    for (int64_t i = 0; i < m; i++) {
        for (int64_t j = 0; j < n; j++) {
            float sum = 0;
            for (int64_t p = 0; p < k; p++) {
                sum += entry(a, a_form, a_step, i, p) * entry(b, b_form, b_step, p, j);
            }
            c[i * c_step + j] = alpha * sum;
        }
    }
}

/* It scales the result even by 0, as some versions of OpenBLAS do. */
EXPORT(void, cblas_sgemv,
       (int order, int form, integer m, integer n, float alpha, const float *a, integer a_step,
        const float *x, integer x_step, float beta, float *y, integer y_step)) {
    int64_t rows = form == AS_IS ? m : n;
    int64_t k = form == AS_IS ? n : m;
    bool valid = order == ROW_MAJOR && fits(AS_IS, m, n, a_step) && x_step && y_step;
    if (!report((standin_call){"gemv", k, a, x, y, 0}, valid)) {
        return;
    }
    for (int64_t i = 0; i < rows; i++) {
        float *sum = y + place(i, rows, y_step);
        *sum *= beta;
        for (int64_t p = 0; p < k; p++) {
            *sum += alpha * entry(a, form, a_step, i, p) * x[place(p, k, x_step)];
        }
    }
}

EXPORT(float, cblas_sdot,
       (integer k, const float *x, integer x_step, const float *y, integer y_step)) {
    float sum = 0;
    if (report((standin_call){"dot", k, x, y, NULL, 0}, k > 0 && x_step && y_step)) {
        for (int64_t p = 0; p < k; p++) {
            sum += x[place(p, k, x_step)] * y[place(p, k, y_step)];
        }
    }
    return sum;
}

#define NEVER_CALLED(name)                                                                         \
    EXPORT(void, name, (void)) {                                                                   \
        report((standin_call){.routine = #name}, false);                                           \
    }

NEVER_CALLED(cblas_dgemm)
NEVER_CALLED(cblas_dgemv)
NEVER_CALLED(cblas_ddot)
NEVER_CALLED(cblas_cgemm)
NEVER_CALLED(cblas_cgemv)
NEVER_CALLED(cblas_cdotu_sub)
NEVER_CALLED(cblas_zgemm)
NEVER_CALLED(cblas_zgemv)
NEVER_CALLED(cblas_zdotu_sub)
NEVER_CALLED(sgemm_)
NEVER_CALLED(xerbla_)
