#include "registry/op.h"

#include "registry/discovery.h"
#include "call/elementwise.h"
#include "registry/descriptor.h"
#include "call/shaped.h"
#include "tensor/view.h"

static const tenon_attr_def reduce_attrs[] = {
    {"axis", TENON_ATTR_INTS, 0, "the axes to reduce; all by default"},
    {"keepdims", TENON_ATTR_BOOL, 0, "keep the reduced axes, with size 1"},
};

/* Each of these ends with an empty row, so that an op can have none. */
static const tenon_attr_def copy_attrs[] = {
    {"device", TENON_ATTR_DEVICE, 0, "where the copy goes; that of x by default"}, {0}};
static const tenon_attr_def cast_attrs[] = {{"dtype", TENON_ATTR_DTYPE, 1, "of the result"}, {0}};
static const tenon_attr_def fill_attrs[] = {
    {"shape", TENON_ATTR_INTS, 1, "of the result"},
    {"device", TENON_ATTR_DEVICE, 0, "of the result; that of the value by default"},
    {0}};
static const tenon_attr_def take_attrs[] = {{"axis", TENON_ATTR_INT, 0, "0 by default"}, {0}};
static const tenon_attr_def concat_attrs[] = {{"axis", TENON_ATTR_INT, 0, "0 by default"}, {0}};
static const tenon_attr_def softmax_attrs[] = {{"axis", TENON_ATTR_INT, 0, "-1 by default"}, {0}};
static const tenon_attr_def layer_norm_attrs[] = {
    {"eps", TENON_ATTR_FLOAT, 0, "added to the variance; 1e-5 by default"}, {0}};
static const tenon_attr_def matmul_attrs[] = {{0}};
static const tenon_attr_def reshape_attrs[] = {
    {"shape", TENON_ATTR_INTS, 1, "of the view; one size may be -1"}, {0}};
static const tenon_attr_def permute_attrs[] = {
    {"axes", TENON_ATTR_INTS, 0, "the new order; reversed by default"}, {0}};
static const tenon_attr_def slice_attrs[] = {
    {"axis", TENON_ATTR_INT, 0, "0 by default"},
    {"start", TENON_ATTR_INT, 0, "the first index; one end by default"},
    {"stop", TENON_ATTR_INT, 0, "the index past the last; the other end by default"},
    {"step", TENON_ATTR_INT, 0, "1 by default"},
    {0}};
static const tenon_attr_def broadcast_to_attrs[] = {{"shape", TENON_ATTR_INTS, 1, "of the view"},
                                                    {0}};

#define UNARY "x", TENON_OP_ELEMENTWISE, 1, 1
#define BINARY "a, b", TENON_OP_ELEMENTWISE, 2, 2
#define BOUNDS "x, lo, hi", TENON_OP_ELEMENTWISE, 3, 3
#define CHOICE "cond, a, b", TENON_OP_ELEMENTWISE, 3, 3

#define ELEMENTWISE_ROW(name, form, types, result, help)                                           \
    {{sizeof(tenon_op_info), #name, help, form, 1, NULL, 0},                                       \
     run_elementwise,                                                                              \
     OP_##name,                                                                                    \
     RESULT_##result,                                                                              \
     types,                                                                                        \
     false},
#define REDUCTION_ROW(name, has_identity, types, result, help)                                     \
    {{sizeof(tenon_op_info), #name, help, "x", TENON_OP_SHAPED, 1, 1, 1, reduce_attrs,             \
      COUNT_OF(reduce_attrs)},                                                                     \
     run_reduction,                                                                                \
     OP_##name,                                                                                    \
     RESULT_##result,                                                                              \
     types,                                                                                        \
     has_identity},
#define OTHER_ROW(name, kind, inputs, fewest, most, types, help)                                   \
    {{sizeof(tenon_op_info), #name, help, inputs, TENON_OP_##kind, fewest, most, 1, name##_attrs,  \
      COUNT_OF(name##_attrs) - 1},                                                                 \
     run_##name,                                                                                   \
     OP_##name,                                                                                    \
     RESULT_SAME,                                                                                  \
     types,                                                                                        \
     false},

const tenon_op builtin_ops[OP_expression] = {ELEMENTWISE_OPS(ELEMENTWISE_ROW)
                                                 REDUCTIONS(REDUCTION_ROW) OTHER_OPS(OTHER_ROW)};

const tenon_op *find_builtin(struct word name) {
    for (int32_t i = 0; i < COUNT_OF(builtin_ops); i++) {
        if (word_is(name, builtin_ops[i].info.name)) {
            return &builtin_ops[i];
        }
    }
    return NULL;
}

COLD static tenon_status fail_no_op(struct word name) {
    struct suggestion suggestion = suggestion_for(name);
    for (int32_t i = 0; i < COUNT_OF(builtin_ops); i++) {
        suggestion_consider(&suggestion, builtin_ops[i].info.name);
    }
    for (const struct entry *entry = registry_first(OPS); entry; entry = entry->next) {
        suggestion_consider(&suggestion, entry->name);
    }
    struct text text;
    text_start(&text);
    suggestion_add(&suggestion, &text);
    if (memchr(name.start, '.', name.length)) {
        describe_search(&text);
    }
    return FAIL(TENON_NOT_FOUND, "no op \"%.*s\"%s", WORD_ARGUMENTS(name), text.data);
}

tenon_status tenon_find_op(const char *name, const tenon_op **out) {
    if (out) {
        *out = NULL;
    }
    if (!name || !out) {
        return fail_null("tenon_find_op", "an argument");
    }
    struct word word = word_trim(word_of(name));
    *out = find_builtin(word);
    if (*out) {
        return TENON_OK;
    }
    TRY(discover());
    const struct plugin_op *found = (const struct plugin_op *)registry_find(OPS, word);
    *out = found ? &found->op : NULL;
    return found ? TENON_OK : fail_no_op(word);
}

const tenon_op_info *tenon_op_describe(const tenon_op *op) {
    return op ? &op->info : NULL;
}

tenon_status check_dtype(const tenon_op *op, DLDataType dtype) {
    enum type type = type_of(dtype);
    if (UNLIKELY(type != TYPE_OTHER && !type_in(type, op->types))) {
        return FAIL(TENON_INVALID, "%s: does not take the dtype %s; it takes: %s", op->info.name,
                    dtype_text(dtype).text, type_set_text(op->types).text);
    }
    return TENON_OK;
}

tenon_status check_same_dtype(const tenon_op *op, DLDataType a, DLDataType b) {
    if (UNLIKELY(!same_dtype(a, b))) {
        return FAIL(TENON_INVALID, "%s: the dtypes %s and %s differ; cast one to the other",
                    op->info.name, dtype_text(a).text, dtype_text(b).text);
    }
    return TENON_OK;
}

DLDataType result_dtype(const tenon_op *op, DLDataType dtype) {
    enum type type = type_of(dtype);
    bool whole = type_in(type, BOOLS | INTEGERS);
    switch (op->result) {
    case RESULT_TRUTH:
        return (DLDataType){kDLBool, 8, dtype.lanes};
    case RESULT_REAL:
        return dtype.code == kDLComplex ? (DLDataType){kDLFloat, dtype.bits / 2, dtype.lanes}
                                        : dtype;
    case RESULT_WIDE:
        return whole ? dtype_of_type[type_in(type, UNSIGNED) ? TYPE_UINT64 : TYPE_INT64] : dtype;
    case RESULT_FRACTION:
        return whole ? dtype_of_type[TYPE_FLOAT64] : dtype;
    case RESULT_INDEX:
        return dtype_of_type[TYPE_INT64];
    default:
        return dtype;
    }
}

tenon_status elementwise_dtype(const tenon_op *op, const DLDataType *inputs, int32_t count,
                               DLDataType *result) {
    int32_t lead = leading_input(op->id);
    if (lead && type_of(inputs[0]) != TYPE_BOOL) {
        return FAIL(TENON_INVALID, "%s: the condition has the dtype %s, and must be bool",
                    op->info.name, dtype_text(inputs[0]).text);
    }
    for (int32_t i = lead + 1; i < count; i++) {
        TRY(check_same_dtype(op, inputs[lead], inputs[i]));
    }
    *result = result_dtype(op, inputs[lead]);
    return check_dtype(op, inputs[lead]);
}
