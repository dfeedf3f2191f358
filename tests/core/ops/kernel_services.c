/* What the host table does for a running kernel. */
#include "core/harness/own_ops.h"

static float watched;

static tenon_status watch(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    tenon_status status = HOST_TABLE->pass_on(args, NULL, 0);
    watched = status == TENON_OK ? *(float *)args->outputs[0]->data : -1;
    return status;
}

TEST(a_kernel_passes_any_call_on_and_sees_its_result) {
    const tenon_op *axpy = define_axpy();
    spy_backend *inner = add_backend("inner", 200, NULL), *outer = use_kernel(NULL, watch);
    inner->kernel = watch;
    tenon_tensor *x = VECTOR(F32, 2, 3);
    EXPECT_VALUES(RESULT(tenon_mul, x, x), 4, 9);
    EXPECT(watched == 4);
    EXPECT_VALUES(RESULT(tenon_sum, x, 0, NULL, 0), 5);
    EXPECT(watched == 5);
    tenon_op *fused = expression_of("a * a + a", 1);
    EXPECT_VALUES(CALL(fused, x), 6, 12);
    EXPECT(watched == 6 && outer->calls == 3 && inner->calls == 3);
    tenon_op_free(fused);
    EXPECT_VALUES(CALL(axpy, x, SCALAR(F32, 3)), 7, 9);
    EXPECT(watched == 7 && outer->calls == 6 && inner->calls == 6); /* the op, and its two steps */
}

TEST(a_call_that_is_passed_on_ends_with_the_later_backends_failure) {
    const tenon_op *op = DEFINE_OP(.name = "acme.op", TAKES(1));
    use_kernel("acme.op", watch);
    CALL_REFUSED(TENON_UNSUPPORTED, "acme.op: no backend runs it", op, VECTOR(F32, 1));
    spy_backend *later = add_backend("later", 1, "acme.op");
    later->answer = TENON_DEVICE;
    CALL_REFUSED(TENON_DEVICE, "the spy says no", op, VECTOR(F32, 1));
    EXPECT_EQ(later->calls, 1);
}

static tenon_status pass_on_with_scale(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    ASSERT_FAILS(HOST_TABLE->pass_on(args, NULL, 1), TENON_INVALID, "no array");
    return HOST_TABLE->pass_on(args, &(tenon_attr){"scale", TENON_ATTR_INT, {.integer = 100}}, 1);
}

TEST(a_call_is_passed_on_with_other_attributes) {
    const tenon_op *axpy = define_axpy();
    use_kernel("acme.axpy", pass_on_with_scale);
    EXPECT_VALUES(CALL(axpy, VECTOR(F32, 2), VECTOR(F32, 3)), 203);
}

static tenon_status negate_as_double(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    double value = *(float *)args->inputs[0]->data;
    DLTensor wide = *args->inputs[0];
    wide.data = &value;
    wide.dtype = F64;
    tenon_kernel_args own = *args;
    own.inputs = own.outputs = (const DLTensor *[]){&wide};
    tenon_status status = HOST_TABLE->pass_on(&own, NULL, 0);
    *(float *)args->outputs[0]->data = (float)value;
    return status;
}

static tenon_kernel only_float32(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx, (void)op;
    EXPECT(same_dtype(dtype, F32) || same_dtype(dtype, F64));
    return same_dtype(dtype, F32) ? negate_as_double : NULL;
}

static tenon_status negate_double(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    *(double *)args->outputs[0]->data = -*(double *)args->inputs[0]->data;
    return TENON_OK;
}

static tenon_kernel only_float64(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx, (void)op;
    return same_dtype(dtype, F64) ? negate_double : NULL;
}

TEST(operands_that_are_passed_on_in_another_dtype_get_the_kernel_for_that) {
    const tenon_backend_def widener = {sizeof widener, "widener", kDLCPU, 2,
                                       .lookup = only_float32};
    const tenon_backend_def wide = {sizeof wide, "wide", kDLCPU, 1, .lookup = only_float64};
    ASSERT_OK(tenon_register_backend(&widener, NULL));
    ASSERT_OK(tenon_register_backend(&wide, NULL));
    EXPECT_VALUES(CALL(DEFINE_OP(.name = "acme.neg", TAKES(1)), VECTOR(F32, 3)), -3);
}

static tenon_status choose_cpu_and_decline(void *ctx, const tenon_kernel_args *args) {
    (void)ctx, (void)args;
    ASSERT_OK(tenon_set_backend(kDLCPU, TENON_GLOBAL, backend_named("cpu"), NULL));
    return TENON_UNSUPPORTED;
}

TEST(a_backend_that_moves_to_the_global_slot_during_a_call_is_still_asked) {
    add_backend("first", 200, "neg")->kernel = choose_cpu_and_decline;
    for (int i = 0; i < 2; i++) { /* the second time its kernel is remembered */
        ASSERT_OK(tenon_set_backend(kDLCPU, TENON_GLOBAL, NULL, NULL));
        EXPECT_VALUES(RESULT(tenon_neg, VECTOR(F32, 1)), -1);
    }
}

static tenon_status square_on_the_host(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    float value = 3;
    DLTensor staged = {&value, CPU, 0, F32, NULL, NULL, 0};
    tenon_kernel_args own = *args;
    own.inputs = own.outputs = (const DLTensor *[]){&staged, &staged};
    tenon_status status = HOST_TABLE->pass_on(&own, NULL, 0);
    watched = value;
    return status;
}

TEST(operands_that_are_passed_on_to_the_host_go_to_its_backends) {
    load_testdev();
    tenon_tensor *x = RESULT(tenon_copy_to, SCALAR(F32, 3), TESTDEV(0));
    use_device_kernel("mul", square_on_the_host);
    ASSERT_OK(tenon_mul_into(x, x, x));
    EXPECT(watched == 9);
}

static size_t wanted_bytes = 100;

static tenon_status use_workspace(void *ctx, const tenon_kernel_args *args) {
    void *first = NULL, *second = &second, *none = &none;
    ASSERT_OK(HOST_TABLE->workspace(args, 100, &first));
    ASSERT_OK(HOST_TABLE->workspace(args, 0, &none));
    tenon_status status = HOST_TABLE->workspace(args, wanted_bytes, &second);
    if (status != TENON_OK) {
        EXPECT(second == NULL);
        return status;
    }
    EXPECT(first != second && (uintptr_t)second % 16 == 0);
    memset(first, 1, 100), memset(second, 2, wanted_bytes);
    return ((spy_backend *)ctx)->answer;
}

TEST(workspace_comes_from_the_callers_allocator_and_goes_back_however_the_kernel_ends) {
    spy_allocator *memory = use_allocator();
    spy_backend *spy = use_kernel("neg", use_workspace);
    tenon_tensor *x = VECTOR(F32, 1, 2);
    const tenon_status answers[] = {TENON_OK, TENON_OK, TENON_UNSUPPORTED, TENON_DEVICE};
    for (int i = 0; i < COUNT_OF(answers); i++) {
        spy->answer = answers[i];
        EXPECT_EQ(tenon_neg_into(x, x), i == 3 ? TENON_DEVICE : TENON_OK);
        EXPECT(memory->bytes == 200 * (int64_t)(i + 1) && memory->frees == memory->allocations);
    }
    EXPECT_VALUES(x, -1, -2);
    wanted_bytes = SIZE_MAX;
    ASSERT_FAILS(tenon_neg_into(x, x), TENON_NO_MEMORY, "cannot allocate");
    wanted_bytes = (size_t)1 << 40;
    ASSERT_FAILS(tenon_neg_into(x, x), TENON_NO_MEMORY, "the spy is full");
    EXPECT_EQ(memory->frees, memory->allocations);
}

TEST(workspace_on_a_device_lasts_until_the_queued_work_has_run) {
    const testdev_control *device = load_testdev();
    use_packer("mul", kDLExtDev);
    tenon_tensor *x = MAKE(tenon_copy_to, VECTOR(F32, 2, 3), TESTDEV(1));
    device->pause(true);
    ASSERT_OK(tenon_mul_into(x, x, x));
    EXPECT_EQ(device->census().blocks, 2);
    device->pause(false);
    EXPECT_VALUES(x, 4, 9);
    tenon_release(x);
    expect_testdev_empty(device);
}

static tenon_status misuse_services(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const tenon_host *host = HOST_TABLE;
    tenon_kernel_args by_hand = *args, older = *args;
    by_hand.turn = NULL;
    older.struct_size = offsetof(tenon_kernel_args, turn);
    const tenon_kernel_args *foreign[] = {NULL, &by_hand, &older};
    for (int i = 0; i < COUNT_OF(foreign); i++) {
        ASSERT_FAILS(host->pass_on(foreign[i], NULL, 0), TENON_INVALID, "that the core gave");
        REFUSED(TENON_INVALID, "that the core gave", host->workspace, foreign[i], 8);
        REFUSED(TENON_INVALID, "that the core gave", host->keep, foreign[i], 8);
    }
    REFUSED(TENON_INVALID, "only a backend's `prepare`", host->keep, args, 8);
    ASSERT_FAILS(host->workspace(args, 8, NULL), TENON_INVALID, "NULL");
    return host->keep(args, 8, NULL);
}

TEST(the_services_refuse_arguments_that_are_not_a_kernels) {
    use_kernel("neg", misuse_services);
    REFUSED(TENON_INVALID, "keep: out is NULL", tenon_neg, VECTOR(F32, 1));
}

static atomic_int tasks_run;
static atomic_bool worker_has_failed;

/* The caller's tasks wait, so that it is a worker that fails. */
static tenon_status fail_on_worker(void *message, int64_t index, int32_t worker) {
    (void)index;
    if (worker == 0) {
        AWAIT(worker_has_failed);
        return TENON_OK;
    }
    tenon_status status = message ? tenon_fail(TENON_DEVICE, message) : TENON_DEVICE;
    worker_has_failed = true;
    return status;
}

static tenon_status fail_at_index(void *bad_index, int64_t index, int32_t worker) {
    (void)worker;
    tasks_run++;
    return index == *(int64_t *)bad_index ? HOST_TABLE->failf(TENON_INVALID, "task %d", (int)index)
                                          : TENON_OK;
}

TEST(a_checked_loop_stops_at_its_first_failure_and_reports_that) {
    const tenon_host *host = HOST_TABLE;
    ASSERT_OK(host->try_parallel_for(3, 100, fail_at_index, &(int64_t){-1}));
    EXPECT_EQ(atomic_exchange(&tasks_run, 0), 100);
    ASSERT_FAILS(host->try_parallel_for(1, 100, fail_at_index, &(int64_t){4}), TENON_INVALID,
                 "task 4");
    EXPECT_EQ(tasks_run, 5);
    ASSERT_FAILS(host->try_parallel_for(3, 100, fail_on_worker, "100% wrong"), TENON_DEVICE,
                 "100% wrong");
    worker_has_failed = false;
    ASSERT_FAILS(host->try_parallel_for(3, 100, fail_on_worker, NULL), TENON_DEVICE, "no reason");
}

static void complain_on_worker(void *message, int64_t index, int32_t worker) {
    fail_on_worker(message, index, worker);
}

static tenon_status run_plain_loop(void *ctx, const tenon_kernel_args *args) {
    (void)ctx, (void)args;
    HOST_TABLE->parallel_for(2, 2, complain_on_worker, "100% wrong");
    return TENON_DEVICE;
}

TEST(a_message_from_a_worker_in_a_plain_loop_reaches_the_caller_once) {
    use_kernel("neg", run_plain_loop);
    REFUSED(TENON_DEVICE, "100% wrong", tenon_neg, VECTOR(F32, 1));
    tenon_fail(TENON_INVALID, "a later message");
    worker_has_failed = false;
    HOST_TABLE->parallel_for(2, 2, complain_on_worker, NULL);
    EXPECT_TEXT(tenon_last_error(), "a later message");
}

static char farewells[8];

static void say_farewell(void *word) {
    EXPECT_EQ(tenon_get_threads(), 5);
    tenon_release(MAKE(tenon_empty, CPU, F32, SHAPE(3)));
    farewells[strlen(farewells)] = *(char *)word;
    if (*(char *)word == 'b') {
        ASSERT_OK(HOST_TABLE->at_thread_exit(say_farewell, "+"));
    }
}

static void *ask_for_farewells(void *unused) {
    ASSERT_OK(HOST_TABLE->at_thread_exit(say_farewell, "a"));
    ASSERT_OK(HOST_TABLE->at_thread_exit(say_farewell, "b"));
    ASSERT_OK(HOST_TABLE->at_thread_exit(say_farewell, "c"));
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 5, NULL));
    EXPECT_TEXT(farewells, "");
    return unused;
}

TEST(callbacks_run_when_their_thread_ends_the_latest_first_and_under_its_slots) {
    on_thread(ask_for_farewells, NULL);
    EXPECT_TEXT(farewells, "cb+a");
    ASSERT_FAILS(HOST_TABLE->at_thread_exit(NULL, NULL), TENON_INVALID, "NULL");
}
