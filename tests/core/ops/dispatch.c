/* Which backend gets a call, and in what form. */
#include "core/harness/doubles.h"

static spy_backend spies[5];
static char order[16];

static tenon_status note_and_decline(void *ctx, const tenon_kernel_args *args) {
    (void)args;
    order[strlen(order)] = (char)('a' + ((spy_backend *)ctx - spies));
    return TENON_UNSUPPORTED;
}

static tenon_status register_five(const tenon_host *host) {
    const int32_t priorities[] = {0, 0, 0, 200, 300};
    for (int i = 0; i < COUNT_OF(spies); i++) {
        spies[i].kernel = note_and_decline;
        tenon_backend_def def = spy_backend_def(&spies[i], text_of("%c", 'a' + i), priorities[i]);
        ASSERT_OK(host->register_backend(&def, NULL));
    }
    return TENON_OK;
}

static const char *backends_asked(void) {
    memset(order, 0, sizeof order);
    EXPECT_VALUES(RESULT(tenon_neg, VECTOR(F32, 1)), -1);
    return order;
}

TEST(backends_are_asked_once_each_from_the_threads_down_to_the_priorities) {
    const tenon_plugin_def five = PLUGIN("five", register_five);
    setenv("TENON_PLUGIN_PATH", write_plugin("tenon-five.so", &five), 1);
    setenv("TENON_BACKEND", "c,d", 1);
    EXPECT_TEXT(backends_asked(), "cde");
    ASSERT_OK(tenon_set_backend(kDLCPU, TENON_GLOBAL, backend_named("b"), NULL));
    EXPECT_TEXT(backends_asked(), "bcde");
    ASSERT_OK(tenon_set_backend(kDLCPU, TENON_THREAD, backend_named("a"), NULL));
    EXPECT_TEXT(backends_asked(), "abcde");
    ASSERT_OK(tenon_set_backend(kDLCPU, TENON_THREAD, backend_named("b"), NULL));
    EXPECT_TEXT(backends_asked(), "bcde");
    ASSERT_OK(tenon_set_backend(kDLCPU, TENON_THREAD, backend_named("e"), NULL));
    EXPECT_TEXT(backends_asked(), "ebcd");
    ASSERT_OK(tenon_set_backend(kDLCPU, TENON_GLOBAL, NULL, NULL));
    EXPECT_TEXT(backends_asked(), "cde");
}

TEST(a_backend_takes_its_own_op_and_leaves_the_rest_even_after_earlier_calls) {
    tenon_tensor *x = VECTOR(F32, 2, 3);
    EXPECT_VALUES(RESULT(tenon_add, x, x), 4, 6);
    spy_backend *spy = add_backend("late", 200, "add");
    RESULT(tenon_add, x, x);
    EXPECT_VALUES(RESULT(tenon_mul, x, x), 4, 9);
    EXPECT_EQ(spy->calls, 1);
}

static void *add_on_this_thread(void *unused) {
    EXPECT_VALUES(RESULT(tenon_add, VECTOR(F32, 1), VECTOR(F32, 2)), 3);
    return unused;
}

TEST(a_threads_backend_is_not_used_by_other_threads) {
    spy_backend *spy = use_kernel(NULL, NULL);
    RESULT(tenon_add, VECTOR(F32, 1), VECTOR(F32, 2));
    on_thread(add_on_this_thread, NULL);
    EXPECT_EQ(spy->calls, 1);
}

TEST(a_decline_holds_for_one_call_only) {
    spy_backend *spy = add_backend("moody", 200, "add");
    for (int call = 1; call <= 4; call++) {
        spy->answer = call % 2 ? TENON_UNSUPPORTED : TENON_OK;
        tenon_tensor *sum = VECTOR(F32, 0);
        ASSERT_OK(tenon_add_into(VECTOR(F32, 1), VECTOR(F32, 2), sum));
        EXPECT_VALUES(sum, call % 2 ? 3 : 0);
        EXPECT_EQ(spy->calls, call);
    }
}

static tenon_status fail_with_no_message(void *ctx, const tenon_kernel_args *args) {
    (void)ctx, (void)args;
    return TENON_DEVICE;
}

TEST(an_error_is_not_passed_on_and_frees_the_result) {
    spy_allocator *allocator = use_allocator();
    spy_backend *spy = add_backend("broken", 200, NULL);
    spy->answer = TENON_DEVICE;
    REFUSED(TENON_DEVICE, "the spy says no", tenon_neg, VECTOR(F32, 1));
    spy->kernel = fail_with_no_message;
    REFUSED(TENON_DEVICE, "neg", tenon_neg, VECTOR(F32, 1));
    EXPECT(!strstr(tenon_last_error(), "the spy says no"));
    EXPECT(allocator->allocations == 2 && allocator->frees == 2);
}

TEST(when_all_decline_the_message_names_op_dtype_and_reason) {
    setenv("TENON_BACKEND", "^cpu", 1);
    add_backend("picky", 200, NULL)->answer = TENON_UNSUPPORTED;
    REFUSED(TENON_UNSUPPORTED, "neg", tenon_neg, VECTOR(F32, 1));
    EXPECT_CONTAINS(tenon_last_error(), "float32");
    EXPECT_CONTAINS(tenon_last_error(), "the spy says no");
}

TEST(a_backend_that_cannot_start_is_passed_over_unless_it_was_chosen) {
    spy_backend *spy = add_backend("absent", 200, NULL);
    spy->cannot_start = true;
    EXPECT_VALUES(RESULT(tenon_neg, VECTOR(F32, 1)), -1);
    tenon_tensor *out = NULL;
    tenon_status status = tenon_set_backend(kDLCPU, TENON_THREAD, spy->handle, NULL);
    status = status == TENON_OK ? tenon_neg(VECTOR(F32, 1), &out) : status;
    ASSERT_FAILS(status, TENON_DEVICE, "library is absent");
    EXPECT_EQ(spy->calls, 0);
}

TEST(a_backend_is_started_only_for_an_op_that_it_has) {
    spy_backend *spy = add_backend("blas", 200, "matmul");
    RESULT(tenon_neg, VECTOR(F32, 1));
    EXPECT_EQ(spy->starts, 0);
    RESULT(tenon_matmul, VECTOR(F32, 1), VECTOR(F32, 1));
    EXPECT(spy->starts > 0 && spy->calls == 1);
}

TEST(no_kernel_runs_for_an_empty_result) {
    spy_backend *spy = use_kernel(NULL, NULL);
    tenon_tensor *empty = iota(F32, SHAPE(0, 3));
    ASSERT_OK(tenon_add_into(empty, VECTOR(F32, 1, 2, 3), empty));
    EXPECT_SHAPE(RESULT(tenon_neg, empty), 0, 3);
    EXPECT_SHAPE(RESULT(tenon_max, empty, AXES(1), 0), 0);
    EXPECT_SHAPE(RESULT(tenon_matmul, empty, iota(F32, SHAPE(3, 2))), 0, 2);
    EXPECT_SHAPE(RESULT(tenon_softmax, empty, 0), 0, 3);
    EXPECT_EQ(spy->calls, 0);
}

static const char *seen;

static const char *layout_of(const DLTensor *view) {
    const char *text = view ? "[" : "[none";
    for (int32_t axis = 0; view && axis < view->ndim; axis++) {
        int64_t size = view->shape[axis];
        text = text_of("%s%s%d", text, axis ? " " : "", (int)size);
        text = size > 1 ? text_of("%s/%d", text, (int)view->strides[axis]) : text;
    }
    return text_of("%s]", text);
}

/* Writes each operand as [size/stride ...]. */
static tenon_status describe_call(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    EXPECT(args->struct_size == sizeof *args && args->output_count == 1 && !args->program);
    EXPECT(args->threads == tenon_get_threads() && !args->stream);
    seen = args->op;
    for (int32_t i = 0; i < args->input_count; i++) {
        seen = text_of("%s %s", seen, layout_of(args->inputs[i]));
    }
    seen = text_of("%s = %s flat %d", seen, layout_of(args->outputs[0]), (int)args->flat_count);
    int64_t axis = 0;
    if (strcmp(args->op, "take") == 0 || strcmp(args->op, "concat") == 0) {
        EXPECT(tenon_host_services()->attr_int(args->attrs, "axis", &axis));
        seen = text_of("%s axis %d", seen, (int)axis);
    }
    return TENON_OK;
}

TEST(kernels_get_their_operands_in_the_promised_forms) {
    use_kernel(NULL, describe_call);
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 5, NULL));
    tenon_tensor *x = iota(F32, SHAPE(2, 3)), *row = VECTOR(F32, 1, 2, 3);
    RESULT(tenon_add, x, x);
    EXPECT_TEXT(seen, "add [2/3 3/1] [2/3 3/1] = [2/3 3/1] flat 6");
    RESULT(tenon_neg, TRANSPOSED(x));
    EXPECT_TEXT(seen, "neg [3/1 2/3] = [3/1 2/3] flat 6");
    RESULT(tenon_clamp, x, row, SCALAR(F32, 1));
    EXPECT_TEXT(seen, "clamp [2/3 3/1] [2/0 3/1] [2/0 3/0] = [2/3 3/1] flat 0");
    RESULT(tenon_copy, TRANSPOSED(x));
    EXPECT_TEXT(seen, "copy [3/1 2/3] = [3/2 2/1] flat 0");
    RESULT(tenon_fill, SCALAR(F32, 1), CPU, SHAPE(2));
    EXPECT_TEXT(seen, "fill [2/0] = [2/1] flat 0");
    RESULT(tenon_sum, x, AXES(0), 0);
    EXPECT_CONTAINS(seen, "sum [2/3 3/1] = [1 3/1]");
    RESULT(tenon_softmax, x, 0);
    EXPECT_CONTAINS(seen, "softmax [3/1 2/3] = [3/1 2/3]");
    RESULT(tenon_layer_norm, x, NULL, row, 1e-5);
    EXPECT_CONTAINS(seen, "layer_norm [2/3 3/1] [none] [3/1] = [2/3 3/1]");
    RESULT(tenon_matmul, row, iota(F32, SHAPE(4, 3, 2)));
    EXPECT_CONTAINS(seen, "matmul [4/0 1 3/1] [4/6 3/2 2/1] = [4/2 1 2/1]");
    RESULT(tenon_take, x, VECTOR(I32, 0), -1);
    EXPECT_CONTAINS(seen, "axis 1");
    RESULT(tenon_concat, TENSORS(x, x), -2);
    EXPECT_CONTAINS(seen, "axis 0");
}

static tenon_status subtract_by_other_ops(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const tenon_host *host = tenon_host_services();
    const tenon_op *neg = NULL, *add = NULL;
    tenon_tensor *a = MAKE(host->wrap, args->inputs[0], 0, BORROW), *negated = NULL;
    tenon_tensor *b = MAKE(host->wrap, args->inputs[1], 0, BORROW);
    tenon_tensor *dst = MAKE(host->wrap, args->outputs[0], 0, BORROW);
    ASSERT_OK(host->find_op("neg", &neg));
    ASSERT_OK(host->find_op("add", &add));
    ASSERT_OK(host->call(neg, TENSORS(b), NULL, &negated, 1));
    EXPECT_EQ(host->dltensor(negated)->ndim, args->outputs[0]->ndim);
    tenon_status status = host->call_into(add, TENSORS(a, negated), NULL, &dst, 1);
    host->release(a), host->release(b), host->release(dst), host->release(negated);
    return status;
}

TEST(a_kernel_can_be_built_from_other_ops) {
    spy_backend *spy = use_kernel("sub", subtract_by_other_ops);
    EXPECT_VALUES(RESULT(tenon_sub, iota(F32, SHAPE(2, 2)), VECTOR(F32, 1, 5)), -1, -4, 1, -2);
    EXPECT_EQ(spy->calls, 1);
}
