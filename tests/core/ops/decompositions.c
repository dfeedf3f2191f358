/* Ops that run as other ops where no backend takes them, and plugins' ops in expressions. */
#include "core/harness/own_ops.h"

#include <math.h>

TEST(a_decomposition_runs_after_every_backend_has_declined) {
    const tenon_op *axpy = define_axpy();
    spy_backend *first = add_backend("first", 200, "acme.axpy");
    spy_backend *last = add_backend("last", 1, "acme.axpy");
    first->answer = TENON_UNSUPPORTED;
    tenon_tensor *x = VECTOR(F32, 1, 2), *y = VECTOR(F32, 10, 20);
    ASSERT_OK(CALL_INTO(y, axpy, x, y));
    EXPECT_VALUES(y, 10, 20); /* the last backend took it, and writes nothing */
    last->answer = TENON_UNSUPPORTED;
    tenon_fail(TENON_INVALID, "an older message");
    ASSERT_OK(CALL_INTO(y, axpy, x, y));
    EXPECT_VALUES(y, 12, 24);
    EXPECT_TEXT(tenon_last_error(), "an older message");
    last->answer = TENON_DEVICE;
    CALL_REFUSED(TENON_DEVICE, "the spy says no", axpy, x, y);
    EXPECT(first->calls == 3 && last->calls == 3 && tenon_op_describe(axpy)->has_decomposition);
}

TEST(an_earlier_backend_that_has_only_the_parts_does_not_force_the_decomposition) {
    const tenon_op *axpy = define_axpy();
    spy_backend *parts = use_kernel("mul", NULL), *whole = add_backend("whole", 1, "acme.axpy");
    tenon_op *fused = expression_of("acme.axpy(a, a) + a", 1);
    tenon_tensor *x = VECTOR(F32, 1, 2);
    CALL(axpy, x, x), CALL(fused, x);
    EXPECT(parts->calls == 0 && whole->calls == 2);
    tenon_op_free(fused);
}

TEST_EACH(a_strict_decomposition_uses_only_the_chosen_backends, 2) {
    setenv("TENON_STRICT", "1", 1);
    setenv("TENON_BACKEND", _i ? "cpu" : "chosen", 1);
    add_backend("chosen", 1, "add");
    spy_backend *whole = add_backend("whole", 200, "acme.axpy");
    const tenon_op *axpy = define_axpy();
    tenon_tensor *x = VECTOR(F32, 1, 2);
    if (_i) {
        EXPECT_VALUES(CALL(axpy, x, x), 3, 6);
    } else {
        CALL_REFUSED(TENON_UNSUPPORTED, "acme.axpy: mul: no backend runs it for the dtype float32",
                     axpy, x, x);
    }
    EXPECT_EQ(whole->calls, 0);
}

TEST(a_decomposition_gets_any_strides_and_the_callers_attributes_and_allocator) {
    const tenon_op *axpy = define_axpy();
    spy_allocator *arena = use_allocator();
    tenon_tensor *x = iota(I32, SHAPE(2, 2));
    tenon_attrs *attrs = empty_attrs();
    ASSERT_OK(tenon_attrs_set_int(attrs, "scale", 10));
    EXPECT_VALUES(RESULT(call_one, axpy, TENSORS(TRANSPOSED(x), VECTOR(I32, 1, 2)), attrs), 1, 22,
                  11, 32);
    EXPECT(arena->allocations == 2 && arena->frees == 1);
    ASSERT_OK(CALL_INTO(x, axpy, x, TRANSPOSED(x)));
    EXPECT_VALUES(x, 0, 4, 5, 9);
}

TEST(the_trace_shows_a_decomposition_and_then_its_steps) {
    setenv("TENON_LOG", "trace", 1);
    const tenon_op *axpy = define_axpy();
    start_capture();
    CALL(axpy, VECTOR(F32, 1), VECTOR(F32, 1));
    const char *rest = strstr(end_capture(), "acme.axpy float32 (1,) on cpu: runs as its decomp");
    EXPECT_CONTAINS(rest, "mul float32");
}

TEST_EACH(a_plugins_op_stands_in_an_expression, 2) {
    enum { MANY = 100000 };
    load_testdev();
    define_axpy();
    DLDevice device = _i ? TESTDEV(1) : CPU;
    tenon_op *fused = expression_of("acme.axpy(a * a, acme.axpy(3, b)) + acme.axpy(1, 2)", 2);
    tenon_tensor *x = RESULT(tenon_copy_to, VECTOR(F32, 1, 2, 3), device);
    EXPECT_VALUES(CALL(fused, x, x), 13, 20, 31);
    ASSERT_OK(CALL_INTO(x, fused, x, SCALAR(F32, 1)));
    EXPECT_VALUES(x, 13, 19, 29);
    tenon_tensor *many = CALL(fused, iota(I64, SHAPE(MANY)), SCALAR(I64, 0));
    for (int64_t i = 0; i < MANY; i += 997) {
        EXPECT_EQ(value_at(many, i), 2 * i * i + 10);
    }
    tenon_op_free(fused);
}

static tenon_status take_program(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    EXPECT_TEXT(args->op, "expression");
    EXPECT_TEXT(args->program->nodes[args->program->node_count - 1].op, "acme.axpy");
    return TENON_OK;
}

TEST(a_backend_gets_a_program_with_a_plugins_op_only_if_it_has_that_op) {
    define_axpy();
    tenon_op *fused = expression_of("acme.axpy(a + a, a)", 1);
    spy_backend *ignorant = use_kernel("expression", take_program);
    EXPECT_VALUES(CALL(fused, VECTOR(F32, 1, 2)), 5, 10);
    spy_backend *knowing = use_kernel(NULL, take_program);
    CALL(fused, VECTOR(F32, 1, 2));
    EXPECT(ignorant->calls == 0 && knowing->calls == 1);
    tenon_op_free(fused);
}

TEST(an_op_that_an_expression_cannot_call_is_refused_with_the_reason) {
    DEFINE_OP(.name = "acme.needy", TAKES(1),
              WITH_ATTRS({"size", TENON_ATTR_INT, TENON_REQUIRED, NULL}));
    DEFINE_OP(.name = "acme.four", TAKES(4));
    DEFINE_OP(.name = "acme.real", TAKES(1), .dtypes = TENON_FLOATS);
    define_front();
    const char *const cases[][2] = {
        {"acme.needy(a)", "needs an attribute"},
        {"acme.four(a, a, a, a)", "more than 3 inputs"},
        {"acme.front(a, a)", "\"acme.front\" is no plain elementwise op"},
        {"acme.rael(a)", "did you mean \"acme.real\""},
        {"acme.real(a, a)", "takes 1 argument"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        REFUSED(TENON_INVALID, cases[i][1], tenon_compile, cases[i][0], (const char *[]){"a"}, 1);
    }
    tenon_op *fused = expression_of("a + acme.real(a)", 1);
    CALL_REFUSED(TENON_INVALID, "column 5: acme.real: does not take", fused, VECTOR(I32, 1));
    CALL_REFUSED(TENON_UNSUPPORTED, "acme.real: no backend", fused, VECTOR(F32, 1));
    tenon_op_free(fused);
}

static tenon_status call_next(void *next, const tenon_op_args *args) {
    return HOST_TABLE->apply(next, args->inputs, args->input_count, NULL, 0, args->outputs);
}

TEST(decompositions_nest_and_a_circle_of_them_ends) {
    define_axpy();
    DEFINE_OP(.name = "acme.two", TAKES(2), .ctx = "acme.axpy", .decompose = call_next);
    DEFINE_OP(.name = "acme.three", TAKES(2), .ctx = "acme.two", .decompose = call_next);
    const tenon_op *four =
        DEFINE_OP(.name = "acme.four", TAKES(2), .ctx = "acme.three", .decompose = call_next);
    const tenon_op *hen =
        DEFINE_OP(.name = "acme.hen", TAKES(1), .ctx = "acme.egg", .decompose = call_next);
    DEFINE_OP(.name = "acme.egg", TAKES(1), .ctx = "acme.hen", .decompose = call_next);
    tenon_tensor *x = VECTOR(F64, 1, 2);
    CALL_REFUSED(TENON_UNSUPPORTED, "nested past the limit", hen, x);
    EXPECT_CONTAINS(tenon_last_error(), "acme.hen: acme.egg: acme.hen");
    EXPECT_VALUES(CALL(four, x, x), 3, 6);
}

static tenon_status misbehave(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    EXPECT(args->input_count == 2 && args->inputs[1] == NULL);
    switch (element_count(args->inputs[0])) {
    case 1:
        return TENON_DEVICE;
    case 2:
        return tenon_neg(args->inputs[0], args->outputs);
    default:
        return tenon_neg_into(args->inputs[0], (tenon_tensor *)args->inputs[0]);
    }
}

TEST(a_decomposition_that_breaks_its_contract_fails_the_call_and_leaks_nothing) {
    spy_allocator *spy = use_allocator();
    const tenon_op *op = DEFINE_OP(.name = "acme.odd", .min_inputs = 1, .max_inputs = 2,
                                   .inputs = "x, more", .infer = infer_like_first,
                                   WITH_ROLES(TENON_ROLE_OWN, TENON_ROLE_OWN | TENON_ROLE_OPTIONAL),
                                   .decompose = misbehave);
    CALL_REFUSED(TENON_DEVICE, "acme.odd: it gave no reason", op, iota(F32, SHAPE(1)));
    CALL_REFUSED(TENON_INVALID, "replaced output 0", op, iota(F32, SHAPE(2)));
    CALL_REFUSED(TENON_INVALID, "read-only", op, iota(F32, SHAPE(3)));
    EXPECT(spy->allocations == 4 && spy->frees == 4);
}

TEST(a_decomposition_on_a_device_queues_its_steps_and_keeps_the_operands_alive) {
    const testdev_control *device = load_testdev();
    const tenon_op *axpy = define_axpy();
    tenon_tensor *x = RESULT(tenon_copy_to, VECTOR(F32, 1, 2), TESTDEV(0));
    atomic_int releases = 0;
    tenon_tensor *lent = MAKE(tenon_wrap, tenon_dltensor(x), 0, counted_hold(&releases));
    device->pause(true);
    tenon_tensor *scaled = CALL(axpy, lent, SCALAR(F32, 5));
    tenon_tensor *shifted = CALL(axpy, SCALAR(F32, 5), lent);
    ASSERT_OK(CALL_INTO(x, axpy, SCALAR(F32, 5), SCALAR(F32, 1)));
    tenon_release(lent);
    EXPECT_EQ(releases, 0);
    device->pause(false);
    ASSERT_OK(tenon_synchronize(TESTDEV(0)));
    EXPECT_EQ(releases, 1);
    EXPECT_VALUES(scaled, 7, 9);
    EXPECT_VALUES(shifted, 11, 12);
    EXPECT_VALUES(x, 11, 11);
    REFUSED(TENON_UNSUPPORTED, "log_softmax: max: no backend runs it for the dtype float32 on test",
            tenon_log_softmax, x, 0);
}

/* `x` is (3, 4, 5), in float64. */
static double log_softmax_at(const tenon_tensor *x, int32_t axis, int64_t position) {
    const int64_t sizes[] = {3, 4, 5}, steps[] = {20, 5, 1};
    int64_t first = position - position / steps[axis] % sizes[axis] * steps[axis];
    long double total = 0;
    for (int64_t i = 0; i < sizes[axis]; i++) {
        total += exp(value_at(x, first + i * steps[axis]) - value_at(x, position));
    }
    return -log((double)total);
}

TEST_EACH(log_softmax_is_right_along_any_axis_and_in_place, 4) {
    const DLDataType dtype = ((DLDataType[]){F16, BF16, F32, F64})[_i];
    const double tolerance = ((double[]){0x1.1p-11, 0x1.1p-8, 0x1p-21, 0x1p-48})[_i];
    uint64_t seed = 5;
    tenon_tensor *values = iota(F64, SHAPE(5, 4, 3));
    for (int64_t i = 0; i < 60; i++) { /* large enough for a plain exp() to overflow in float32 */
        *(double *)address_at(values, i) = 100 + (double)(next_random(&seed) % 1000) / 100;
    }
    for (int32_t axis = -3; axis < 3; axis++) {
        tenon_tensor *x = TRANSPOSED(RESULT(tenon_cast, values, dtype));
        tenon_tensor *exact = RESULT(tenon_cast, x, F64);
        tenon_tensor *result = RESULT(tenon_log_softmax, x, axis);
        EXPECT_DTYPE(result, dtype);
        ASSERT_OK(tenon_log_softmax_into(x, axis, x));
        tenon_tensor *found = RESULT(tenon_cast, result, F64), *over = RESULT(tenon_cast, x, F64);
        for (int64_t i = 0; i < 60; i++) {
            double expected = log_softmax_at(exact, (axis + 3) % 3, i);
            EXPECT(fabs(value_at(found, i) - expected) <= tolerance * fmax(1, -expected));
            EXPECT(fabs(value_at(over, i) - expected) <= tolerance * fmax(1, -expected));
        }
    }
}

TEST(log_softmax_keeps_masked_entries_and_refuses_what_it_cannot_take) {
    EXPECT_VALUES(RESULT(tenon_log_softmax, VECTOR(F32, -INFINITY, 3, -1e30), 0), -INFINITY, 0,
                  (float)-1e30);
    EXPECT_SHAPE(RESULT(tenon_log_softmax, iota(F32, SHAPE(2, 0)), 1), 2, 0);
    REFUSED(TENON_INVALID, "axis", tenon_log_softmax, VECTOR(F32, 1), 1);
    REFUSED(TENON_INVALID, "int32", tenon_log_softmax, VECTOR(I32, 1), 0);
}

TEST(apply_names_what_is_wrong_with_its_arguments) {
    tenon_tensor *x = VECTOR(F32, 1), *result = NULL;
    ASSERT_FAILS(HOST_TABLE->apply("neg", TENSORS(x), NULL, 0, NULL), TENON_INVALID, "NULL");
    ASSERT_FAILS(HOST_TABLE->apply("nag", TENSORS(x), NULL, 0, &result), TENON_NOT_FOUND, "neg");
    ASSERT_FAILS(HOST_TABLE->apply("neg", TENSORS(x), NULL, 1, &result), TENON_INVALID, "array");
    EXPECT(result == NULL);
}

static tenon_kernel all_but_silu(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    void *unused = NULL;
    tenon_kernel kernel = HOST_TABLE->find_kernel(backend_named("cpu"), op, dtype, &unused);
    EXPECT(unused == NULL);
    return strcmp(op, "silu") == 0 ? NULL : kernel;
}

TEST_EACH(silu_runs_on_a_backend_that_has_only_its_parts, 2) {
    setenv("TENON_STRICT", "1", 1);
    setenv("TENON_BACKEND", "older", 1);
    const tenon_backend_def older = {sizeof older, "older", kDLCPU, .lookup = all_but_silu};
    ASSERT_OK(tenon_register_backend(&older, NULL));
    tenon_tensor *x = RESULT(tenon_cast, VECTOR(F64, -INFINITY, 0, INFINITY, 2), _i ? F16 : F64);
    ASSERT_OK(tenon_silu_into(x, x));
    x = RESULT(tenon_cast, x, F64);
    EXPECT_VALUES(RESULT(tenon_slice, x, 0, 0, 3, 1), 0, 0, INFINITY);
    EXPECT(fabs(value_at(x, 3) - 2 / (1 + exp(-2))) <= (_i ? 0x1p-11 : 0x1p-50));
}
