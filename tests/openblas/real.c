/* The openblas plugin on the system's OpenBLAS. */
#include "cpu/products.h"
#include "openblas/standin.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SKIPPED = 77 };

#define DTYPES ((DLDataType[]){F32, F64, C64, C128})

/* ThreadSanitizer cannot see how OpenBLAS hands its buffers from thread to thread, and by default
 * ends a forked child that starts threads. */
__attribute__((visibility("default"))) const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void) {
    return "race:libopenblas\n";
}

__attribute__((visibility("default"))) const char *__tsan_default_options(void);
const char *__tsan_default_options(void) {
    return "die_after_fork=0";
}

/* With only "openblas", a call that it declines fails the test. */
static void choose(const char *backends) {
    setenv("TENON_BACKEND", backends, 1);
    setenv("TENON_STRICT", "1", 1);
}

START_TEST(every_layout_of_blas_is_served) {
    choose("openblas");
    uint64_t seed = (uint64_t)_i;
    for (int i = 0; i < rounds_of(120); i++) {
        check_product(random_product(DTYPES[_i], 80, BLAS_LAYOUTS, &seed));
    }
    check_product((product_case){DTYPES[_i], 600, 1, 500, .b = REVERSED, .c = STEPPED_ROWS});
    check_product((product_case){DTYPES[_i], 1, 1, 500, .a = REVERSED});
    check_product((product_case){DTYPES[_i], 700, 1, 600, COLUMN_MAJOR, .c = REVERSED});
}
END_TEST

START_TEST(nothing_past_the_end_of_a_vector_is_read) {
    choose("openblas");
    for (int64_t k = 1; k <= 3; k++) {
        for (layout vector = STEPPED_ROWS; vector <= REVERSED; vector++) {
            check_product((product_case){DTYPES[_i], 6, 1, k, COLUMN_MAJOR, .b = vector});
            check_product((product_case){DTYPES[_i], 1, 1, k, .a = vector});
        }
        check_product((product_case){DTYPES[_i], 1, 6, k, .a = ROW_MAJOR});
    }
}
END_TEST

START_TEST(broadcast_and_stepped_operands_go_to_cpu) {
    choose("openblas,cpu");
    for (layout other = BLAS_LAYOUTS; other < LAYOUTS; other++) {
        check_product((product_case){F32, 9, 8, 7, .a = other});
        check_product((product_case){F64, 9, 8, 7, .b = other, .inner = 2});
        check_product((product_case){C64, 9, 8, 7, .c = other});
        check_product((product_case){F32, 9, 1, 7, .b = other});
    }
    check_product((product_case){F16, 9, 8, 7, .a = ROW_MAJOR});
}
END_TEST

START_TEST(an_inner_size_of_zero_gives_zeros) {
    choose("openblas");
    check_product((product_case){DTYPES[_i], 5, 7, 0, .c = PADDED_COLUMNS, .inner = 2});
    check_product((product_case){DTYPES[_i], 5, 1, 0, .a = ROW_MAJOR});
    check_product((product_case){DTYPES[_i], 1, 1, 0, .a = ROW_MAJOR});
}
END_TEST

/* Zeros that take no memory until they are written. */
static float *sparse_floats(int64_t count) {
    size_t bytes = (size_t)count * sizeof(float);
    float *data = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    ck_assert(data != MAP_FAILED);
    madvise(data, bytes, MADV_HUGEPAGE);
    return data;
}

static void put(float *at, float value) {
    char *page = (char *)at - (uintptr_t)at % (uintptr_t)sysconf(_SC_PAGESIZE);
    ck_assert_int_eq(mprotect(page, 1, PROT_READ | PROT_WRITE), 0);
    *at = value;
}

START_TEST(a_leading_dimension_past_32_bits_gives_right_values) {
    choose("openblas,cpu");
    int64_t step = ((int64_t)1 << 32) + 2;
    float *data = sparse_floats(step + 2);
    put(data, 1);
    put(data + 1, 2);
    put(data + step, 3);
    put(data + step + 1, 4);
    DLTensor view = {data, CPU, 2, F32, (int64_t[]){2, 2}, (int64_t[]){step, 1}, 0};
    tenon_tensor *x;
    ASSERT_OK(tenon_wrap(&view, 0, BORROW, &x));
    float found[4];
    tenon_tensor *square = borrow(found, F32, SHAPE(2, 2));
    ASSERT_OK(tenon_matmul_into(x, x, square));
    ck_assert(found[0] == 7 && found[1] == 10 && found[2] == 15 && found[3] == 22);
    tenon_release(x);
    tenon_release(square);
}
END_TEST

START_TEST(an_inner_size_past_32_bits_gives_the_right_value) {
    if (is_instrumented()) {
        skip_test("instrumented code takes too long to read 8 GiB");
    }
    choose("openblas,cpu");
    int64_t k = ((int64_t)1 << 31) + 3;
    float *data = sparse_floats(k);
    put(data, 2);
    put(data + k - 1, 3);
    tenon_tensor *x = borrow(data, F32, SHAPE(k));
    float found = 0;
    tenon_tensor *dot = borrow(&found, F32, 0, NULL);
    ASSERT_OK(tenon_matmul_into(x, x, dot));
    ck_assert_float_eq(found, 13);
    tenon_release(x);
    tenon_release(dot);
}
END_TEST

static void *multiply_mixed_layouts(void *first) {
    for (int i = *(int *)first, end = i + 4; i < end; i++) {
        check_product((product_case){F32, 90, 100, 110, .a = i % 2 ? ROW_MAJOR : COLUMN_MAJOR,
                                     .b = i / 2 % 2 ? ROW_MAJOR : COLUMN_MAJOR});
    }
    return NULL;
}

START_TEST(threads_that_mix_transposed_and_plain_operands_get_the_serial_result) {
    choose("openblas");
    pthread_t threads[6];
    int firsts[COUNT_OF(threads)];
    for (int i = 0; i < COUNT_OF(threads); i++) {
        firsts[i] = i;
        ck_assert_int_eq(pthread_create(&threads[i], NULL, multiply_mixed_layouts, &firsts[i]), 0);
    }
    for (int i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
    }
}
END_TEST

enum { SIDE = 256 };
static float ones[SIDE * SIDE];
static atomic_int products;
static atomic_bool stop;

/* Runs one threaded gemm, and returns whether it was right. */
static bool square_ones(const tenon_tensor *x) {
    tenon_tensor *square = NULL;
    bool right = tenon_matmul(x, x, &square) == TENON_OK &&
                 ((float *)tenon_dltensor(square)->data)[SIDE * SIDE - 1] == SIDE;
    tenon_release(square);
    return right;
}

static void *keep_multiplying(void *x) {
    for (; !stop; products++) {
        ck_assert(square_ones(x));
    }
    return NULL;
}

START_TEST(fork_during_a_threaded_gemm_completes_in_parent_and_child) {
    if (dlsym(RTLD_DEFAULT, "__asan_init")) {
        skip_test("it can leave AddressSanitizer's own locks held");
    }
    choose("openblas");
    setenv("TENON_THREADS", "2", 1);
    for (int i = 0; i < SIDE * SIDE; i++) {
        ones[i] = 1;
    }
    tenon_tensor *x = borrow(ones, F32, SHAPE(SIDE, SIDE));
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, keep_multiplying, x), 0);
    for (int round = 0; round < 5; round++) {
        for (int seen = products; products < seen + 2;) {
            usleep(100);
        }
        pid_t child = fork();
        if (child == 0) {
            leave_child(!square_ones(x));
        }
        int status;
        ck_assert(waitpid(child, &status, 0) == child && status == 0);
    }
    stop = true;
    pthread_join(thread, NULL);
    tenon_release(x);
}
END_TEST

static bool refuse(const standin_call *call) {
    ck_abort_msg("%s went to the other BLAS", call->routine);
}

START_TEST(another_blas_in_the_process_is_not_called) {
    choose("openblas");
    void *other = dlopen(_i ? STANDIN("wide") : STANDIN("narrow"), RTLD_NOW | RTLD_GLOBAL);
    ck_assert_msg(other, "%s", dlerror());
    ((standin * (*)(void)) dlsym(other, "standin_state"))()->hook = refuse;
    uint64_t seed = 9;
    for (int i = 0; i < rounds_of(100); i++) {
        check_product(random_product(DTYPES[i % 4], 80, BLAS_LAYOUTS, &seed));
    }
}
END_TEST

/* In a child, as the tests have to be the first to open the library. */
static bool has_openblas(void) {
    pid_t child = fork();
    if (child == 0) {
        _exit(dlopen("libopenblas.so.0", RTLD_LAZY) ? 0 : SKIPPED);
    }
    int status = 0;
    return child < 0 || waitpid(child, &status, 0) < 0 || WEXITSTATUS(status) != SKIPPED;
}

int main(void) {
    if (!has_openblas()) {
        report_skip("the suite", "libopenblas.so.0 is not installed (Debian: libopenblas0)");
        return SKIPPED;
    }
    Suite *suite = suite_create("openblas");
    TCase *tests = tcase_create("real");
    tcase_add_loop_test(tests, every_layout_of_blas_is_served, 0, 4);
    tcase_add_loop_test(tests, nothing_past_the_end_of_a_vector_is_read, 0, 4);
    tcase_add_test(tests, broadcast_and_stepped_operands_go_to_cpu);
    tcase_add_loop_test(tests, an_inner_size_of_zero_gives_zeros, 0, 4);
    tcase_add_test(tests, a_leading_dimension_past_32_bits_gives_right_values);
    tcase_add_test(tests, an_inner_size_past_32_bits_gives_the_right_value);
    tcase_add_test(tests, threads_that_mix_transposed_and_plain_operands_get_the_serial_result);
    tcase_add_test(tests, fork_during_a_threaded_gemm_completes_in_parent_and_child);
    tcase_add_loop_test(tests, another_blas_in_the_process_is_not_called, 0, 2);
    suite_add_tcase(suite, tests);
    return run_suite(suite);
}
