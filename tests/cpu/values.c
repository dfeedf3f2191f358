/* The edge cases of the exact elementwise ops. */
#include "helpers.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

__extension__ typedef __int128 wide;

static const int rounding_modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};

static wide read_integer(const void *data, int64_t index, DLDataType dtype) {
    uint64_t bits = 0;
    memcpy(&bits, (const char *)data + index * (dtype.bits / 8), dtype.bits / 8);
    int is_negative = dtype.code == kDLInt && bits >> (dtype.bits - 1);
    return (wide)bits - (is_negative ? (wide)1 << dtype.bits : 0);
}

static void write_integer(void *data, int64_t index, DLDataType dtype, wide value) {
    memcpy((char *)data + index * (dtype.bits / 8), &value, dtype.bits / 8);
}

/* In 128 bits nothing overflows, so C's own operators are the reference. */
static wide divide(const char *op, wide a, wide b) {
    if (b == 0) {
        return 0;
    }
    int is_floored = op[0] == 'f' || op[0] == 'm';
    wide quotient = a / b - (is_floored && a % b != 0 && (a < 0) != (b < 0));
    return op[0] == 'd' || op[0] == 'f' ? quotient : a - quotient * b;
}

/* Near a power of two, or of any length; either sign. */
static wide awkward_integer(DLDataType dtype, uint64_t *state) {
    uint64_t choice = next_random(state);
    wide magnitude = choice & 1
                         ? ((wide)1 << (choice >> 8) % dtype.bits) + (choice >> 2 & 3) - 2
                         : next_random(state) >> (64 - dtype.bits + (choice >> 8) % dtype.bits);
    return choice & 2 ? -magnitude : magnitude;
}

static void check_division(const char *op, DLDataType dtype, int is_scalar, uint64_t *state) {
    enum { COUNT = 83 };
    uint64_t a[COUNT], b[COUNT], out[COUNT];
    for (int64_t i = 0; i < COUNT; i++) {
        write_integer(b, i, dtype, i < 6 && !is_scalar ? i / 2 - 1 : awkward_integer(dtype, state));
        /* Multiples of the divisor and their neighbours show a quotient that is slightly off. */
        wide divisor = read_integer(b, is_scalar ? 0 : i, dtype);
        wide dividend =
            i < 6 ? ((wide)1 << (dtype.bits - 1)) - i % 2 : awkward_integer(dtype, state);
        write_integer(a, i, dtype,
                      i < 20 ? dividend : divide("div", dividend, divisor) * divisor + i % 3 - 1);
    }
    tenon_tensor *inputs[] = {borrow(a, dtype, SHAPE(COUNT)),
                              borrow(b, dtype, SHAPE(is_scalar ? 1 : COUNT))};
    tenon_tensor *result = borrow(out, dtype, SHAPE(COUNT));
    const tenon_op *found = NULL;
    ASSERT_OK(tenon_find_op(op, &found));
    ASSERT_OK(tenon_call_into(found, (const tenon_tensor *const *)inputs, 2, NULL, &result, 1));
    for (int64_t i = 0; i < COUNT; i++) {
        wide x = read_integer(a, i, dtype);
        wide y = read_integer(b, is_scalar ? 0 : i, dtype);
        wide expected = divide(op, x, y);
        if (memcmp((char *)out + i * (dtype.bits / 8), &expected, dtype.bits / 8) != 0) {
            ck_abort_msg("%s of %lld and %lld in %d bits, code %d", op, (long long)x, (long long)y,
                         dtype.bits, dtype.code);
        }
    }
    tenon_release(inputs[0]);
    tenon_release(inputs[1]);
    tenon_release(result);
}

START_TEST(integer_division_is_exact_and_never_traps_in_any_rounding_mode) {
    const DLDataType dtypes[] = {I8, I16, I32, I64, U8, U16, U32, U64};
    const char *ops[] = {"div", "rem", "floor_div", "mod"};
    uint64_t state = 1;
    for (int32_t round = 0; round < 160; round++) {
        fesetround(rounding_modes[round % 4]);
        for (int32_t i = 0; i < COUNT_OF(dtypes) * COUNT_OF(ops); i++) {
            check_division(ops[i % 4], dtypes[i / 4], round >= 32, &state);
        }
    }
}
END_TEST

START_TEST(the_least_integer_wraps) {
    const int32_t least[] = {INT32_MIN, INT32_MIN, 7};
    const int32_t divisors[] = {-1, 0, 0};
    int32_t out[3];
    run_vectors("div", 3, I32, least, divisors, NULL, I32, out);
    ck_assert_mem_eq(out, ((int32_t[]){INT32_MIN, 0, 0}), sizeof out);
    run_vectors("rem", 3, I32, least, divisors, NULL, I32, out);
    ck_assert_mem_eq(out, ((int32_t[]){0, 0, 0}), sizeof out);
    run_vectors("add", 3, I32, least, divisors, NULL, I32, out);
    ck_assert_mem_eq(out, ((int32_t[]){INT32_MAX, INT32_MIN, 7}), sizeof out);
    run_vectors("abs", 3, I32, least, NULL, NULL, I32, out);
    ck_assert_mem_eq(out, least, sizeof out);
    run_vectors("neg", 3, I32, least, NULL, NULL, I32, out);
    ck_assert_mem_eq(out, ((int32_t[]){INT32_MIN, INT32_MIN, -7}), sizeof out);
}
END_TEST

START_TEST(integer_pow_is_exact_and_wraps) {
    const int64_t bases[] = {3, 0, 0, 2, 2, -2, 1, -1, -1, 5, INT64_MIN, -1};
    const int64_t exponents[] = {39, 0, -1, 63, 64, 3, -7, -7, -8, -1, -1, INT64_MAX};
    const int64_t powers[] = {4052555153018976267, 1, 0, INT64_MIN, 0, -8, 1, -1, 1, 0, 0, -1};
    int64_t out[COUNT_OF(powers)];
    run_vectors("pow", COUNT_OF(out), I64, bases, exponents, NULL, I64, out);
    ck_assert_mem_eq(out, powers, sizeof out);

    uint8_t bytes[3];
    run_vectors("pow", 3, U8, (uint8_t[]){3, 255, 2}, (uint8_t[]){6, 255, 200}, NULL, U8, bytes);
    ck_assert_mem_eq(bytes, ((uint8_t[]){729 % 256, 255, 0}), sizeof bytes);
}
END_TEST

/* Puts `special` at one position of one operand, among ones. */
static void check_nan_at(const char *op, int32_t operand, DLDataType dtype, const uint64_t bits[2],
                         int64_t length, int64_t position) {
    DLDataType storage = {kDLUInt, dtype.bits, 1};
    uint64_t ones[130], marked[130], out[130];
    for (int64_t i = 0; i < length; i++) {
        write_integer(ones, i, storage, bits[0]);
        write_integer(marked, i, storage, bits[i == position]);
    }
    const void *inputs[] = {ones, ones, op[0] == 'c' ? ones : NULL};
    inputs[operand] = marked;
    run_vectors(op, length, dtype, inputs[0], inputs[1], inputs[2], dtype, out);
    for (int64_t at = 0; at < length * (dtype.bits / 8); at += dtype.bits / 8) {
        if (!same_value((char *)out + at, (char *)marked + at, dtype)) {
            ck_abort_msg("%s, %d bits: NaN at %d of %d in operand %d", op, dtype.bits,
                         (int)position, (int)length, operand);
        }
    }
}

START_TEST(nan_spreads_from_each_position_at_every_length) {
    const DLDataType dtypes[] = {F32, F64, F16, BF16};
    const uint64_t one_and_nan[][2] = {{0x3f800000, 0x7fc00000},
                                       {0x3ff0000000000000, 0xfff8000000000000},
                                       {0x3c00, 0x7c01},
                                       {0x3f80, 0x7fff}};
    const char *ops[] = {"maximum", "maximum", "minimum", "minimum", "clamp", "clamp", "clamp"};
    const int32_t operands[] = {0, 1, 0, 1, 0, 1, 2};
    int32_t turn = 0;
    for (int64_t length = 1; length <= 130; length++) {
        for (int64_t position = 0; position < length; position++, turn++) {
            for (int32_t i = 0; i < COUNT_OF(ops); i++) {
                /* f32 takes every case, and the other dtypes take turns. */
                check_nan_at(ops[i], operands[i], F32, one_and_nan[0], length, position);
            }
            int32_t other = 1 + turn % 3;
            check_nan_at(ops[turn % 7], operands[turn % 7], dtypes[other], one_and_nan[other],
                         length, position);
        }
    }
}
END_TEST

#define ASSERT_FLOATS(op, a, b, c, ...)                                                            \
    assert_floats(op, a, b, c, (const double[]){__VA_ARGS__},                                      \
                  COUNT_OF(((const double[]){__VA_ARGS__})))

/* Every value must be exact in all four float dtypes. */
static void assert_floats(const char *op, const double *a, const double *b, const double *c,
                          const double *expected, int64_t count) {
    const DLDataType dtypes[] = {F16, BF16, F32, F64};
    const double *values[] = {a, b, c};
    for (int32_t i = 0; i < COUNT_OF(dtypes); i++) {
        double inputs[3][16], out[16], found[16];
        for (int32_t k = 0; k < 3 && values[k]; k++) {
            run_vectors("cast", count, F64, values[k], NULL, NULL, dtypes[i], inputs[k]);
        }
        run_vectors(op, count, dtypes[i], inputs[0], b ? inputs[1] : NULL, c ? inputs[2] : NULL,
                    dtypes[i], out);
        run_vectors("cast", count, dtypes[i], out, NULL, NULL, F64, found);
        for (int64_t k = 0; k < count; k++) {
            ck_assert_msg(same_value(&found[k], &expected[k], F64), "%s in %d bits: %g, not %g", op,
                          dtypes[i].bits, found[k], expected[k]);
        }
    }
}

START_TEST(minus_zero_is_less_than_zero) {
    const double a[] = {-0.0, 0.0, -0.0, 0.0};
    const double b[] = {0.0, -0.0, -0.0, 0.0};
    ASSERT_FLOATS("maximum", a, b, NULL, 0.0, 0.0, -0.0, 0.0);
    ASSERT_FLOATS("minimum", a, b, NULL, -0.0, -0.0, -0.0, 0.0);
    const double x[] = {-0.0, 0.0, -3, 3, NAN, -INFINITY};
    ASSERT_FLOATS("relu", x, NULL, NULL, 0.0, 0.0, 0.0, 3, NAN, 0.0);
    ASSERT_FLOATS("sign", x, NULL, NULL, 0.0, 0.0, -1, 1, NAN, -1);
    ASSERT_FLOATS("neg", x, NULL, NULL, 0.0, -0.0, 3, -3, NAN, INFINITY);
    ASSERT_FLOATS("abs", x, NULL, NULL, 0.0, 0.0, 3, 3, NAN, INFINITY);
}
END_TEST

START_TEST(clamp_gives_the_upper_bound_when_the_bounds_cross) {
    const double x[] = {0, 5, 9};
    const double lo[] = {7, 7, 7};
    const double hi[] = {2, 2, 2};
    ASSERT_FLOATS("clamp", x, lo, hi, 2, 2, 2);
}
END_TEST

static double greater_of(double a, double b) {
    return isnan(a) || isnan(b) ? NAN : a > b || (a == b && signbit(b)) ? a : b;
}

/* Each value is exact in all four float dtypes. */
static const double ordered[] = {-NAN, -INFINITY, -3, -0.5, -0x1p-24, -0.0,
                                 0.0,  0x1p-24,   2,  5,    INFINITY, NAN};
enum { ORDERED = COUNT_OF(ordered) };

START_TEST(maximum_and_minimum_order_every_pair_of_signs_and_sizes) {
    for (int32_t i = 0; i < ORDERED; i++) {
        double same[ORDERED], greater[ORDERED], lesser[ORDERED];
        for (int32_t k = 0; k < ORDERED; k++) {
            same[k] = ordered[i];
            greater[k] = greater_of(ordered[i], ordered[k]);
            lesser[k] = -greater_of(-ordered[i], -ordered[k]);
        }
        assert_floats("maximum", same, ordered, NULL, greater, ORDERED);
        assert_floats("minimum", same, ordered, NULL, lesser, ORDERED);
    }
}
END_TEST

static void check_scalar_bounds(DLDataType dtype, double low, double high) {
    enum { COUNT = 9 * ORDERED + 1 };
    double values[COUNT], x[COUNT], bounds[2];
    for (int32_t i = 0; i < COUNT; i++) {
        values[i] = ordered[i % ORDERED];
    }
    run_vectors("cast", COUNT, F64, values, NULL, NULL, dtype, x);
    run_vectors("cast", 1, F64, &low, NULL, NULL, dtype, &bounds[0]);
    run_vectors("cast", 1, F64, &high, NULL, NULL, dtype, &bounds[1]);
    tenon_tensor *operands[] = {borrow(x, dtype, SHAPE(COUNT)), borrow(&bounds[0], dtype, 0, NULL),
                                borrow(&bounds[1], dtype, 0, NULL)};
    ASSERT_OK(tenon_clamp_into(operands[0], operands[1], operands[2], operands[0]));
    run_vectors("cast", COUNT, dtype, x, NULL, NULL, F64, values);
    for (int32_t i = 0; i < COUNT; i++) {
        double expected = -greater_of(-greater_of(ordered[i % ORDERED], low), -high);
        if (!same_value(&values[i], &expected, F64)) {
            ck_abort_msg("clamp(%g, %g, %g) in %d bits is %g", ordered[i % ORDERED], low, high,
                         dtype.bits, values[i]);
        }
    }
    for (int32_t i = 0; i < COUNT_OF(operands); i++) {
        tenon_release(operands[i]);
    }
}

START_TEST(scalar_bounds_keep_the_rules_for_nan_and_zeros) {
    const DLDataType dtypes[] = {F16, BF16, F32, F64};
    for (int32_t i = 0; i < COUNT_OF(dtypes) * ORDERED * ORDERED; i++) {
        check_scalar_bounds(dtypes[i / ORDERED / ORDERED], ordered[i / ORDERED % ORDERED],
                            ordered[i % ORDERED]);
    }
}
END_TEST

START_TEST(rounding_ignores_the_rounding_mode) {
    const double x[] = {0.5, 1.5, 2.5, -0.5, -2.5, -0.25, 0.75, -0.0, 3, INFINITY, NAN};
    const double large[] = {0x1p52 - 0.5, 0x1p52 - 1.5, 0x1p52 + 1, 0.5 - 0x1p-54, -DBL_MAX};
    const double rounded[] = {0x1p52, 0x1p52 - 2, 0x1p52 + 1, 0, -DBL_MAX};
    for (int32_t i = 0; i < COUNT_OF(rounding_modes); i++) {
        fesetround(rounding_modes[i]);
        ASSERT_FLOATS("round", x, NULL, NULL, 0, 2, 2, -0.0, -2, -0.0, 1, -0.0, 3, INFINITY, NAN);
        ASSERT_FLOATS("floor", x, NULL, NULL, 0, 1, 2, -1, -3, -1, 0, -0.0, 3, INFINITY, NAN);
        ASSERT_FLOATS("ceil", x, NULL, NULL, 1, 2, 3, -0.0, -2, -0.0, 1, -0.0, 3, INFINITY, NAN);
        double out[COUNT_OF(large)] = {0};
        run_vectors("round", COUNT_OF(large), F64, large, NULL, NULL, F64, out);
        for (int32_t k = 0; k < COUNT_OF(large); k++) {
            ck_assert_double_eq(out[k], rounded[k]);
        }
    }
}
END_TEST

START_TEST(subnormals_survive_arithmetic) {
    const float a[] = {0x1p-149F, 0x1p-126F, 0x1p-148F};
    float out[3];
    run_vectors("add", 3, F32, a, a, NULL, F32, out);
    ck_assert_mem_eq(out, ((float[]){0x1p-148F, 0x1p-125F, 0x1p-147F}), sizeof out);
    run_vectors("div", 3, F32, a, (float[]){1, 8, 2}, NULL, F32, out);
    ck_assert_mem_eq(out, ((float[]){0x1p-149F, 0x1p-129F, 0x1p-149F}), sizeof out);
    run_vectors("sqrt", 2, F32, a + 1, NULL, NULL, F32, out);
    ck_assert_mem_eq(out, ((float[]){0x1p-63F, 0x1p-74F}), 2 * sizeof(float));
    uint16_t halves[2];
    run_vectors("add", 2, F16, (uint16_t[]){1, 0x3ff}, (uint16_t[]){2, 1}, NULL, F16, halves);
    ck_assert_mem_eq(halves, ((uint16_t[]){3, 0x400}), sizeof halves);
}
END_TEST

START_TEST(any_byte_but_zero_is_true_and_results_are_zero_or_one) {
    const uint8_t a[] = {0, 0, 2, 128};
    const uint8_t b[] = {0, 255, 0, 1};
    const struct {
        const char *op;
        const uint8_t *b, *c;
        uint8_t expected[4];
    } cases[] = {
        {"add", b, NULL, {0, 1, 1, 1}},         {"mul", b, NULL, {0, 0, 0, 1}},
        {"bitwise_and", b, NULL, {0, 0, 0, 1}}, {"bitwise_xor", b, NULL, {0, 1, 1, 0}},
        {"equal", b, NULL, {1, 0, 0, 1}},       {"greater", b, NULL, {0, 0, 1, 0}},
        {"clamp", b, a, {0, 0, 1, 1}},          {"select", a, b, {0, 1, 1, 1}},
        {"abs", NULL, NULL, {0, 0, 1, 1}},      {"bitwise_not", NULL, NULL, {1, 1, 0, 0}},
        {"cast", NULL, NULL, {0, 0, 1, 1}},
    };
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t out[4];
        run_vectors(cases[i].op, 4, BOOL, a, cases[i].b, cases[i].c, BOOL, out);
        ck_assert_msg(memcmp(out, cases[i].expected, 4) == 0, "%s", cases[i].op);
    }
    float numbers[4];
    run_vectors("cast", 4, BOOL, a, NULL, NULL, F32, numbers);
    ck_assert_mem_eq(numbers, ((float[]){0, 0, 1, 1}), sizeof numbers);
}
END_TEST

START_TEST(complex_arithmetic_avoids_needless_overflow) {
    const double a[] = {1, 2, 0x3p1000, 0x4p1000, 0x3p-1060, -0x4p-1060};
    double out[6];
    run_vectors("mul", 1, C128, a, (double[]){3, -4}, NULL, C128, out);
    ck_assert_mem_eq(out, ((double[]){11, 2}), 2 * sizeof(double));
    run_vectors("div", 1, C128, a + 2, (double[]){0, 0x1p1000}, NULL, C128, out);
    ck_assert_mem_eq(out, ((double[]){4, -3}), 2 * sizeof(double));
    run_vectors("abs", 2, C128, a + 2, NULL, NULL, F64, out);
    ck_assert_mem_eq(out, ((double[]){0x5p1000, 0x5p-1060}), 2 * sizeof(double));
    run_vectors("sign", 2, C128, a + 2, NULL, NULL, C128, out);
    ck_assert_mem_eq(out, ((double[]){3 / 5.0, 4 / 5.0, 3 / 5.0, -4 / 5.0}), 4 * sizeof(double));

    float single[4];
    run_vectors("abs", 2, C64, (float[]){0x3p120F, 0x4p120F, NAN, -INFINITY}, NULL, NULL, F32,
                single);
    ck_assert_mem_eq(single, ((float[]){0x5p120F, INFINITY}), 2 * sizeof(float));
    run_vectors("mul", 2, C64, (float[]){1, 2, 0, 1}, (float[]){3, -4, 0, 1}, NULL, C64, single);
    ck_assert_mem_eq(single, ((float[]){11, 2, -1, 0}), sizeof single);
    run_vectors("conj", 2, C64, (float[]){1, 2, -3, 0}, NULL, NULL, C64, single);
    ck_assert_mem_eq(single, ((float[]){1, -2, -3, -0.0F}), sizeof single);
}
END_TEST

int main(void) {
    const TTest *tests[] = {
        integer_division_is_exact_and_never_traps_in_any_rounding_mode,
        the_least_integer_wraps,
        integer_pow_is_exact_and_wraps,
        nan_spreads_from_each_position_at_every_length,
        minus_zero_is_less_than_zero,
        clamp_gives_the_upper_bound_when_the_bounds_cross,
        maximum_and_minimum_order_every_pair_of_signs_and_sizes,
        scalar_bounds_keep_the_rules_for_nan_and_zeros,
        rounding_ignores_the_rounding_mode,
        subnormals_survive_arithmetic,
        any_byte_but_zero_is_true_and_results_are_zero_or_one,
        complex_arithmetic_avoids_needless_overflow,
    };
    return run_suite(suite_for_each_isa("values", tests, COUNT_OF(tests)));
}
