/* Streams that a host is recording into a graph, on a device whose streams are only names. */
#include "core/harness/own_ops.h"

#define ABACUS ((DLDevice){kDLVulkan, 0})

static char captured, other; /* their addresses are streams */
static bool is_capturing;
static spy_allocator memory;

static int32_t is_captured(void *ctx, int32_t id, void *stream) {
    (void)ctx, (void)id;
    return is_capturing && stream == &captured;
}

static tenon_status touch(void *ctx, int32_t id, void *stream) {
    EXPECT(!is_captured(ctx, id, stream));
    return TENON_OK;
}

static tenon_status query(void *ctx, int32_t id, void *stream, int32_t *idle) {
    *idle = 1;
    return touch(ctx, id, stream);
}

static tenon_status wait_for(void *ctx, int32_t id, void *stream, void *event) {
    (void)event;
    return touch(ctx, id, stream);
}

static tenon_status record(void *ctx, int32_t id, void *stream, void **out) {
    *out = &memory;
    return touch(ctx, id, stream);
}

static tenon_status create(void *ctx, int32_t id, void **out) {
    (void)ctx, (void)id;
    *out = &other;
    return TENON_OK;
}

static void forget(void *ctx, int32_t id, void *event) {
    (void)ctx, (void)id, (void)event;
}

static spy_packer *add_device(void) {
    tenon_device_def device = abacus_def(kDLVulkan);
    device.struct_size = sizeof device;
    device.stream_create = create;
    device.stream_destroy = device.stream_synchronize = device.event_wait = touch;
    device.stream_query = device.event_query = query;
    device.stream_wait = wait_for;
    device.event_record = record;
    device.event_free = forget;
    device.stream_is_captured = is_captured;
    tenon_allocator_def allocator = spy_allocator_def(&memory, "abacus", 1);
    allocator.device_type = kDLVulkan;
    ASSERT_OK(HOST_TABLE->register_device(&device));
    ASSERT_OK(tenon_register_allocator(&allocator, &memory.handle));
    spy_packer *packer = use_packer("mul", kDLVulkan);
    packer->spy.kernel = NULL;
    return packer;
}

static void use_stream(void *stream) {
    ASSERT_OK(tenon_set_stream(ABACUS, stream, NULL));
}

TEST(nothing_waits_for_a_stream_that_is_being_captured) {
    add_device();
    use_stream(&captured);
    is_capturing = true;
    ASSERT_FAILS(tenon_synchronize(ABACUS), TENON_DEVICE, "being captured");
    ASSERT_FAILS(tenon_stream_destroy(ABACUS, &captured), TENON_DEVICE, "being captured");
    tenon_trim(memory.handle);
    EXPECT_EQ(memory.trims, 0);
    is_capturing = false;
    tenon_trim(memory.handle);
    EXPECT_EQ(memory.trims, 1);
    REFUSED(TENON_UNSUPPORTED, "cannot time", tenon_event_record_timed, ABACUS, NULL);
}

/* The captured stream is the one that used the memory, or the one that it would be freed on. */
TEST_EACH(memory_that_is_released_during_a_capture_is_kept_until_the_device_is_waited_for, 2) {
    add_device();
    use_stream(_i ? &captured : &other);
    tenon_tensor *x = MAKE(tenon_empty, ABACUS, F32, SHAPE(2));
    atomic_int releases = 0;
    tenon_tensor *lent = MAKE(tenon_wrap, tenon_dltensor(x), 0, counted_hold(&releases));
    use_stream(_i ? &other : &captured);
    ASSERT_OK(tenon_mul_into(x, lent, x));
    is_capturing = true;
    tenon_release(x), tenon_release(lent);
    is_capturing = false;
    ASSERT_OK(tenon_stream_destroy(ABACUS, &captured));
    EXPECT(memory.frees == 0 && releases == _i);
    ASSERT_OK(tenon_synchronize(ABACUS));
    EXPECT(memory.frees == 1 && releases == 1);
}

TEST(constants_are_not_repacked_during_a_capture) {
    spy_packer *packer = add_device();
    tenon_tensor *x = RESULT(tenon_empty, ABACUS, F32, SHAPE(2));
    tenon_op *op = NULL;
    ASSERT_OK(tenon_prepare(op_named("mul"), TENSORS(x), NULL, &op));
    tenon_tensor *y = RESULT(tenon_empty, ABACUS, F32, SHAPE(2));
    use_stream(&captured);
    is_capturing = true;
    ASSERT_OK(CALL_INTO(y, op, y));
    EXPECT(packer->spy.calls == 1 && packer->prepares == 0);
    is_capturing = false;
    ASSERT_OK(CALL_INTO(y, op, y));
    EXPECT_EQ(packer->prepares, 1);
    tenon_op_free(op);
}
