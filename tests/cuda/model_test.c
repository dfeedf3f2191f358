/* The ops for models: which kernels they reach, and what memory they take. */
#include "twins.h"

#define INTS(...)                                                                                  \
    ((tenon_ints){.count = COUNT_OF(((int64_t[]){__VA_ARGS__})),                                   \
                  .values = (int64_t[]){__VA_ARGS__}})

static twin linear(twin x, twin weight, twin bias, const char *activation, const char *precision) {
    tenon_linear_options options = {.activation = activation, .precision = precision};
    return BOTH(tenon_linear, x.on[side], weight.on[side], bias.on[side], NULL, NULL, &options);
}

static const twin ABSENT = {{NULL, NULL}};

/* The memory has no room for half of the weight. */
START_TEST(linear_reads_a_float_weight_where_it_lies) {
    const DLDataType dtypes[][2] = {{F32, F32},   {F64, F64}, {F16, F16},
                                    {BF16, BF16}, {F16, F32}, {F32, BF16}};
    enum { COLUMNS = 64, DEPTH = 40 };
    bool by_cublas = _i % 2;
    if (by_cublas && !use_cublas()) {
        return;
    }
    const DLDataType *pair = dtypes[_i / 2];
    twin x = numbers(pair[0], SHAPE(1, DEPTH));
    twin weight = numbers(pair[1], SHAPE(COLUMNS, DEPTH));
    twin bias = numbers(pair[0], SHAPE(COLUMNS));
    standin_settings()->memory_bytes = COLUMNS * DEPTH * pair[1].bits / 8 + 2048;
    int64_t launches = standin_count().launches;
    twin found = linear(x, weight, bias, "relu6", "bfloat16");
    int converts_x = pair[0].bits != pair[1].bits;
    ck_assert_int_eq(standin_count().launches - launches, converts_x + !by_cublas + 1);
    ASSERT_SAME(found, NULL);
}
END_TEST

static twin values_of(DLDataType dtype, int32_t ndim, const int64_t *shape, float *values) {
    tenon_tensor *given = borrow(values, F32, ndim, shape);
    tenon_tensor *cast = NULL;
    ASSERT_OK(tenon_cast(given, dtype, &cast));
    tenon_release(given);
    return on_both(cast);
}

static void assert_only_value(twin x, float expected) {
    twin wide = BOTH(tenon_cast, x.on[side], F32);
    assert_ramp(BOTH(tenon_reshape, wide.on[side], SHAPE(1)).on[1], expected, 0);
}

START_TEST(linear_rounds_float32_only_where_the_precision_allows) {
    if (!use_cublas()) {
        return;
    }
    float fine = 1 + 0x1p-20F;
    twin x = values_of(F32, SHAPE(1, 1), &fine);
    twin weight = values_of(_i ? BF16 : F32, SHAPE(1, 1), &(float){1});
    assert_only_value(linear(x, weight, ABSENT, NULL, "exact"), fine);
    assert_only_value(linear(x, weight, ABSENT, NULL, "bfloat16"), 1);
}
END_TEST

START_TEST(a_sum_of_halves_is_not_rounded_before_it_meets_the_bias) {
    if (_i && !use_cublas()) {
        return;
    }
    twin x = values_of(BF16, SHAPE(1, 2), (float[]){256, 1});
    twin ones = values_of(BF16, SHAPE(1, 2), (float[]){1, 1});
    twin bias = values_of(BF16, SHAPE(1), &(float){-256});
    assert_only_value(linear(x, ones, bias, NULL, "exact"), 1);
}
END_TEST

START_TEST(widening_products_go_to_cublas_where_its_rules_allow) {
    const struct {
        DLDataType a, b;
        int64_t depth, skipped;
        bool by_cublas;
    } cases[] = {{F16, F16, 7, 1, true}, {BF16, BF16, 7, 0, true}, {I8, I8, 8, 0, true},
                 {I8, I8, 7, 0, false},  {I8, I8, 8, 1, false},    {U8, I8, 8, 0, false},
                 {I8, U8, 8, 0, false},  {U8, U8, 8, 0, false}};
    if (!use_cublas()) {
        return;
    }
    for (int i = 0; i < COUNT_OF(cases); i++) {
        twin a = sliced(numbers(cases[i].a, SHAPE(2, 5, cases[i].depth)), 2, cases[i].skipped, 1);
        twin b = sliced(numbers(cases[i].b, SHAPE(3, cases[i].depth)), 1, cases[i].skipped, 1);
        b = reversed_axes(b);
        int64_t launches = standin_count().launches;
        twin found = BOTH(tenon_widening_matmul, a.on[side], b.on[side]);
        ck_assert_int_eq(standin_count().launches - launches, !cases[i].by_cublas);
        ASSERT_SAME(found, NULL);
    }
}
END_TEST

START_TEST(a_sum_of_int8_products_wraps) {
    if (!use_cublas()) {
        return;
    }
    twin one = values_of(I8, SHAPE(1), &(float){-128});
    twin spread = BOTH(tenon_broadcast_to, one.on[side], SHAPE(1 << 17));
    twin row = BOTH(tenon_copy, spread.on[side]);
    ASSERT_SAME(BOTH(tenon_widening_matmul, row.on[side], row.on[side]), "widening_matmul_u32");
}
END_TEST

#define ASSERT_ONE_LAUNCH(kernel, ...)                                                             \
    do {                                                                                           \
        standin_counts before = standin_count();                                                   \
        twin result = BOTH(__VA_ARGS__);                                                           \
        ck_assert_int_eq(standin_count().launches, before.launches + 1);                           \
        ck_assert_int_eq(standin_count().device_blocks, before.device_blocks + 1);                 \
        ASSERT_CLOSE(result, kernel, 1e-5);                                                        \
    } while (0)

START_TEST(each_small_op_is_one_launch_with_no_temporary) {
    twin x = numbers(F32, SHAPE(2, 3, 5, 8));
    twin weight = numbers(F32, SHAPE(8));
    twin halves = numbers(BF16, SHAPE(8));
    twin angles = numbers(F32, SHAPE(5, 4));
    twin q = numbers(U8, SHAPE(5, 7));
    tenon_dequantize_options format = {.bits = 4, .group = 4};
    tenon_max_pool_options greatest = {.kernel = INTS(3, 2), .padding = INTS(1)};
    tenon_avg_pool_options average = {.kernel = INTS(3, 2), .ceil_mode = true};
    tenon_pad_options mirror = {.padding = INTS(2, 1, -1, 3, 1, 0), .mode = "reflect"};
    ASSERT_ONE_LAUNCH("packed_rms_norm_f32", tenon_rms_norm, x.on[side], weight.on[side], 1e-6);
    ASSERT_ONE_LAUNCH("rms_norm_f32", tenon_rms_norm, x.on[side], halves.on[side], 1e-6);
    ASSERT_ONE_LAUNCH("rope_f32", tenon_rope, x.on[side], angles.on[side], angles.on[side], _i);
    ASSERT_ONE_LAUNCH("dequantize_f32", tenon_dequantize, q.on[side], angles.on[side], NULL,
                      &format);
    ASSERT_ONE_LAUNCH("max_pool_f32", tenon_max_pool, x.on[side], &greatest);
    ASSERT_ONE_LAUNCH("avg_pool_f32", tenon_avg_pool, x.on[side], &average);
    ASSERT_ONE_LAUNCH("pad_u32", tenon_pad, x.on[side], &mirror);
}
END_TEST

START_TEST(padding_of_four_axes_or_of_nothing_is_right) {
    twin x = numbers(F32, SHAPE(2, 3, 2, 3));
    twin empty = sliced(x, 2, 2, 1);
    tenon_pad_options all = {.padding = INTS(1, 0, 0, 1, 1, 1, 2, 0), .mode = "circular"};
    tenon_pad_options constant = {.padding = INTS(0, 0, 1, 2), .value = 7};
    ASSERT_SAME(BOTH(tenon_pad, x.on[side], &all), NULL);
    ASSERT_SAME(BOTH(tenon_pad, empty.on[side], &constant), "pad_u32");
}
END_TEST

static void assert_topk(twin x, int32_t k, int64_t rounds) {
    twin values = {{NULL, NULL}};
    int64_t launches = standin_count().launches;
    twin indices = BOTH(tenon_topk, x.on[side], k, -1, &values.on[side]);
    ck_assert_int_eq(standin_count().launches - launches, rounds);
    ASSERT_SAME(keep(values), "topk");
    ASSERT_SAME(indices, NULL);
}

START_TEST(topk_takes_a_launch_for_each_factor_of_sixteen_whatever_k_is) {
    static const int32_t lengths[][2] = {{1, 1}, {16, 1}, {17, 2}, {256, 2}, {257, 3}, {531, 3}};
    int32_t length = lengths[_i][0];
    twin x = reversed_axes(numbers(F16, SHAPE(length, 2)));
    for (int32_t k = length; k > 0; k /= 3) {
        assert_topk(x, k, lengths[_i][1]);
    }
}
END_TEST

START_TEST(more_axes_than_a_grid_takes_are_looped_over) {
    twin x = reversed_axes(numbers(F32, SHAPE(18, 2, 2, 2, 2, 2, 2, 2, 2)));
    twin angles = numbers(F32, SHAPE(9));
    tenon_pad_options edges = {.padding = INTS(1, 2), .mode = "replicate"};
    assert_topk(x, 3, 4);
    ASSERT_SAME(BOTH(tenon_rope, x.on[side], angles.on[side], angles.on[side], 0), "rope_f32");
    ASSERT_SAME(BOTH(tenon_pad, x.on[side], &edges), "pad_u32");
}
END_TEST

static tenon_status with_temporaries(twin x, twin weight, tenon_tensor **made) {
    tenon_status status = tenon_topk(x.on[1], 2, -1, &made[0], &made[1]);
    return status ? status
                  : tenon_linear(x.on[1], weight.on[1], NULL, NULL, NULL,
                                 &(tenon_linear_options){0}, &made[2]);
}

/* Twice in a row, since running out of memory once is tried again. */
START_TEST(a_failure_at_any_allocation_or_launch_leaks_no_temporary) {
    twin x = numbers(F16, SHAPE(1, 300));
    twin weight = numbers(F32, SHAPE(2, 300));
    const char *call = _i ? "cuLaunchKernel" : "cuMemAllocFromPoolAsync";
    int64_t failures = 0;
    for (tenon_status status = TENON_NO_MEMORY; status != TENON_OK; failures++) {
        tenon_tensor *made[3] = {NULL};
        standin_fail(call, failures, 2, CUDA_ERROR_OUT_OF_MEMORY);
        status = with_temporaries(x, weight, made);
        ck_assert(status == TENON_OK || status == TENON_NO_MEMORY);
        for (int i = 0; i < COUNT_OF(made); i++) {
            tenon_release(made[i]);
        }
        ASSERT_OK(tenon_synchronize(GPU));
        ck_assert_int_eq(standin_count().device_blocks, 2);
    }
    ck_assert_int_gt(failures, 6);
}
END_TEST

void add_model_tests(Suite *suite) {
    TCase *tests = add_twin_case(suite, "models");
    tcase_add_loop_test(tests, linear_reads_a_float_weight_where_it_lies, 0, 12);
    tcase_add_loop_test(tests, linear_rounds_float32_only_where_the_precision_allows, 0, 2);
    tcase_add_loop_test(tests, a_sum_of_halves_is_not_rounded_before_it_meets_the_bias, 0, 2);
    tcase_add_test(tests, widening_products_go_to_cublas_where_its_rules_allow);
    tcase_add_test(tests, a_sum_of_int8_products_wraps);
    tcase_add_loop_test(tests, each_small_op_is_one_launch_with_no_temporary, 0, 2);
    tcase_add_test(tests, padding_of_four_axes_or_of_nothing_is_right);
    tcase_add_loop_test(tests, topk_takes_a_launch_for_each_factor_of_sixteen_whatever_k_is, 0, 6);
    tcase_add_test(tests, more_axes_than_a_grid_takes_are_looped_over);
    tcase_add_loop_test(tests, a_failure_at_any_allocation_or_launch_leaks_no_temporary, 0, 2);
}
