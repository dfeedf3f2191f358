/* The elementwise ops that the backend claims, by dtype. Kernels that lack a formula for one of
 * these do not compile. */
#ifndef CUDA_CLAIMS_H
#define CUDA_CLAIMS_H

#include "common/dtype.h"
#include "common/op.h"

#include <stdbool.h>

#ifdef __cplusplus
#define CONSTANT_FUNCTION constexpr
#else
#define CONSTANT_FUNCTION static inline
#endif

/* An op that is not named here is claimed for every dtype. */
CONSTANT_FUNCTION bool claims_formula(op_id op, dtype_id type) {
    bool is_bool = type == DTYPE_BOOL;
    bool is_exact = type < DTYPE_F16;
    bool is_complex = type > DTYPE_F64;
    switch (op) {
    case OP_SUB:
    case OP_DIV:
    case OP_POW:
    case OP_NEG:
    case OP_SIGN:
        return !is_bool;
    case OP_REM:
    case OP_FLOOR_DIV:
    case OP_MOD:
    case OP_RELU:
        return !is_bool && !is_complex;
    case OP_MAXIMUM:
    case OP_MINIMUM:
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_GREATER:
    case OP_GREATER_EQUAL:
    case OP_CLAMP:
    case OP_FLOOR:
    case OP_CEIL:
        return !is_complex;
    case OP_BITWISE_AND:
    case OP_BITWISE_OR:
    case OP_BITWISE_XOR:
    case OP_BITWISE_NOT:
        return is_exact;
    case OP_SQRT:
    case OP_RSQRT:
    case OP_EXP:
    case OP_LOG:
    case OP_SIN:
    case OP_COS:
    case OP_TANH:
    case OP_SIGMOID:
        return !is_exact;
    case OP_ERF:
    case OP_GELU:
        return !is_exact && !is_complex;
    default:
        return true;
    }
}

#endif
