/* What the openblas plugin asks of its library, seen through a stand-in. */
#include "cpu/products.h"
#include "openblas/standin.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const standins[] = {STANDIN("narrow"), STANDIN("wide"), STANDIN("renamed")};

static standin_call last;
static atomic_int calls;
static atomic_int inside;
static atomic_int crowded;

static void choose(const char *path) {
    setenv("TENON_OPENBLAS_LIBRARY", path, 1);
    setenv("TENON_BACKEND", "openblas", 1);
    setenv("TENON_STRICT", "1", 1);
}

static standin *state_of(const char *path) {
    void *handle = dlopen(path, RTLD_NOW);
    ck_assert_msg(handle, "%s", dlerror());
    return ((standin * (*)(void)) dlsym(handle, "standin_state"))();
}

static standin *watch(const char *path, bool (*hook)(const standin_call *)) {
    choose(path);
    standin *state = state_of(path);
    state->hook = hook;
    return state;
}

static bool record(const standin_call *call) {
    last = *call;
    calls++;
    return false;
}

/* Multiplies row-major operands that lie at one address, which the hook keeps from being read. */
static tenon_status multiply(int64_t count, int64_t m, int64_t n, int64_t k, float *data) {
    tenon_tensor *a = borrow(data, F32, SHAPE(count, m, k));
    tenon_tensor *b = borrow(data, F32, SHAPE(count, k, n));
    tenon_tensor *c = NULL;
    tenon_status status = tenon_matmul(a, b, &c);
    tenon_release(a);
    tenon_release(b);
    tenon_release(c);
    return status;
}

static float zeros[1 << 16];

START_TEST(every_layout_of_blas_is_served_with_valid_arguments) {
    choose(standins[_i]);
    uint64_t seed = (uint64_t)_i;
    for (int i = 0; i < 300; i++) {
        check_product(random_product(F32, 24, BLAS_LAYOUTS, &seed));
    }
    for (layout vector = STEPPED_ROWS; vector <= REVERSED; vector++) {
        check_product((product_case){F32, 9, 1, 7, .b = vector, .c = vector});
        check_product((product_case){F32, 1, 9, 7, .a = vector, .c = vector});
        check_product((product_case){F32, 1, 1, 7, .a = vector});
    }
}
END_TEST

START_TEST(the_shapes_choose_the_routine_and_nothing_is_copied) {
    static const struct {
        int64_t m, n;
        const char *routine;
    } cases[] = {{4, 5, "gemm"}, {4, 1, "gemv"}, {1, 5, "gemv"}, {1, 1, "dot"}};
    watch(standins[0], record);
    ASSERT_OK(multiply(1, cases[_i].m, cases[_i].n, 3, zeros));
    ck_assert_str_eq(last.routine, cases[_i].routine);
    ck_assert(last.a == zeros && last.b == zeros);
}
END_TEST

START_TEST(other_layouts_and_dtypes_are_declined) {
    watch(standins[0], record);
    tenon_tensor *row = borrow(zeros, F32, SHAPE(1, 4));
    tenon_tensor *integers = borrow(zeros, I32, SHAPE(4, 4));
    tenon_tensor *repeated;
    tenon_tensor *result;
    ASSERT_OK(tenon_broadcast_to(row, SHAPE(4, 4), &repeated));
    ASSERT_FAILS(tenon_matmul(repeated, repeated, &result), TENON_UNSUPPORTED, "matmul");
    ASSERT_FAILS(tenon_matmul(integers, integers, &result), TENON_UNSUPPORTED, "matmul");
    ck_assert_int_eq(calls, 0);
    tenon_release(row);
    tenon_release(integers);
    tenon_release(repeated);
}
END_TEST

START_TEST(a_size_past_32_bits_goes_whole_to_a_wide_library_and_never_to_a_narrow_one) {
    watch(standins[_i], record);
    int64_t k = ((int64_t)1 << 32) + 3;
    float *data = mmap(NULL, k * sizeof *data, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(data != MAP_FAILED);
    ck_assert_int_eq(multiply(1, 1, 1, k, data), _i == 0 ? TENON_UNSUPPORTED : TENON_OK);
    ck_assert_int_eq(last.k, _i == 0 ? 0 : k);
}
END_TEST

START_TEST(the_library_is_not_opened_until_it_is_chosen) {
    setenv("TENON_OPENBLAS_LIBRARY", standins[0], 1);
    check_product((product_case){F32, 4, 4, 4, .a = ROW_MAJOR});
    ck_assert_ptr_null(dlopen(standins[0], RTLD_NOW | RTLD_NOLOAD));
    const tenon_backend *backend;
    ASSERT_OK(tenon_find_backend("openblas", &backend));
    ck_assert_ptr_nonnull(dlopen(standins[0], RTLD_NOW | RTLD_NOLOAD));
}
END_TEST

START_TEST(a_missing_library_says_what_to_install_and_cpu_still_works) {
    setenv("TENON_OPENBLAS_LIBRARY", "/absent/lib%s.so", 1);
    const tenon_backend *backend;
    ASSERT_FAILS(tenon_find_backend("openblas", &backend), TENON_DEVICE, "/absent/lib%s.so");
    ASSERT_FAILS(tenon_find_backend("openblas", &backend), TENON_DEVICE, "install libopenblas0");
    ASSERT_FAILS(tenon_find_backend("openblas", &backend), TENON_DEVICE, "openblas-threads");
    check_product((product_case){F32, 4, 4, 4, .a = ROW_MAJOR});
}
END_TEST

START_TEST(a_library_that_is_not_openblas_is_an_error_and_not_a_fallback) {
    choose("libm.so.6");
    unsetenv("TENON_STRICT");
    ck_assert_int_ne(multiply(1, 2, 2, 2, zeros), TENON_OK);
    ck_assert_ptr_nonnull(
        strstr(tenon_last_error(), "libm.so.6 has no symbol openblas_get_config"));
}
END_TEST

static bool count_single_threaded(const standin_call *call) {
    calls += call->threads == 1;
    return false;
}

START_TEST(a_product_is_cut_for_tenons_threads_and_the_hosts_count_comes_back) {
    standin *state = watch(standins[0], count_single_threaded);
    for (int32_t threads = 1; threads <= 4; threads++) {
        calls = 0;
        ASSERT_OK(tenon_set_threads(TENON_THREAD, threads, NULL));
        ASSERT_OK(multiply(1, 192, 192, 128, zeros));
        ck_assert_int_eq(calls, threads);
        ck_assert_int_eq(state->threads, STANDIN_THREADS);
    }
}
END_TEST

START_TEST(tiles_of_every_layout_give_the_whole_product) {
    choose(standins[0]);
    for (layout each = 0; each < BLAS_LAYOUTS; each++) {
        check_product((product_case){F32, 70, 99, 60, each, (each + 1) % BLAS_LAYOUTS, .c = each});
    }
    check_product((product_case){F32, 5, 300, 300, .c = COLUMN_MAJOR, .inner = 2});
    check_product((product_case){F32, 700, 1, 600, COLUMN_MAJOR, REVERSED, .c = REVERSED});
    check_product((product_case){F32, 1, 700, 600, .b = COLUMN_MAJOR, .c = STEPPED_ROWS});
}
END_TEST

START_TEST(a_batch_is_shared_out_in_whole_products) {
    watch(standins[0], count_single_threaded);
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 2, NULL));
    ASSERT_OK(multiply(10, 80, 80, 80, zeros));
    ck_assert_int_eq(calls, 10);
}
END_TEST

static bool set_count_as_the_host(const standin_call *call) {
    (void)call;
    state_of(standins[0])->threads = 5;
    return false;
}

START_TEST(a_count_that_the_host_sets_during_a_call_is_kept) {
    standin *state = watch(standins[0], set_count_as_the_host);
    ASSERT_OK(multiply(1, 2, 2, 2, zeros));
    ck_assert_int_eq(state->threads, 5);
}
END_TEST

static bool linger(const standin_call *call) {
    (void)call;
    crowded |= ++inside > 1;
    calls++;
    usleep(50000);
    inside--;
    return false;
}

static void *multiply_small(void *unused) {
    ASSERT_OK(multiply(1, 2, 2, 2, zeros));
    return unused;
}

START_TEST(a_serial_build_has_one_caller_at_a_time) {
    watch(standins[0], linger)->parallel = 0;
    pthread_t threads[3];
    for (int i = 0; i < COUNT_OF(threads); i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, multiply_small, NULL), 0);
    }
    for (int i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
    }
    ck_assert(calls == COUNT_OF(threads) && !crowded);
}
END_TEST

START_TEST(fork_waits_for_a_call_in_progress) {
    watch(standins[0], linger);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, multiply_small, NULL), 0);
    while (calls == 0) {
        usleep(100);
    }
    pid_t child = fork();
    if (child == 0) {
        leave_child(inside != 0);
    }
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    pthread_join(thread, NULL);
}
END_TEST

START_TEST(in_a_child_of_a_load_that_outlasts_forks_patience_cpu_multiplies) {
    if (is_instrumented()) {
        skip_test("a memory checker's own state is half made in such a child");
    }
    int ends[2];
    char text[16], byte;
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    snprintf(text, sizeof text, "%d", ends[1]);
    setenv("STANDIN_SOCKET", text, 1);
    choose(standins[0]);
    unsetenv("TENON_STRICT");
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, multiply_small, NULL), 0);
    ck_assert_int_eq(read(ends[0], &byte, 1), 1);
    pid_t child = fork();
    if (child == 0) {
        leave_child(multiply(1, 2, 2, 2, zeros) != TENON_OK);
    }
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    ck_assert_int_eq(write(ends[0], &byte, 1), 1);
    pthread_join(thread, NULL);
}
END_TEST

int main(void) {
    Suite *suite = suite_create("openblas calls");
    TCase *tests = tcase_create("calls");
    tcase_add_loop_test(tests, every_layout_of_blas_is_served_with_valid_arguments, 0, 3);
    tcase_add_loop_test(tests, the_shapes_choose_the_routine_and_nothing_is_copied, 0, 4);
    tcase_add_test(tests, other_layouts_and_dtypes_are_declined);
    tcase_add_loop_test(
        tests, a_size_past_32_bits_goes_whole_to_a_wide_library_and_never_to_a_narrow_one, 0, 3);
    tcase_add_test(tests, the_library_is_not_opened_until_it_is_chosen);
    tcase_add_test(tests, a_missing_library_says_what_to_install_and_cpu_still_works);
    tcase_add_test(tests, a_library_that_is_not_openblas_is_an_error_and_not_a_fallback);
    tcase_add_test(tests, a_product_is_cut_for_tenons_threads_and_the_hosts_count_comes_back);
    tcase_add_test(tests, tiles_of_every_layout_give_the_whole_product);
    tcase_add_test(tests, a_batch_is_shared_out_in_whole_products);
    tcase_add_test(tests, a_count_that_the_host_sets_during_a_call_is_kept);
    tcase_add_test(tests, a_serial_build_has_one_caller_at_a_time);
    tcase_add_test(tests, fork_waits_for_a_call_in_progress);
    tcase_add_test(tests, in_a_child_of_a_load_that_outlasts_forks_patience_cpu_multiplies);
    suite_add_tcase(suite, tests);
    return run_suite(suite);
}
