/* What a descriptor can say of an op's inputs, attributes and results, and what it may not. */
#include "core/harness/own_ops.h"

#define F8 ((DLDataType){kDLFloat8_e5m2, 8, 1})
#define OPAQUE ((DLDataType){kDLOpaqueHandle, 64, 1})
#define OPTIONAL(role) ((role) | TENON_ROLE_OPTIONAL)

static DLDataType asked_dtype;
static struct {
    int32_t input_count;
    uint32_t absent; /* a bit for each of the first 32 inputs that is NULL */
    int64_t flat_count;
    int calls;
} seen;

static void note_inputs(const DLTensor *const *inputs, int32_t count) {
    seen.input_count = count;
    seen.absent = 0;
    for (int32_t i = 0; i < count && i < 32; i++) {
        seen.absent |= (uint32_t)!inputs[i] << i;
    }
}

static tenon_status note_call(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    note_inputs(args->inputs, args->input_count);
    seen.flat_count = args->flat_count;
    seen.calls++;
    return TENON_OK;
}

static tenon_kernel note_lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    asked_dtype = dtype;
    return strncmp(op, "acme.", 5) == 0 ? note_call : NULL;
}

static void add_noting_backend(int64_t in_place) {
    const tenon_backend_def def = {sizeof def,          "acme", kDLCPU, 200, .lookup = note_lookup,
                                   .in_place = in_place};
    ASSERT_OK(tenon_register_backend(&def, NULL));
}

TEST(each_input_is_checked_by_its_role_and_the_first_with_values_chooses_the_kernel) {
    add_noting_backend(0);
    const tenon_op *op =
        DEFINE_OP(.name = "acme.roles", TAKES(5), .inputs = "mask, at, a, own, b",
                  WITH_ROLES(TENON_ROLE_CONDITION, TENON_ROLE_INDEX, TENON_ROLE_SHARED,
                             TENON_ROLE_OWN, TENON_ROLE_SHARED));
    tenon_tensor *mask = VECTOR(BOOL, 1), *at = VECTOR(U8, 0), *x = VECTOR(F64, 1, 2);
    EXPECT_DTYPE(CALL(op, mask, at, x, at, x), F64);
    EXPECT(same_dtype(asked_dtype, F64));
    CALL_REFUSED(TENON_INVALID, "must be bool", op, at, at, x, x, x);
    CALL_REFUSED(TENON_INVALID, "must be integers", op, mask, mask, x, x, x);
    CALL_REFUSED(TENON_INVALID, "float64 and uint8 differ", op, mask, at, x, x, at);
    CALL_REFUSED(TENON_INVALID, "input 3 is NULL", op, mask, at, x, NULL, x);
    EXPECT_EQ(seen.calls, 1);
}

TEST(inputs_past_the_named_ones_have_the_last_role) {
    add_noting_backend(0);
    const tenon_op *all = DEFINE_OP(.name = "acme.all", TAKES(2), .inputs = "masks",
                                    WITH_ROLES(TENON_ROLE_CONDITION));
    tenon_tensor *mask = VECTOR(BOOL, 1), *x = VECTOR(F32, 1);
    EXPECT_DTYPE(CALL(all, mask, mask), BOOL);
    CALL_REFUSED(TENON_INVALID, "must be bool", all, mask, x);

    const tenon_op *any = DEFINE_OP(.name = "acme.any", .min_inputs = 1, .max_inputs = INT32_MAX,
                                    .infer = infer_like_first);
    const tenon_tensor *many[100];
    for (int i = 0; i < COUNT_OF(many); i++) {
        many[i] = i % 2 ? mask : x;
    }
    EXPECT_DTYPE(RESULT(call_one, any, many, COUNT_OF(many), NULL), F32);
    EXPECT_EQ(seen.input_count, COUNT_OF(many));
    EXPECT_TEXT(tenon_op_describe(any)->inputs, "x0");
}

static tenon_status infer_noting(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                                 const tenon_attrs *attrs, tenon_result *results) {
    (void)attrs;
    note_inputs(inputs, input_count);
    *(uint32_t *)ctx = seen.absent;
    *results = (tenon_result){I32, 1, {2}};
    return TENON_OK;
}

TEST(an_optional_input_that_is_left_out_reaches_the_rule_and_the_kernel_as_null) {
    add_noting_backend(0);
    uint32_t absent_in_rule = 0;
    const tenon_op *op =
        DEFINE_OP(.name = "acme.some", .max_inputs = 3, .inputs = "a, b, c",
                  WITH_ROLES(OPTIONAL(TENON_ROLE_SHARED), OPTIONAL(TENON_ROLE_INDEX),
                             OPTIONAL(TENON_ROLE_SHARED)),
                  .ctx = &absent_in_rule, .infer = infer_noting);
    tenon_tensor *x = VECTOR(F32, 1);
    RESULT(call_one, op, NULL, 0, NULL);
    EXPECT(seen.input_count == 3 && seen.absent == 7 && absent_in_rule == 7);
    EXPECT(same_dtype(asked_dtype, I32)); /* the result's */
    CALL(op, x);
    EXPECT(seen.input_count == 3 && seen.absent == 6 && absent_in_rule == 6);
    ASSERT_OK(CALL_INTO(VECTOR(I32, 0, 0), op, NULL, NULL, VECTOR(F64, 1)));
    EXPECT(seen.absent == 3 && absent_in_rule == 3 && same_dtype(asked_dtype, F64));
    CALL_REFUSED(TENON_INVALID, "must be integers", op, NULL, x);
    CALL_REFUSED(TENON_INVALID, "differ", op, x, NULL, VECTOR(F64, 1));

    const tenon_op *gap =
        DEFINE_OP(.name = "acme.gap", .max_inputs = 3, .inputs = "a, b, c",
                  WITH_ROLES(TENON_ROLE_OWN, OPTIONAL(TENON_ROLE_OWN), TENON_ROLE_OWN),
                  .ctx = &absent_in_rule, .infer = infer_noting);
    CALL_REFUSED(TENON_INVALID, "input 2 is NULL", gap, x);
    RESULT(call_one, gap, NULL, 0, NULL);
    EXPECT_EQ(seen.input_count, 0);
}

TEST_EACH(a_set_of_dtypes_admits_its_groups_and_what_the_core_does_not_know, 5) {
    add_noting_backend(0);
    const DLDataType members[] = {BOOL, I32, U8, BF16, C64};
    const tenon_op *op = DEFINE_OP(.name = "acme.picky", TAKES(1), .dtypes = 1U << _i);
    for (int i = 0; i < COUNT_OF(members); i++) {
        tenon_tensor *x = iota(members[i], SHAPE(2));
        ASSERT_FAILS(CALL_INTO(x, op, x), i == _i ? TENON_OK : TENON_INVALID, "does not take");
    }
    EXPECT_DTYPE(CALL(op, iota(F8, SHAPE(2))), F8);
    CALL_REFUSED(TENON_UNSUPPORTED, "opaque", op, iota(OPAQUE, SHAPE(2)));
    EXPECT_DTYPE(CALL(DEFINE_OP(.name = "acme.easy", TAKES(1)), iota(OPAQUE, SHAPE(2))), OPAQUE);
}

TEST(with_a_set_of_dtypes_and_no_roles_the_inputs_of_any_op_share_one) {
    add_noting_backend(0);
    const tenon_op *op =
        DEFINE_OP(.name = "acme.pair", TAKES(2), .dtypes = TENON_FLOATS, .infer = infer_like_first);
    tenon_tensor *x = VECTOR(F32, 1), *whole = VECTOR(I32, 1);
    EXPECT_DTYPE(CALL(op, x, x), F32);
    CALL_REFUSED(TENON_INVALID, "differ", op, x, VECTOR(F64, 1));
    CALL_REFUSED(TENON_INVALID, "does not take", op, whole, whole);
}

TEST(a_result_rule_gives_one_dtype_on_every_path) {
    add_noting_backend(0);
    const struct {
        tenon_result_rule rule;
        DLDataType input, result;
    } cases[] = {{TENON_RESULT_SAME, C64, C64},
                 {TENON_RESULT_BOOL, F64, BOOL},
                 {TENON_RESULT_REAL, C128, F64},
                 {TENON_RESULT_REAL, I32, I32}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const tenon_op *op =
            DEFINE_OP(.name = text_of("acme.rule%d", i), TAKES(2), .result = cases[i].rule);
        tenon_op *fused = expression_of(text_of("acme.rule%d(a, a)", i), 1);
        tenon_tensor *x = iota(cases[i].input, SHAPE(2, 2));
        EXPECT_DTYPE(CALL(op, x, x), cases[i].result);
        EXPECT_DTYPE(CALL(op, x, SCALAR(cases[i].input, 1)), cases[i].result);
        EXPECT_DTYPE(CALL(op, x, TRANSPOSED(x)), cases[i].result);
        EXPECT_DTYPE(CALL(fused, x), cases[i].result);
        ASSERT_OK(CALL_INTO(iota(cases[i].result, SHAPE(2, 2)), op, x, x));
        ASSERT_FAILS(CALL_INTO(iota(U8, SHAPE(2, 2)), op, x, x), TENON_INVALID, "dtype");
        tenon_op_free(fused);
    }
}

static int64_t expected_count = 7;
static int default_readings;

static void expect_defaults(const tenon_attrs *attrs) {
    const tenon_host *host = HOST_TABLE;
    int64_t count = 0, flag = 0;
    double scale = 0;
    tenon_ints list = {0}, none = {1, NULL};
    DLDataType dtype;
    DLDevice device;
    const char *label = NULL;
    EXPECT(host->attr_int(attrs, "count", &count) && count == expected_count);
    EXPECT(host->attr_float(attrs, "scale", &scale) && scale == 0.25);
    EXPECT(host->attr_int(attrs, "flag", &flag) && flag == 1);
    EXPECT(host->attr_ints(attrs, "list", &list.count, &list.values) && list.count == 2);
    EXPECT(list.values[0] == 3 && list.values[1] == 4);
    EXPECT(host->attr_ints(attrs, "none", &none.count, &none.values) && !none.count && none.values);
    EXPECT(host->attr_dtype(attrs, "dtype", &dtype) && same_dtype(dtype, BF16));
    EXPECT(host->attr_device(attrs, "device", &device) && device.device_id == 2);
    EXPECT(host->attr_text(attrs, "label", &label) && strcmp(label, "plain") == 0);
    EXPECT(!host->attr_int(attrs, "unset", &count));
    default_readings++;
}

static tenon_status infer_with_defaults(void *ctx, const DLTensor *const *inputs, int32_t count,
                                        const tenon_attrs *attrs, tenon_result *results) {
    expect_defaults(attrs);
    return infer_like_first(ctx, inputs, count, attrs, results);
}

static tenon_status decline_with_defaults(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    expect_defaults(args->attrs);
    return TENON_UNSUPPORTED;
}

static tenon_status decompose_with_defaults(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    expect_defaults(args->attrs);
    return TENON_OK;
}

TEST_EACH(defaults_of_every_kind_are_copied_and_reach_every_callback, 2) {
    bool has_rule = _i;
    char label[] = "plain", name[] = "label";
    int64_t list[] = {3, 4};
    const tenon_op *op =
        DEFINE_OP(.name = "acme.full", TAKES(1),
                  WITH_ATTRS(
                      {"count", TENON_ATTR_INT, 0, NULL}, {"scale", TENON_ATTR_FLOAT, 0, NULL},
                      {"flag", TENON_ATTR_BOOL, 0, NULL}, {"list", TENON_ATTR_INTS, 0, NULL},
                      {"none", TENON_ATTR_INTS, 0, NULL}, {"dtype", TENON_ATTR_DTYPE, 0, NULL},
                      {"device", TENON_ATTR_DEVICE, 0, NULL}, {name, TENON_ATTR_TEXT, 0, NULL},
                      {"unset", TENON_ATTR_INT, 0, NULL}),
                  WITH_DEFAULTS({"count", TENON_ATTR_INT, {.integer = 7}},
                                {"scale", TENON_ATTR_FLOAT, {.real = 0.25}},
                                {"flag", TENON_ATTR_BOOL, {.integer = 1}},
                                {"list", TENON_ATTR_INTS, {.list = {2, list}}},
                                {"none", TENON_ATTR_INTS, {.list = {0, NULL}}},
                                {"dtype", TENON_ATTR_DTYPE, {.dtype = BF16}},
                                {"device", TENON_ATTR_DEVICE, {.device = TESTDEV(2)}},
                                {name, TENON_ATTR_TEXT, {.text = label}}),
                  .infer = has_rule ? infer_with_defaults : NULL,
                  .decompose = decompose_with_defaults);
    label[0] = name[0] = '?';
    list[1] = 0;
    use_kernel("acme.full", decline_with_defaults);
    tenon_tensor *x = iota(F32, SHAPE(2, 2));
    tenon_op *wrapped = has_rule ? NULL : expression_of("acme.full(a)", 1);
    ASSERT_OK(has_rule ? tenon_prepare(op, NULL, 0, NULL, &wrapped) : TENON_OK);
    CALL(op, x), CALL(op, TRANSPOSED(x)), CALL(wrapped, x);
    ASSERT_OK(CALL_INTO(x, op, x));

    tenon_attrs *attrs = empty_attrs();
    ASSERT_OK(tenon_attrs_set_int(attrs, "count", expected_count = 9));
    RESULT(call_one, op, TENSORS(x), attrs), RESULT(call_one, op, TENSORS(TRANSPOSED(x)), attrs);
    EXPECT_EQ(default_readings, 6 * (2 + has_rule));
    EXPECT_EQ(tenon_op_describe(op)->default_count, 8);
    EXPECT_TEXT(tenon_op_describe(op)->defaults[7].value.text, "plain");
    tenon_op_free(wrapped);
}

TEST(an_empty_list_of_axes_reduces_none_however_it_is_given) {
    tenon_tensor *sum = NULL;
    const tenon_attr none = {"axis", TENON_ATTR_INTS, {.list = {0, NULL}}};
    ASSERT_OK(HOST_TABLE->apply("sum", TENSORS(VECTOR(F32, 1, 2)), &none, 1, &sum));
    EXPECT_VALUES(keep(sum), 1, 2);
}

static tenon_status infer_from_attrs(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                                     const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)inputs, (void)input_count;
    tenon_ints shape = {0};
    EXPECT(HOST_TABLE->attr_dtype(attrs, "dtype", &results->dtype));
    EXPECT(HOST_TABLE->attr_ints(attrs, "shape", &shape.count, &shape.values));
    EXPECT(HOST_TABLE->broadcast_shape(results, shape.count, shape.values));
    return TENON_OK;
}

static tenon_status fill_with_sevens(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    tenon_tensor *seven = SCALAR(tenon_dltensor(args->outputs[0])->dtype, 7);
    EXPECT_EQ(args->device.device_type, tenon_dltensor(args->outputs[0])->device.device_type);
    return HOST_TABLE->apply("fill", TENSORS(seven), NULL, 0, args->outputs);
}

static const tenon_op *define_sevens(tenon_op_flags flags) {
    return DEFINE_OP(.name = "acme.sevens", .flags = flags, .dtypes = TENON_ALL_DTYPES,
                     WITH_ATTRS({"device", TENON_ATTR_DEVICE, TENON_OPTIONAL, NULL},
                                {"dtype", TENON_ATTR_DTYPE, TENON_IMPLIED, NULL},
                                {"shape", TENON_ATTR_INTS, TENON_IMPLIED, NULL}),
                     WITH_DEFAULTS({"dtype", TENON_ATTR_DTYPE, {.dtype = F32}}),
                     .infer = infer_from_attrs, .decompose = fill_with_sevens);
}

TEST_EACH(an_op_with_no_input_takes_implied_attributes_from_its_destination, 2) {
    const tenon_op *op = define_sevens(_i ? TENON_OP_BROADCASTS : 0);
    EXPECT_EQ(tenon_op_describe(op)->kind, _i ? TENON_OP_ELEMENTWISE : TENON_OP_SHAPED);
    tenon_tensor *dst = iota(I64, SHAPE(1, 2));
    REFUSED(TENON_INVALID, "needs the attribute \"shape\"", call_one, op, NULL, 0, NULL);
    ASSERT_OK(tenon_call_into(op, NULL, 0, NULL, &dst, 1));
    EXPECT_VALUES(dst, 7, 7);

    tenon_attrs *attrs = empty_attrs();
    ASSERT_OK(tenon_attrs_set_ints(attrs, "shape", SHAPE(3)));
    tenon_tensor *made = RESULT(call_one, op, NULL, 0, attrs);
    EXPECT_VALUES(made, 7, 7, 7);
    EXPECT_DTYPE(made, F32);
    ASSERT_FAILS(tenon_call_into(op, NULL, 0, attrs, &dst, 1), TENON_INVALID, "shape (3,)");
    ASSERT_OK(tenon_attrs_set_dtype(attrs, "dtype", OPAQUE));
    REFUSED(TENON_UNSUPPORTED, "opaque", call_one, op, NULL, 0, attrs);
    CALL_REFUSED(TENON_INVALID, "got 1 inputs", op, dst);
}

TEST_EACH(an_op_with_no_input_runs_on_the_default_device_unless_it_is_placed, 2) {
    bool is_placed = _i;
    setenv("TENON_PLUGIN_PATH", TESTDEV_PATH, 1);
    setenv("TENON_DEVICE", "testdev:1", 1);
    const tenon_op *op = define_sevens(is_placed ? TENON_OP_PLACED : 0);
    tenon_attrs *attrs = empty_attrs();
    ASSERT_OK(tenon_attrs_set_ints(attrs, "shape", SHAPE(2)));
    tenon_tensor *made = RESULT(call_one, op, NULL, 0, attrs);
    EXPECT_VALUES(made, 7, 7);
    EXPECT_EQ(tenon_dltensor(made)->device.device_id, 1);
    ASSERT_OK(tenon_attrs_set_device(attrs, "device", CPU));
    EXPECT_EQ(tenon_dltensor(RESULT(call_one, op, NULL, 0, attrs))->device.device_type,
              is_placed ? kDLCPU : kDLExtDev);
    ASSERT_FAILS(tenon_call_into(op, NULL, 0, attrs, &made, 1),
                 is_placed ? TENON_INVALID : TENON_OK, "the destination is on testdev:1");
}

TEST(an_op_that_broadcasts_has_its_rule_for_the_dtype_alone) {
    add_noting_backend(0);
    uint32_t unused;
    const tenon_op *op = DEFINE_OP(.name = "acme.wide", TAKES(1), .flags = TENON_OP_BROADCASTS,
                                   .ctx = &unused, .infer = infer_noting);
    tenon_tensor *result = CALL(op, iota(F32, SHAPE(3, 1)));
    EXPECT_SHAPE(result, 3, 2);
    EXPECT_DTYPE(result, I32);
    CALL_REFUSED(TENON_INVALID, "broadcast", op, iota(F32, SHAPE(3)));
}

TEST(an_identity_is_row_major_and_crosses_devices_with_no_kernel) {
    add_noting_backend(0);
    load_testdev();
    const tenon_op *op =
        DEFINE_OP(.name = "acme.same", TAKES(1), .flags = TENON_OP_IDENTITY | TENON_OP_PLACED,
                  WITH_ATTRS({"device", TENON_ATTR_DEVICE, TENON_OPTIONAL, NULL}));
    tenon_tensor *turned = TRANSPOSED(iota(F32, SHAPE(2, 2)));
    EXPECT_STRIDES(CALL(op, turned), 2, 1);
    tenon_attrs *attrs = empty_attrs();
    ASSERT_OK(tenon_attrs_set_device(attrs, "device", TESTDEV(0)));
    tenon_tensor *moved = RESULT(call_one, op, TENSORS(turned), attrs);
    EXPECT_VALUES(moved, 0, 2, 1, 3);
    EXPECT(tenon_dltensor(moved)->device.device_type == kDLExtDev && seen.calls == 1);
}

TEST_EACH(a_kernel_gets_an_empty_result_only_if_the_op_runs_empty, 4) {
    add_noting_backend(0);
    const tenon_op *op =
        DEFINE_OP(.name = "acme.shard", TAKES(1), .flags = _i % 2 ? TENON_OP_RUNS_EMPTY : 0,
                  .infer = _i / 2 ? infer_like_first : NULL);
    EXPECT_SHAPE(CALL(op, iota(F32, SHAPE(0, 3))), 0, 3);
    EXPECT_EQ(seen.calls, _i % 2);
}

TEST_EACH(an_input_that_is_the_output_is_copied_unless_the_op_and_its_backends_agree, 4) {
    add_noting_backend(_i % 2);
    const tenon_op *op =
        DEFINE_OP(.name = "acme.over", .min_inputs = 1, .max_inputs = 2,
                  .flags = _i / 2 ? TENON_OP_IN_PLACE : 0, .infer = infer_like_first);
    tenon_tensor *x = iota(F32, SHAPE(2, 2));
    const tenon_allocator *allocator = tenon_get_allocator(kDLCPU);
    ASSERT_OK(CALL_INTO(x, op, x));
    uint64_t copies = stats_of(allocator).allocations;
    EXPECT_EQ(copies, _i != 3);
    ASSERT_OK(CALL_INTO(x, op, TRANSPOSED(x)));
    ASSERT_OK(CALL_INTO(x, op, iota(F32, SHAPE(2, 2)), x));
    EXPECT_EQ(stats_of(allocator).allocations, copies + 2);
}

static tenon_status arrange_as_a_row(void *ctx, const tenon_kernel_args *args) {
    tenon_layout output;
    tenon_layout_start(&output, args->outputs[0]);
    tenon_layout_add(&output, 1, 0);
    tenon_layout_add(&output, args->outputs[0]->shape[0], args->outputs[0]->strides[0]);
    tenon_kernel_args own = *args;
    own.outputs = (const DLTensor *[]){&output.dl};
    void *memory = &memory;
    ASSERT_FAILS(HOST_TABLE->workspace(args, 8, &memory), TENON_INVALID, "only a kernel");
    const tenon_attr side = {"side", TENON_ATTR_TEXT, {.text = "arranged"}};
    return *(bool *)ctx ? HOST_TABLE->pass_on(&own, &side, 1) : TENON_DEVICE;
}

static void expect_arranged(const DLTensor *output, const tenon_attrs *attrs) {
    const char *side = NULL;
    EXPECT(output->ndim == 2 && HOST_TABLE->attr_text(attrs, "side", &side));
    EXPECT_TEXT(side, "arranged");
    seen.calls++;
}

static tenon_status decline_arranged(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    expect_arranged(args->outputs[0], args->attrs);
    return TENON_UNSUPPORTED;
}

static tenon_status decompose_arranged(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    expect_arranged(tenon_dltensor(args->outputs[0]), args->attrs);
    return tenon_copy_into(args->inputs[0], args->outputs[0]);
}

TEST_EACH(kernels_and_the_decomposition_get_the_form_that_arrange_gives, 2) {
    bool is_willing = true;
    const tenon_op *op = DEFINE_OP(.name = "acme.row", TAKES(1), .ctx = &is_willing,
                                   WITH_ATTRS({"side", TENON_ATTR_TEXT, TENON_OPTIONAL, NULL}),
                                   WITH_DEFAULTS({"side", TENON_ATTR_TEXT, {.text = "given"}}),
                                   .infer = _i ? infer_like_first : NULL,
                                   .arrange = arrange_as_a_row, .decompose = decompose_arranged);
    use_kernel("acme.row", decline_arranged);
    for (int i = 0; i < 2; i++) {
        tenon_tensor *result = CALL(op, VECTOR(F32, 4, 5));
        EXPECT_SHAPE(result, 2);
        EXPECT_VALUES(result, 4, 5);
    }
    is_willing = false;
    CALL_REFUSED(TENON_DEVICE, "", op, VECTOR(F32, 4, 5));
    EXPECT_EQ(seen.calls, 4);
}

static float mapped[] = {1, 2, 3};
static atomic_int unmappings;
static enum { MAP_BOTH, MAP_ONE, MAP_AND_FAIL } mapping;

static tenon_status map_memory(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    DLTensor view = {mapped, args->device, 1, F32, (int64_t[]){3}, NULL, 0};
    for (int i = 0; i < (mapping == MAP_ONE ? 1 : 2); i++) {
        EXPECT(args->outputs[i] == NULL);
        ASSERT_OK(HOST_TABLE->wrap(&view, DLPACK_FLAG_BITMASK_READ_ONLY, counted_hold(&unmappings),
                                   &args->outputs[i]));
    }
    return mapping == MAP_AND_FAIL ? TENON_NOT_FOUND : TENON_OK;
}

TEST(an_op_that_runs_by_itself_hands_over_the_memory_that_it_mapped) {
    spy_backend *spy = use_kernel("acme.map", NULL);
    const tenon_op *op = DEFINE_OP(.name = "acme.map", .output_count = 2, .run = map_memory);
    tenon_tensor *results[2];
    ASSERT_OK(tenon_call(op, NULL, 0, NULL, results, 2));
    EXPECT(tenon_dltensor(results[1])->data == mapped && unmappings == 0);
    tenon_release(results[0]), tenon_release(results[1]);
    EXPECT_EQ(atomic_exchange(&unmappings, 0), 2);

    tenon_tensor *targets[] = {iota(F32, SHAPE(3)), REVERSED(iota(F32, SHAPE(3)), 0)};
    ASSERT_OK(tenon_call_into(op, NULL, 0, NULL, targets, 2));
    EXPECT_VALUES(targets[1], 1, 2, 3);
    targets[0] = iota(F32, SHAPE(4));
    ASSERT_FAILS(tenon_call_into(op, NULL, 0, NULL, targets, 2), TENON_INVALID, "(4,)");
    EXPECT_EQ(atomic_exchange(&unmappings, 0), 4);

    mapping = MAP_ONE;
    ASSERT_FAILS(tenon_call(op, NULL, 0, NULL, results, 2), TENON_INVALID, "gave no output 1");
    mapping = MAP_AND_FAIL;
    ASSERT_FAILS(tenon_call(op, NULL, 0, NULL, results, 2), TENON_NOT_FOUND, "acme.map: failed");
    EXPECT(unmappings == 3 && !results[0] && !results[1] && spy->calls == 0);
}

static tenon_status reverse(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    return HOST_TABLE->slice(args->inputs[0], 0, INT64_MAX, INT64_MIN, -1, args->outputs);
}

TEST(an_op_that_makes_views_shares_memory_and_has_no_destination) {
    const tenon_op *op =
        DEFINE_OP(.name = "acme.reverse", TAKES(1), .flags = TENON_OP_MAKES_VIEWS, .run = reverse);
    tenon_tensor *x = VECTOR(I32, 1, 2, 3);
    EXPECT(address_at(CALL(op, x), 0) == address_at(x, 2));
    EXPECT_EQ(tenon_op_describe(op)->kind, TENON_OP_VIEW);
    ASSERT_FAILS(CALL_INTO(x, op, x), TENON_INVALID, "a view has no destination");
}

TEST(a_table_of_the_first_release_ends_after_its_shape_rule) {
    tenon_op_def def;
    memset(&def, 0xff, sizeof def);
    memcpy(&def,
           &(tenon_op_def){offsetof(tenon_op_def, inputs), "acme.old", NULL, TAKES(2),
                           .output_count = 1, WITH_ATTRS({"size", TENON_ATTR_INT, -1, NULL}),
                           .infer = infer_like_first},
           offsetof(tenon_op_def, inputs));
    add_noting_backend(0);
    const tenon_op *op = define_op(def);
    tenon_tensor *x = VECTOR(F32, 1), *y = VECTOR(I32, 1, 2);
    CALL_REFUSED(TENON_INVALID, "needs the attribute \"size\"", op, x, y);
    tenon_attrs *attrs = empty_attrs();
    ASSERT_OK(tenon_attrs_set_int(attrs, "size", 1));
    EXPECT_SHAPE(RESULT(call_one, op, TENSORS(x, y), attrs), 1);
    EXPECT_TEXT(tenon_op_describe(op)->inputs, "x0, x1");
}

TEST(an_op_with_attributes_that_takes_the_short_path_still_has_them_checked) {
    add_noting_backend(0);
    const tenon_op *op = DEFINE_OP(.name = "acme.mix", .min_inputs = 1, .max_inputs = 4,
                                   WITH_ATTRS({"ratio", TENON_ATTR_FLOAT, TENON_REQUIRED, NULL}));
    tenon_tensor *x = iota(F32, SHAPE(2, 3));
    const tenon_tensor *inputs[] = {x, x, x, x};
    tenon_attrs *attrs = empty_attrs();
    REFUSED(TENON_INVALID, "needs the attribute", call_one, op, inputs, 1, attrs);
    ASSERT_OK(tenon_attrs_set_text(attrs, "ratio", "half"));
    REFUSED(TENON_INVALID, "must be a float", call_one, op, inputs, 1, attrs);
    ASSERT_OK(tenon_attrs_set_int(attrs, "ratio", 1));
    for (int32_t count = 1; count <= 4; count++) {
        EXPECT_SHAPE(RESULT(call_one, op, inputs, count, attrs), 2, 3);
        ASSERT_OK(tenon_call_into(op, inputs, count, attrs, &x, 1));
        EXPECT(seen.input_count == count && seen.flat_count == 6 && seen.calls == 2 * count);
    }
    ASSERT_OK(tenon_attrs_set_int(attrs, "ration", 1));
    REFUSED(TENON_INVALID, "no attribute \"ration\"", call_one, op, inputs, 1, attrs);
}

TEST(kernels_are_remembered_for_many_ops_and_found_for_any_number) {
    enum { OPS = 2100 };
    static const tenon_op *ops[OPS];
    for (int i = 0; i < OPS; i++) {
        ops[i] = DEFINE_OP(.name = text_of("acme.op%d", i), TAKES(1));
    }
    spy_backend *all = add_backend("all", 1, NULL), *one = use_kernel("acme.op2099", NULL);
    tenon_tensor *x = VECTOR(F32, 1);
    for (int i = 0; i < OPS; i++) {
        ASSERT_OK(CALL_INTO(x, ops[i], x));
    }
    EXPECT(all->calls == OPS - 1 && one->calls == 1);
    all->lookups = one->lookups = 0;
    for (int i = 0; i < OPS; i++) {
        ASSERT_OK(CALL_INTO(x, ops[i], x));
        EXPECT(i > 1500 || (all->lookups == 0 && one->lookups == 0));
    }
    EXPECT(all->calls == INT64_C(2) * (OPS - 1) && one->calls == 2);
}

#define RULED .infer = infer_like_first
#define INT_ATTR(name, need)                                                                       \
    { name, TENON_ATTR_INT, need, NULL }
#define EXPECT_BAD(cause, ...)                                                                     \
    REFUSED(TENON_INVALID, cause, HOST_TABLE->register_op,                                         \
            &((tenon_op_def){sizeof(tenon_op_def), "acme.bad", .output_count = 1, __VA_ARGS__}))

static tenon_status keep_call(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                              const tenon_attrs *attrs, const char **op) {
    (void)ctx, (void)inputs, (void)input_count, (void)attrs, (void)op;
    return TENON_OK;
}

TEST(a_descriptor_with_rules_that_cannot_hold_together_is_refused) {
    EXPECT_BAD("at least 1 input", .max_inputs = 1);
    EXPECT_BAD("up to 32", .min_inputs = 1, .max_inputs = INT32_MAX);
    EXPECT_BAD("up to 32", .min_inputs = 33, .max_inputs = INT32_MAX, RULED);
    EXPECT_BAD("does not know", TAKES(1), .flags = 1 << 30);
    EXPECT_BAD("cannot have `delegate`", TAKES(1), .delegate = keep_call);
    EXPECT_BAD("does not know", TAKES(1), .dtypes = 32);
    EXPECT_BAD("does not know", TAKES(1), .result = -1);
    EXPECT_BAD("has `run`", .run = reverse, RULED);
    EXPECT_BAD("has `run`", .run = reverse, .arrange = note_call);
    EXPECT_BAD("has `run`", .run = reverse, .decompose = reverse);
    EXPECT_BAD("needs `run`", TAKES(1), .flags = TENON_OP_MAKES_VIEWS);
    EXPECT_BAD("identity", TAKES(2), .flags = TENON_OP_IDENTITY);
    EXPECT_BAD("identity", TAKES(1), .flags = TENON_OP_IDENTITY, RULED);
    EXPECT_BAD("identity", TAKES(1), .flags = TENON_OP_IDENTITY, .run = reverse);
    EXPECT_BAD("identity", TAKES(1), .flags = TENON_OP_IDENTITY, .result = TENON_RESULT_BOOL);
    const tenon_op_def unfinished = {sizeof unfinished, "acme.", TAKES(1), .output_count = 1};
    REFUSED(TENON_INVALID, "VENDOR.NAME", HOST_TABLE->register_op, &unfinished);
    REFUSED(TENON_NOT_FOUND, "acme.bad", tenon_find_op, "acme.bad");
}

TEST(a_descriptor_with_wrong_inputs_is_refused) {
    char *names = "n0";
    for (int i = 1; i <= 32; i++) {
        names = text_of("%s, n%d", names, i);
    }
    EXPECT_BAD("no names", TAKES(1), WITH_ROLES(TENON_ROLE_OWN));
    EXPECT_BAD("more inputs", TAKES(1), .inputs = "a, b");
    EXPECT_BAD("more inputs", .max_inputs = INT32_MAX, .inputs = names, RULED);
    EXPECT_BAD("names no input", TAKES(1), .inputs = " , ");
    EXPECT_BAD("\"a b\"", TAKES(1), .inputs = "a b");
    EXPECT_BAD("\"a\" twice", TAKES(2), .inputs = "a, a");
    EXPECT_BAD("\"a\" twice", TAKES(1), .inputs = "a", WITH_ATTRS(INT_ATTR("a", 0)));
    EXPECT_BAD("role", TAKES(1), .inputs = "a", WITH_ROLES(TENON_ROLE_OWN + 1));
    EXPECT_BAD("none is optional", TAKES(1), .inputs = "a", WITH_ROLES(TENON_ROLE_OPTIONAL));
    EXPECT_BAD("none is optional", .max_inputs = INT32_MAX, .inputs = "a",
               WITH_ROLES(TENON_ROLE_OPTIONAL), RULED);
    const tenon_op *op =
        DEFINE_OP(.name = "acme.none", .inputs = "", WITH_ROLES(0), .run = reverse);
    EXPECT_EQ(tenon_op_describe(op)->role_count, 0);
}

TEST(a_descriptor_with_wrong_attributes_or_defaults_is_refused) {
#define WITH_SIZE TAKES(1), WITH_ATTRS(INT_ATTR("size", TENON_OPTIONAL))
    EXPECT_BAD("\"n\" twice", TAKES(1), WITH_ATTRS(INT_ATTR("n", 0), INT_ATTR("n", 0)));
    EXPECT_BAD("is implied", TAKES(1), WITH_ATTRS(INT_ATTR("n", TENON_IMPLIED)));
    EXPECT_BAD("is implied", TAKES(1),
               WITH_ATTRS({"one", TENON_ATTR_DTYPE, TENON_IMPLIED, NULL},
                          {"two", TENON_ATTR_DTYPE, TENON_IMPLIED, NULL}));
    EXPECT_BAD("is required", TAKES(1), WITH_ATTRS(INT_ATTR("n", TENON_REQUIRED)),
               WITH_DEFAULTS({"n", TENON_ATTR_INT, {0}}));
    EXPECT_BAD("no array", WITH_SIZE, .default_count = 1);
    EXPECT_BAD("no array", WITH_SIZE, .default_count = -1);
    EXPECT_BAD("did you mean \"size\"", WITH_SIZE, WITH_DEFAULTS({"sise", TENON_ATTR_INT, {0}}));
    EXPECT_BAD("must be an integer", WITH_SIZE, WITH_DEFAULTS({"size", TENON_ATTR_FLOAT, {0}}));
    EXPECT_BAD("no name", WITH_SIZE, WITH_DEFAULTS({NULL, TENON_ATTR_INT, {0}}));
    EXPECT_BAD("no known kind", WITH_SIZE, WITH_DEFAULTS({"size", 99, {0}}));
    EXPECT_BAD("no text", WITH_SIZE, WITH_DEFAULTS({"size", TENON_ATTR_TEXT, {.text = NULL}}));
    EXPECT_BAD("2 values", WITH_SIZE,
               WITH_DEFAULTS({"size", TENON_ATTR_INTS, {.list = {2, NULL}}}));
    EXPECT_BAD("-1 values", WITH_SIZE,
               WITH_DEFAULTS({"size", TENON_ATTR_INTS, {.list = {-1, NULL}}}));
}
