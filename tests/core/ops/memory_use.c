/* Where results lie, what an op allocates, and operands that share memory. */
#include "core/harness/doubles.h"
#include "core/harness/intercept.h"

TEST_EACH(an_elementwise_result_keeps_its_operands_common_order, 3) {
    setenv("TENON_ALLOCATOR", ((const char *[]){"cpu", "system", "guard"})[_i], 1);
    tenon_tensor *columns = TRANSPOSED(iota(F32, SHAPE(4, 3))), *rows = iota(F32, SHAPE(3, 4));
    EXPECT_STRIDES(RESULT(tenon_add, columns, columns), 1, 3);
    EXPECT_STRIDES(RESULT(tenon_less, SCALAR(F32, 1), columns), 1, 3);
    EXPECT_STRIDES(RESULT(tenon_add, VECTOR(F32, 1, 2, 3, 4), columns), 1, 3);
    EXPECT_STRIDES(RESULT(tenon_neg, REVERSED(RESULT(tenon_slice, columns, 1, 0, 4, 2), 0)), 1, 3);
    EXPECT_STRIDES(
        RESULT(tenon_neg, RESULT(tenon_permute, iota(F32, SHAPE(2, 3, 4)), AXES(1, 2, 0))), 4, 1,
        12);
    EXPECT_STRIDES(RESULT(tenon_add, columns, rows), 4, 1);
    EXPECT_STRIDES(RESULT(tenon_add, rows, columns), 4, 1);
    EXPECT_STRIDES(RESULT(tenon_copy, columns), 4, 1);
    EXPECT_STRIDES(RESULT(tenon_softmax, columns, 0), 4, 1);
    EXPECT_STRIDES(RESULT(tenon_concat, TENSORS(columns), 0), 4, 1);
}

static const char *const counted_ops[] = {"add",     "sub",     "mul",  "div",   "rem",   "pow",
                                          "maximum", "minimum", "less", "clamp", "select"};

TEST_EACH(an_op_allocates_its_result_and_under_a_kibibyte_besides, COUNT_OF(counted_ops)) {
    const tenon_op *op = op_named(counted_ops[_i]);
    int32_t count = tenon_op_describe(op)->min_inputs;
    tenon_tensor *x = TRANSPOSED(iota(F64, SHAPE(64, 64))), *result = NULL;
    bool is_select = strcmp(counted_ops[_i], "select") == 0;
    const tenon_tensor *inputs[] = {is_select ? TRANSPOSED(iota(BOOL, SHAPE(64, 64))) : x, x, x};
    spy_allocator *spy = use_allocator();
    /* Starting the pool is not the op's cost. A sanitizer's threads allocate later, as they wake.
     */
    ASSERT_OK(tenon_set_threads(TENON_THREAD, is_instrumented() ? 1 : 2, NULL));
    RESULT(tenon_fill, SCALAR(F64, 1), CPU, SHAPE(is_instrumented() ? 1 : 1 << 20));
    /* Nor is the page in which a backend first remembers its kernels. */
    tenon_tensor *one = SCALAR(F64, 1);
    const tenon_tensor *ones[] = {is_select ? SCALAR(BOOL, 1) : one, one, one};
    ASSERT_OK(tenon_call(op, ones, count, NULL, &result, 1));
    keep(result);

    spy->allocations = spy->bytes = 0;
    int64_t heap_bytes = heap_so_far().bytes;
    ASSERT_OK(tenon_call(op, inputs, count, NULL, &result, 1));
    int64_t result_bytes = 4096 * tenon_dltensor(keep(result))->dtype.bits / 8;
    EXPECT(spy->allocations == 1 && spy->bytes == result_bytes);
    EXPECT(heap_so_far().bytes - heap_bytes < result_bytes + 1024);

    ASSERT_OK(tenon_call_into(op, inputs, count, NULL, &result, 1));
    int64_t requests = heap_so_far().requests;
    ASSERT_OK(tenon_call_into(op, inputs, count, NULL, &result, 1));
    EXPECT(heap_so_far().requests == requests && spy->allocations == 1);
}

TEST(once_warm_no_layout_makes_an_into_call_allocate) {
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 1, NULL));
    tenon_tensor *x = iota(F32, SHAPE(300, 300)), *dst = iota(F32, SHAPE(300, 300));
    const tenon_tensor *others[] = {
        x, dst, TRANSPOSED(x), REVERSED(x, 1), iota(F32, SHAPE(300, 1)), SCALAR(F32, 1)};
    for (int i = 0; i < COUNT_OF(others); i++) {
        ASSERT_OK(tenon_add_into(x, others[i], dst));
        int64_t requests = heap_so_far().requests;
        ASSERT_OK(tenon_add_into(x, others[i], dst));
        EXPECT_EQ(heap_so_far().requests, requests);
    }
}

TEST(a_plus_its_transpose_in_place_is_as_if_a_were_read_first) {
    spy_allocator *spy = use_allocator();
    tenon_tensor *a = iota(I32, SHAPE(70, 70));
    ASSERT_OK(tenon_add_into(a, TRANSPOSED(a), a));
    for (int i = 0; i < 70 * 70; i++) {
        EXPECT_EQ(value_at(a, i), i + (i % 70 * 70 + i / 70));
    }
    EXPECT_EQ(spy->allocations, 0); /* only results come from the slot */
}

static tenon_tensor *random_run(tenon_tensor *x, int64_t length, uint64_t *seed) {
    int64_t step = 1 + (int64_t)(next_random(seed) % 2);
    int64_t start = (int64_t)(next_random(seed) % (uint64_t)(100 - length * step));
    tenon_tensor *run = RESULT(tenon_slice, x, 0, start, start + length * step, step);
    return next_random(seed) % 2 ? REVERSED(run, 0) : run;
}

TEST(any_overlap_of_runs_is_as_if_the_inputs_were_read_first) {
    uint64_t seed = 5;
    for (int round = 0; round < 300; round++) {
        tenon_tensor *x = iota(I32, SHAPE(100));
        int64_t length = 1 + (int64_t)(next_random(&seed) % 48);
        tenon_tensor *a = random_run(x, length, &seed), *dst = random_run(x, length, &seed);
        tenon_tensor *b = random_run(x, round % 3 ? length : 1, &seed);
        double expected[48];
        for (int64_t i = 0; i < length; i++) {
            expected[i] = value_at(a, i) - (round % 5 ? value_at(b, i) : 0);
        }
        ASSERT_OK(round % 5 ? tenon_sub_into(a, b, dst) : tenon_copy_into(a, dst));
        expect_values(HERE, dst, (int32_t)length, expected);
    }
}

TEST(shaped_ops_and_casts_may_write_over_their_inputs) {
    tenon_tensor *x = iota(F32, SHAPE(2, 2));
    ASSERT_OK(tenon_matmul_into(x, x, x));
    EXPECT_VALUES(x, 2, 3, 6, 11);
    ASSERT_OK(tenon_take_into(x, VECTOR(I32, 1, 0), 0, x));
    EXPECT_VALUES(x, 6, 11, 2, 3);
    ASSERT_OK(tenon_sum_into(x, AXES(1), 1, REVERSED(RESULT(tenon_slice, x, 1, 0, 1, 1), 0)));
    EXPECT_VALUES(x, 5, 11, 17, 3);

    tenon_tensor *wide = iota(I64, SHAPE(200));
    uint8_t *bytes = address_at(wide, 0);
    for (int i = 0; i < 200; i++) {
        bytes[i] = (uint8_t)i;
    }
    ASSERT_OK(tenon_cast_into(keep(borrow(bytes, U8, SHAPE(200))), wide));
    for (int i = 0; i < 200; i++) {
        EXPECT_EQ(value_at(wide, i), i);
    }
}

TEST(a_broadcast_input_that_overlaps_is_copied_at_its_own_size) {
    tenon_tensor *x = iota(F32, SHAPE(500, 500));
    tenon_tensor *row = RESULT(tenon_slice, x, 0, 1, 2, 1);
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 1, NULL));
    int64_t before = heap_so_far().bytes;
    ASSERT_OK(tenon_sub_into(x, row, x));
    EXPECT(heap_so_far().bytes - before < 200000);
    EXPECT_EQ(value_at(x, 500 * 500 - 1), 498 * 500);
}

static tenon_status refuse_shared_memory(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    return args->inputs[0]->data == args->outputs[0]->data ? TENON_INVALID : TENON_OK;
}

static tenon_status pass_on(void *ctx, const tenon_kernel_args *args) {
    (void)ctx, (void)args;
    return TENON_UNSUPPORTED;
}

TEST(a_row_op_goes_in_place_only_if_every_backend_that_has_it_allows_that) {
    const tenon_allocator *cpu = allocator_named("cpu");
    tenon_tensor *x = iota(F32, SHAPE(2, 3));
    uint64_t before = stats_of(cpu).allocations;
    ASSERT_OK(tenon_softmax_into(x, 0, x));
    EXPECT_EQ(stats_of(cpu).allocations, before);

    spy_backend *unaware = add_backend("unaware", 200, "softmax");
    unaware->kernel = refuse_shared_memory;
    static spy_backend willing = {.op = "softmax", .kernel = pass_on};
    tenon_backend_def def = spy_backend_def(&willing, "willing", 300);
    def.in_place = 1;
    ASSERT_OK(tenon_register_backend(&def, NULL));
    ASSERT_OK(tenon_softmax_into(x, 0, x));
    EXPECT(willing.calls == 1 && unaware->calls == 1);
    EXPECT_EQ(stats_of(cpu).allocations, before + 1);

    ASSERT_OK(tenon_layer_norm_into(x, NULL, NULL, 1e-5, x));
    EXPECT_EQ(stats_of(cpu).allocations, before + 1);
}

TEST(a_weight_that_layer_norm_writes_over_is_read_first) {
    tenon_tensor *x = RESULT(tenon_reshape, VECTOR(F32, 2, 4, 1, 3), SHAPE(2, 2));
    tenon_tensor *weight = RESULT(tenon_reshape, RESULT(tenon_slice, x, 0, 0, 1, 1), SHAPE(2));
    ASSERT_OK(tenon_layer_norm_into(x, weight, NULL, 0, x));
    EXPECT_VALUES(x, -2, 4, -2, 4);
}
