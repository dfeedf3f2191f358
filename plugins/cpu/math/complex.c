/* The math loops for complex numbers: the shared formulas, one element at a time. */
#include "common/complex_number.h"
#include "cpu/simd/loop.h"

/* X(ID, name, arity) */
#define COMPLEX_OPS(X)                                                                             \
    X(SQRT, sqrt, UNARY)                                                                           \
    X(RSQRT, rsqrt, UNARY)                                                                         \
    X(EXP, exp, UNARY)                                                                             \
    X(LOG, log, UNARY)                                                                             \
    X(SIN, sin, UNARY)                                                                             \
    X(COS, cos, UNARY)                                                                             \
    X(TANH, tanh, UNARY)                                                                           \
    X(SIGMOID, sigmoid, UNARY)                                                                     \
    X(POW, pow, BINARY)

#define X(ID, name, arity)                                                                         \
    CPU_SCALAR_##arity##_LOOP(name##_c64_loop, c64, c64, scalar_##name##_c64)                      \
        CPU_SCALAR_##arity##_LOOP(name##_c128_loop, c128, c128, scalar_##name##_c128)
COMPLEX_OPS(X)
#undef X

CPU_LOOP_FINDER(cpu_math_complex) {
    switch (op) {
#define X(ID, name, arity)                                                                         \
    case OP_##ID:                                                                                  \
        return dtype == DTYPE_C64 ? name##_c64_loop : dtype == DTYPE_C128 ? name##_c128_loop : NULL;
        COMPLEX_OPS(X)
#undef X
    default:
        return NULL;
    }
}
