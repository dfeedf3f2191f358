/* Prepared calls, and the constants that backends repack for them. */
#include "core/harness/own_ops.h"

#include <sys/wait.h>
#include <tenon/number.h>
#include <unistd.h>

#define PREPARE(op, attrs, ...) prepare(op, TENSORS(__VA_ARGS__), attrs)

static tenon_op *prepare(const tenon_op *op, const tenon_tensor *const *constants, int32_t count,
                         const tenon_attrs *attrs) {
    tenon_op *prepared = NULL;
    ASSERT_OK(tenon_prepare(op, constants, count, attrs, &prepared));
    return prepared;
}

static tenon_op *product;
static tenon_tensor *weights, *ones;

static void prepare_product(DLDevice device) {
    weights = RESULT(tenon_copy_to, VECTOR(F32, 3, 4), device);
    ones = RESULT(tenon_copy_to, VECTOR(F32, 1, 1), device);
    product = PREPARE(op_named("mul"), NULL, NULL, weights);
}

TEST(a_prepared_call_takes_the_other_inputs_in_their_order) {
    tenon_tensor *mask = VECTOR(BOOL, 1, 0), *a = VECTOR(F32, 1, 2), *b = VECTOR(F32, 10, 20);
    tenon_op *op = PREPARE(op_named("select"), NULL, NULL, a);
    const tenon_op_info *info = tenon_op_describe(op);
    EXPECT_TEXT(info->name, "select");
    EXPECT_TEXT(info->inputs, "cond, b");
    EXPECT(info->min_inputs == 2 && info->max_inputs == 2 && info->attr_count == 0);
    EXPECT(info->roles[0] == TENON_ROLE_CONDITION && info->kind == TENON_OP_ELEMENTWISE);
    EXPECT_VALUES(CALL(op, mask, b), 1, 20);
    ASSERT_OK(CALL_INTO(b, op, mask, REVERSED(b, 0)));
    EXPECT_VALUES(b, 1, 10);
    CALL_REFUSED(TENON_INVALID, "got 3 inputs, and takes 2 (cond, b)", op, mask, a, b);
    CALL_REFUSED(TENON_INVALID, "differ", op, mask, VECTOR(I32, 1));
    tenon_op_free(op);

    op = PREPARE(op_named("less"), NULL, a, b);
    EXPECT_VALUES(RESULT(call_one, op, NULL, 0, NULL), 0, 1);
    EXPECT_EQ(tenon_op_describe(op)->result, TENON_RESULT_BOOL);
    tenon_op_free(op);
}

TEST(optional_and_unbounded_inputs_stay_so_beside_constants) {
    tenon_tensor *x = VECTOR(F32, 1, 3), *y = VECTOR(F32, 10, 20);
    tenon_attrs *attrs = empty_attrs();
    ASSERT_OK(tenon_attrs_set_float(attrs, "eps", 0));
    tenon_op *norm = PREPARE(op_named("layer_norm"), attrs, NULL, NULL, y);
    EXPECT_VALUES(CALL(norm, x), 9, 21);
    EXPECT_VALUES(CALL(norm, x, x), 9, 23);
    EXPECT_EQ(tenon_op_describe(norm)->min_inputs, 1);
    tenon_op_free(norm);

    tenon_op *join = PREPARE(op_named("concat"), NULL, NULL, NULL, y);
    EXPECT_VALUES(CALL(join, x, x, x), 1, 3, 1, 3, 10, 20, 1, 3);
    CALL_REFUSED(TENON_INVALID, "at least 2", join, x);
    const tenon_tensor *many[40];
    for (int i = 0; i < COUNT_OF(many); i++) {
        many[i] = x;
    }
    EXPECT_SHAPE(RESULT(call_one, join, many, 31, NULL), 64);
    REFUSED(TENON_INVALID, "at most 31", call_one, join, many, 32, NULL);
    tenon_op_free(join);
    join = prepare(op_named("concat"), NULL, 0, NULL);
    EXPECT_SHAPE(RESULT(call_one, join, many, 40, NULL), 80);
    tenon_op_free(join);
}

TEST(attributes_are_copied_when_a_call_is_prepared) {
    tenon_attrs *attrs = empty_attrs();
    ASSERT_OK(tenon_attrs_set_ints(attrs, "axis", SHAPE(0)));
    ASSERT_OK(tenon_attrs_set_int(attrs, "keepdims", 1));
    tenon_op *sum = prepare(op_named("sum"), NULL, 0, attrs);
    tenon_op *again = prepare(sum, NULL, 0, NULL);
    attrs = empty_attrs();
    tenon_tensor *x = iota(F32, SHAPE(2, 3));
    EXPECT_SHAPE(RESULT(call_one, again, TENSORS(x), attrs), 1, 3);
    ASSERT_OK(tenon_attrs_set_int(attrs, "keepdims", 0));
    REFUSED(TENON_INVALID, "it takes none", call_one, sum, TENSORS(x), attrs);
    REFUSED(TENON_INVALID, "it takes none", tenon_prepare, sum, NULL, 0, attrs);
    tenon_op_free(sum), tenon_op_free(again);

    tenon_op *cast = prepare(op_named("cast"), NULL, 0, NULL);
    tenon_tensor *whole = iota(I32, SHAPE(1));
    ASSERT_OK(CALL_INTO(whole, cast, VECTOR(F32, 2.5)));
    EXPECT_VALUES(whole, 2);
    CALL_REFUSED(TENON_INVALID, "needs the attribute \"dtype\"", cast, x);
    tenon_op_free(cast);
}

static tenon_status prepare_within(void *ctx, const tenon_op_args *args) {
    return HOST_TABLE->prepare(op_named("acme.labelled"), NULL, 0, args->attrs, ctx);
}

static tenon_status expect_label(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const char *label = NULL;
    EXPECT(HOST_TABLE->attr_text(args->attrs, "label", &label));
    EXPECT_TEXT(label, "given");
    return TENON_OK;
}

TEST(a_callback_can_prepare_a_call_with_the_attributes_that_it_got) {
    tenon_op *inner = NULL;
    const tenon_op *op =
        DEFINE_OP(.name = "acme.labelled", TAKES(1), .ctx = &inner, .decompose = prepare_within,
                  WITH_ATTRS({"label", TENON_ATTR_TEXT, TENON_OPTIONAL, NULL}),
                  WITH_DEFAULTS({"label", TENON_ATTR_TEXT, {.text = "default"}}));
    tenon_attrs *attrs = empty_attrs();
    ASSERT_OK(tenon_attrs_set_text(attrs, "label", "given"));
    RESULT(call_one, op, TENSORS(VECTOR(F32, 1)), attrs);
    empty_attrs();
    spy_backend *spy = use_kernel("acme.labelled", expect_label);
    CALL(inner, VECTOR(F32, 1));
    EXPECT_EQ(spy->calls, 1);
    tenon_op_free(inner);
}

TEST(what_cannot_be_called_is_refused_when_it_is_prepared) {
    const tenon_op *add = op_named("add");
    atomic_int releases = 0;
    tenon_tensor *x = MAKE(tenon_wrap, tenon_dltensor(VECTOR(I32, 1)), 0, counted_hold(&releases));
    REFUSED(TENON_INVALID, "NULL", tenon_prepare, NULL, NULL, 0, NULL);
    REFUSED(TENON_INVALID, "NULL", tenon_prepare, add, NULL, 1, NULL);
    ASSERT_FAILS(tenon_prepare(add, NULL, 0, NULL, NULL), TENON_INVALID, "NULL");
    REFUSED(TENON_INVALID, "got -1 inputs", tenon_prepare, add, (const tenon_tensor *[]){x}, -1,
            NULL);
    REFUSED(TENON_INVALID, "at most 2 (a, b)", tenon_prepare, add, TENSORS(x, x, x), NULL);
    REFUSED(TENON_INVALID, "differ", tenon_prepare, add, TENSORS(x, VECTOR(F32, 1)), NULL);
    REFUSED(TENON_INVALID, "int32", tenon_prepare, op_named("softmax"), TENSORS(x), NULL);
    REFUSED(TENON_INVALID, "\"shape\"", tenon_prepare, op_named("reshape"), TENSORS(x), NULL);
    tenon_release(x);
    EXPECT_EQ(releases, 1);
    tenon_op_free((tenon_op *)add);
    EXPECT_VALUES(CALL(add, VECTOR(I32, 1), VECTOR(I32, 2)), 3);
}

TEST(an_expression_is_prepared_with_constants_of_any_dtypes_and_with_numbers) {
    tenon_op *fused = expression_of("select(a, b, c)", 3);
    tenon_tensor *half =
        RESULT(tenon_number_input, &((tenon_number){TENON_NUMBER_FLOAT, .real = 0.5}));
    tenon_op *op = PREPARE(fused, NULL, VECTOR(BOOL, 1, 0), NULL, half);
    tenon_op_free(fused);
    EXPECT_TEXT(tenon_op_describe(op)->inputs, "b");
    EXPECT_VALUES(CALL(op, VECTOR(F32, 1, 2)), 1, 0.5);
    EXPECT_VALUES(CALL(op, VECTOR(F64, 3, 4)), 3, 0.5);
    tenon_op_free(op);
}

TEST(a_prepared_view_is_a_view) {
    tenon_attrs *attrs = empty_attrs();
    ASSERT_OK(tenon_attrs_set_ints(attrs, "shape", SHAPE(2, -1)));
    tenon_op *op = prepare(op_named("reshape"), NULL, 0, attrs);
    tenon_tensor *x = iota(F32, SHAPE(6)), *view = CALL(op, x);
    EXPECT_SHAPE(view, 2, 3);
    EXPECT(address_at(view, 5) == address_at(x, 5));
    ASSERT_FAILS(CALL_INTO(view, op, x), TENON_INVALID, "a view has no destination");
    tenon_op_free(op);
}

TEST(ops_with_decompositions_and_open_sizes_are_prepared_like_any_other) {
    tenon_attrs *attrs = empty_attrs();
    ASSERT_OK(tenon_attrs_set_float(attrs, "scale", 10));
    tenon_op *axpy = PREPARE(define_axpy(), attrs, VECTOR(F32, 1, 2));
    tenon_op *front = PREPARE(define_front(), NULL, NULL, SCALAR(I32, 1));
    EXPECT_VALUES(CALL(front, CALL(axpy, SCALAR(F32, 5))), 15);
    EXPECT(tenon_op_describe(axpy)->has_decomposition);
    tenon_op_free(axpy), tenon_op_free(front);
}

TEST_EACH(calls_prepared_from_each_other_are_freed_in_any_order, 6) {
    atomic_int releases = 0;
    tenon_tensor *ten =
        MAKE(tenon_wrap, tenon_dltensor(SCALAR(F32, 10)), 0, counted_hold(&releases));
    tenon_tensor *x = VECTOR(F32, 1), *two = VECTOR(F32, 2);
    tenon_op *ops[3] = {expression_of("a - b * c", 3)};
    ops[1] = PREPARE(ops[0], NULL, NULL, ten);
    ops[2] = PREPARE(ops[1], NULL, NULL, two);
    tenon_release(ten);
    for (int step = 0; step < 3; step++) {
        const tenon_tensor *inputs[][3] = {{x, SCALAR(F32, 10), two}, {x, two}, {x}};
        for (int i = 0; i < 3; i++) {
            if (ops[i]) {
                EXPECT_VALUES(RESULT(call_one, ops[i], inputs[i], 3 - i, NULL), -19);
            }
        }
        int freed = (_i + step * (1 + _i / 3)) % 3;
        tenon_op_free(ops[freed]);
        ops[freed] = NULL;
        EXPECT_EQ(releases, !ops[1] && !ops[2]);
    }
}

TEST(each_backend_that_the_slots_choose_repacks_once) {
    prepare_product(CPU);
    spy_packer *first = add_packer("mul", kDLCPU), *second = add_packer("mul", kDLCPU);
    for (int round = 0; round < 6; round++) {
        const tenon_backend *backends[] = {first->spy.handle, second->spy.handle, NULL};
        ASSERT_OK(tenon_set_backend(kDLCPU, TENON_THREAD, backends[round % 3], NULL));
        EXPECT_VALUES(CALL(product, VECTOR(F32, 1, 2)), 3, 8);
    }
    ASSERT_OK(tenon_set_backend(kDLCPU, TENON_THREAD, first->spy.handle, NULL));
    EXPECT_VALUES(RESULT(tenon_mul, ones, weights), 3, 4);
    EXPECT(first->spy.calls == 3 && first->calls_with_state == 2 && second->calls_with_state == 2);
    EXPECT(first->prepares == 1 && second->prepares == 1 && first->constants == 2);
    EXPECT_EQ(first->unprepares, 0);
    tenon_op_free(product);
    EXPECT(first->unprepares == 1 && second->unprepares == 1);
}

TEST(a_state_is_for_one_dtype_and_one_device) {
    load_testdev();
    spy_packer *packer = use_packer("mul", kDLExtDev);
    product = prepare(op_named("mul"), NULL, 0, NULL);
    for (int i = 0; i < 8; i++) {
        tenon_tensor *x = RESULT(tenon_copy_to, VECTOR(i % 2 ? F32 : I64, 3), TESTDEV(i / 2 % 2));
        EXPECT_VALUES(CALL(product, x, x), 9);
    }
    tenon_op_free(product);
    EXPECT(packer->prepares == 4 && packer->constants == 0 && packer->unprepares == 0);
}

static tenon_status use_workspace(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    return HOST_TABLE->workspace(args, 8, &(void *){NULL});
}

TEST(repacked_constants_come_from_the_allocator_of_the_preparation) {
    spy_allocator *lasting = use_allocator();
    product = PREPARE(op_named("mul"), NULL, NULL, VECTOR(F32, 3, 4));
    spy_allocator *arena = use_allocator();
    use_packer("mul", kDLCPU)->on_prepare = use_workspace;
    tenon_release(MAKE(call_one, product, TENSORS(VECTOR(F32, 1, 1)), NULL));
    EXPECT(arena->allocations == 3 && arena->frees == 3); /* the result, and workspace twice */
    EXPECT(lasting->allocations == 1 && lasting->bytes == 8 && lasting->frees == 0);
    tenon_op_free(product);
    EXPECT_EQ(lasting->frees, 1);
}

static tenon_status keep_a_little(void *ctx, const tenon_kernel_args *args) {
    void *memory = NULL;
    ASSERT_OK(HOST_TABLE->workspace(args, 8, &memory));
    ASSERT_FAILS(HOST_TABLE->pass_on(args, NULL, 0), TENON_INVALID, "no call to pass on");
    ASSERT_OK(HOST_TABLE->keep(args, 8, &memory));
    tenon_status answer = ((spy_packer *)ctx)->spy.answer;
    return answer ? tenon_fail(answer, "not today") : TENON_OK;
}

TEST(a_device_that_is_loaded_after_the_preparation_keeps_with_its_default_allocator) {
    product = prepare(op_named("mul"), NULL, 0, NULL);
    const testdev_control *device = load_testdev();
    use_packer("mul", kDLExtDev)->on_prepare = keep_a_little;
    tenon_tensor *x = MAKE(tenon_copy_to, VECTOR(F32, 3), TESTDEV(0));
    ASSERT_OK(CALL_INTO(x, product, x, x));
    EXPECT_VALUES(x, 9);
    tenon_release(x);
    tenon_op_free(product);
    expect_testdev_empty(device);
}

TEST(a_failure_to_repack_is_tried_again_and_a_refusal_is_not) {
    spy_allocator *memory = use_allocator();
    product = PREPARE(op_named("mul"), NULL, NULL, VECTOR(F32, 3, 4));
    spy_packer *packer = use_packer("mul", kDLCPU);
    packer->on_prepare = keep_a_little;
    packer->spy.answer = TENON_DEVICE;
    tenon_tensor *x = VECTOR(F32, 1, 1);
    ASSERT_FAILS(CALL_INTO(x, product, x), TENON_DEVICE, "cannot prepare it: not today");
    packer->spy.answer = TENON_UNSUPPORTED;
    ASSERT_OK(CALL_INTO(x, product, x));
    ASSERT_OK(CALL_INTO(x, product, x));
    EXPECT_VALUES(x, 9, 16);
    EXPECT(packer->prepares == 2 && packer->calls_with_state == 0);
    EXPECT_EQ(memory->frees, memory->allocations);
    tenon_op_free(product);
    EXPECT_EQ(packer->unprepares, 0);
}

static enum { AS_IT_IS, OTHER_INPUT, OTHER_CONSTANT, OTHER_ATTRIBUTE } alteration;

static tenon_status pass_on_altered(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    DLTensor copies[] = {*args->inputs[0], *args->inputs[1]};
    tenon_kernel_args own = *args;
    own.inputs = (const DLTensor *[]){alteration == OTHER_INPUT ? &copies[0] : args->inputs[0],
                                      alteration == OTHER_CONSTANT ? &copies[1] : args->inputs[1]};
    const tenon_attr hint = {"hint", TENON_ATTR_INT, {0}};
    return HOST_TABLE->pass_on(&own, &hint, alteration == OTHER_ATTRIBUTE);
}

TEST(a_call_that_is_passed_on_has_a_state_only_with_its_own_constants_and_attributes) {
    prepare_product(CPU);
    spy_packer *packer = add_packer("mul", kDLCPU);
    ASSERT_OK(tenon_set_backend(kDLCPU, TENON_GLOBAL, packer->spy.handle, NULL));
    use_kernel("mul", pass_on_altered);
    for (alteration = AS_IT_IS; alteration <= OTHER_ATTRIBUTE; alteration++) {
        EXPECT_VALUES(CALL(product, ones), 3, 4);
        EXPECT_EQ(atomic_exchange(&packer->calls_with_state, 0), alteration <= OTHER_INPUT);
    }
    tenon_op_free(product);
}

TEST(the_constants_of_an_op_that_arranges_them_are_repacked) {
    spy_packer *packer = use_packer("matmul", kDLCPU);
    product = PREPARE(op_named("matmul"), NULL, NULL, iota(F32, SHAPE(2, 2)));
    EXPECT_VALUES(CALL(product, VECTOR(F32, 1, 1)), 2, 4);
    EXPECT_VALUES(CALL(product, iota(F32, SHAPE(2, 2))), 2, 3, 6, 11);
    EXPECT(packer->prepares == 1 && packer->calls_with_state == 2);
    tenon_op_free(product);
}

static atomic_int arrivals;
static atomic_bool may_finish;

static tenon_status wait_for_leave(void *ctx, const tenon_kernel_args *args) {
    (void)ctx, (void)args;
    AWAIT(may_finish);
    return TENON_OK;
}

static void *multiply(void *unused) {
    arrivals++;
    tenon_tensor *result = MAKE(call_one, product, TENSORS(ones), NULL);
    EXPECT_VALUES(result, 3, 4);
    tenon_release(result);
    return unused;
}

static spy_packer *use_slow_packer(void) {
    spy_packer *packer = add_packer("mul", kDLCPU);
    packer->on_prepare = wait_for_leave;
    ASSERT_OK(tenon_set_backend(kDLCPU, TENON_GLOBAL, packer->spy.handle, NULL));
    return packer;
}

TEST(threads_that_arrive_together_share_one_repacking) {
    prepare_product(CPU);
    spy_packer *packer = use_slow_packer();
    pthread_t threads[4];
    for (int i = 0; i < COUNT_OF(threads); i++) {
        threads[i] = start_thread(multiply, NULL);
    }
    AWAIT(arrivals == COUNT_OF(threads) && packer->prepares);
    usleep(10000);
    may_finish = true;
    for (int i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
    }
    EXPECT(packer->prepares == 1 && packer->calls_with_state == COUNT_OF(threads));
    tenon_op_free(product);
}

static int multiply_in_child(void *packer) {
    may_finish = true;
    multiply(NULL);
    leave_child(((spy_packer *)packer)->calls_with_state != 1);
}

TEST(a_child_does_not_wait_for_its_parents_repacking) {
    prepare_product(CPU);
    spy_packer *packer = use_slow_packer();
    pthread_t thread = start_thread(multiply, NULL);
    AWAIT(packer->prepares);
    EXPECT_EQ(in_child(multiply_in_child, packer), 0);
    may_finish = true;
    pthread_join(thread, NULL);
    tenon_op_free(product);
}

TEST(repacked_constants_serve_any_stream_and_outlive_the_work_on_it) {
    const testdev_control *device = load_testdev();
    spy_packer *packer = use_packer("mul", kDLExtDev);
    prepare_product(TESTDEV(0));
    EXPECT_VALUES(CALL(product, ones), 3, 4);
    ASSERT_OK(tenon_add_into(weights, weights, weights)); /* shows that the copy is what is read */
    tenon_tensor *x = MAKE(tenon_copy, ones);
    void *stream = NULL;
    ASSERT_OK(tenon_synchronize(TESTDEV(0)));
    ASSERT_OK(tenon_stream_create(TESTDEV(0), &stream));
    ASSERT_OK(tenon_set_stream(TESTDEV(0), stream, NULL));
    device->pause_stream(0, stream, true);
    ASSERT_OK(CALL_INTO(x, product, x));
    tenon_op_free(product);
    usleep(10000); /* time for the other stream to free the memory, if it may */
    device->pause_stream(0, stream, false);
    EXPECT_VALUES(x, 3, 4);
    EXPECT(packer->prepares == 1 && packer->unprepares == 1);
    tenon_release(x);
    ASSERT_OK(tenon_synchronize(TESTDEV(0)));
    ASSERT_OK(tenon_set_stream(TESTDEV(0), NULL, NULL));
    ASSERT_OK(tenon_stream_destroy(TESTDEV(0), stream));
}
