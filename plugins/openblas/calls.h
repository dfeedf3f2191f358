/* The CBLAS calls, for each dtype and each width of integer. The interface is a standard, so the
 * plugin builds without OpenBLAS's header, which describes only one of the widths. */
#ifndef OPENBLAS_CALLS_H
#define OPENBLAS_CALLS_H

#include "openblas.h"

enum { CBLAS_ROW_MAJOR = 101, CBLAS_AS_IS = 111, CBLAS_TRANSPOSED = 112 };

typedef enum { CALL_GEMM, CALL_GEMV, CALL_DOT } call_kind;

/* The arguments of one routine, but for the addresses. A step is a matrix's leading dimension or a
 * vector's increment. gemv reads `a` as stored, in m rows of k, and dot has the length k. */
typedef struct {
    call_kind kind;
    int a_form, b_form;
    int64_t m, n, k;
    int64_t a_step, b_step, c_step;
} blas_call;

typedef void (*blas_caller)(blas_routine routine, const blas_call *call, const void *a,
                            const void *b, void *c);

/* Real routines take their factors by value and return a dot product; complex ones use pointers. */
#define REAL_FACTOR(type) type
#define REAL_VALUE(number) *(number)
#define REAL_DOT(type, integer, ...)                                                               \
    *(type *)c =                                                                                   \
        ((type(*)(integer, const void *, integer, const void *, integer))routine)(__VA_ARGS__)
#define COMPLEX_FACTOR(type) const void *
#define COMPLEX_VALUE(number) (number)
#define COMPLEX_DOT(type, integer, ...)                                                            \
    ((void (*)(integer, const void *, integer, const void *, integer, void *))routine)(            \
        __VA_ARGS__, c)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define DEFINE_CALLER(name, FIELD, type, integer)                                                  \
    static void name(blas_routine routine, const blas_call *call, const void *a, const void *b,    \
                     void *c) {                                                                    \
        typedef void gemm(int, int, int, integer, integer, integer, FIELD##_FACTOR(type),          \
                          const void *, integer, const void *, integer, FIELD##_FACTOR(type),      \
                          void *, integer);                                                        \
        typedef void gemv(int, int, integer, integer, FIELD##_FACTOR(type), const void *, integer, \
                          const void *, integer, FIELD##_FACTOR(type), void *, integer);           \
        static const type one[2] = {1, 0};                                                         \
        static const type zero[2] = {0, 0};                                                        \
        integer m = (integer)call->m, n = (integer)call->n, k = (integer)call->k;                  \
        integer a_step = (integer)call->a_step, b_step = (integer)call->b_step;                    \
        integer c_step = (integer)call->c_step;                                                    \
        if (call->kind == CALL_GEMM) {                                                             \
            ((gemm *)routine)(CBLAS_ROW_MAJOR, call->a_form, call->b_form, m, n, k,                \
                              FIELD##_VALUE(one), a, a_step, b, b_step, FIELD##_VALUE(zero), c,    \
                              c_step);                                                             \
        } else if (call->kind == CALL_GEMV) {                                                      \
            ((gemv *)routine)(CBLAS_ROW_MAJOR, call->a_form, m, k, FIELD##_VALUE(one), a, a_step,  \
                              b, b_step, FIELD##_VALUE(zero), c, c_step);                          \
        } else {                                                                                   \
            FIELD##_DOT(type, integer, k, a, a_step, b, b_step);                                   \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_CALLER(call_float32, REAL, float, int32_t)
DEFINE_CALLER(call_float64, REAL, double, int32_t)
DEFINE_CALLER(call_complex64, COMPLEX, float, int32_t)
DEFINE_CALLER(call_complex128, COMPLEX, double, int32_t)
DEFINE_CALLER(call_float32_wide, REAL, float, int64_t)
DEFINE_CALLER(call_float64_wide, REAL, double, int64_t)
DEFINE_CALLER(call_complex64_wide, COMPLEX, float, int64_t)
DEFINE_CALLER(call_complex128_wide, COMPLEX, double, int64_t)

static inline blas_caller caller_for(bool wide, blas_type type) {
    static const blas_caller callers[2][BLAS_TYPES] = {
        {call_float32, call_float64, call_complex64, call_complex128},
        {call_float32_wide, call_float64_wide, call_complex64_wide, call_complex128_wide},
    };
    return callers[wide ? 1 : 0][type];
}

#endif
