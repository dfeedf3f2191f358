/* Whole calls of elementwise ops: threads, aliasing, memory order, size and the choice of
 * instruction set. */
#include "helpers.h"

#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGE = 1 << 18 };

START_TEST(workers_follow_the_callers_rounding_mode) {
    static float ones[LARGE], threes[LARGE], out[LARGE];
    for (int32_t i = 0; i < LARGE; i++) {
        ones[i] = 1;
        threes[i] = 3;
    }
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 4, NULL));
    for (int32_t round = 0; round < 8; round++) {
        fesetround(round % 2 ? FE_DOWNWARD : FE_UPWARD);
        run_vectors("div", LARGE, F32, ones, threes, NULL, F32, out);
        for (int32_t i = 0; i < LARGE; i++) {
            if (out[i] != (round % 2 ? 0x1.555554p-2F : 0x1.555556p-2F) && !under_valgrind()) {
                ck_abort_msg("round %d, element %d: %a", round, i, out[i]);
            }
        }
    }
}
END_TEST

/* Doubles its own vector in place. Check's assertions stay on the main thread. */
static void *double_repeatedly(void *tensor) {
    for (int32_t round = 0; round < 6; round++) {
        if (tenon_add_into(tensor, tensor, tensor) != TENON_OK) {
            return NULL;
        }
    }
    return tensor;
}

START_TEST(eight_threads_run_large_ops_at_once) {
    enum { CALLERS = 8, COUNT = LARGE / 2 };
    static int32_t data[CALLERS][COUNT];
    tenon_tensor *tensors[CALLERS];
    pthread_t callers[CALLERS];
    ASSERT_OK(tenon_set_threads(TENON_GLOBAL, 4, NULL));
    for (int32_t i = 0; i < CALLERS * COUNT; i++) {
        data[i / COUNT][i % COUNT] = i;
    }
    for (int32_t k = 0; k < CALLERS; k++) {
        tensors[k] = borrow(data[k], I32, SHAPE(COUNT));
        ck_assert_int_eq(pthread_create(&callers[k], NULL, double_repeatedly, tensors[k]), 0);
    }
    for (int32_t k = 0; k < CALLERS; k++) {
        void *result = NULL;
        pthread_join(callers[k], &result);
        ck_assert_ptr_eq(result, tensors[k]);
        tenon_release(tensors[k]);
    }
    for (int32_t i = 0; i < CALLERS * COUNT; i++) {
        if (data[i / COUNT][i % COUNT] != 64 * i) {
            ck_abort_msg("element %d", i);
        }
    }
}
END_TEST

START_TEST(adding_a_matrix_to_its_transpose_reads_it_first) {
    enum { SIDE = 70 };
    static int32_t data[SIDE][SIDE];
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        data[i / SIDE][i % SIDE] = i;
    }
    tenon_tensor *a = borrow(data, I32, SHAPE(SIDE, SIDE));
    tenon_tensor *transposed = NULL;
    ASSERT_OK(tenon_permute(a, 0, NULL, &transposed));
    ASSERT_OK(tenon_add_into(a, transposed, a));
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        if (data[i / SIDE][i % SIDE] != (i / SIDE + i % SIDE) * (SIDE + 1)) {
            ck_abort_msg("element %d", i);
        }
    }
    tenon_release(transposed);
    tenon_release(a);
}
END_TEST

START_TEST(column_major_operands_give_a_column_major_result) {
    double data[] = {1, 2, 3, 4, 5, 6};
    tenon_tensor *rows = borrow(data, F64, SHAPE(2, 3));
    tenon_tensor *columns = NULL;
    tenon_tensor *out = NULL;
    ASSERT_OK(tenon_permute(rows, 0, NULL, &columns));
    ASSERT_OK(tenon_mul(columns, columns, &out));
    const DLTensor *view = tenon_dltensor(out);
    ck_assert_mem_eq(view->strides, ((int64_t[]){1, 3}), 2 * sizeof(int64_t));
    ck_assert_mem_eq(view->data, ((double[]){1, 4, 9, 16, 25, 36}), sizeof data);
    tenon_release(out);
    tenon_release(columns);
    tenon_release(rows);
}
END_TEST

/* The sum of k * x over k from 1 to `terms`, where every product is kept until the end. */
START_TEST(a_long_expression_with_many_live_values_is_right) {
    enum { TERMS = 100, COUNT = 5003 };
    static char text[TERMS * 32];
    static int64_t x[COUNT], out[COUNT];
    int length = 0;
    for (int32_t k = 1; k <= 2 * TERMS; k++) {
        length += snprintf(text + length, sizeof text - length, "%s%d*x", k > 1 ? " + " : "",
                           (k - 1) % TERMS + 1);
    }
    for (int32_t i = 0; i < COUNT; i++) {
        x[i] = i - 2000;
    }
    tenon_op *op = NULL;
    ASSERT_OK(tenon_compile(text, (const char *[]){"x"}, 1, &op));
    tenon_tensor *input = borrow(x, I64, SHAPE(COUNT));
    tenon_tensor *result = borrow(out, I64, SHAPE(COUNT));
    ASSERT_OK(tenon_call_into(op, (const tenon_tensor *[]){input}, 1, NULL, &result, 1));
    for (int32_t i = 0; i < COUNT; i++) {
        if (out[i] != x[i] * TERMS * (TERMS + 1)) {
            ck_abort_msg("element %d", i);
        }
    }
    tenon_release(result);
    tenon_release(input);
    tenon_op_free(op);
}
END_TEST

/* ((a inner b) outer c) and (c outer (a inner b)), each of which is one loop. */
START_TEST(two_float_ops_in_one_loop_still_round_twice) {
    enum { COUNT = 77 };
    const char *names[] = {"add", "sub", "mul"};
    double a[COUNT], b[COUNT], c[COUNT], between[COUNT], expected[COUNT], out[COUNT];
    double *data[] = {a, b, c, out};
    uint64_t state = 5;
    for (int32_t i = 0; i < 36; i++) {
        DLDataType dtype = i / 18 ? F64 : F32;
        int is_second = i / 9 % 2;
        const char *inner = names[i / 3 % 3];
        const char *outer = names[i % 3];
        tenon_tensor *tensors[4];
        for (int32_t k = 0; k < 4; k++) {
            uint64_t integers[COUNT];
            fill_random(integers, sizeof integers, &state);
            run_vectors("cast", COUNT, I64, integers, NULL, NULL, dtype, data[k]);
            tensors[k] = borrow(data[k], dtype, SHAPE(COUNT));
        }
        run_vectors(inner, COUNT, dtype, a, b, NULL, dtype, between);
        run_vectors(outer, COUNT, dtype, is_second ? c : between, is_second ? between : c, NULL,
                    dtype, expected);
        char text[32];
        snprintf(text, sizeof text, is_second ? "%s(c, %s(a, b))" : "%s(%s(a, b), c)", outer,
                 inner);
        tenon_op *op = NULL;
        ASSERT_OK(tenon_compile(text, (const char *[]){"a", "b", "c"}, 3, &op));
        ASSERT_OK(
            tenon_call_into(op, (const tenon_tensor *const *)tensors, 3, NULL, &tensors[3], 1));
        ck_assert_msg(memcmp(out, expected, (size_t)COUNT * dtype.bits / 8) == 0, "%s", text);
        tenon_op_free(op);
        for (int32_t k = 0; k < 4; k++) {
            tenon_release(tensors[k]);
        }
    }
}
END_TEST

static void keep_cpu_detail(void *ctx, const tenon_field *fields, int32_t count) {
    for (int32_t i = 0; i < count && strcmp(fields[0].value, "cpu") == 0; i++) {
        if (strcmp(fields[i].key, "detail") == 0) {
            snprintf(ctx, TENON_NAME_SIZE, "%s", fields[i].value);
        }
    }
}

START_TEST(the_backend_describes_the_chosen_instruction_set) {
    char detail[TENON_NAME_SIZE] = "";
    ASSERT_OK(tenon_inspect("backends", keep_cpu_detail, detail));
    ck_assert_pstr_eq(detail, getenv("TENON_CPU_ISA"));
}
END_TEST

START_TEST(an_instruction_set_that_the_cpu_lacks_is_an_error) {
#ifdef __x86_64__
    setenv("TENON_CPU_ISA", "neon", 1);
#else
    setenv("TENON_CPU_ISA", "avx2", 1);
#endif
    ASSERT_FAILS(tenon_init(), TENON_INVALID, "this CPU lacks");
}
END_TEST

/* Over 2 GiB of addresses, of which only both ends have memory of their own: all between them is
 * the same few pages again and again. */
static fenced map_mostly_aliased(size_t bytes) {
    const size_t window = 16 << 20;
    fenced block = fenced_new(bytes, 1);
    int file = memfd_create("window", 0);
    ck_assert(file >= 0 && ftruncate(file, (off_t)window) == 0);
    for (size_t at = window; at + 2 * window <= bytes; at += window) {
        ck_assert(mmap(block.data + at, window, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_FIXED | MAP_POPULATE, file, 0) != MAP_FAILED);
    }
    close(file);
    return block;
}

START_TEST(more_than_two_to_the_31_elements_are_right_to_the_last) {
    if (under_thread_sanitizer()) {
        skip_test("ThreadSanitizer needs several times their memory");
    }
    const int64_t count = ((int64_t)1 << 31) + 1;
    fenced in = fenced_new(count, 0);
    fenced out = map_mostly_aliased(count);
    in.data[0] = 1;
    in.data[count - 2] = 2;
    in.data[count - 1] = 3;
    run_vectors("bitwise_not", count, U8, in.data, NULL, NULL, U8, out.data);
    ck_assert_mem_eq(out.data, "\xfe\xff", 2);
    ck_assert_mem_eq(out.data + count - 3, "\xff\xfd\xfc", 3);
    ck_assert(memcmp(out.data + 1, out.data + 2, count - 4) == 0);
    fenced_free(in);
    fenced_free(out);
}
END_TEST

int main(void) {
    const TTest *tests[] = {
        workers_follow_the_callers_rounding_mode,
        eight_threads_run_large_ops_at_once,
        adding_a_matrix_to_its_transpose_reads_it_first,
        column_major_operands_give_a_column_major_result,
        a_long_expression_with_many_live_values_is_right,
        two_float_ops_in_one_loop_still_round_twice,
        the_backend_describes_the_chosen_instruction_set,
    };
    Suite *suite = suite_for_each_isa("calls", tests, COUNT_OF(tests));
    TCase *once = tcase_create("auto");
    tcase_add_test(once, an_instruction_set_that_the_cpu_lacks_is_an_error);
    tcase_add_test(once, more_than_two_to_the_31_elements_are_right_to_the_last);
    suite_add_tcase(suite, once);
    return run_suite(suite);
}
