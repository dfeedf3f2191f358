/* The host captures a CUDA graph. Tenon works beside the capture, or refuses, and never ruins it.
 */
#include "fixture.h"

#include <pthread.h>
#include <unistd.h>

#define REFUSED(call) ASSERT_FAILS(call, TENON_DEVICE, "graph is being captured")

enum { MODES = 3 };

static float host_values[] = {1, 2, 3, 4};
static const DLTensor HOST_VIEW = {host_values,    {kDLCPU, 0}, 1, {kDLFloat, 32, 1},
                                   (int64_t[]){4}, NULL,        0};
static CUcontext context;
static CUstream captured;

static void make_hosts_stream(unsigned flags) {
    CUdevice card = 0;
    ck_assert_int_eq(cuInit(0), CUDA_SUCCESS);
    ck_assert_int_eq(cuDeviceGet(&card, 0), CUDA_SUCCESS);
    ck_assert_int_eq(cuDevicePrimaryCtxRetain(&context, card), CUDA_SUCCESS);
    ck_assert_int_eq(cuCtxPushCurrent(context), CUDA_SUCCESS);
    ck_assert_int_eq(cuStreamCreate(&captured, flags), CUDA_SUCCESS);
}

/* Makes a stream to capture, and gives Tenon that one, or a default one that it bars. */
enum { WAYS_TO_MEET = 3 };
static void *meet_hosts_stream(int way) {
    make_hosts_stream(way == 0 ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT);
    void *stream = way == 0 ? captured : way == 1 ? NULL : CU_STREAM_PER_THREAD;
    ASSERT_OK(tenon_set_stream(GPU, stream, NULL));
    return stream;
}

static void begin_capture(int mode) {
    ck_assert_int_eq(cuStreamBeginCapture(captured, (CUstreamCaptureMode)mode), CUDA_SUCCESS);
}

static void end_intact_capture(void) {
    CUgraph graph = NULL;
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
    ck_assert_int_eq(cuStreamEndCapture(captured, &graph), CUDA_SUCCESS);
    ck_assert_int_eq(cuThreadExchangeStreamCaptureMode(&mode), CUDA_SUCCESS);
    ck_assert_int_eq(mode, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

static void use_allocator(DLDeviceType type, const char *name) {
    const tenon_allocator *allocator = NULL;
    ASSERT_OK(tenon_find_allocator(name, &allocator));
    ASSERT_OK(tenon_set_allocator(type, TENON_THREAD, allocator, NULL));
}

/* As the owner of pinned memory does. */
static void release_through_the_driver(void *releases) {
    void *block = NULL;
    CUcontext popped = NULL;
    cuCtxPushCurrent(context);
    if (cuMemHostAlloc(&block, 1, 0) == CUDA_SUCCESS) {
        cuMemFreeHost(block);
    }
    cuCtxPopCurrent(&popped);
    atomic_fetch_add((atomic_int *)releases, 1);
}

START_TEST(the_release_thread_and_the_holds_that_it_releases_leave_a_capture_intact) {
    atomic_int releases = 0;
    tenon_tensor *x = NULL;
    make_hosts_stream(_i / MODES ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT);
    standin_pause(true);
    tenon_hold hold = {release_through_the_driver, &releases};
    ASSERT_OK(tenon_from_host(&HOST_VIEW, hold, TENON_COPY_ASYNC, GPU, &x));
    begin_capture(_i % MODES);
    standin_pause(false);
    while (releases == 0) {
        usleep(1000);
    }
    end_intact_capture();
    assert_ramp(x, 1, 1);
    tenon_release(x);
}
END_TEST

START_TEST(every_use_of_a_captured_stream_is_refused) {
    void *stream = meet_hosts_stream(_i / MODES);
    tenon_tensor *x = ramp(GPU, 4, 1);
    tenon_tensor *y = NULL;
    tenon_event *before = NULL;
    tenon_event *during = NULL;
    ASSERT_OK(tenon_event_record(GPU, stream, &before));
    begin_capture(_i % MODES);
    REFUSED(tenon_neg_into(x, x));
    REFUSED(tenon_neg(x, &y));
    REFUSED(tenon_matmul(x, x, &y));
    REFUSED(tenon_to_host(x, &HOST_VIEW));
    REFUSED(tenon_from_host(&HOST_VIEW, BORROW, TENON_COPY_ASYNC, GPU, &y));
    REFUSED(tenon_copy_to(x, SECOND_GPU, &y));
    REFUSED(tenon_event_record(GPU, stream, &during));
    REFUSED(tenon_stream_wait(GPU, stream, before));
    REFUSED(tenon_stream_destroy(GPU, captured));
    REFUSED(tenon_synchronize(GPU));
    ASSERT_OK(tenon_event_wait(before));
    tenon_trim(NULL);
    end_intact_capture();
    ASSERT_OK(tenon_neg_into(x, x));
    assert_ramp(x, -1, -1);
    tenon_event_free(before);
    tenon_release(x);
}
END_TEST

START_TEST(a_synchronize_is_refused_also_as_the_first_use_of_the_gpu) {
    meet_hosts_stream(_i);
    begin_capture(CU_STREAM_CAPTURE_MODE_GLOBAL);
    REFUSED(tenon_synchronize(GPU));
    end_intact_capture();
}
END_TEST

START_TEST(the_report_of_a_bad_index_on_another_stream_leaves_a_capture_intact) {
    make_hosts_stream(CU_STREAM_NON_BLOCKING);
    begin_capture(CU_STREAM_CAPTURE_MODE_GLOBAL);
    tenon_tensor *x = ramp(GPU, 4, 1);
    tenon_tensor *indices = NULL;
    ASSERT_OK(tenon_cast(x, I32, &indices));
    tenon_tensor *taken = NULL;
    ASSERT_OK(tenon_take(x, indices, 0, &taken));
    ASSERT_FAILS(tenon_to_host(taken, &HOST_VIEW), TENON_INVALID, "index 4 is out of range");
    tenon_release(taken);
    tenon_release(indices);
    tenon_release(x);
    end_intact_capture();
}
END_TEST

/* Every call here is the first of its kind: it makes the pool, loads a module, or starts cuBLAS. */
static void *work_on_another_stream(void *unused) {
    void *stream = NULL;
    ASSERT_OK(tenon_stream_create(GPU, &stream));
    ASSERT_OK(tenon_set_stream(GPU, stream, NULL));
    use_allocator(kDLCPU, "cuda_pinned");
    for (int i = 0; i < 2; i++) {
        use_allocator(kDLCUDA, i ? "cuda_managed" : "cuda");
        tenon_tensor *x = ramp(GPU, 4, 0);
        tenon_tensor *product = NULL;
        tenon_tensor *found = NULL;
        standin_fail("cuLaunchKernel", 0, 1, CUDA_ERROR_OUT_OF_MEMORY);
        ASSERT_OK(tenon_add_into(x, x, x));
        ASSERT_OK(tenon_matmul(x, x, &product));
        ASSERT_OK(tenon_copy_to(product, CPU, &found));
        ck_assert_float_eq(*(const float *)tenon_dltensor(found)->data, 4 + 16 + 36);
        tenon_release(found);
        tenon_release(product);
        tenon_release(x);
    }
    ASSERT_OK(tenon_stream_destroy(GPU, stream));
    return unused;
}

/* On the capturing thread and on another; with a pool, and with none beside a blocking stream. */
START_TEST(work_on_another_stream_goes_on_during_a_capture) {
    bool is_plain = _i / (2 * MODES) == 0;
    standin_settings()->has_pools = is_plain;
    use_cublas();
    make_hosts_stream(is_plain ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT);
    begin_capture(_i % MODES);
    if (_i / MODES % 2) {
        pthread_t thread;
        ck_assert_int_eq(pthread_create(&thread, NULL, work_on_another_stream, NULL), 0);
        pthread_join(thread, NULL);
    } else {
        work_on_another_stream(NULL);
    }
    end_intact_capture();
    ck_assert_int_eq(standin_count().device_blocks, 0);
}
END_TEST

/* A tensor of the captured stream, one of another that was used on it, the reverse, and a hold. The
 * host destroys its stream as soon as it can. */
START_TEST(what_is_released_during_a_capture_outlasts_its_work_and_is_then_freed) {
    atomic_int releases = 0;
    void *other = NULL;
    standin_settings()->has_pools = _i / WAYS_TO_MEET != 1;
    use_allocator(kDLCUDA, _i / WAYS_TO_MEET == 2 ? "cuda_managed" : "cuda");
    void *stream = meet_hosts_stream(_i % WAYS_TO_MEET);
    ASSERT_OK(tenon_stream_create(GPU, &other));
    tenon_tensor *own = ramp(GPU, 4, 0);
    tenon_tensor *lent_out = ramp(GPU, 4, 0);
    ASSERT_OK(tenon_set_stream(GPU, other, NULL));
    tenon_tensor *borrowed = ramp(GPU, 4, 0);
    tenon_tensor *sums[] = {ramp(GPU, 4, 0), ramp(GPU, 4, 0)};
    tenon_tensor *held = NULL;
    ASSERT_OK(tenon_wrap(tenon_dltensor(sums[0]), 0, counting_hold(&releases), &held));
    ASSERT_OK(tenon_add_into(lent_out, lent_out, sums[1]));
    ASSERT_OK(tenon_set_stream(GPU, stream, NULL));
    ASSERT_OK(tenon_add_into(own, borrowed, held));

    begin_capture(CU_STREAM_CAPTURE_MODE_GLOBAL);
    tenon_release(own);
    tenon_release(lent_out);
    tenon_release(borrowed);
    tenon_release(held);
    ck_assert_int_eq(releases, 0);
    end_intact_capture();
    ASSERT_OK(tenon_set_stream(GPU, NULL, NULL));
    ck_assert_int_eq(cuStreamDestroy(captured), CUDA_SUCCESS);

    ASSERT_OK(tenon_synchronize(GPU));
    ck_assert_int_eq(releases, 1);
    for (int i = 0; i < 2; i++) {
        assert_ramp(sums[i], 0, 2);
        tenon_release(sums[i]);
    }
    ck_assert_int_eq(standin_count().device_blocks + standin_count().host_blocks, 0);
}
END_TEST

void add_capture_tests(Suite *suite) {
    TCase *tests = add_case(suite, "capture");
    tcase_add_loop_test(tests,
                        the_release_thread_and_the_holds_that_it_releases_leave_a_capture_intact, 0,
                        2 * MODES);
    tcase_add_loop_test(tests, every_use_of_a_captured_stream_is_refused, 0, WAYS_TO_MEET * MODES);
    tcase_add_loop_test(tests, a_synchronize_is_refused_also_as_the_first_use_of_the_gpu, 0,
                        WAYS_TO_MEET);
    tcase_add_test(tests, the_report_of_a_bad_index_on_another_stream_leaves_a_capture_intact);
    tcase_add_loop_test(tests, work_on_another_stream_goes_on_during_a_capture, 0, 4 * MODES);
    tcase_add_loop_test(tests,
                        what_is_released_during_a_capture_outlasts_its_work_and_is_then_freed, 0,
                        3 * WAYS_TO_MEET);
}
