/* The built-in ops, as typed functions.
 *
 * tenon_NAME allocates its result from the effective allocator. tenon_NAME_into writes to `dst`, by
 * the rules of tenon_call_into(). Operands share one dtype and one device, and those of an
 * elementwise op broadcast as in NumPy. Negative axes count from the end. A reduction takes all
 * axes if `axes` is NULL, and with `keepdims` leaves them in the shape with size 1. */
#ifndef TENON_OPS_H
#define TENON_OPS_H

#include <tenon/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Written by `tools/dev generate` from core/ops/table.toml. */

/** a + b. Integers wrap; on bool, or. */
TENON_API tenon_status tenon_add(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor **out);
TENON_API tenon_status tenon_add_into(const tenon_tensor *a, const tenon_tensor *b,
                                      tenon_tensor *dst);

/** a - b. Integers wrap. */
TENON_API tenon_status tenon_sub(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor **out);
TENON_API tenon_status tenon_sub_into(const tenon_tensor *a, const tenon_tensor *b,
                                      tenon_tensor *dst);

/** a * b. Integers wrap; on bool, and. */
TENON_API tenon_status tenon_mul(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor **out);
TENON_API tenon_status tenon_mul_into(const tenon_tensor *a, const tenon_tensor *b,
                                      tenon_tensor *dst);

/** a / b; integers truncate. An integer divisor of 0 gives 0, and MIN / -1 wraps. */
TENON_API tenon_status tenon_div(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor **out);
TENON_API tenon_status tenon_div_into(const tenon_tensor *a, const tenon_tensor *b,
                                      tenon_tensor *dst);

/** The remainder of div, with the sign of a. An integer divisor of 0 gives 0. */
TENON_API tenon_status tenon_rem(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor **out);
TENON_API tenon_status tenon_rem_into(const tenon_tensor *a, const tenon_tensor *b,
                                      tenon_tensor *dst);

/** a to the power b. Exact and wrapping on integers, where a negative exponent gives 0 unless `a`
 * is 1 or -1. */
TENON_API tenon_status tenon_pow(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor **out);
TENON_API tenon_status tenon_pow_into(const tenon_tensor *a, const tenon_tensor *b,
                                      tenon_tensor *dst);

/** The greater of a and b. NaN spreads, and -0 is less than +0. */
TENON_API tenon_status tenon_maximum(const tenon_tensor *a, const tenon_tensor *b,
                                     tenon_tensor **out);
TENON_API tenon_status tenon_maximum_into(const tenon_tensor *a, const tenon_tensor *b,
                                          tenon_tensor *dst);

/** The lesser of a and b. NaN spreads, and -0 is less than +0. */
TENON_API tenon_status tenon_minimum(const tenon_tensor *a, const tenon_tensor *b,
                                     tenon_tensor **out);
TENON_API tenon_status tenon_minimum_into(const tenon_tensor *a, const tenon_tensor *b,
                                          tenon_tensor *dst);

/** a / b rounded down, as Python's //. An integer divisor of 0 gives 0. */
TENON_API tenon_status tenon_floor_div(const tenon_tensor *a, const tenon_tensor *b,
                                       tenon_tensor **out);
TENON_API tenon_status tenon_floor_div_into(const tenon_tensor *a, const tenon_tensor *b,
                                            tenon_tensor *dst);

/** The remainder of floor_div, with the sign of b, as Python's %. */
TENON_API tenon_status tenon_mod(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor **out);
TENON_API tenon_status tenon_mod_into(const tenon_tensor *a, const tenon_tensor *b,
                                      tenon_tensor *dst);

/** a & b. */
TENON_API tenon_status tenon_bitwise_and(const tenon_tensor *a, const tenon_tensor *b,
                                         tenon_tensor **out);
TENON_API tenon_status tenon_bitwise_and_into(const tenon_tensor *a, const tenon_tensor *b,
                                              tenon_tensor *dst);

/** a | b. */
TENON_API tenon_status tenon_bitwise_or(const tenon_tensor *a, const tenon_tensor *b,
                                        tenon_tensor **out);
TENON_API tenon_status tenon_bitwise_or_into(const tenon_tensor *a, const tenon_tensor *b,
                                             tenon_tensor *dst);

/** a ^ b. */
TENON_API tenon_status tenon_bitwise_xor(const tenon_tensor *a, const tenon_tensor *b,
                                         tenon_tensor **out);
TENON_API tenon_status tenon_bitwise_xor_into(const tenon_tensor *a, const tenon_tensor *b,
                                              tenon_tensor *dst);

/** ~x; on bool, not x. */
TENON_API tenon_status tenon_bitwise_not(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_bitwise_not_into(const tenon_tensor *x, tenon_tensor *dst);

/** a == b, as bool. */
TENON_API tenon_status tenon_equal(const tenon_tensor *a, const tenon_tensor *b,
                                   tenon_tensor **out);
TENON_API tenon_status tenon_equal_into(const tenon_tensor *a, const tenon_tensor *b,
                                        tenon_tensor *dst);

/** a != b, as bool. */
TENON_API tenon_status tenon_not_equal(const tenon_tensor *a, const tenon_tensor *b,
                                       tenon_tensor **out);
TENON_API tenon_status tenon_not_equal_into(const tenon_tensor *a, const tenon_tensor *b,
                                            tenon_tensor *dst);

/** a < b, as bool. */
TENON_API tenon_status tenon_less(const tenon_tensor *a, const tenon_tensor *b, tenon_tensor **out);
TENON_API tenon_status tenon_less_into(const tenon_tensor *a, const tenon_tensor *b,
                                       tenon_tensor *dst);

/** a <= b, as bool. */
TENON_API tenon_status tenon_less_equal(const tenon_tensor *a, const tenon_tensor *b,
                                        tenon_tensor **out);
TENON_API tenon_status tenon_less_equal_into(const tenon_tensor *a, const tenon_tensor *b,
                                             tenon_tensor *dst);

/** a > b, as bool. */
TENON_API tenon_status tenon_greater(const tenon_tensor *a, const tenon_tensor *b,
                                     tenon_tensor **out);
TENON_API tenon_status tenon_greater_into(const tenon_tensor *a, const tenon_tensor *b,
                                          tenon_tensor *dst);

/** a >= b, as bool. */
TENON_API tenon_status tenon_greater_equal(const tenon_tensor *a, const tenon_tensor *b,
                                           tenon_tensor **out);
TENON_API tenon_status tenon_greater_equal_into(const tenon_tensor *a, const tenon_tensor *b,
                                                tenon_tensor *dst);

/** minimum(maximum(x, lo), hi). */
TENON_API tenon_status tenon_clamp(const tenon_tensor *x, const tenon_tensor *lo,
                                   const tenon_tensor *hi, tenon_tensor **out);
TENON_API tenon_status tenon_clamp_into(const tenon_tensor *x, const tenon_tensor *lo,
                                        const tenon_tensor *hi, tenon_tensor *dst);

/** a where the bool cond is true, else b. */
TENON_API tenon_status tenon_select(const tenon_tensor *cond, const tenon_tensor *a,
                                    const tenon_tensor *b, tenon_tensor **out);
TENON_API tenon_status tenon_select_into(const tenon_tensor *cond, const tenon_tensor *a,
                                         const tenon_tensor *b, tenon_tensor *dst);

/** -x. Integers wrap. */
TENON_API tenon_status tenon_neg(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_neg_into(const tenon_tensor *x, tenon_tensor *dst);

/** The magnitude of x. It is real for a complex `x`. */
TENON_API tenon_status tenon_abs(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_abs_into(const tenon_tensor *x, tenon_tensor *dst);

/** -1, 0 or 1 by the sign of x. NaN gives NaN, and a complex `x` gives x / abs(x). */
TENON_API tenon_status tenon_sign(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_sign_into(const tenon_tensor *x, tenon_tensor *dst);

/** x, rounded down. */
TENON_API tenon_status tenon_floor(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_floor_into(const tenon_tensor *x, tenon_tensor *dst);

/** x, rounded up. */
TENON_API tenon_status tenon_ceil(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_ceil_into(const tenon_tensor *x, tenon_tensor *dst);

/** The nearest integer, ties to even. Each part of a complex `x` is rounded. */
TENON_API tenon_status tenon_round(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_round_into(const tenon_tensor *x, tenon_tensor *dst);

/** The square root. */
TENON_API tenon_status tenon_sqrt(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_sqrt_into(const tenon_tensor *x, tenon_tensor *dst);

/** 1 / sqrt(x). */
TENON_API tenon_status tenon_rsqrt(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_rsqrt_into(const tenon_tensor *x, tenon_tensor *dst);

/** e to the power x. */
TENON_API tenon_status tenon_exp(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_exp_into(const tenon_tensor *x, tenon_tensor *dst);

/** The natural logarithm. */
TENON_API tenon_status tenon_log(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_log_into(const tenon_tensor *x, tenon_tensor *dst);

/** The sine, of radians. */
TENON_API tenon_status tenon_sin(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_sin_into(const tenon_tensor *x, tenon_tensor *dst);

/** The cosine, of radians. */
TENON_API tenon_status tenon_cos(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_cos_into(const tenon_tensor *x, tenon_tensor *dst);

/** The hyperbolic tangent. */
TENON_API tenon_status tenon_tanh(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_tanh_into(const tenon_tensor *x, tenon_tensor *dst);

/** The error function. */
TENON_API tenon_status tenon_erf(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_erf_into(const tenon_tensor *x, tenon_tensor *dst);

/** 1 / (1 + exp(-x)). */
TENON_API tenon_status tenon_sigmoid(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_sigmoid_into(const tenon_tensor *x, tenon_tensor *dst);

/** maximum(x, 0). */
TENON_API tenon_status tenon_relu(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_relu_into(const tenon_tensor *x, tenon_tensor *dst);

/** x * (1 + erf(x / sqrt(2))) / 2. */
TENON_API tenon_status tenon_gelu(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_gelu_into(const tenon_tensor *x, tenon_tensor *dst);

/** x * sigmoid(x). -inf gives 0, its limit. */
TENON_API tenon_status tenon_silu(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_silu_into(const tenon_tensor *x, tenon_tensor *dst);

/** The complex conjugate. Other dtypes are copied. */
TENON_API tenon_status tenon_conj(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_conj_into(const tenon_tensor *x, tenon_tensor *dst);

/** The sum over axes. Integers and bool are summed in 64 bits, floats pairwise or better. */
TENON_API tenon_status tenon_sum(const tenon_tensor *x, int32_t axis_count, const int32_t *axes,
                                 int32_t keepdims, tenon_tensor **out);
TENON_API tenon_status tenon_sum_into(const tenon_tensor *x, int32_t axis_count,
                                      const int32_t *axes, int32_t keepdims, tenon_tensor *dst);

/** The product over axes. Integers and bool give 64 bits. */
TENON_API tenon_status tenon_prod(const tenon_tensor *x, int32_t axis_count, const int32_t *axes,
                                  int32_t keepdims, tenon_tensor **out);
TENON_API tenon_status tenon_prod_into(const tenon_tensor *x, int32_t axis_count,
                                       const int32_t *axes, int32_t keepdims, tenon_tensor *dst);

/** The average over axes. Integers and bool give float64. */
TENON_API tenon_status tenon_mean(const tenon_tensor *x, int32_t axis_count, const int32_t *axes,
                                  int32_t keepdims, tenon_tensor **out);
TENON_API tenon_status tenon_mean_into(const tenon_tensor *x, int32_t axis_count,
                                       const int32_t *axes, int32_t keepdims, tenon_tensor *dst);

/** The greatest value over axes. NaN spreads. Reducing no elements is an error. */
TENON_API tenon_status tenon_max(const tenon_tensor *x, int32_t axis_count, const int32_t *axes,
                                 int32_t keepdims, tenon_tensor **out);
TENON_API tenon_status tenon_max_into(const tenon_tensor *x, int32_t axis_count,
                                      const int32_t *axes, int32_t keepdims, tenon_tensor *dst);

/** The least value over axes. NaN spreads. Reducing no elements is an error. */
TENON_API tenon_status tenon_min(const tenon_tensor *x, int32_t axis_count, const int32_t *axes,
                                 int32_t keepdims, tenon_tensor **out);
TENON_API tenon_status tenon_min_into(const tenon_tensor *x, int32_t axis_count,
                                      const int32_t *axes, int32_t keepdims, tenon_tensor *dst);

/** Where the first greatest value is. Or the first NaN: an int64 that counts through the reduced
 * axes in row-major order. */
TENON_API tenon_status tenon_argmax(const tenon_tensor *x, int32_t axis_count, const int32_t *axes,
                                    int32_t keepdims, tenon_tensor **out);
TENON_API tenon_status tenon_argmax_into(const tenon_tensor *x, int32_t axis_count,
                                         const int32_t *axes, int32_t keepdims, tenon_tensor *dst);

/** Where the first least value is. Or the first NaN: an int64 that counts through the reduced axes
 * in row-major order. */
TENON_API tenon_status tenon_argmin(const tenon_tensor *x, int32_t axis_count, const int32_t *axes,
                                    int32_t keepdims, tenon_tensor **out);
TENON_API tenon_status tenon_argmin_into(const tenon_tensor *x, int32_t axis_count,
                                         const int32_t *axes, int32_t keepdims, tenon_tensor *dst);

/** A row-major copy, also to another device. It is the only op that moves data between devices. A
 * copy to or from the host has ended when the call returns. */
TENON_API tenon_status tenon_copy(const tenon_tensor *x, tenon_tensor **out);
TENON_API tenon_status tenon_copy_into(const tenon_tensor *x, tenon_tensor *dst);

/** x as another dtype. Floats round once, to the nearest. A float becomes an integer by truncating
 * and saturating, NaN giving 0. Integers wrap. Anything but 0 is true. A complex number gives its
 * real part. */
TENON_API tenon_status tenon_cast(const tenon_tensor *x, DLDataType dtype, tenon_tensor **out);
TENON_API tenon_status tenon_cast_into(const tenon_tensor *x, tenon_tensor *dst);

/** A tensor of one repeated value. `value` has rank 0, and gives the dtype. */
TENON_API tenon_status tenon_fill(const tenon_tensor *value, DLDevice device, int32_t ndim,
                                  const int64_t *shape, tenon_tensor **out);
TENON_API tenon_status tenon_fill_into(const tenon_tensor *value, tenon_tensor *dst);

/** The entries at indices along one axis. The shape of `indices`, of any integer dtype, replaces
 * that axis. A negative index counts from the end. One out of range is an error: on a GPU, at the
 * next synchronize. */
TENON_API tenon_status tenon_take(const tenon_tensor *x, const tenon_tensor *indices, int32_t axis,
                                  tenon_tensor **out);
TENON_API tenon_status tenon_take_into(const tenon_tensor *x, const tenon_tensor *indices,
                                       int32_t axis, tenon_tensor *dst);

/** Tensors joined along one axis. Empty ones are allowed. */
TENON_API tenon_status tenon_concat(const tenon_tensor *const *inputs, int32_t input_count,
                                    int32_t axis, tenon_tensor **out);
TENON_API tenon_status tenon_concat_into(const tenon_tensor *const *inputs, int32_t input_count,
                                         int32_t axis, tenon_tensor *dst);

/** exp(x) / sum(exp(x)) along one axis. It does not overflow. -inf gives exactly 0, and a row of
 * nothing else gives NaN. */
TENON_API tenon_status tenon_softmax(const tenon_tensor *x, int32_t axis, tenon_tensor **out);
TENON_API tenon_status tenon_softmax_into(const tenon_tensor *x, int32_t axis, tenon_tensor *dst);

/** log(softmax(x)) along one axis. It stays finite where softmax would round to 0. */
TENON_API tenon_status tenon_log_softmax(const tenon_tensor *x, int32_t axis, tenon_tensor **out);
TENON_API tenon_status tenon_log_softmax_into(const tenon_tensor *x, int32_t axis,
                                              tenon_tensor *dst);

/** x normalised over its last axis, times weight, plus bias. That is (x - mean) / sqrt(variance +
 * eps), with the biased variance. `weight` and `bias` are optional vectors of that axis's size. */
TENON_API tenon_status tenon_layer_norm(const tenon_tensor *x, const tenon_tensor *weight,
                                        const tenon_tensor *bias, double eps, tenon_tensor **out);
TENON_API tenon_status tenon_layer_norm_into(const tenon_tensor *x, const tenon_tensor *weight,
                                             const tenon_tensor *bias, double eps,
                                             tenon_tensor *dst);

/** The matrix product of the last two axes. Leading axes broadcast; a vector counts as a row on the
 * left and as a column on the right. */
TENON_API tenon_status tenon_matmul(const tenon_tensor *a, const tenon_tensor *b,
                                    tenon_tensor **out);
TENON_API tenon_status tenon_matmul_into(const tenon_tensor *a, const tenon_tensor *b,
                                         tenon_tensor *dst);

/* End of what is written. */

/** Which comparison tenon_compare() makes. */
typedef int32_t tenon_direction;
enum {
    TENON_EQUAL,
    TENON_NOT_EQUAL,
    TENON_LESS,
    TENON_LESS_EQUAL,
    TENON_GREATER,
    TENON_GREATER_EQUAL,
};

/** One of the six comparisons, chosen at run time. */
TENON_API tenon_status tenon_compare(const tenon_tensor *a, const tenon_tensor *b,
                                     tenon_direction direction, tenon_tensor **out);
TENON_API tenon_status tenon_compare_into(const tenon_tensor *a, const tenon_tensor *b,
                                          tenon_direction direction, tenon_tensor *dst);

/** A row-major copy on `device`. */
TENON_API tenon_status tenon_copy_to(const tenon_tensor *x, DLDevice device, tenon_tensor **out);

#ifdef __cplusplus
}
#endif
#endif
