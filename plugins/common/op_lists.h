/* Written by `tools/dev generate` from core/ops/table.toml. */
#ifndef COMMON_OP_LISTS_H
#define COMMON_OP_LISTS_H

/* The elementwise ops that have a formula, and those of them that take each group of dtypes.
 * X(ID, name, inputs) */

/* clang-format off */
#define ELEMENTWISE_OPS(X) \
    X(ADD, add, 2) \
    X(SUB, sub, 2) \
    X(MUL, mul, 2) \
    X(DIV, div, 2) \
    X(REM, rem, 2) \
    X(POW, pow, 2) \
    X(MAXIMUM, maximum, 2) \
    X(MINIMUM, minimum, 2) \
    X(FLOOR_DIV, floor_div, 2) \
    X(MOD, mod, 2) \
    X(BITWISE_AND, bitwise_and, 2) \
    X(BITWISE_OR, bitwise_or, 2) \
    X(BITWISE_XOR, bitwise_xor, 2) \
    X(BITWISE_NOT, bitwise_not, 1) \
    X(EQUAL, equal, 2) \
    X(NOT_EQUAL, not_equal, 2) \
    X(LESS, less, 2) \
    X(LESS_EQUAL, less_equal, 2) \
    X(GREATER, greater, 2) \
    X(GREATER_EQUAL, greater_equal, 2) \
    X(CLAMP, clamp, 3) \
    X(SELECT, select, 3) \
    X(NEG, neg, 1) \
    X(ABS, abs, 1) \
    X(SIGN, sign, 1) \
    X(FLOOR, floor, 1) \
    X(CEIL, ceil, 1) \
    X(ROUND, round, 1) \
    X(SQRT, sqrt, 1) \
    X(RSQRT, rsqrt, 1) \
    X(EXP, exp, 1) \
    X(LOG, log, 1) \
    X(SIN, sin, 1) \
    X(COS, cos, 1) \
    X(TANH, tanh, 1) \
    X(ERF, erf, 1) \
    X(SIGMOID, sigmoid, 1) \
    X(RELU, relu, 1) \
    X(GELU, gelu, 1) \
    X(CONJ, conj, 1)

#define BOOL_OPS(X) \
    X(ADD, add, 2) \
    X(MUL, mul, 2) \
    X(MAXIMUM, maximum, 2) \
    X(MINIMUM, minimum, 2) \
    X(BITWISE_AND, bitwise_and, 2) \
    X(BITWISE_OR, bitwise_or, 2) \
    X(BITWISE_XOR, bitwise_xor, 2) \
    X(BITWISE_NOT, bitwise_not, 1) \
    X(EQUAL, equal, 2) \
    X(NOT_EQUAL, not_equal, 2) \
    X(LESS, less, 2) \
    X(LESS_EQUAL, less_equal, 2) \
    X(GREATER, greater, 2) \
    X(GREATER_EQUAL, greater_equal, 2) \
    X(CLAMP, clamp, 3) \
    X(SELECT, select, 3) \
    X(ABS, abs, 1) \
    X(FLOOR, floor, 1) \
    X(CEIL, ceil, 1) \
    X(ROUND, round, 1) \
    X(CONJ, conj, 1)

#define INTEGER_OPS(X) \
    X(ADD, add, 2) \
    X(SUB, sub, 2) \
    X(MUL, mul, 2) \
    X(DIV, div, 2) \
    X(REM, rem, 2) \
    X(POW, pow, 2) \
    X(MAXIMUM, maximum, 2) \
    X(MINIMUM, minimum, 2) \
    X(FLOOR_DIV, floor_div, 2) \
    X(MOD, mod, 2) \
    X(BITWISE_AND, bitwise_and, 2) \
    X(BITWISE_OR, bitwise_or, 2) \
    X(BITWISE_XOR, bitwise_xor, 2) \
    X(BITWISE_NOT, bitwise_not, 1) \
    X(EQUAL, equal, 2) \
    X(NOT_EQUAL, not_equal, 2) \
    X(LESS, less, 2) \
    X(LESS_EQUAL, less_equal, 2) \
    X(GREATER, greater, 2) \
    X(GREATER_EQUAL, greater_equal, 2) \
    X(CLAMP, clamp, 3) \
    X(SELECT, select, 3) \
    X(NEG, neg, 1) \
    X(ABS, abs, 1) \
    X(SIGN, sign, 1) \
    X(FLOOR, floor, 1) \
    X(CEIL, ceil, 1) \
    X(ROUND, round, 1) \
    X(RELU, relu, 1) \
    X(CONJ, conj, 1)

#define FLOAT_OPS(X) \
    X(ADD, add, 2) \
    X(SUB, sub, 2) \
    X(MUL, mul, 2) \
    X(DIV, div, 2) \
    X(REM, rem, 2) \
    X(POW, pow, 2) \
    X(MAXIMUM, maximum, 2) \
    X(MINIMUM, minimum, 2) \
    X(FLOOR_DIV, floor_div, 2) \
    X(MOD, mod, 2) \
    X(EQUAL, equal, 2) \
    X(NOT_EQUAL, not_equal, 2) \
    X(LESS, less, 2) \
    X(LESS_EQUAL, less_equal, 2) \
    X(GREATER, greater, 2) \
    X(GREATER_EQUAL, greater_equal, 2) \
    X(CLAMP, clamp, 3) \
    X(SELECT, select, 3) \
    X(NEG, neg, 1) \
    X(ABS, abs, 1) \
    X(SIGN, sign, 1) \
    X(FLOOR, floor, 1) \
    X(CEIL, ceil, 1) \
    X(ROUND, round, 1) \
    X(SQRT, sqrt, 1) \
    X(RSQRT, rsqrt, 1) \
    X(EXP, exp, 1) \
    X(LOG, log, 1) \
    X(SIN, sin, 1) \
    X(COS, cos, 1) \
    X(TANH, tanh, 1) \
    X(ERF, erf, 1) \
    X(SIGMOID, sigmoid, 1) \
    X(RELU, relu, 1) \
    X(GELU, gelu, 1) \
    X(CONJ, conj, 1)

#define COMPLEX_OPS(X) \
    X(ADD, add, 2) \
    X(SUB, sub, 2) \
    X(MUL, mul, 2) \
    X(DIV, div, 2) \
    X(POW, pow, 2) \
    X(EQUAL, equal, 2) \
    X(NOT_EQUAL, not_equal, 2) \
    X(SELECT, select, 3) \
    X(NEG, neg, 1) \
    X(ABS, abs, 1) \
    X(SIGN, sign, 1) \
    X(ROUND, round, 1) \
    X(SQRT, sqrt, 1) \
    X(RSQRT, rsqrt, 1) \
    X(EXP, exp, 1) \
    X(LOG, log, 1) \
    X(SIN, sin, 1) \
    X(COS, cos, 1) \
    X(TANH, tanh, 1) \
    X(SIGMOID, sigmoid, 1) \
    X(CONJ, conj, 1)
/* clang-format on */

#endif
