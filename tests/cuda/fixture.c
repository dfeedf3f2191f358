#include "fixture.h"

#include <stdio.h>

static void set_up(void) {
    setenv("TENON_CUDA_CUBLAS", "off", 1);
}

static void check_rules(void) {
    ck_assert_int_eq(standin_count().misuses, 0);
}

TCase *add_case(Suite *suite, const char *name) {
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, set_up, check_rules);
    suite_add_tcase(suite, tests);
    return tests;
}

bool use_cublas(void) {
#ifdef HAVE_CUBLAS_STANDIN
    setenv("TENON_CUDA_CUBLAS", CUBLAS_STANDIN, 1);
    return true;
#else
    report_skip(tcase_name(), "configure found no cublas_api.h");
    return false;
#endif
}

tenon_tensor *ramp(DLDevice device, int64_t count, float start) {
    float *values = malloc(count * sizeof *values);
    ck_assert_ptr_nonnull(values);
    for (int64_t i = 0; i < count; i++) {
        values[i] = start + (float)i;
    }
    DLTensor view = {values, CPU, 1, F32, &count, NULL, 0};
    tenon_tensor *tensor = NULL;
    ASSERT_OK(tenon_from_host(&view, BORROW, TENON_COPY_NOW, device, &tensor));
    free(values);
    return tensor;
}

void assert_ramp(const tenon_tensor *tensor, float start, float step) {
    int64_t count = tenon_dltensor(tensor)->shape[0];
    float *values = calloc(count, sizeof *values);
    ck_assert_ptr_nonnull(values);
    ASSERT_OK(tenon_to_host(tensor, &(DLTensor){values, CPU, 1, F32, &count, NULL, 0}));
    for (int64_t i = 0; i < count; i++) {
        if (values[i] != start + step * (float)i) {
            ck_abort_msg("element %d is %g, not %g", (int)i, values[i], start + step * (float)i);
        }
    }
    free(values);
}

static void count_release(void *releases) {
    atomic_fetch_add((atomic_int *)releases, 1);
}

tenon_hold counting_hold(atomic_int *releases) {
    return (tenon_hold){count_release, releases};
}

int main(void) {
    Suite *suite = suite_create("cuda");
    add_standin_tests(suite);
    add_start_tests(suite);
    add_memory_tests(suite);
    add_stream_tests(suite);
    add_capture_tests(suite);
    add_fault_tests(suite);
    add_kernel_tests(suite);
    add_model_tests(suite);
    return run_suite(suite);
}
