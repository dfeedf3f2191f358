/* The three allocators. */
#include "fixture.h"

enum { MEBIBYTE = 1 << 20 };

static const tenon_allocator *allocator_named(const char *name) {
    const tenon_allocator *allocator = NULL;
    ASSERT_OK(tenon_find_allocator(name, &allocator));
    return allocator;
}

static tenon_memory_stats stats_of(const char *name) {
    tenon_memory_stats stats = {.struct_size = sizeof stats};
    ASSERT_OK(tenon_allocator_stats(allocator_named(name), &stats));
    return stats;
}

static tenon_tensor *bytes_on(DLDevice device, int64_t count) {
    tenon_tensor *tensor = NULL;
    ASSERT_OK(tenon_empty(device, U8, 1, &count, &tensor));
    return tensor;
}

START_TEST(the_pool_keeps_freed_memory_until_it_is_trimmed) {
    tenon_tensor *kept = bytes_on(GPU, MEBIBYTE);
    tenon_release(bytes_on(GPU, 2L * MEBIBYTE));
    tenon_release(bytes_on(SECOND_GPU, 3L * MEBIBYTE));
    ASSERT_OK(tenon_synchronize(GPU));
    ASSERT_OK(tenon_synchronize(SECOND_GPU));
    ck_assert_int_eq(stats_of("cuda").live_bytes, MEBIBYTE);
    ck_assert_int_eq(stats_of("cuda").cached_bytes, 5L * MEBIBYTE);
    tenon_release(kept);
    tenon_trim(allocator_named("cuda"));
    ck_assert_int_eq(stats_of("cuda").cached_bytes, 0);
}
END_TEST

START_TEST(allocating_computing_and_freeing_do_not_wait_for_the_gpu) {
    tenon_tensor *x = ramp(GPU, 100000, 0);
    standin_pause(true);
    tenon_tensor *negated = NULL;
    tenon_tensor *least = NULL;
    ASSERT_OK(tenon_neg(x, &negated));
    ASSERT_OK(tenon_min(negated, 0, NULL, 1, &least));
    tenon_release(negated);
    tenon_release(x);
    standin_pause(false);
    assert_ramp(least, -99999, 0);
    tenon_release(least);
}
END_TEST

START_TEST(running_out_of_memory_trims_and_tries_again) {
    standin_settings()->memory_bytes = 4L * MEBIBYTE;
    tenon_release(bytes_on(GPU, 3L * MEBIBYTE));
    tenon_tensor *second = bytes_on(GPU, 3L * MEBIBYTE);
    tenon_tensor *third = NULL;
    ASSERT_FAILS(tenon_empty(GPU, U8, SHAPE(2L * MEBIBYTE), &third), TENON_NO_MEMORY,
                 "CUDA_ERROR_OUT_OF_MEMORY for 2097152 bytes on cuda:0");
    tenon_release(second);
    tenon_release(bytes_on(GPU, 4L * MEBIBYTE));
}
END_TEST

START_TEST(a_load_or_a_launch_that_runs_out_of_memory_trims_and_tries_again) {
    static const char *const calls[] = {"cuModuleLoadData", "cuModuleGetFunction", "cuLaunchKernel",
                                        "cublasCreate", "cublasGemmStridedBatchedEx"};
    if (strstr(calls[_i], "cublas") && !use_cublas()) {
        return;
    }
    tenon_tensor *x = ramp(GPU, 4, 0);
    tenon_tensor *product = NULL;
    float found = 0;
    tenon_release(bytes_on(GPU, MEBIBYTE));
    standin_fail(calls[_i], 0, 1, CUDA_ERROR_OUT_OF_MEMORY);
    ASSERT_OK(tenon_matmul(x, x, &product));
    ck_assert_pstr_eq(standin_failed_call(), calls[_i]);
    ASSERT_OK(tenon_to_host(product, &(DLTensor){&found, CPU, 0, F32, NULL, NULL, 0}));
    ck_assert_float_eq(found, 1 + 4 + 9);
    ck_assert_int_eq(stats_of("cuda").cached_bytes, 0);
    tenon_release(product);
    tenon_release(x);
}
END_TEST

/* With a pool, without one, and managed; the second allocation on the same stream or on another. */
START_TEST(a_queued_kernel_reads_the_old_values_of_a_dropped_input) {
    standin_settings()->has_pools = _i / 2 != 1;
    ASSERT_OK(tenon_set_allocator(kDLCUDA, TENON_THREAD,
                                  allocator_named(_i / 2 == 2 ? "cuda_managed" : "cuda"), NULL));
    void *streams[2] = {NULL, NULL};
    ASSERT_OK(tenon_stream_create(GPU, &streams[0]));
    ASSERT_OK(tenon_stream_create(GPU, &streams[1]));
    ASSERT_OK(tenon_set_stream(GPU, streams[0], NULL));
    tenon_tensor *input = ramp(GPU, 1000, 5);
    tenon_tensor *result = NULL;
    ASSERT_OK(tenon_add(input, input, &result));
    ASSERT_OK(tenon_set_stream(GPU, streams[_i % 2], NULL));
    tenon_release(input);
    tenon_release(ramp(GPU, 1000, -77));
    ASSERT_OK(tenon_set_stream(GPU, streams[0], NULL));
    assert_ramp(result, 10, 2);
    tenon_release(result);
    ASSERT_OK(tenon_synchronize(GPU));
    ck_assert_int_eq(standin_count().pools, _i / 2 == 0);
    ck_assert_int_eq(standin_count().device_blocks, 0);
}
END_TEST

START_TEST(managed_memory_is_the_hosts_too) {
    ASSERT_OK(tenon_set_allocator(kDLCUDA, TENON_THREAD, allocator_named("cuda_managed"), NULL));
    tenon_tensor *x = ramp(GPU, 4, 1);
    ASSERT_OK(tenon_mul_into(x, x, x));
    ASSERT_OK(tenon_synchronize(GPU));
    ck_assert_float_eq(((const float *)tenon_dltensor(x)->data)[3], 16);
    tenon_release(x);
    ck_assert_int_eq(standin_count().host_blocks, 0);
}
END_TEST

/* With the id that DLPack prescribes, with CuPy's, and with one that is no GPU's. */
START_TEST(imported_managed_memory_is_on_the_gpu_that_the_driver_names) {
    tenon_tensor *plain = ramp(SECOND_GPU, 4, 1);
    ASSERT_OK(tenon_set_allocator(kDLCUDA, TENON_THREAD, allocator_named("cuda_managed"), NULL));
    tenon_tensor *owner = ramp(SECOND_GPU, 5, 0);
    DLTensor view = *tenon_dltensor(owner);
    view.device = (DLDevice){kDLCUDAManaged, (int32_t[]){0, 1, -1}[_i]};
    view.shape = (int64_t[]){4};
    view.data = (float *)view.data + 1;
    tenon_tensor *imported = NULL;
    ASSERT_OK(tenon_wrap(&view, 0, BORROW, &imported));
    DLDevice device = tenon_dltensor(imported)->device;
    ck_assert(device.device_type == kDLCUDAManaged && device.device_id == 1);
    ASSERT_OK(tenon_add_into(imported, plain, plain));
    assert_ramp(plain, 2, 2);
    ck_assert_int_eq(standin_count().contexts, 1);
    tenon_release(imported);

    atomic_int releases = 0;
    standin_fail("cuPointerGetAttributes", 0, 1, CUDA_ERROR_UNKNOWN);
    ASSERT_FAILS(tenon_wrap(&view, 0, counting_hold(&releases), &imported), TENON_DEVICE,
                 "cuPointerGetAttributes");
    ck_assert_int_eq(releases, 1);
    tenon_release(owner);
    tenon_release(plain);
}
END_TEST

START_TEST(managed_memory_that_no_driver_knows_keeps_its_id) {
    standin_settings()->gpu_count = _i ? 2 : 0;
    float values[4] = {0};
    DLTensor view = {values, {kDLCUDAManaged, 1}, 1, F32, (int64_t[]){4}, NULL, 0};
    tenon_tensor *imported = NULL;
    ASSERT_OK(tenon_wrap(&view, 0, BORROW, &imported));
    ck_assert_int_eq(tenon_dltensor(imported)->device.device_id, 1);
    tenon_release(imported);
}
END_TEST

START_TEST(pinned_blocks_are_reused_up_to_a_cap_and_need_no_second_context) {
    tenon_release(bytes_on(SECOND_GPU, 1));
    ASSERT_OK(tenon_set_allocator(kDLCPU, TENON_THREAD, allocator_named("cuda_pinned"), NULL));
    tenon_tensor *x = ramp(CPU, 5000, 0);
    const void *data = tenon_dltensor(x)->data;
    tenon_release(x);
    ck_assert_int_eq(stats_of("cuda_pinned").cached_bytes, 32768);
    x = ramp(CPU, 6000, 0);
    ck_assert_ptr_eq(tenon_dltensor(x)->data, data);
    tenon_release(x);

    tenon_tensor *large[6];
    for (int i = 0; i < COUNT_OF(large); i++) {
        large[i] = bytes_on(CPU, (i == 0 ? 65L : 64L) * MEBIBYTE);
    }
    for (int i = 0; i < COUNT_OF(large); i++) {
        tenon_release(large[i]);
    }
    ck_assert_int_eq(stats_of("cuda_pinned").cached_bytes, 3L * 64 * MEBIBYTE + 32768);
    tenon_trim(NULL);
    ck_assert_int_eq(standin_count().host_blocks, 0);
    ck_assert_int_eq(standin_count().contexts, 1);
}
END_TEST

START_TEST(any_alignment_is_honoured) {
    static const char *const names[] = {"cuda", "cuda_managed", "cuda_pinned"};
    const tenon_allocator *allocator = allocator_named(names[_i]);
    DLDevice device = _i == 2 ? CPU : GPU;
    void *blocks[16];
    for (int bits = 0; bits < COUNT_OF(blocks); bits++) {
        ASSERT_OK(tenon_allocate(allocator, device, 100, 1UL << bits, NULL, &blocks[bits]));
        ck_assert_uint_eq((uintptr_t)blocks[bits] % (1UL << bits), 0);
    }
    for (int bits = 0; bits < COUNT_OF(blocks); bits++) {
        tenon_deallocate(allocator, device, blocks[bits], 100, 1UL << bits, NULL);
    }
    tenon_trim(allocator);
    ck_assert_int_eq(standin_count().device_blocks + standin_count().host_blocks, 0);
}
END_TEST

void add_memory_tests(Suite *suite) {
    TCase *tests = add_case(suite, "memory");
    tcase_add_test(tests, the_pool_keeps_freed_memory_until_it_is_trimmed);
    tcase_add_test(tests, allocating_computing_and_freeing_do_not_wait_for_the_gpu);
    tcase_add_test(tests, running_out_of_memory_trims_and_tries_again);
    tcase_add_loop_test(tests, a_load_or_a_launch_that_runs_out_of_memory_trims_and_tries_again, 0,
                        5);
    tcase_add_loop_test(tests, a_queued_kernel_reads_the_old_values_of_a_dropped_input, 0, 6);
    tcase_add_test(tests, managed_memory_is_the_hosts_too);
    tcase_add_loop_test(tests, imported_managed_memory_is_on_the_gpu_that_the_driver_names, 0, 3);
    tcase_add_loop_test(tests, managed_memory_that_no_driver_knows_keeps_its_id, 0, 2);
    tcase_add_test(tests, pinned_blocks_are_reused_up_to_a_cap_and_need_no_second_context);
    tcase_add_loop_test(tests, any_alignment_is_honoured, 0, 3);
}
