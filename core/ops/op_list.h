/* The built-in ops, one row each. These lists make the op table and the typed functions. */
#ifndef CORE_OP_LIST_H
#define CORE_OP_LIST_H

/* clang-format off */

/* X(name, form, the dtypes that it takes, the dtype of its result, help) */
#define ELEMENTWISE_OPS(X) \
    X(add,           BINARY, ALL_TYPES,        SAME,  "a + b") \
    X(sub,           BINARY, NUMBERS,          SAME,  "a - b") \
    X(mul,           BINARY, ALL_TYPES,        SAME,  "a * b") \
    X(div,           BINARY, NUMBERS,          SAME,  "a / b; integers truncate") \
    X(rem,           BINARY, REALS,            SAME,  "the remainder of div, with the sign of a") \
    X(pow,           BINARY, NUMBERS,          SAME,  "a to the power b") \
    X(maximum,       BINARY, ORDERED,          SAME,  "the greater of a and b; NaN spreads") \
    X(minimum,       BINARY, ORDERED,          SAME,  "the lesser of a and b; NaN spreads") \
    X(floor_div,     BINARY, REALS,            SAME,  "a / b, rounded down") \
    X(mod,           BINARY, REALS,            SAME,  "the remainder of floor_div, with the sign of b") \
    X(bitwise_and,   BINARY, BOOLS | INTEGERS, SAME,  "a & b") \
    X(bitwise_or,    BINARY, BOOLS | INTEGERS, SAME,  "a | b") \
    X(bitwise_xor,   BINARY, BOOLS | INTEGERS, SAME,  "a ^ b") \
    X(bitwise_not,   UNARY,  BOOLS | INTEGERS, SAME,  "~x; on bool, not x") \
    X(equal,         BINARY, ALL_TYPES,        TRUTH, "a == b") \
    X(not_equal,     BINARY, ALL_TYPES,        TRUTH, "a != b") \
    X(less,          BINARY, ORDERED,          TRUTH, "a < b") \
    X(less_equal,    BINARY, ORDERED,          TRUTH, "a <= b") \
    X(greater,       BINARY, ORDERED,          TRUTH, "a > b") \
    X(greater_equal, BINARY, ORDERED,          TRUTH, "a >= b") \
    X(clamp,         BOUNDS, ORDERED,          SAME,  "minimum(maximum(x, lo), hi)") \
    X(select,        CHOICE, ALL_TYPES,        SAME,  "a where cond is true, else b") \
    X(neg,           UNARY,  NUMBERS,          SAME,  "-x") \
    X(abs,           UNARY,  ALL_TYPES,        REAL,  "the magnitude of x") \
    X(sign,          UNARY,  NUMBERS,          SAME,  "-1, 0 or 1 by the sign of x") \
    X(floor,         UNARY,  ORDERED,          SAME,  "x, rounded down") \
    X(ceil,          UNARY,  ORDERED,          SAME,  "x, rounded up") \
    X(round,         UNARY,  ALL_TYPES,        SAME,  "the nearest integer, ties to even") \
    X(sqrt,          UNARY,  INEXACT,          SAME,  "the square root") \
    X(rsqrt,         UNARY,  INEXACT,          SAME,  "1 / sqrt(x)") \
    X(exp,           UNARY,  INEXACT,          SAME,  "e to the power x") \
    X(log,           UNARY,  INEXACT,          SAME,  "the natural logarithm") \
    X(sin,           UNARY,  INEXACT,          SAME,  "the sine") \
    X(cos,           UNARY,  INEXACT,          SAME,  "the cosine") \
    X(tanh,          UNARY,  INEXACT,          SAME,  "the hyperbolic tangent") \
    X(erf,           UNARY,  FLOATS,           SAME,  "the error function") \
    X(sigmoid,       UNARY,  INEXACT,          SAME,  "1 / (1 + exp(-x))") \
    X(relu,          UNARY,  REALS,            SAME,  "maximum(x, 0)") \
    X(gelu,          UNARY,  FLOATS,           SAME,  "x * (1 + erf(x / sqrt(2))) / 2") \
    X(conj,          UNARY,  ALL_TYPES,        SAME,  "the complex conjugate")

/* X(name, whether it has a value for no elements, dtypes, result, help) */
#define REDUCTIONS(X) \
    X(sum,    true,  ALL_TYPES, WIDE,     "the sum over axes") \
    X(prod,   true,  ALL_TYPES, WIDE,     "the product over axes") \
    X(mean,   true,  ALL_TYPES, FRACTION, "the average over axes") \
    X(max,    false, ORDERED,   SAME,     "the greatest value over axes") \
    X(min,    false, ORDERED,   SAME,     "the least value over axes") \
    X(argmax, false, ORDERED,   INDEX,    "where the first greatest value is") \
    X(argmin, false, ORDERED,   INDEX,    "where the first least value is")

/* X(name, kind, inputs, fewest, most, dtypes, help). Each has a run_NAME and a NAME_attrs. */
#define OTHER_OPS(X) \
    X(copy,         ELEMENTWISE, "x",               1, 1,         ALL_TYPES, "a row-major copy, also to another device") \
    X(cast,         ELEMENTWISE, "x",               1, 1,         ALL_TYPES, "x as another dtype") \
    X(fill,         ELEMENTWISE, "value",           1, 1,         ALL_TYPES, "a tensor of one repeated value") \
    X(take,         SHAPED,      "x, indices",      2, 2,         ALL_TYPES, "the entries at indices along one axis") \
    X(concat,       SHAPED,      "inputs",          1, INT32_MAX, ALL_TYPES, "tensors joined along one axis") \
    X(softmax,      SHAPED,      "x",               1, 1,         FLOATS,    "exp(x) / sum(exp(x)) along one axis") \
    X(layer_norm,   SHAPED,      "x, weight, bias", 1, 3,         FLOATS,    "x normalised over its last axis, times weight, plus bias") \
    X(matmul,       SHAPED,      "a, b",            2, 2,         ALL_TYPES, "the matrix product") \
    X(reshape,      VIEW,        "x",               1, 1,         ALL_TYPES, "a view with another shape") \
    X(permute,      VIEW,        "x",               1, 1,         ALL_TYPES, "a view with the axes in another order") \
    X(slice,        VIEW,        "x",               1, 1,         ALL_TYPES, "the view x[start:stop:step] along one axis") \
    X(broadcast_to, VIEW,        "x",               1, 1,         ALL_TYPES, "a view that repeats x to a shape")

/* clang-format on */

#endif
