/* The stand-in driver catches what it claims to, or the other tests would prove little. */
#include "cuda/standin/threads.h"
#include "fixture.h"

#include <signal.h>

static void start(void) {
    CUdevice device = 0;
    CUcontext context = NULL;
    ck_assert_int_eq(cuInit(0), CUDA_SUCCESS);
    ck_assert_int_eq(cuDeviceGet(&device, 0), CUDA_SUCCESS);
    ck_assert_int_eq(cuDevicePrimaryCtxRetain(&context, device), CUDA_SUCCESS);
    ck_assert_int_eq(cuCtxPushCurrent(context), CUDA_SUCCESS);
}

static CUdeviceptr new_block(size_t bytes) {
    CUdeviceptr block = 0;
    ck_assert_int_eq(cuMemAlloc(&block, bytes), CUDA_SUCCESS);
    return block;
}

START_TEST(calls_need_cuinit_and_a_context) {
    CUdeviceptr block = 0;
    ck_assert_int_eq(cuMemAlloc(&block, 4), CUDA_ERROR_NOT_INITIALIZED);
    ck_assert_int_eq(cuInit(0), CUDA_SUCCESS);
    ck_assert_int_eq(cuMemAlloc(&block, 4), CUDA_ERROR_INVALID_CONTEXT);
    start();
    ck_assert_int_eq(cuMemAlloc(&block, 0), CUDA_ERROR_INVALID_VALUE);
    ck_assert_int_eq(standin_count().misuses, 3);
}
END_TEST

START_TEST(an_old_version_of_a_call_is_not_given_out) {
    void *address = NULL;
    cuuint64_t flags = CU_GET_PROC_ADDRESS_LEGACY_STREAM;
    ck_assert_int_eq(cuGetProcAddress("cuMemAlloc", &address, 3020, flags, NULL), CUDA_SUCCESS);
    ck_assert(address == (void *)cuMemAlloc);
    ck_assert_int_eq(cuGetProcAddress("cuMemAlloc", &address, 2000, flags, NULL), CUDA_SUCCESS);
    ck_assert_ptr_null(address);
}
END_TEST

START_TEST(the_host_cannot_read_device_memory) {
    start();
    signal(SIGSEGV, SIG_DFL); /* in place of a sanitizer's handler */
    ck_assert_int_eq(*(volatile char *)(uintptr_t)new_block(4), 0);
}
END_TEST

START_TEST(a_copy_reads_its_source_late_and_streams_are_not_ordered) {
    start();
    CUstream first = NULL;
    CUstream second = NULL;
    ck_assert_int_eq(cuStreamCreate(&first, CU_STREAM_NON_BLOCKING), CUDA_SUCCESS);
    ck_assert_int_eq(cuStreamCreate(&second, CU_STREAM_NON_BLOCKING), CUDA_SUCCESS);
    CUdeviceptr block = new_block(sizeof(int));
    int source = 1;
    int seen[2] = {0, 0};
    cuMemcpyHtoDAsync(block, &source, sizeof source, first);
    source = 2;
    cuMemcpyDtoHAsync(&seen[0], block, sizeof source, first);
    cuMemcpyDtoHAsync(&seen[1], block, sizeof source, second);
    ck_assert_int_eq(cuStreamQuery(first), CUDA_ERROR_NOT_READY);
    ck_assert_int_eq(cuCtxSynchronize(), CUDA_SUCCESS);
    ck_assert_int_eq(seen[0], 2);
    ck_assert(seen[1] != 1 && seen[1] != 2);
}
END_TEST

START_TEST(an_access_past_a_block_or_after_its_free_is_a_sticky_error) {
    start();
    char bytes[8] = "";
    CUdeviceptr block = new_block(4);
    cuMemcpyDtoHAsync(bytes, block, _i ? 4 : 5, NULL);
    if (_i) {
        cuMemFree(block);
    }
    ck_assert_int_eq(cuStreamSynchronize(NULL), CUDA_ERROR_ILLEGAL_ADDRESS);
    ck_assert_int_eq(cuMemAlloc(&block, 4), CUDA_ERROR_ILLEGAL_ADDRESS);
}
END_TEST

/* Kernels for the scheduler, each of which breaks one rule unless its parameter is 0. */
#define ON_A_FIBER __attribute__((no_sanitize("address", "thread")))
static int mirrored[64];

ON_A_FIBER static void mirror(const void *skips_barrier) {
    int *shared = (int *)dynamic_shared_bytes;
    shared[threadIdx.x] = (int)threadIdx.x;
    if (!*(const int *)skips_barrier) {
        wait_at_barrier();
    }
    mirrored[threadIdx.x] = shared[63 - threadIdx.x];
}

ON_A_FIBER static void leave_early(const void *at_shuffle) {
    if (threadIdx.x != 3 && *(const int *)at_shuffle) {
        exchange_in_warp(0, 1);
    } else if (threadIdx.x != 3) {
        wait_at_barrier();
    }
}

START_TEST(missing_barriers_and_absent_threads_show) {
    launch_shape shape = {{1, 1, 1}, {64, 1, 1}, sizeof mirrored};
    for (int skips = 0; skips < 2; skips++) {
        ck_assert_ptr_null(run_grid(&(host_kernel){mirror, 0}, &shape, true, &skips));
        ck_assert_int_eq(mirrored[0] == 63 && mirrored[63] == 0, !skips);
    }
    host_kernel leaves = {leave_early, 0};
    ck_assert_ptr_nonnull(strstr(run_grid(&leaves, &shape, true, &(int){0}), "barrier"));
    ck_assert_ptr_nonnull(strstr(run_grid(&leaves, &shape, true, &(int){1}), "shuffle"));
    shape.shared_bytes -= 4;
    ck_assert_ptr_nonnull(
        strstr(run_grid(&(host_kernel){mirror, 0}, &shape, true, &(int){0}), "past"));
}
END_TEST

void add_standin_tests(Suite *suite) {
    TCase *tests = tcase_create("standin");
    tcase_add_test(tests, calls_need_cuinit_and_a_context);
    tcase_add_test(tests, an_old_version_of_a_call_is_not_given_out);
    tcase_add_test_raise_signal(tests, the_host_cannot_read_device_memory, SIGSEGV);
    tcase_add_test(tests, a_copy_reads_its_source_late_and_streams_are_not_ordered);
    tcase_add_loop_test(tests, an_access_past_a_block_or_after_its_free_is_a_sticky_error, 0, 2);
    tcase_add_test(tests, missing_barriers_and_absent_threads_show);
    suite_add_tcase(suite, tests);
}
