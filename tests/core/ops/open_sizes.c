/* Results whose size depends on the data. */
#include "core/harness/own_ops.h"

static DLDevice device = {kDLCPU, 0};

static tenon_tensor *placed(const tenon_tensor *tensor) {
    return RESULT(tenon_copy_to, tensor, device);
}

TEST_EACH(a_kernel_or_a_decomposition_settles_an_open_size, 4) {
    bool has_kernel = _i % 2;
    load_testdev();
    device = _i / 2 ? TESTDEV(1) : CPU;
    const tenon_op *front = define_front();
    spy_backend *spy =
        (_i / 2 ? use_device_kernel : use_kernel)(has_kernel ? "acme.front" : "none", front_kernel);
    tenon_tensor *x = placed(VECTOR(F32, 4, 5, 6)), *two = placed(SCALAR(I32, 2));
    tenon_tensor *result = CALL(front, x, two);
    EXPECT_SHAPE(CALL(front, x, placed(SCALAR(I32, 0))), 0);
    ASSERT_OK(CALL_INTO(RESULT(tenon_slice, x, 0, 2, 0, -1), front, x, two));
    EXPECT_VALUES(x, 4, 5, 4);
    ASSERT_OK(tenon_add_into(x, x, x));
    EXPECT_VALUES(result, 4, 5); /* it shares nothing with the input */
    EXPECT_EQ(tenon_dltensor(result)->device.device_type, device.device_type);

    ASSERT_FAILS(CALL_INTO(placed(VECTOR(F32, 0)), front, x, two), TENON_INVALID,
                 "the result has the shape (2,), and the destination (1,)");
    ASSERT_FAILS(CALL_INTO(placed(VECTOR(I32, 0, 0)), front, x, two), TENON_INVALID, "int32");
    EXPECT_EQ(spy->calls, has_kernel ? 5 : 0);
}

TEST_EACH(an_open_result_on_a_device_outlives_the_work_that_reads_it, 2) {
    const testdev_control *control = load_testdev();
    const tenon_op *front = define_front();
    use_device_kernel(_i ? "acme.front" : "none", front_kernel);
    void *stream = NULL;
    ASSERT_OK(tenon_stream_create(TESTDEV(0), &stream));
    tenon_tensor *x = MAKE(tenon_copy_to, VECTOR(F32, 4, 5, 6), TESTDEV(0));
    tenon_tensor *two = MAKE(tenon_copy_to, SCALAR(I32, 2), TESTDEV(0));
    ASSERT_OK(tenon_set_stream(TESTDEV(0), stream, NULL));
    tenon_tensor *result = MAKE(call_one, front, TENSORS(x, two), NULL);
    tenon_release(x), tenon_release(two);
    EXPECT_VALUES(result, 4, 5);
    tenon_release(result);
    ASSERT_OK(tenon_set_stream(TESTDEV(0), NULL, NULL));
    ASSERT_OK(tenon_stream_destroy(TESTDEV(0), stream));
    expect_testdev_empty(control);
}

/* (?, 2) in the input's dtype, and a count. */
static tenon_status infer_pairs(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                                const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count, (void)attrs;
    results[0] = (tenon_result){I64, 0, {0}};
    results[1] = (tenon_result){inputs[0]->dtype, 2, {TENON_OPEN_SIZE, 2}};
    return TENON_OK;
}

static tenon_tensor *offered;
static tenon_status answer;
static tenon_tensor *results[2];

static tenon_status offer(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    args->outputs[1] = HOST_TABLE->retain(offered);
    return answer ? answer : tenon_copy_into(SCALAR(I64, 9), args->outputs[0]);
}

static tenon_status call_pairs(void) {
    static const tenon_op *op;
    op = op ? op
            : DEFINE_OP(.name = "acme.pairs", TAKES(1), .output_count = 2, .infer = infer_pairs,
                        .decompose = offer);
    tenon_status status = tenon_call(op, TENSORS(VECTOR(F32, 1)), NULL, results, 2);
    keep(results[0]), keep(results[1]);
    return status;
}

TEST(a_decompositions_own_result_is_copied_only_if_it_is_no_ordinary_one) {
    offered = iota(F32, SHAPE(2, 2));
    ASSERT_OK(call_pairs());
    EXPECT_VALUES(results[0], 9);
    EXPECT(results[1] == offered);

    tenon_tensor *square = offered;
    offered = TRANSPOSED(square);
    ASSERT_OK(call_pairs());
    EXPECT_STRIDES(results[1], 2, 1);
    EXPECT_VALUES(results[1], 0, 2, 1, 3);

    static atomic_int releases;
    offered = RESULT(tenon_wrap, tenon_dltensor(square), DLPACK_FLAG_BITMASK_READ_ONLY,
                     counted_hold(&releases));
    ASSERT_OK(call_pairs());
    EXPECT_EQ(tenon_flags(results[1]), 0);
}

TEST(a_decompositions_result_has_to_fit_the_rule) {
    load_testdev();
    tenon_tensor *misfits[] = {iota(F32, SHAPE(2)), iota(F32, SHAPE(2, 3)), iota(F64, SHAPE(2, 2)),
                               RESULT(tenon_copy_to, iota(F32, SHAPE(2, 2)), TESTDEV(0))};
    for (int i = 0; i < COUNT_OF(misfits); i++) {
        offered = misfits[i];
        ASSERT_FAILS(call_pairs(), TENON_INVALID, "which its rule did not give");
    }
    offered = NULL;
    ASSERT_FAILS(call_pairs(), TENON_INVALID, "gave no output 1");

    atomic_int releases = 0;
    offered = MAKE(tenon_wrap, tenon_dltensor(misfits[0]), 0, counted_hold(&releases));
    answer = TENON_DEVICE;
    ASSERT_FAILS(call_pairs(), TENON_DEVICE, "acme.pairs");
    tenon_release(offered);
    EXPECT_EQ(releases, 1);
}

static tenon_status misuse_make_output(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const int64_t shape[] = {3, 2};
    const DLTensor *made = NULL, *again = NULL;
    __typeof__(HOST_TABLE->make_output) make = HOST_TABLE->make_output;
    EXPECT(args->outputs[1]->data == NULL && args->outputs[1]->shape[0] == TENON_OPEN_SIZE);
    REFUSED(TENON_INVALID, "output 2 is not open", make, args, 2, shape);
    REFUSED(TENON_INVALID, "output -1 is not open", make, args, -1, shape);
    REFUSED(TENON_INVALID, "did not give", make, args, 1, ((int64_t[]){3, 3}));
    REFUSED(TENON_INVALID, "negative", make, args, 1, ((int64_t[]){-3, 2}));
    REFUSED(TENON_INVALID, "that the core gave", make, NULL, 1, shape);
    ASSERT_FAILS(make(args, 1, NULL, &made), TENON_INVALID, "NULL");
    ASSERT_FAILS(make(args, 1, shape, NULL), TENON_INVALID, "NULL");
    ASSERT_OK(make(args, 1, shape, &made));
    ASSERT_OK(make(args, 1, shape, &again));
    EXPECT(again->data == made->data && args->outputs[1]->data == made->data);
    REFUSED(TENON_INVALID, "(4, 2)", make, args, 1, ((int64_t[]){4, 2}));
    return answer;
}

static tenon_status open_what_is_closed(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *made = NULL;
    return HOST_TABLE->make_output(args, 0, args->outputs[0]->shape, &made);
}

TEST(make_output_refuses_a_wrong_request_and_its_result_goes_with_a_failure) {
    spy_allocator *memory = use_allocator();
    spy_backend *spy = use_kernel(NULL, misuse_make_output);
    answer = TENON_DEVICE;
    ASSERT_FAILS(call_pairs(), TENON_DEVICE, "");
    EXPECT(memory->allocations == 2 && memory->frees == 2);
    answer = TENON_OK;
    ASSERT_OK(call_pairs());
    EXPECT_SHAPE(results[1], 3, 2);
    spy->kernel = NULL;
    ASSERT_FAILS(call_pairs(), TENON_INVALID, "gave no output 1");

    spy->kernel = open_what_is_closed;
    REFUSED(TENON_INVALID, "is not open", tenon_neg, VECTOR(F32, 1));
    REFUSED(TENON_INVALID, "is not open", tenon_softmax, VECTOR(F32, 1), 0);
}

static tenon_status look_at_front(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    ASSERT_OK(HOST_TABLE->pass_on(args, NULL, 0));
    EXPECT(args->outputs[0]->shape[0] == 2 && ((float *)args->outputs[0]->data)[1] == 5);
    return TENON_OK;
}

TEST_EACH(a_kernel_sees_the_open_result_of_a_call_that_it_passed_on, 2) {
    const tenon_op *front = define_front();
    add_backend("acme", 1, _i ? "acme.front" : "none")->kernel = front_kernel;
    spy_backend *watcher = use_kernel("acme.front", look_at_front);
    EXPECT_VALUES(CALL(front, VECTOR(F32, 4, 5, 6), SCALAR(I32, 2)), 4, 5);
    EXPECT_EQ(watcher->calls, 1);
}
