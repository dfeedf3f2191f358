/* Copies that no kernel can make: on devices with no backend, between two types of device, and of
 * elements that are odd in size or badly aligned. */
#include "core/harness/doubles.h"

#define ABACUS ((DLDevice){kDLROCM, 0})
#define PACKED ((DLDataType){kDLFloat4_e2m1fn, 4, 1})

static tenon_tensor *on_abacus(const tenon_tensor *tensor) {
    return RESULT(tenon_copy_to, tensor, ABACUS);
}

static tenon_tensor *every_other(const tenon_tensor *tensor, int32_t axis) {
    return RESULT(tenon_slice, tensor, axis, 0, INT64_MAX, 2);
}

TEST(a_device_with_no_backend_copies_any_strides_run_by_run) {
    add_abacus(kDLROCM);
    tenon_tensor *there = on_abacus(iota(I32, SHAPE(3, 1, 4)));
    EXPECT_VALUES(every_other(there, 0), 0, 1, 2, 3, 8, 9, 10, 11);
    EXPECT_VALUES(every_other(there, 2), 0, 2, 4, 6, 8, 10);
    ASSERT_OK(tenon_copy_into(VECTOR(I32, -1, -2), every_other(there, 2)));
    EXPECT_VALUES(there, -1, 1, -2, 3, -1, 5, -2, 7, -1, 9, -2, 11);
    REFUSED(TENON_UNSUPPORTED, "abacus", tenon_neg, there);
}

TEST(two_types_of_device_meet_through_the_host) {
    add_abacus(kDLROCM);
    const testdev_control *device = load_testdev();
    tenon_tensor *across =
        MAKE(tenon_copy_to, TRANSPOSED(on_abacus(iota(F32, SHAPE(2, 2)))), TESTDEV(1));
    ASSERT_OK(tenon_add_into(across, across, across));
    EXPECT_VALUES(on_abacus(across), 0, 4, 2, 6);
    tenon_release(across);
    expect_testdev_empty(device);
}

static tenon_status add_abacus_as_gpu(const tenon_host *host) {
    (void)host;
    add_abacus(kDLCUDA);
    return TENON_OK;
}

TEST(managed_memory_counts_as_its_gpus) {
    const tenon_plugin_def impostor = PLUGIN("cuda", add_abacus_as_gpu);
    setenv("TENON_PLUGIN_PATH", write_plugin("tenon-cuda.so", &impostor), 1);

    DLTensor view = *tenon_dltensor(VECTOR(F32, 1, 2));
    view.device.device_type = kDLCUDAManaged;
    tenon_tensor *managed = RESULT(tenon_wrap, &view, 0, BORROW);
    const void *data = NULL;
    ASSERT_OK(tenon_data(managed, F32, 1, kDLCUDA, &data));
    ASSERT_OK(tenon_data(managed, F32, 1, kDLCUDAManaged, &data));
    ASSERT_OK(tenon_synchronize(view.device));
    EXPECT_VALUES(REVERSED(managed, 0), 2, 1);
}

TEST(a_large_strided_transfer_is_staged_in_pieces) {
    enum { ROWS = 3, COLUMNS = 700000 };
    spy_allocator *memory = add_abacus(kDLROCM);
    tenon_tensor *x = REVERSED(iota(I32, SHAPE(1, ROWS, COLUMNS)), 1);
    tenon_tensor *there = on_abacus(x),
                 *back = RESULT(tenon_empty, CPU, I32, SHAPE(1, ROWS, COLUMNS));
    ASSERT_OK(tenon_copy_into(REVERSED(there, 1), back));
    for (int i = 0; i < ROWS * COLUMNS; i += 9973) {
        EXPECT_EQ(value_at(back, i), i);
    }
    EXPECT(stats_of(memory->handle).peak_bytes <= sizeof(int32_t) * ROWS * COLUMNS + (4 << 20));
}

TEST(copy_takes_data_that_is_not_aligned) {
    int32_t words[6] = {0};
    tenon_tensor *odd = keep(borrow((char *)words + 1, I32, SHAPE(2, 2)));
    ASSERT_OK(tenon_copy_into(iota(I32, SHAPE(2, 2)), odd));
    EXPECT_VALUES(RESULT(tenon_copy, odd), 0, 1, 2, 3);
    EXPECT_VALUES(RESULT(tenon_copy, TRANSPOSED(odd)), 0, 2, 1, 3);
    ASSERT_OK(tenon_copy_into(TRANSPOSED(odd), odd));
    EXPECT_VALUES(RESULT(tenon_copy, odd), 0, 2, 1, 3);
}

TEST(packed_elements_are_copied_only_whole_and_in_order) {
    load_testdev();
    uint8_t bytes[3] = {0x21, 0x43, 0x65}, back[6] = {0};
    tenon_tensor *packed = keep(borrow(bytes, PACKED, SHAPE(2, 3)));
    tenon_tensor *there = RESULT(tenon_copy, RESULT(tenon_copy_to, packed, TESTDEV(0)));
    tenon_tensor *dst = keep(borrow(back, PACKED, SHAPE(2, 3)));
    ASSERT_OK(tenon_to_host(there, tenon_dltensor(dst)));
    EXPECT(memcmp(back, bytes, 3) == 0 && back[3] == 0);
    REFUSED(TENON_UNSUPPORTED, "packed", tenon_copy, TRANSPOSED(packed));
    ASSERT_FAILS(tenon_copy_into(packed, TRANSPOSED(keep(borrow(back, PACKED, SHAPE(3, 2))))),
                 TENON_UNSUPPORTED, "packed");

    tenon_tensor *padded =
        RESULT(tenon_wrap, tenon_dltensor(dst), DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED, BORROW);
    ASSERT_FAILS(tenon_copy_into(packed, padded), TENON_UNSUPPORTED, "packed");
    tenon_tensor *turned = RESULT(tenon_copy, TRANSPOSED(padded));
    EXPECT_EQ(tenon_flags(turned), DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED);
    EXPECT_EQ(((uint8_t *)tenon_dltensor(turned)->data)[2], 0x43);
}

TEST(transfers_need_no_backend_that_strict_would_refuse) {
    setenv("TENON_STRICT", "1", 1);
    load_testdev();
    tenon_tensor *there = RESULT(tenon_copy_to, TRANSPOSED(iota(F32, SHAPE(2, 2))), TESTDEV(0));
    EXPECT_VALUES(TRANSPOSED(there), 0, 1, 2, 3);
    REFUSED(TENON_UNSUPPORTED, "TENON_STRICT", tenon_add, there, there);
}

TEST(memory_that_no_plugin_drives_is_neither_copied_nor_computed_on) {
    tenon_tensor *here = VECTOR(F32, 1, 2);
    const DLDeviceType types[] = {kDLVulkan, (DLDeviceType)900};
    for (int i = 0; i < COUNT_OF(types); i++) {
        DLTensor view = *tenon_dltensor(here);
        view.device.device_type = types[i];
        tenon_tensor *far = RESULT(tenon_wrap, &view, 0, BORROW);
        tenon_status status = i ? TENON_INVALID : TENON_NOT_FOUND;
        const char *name = i ? "900" : "vulkan";
        const void *data = NULL;
        REFUSED(status, name, tenon_copy_to, far, CPU);
        REFUSED(status, name, tenon_copy_to, here, view.device);
        REFUSED(TENON_UNSUPPORTED, name, tenon_neg, far);
        REFUSED(TENON_UNSUPPORTED, name, tenon_fill, SCALAR(F32, 1), view.device, SHAPE(1));
        ASSERT_FAILS(tenon_to_host(far, tenon_dltensor(here)), status, name);
        ASSERT_FAILS(tenon_neg_into(REVERSED(far, 0), far), status, name);
        ASSERT_FAILS(tenon_data(REVERSED(far, 0), F32, 1, types[i], &data), TENON_INVALID,
                     "handle");
    }
}

TEST(a_device_that_is_asked_for_must_be_the_destinations) {
    load_testdev();
    tenon_attrs *attrs = NULL;
    tenon_tensor *x = SCALAR(F32, 1), *dst = VECTOR(F32, 0);
    ASSERT_OK(tenon_attrs_new(&attrs));
    ASSERT_OK(tenon_attrs_set_device(attrs, "device", TESTDEV(0)));
    ASSERT_FAILS(tenon_call_into(op_named("copy"), TENSORS(x), attrs, &dst, 1), TENON_INVALID,
                 "testdev:0");
    ASSERT_FAILS(tenon_call_into(op_named("fill"), TENSORS(x), attrs, &dst, 1), TENON_INVALID,
                 "testdev:0");
    tenon_attrs_free(attrs);
}

static tenon_status never_called(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    fail_at(HERE, "%s ran", args->op);
}

TEST(a_device_type_needs_only_an_allocator_and_a_backend_to_compute) {
    static spy_allocator memory;
    static spy_backend kernels;
    tenon_allocator_def allocator_def = spy_allocator_def(&memory, "slate", 0);
    tenon_backend_def backend_def = spy_backend_def(&kernels, "slate", 0);
    allocator_def.device_type = backend_def.device_type = kDLMetal;
    setenv("TENON_DEVICE", "metal", 1);
    ASSERT_OK(tenon_register_allocator(&allocator_def, &memory.handle));
    ASSERT_OK(tenon_register_backend(&backend_def, &kernels.handle));
    ASSERT_OK(tenon_set_allocator(kDLMetal, TENON_THREAD, memory.handle, NULL));
    ASSERT_OK(tenon_set_backend(kDLMetal, TENON_THREAD, kernels.handle, NULL));
    DLDevice device;
    ASSERT_OK(tenon_default_device(&device));
    tenon_tensor *x = RESULT(tenon_empty, device, F32, SHAPE(4)), *y = NULL;
    tenon_op *op = NULL;
    kernels.op = "neg";
    ASSERT_OK(tenon_compile("-(-x)", (const char *[]){"x"}, 1, &op));
    ASSERT_OK(tenon_call(op, TENSORS(x), NULL, &y, 1));
    EXPECT(kernels.calls == 2 && memory.allocations - memory.frees == 2);
    kernels.kernel = never_called;
    REFUSED(TENON_NOT_FOUND, "metal", tenon_copy_to, keep(y), CPU);
    tenon_op_free(op);
}

TEST(a_driver_that_finds_nothing_or_fails_in_silence_still_gives_a_message) {
    static int32_t count;
    tenon_device_def def = abacus_def(kDLROCM);
    def.ctx = &count;
    ASSERT_OK(tenon_host_services()->register_device(&def));
    ASSERT_FAILS(tenon_synchronize(ABACUS), TENON_DEVICE, "has 0");
    EXPECT_CONTAINS(inspected("devices", "abacus", "error"), "no device");
    count = -1;
    ASSERT_FAILS(tenon_synchronize(ABACUS), TENON_DEVICE, "no reason");
    count = 100;
    ASSERT_OK(tenon_synchronize((DLDevice){kDLROCM, 99}));
}
