/* From host memory to a device and back, and the holds that go with it. */
#include "core/harness/doubles.h"

enum { MODES = 4 };

static float data[6] = {0, 1, 2, 3, 4, 5};
static int64_t shape[] = {2, 3};
static DLTensor view = {data, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, NULL, 0};
static atomic_int releases[4];

static tenon_status from_host(tenon_host_mode mode, DLDevice device, tenon_tensor **out) {
    return tenon_from_host(&view, counted_hold(releases), mode, device, out);
}

TEST_EACH(on_the_host_two_modes_copy_and_two_share, MODES) {
    bool shares = _i >= TENON_SHARE_READONLY;
    view.strides = (int64_t[]){1, 2};
    tenon_tensor *tensor = MAKE(from_host, _i, CPU);
    EXPECT_VALUES(tensor, 0, 2, 4, 1, 3, 5);
    EXPECT_STRIDES(tensor, shares ? 1 : 3, shares ? 2 : 1);
    EXPECT_EQ(tenon_dltensor(tensor)->data == data, shares);
    EXPECT_EQ(tenon_flags(tensor), _i == TENON_SHARE_READONLY ? DLPACK_FLAG_BITMASK_READ_ONLY : 0);
    EXPECT_EQ(releases[0], !shares);
    tenon_release(tensor);
    EXPECT_EQ(releases[0], 1);
}

TEST_EACH(any_strides_reach_a_device_and_come_back, 3 * 2) {
    setenv("TENON_TESTDEV_QUEUE", _i % 2 ? "on" : "off", 1);
    const testdev_control *device = load_testdev();
    view.strides = (int64_t[]){-1, 2};
    view.byte_offset = 4;
    tenon_tensor *tensor = MAKE(from_host, _i / 2, TESTDEV(2));
    EXPECT_STRIDES(tensor, 3, 1);
    EXPECT_EQ(tenon_dltensor(tensor)->device.device_id, 2);
    EXPECT_VALUES(tensor, 1, 3, 5, 0, 2, 4);

    tenon_tensor *odd = MAKE(tenon_slice, tensor, 1, 2, INT64_MIN, -2);
    tenon_tensor *wide = iota(F32, SHAPE(2, 4));
    ASSERT_OK(tenon_to_host(odd, tenon_dltensor(RESULT(tenon_slice, wide, 1, 1, 4, 2))));
    EXPECT_VALUES(wide, 0, 5, 2, 1, 4, 4, 6, 0);
    tenon_release(odd);
    tenon_release(tensor);
    expect_testdev_empty(device);
    EXPECT_EQ(releases[0], 1);
}

static void overwrite_data(void *ctx) {
    memset(data, 0, sizeof data);
    ++*(atomic_int *)ctx;
}

TEST_EACH(a_buffer_may_be_overwritten_as_soon_as_its_hold_is_released, 3) {
    setenv("TENON_TESTDEV_DELAY", "3000", 1);
    load_testdev();
    tenon_hold hold = {overwrite_data, releases};
    tenon_tensor *tensor = RESULT(tenon_from_host, &view, hold, _i, TESTDEV(0));
    EXPECT(_i != TENON_COPY_NOW || releases[0] == 1);
    AWAIT(releases[0] == 1);
    EXPECT_VALUES(tensor, 0, 1, 2, 3, 4, 5);
}

TEST_EACH(every_wrong_call_consumes_the_hold, MODES) {
    load_testdev();
    int calls = 0;
    REFUSED(TENON_INVALID, "mode", from_host, _i % 2 ? -1 : MODES, CPU);
    EXPECT_EQ(releases[0], ++calls);
    ASSERT_FAILS(from_host(_i, CPU, NULL), TENON_INVALID, "NULL");
    EXPECT_EQ(releases[0], ++calls);
    REFUSED(TENON_INVALID, "NULL", tenon_from_host, NULL, counted_hold(releases), _i, CPU);
    EXPECT_EQ(releases[0], ++calls);
    const DLDevice absent[] = {{kDLVulkan, 0}, TESTDEV(4), TESTDEV(-1), {(DLDeviceType)900, 0}};
    for (int i = 0; i < COUNT_OF(absent); i++) {
        tenon_tensor *out = (void *)data;
        EXPECT(from_host(_i, absent[i], &out) != TENON_OK && !out);
        EXPECT_EQ(releases[0], ++calls);
    }
    view.device = TESTDEV(0);
    REFUSED(TENON_INVALID, "host", from_host, _i, CPU);
    EXPECT_EQ(releases[0], ++calls);
    view.device = CPU;
    view.data = NULL;
    REFUSED(TENON_INVALID, "data", from_host, _i, CPU);
    EXPECT_EQ(releases[0], ++calls);
}

TEST(a_buffer_is_shared_for_writing_only_on_the_host) {
    load_testdev();
    REFUSED(TENON_INVALID, "host", from_host, TENON_SHARE_WRITABLE, TESTDEV(0));
    EXPECT_EQ(releases[0], 1);
    tenon_tensor *tensor = RESULT(from_host, TENON_SHARE_WRITABLE, CPU);
    ASSERT_OK(tenon_neg_into(tensor, tensor));
    EXPECT(data[5] == -5);
}

TEST_EACH(opaque_handles_can_only_be_shared, MODES) {
    load_testdev();
    view.dtype = (DLDataType){kDLOpaqueHandle, 32, 1};
    REFUSED(_i == TENON_SHARE_WRITABLE ? TENON_INVALID : TENON_UNSUPPORTED, "shared", from_host, _i,
            TESTDEV(0));
    EXPECT_EQ(releases[0], 1);
    if (_i < TENON_SHARE_READONLY) {
        REFUSED(TENON_UNSUPPORTED, "opaque", from_host, _i, CPU);
    } else {
        tenon_tensor *handles = MAKE(from_host, _i, CPU);
        tenon_tensor *row = MAKE(tenon_slice, handles, 0, 1, 2, 1);
        tenon_release(handles);
        EXPECT_EQ(releases[0], 1);
        tenon_release(row);
    }
    EXPECT_EQ(releases[0], 2);
}

TEST_EACH(a_buffer_with_no_elements_or_no_axes_goes_to_a_device, 3) {
    load_testdev();
    shape[1] = 0;
    ASSERT_OK(tenon_to_host(RESULT(from_host, _i, TESTDEV(0)), &view));
    view.ndim = 0;
    view.byte_offset = 12;
    EXPECT_VALUES(RESULT(from_host, _i, TESTDEV(0)), 3);
    ASSERT_OK(tenon_synchronize(TESTDEV(0)));
    EXPECT_EQ(releases[0], 2);
}

TEST(to_host_needs_host_memory_of_the_same_shape_and_dtype) {
    tenon_tensor *x = iota(F32, SHAPE(2, 3));
    ASSERT_FAILS(tenon_to_host(iota(F32, SHAPE(3)), &view), TENON_INVALID, "(2, 3)");
    ASSERT_FAILS(tenon_to_host(iota(I32, SHAPE(2, 3)), &view), TENON_INVALID, "int32");
    view.strides = (int64_t[]){0, 1};
    ASSERT_FAILS(tenon_to_host(x, &view), TENON_INVALID, "strides");
    view.strides = NULL;
    ASSERT_OK(tenon_to_host(REVERSED(keep(borrow(data, F32, 2, shape)), 1), &view));
    EXPECT(data[0] == 2 && data[2] == 0 && data[5] == 3);
    view.device = TESTDEV(0);
    ASSERT_FAILS(tenon_to_host(x, &view), TENON_INVALID, "host");
}

static DLDevice devices[4] = {{kDLExtDev, 0}, {kDLExtDev, 1}, {kDLExtDev, 2}, {kDLCPU, 0}};
static tenon_tensor *shards[4];

/* Three buffers for four shards: the first goes to two of them. */
static tenon_status shard(tenon_host_mode mode, const int32_t places[4]) {
    tenon_host_buffer buffers[] = {
        {&view, counted_hold(&releases[0]), places, 2},
        {tenon_dltensor(VECTOR(F32, 7, 8)), counted_hold(&releases[1]), places + 2, 1},
        {tenon_dltensor(VECTOR(I32, 9)), counted_hold(&releases[2]), places + 3, 1},
    };
    memset(shards, 0xff, sizeof shards);
    return tenon_from_host_shards(buffers, 3, mode, devices, 4, shards);
}

static void expect_all_released_and_no_shards(void) {
    for (int i = 0; i < 4; i++) {
        EXPECT(!shards[i]);
        EXPECT_EQ(atomic_exchange(&releases[i], 0), i < 3);
    }
}

TEST_EACH(shards_and_replicas_land_on_their_devices, 3) {
    const testdev_control *device = load_testdev();
    ASSERT_OK(shard(_i, (int32_t[]){2, 0, 3, 1}));
    EXPECT_VALUES(shards[0], 0, 1, 2, 3, 4, 5);
    EXPECT_VALUES(shards[1], 9);
    EXPECT_VALUES(shards[2], 0, 1, 2, 3, 4, 5);
    EXPECT_VALUES(shards[3], 7, 8);
    for (int i = 0; i < 4; i++) {
        EXPECT(memcmp(&tenon_dltensor(shards[i])->device, &devices[i], sizeof(DLDevice)) == 0);
        tenon_release(shards[i]);
        shards[i] = NULL;
    }
    expect_testdev_empty(device);
    expect_all_released_and_no_shards();
}

TEST(a_replicated_buffer_is_released_after_its_last_transfer) {
    const testdev_control *device = load_testdev();
    device->pause_stream(1, NULL, true);
    ASSERT_OK(shard(TENON_COPY_ASYNC, (int32_t[]){0, 1, 2, 3}));
    ASSERT_OK(tenon_synchronize(TESTDEV(0)));
    ASSERT_OK(tenon_synchronize(TESTDEV(2)));
    EXPECT(releases[0] == 0 && releases[1] == 1 && releases[2] == 1);
    device->pause_stream(1, NULL, false);
    ASSERT_OK(tenon_synchronize(TESTDEV(1)));
    EXPECT_EQ(releases[0], 1);
    for (int i = 0; i < 4; i++) {
        keep(shards[i]);
    }
}

TEST_EACH(a_wrong_list_of_shards_gives_nothing_and_releases_everything, MODES) {
    const testdev_control *device = load_testdev();
    const int32_t places[][4] = {{0, 0, 2, 3}, {0, 1, 1, 3}, {0, 1, 2, 4}, {0, 1, 2, -1}};
    for (int i = 0; i < COUNT_OF(places); i++) {
        ASSERT_FAILS(shard(_i, places[i]), TENON_INVALID, "");
        expect_all_released_and_no_shards();
    }
    devices[2] = TESTDEV(9);
    EXPECT(shard(_i, (int32_t[]){0, 1, 2, 3}) != TENON_OK);
    expect_testdev_empty(device);
    expect_all_released_and_no_shards();
}

TEST(a_shard_that_no_buffer_names_and_a_buffer_with_no_shards_are_errors) {
    tenon_host_buffer buffer = {&view, counted_hold(releases), (int32_t[]){0}, 1};
    devices[0] = devices[1] = CPU;
    ASSERT_FAILS(tenon_from_host_shards(&buffer, 1, TENON_COPY_NOW, devices, 2, shards),
                 TENON_INVALID, "shard 1");
    ASSERT_FAILS(tenon_from_host_shards(&buffer, 1, TENON_COPY_NOW, NULL, 1, shards), TENON_INVALID,
                 "NULL");
    ASSERT_FAILS(tenon_from_host_shards(&buffer, 1, TENON_COPY_NOW, devices, -1, shards),
                 TENON_INVALID, "");
    buffer.shards = NULL;
    ASSERT_FAILS(tenon_from_host_shards(&buffer, 1, TENON_COPY_NOW, devices, 1, shards),
                 TENON_INVALID, "");
    EXPECT(releases[0] == 4 && !shards[0]);
}

TEST(a_writable_buffer_is_never_replicated) {
    devices[0] = devices[1] = devices[2] = CPU;
    ASSERT_FAILS(shard(TENON_SHARE_WRITABLE, (int32_t[]){0, 1, 2, 3}), TENON_INVALID, "replica");
    expect_all_released_and_no_shards();
}
