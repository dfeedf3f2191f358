/* Work that is queued on a device: streams, events, transfers, and releases that have to wait. */
#include "core/harness/doubles.h"

#include <unistd.h>

static const testdev_control *device;
static atomic_int releases;

static tenon_tensor *on_device(int32_t id, const tenon_tensor *tensor) {
    device = load_testdev();
    return RESULT(tenon_copy_to, tensor, TESTDEV(id));
}

/* Device memory as a framework would lend it. */
static tenon_tensor *lend(const tenon_tensor *tensor, tenon_hold hold) {
    return MAKE(tenon_wrap, tenon_dltensor(tensor), 0, hold);
}

static void *new_stream(int32_t id) {
    void *stream = NULL;
    ASSERT_OK(tenon_stream_create(TESTDEV(id), &stream));
    return stream;
}

static void use_stream(void *stream) {
    ASSERT_OK(tenon_set_stream(TESTDEV(0), stream, NULL));
}

/* Long enough for the core's own thread to release a hold that it should not. */
static void expect_still_held(void) {
    usleep(20000);
    EXPECT_EQ(releases, 0);
}

TEST(devices_are_counted_or_say_why_not) {
    int32_t count = -1;
    ASSERT_OK(tenon_device_count(kDLCPU, &count));
    EXPECT_EQ(count, 1);
    ASSERT_OK(tenon_device_count(kDLVulkan, &count));
    EXPECT_EQ(count, 0);
    ASSERT_FAILS(tenon_device_count((DLDeviceType)900, &count), TENON_INVALID, "900");
    ASSERT_FAILS(tenon_synchronize((DLDevice){kDLVulkan, 0}), TENON_NOT_FOUND, "vulkan");
    setenv("TENON_TESTDEV_COUNT", "3", 1);
    load_testdev()->fail_call(1, false);
    ASSERT_FAILS(tenon_device_count(kDLExtDev, &count), TENON_DEVICE, "count failed");
    EXPECT_EQ(count, 0);
    ASSERT_OK(tenon_device_count(kDLExtDev, &count));
    EXPECT_EQ(count, 3);
    tenon_event *event = NULL;
    void *stream = NULL;
    ASSERT_FAILS(tenon_synchronize(TESTDEV(3)), TENON_INVALID, "testdev:3");
    ASSERT_FAILS(tenon_stream_create(TESTDEV(-1), &stream), TENON_INVALID, "testdev");
    ASSERT_FAILS(tenon_stream_destroy(TESTDEV(3), &count), TENON_INVALID, "testdev:3");
    ASSERT_FAILS(tenon_event_record(TESTDEV(3), NULL, &event), TENON_INVALID, "testdev:3");
}

TEST(ops_on_a_device_do_not_wait_and_read_host_scalars_at_once) {
    tenon_tensor *x = on_device(1, VECTOR(F32, 1, 2, 3));
    float factor = 10;
    device->pause(true);
    tenon_tensor *product = RESULT(tenon_mul, keep(borrow(&factor, F32, 0, NULL)), REVERSED(x, 0));
    tenon_tensor *sevens = RESULT(tenon_fill, SCALAR(F32, 7), TESTDEV(1), SHAPE(2, 1));
    tenon_tensor *sum = RESULT(tenon_add, product, sevens);
    factor = 0;
    EXPECT_EQ(device->census().jobs, 3);
    device->pause(false);
    EXPECT_VALUES(sum, 37, 27, 17, 37, 27, 17);
}

TEST(data_never_changes_device_unless_asked) {
    tenon_tensor *host = VECTOR(F32, 1, 2), *first = on_device(0, host);
    REFUSED(TENON_INVALID, "testdev:0", tenon_add, first, host);
    EXPECT_CONTAINS(tenon_last_error(), "cpu");
    REFUSED(TENON_INVALID, "testdev:1", tenon_add, first, on_device(1, host));
    REFUSED(TENON_INVALID, "testdev:0", tenon_matmul, host, first);
    REFUSED(TENON_INVALID, "testdev:0", tenon_take, first, SCALAR(I32, 0), 0);
    REFUSED(TENON_UNSUPPORTED, "testdev", tenon_sub, first, first);
    ASSERT_FAILS(tenon_add_into(first, first, host), TENON_INVALID, "testdev:0");
    ASSERT_FAILS(tenon_add_into(host, host, first), TENON_INVALID, "testdev:0");
    ASSERT_OK(tenon_add_into(SCALAR(F32, 2), SCALAR(F32, 3), first));
    EXPECT_VALUES(first, 5, 5);
}

static tenon_tensor *laid_out(int layout, tenon_tensor *block) {
    tenon_tensor *rows = RESULT(tenon_slice, RESULT(tenon_reshape, block, SHAPE(6, 2)), 0, 3, 6, 1);
    return layout == 0   ? RESULT(tenon_reshape, rows, SHAPE(2, 3))
           : layout == 1 ? TRANSPOSED(rows)
                         : RESULT(tenon_slice, block, 1, 5, INT64_MIN, -2);
}

TEST_EACH(copy_moves_any_layout_between_any_two_places, 3 * 3) {
    setenv("TENON_TESTDEV_DELAY", "200", 1);
    load_testdev();
    const DLDevice places[] = {CPU, TESTDEV(0), TESTDEV(1)};
    for (int layouts = 0; layouts < 9; layouts++) {
        tenon_tensor *original = iota(I32, SHAPE(2, 6));
        tenon_tensor *zeros = RESULT(tenon_fill, SCALAR(I32, 0), places[_i % 3], SHAPE(2, 6));
        tenon_tensor *from = laid_out(layouts / 3, RESULT(tenon_copy_to, original, places[_i / 3]));
        ASSERT_OK(tenon_copy_into(from, laid_out(layouts % 3, zeros)));
        tenon_tensor *block = RESULT(tenon_copy_to, zeros, CPU);
        tenon_tensor *found = laid_out(layouts % 3, block);
        tenon_tensor *expected = laid_out(layouts / 3, original);
        for (int i = 0; i < 6; i++) {
            EXPECT_EQ(value_at(found, i), value_at(expected, i));
            *(int32_t *)address_at(found, i) = 0;
        }
        EXPECT_VALUES(block, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }
}

TEST(a_copy_from_the_host_to_any_strides_has_ended_on_return) {
    setenv("TENON_TESTDEV_DELAY", "50000", 1);
    tenon_tensor *x = on_device(0, VECTOR(F32, 0, 0, 0));
    ASSERT_OK(tenon_copy_into(VECTOR(F32, 1, 2, 3), REVERSED(x, 0)));
    EXPECT(device->census().jobs <= 1); /* the freeing of the staging block */
    EXPECT_VALUES(x, 3, 2, 1);
}

TEST(copy_broadcasts_across_devices_and_checks_its_operands) {
    tenon_tensor *there = on_device(0, iota(F32, SHAPE(2, 2))), *here = iota(F32, SHAPE(2, 2, 2));
    ASSERT_OK(tenon_copy_into(VECTOR(F32, 8, 9), there));
    ASSERT_OK(tenon_copy_into(there, here));
    EXPECT_VALUES(here, 8, 9, 8, 9, 8, 9, 8, 9);
    ASSERT_OK(tenon_copy_into(SCALAR(F32, 4), there));
    ASSERT_OK(tenon_copy_into(iota(F32, SHAPE(0, 2)), RESULT(tenon_slice, there, 0, 0, 0, 1)));
    EXPECT_VALUES(there, 4, 4, 4, 4);
    ASSERT_FAILS(tenon_copy_into(VECTOR(F32, 1, 2, 3), there), TENON_INVALID, "(3,)");
    ASSERT_FAILS(tenon_copy_into(VECTOR(F64, 1, 2), there), TENON_INVALID, "dtype");
}

TEST(overlap_on_a_device_is_as_if_the_inputs_were_read_first) {
    tenon_tensor *a = on_device(0, iota(F32, SHAPE(2, 2)));
    ASSERT_OK(tenon_add_into(a, TRANSPOSED(a), a));
    EXPECT_VALUES(a, 0, 3, 3, 6);
}

TEST(with_no_work_pending_a_hold_goes_inside_the_last_release) {
    tenon_tensor *lent = lend(on_device(0, VECTOR(F32, 1)), counted_hold(&releases));
    EXPECT_VALUES(RESULT(tenon_add, lent, lent), 2);
    tenon_release(lent);
    EXPECT_EQ(releases, 1);
}

enum { AS_INPUT, AS_OUTPUT, THROUGH_A_VIEW, IN_A_TRANSFER, IN_AN_EXPRESSION, USES };

static void queue_work_and_release(int use, tenon_tensor *lent, const tenon_tensor *other) {
    tenon_op *op = NULL;
    tenon_tensor *result = NULL, *view = MAKE(tenon_permute, lent, 0, NULL);
    ASSERT_OK(tenon_compile("x*x + x", (const char *[]){"x"}, 1, &op));
    ASSERT_OK(use == AS_INPUT         ? tenon_add(other, lent, &result)
              : use == AS_OUTPUT      ? tenon_add_into(other, other, lent)
              : use == THROUGH_A_VIEW ? tenon_copy(view, &result)
              : use == IN_A_TRANSFER  ? tenon_copy_to(lent, TESTDEV(1), &result)
                                      : tenon_call(op, TENSORS(lent), NULL, &result, 1));
    tenon_op_free(op);
    tenon_release(result);
    tenon_release(lent);
    tenon_release(view);
}

TEST_EACH(a_hold_outlives_the_work_that_uses_it, USES * 2) {
    tenon_tensor *other = on_device(0, VECTOR(F32, 1, 2));
    tenon_tensor *lent = lend(on_device(0, other), counted_hold(&releases));
    ASSERT_OK(tenon_synchronize(TESTDEV(0)));
    device->pause(true);
    queue_work_and_release(_i / 2, lent, other);
    expect_still_held();
    device->pause(false);
    if (_i % 2) {
        ASSERT_OK(tenon_synchronize(TESTDEV(0)));
        ASSERT_OK(tenon_synchronize(TESTDEV(1)));
    } else {
        AWAIT(releases > 0);
    }
    EXPECT_EQ(releases, 1);
}

TEST_EACH(a_hold_waits_for_every_stream_that_used_it, 6) {
    tenon_tensor *x = on_device(0, VECTOR(F32, 1, 2)), *lent = lend(x, counted_hold(&releases));
    void *streams[6] = {NULL};
    for (int i = 0; i < 6; i++) {
        use_stream(streams[i] = i ? new_stream(0) : NULL);
        device->pause_stream(0, streams[i], i == _i);
        tenon_release(MAKE(tenon_add, lent, lent));
    }
    use_stream(NULL);
    tenon_release(lent);
    expect_still_held();
    device->pause_stream(0, streams[_i], false);
    AWAIT(releases == 1);
    for (int i = 1; i < 6; i++) {
        ASSERT_OK(tenon_stream_destroy(TESTDEV(0), streams[i]));
    }
}

TEST(a_stream_that_is_stuck_does_not_delay_the_holds_of_another) {
    static atomic_int others;
    tenon_tensor *x = on_device(0, VECTOR(F32, 1, 2));
    void *second = new_stream(0);
    device->pause(true);
    queue_work_and_release(AS_INPUT, lend(x, counted_hold(&releases)), x);
    use_stream(second);
    queue_work_and_release(AS_INPUT, lend(x, counted_hold(&others)), x);
    device->pause_stream(0, NULL, true);
    device->pause(false);
    AWAIT(others == 1);
    EXPECT_EQ(releases, 0);
    device->pause_stream(0, NULL, false);
    AWAIT(releases == 1);
}

TEST(memory_that_is_dropped_lives_for_a_kernel_on_another_stream) {
    tenon_tensor *x = MAKE(tenon_copy, on_device(0, VECTOR(F32, 1, 2)));
    ASSERT_OK(tenon_synchronize(TESTDEV(0)));
    void *stream = new_stream(0);
    device->pause_stream(0, stream, true);
    use_stream(stream);
    tenon_tensor *sum = RESULT(tenon_add, x, x);
    use_stream(NULL);
    tenon_release(x);
    usleep(20000);
    RESULT(tenon_fill, SCALAR(F32, 9), TESTDEV(0), SHAPE(2));
    device->pause_stream(0, stream, false);
    use_stream(stream);
    EXPECT_VALUES(sum, 2, 4);
}

TEST_EACH(work_on_the_owners_own_stream_does_not_delay_a_hold, 2) {
    tenon_tensor *x = on_device(0, VECTOR(F32, 1, 2)), *lent = lend(x, counted_hold(&releases));
    void *stream = new_stream(0);
    tenon_set_owner_stream(lent, _i ? stream : NULL);
    tenon_set_owner_stream(NULL, stream);
    use_stream(stream);
    device->pause(true);
    queue_work_and_release(AS_INPUT, lent, x);
    EXPECT_EQ(releases, _i);
    device->pause(false);
    ASSERT_OK(tenon_synchronize(TESTDEV(0)));
    EXPECT_EQ(releases, 1);
}

static void release_that_calls_tenon(void *tensor) {
    queue_work_and_release(AS_INPUT, lend(tensor, counted_hold(&releases)), tensor);
    ASSERT_OK(tenon_synchronize(TESTDEV(0)));
    ASSERT_OK(tenon_load_plugin(TESTDEV_PATH));
    releases++;
}

TEST_EACH(a_deferred_release_may_call_tenon, 2) {
    setenv("TENON_TESTDEV_DELAY", "500", 1);
    tenon_tensor *x = on_device(0, VECTOR(F32, 1, 2));
    device->pause(true);
    for (int i = 0; i < 3; i++) {
        queue_work_and_release(AS_INPUT, lend(x, (tenon_hold){release_that_calls_tenon, x}), x);
    }
    device->pause(false);
    if (_i) {
        ASSERT_OK(tenon_synchronize(TESTDEV(0)));
    }
    AWAIT(releases == 6);
}

static void release_slowly(void *ctx) {
    ++*(atomic_int *)ctx;
    usleep(30000);
    releases++;
}

TEST(synchronize_waits_for_a_release_that_the_cores_thread_has_begun) {
    static atomic_int begun;
    tenon_tensor *x = on_device(0, VECTOR(F32, 1, 2));
    device->pause(true);
    queue_work_and_release(AS_INPUT, lend(x, (tenon_hold){release_slowly, &begun}), x);
    device->pause(false);
    AWAIT(begun == 1);
    ASSERT_OK(tenon_synchronize(TESTDEV(0)));
    EXPECT_EQ(releases, 1);
}

TEST_EACH(a_hold_is_still_released_after_the_device_has_failed, 3) {
    tenon_tensor *x = on_device(0, VECTOR(F32, 1, 2));
    device->pause(true);
    queue_work_and_release(AS_INPUT, lend(x, counted_hold(&releases)), x);
    if (_i == 0) {
        device->fail_job();
    } else {
        device->fail_call(1, true);
    }
    device->pause(false);
    if (_i == 2) {
        AWAIT(releases > 0);
    }
    ASSERT_FAILS(tenon_synchronize(TESTDEV(0)), TENON_DEVICE, "failed on demand");
    EXPECT_EQ(releases, 1);
}

static int32_t is_done(const tenon_event *event) {
    int32_t done = -1;
    ASSERT_OK(tenon_event_query(event, &done));
    return done;
}

TEST(an_event_orders_two_streams) {
    tenon_tensor *x = on_device(0, VECTOR(F32, 1, 2));
    tenon_tensor *y = RESULT(tenon_fill, SCALAR(F32, 0), TESTDEV(0), SHAPE(2));
    ASSERT_OK(tenon_synchronize(TESTDEV(0)));
    void *first = new_stream(0);
    tenon_event *written = NULL, *read = NULL;
    device->pause_stream(0, first, true);
    use_stream(first);
    ASSERT_OK(tenon_add_into(x, x, y));
    ASSERT_OK(tenon_event_record(TESTDEV(0), first, &written));
    use_stream(NULL);
    ASSERT_OK(tenon_stream_wait(TESTDEV(0), NULL, written));
    ASSERT_FAILS(tenon_stream_wait(TESTDEV(9), NULL, written), TENON_INVALID, "testdev:9");
    ASSERT_FAILS(tenon_event_query(written, NULL), TENON_INVALID, "NULL");
    ASSERT_FAILS(tenon_stream_wait(CPU, NULL, written), TENON_INVALID, "testdev");
    tenon_tensor *square = RESULT(tenon_mul, y, y);
    ASSERT_OK(tenon_event_record(TESTDEV(0), NULL, &read));
    EXPECT(!is_done(written) && !is_done(read));
    device->pause_stream(0, first, false);
    ASSERT_OK(tenon_event_wait(read));
    EXPECT(is_done(written) && is_done(read));
    EXPECT_VALUES(square, 4, 16);
    tenon_event_free(written);
    tenon_event_free(read);
    tenon_event_free(NULL);
    EXPECT_EQ(device->census().events, 0);
}

TEST_EACH(where_calls_finish_at_once_there_are_no_streams_and_events_are_reached, 2) {
    setenv("TENON_TESTDEV_QUEUE", "off", 1);
    tenon_tensor *x = on_device(0, VECTOR(F32, 1, 2));
    DLDevice place = _i ? TESTDEV(0) : CPU;
    tenon_event *event = NULL;
    void *stream = &event;
    ASSERT_FAILS(tenon_stream_create(place, &stream), TENON_UNSUPPORTED, "no streams");
    ASSERT_OK(tenon_event_record(place, stream, &event));
    EXPECT(!stream && is_done(event));
    ASSERT_OK(tenon_event_wait(event));
    ASSERT_OK(tenon_stream_wait(place, stream, event));
    ASSERT_OK(tenon_stream_destroy(place, stream));
    ASSERT_OK(tenon_synchronize(place));
    tenon_event_free(event);
    queue_work_and_release(AS_INPUT, lend(x, counted_hold(&releases)), x);
    EXPECT_EQ(releases, 1);
}

TEST(a_stream_can_be_destroyed_as_soon_as_its_tensors_are_released) {
    setenv("TENON_TESTDEV_DELAY", "2000", 1);
    device = load_testdev();
    void *stream = new_stream(0);
    use_stream(stream);
    tenon_tensor *x = MAKE(tenon_fill, SCALAR(F32, 1), TESTDEV(0), SHAPE(2));
    use_stream(NULL);
    ASSERT_OK(tenon_synchronize(TESTDEV(0)));
    tenon_release(MAKE(tenon_add, x, x));
    tenon_release(x);
    use_stream(stream);
    ASSERT_OK(tenon_stream_destroy(TESTDEV(0), stream));
    EXPECT(!tenon_get_stream(TESTDEV(0)));
    expect_testdev_empty(device);
}

static tenon_event *timed_event(DLDevice place) {
    tenon_event *event = NULL;
    ASSERT_OK(tenon_event_record_timed(place, NULL, &event));
    return event;
}

TEST(timed_events_measure_queued_work_and_not_the_calls_that_queue_it) {
    setenv("TENON_TESTDEV_DELAY", "20000", 1);
    tenon_tensor *x = on_device(0, VECTOR(F32, 1, 2));
    tenon_event *start = timed_event(TESTDEV(0));
    for (int i = 0; i < 3; i++) {
        ASSERT_OK(tenon_add_into(x, x, x));
    }
    tenon_event *end = timed_event(TESTDEV(0));
    double seconds = 0;
    ASSERT_OK(tenon_event_elapsed(start, end, &seconds));
    EXPECT(seconds >= 3 * 0.02 && is_done(end));
    tenon_event_free(start);
    tenon_event_free(end);
}

TEST(timed_events_of_the_host_read_the_clock_and_pair_only_with_their_like) {
    device = load_testdev();
    tenon_event *events[4] = {timed_event(CPU)};
    usleep(5000);
    events[1] = timed_event(CPU);
    events[2] = timed_event(TESTDEV(0));
    ASSERT_OK(tenon_event_record(CPU, NULL, &events[3]));
    double seconds = 0;
    ASSERT_OK(tenon_event_elapsed(events[0], events[1], &seconds));
    EXPECT(seconds >= 0.005 && seconds < 60);
    ASSERT_FAILS(tenon_event_elapsed(events[0], events[2], &seconds), TENON_INVALID,
                 "different devices");
    ASSERT_FAILS(tenon_event_elapsed(events[0], events[3], &seconds), TENON_INVALID,
                 "`end` has no time");
    ASSERT_FAILS(tenon_event_elapsed(events[0], NULL, &seconds), TENON_INVALID, "NULL");
    for (int i = 0; i < COUNT_OF(events); i++) {
        tenon_event_free(events[i]);
    }
}
