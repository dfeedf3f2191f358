/* The inner loops of one precision, which float32.c and float64.c instantiate.
 *
 * The functions are written here rather than taken from a library. glibc's libmvec and SLEEF cost a
 * call for each vector, and took 2 to 10 times as long as these loops on AVX-512. Neither has gelu
 * or sigmoid; libmvec has no fmod, and nothing for AArch64 before glibc 2.38; and mapping SLEEF
 * took longer than all the rest of a short process. `tools/dev accuracy` tries every float32. */
#ifndef CPU_MATH_LOOPS_H
#define CPU_MATH_LOOPS_H

#include "cpu/math/power.h"
#include "cpu/math/remainder.h"
#include "cpu/math/trigonometric.h"

#define UNARY_LOOP(name, function)                                                                 \
    CPU_LOOP(name, LANES, 1, sizeof(real), sizeof(real), 0, 0,                                     \
             store_reals(out, function(load_reals(a, n)), n))

/* Unused lanes hold 0, which would send the end of each run down the path for special values. */
#define BINARY_LOOP(name, function)                                                                \
    CPU_LOOP(name, LANES, 1, sizeof(real), sizeof(real), sizeof(real), 0,                          \
             store_reals(out, function(load_or(a, n, 5), load_or(b, n, 5)), n))

UNARY_LOOP(rsqrt_loop, vector_rsqrt)
UNARY_LOOP(exp_loop, vector_exp)
UNARY_LOOP(log_loop, vector_log)
UNARY_LOOP(sin_loop, vector_sin)
UNARY_LOOP(cos_loop, vector_cos)
UNARY_LOOP(tanh_loop, vector_tanh)
UNARY_LOOP(erf_loop, vector_erf)
UNARY_LOOP(sigmoid_loop, vector_sigmoid)
UNARY_LOOP(gelu_loop, vector_gelu)
BINARY_LOOP(rem_loop, vector_rem)
BINARY_LOOP(mod_loop, vector_mod)
BINARY_LOOP(floor_div_loop, vector_floor_div)
BINARY_LOOP(general_pow_loop, vector_pow)

#define X(name, exponent) UNARY_LOOP(name##_loop, name)
SIMPLE_POWERS(X)
#undef X

CPU_LOOP_HEAD(pow_loop) {
    cpu_loop loop = general_pow_loop;
    if (uniform == 2) {
        real y = *(const real *)second;
#define X(name, exponent) loop = y == (exponent) ? name##_loop : loop;
        SIMPLE_POWERS(X)
#undef X
    }
    loop(to, first, second, third, count, uniform);
}

/* X(ID, name, inputs) */
#define MATH_OPS(X)                                                                                \
    X(RSQRT, rsqrt, 1)                                                                             \
    X(EXP, exp, 1)                                                                                 \
    X(LOG, log, 1)                                                                                 \
    X(SIN, sin, 1)                                                                                 \
    X(COS, cos, 1)                                                                                 \
    X(TANH, tanh, 1)                                                                               \
    X(ERF, erf, 1)                                                                                 \
    X(SIGMOID, sigmoid, 1)                                                                         \
    X(GELU, gelu, 1)                                                                               \
    X(POW, pow, 2)                                                                                 \
    X(REM, rem, 2)                                                                                 \
    X(MOD, mod, 2)                                                                                 \
    X(FLOOR_DIV, floor_div, 2)

#endif
