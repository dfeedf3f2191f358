/* The cpu backend's matmul, for each instruction set that this machine has. */
#include "cpu/helpers.h"
#include "cpu/products.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <sys/resource.h>

START_TEST(every_dtype_is_exact_on_random_shapes_and_layouts) {
    static const char *const names[] = {
        "bool",   "int8",    "int16",    "int32",   "int64",   "uint8",     "uint16",    "uint32",
        "uint64", "float16", "bfloat16", "float32", "float64", "complex64", "complex128"};
    uint64_t seed = 1;
    for (int i = 0; i < COUNT_OF(names); i++) {
        DLDataType dtype;
        ASSERT_OK(tenon_parse_dtype(names[i], &dtype));
        for (int64_t left = rounds_of(dtype.code <= kDLUInt ? 30 : 120); left > 0; left--) {
            check_product(random_product(dtype, 100, LAYOUTS, &seed));
        }
    }
}
END_TEST

START_TEST(every_edge_of_a_tile_is_exact) {
    for (int64_t m = 1; m <= 13; m++) {
        for (int64_t n = 1; n <= 81; n += m % 6 ? 7 : 1) {
            check_product((product_case){F32, m, n, 19, .b = n % 2 ? ROW_MAJOR : COLUMN_MAJOR});
            check_product((product_case){F64, m, (n + 1) / 2, 11, .c = PADDED_ROWS});
        }
    }
}
END_TEST

START_TEST(products_of_several_blocks_are_exact) {
    const product_case cases[] = {
        {F32, 50, 300, 600, .a = ROW_MAJOR},
        {F32, 100, 270, 530, .a = COLUMN_MAJOR, .b = COLUMN_MAJOR},
        {F32, 32, 400, 384, .b = COLUMN_MAJOR},
        {F32, 30, 100, 4200, .b = COLUMN_MAJOR},
        {F32, 40, 32, 1024, .a = ROW_MAJOR},
        {F32, 3, 4200, 40, .a = ROW_MAJOR},
        {F32, 1, 700, 900, .b = COLUMN_MAJOR},
        {F32, 1, 700, 900, .b = ROW_MAJOR},
        {F32, 1, 1, 70000, .a = REVERSED},
        {F32, 20000, 3, 3, .a = ROW_MAJOR},
        {F64, 20, 150, 700, .c = STEPPED_COLUMNS},
        {F64, 600, 2, 500, .c = COLUMN_MAJOR},
        {F16, 60, 260, 530, .b = COLUMN_MAJOR},
        {BF16, 9, 40, 2100, .a = STEPPED_COLUMNS, .c = COLUMN_MAJOR},
        {C64, 20, 140, 300, .b = COLUMN_MAJOR},
        {C128, 50, 70, 290, .a = COLUMN_MAJOR, .c = STEPPED_ROWS},
        {C128, 100, 1, 9000, .a = ROW_MAJOR},
        {I64, 14, 140, 600, .a = ROW_MAJOR},
        {U8, 14, 280, 1100, .b = COLUMN_MAJOR},
        {BOOL, 20, 30, 1100, .a = ROW_MAJOR},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        check_product(cases[i]);
    }
}
END_TEST

START_TEST(products_in_packed_bands_are_exact) {
    check_product((product_case){F32, 101, 700, 790, .a = ROW_MAJOR});
    check_product((product_case){F64, 97, 131, 400, .a = COLUMN_MAJOR, .c = PADDED_ROWS});
    check_product((product_case){F16, 99, 270, 1100, .b = COLUMN_MAJOR});
    check_product((product_case){C64, 100, 133, 300, .a = ROW_MAJOR});
    check_product((product_case){I32, 98, 261, 270, .a = ROW_MAJOR});
}
END_TEST

START_TEST(a_matrix_and_a_vector_are_exact_in_either_order_and_layout) {
    const DLDataType dtypes[] = {U8, I16, F16, BF16, F32, F64, I32, I64, C64, C128};
    const int64_t sizes[][2] = {{131, 67}, {64, 128}, {16500, 5}, {6, 9001}, {530, 790}};
    for (int i = 0; i < COUNT_OF(dtypes) * COUNT_OF(sizes); i++) {
        DLDataType dtype = dtypes[i / COUNT_OF(sizes)];
        int64_t length = sizes[i % COUNT_OF(sizes)][0];
        int64_t k = sizes[i % COUNT_OF(sizes)][1];
        check_product((product_case){dtype, length, 1, k, .a = ROW_MAJOR});
        check_product((product_case){dtype, 1, length, k, .b = PADDED_ROWS});
        if (length < 200) {
            check_product(
                (product_case){dtype, length, 1, k, COLUMN_MAJOR, STEPPED_ROWS, ROW_MAJOR, 2, 3});
            check_product((product_case){dtype, 1, length, k, ROW_MAJOR, COLUMN_MAJOR,
                                         STEPPED_COLUMNS, 0, 3});
        }
    }
}
END_TEST

START_TEST(short_rows_times_a_vector_are_exact) {
    const DLDataType dtypes[] = {F32, F64, I32, I64};
    for (int64_t k = 1; k <= 34; k++) {
        for (int i = 0; i < COUNT_OF(dtypes); i++) {
            check_product((product_case){dtypes[i], 40 + k % 4, 1, k, .a = ROW_MAJOR});
        }
    }
}
END_TEST

START_TEST(a_result_that_outgrows_its_buffer_is_exact) {
    check_product((product_case){F16, 2100, 64, 1030, .a = REPEATED_ROW});
}
END_TEST

START_TEST(large_batches_are_exact) {
    check_product((product_case){F32, 33, 33, 32, INTERLEAVED, COLUMN_MAJOR, ROW_MAJOR, 2, 12});
    check_product((product_case){F32, 33, 32, 33, ROW_MAJOR, INTERLEAVED, INTERLEAVED, 2, 12});
    check_product((product_case){F64, 3, 3, 3, ROW_MAJOR, COLUMN_MAJOR, ROW_MAJOR, 70, 71});
    check_product((product_case){F32, 5, 90, 70, ROW_MAJOR, SHARED, ROW_MAJOR, 7, 9});
    check_product((product_case){F32, 1, 90, 70, PADDED_ROWS, SHARED, ROW_MAJOR, 7, 9});
    check_product((product_case){F16, 100, 90, 70, PADDED_ROWS, SHARED, ROW_MAJOR, 0, 2});
}
END_TEST

START_TEST(an_inner_size_of_zero_gives_zeros) {
    for (layout c = ROW_MAJOR; c < LAYOUTS; c++) {
        check_product((product_case){F32, 5, 7, 0, .c = c});
        check_product((product_case){C128, 2, 3, 0, .c = c, .outer = 2, .inner = 3});
    }
}
END_TEST

enum { M = 37, N = 70, K = 900 };
static float a[M][K], b[K][N], c[M][N];

static void multiply_arrays(void) {
    tenon_tensor *left = borrow(a, F32, SHAPE(M, K));
    tenon_tensor *right = borrow(b, F32, SHAPE(K, N));
    tenon_tensor *result = borrow(c, F32, SHAPE(M, N));
    ASSERT_OK(tenon_matmul_into(left, right, result));
    tenon_release(left);
    tenon_release(right);
    tenon_release(result);
}

START_TEST(fractions_stay_within_the_error_bound) {
    uint64_t seed = 5;
    for (int k = 0; k < K; k++) {
        for (int i = 0; i < N; i++) {
            a[i % M][k] = (float)(int32_t)next_random(&seed) * 0x1p-31F;
            b[k][i] = (float)(int32_t)next_random(&seed) * 0x1p-31F;
        }
    }
    multiply_arrays();
    double worst = 0;
    for (int i = 0; i < M * N; i++) {
        double sum = 0;
        double size = 0;
        for (int k = 0; k < K; k++) {
            sum += (double)a[i / N][k] * b[k][i % N];
            size += fabs((double)a[i / N][k] * b[k][i % N]);
        }
        double error = fabs(c[i / N][i % N] - sum) / size;
        worst = error > worst || isnan(error) ? error : worst;
    }
    /* Rounding errors of random signs stay far below the worst case, K epsilons. */
    ck_assert_double_lt(worst, 8 * FLT_EPSILON);
}
END_TEST

START_TEST(nan_and_infinity_reach_only_their_row_and_column) {
    a[M - 1][K - 1] = NAN;
    b[3][N - 1] = INFINITY;
    a[0][3] = 2;
    multiply_arrays();
    for (int i = 0; i < M; i++) {
        for (int j = 0; j < N; j++) {
            bool is_nan = i == M - 1 || (i > 0 && j == N - 1);
            if (is_nan ? !isnan(c[i][j]) : c[i][j] != (j == N - 1 ? INFINITY : 0)) {
                ck_abort_msg("(%d, %d) is %g", i, j, c[i][j]);
            }
        }
    }
}
END_TEST

START_TEST(packing_needs_far_less_memory_than_an_operand) {
    enum { DEPTH = 1 << 20, WIDTH = 32 }; /* 128 MiB, if b were packed whole */
    static float one = 1;
    static float sums[WIDTH];
    tenon_tensor *value = borrow(&one, F32, 0, NULL);
    tenon_tensor *result = borrow(sums, F32, SHAPE(1, WIDTH));
    tenon_tensor *left;
    tenon_tensor *right;
    ASSERT_OK(tenon_broadcast_to(value, SHAPE(1, DEPTH), &left));
    ASSERT_OK(tenon_broadcast_to(value, SHAPE(DEPTH, WIDTH), &right));
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 1, NULL));
    struct rusage before;
    struct rusage after;
    getrusage(RUSAGE_SELF, &before);
    ASSERT_OK(tenon_matmul_into(left, right, result));
    getrusage(RUSAGE_SELF, &after);
    ck_assert_float_eq(sums[WIDTH - 1], DEPTH);
    ck_assert_int_lt(after.ru_maxrss - before.ru_maxrss, 32 << 10);
    tenon_release(value);
    tenon_release(left);
    tenon_release(right);
    tenon_release(result);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {
        every_dtype_is_exact_on_random_shapes_and_layouts,
        every_edge_of_a_tile_is_exact,
        products_of_several_blocks_are_exact,
        products_in_packed_bands_are_exact,
        a_matrix_and_a_vector_are_exact_in_either_order_and_layout,
        short_rows_times_a_vector_are_exact,
        a_result_that_outgrows_its_buffer_is_exact,
        large_batches_are_exact,
        an_inner_size_of_zero_gives_zeros,
        fractions_stay_within_the_error_bound,
        nan_and_infinity_reach_only_their_row_and_column,
        packing_needs_far_less_memory_than_an_operand,
    };
    return run_suite(suite_for_each_isa("matmul", tests, COUNT_OF(tests)));
}
