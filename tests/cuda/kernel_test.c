/* Shapes that reach each of the planner's paths, compared with the cpu backend. `tenon check cuda`
 * covers the ops' values; here the elements are small whole numbers, so sums are exact. */
#include "twins.h"

#include <math.h>
#include <stdio.h>

static const DLDataType SIZES[] = {{kDLInt, 8, 1},    {kDLFloat, 16, 1},   {kDLFloat, 32, 1},
                                   {kDLFloat, 64, 1}, {kDLComplex, 64, 1}, {kDLComplex, 128, 1}};

START_TEST(compact_operands_take_the_flat_kernels_at_any_length) {
    for (int64_t length = 2; length < 2200; length += length < 20 ? 1 : 1027) {
        twin x = numbers(F32, 1, &length);
        ASSERT_SAME(BOTH(tenon_sub, x.on[side], x.on[side]), "sub_f32");
        twin half = BOTH(tenon_cast, x.on[side], BF16);
        ASSERT_SAME(half, "from_f32_to_bf16");
        ASSERT_SAME(BOTH(tenon_relu, half.on[side]), "relu_bf16");
        ASSERT_SAME(BOTH(tenon_cast, half.on[side], F32), "to_f32_from_bf16");
        twin bytes = BOTH(tenon_cast, x.on[side], I8);
        ASSERT_SAME(bytes, "from_f32_to_i8");
        ASSERT_SAME(BOTH(tenon_cast, bytes.on[side], F32), "to_f32_from_i8");
        twin shifted = sliced(x, 0, 1, 1);
        ASSERT_SAME(BOTH(tenon_neg, shifted.on[side]), "f32_program");
    }
}
END_TEST

START_TEST(broadcast_misaligned_and_crossed_operands_need_one_launch) {
    int64_t size = is_emulated() ? 32 : 128;
    twin square = numbers(SIZES[_i], SHAPE(size, size));
    twin others[] = {reversed_axes(square), numbers(SIZES[_i], SHAPE(size)),
                     numbers(SIZES[_i], SHAPE(size, 1)), sliced(square, 1, -1, -1),
                     sliced(numbers(SIZES[_i], SHAPE(size, size + 1)), 1, 1, 1)};
    twin mask = reversed_axes(numbers(BOOL, SHAPE(size, size)));
    for (int i = 0; i < COUNT_OF(others); i++) {
        int64_t launches = standin_count().launches;
        twin sum = BOTH(tenon_add, square.on[side], others[i].on[side]);
        ck_assert_int_eq(standin_count().launches, launches + 1);
        ASSERT_SAME(sum, NULL);
        ASSERT_SAME(BOTH(tenon_equal, square.on[side], others[i].on[side]), NULL);
        ASSERT_SAME(BOTH(tenon_select, mask.on[side], square.on[side], others[i].on[side]), NULL);
    }
}
END_TEST

START_TEST(a_transposing_copy_goes_by_tiles) {
    static const char *const kernels[] = {"transpose_u8",  "transpose_u16", "transpose_u32",
                                          "transpose_u64", "transpose_u64", "transpose_c128"};
    twin x = reversed_axes(numbers(SIZES[_i], SHAPE(67, 3, 130)));
    ASSERT_SAME(BOTH(tenon_copy, x.on[side]), kernels[_i]);
}
END_TEST

/* Views the bytes of `x` from `offset` on as a matrix of another dtype. */
static twin reinterpreted(twin x, int64_t offset, DLDataType dtype, int64_t *shape) {
    twin view = {{NULL, NULL}};
    for (int side = 0; side < 2; side++) {
        const DLTensor *bytes = tenon_dltensor(x.on[side]);
        DLTensor seen = {bytes->data, bytes->device, 2, dtype, shape, NULL, offset};
        ASSERT_OK(tenon_wrap(&seen, 0, BORROW, &view.on[side]));
    }
    return keep(view);
}

START_TEST(elements_of_odd_sizes_and_complex_ones_at_half_alignment_are_moved) {
    twin bytes = numbers(I8, SHAPE(4096));
    twin lanes =
        reversed_axes(reinterpreted(bytes, 0, (DLDataType){kDLFloat, 32, 3}, (int64_t[]){9, 10}));
    ASSERT_SAME(BOTH(tenon_copy, lanes.on[side]), "move_u8");
    twin indices = numbers(I8, SHAPE(5));
    for (int i = 0; i < 2; i++) {
        twin x = reinterpreted(bytes, i ? 8 : 4, i ? C128 : C64, (int64_t[]){9, 10});
        twin turned = reversed_axes(x);
        ASSERT_SAME(BOTH(tenon_copy, x.on[side]), i ? "move_c128" : "move_c64");
        ASSERT_SAME(BOTH(tenon_copy, turned.on[side]), i ? "transpose_c128" : "transpose_c64");
        ASSERT_SAME(BOTH(tenon_take, x.on[side], indices.on[side], i), "take");
    }
}
END_TEST

static tenon_op *compile(const char *text) {
    tenon_op *op = NULL;
    ASSERT_OK(tenon_compile(text, (const char *[]){"a", "b"}, 2, &op));
    return op;
}

static tenon_status evaluate(const tenon_op *op, tenon_tensor *a, tenon_tensor *b,
                             tenon_tensor **out) {
    return tenon_call(op, (const tenon_tensor *[]){a, b}, 2, NULL, out, 1);
}

START_TEST(more_axes_than_a_kernel_takes_are_looped_over) {
    int64_t shape[20];
    int32_t every_other[10];
    for (int32_t axis = 0; axis < COUNT_OF(shape); axis++) {
        shape[axis] = axis == 3 ? 3 : 2;
        every_other[axis / 2] = axis;
    }
    twin x = numbers(F32, 11, shape);
    twin turned = reversed_axes(numbers(F32, SHAPE(2, 2, 2, 2, 2, 2, 2, 3, 2, 2, 2)));
    twin indices = numbers(BOOL, SHAPE(3));
    indices = BOTH(tenon_cast, indices.on[side], U8);
    tenon_op *op = compile("a * b - a");
    ASSERT_SAME(BOTH(tenon_add, x.on[side], turned.on[side]), "narrow_program");
    ASSERT_SAME(BOTH(tenon_copy, turned.on[side]), "move_u32");
    ASSERT_SAME(BOTH(evaluate, op, x.on[side], turned.on[side]), "narrow_program");
    ASSERT_SAME(BOTH(tenon_take, turned.on[side], indices.on[side], 5), "take");
    ASSERT_SAME(BOTH(tenon_argmax, turned.on[side], 0, NULL, 0), "extreme_f32");
    ASSERT_SAME(BOTH(tenon_sum, turned.on[side], 1, every_other, 0), "sum_f32");
    ASSERT_CLOSE(BOTH(tenon_softmax, turned.on[side], 4), "softmax_f32", 1e-5);
    twin batch = reversed_axes(numbers(I32, 12, (int64_t[]){2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2}));
    ASSERT_SAME(BOTH(tenon_matmul, batch.on[side], batch.on[side]), "matmul_u32");
    tenon_op_free(op);
}
END_TEST

START_TEST(an_expression_is_one_launch_and_allocates_only_its_result) {
    twin a = numbers(_i ? F64 : F16, SHAPE(37, 64));
    twin b = reversed_axes(numbers(_i ? I64 : I8, SHAPE(64, 37)));
    tenon_op *op = compile(_i ? "select(b % 2 == 0, a / 3 + cast(b, float64), -abs(a) * 0.1)"
                              : "select(b % 2 == 0, a / 3 + cast(b, float16), -abs(a) * 0.1)");
    standin_counts before = standin_count();
    twin result = BOTH(evaluate, op, a.on[side], b.on[side]);
    ck_assert_int_eq(standin_count().launches, before.launches + 1);
    ck_assert_int_eq(standin_count().device_blocks, before.device_blocks + 1);
    ASSERT_SAME(result, _i ? "wide_program" : "narrow_program");
    tenon_op_free(op);
}
END_TEST

/* `b` is compact, a row, a column, crossed, reversed and misaligned in turn, in rows that packs fit
 * and in rows that they straddle. */
START_TEST(an_expression_of_one_float_dtype_has_its_own_kernel_on_any_layout) {
    static const char *const kernels[] = {"f16_program", "bf16_program", "f32_program",
                                          "f64_program"};
    static const char *const texts[] = {
        "select(~(a > b) & (a != 1) | (b < 0) ^ (a < 0), a * b + 0.1, clamp(b / 3, a, 2) - a)",
        "a * 0.3 - b >= b * a"};
    DLDataType dtype = (DLDataType[]){F16, BF16, F32, F64}[_i / 2];
    int64_t rows = 41;
    int64_t columns = _i % 2 ? 64 : 67;
    twin a = numbers(dtype, SHAPE(rows, columns));
    twin others[] = {numbers(dtype, SHAPE(rows, columns)),
                     numbers(dtype, SHAPE(columns)),
                     numbers(dtype, SHAPE(rows, 1)),
                     reversed_axes(numbers(dtype, SHAPE(columns, rows))),
                     sliced(a, 1, -1, -1),
                     sliced(numbers(dtype, SHAPE(rows, columns + 1)), 1, 1, 1)};
    for (int i = 0; i < 2 * COUNT_OF(others); i++) {
        tenon_op *op = compile(texts[i % 2]);
        twin b = others[i / 2];
        ASSERT_SAME(BOTH(evaluate, op, a.on[side], b.on[side]), kernels[_i / 2]);
        for (int side = 0; side < 2 && i % 2 == 0 && i != 2 && i != 4 && i != 8; side++) {
            const tenon_tensor *inputs[] = {a.on[side], b.on[side]};
            ASSERT_OK(tenon_call_into(op, inputs, 2, NULL, &b.on[side], 1));
        }
        ASSERT_SAME(BOTH(tenon_copy, b.on[side]), NULL);
        tenon_op_free(op);
    }
}
END_TEST

/* Each product is used at the start and again at the end, until there are too many slots. */
START_TEST(an_expression_with_many_live_values_runs_in_smaller_blocks) {
    twin a = numbers(F32, SHAPE(2500));
    for (int terms = 2; terms < 14; terms++) {
        char sum[128] = "a * 2";
        char text[320];
        for (int i = 1; i < terms; i++) {
            snprintf(sum + strlen(sum), sizeof sum - strlen(sum), " + a * %d", i + 2);
        }
        snprintf(text, sizeof text, "(%s) * (b + %s)", sum, sum);
        tenon_op *op = compile(text);
        ASSERT_SAME(BOTH(evaluate, op, a.on[side], a.on[side]),
                    terms <= 11 ? "f32_program" : "narrow_program");
        tenon_op_free(op);
    }
}
END_TEST

START_TEST(a_large_op_with_no_flat_kernel_runs_as_an_expression) {
    twin x = numbers(F32, SHAPE(is_emulated() ? 16 : 1024, 1024));
    twin row = numbers(F32, SHAPE(1024));
    ASSERT_SAME(BOTH(tenon_less, x.on[side], row.on[side]), "f32_program");
    ASSERT_SAME(BOTH(tenon_clamp, row.on[side], x.on[side], row.on[side]), "f32_program");
}
END_TEST

/* Each of 110 products is used at the start and again at the end, so all need a slot at once. */
START_TEST(an_expression_of_hundreds_of_nodes_and_slots_is_still_fused) {
    enum { TERMS = 110 };
    char text[64 * TERMS] = "";
    for (int i = 0; i < 2 * TERMS; i++) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%sa * %d%s",
                 i == 0       ? ""
                 : i == TERMS ? " * b - "
                              : " + ",
                 i % TERMS == 0 ? "(" : "", i % TERMS + 2, i % TERMS == TERMS - 1 ? ")" : "");
    }
    tenon_op *op = compile(text);
    twin a = numbers(_i ? I64 : F32, SHAPE(301));
    twin b = numbers(_i ? I64 : F32, SHAPE(3, 1));
    ASSERT_SAME(BOTH(evaluate, op, a.on[side], b.on[side]), _i ? "wide_program" : "narrow_program");
    tenon_op_free(op);
}
END_TEST

START_TEST(reductions_are_right_for_every_team_size_and_in_parts) {
    static const int64_t shapes[][3] = {{1, 1, 70001}, {3, 5, 4096}, {20001, 1, 3}, {2, 3000, 40},
                                        {70, 9, 17},   {5, 7, 300},  {300, 2, 2}};
    for (int type = is_emulated() ? _i % 3 : 0; type < 3; type += is_emulated() ? 3 : 1) {
        twin x = numbers(type == 0 ? F32 : type == 1 ? F64 : I8, 3, shapes[_i]);
        for (int mask = 1; mask < 8; mask++) {
            int32_t axes[3];
            int32_t count = 0;
            for (int32_t axis = 0; axis < 3; axis++) {
                axes[count] = axis;
                count += mask >> axis & 1;
            }
            if (count_of(x.on[0]) > 10000 && shapes[_i][axes[0]] < 10 && count == 1) {
                continue; /* many tiny teams, which the smaller shapes cover */
            }
            ASSERT_SAME(BOTH(tenon_sum, x.on[side], count, axes, 0), NULL);
            ASSERT_SAME(BOTH(tenon_argmin, x.on[side], count, axes, 0), NULL);
            ASSERT_SAME(BOTH(tenon_max, x.on[side], count, axes, 0), NULL);
        }
    }
}
END_TEST

START_TEST(a_long_sum_does_not_drift) {
    tenon_tensor *tenth = NULL;
    tenon_tensor *many = NULL;
    tenon_tensor *sums = NULL;
    ASSERT_OK(tenon_scalar(F32, 0.1, &tenth));
    twin one = on_both(tenth);
    int64_t length = is_emulated() ? 1 << 12 : 1 << 21;
    ASSERT_OK(tenon_broadcast_to(one.on[1], SHAPE(32, length), &many));
    ASSERT_OK(tenon_sum(many, 1, (int32_t[]){1}, 0, &sums));
    assert_ramp(sums, 0.1F * (float)length, 0);
    tenon_release(sums);
    tenon_release(many);
}
END_TEST

START_TEST(indices_past_32_bits_are_right) {
    int64_t far = (int64_t)1 << 32;
    tenon_tensor *block = NULL;
    tenon_tensor *spread = NULL;
    tenon_tensor *floats = NULL;
    tenon_tensor *largest = NULL;
    ASSERT_OK(tenon_empty(GPU, U8, SHAPE(far + 1), &block));
    ASSERT_OK(tenon_slice(block, 0, 0, INT64_MAX, far / 4, &spread));
    tenon_tensor *values = ramp(GPU, 5, 1);
    ASSERT_OK(tenon_cast_into(values, spread));
    ASSERT_OK(tenon_add_into(spread, spread, spread));
    ASSERT_OK(tenon_cast(spread, F32, &floats));
    assert_ramp(floats, 2, 2);
    ASSERT_OK(tenon_max(spread, 0, NULL, 1, &largest));
    tenon_release(floats);
    ASSERT_OK(tenon_cast(largest, F32, &floats));
    assert_ramp(floats, 10, 0);
    tenon_tensor *all[] = {block, spread, floats, largest, values};
    for (int i = 0; i < COUNT_OF(all); i++) {
        tenon_release(all[i]);
    }
}
END_TEST

START_TEST(rows_of_any_length_and_direction_are_one_launch) {
    static const int64_t shapes[][2] = {{300, 1}, {70, 5},   {9, 100},
                                        {3, 768}, {2, 4097}, {2, 9000}};
    twin x = numbers(F32, 2, shapes[_i]);
    twin weight = numbers(F32, 1, shapes[_i] + 1);
    twin columns = reversed_axes(numbers(F32, SHAPE(shapes[_i][1], shapes[_i][0])));
    int64_t launches = standin_count().launches;
    twin normed = BOTH(tenon_layer_norm, x.on[side], weight.on[side], NULL, 1e-5);
    twin shares = BOTH(tenon_softmax, x.on[side], 1);
    const char *kernel = standin_last_kernel();
    ck_assert_int_eq(standin_count().launches, launches + 2);
    ASSERT_CLOSE(normed, NULL, 1e-3);
    ASSERT_CLOSE(shares, NULL, 1e-5);
    ck_assert_str_eq(kernel, shapes[_i][1] % 4 ? "softmax_f32" : "packed_softmax_f32");
    ASSERT_CLOSE(BOTH(tenon_softmax, columns.on[side], 1), "softmax_f32", 1e-5);
    ASSERT_CLOSE(BOTH(tenon_layer_norm, columns.on[side], NULL, weight.on[side], 1e-5), NULL, 1e-2);
}
END_TEST

/* The maximum rises at every step, and a thread's first elements are all -inf. */
START_TEST(a_long_rising_row_has_the_right_softmax) {
    tenon_tensor *row = ramp(CPU, 40000 + _i, 0);
    float *values = tenon_dltensor(row)->data;
    for (int i = 0; i < 40000 + _i; i++) {
        values[i] = i < 6000 ? -INFINITY : values[i] / 1000;
    }
    twin x = on_both(row);
    ASSERT_CLOSE(BOTH(tenon_softmax, x.on[side], 0), NULL, 1e-5);
}
END_TEST

static twin matrices(DLDataType dtype, int64_t count, int64_t rows, int64_t columns, bool turned) {
    twin x = numbers(dtype, SHAPE(count, turned ? columns : rows, turned ? rows : columns));
    return turned ? BOTH(tenon_permute, x.on[side], 3, ((int32_t[]){0, 2, 1})) : x;
}

/* Each dtype, by Tenon's kernel and then by cuBLAS; each operand in either order, or broadcast. */
START_TEST(products_are_right_in_every_order_of_storage) {
    static const int64_t sizes[][3] = {{65, 17, 70}, {1, 33, 5}, {5, 1, 1}, {3, 2, 1}};
    bool by_cublas = _i >= COUNT_OF(SIZES);
    if (by_cublas && !use_cublas()) {
        return;
    }
    DLDataType dtype = SIZES[_i % COUNT_OF(SIZES)];
    for (int form = 0; form < 8 * COUNT_OF(sizes); form += is_emulated() ? 5 : 1) {
        const int64_t *size = sizes[form / 8];
        twin a = matrices(dtype, 2, size[0], size[1], form & 1);
        twin b = matrices(dtype, form % 3 ? 2 : 1, size[1], size[2], form & 2);
        twin c = matrices(dtype, 2, size[0], size[2], form & 4);
        standin_counts before = standin_count();
        for (int side = 0; side < 2; side++) {
            ASSERT_OK(tenon_matmul_into(a.on[side], b.on[side], c.on[side]));
        }
        ck_assert_int_eq(standin_count().launches - before.launches,
                         !by_cublas || dtype.code == kDLInt);
        ASSERT_SAME(BOTH(tenon_add, c.on[side], c.on[side]), NULL);
    }
}
END_TEST

START_TEST(what_cublas_cannot_take_goes_to_the_own_kernel) {
    if (!use_cublas()) {
        return;
    }
    standin_settings()->compute_capability = 75;
    twin x = numbers(F32, SHAPE(6, 12));
    twin gaps = sliced(x, 1, 0, 2);
    twin halves = numbers(BF16, SHAPE(6, 6));
    twin empty = sliced(x, 1, 12, 1);
    twin none = reversed_axes(empty);
    ASSERT_SAME(BOTH(tenon_matmul, gaps.on[side], x.on[side]), "matmul_f32");
    ASSERT_SAME(BOTH(tenon_matmul, halves.on[side], halves.on[side]), "matmul_bf16");
    ASSERT_SAME(BOTH(tenon_matmul, empty.on[side], none.on[side]), "matmul_f32");
}
END_TEST

START_TEST(a_cublas_that_is_named_and_missing_is_an_error) {
    setenv("TENON_CUDA_CUBLAS", "/no/such/libcublas.so", 1);
    twin x = numbers(F32, SHAPE(2, 2));
    tenon_tensor *product = NULL;
    ASSERT_FAILS(tenon_matmul(x.on[1], x.on[1], &product), TENON_DEVICE,
                 "TENON_CUDA_CUBLAS: cannot use \"/no/such/libcublas.so\"");
}
END_TEST

void add_kernel_tests(Suite *suite) {
    TCase *tests = add_twin_case(suite, "kernels");
    int sizes = COUNT_OF(SIZES);
    tcase_add_test(tests, compact_operands_take_the_flat_kernels_at_any_length);
    tcase_add_loop_test(tests, broadcast_misaligned_and_crossed_operands_need_one_launch, 0, sizes);
    tcase_add_loop_test(tests, a_transposing_copy_goes_by_tiles, 0, sizes);
    tcase_add_test(tests, elements_of_odd_sizes_and_complex_ones_at_half_alignment_are_moved);
    tcase_add_test(tests, more_axes_than_a_kernel_takes_are_looped_over);
    tcase_add_loop_test(tests, an_expression_is_one_launch_and_allocates_only_its_result, 0, 2);
    tcase_add_loop_test(tests, an_expression_of_one_float_dtype_has_its_own_kernel_on_any_layout, 0,
                        8);
    tcase_add_test(tests, an_expression_with_many_live_values_runs_in_smaller_blocks);
    tcase_add_test(tests, a_large_op_with_no_flat_kernel_runs_as_an_expression);
    tcase_add_loop_test(tests, an_expression_of_hundreds_of_nodes_and_slots_is_still_fused, 0, 2);
    tcase_add_loop_test(tests, reductions_are_right_for_every_team_size_and_in_parts, 0, 7);
    tcase_add_test(tests, a_long_sum_does_not_drift);
    tcase_add_test(tests, indices_past_32_bits_are_right);
    tcase_add_loop_test(tests, rows_of_any_length_and_direction_are_one_launch, 0, 6);
    tcase_add_loop_test(tests, a_long_rising_row_has_the_right_softmax, 0, 2);
    tcase_add_loop_test(tests, products_are_right_in_every_order_of_storage, 0, 2 * sizes);
    tcase_add_test(tests, what_cublas_cannot_take_goes_to_the_own_kernel);
    tcase_add_test(tests, a_cublas_that_is_named_and_missing_is_an_error);
}
