/* Starting the driver, contexts, fork and exit. */
#include "fixture.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TEXT_SIZE = 4096 };

static void append_values(void *text, const tenon_field *fields, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        size_t used = strlen(text);
        snprintf((char *)text + used, TEXT_SIZE - used, "%s|", fields[i].value);
    }
}

static void assert_listed(const char *topic, const char *expected) {
    char text[TEXT_SIZE] = "";
    ASSERT_OK(tenon_inspect(topic, append_values, text));
    ck_assert_msg(strstr(text, expected), "no \"%s\" in %s", expected, text);
}

static void add_on(DLDevice device) {
    tenon_tensor *x = ramp(device, 100, 0);
    ASSERT_OK(tenon_add_into(x, x, x));
    assert_ramp(x, 0, 2);
    tenon_release(x);
}

START_TEST(work_on_the_cpu_and_listing_backends_never_call_the_driver) {
    add_on(CPU);
    assert_listed("backends", "PTX from CUDA");
    assert_listed("allocators", "cuda_managed|");
    tenon_trim(NULL);
    ck_assert_int_eq(standin_count().calls, 0);
}
END_TEST

START_TEST(cards_are_described_without_making_a_context) {
    assert_listed("devices", "Stand-in GPU 1, 8192 MiB, compute capability 9.0");
    ck_assert_int_eq(standin_count().contexts, 0);
}
END_TEST

START_TEST(a_driver_that_cannot_start_says_why) {
    static const char *const reasons[] = {
        "is the toolkit's stub", "supports CUDA 11.4, and the kernels need CUDA",
        "cuInit failed with CUDA_ERROR_NO_DEVICE", "libcuda.so.1 has no cuMemFreeAsync"};
    standin_machine *machine = standin_settings();
    standin_fail(NULL, 0, _i == 0 ? INT64_MAX : 0, CUDA_ERROR_STUB_LIBRARY);
    machine->driver_version = _i == 1 ? 11040 : machine->driver_version;
    machine->gpu_count = _i == 2 ? 0 : machine->gpu_count;
    machine->missing_call = _i == 3 ? "cuMemFreeAsync" : NULL;
    const tenon_backend *backend = NULL;
    const tenon_allocator *allocator = NULL;
    ASSERT_FAILS(tenon_find_backend("cuda", &backend), TENON_DEVICE, reasons[_i]);
    ASSERT_FAILS(tenon_find_allocator("cuda_pinned", &allocator), TENON_DEVICE, reasons[_i]);
    assert_listed("devices", reasons[_i]);
    add_on(CPU);
}
END_TEST

/* Those numbered 525, 535, 550 and 575. */
START_TEST(every_driver_for_cuda_12_runs_the_kernels) {
    standin_settings()->driver_version = (int[]){12000, 12020, 12040, 12090}[_i];
    add_on(GPU);
}
END_TEST

START_TEST(a_card_that_is_too_old_or_absent_is_refused) {
    standin_settings()->compute_capability = 61;
    tenon_tensor *x = NULL;
    ASSERT_FAILS(tenon_empty(GPU, F32, SHAPE(4), &x), TENON_DEVICE,
                 "compute capability 6.1, and the kernels need 7.5");
    ck_assert(tenon_empty((DLDevice){kDLCUDA, 2}, F32, SHAPE(4), &x) != TENON_OK);
    ck_assert_ptr_nonnull(strstr(tenon_last_error(), "cuda:2"));
    assert_listed("devices", "6.1 (too old)");
}
END_TEST

START_TEST(a_module_is_loaded_once_for_each_gpu_at_its_first_use) {
    tenon_tensor *x = ramp(GPU, 100, 0);
    assert_ramp(x, 0, 1);
    tenon_release(x);
    ck_assert_int_eq(standin_count().modules, 0);
    add_on(GPU);
    add_on(GPU);
    ck_assert_int_eq(standin_count().modules, 1);
    add_on(SECOND_GPU);
    ck_assert_int_eq(standin_count().modules, 2);
}
END_TEST

static CUcontext current_context(void) {
    CUcontext context = NULL;
    ck_assert_int_eq(cuCtxGetCurrent(&context), CUDA_SUCCESS);
    return context;
}

/* Another library starts before Tenon, or after it, on the same GPU or on the other one. */
START_TEST(the_primary_context_is_shared_and_the_callers_is_left_current) {
    if (_i % 2) {
        add_on(GPU);
        ck_assert_ptr_null(current_context());
    }
    int id = _i / 2;
    CUdevice card = 0;
    CUcontext context = NULL;
    CUdeviceptr block = 0;
    float values[] = {1, 2, 3};
    ck_assert_int_eq(cuInit(0) | cuDeviceGet(&card, id), CUDA_SUCCESS);
    ck_assert_int_eq(cuDevicePrimaryCtxRetain(&context, card), CUDA_SUCCESS);
    ck_assert_int_eq(cuCtxPushCurrent(context), CUDA_SUCCESS);
    ck_assert_int_eq(cuMemAlloc(&block, sizeof values), CUDA_SUCCESS);
    ck_assert_int_eq(cuMemcpyHtoDAsync(block, values, sizeof values, NULL), CUDA_SUCCESS);

    tenon_tensor *x = NULL;
    DLTensor view = {(void *)(uintptr_t)block, {kDLCUDA, id}, 1, F32, (int64_t[]){3}, NULL, 0};
    ASSERT_OK(tenon_wrap(&view, 0, BORROW, &x));
    ASSERT_OK(tenon_add_into(x, x, x));
    assert_ramp(x, 2, 2);
    tenon_release(x);
    add_on(GPU);
    ck_assert_ptr_eq(current_context(), context);
    ck_assert_int_eq(standin_count().contexts, id + 1);

    ck_assert_int_eq(cuDevicePrimaryCtxRelease(card), CUDA_SUCCESS);
    add_on(GPU);
}
END_TEST

static void *work_on_own_stream(void *number) {
    DLDevice device = {kDLCUDA, (int32_t)((uintptr_t)number % 2)};
    void *stream = NULL;
    ASSERT_OK(tenon_stream_create(device, &stream));
    ASSERT_OK(tenon_set_stream(device, stream, NULL));
    for (int i = 0; i < 20; i++) {
        add_on(device);
    }
    ASSERT_OK(tenon_set_stream(device, NULL, NULL));
    ASSERT_OK(tenon_stream_destroy(device, stream));
    return current_context();
}

START_TEST(new_threads_can_race_to_the_first_use) {
    pthread_t threads[8];
    for (uintptr_t i = 0; i < COUNT_OF(threads); i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work_on_own_stream, (void *)i), 0);
    }
    for (int i = 0; i < COUNT_OF(threads); i++) {
        void *context = NULL;
        pthread_join(threads[i], &context);
        ck_assert_ptr_null(context);
    }
    standin_counts counts = standin_count();
    ck_assert(counts.modules == 2 && counts.pools == 2);
    ck_assert(counts.streams == 0 && counts.device_blocks == 0);
}
END_TEST

static void assert_child_succeeds(pid_t child) {
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

START_TEST(a_child_can_use_the_gpu_if_its_parent_only_listed_backends) {
    assert_listed("backends", "cuda|");
    pid_t child = check_fork();
    if (child == 0) {
        add_on(GPU);
        _exit(standin_count().misuses != 0);
    }
    assert_child_succeeds(child);
}
END_TEST

START_TEST(a_child_forked_after_real_use_gets_an_error_and_keeps_the_cpu) {
    tenon_tensor *x = ramp(GPU, 8, 0);
    pid_t child = check_fork();
    if (child == 0) {
        int64_t calls = standin_count().calls;
        tenon_tensor *y = NULL;
        ASSERT_FAILS(tenon_neg(x, &y), TENON_DEVICE, "forked after CUDA had started");
        ASSERT_FAILS(tenon_neg_into(x, x), TENON_DEVICE, "forked after CUDA had started");
        tenon_release(x);
        tenon_trim(NULL);
        add_on(CPU);
        _exit(standin_count().calls != calls);
    }
    assert_child_succeeds(child);
    assert_ramp(x, 0, 1);
    tenon_release(x);
}
END_TEST

static rlim_t mapped_bytes(void) {
    char pages[32] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    ck_assert(file && fgets(pages, sizeof pages, file));
    fclose(file);
    return strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

/* Of Tenon's own kernel, which cuBLAS takes the place of. */
static int64_t launches_of_product(const tenon_tensor *x, tenon_tensor *dst) {
    int64_t before = standin_count().launches;
    ASSERT_OK(tenon_matmul_into(x, x, dst));
    return standin_count().launches - before;
}

START_TEST(a_cublas_that_lacked_descriptors_or_addresses_is_tried_again) {
    if (is_instrumented()) {
        skip_test("the descriptors and the address space are not Tenon's alone");
    }
    if (!use_cublas()) {
        return;
    }
    setenv("TENON_CUDA_CUBLAS", "auto", 1);
    tenon_tensor *x = ramp(GPU, 4, 0);
    tenon_tensor *product = NULL;
    ASSERT_OK(tenon_sum(x, 0, NULL, 0, &product));
    int resource = _i ? RLIMIT_AS : RLIMIT_NOFILE;
    struct rlimit usual;
    ck_assert_int_eq(getrlimit(resource, &usual), 0);
    struct rlimit tight = {_i ? mapped_bytes() + (8 << 20) : 0, usual.rlim_max};
    ck_assert_int_eq(setrlimit(resource, &tight), 0);
    int64_t launches = launches_of_product(x, product);
    ck_assert_int_eq(setrlimit(resource, &usual), 0);
    ck_assert_int_eq(launches, 1);
    ck_assert_ptr_nonnull(dlopen(CUBLAS_STANDIN, RTLD_NOW)); /* so that its name finds this one */
    ck_assert_int_eq(launches_of_product(x, product), 0);
    tenon_release(product);
    tenon_release(x);
}
END_TEST

START_TEST(a_driver_that_lacked_memory_to_start_is_tried_again) {
    tenon_tensor *x = NULL;
    standin_fail("cuInit", 0, INT64_MAX, CUDA_ERROR_OUT_OF_MEMORY);
    ASSERT_FAILS(tenon_empty(GPU, F32, SHAPE(4), &x), TENON_NO_MEMORY, "cuInit");
    standin_fail("cuInit", 0, 0, 0);
    add_on(GPU);
}
END_TEST

static tenon_tensor *left_over[2];
static atomic_int releases_at_exit;

static void release_at_exit(void) {
    int version = 0;
    bool is_gone = cuDriverGetVersion(&version) == CUDA_ERROR_DEINITIALIZED;
    int64_t calls = standin_count().calls;
    tenon_release(left_over[0]);
    tenon_release(left_over[1]);
    bool is_refused = tenon_synchronize(GPU) == TENON_DEVICE;
    bool is_left_alone = standin_count().calls == calls && releases_at_exit == 0;
    _exit(is_gone && is_refused && is_left_alone ? 42 : 1);
}

START_TEST(a_release_after_the_driver_has_shut_down_is_harmless) {
    ck_assert_int_eq(atexit(release_at_exit), 0);
    left_over[0] = ramp(GPU, 8, 0);
    ASSERT_OK(tenon_wrap(tenon_dltensor(left_over[0]), 0, counting_hold(&releases_at_exit),
                         &left_over[1]));
    ASSERT_OK(tenon_neg_into(left_over[1], left_over[1]));
    exit(0);
}
END_TEST

void add_start_tests(Suite *suite) {
    TCase *tests = add_case(suite, "start");
    tcase_add_test(tests, work_on_the_cpu_and_listing_backends_never_call_the_driver);
    tcase_add_test(tests, cards_are_described_without_making_a_context);
    tcase_add_loop_test(tests, a_driver_that_cannot_start_says_why, 0, 4);
    tcase_add_loop_test(tests, every_driver_for_cuda_12_runs_the_kernels, 0, 4);
    tcase_add_test(tests, a_card_that_is_too_old_or_absent_is_refused);
    tcase_add_test(tests, a_module_is_loaded_once_for_each_gpu_at_its_first_use);
    tcase_add_loop_test(tests, the_primary_context_is_shared_and_the_callers_is_left_current, 0, 4);
    tcase_add_test(tests, new_threads_can_race_to_the_first_use);
    tcase_add_test(tests, a_child_can_use_the_gpu_if_its_parent_only_listed_backends);
    tcase_add_test(tests, a_child_forked_after_real_use_gets_an_error_and_keeps_the_cpu);
    tcase_add_loop_test(tests, a_cublas_that_lacked_descriptors_or_addresses_is_tried_again, 0, 2);
    tcase_add_test(tests, a_driver_that_lacked_memory_to_start_is_tried_again);
    tcase_add_exit_test(tests, a_release_after_the_driver_has_shut_down_is_harmless, 42);
}
