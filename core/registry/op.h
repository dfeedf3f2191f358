/* The table of ops: the built-in ones, and those that plugins define. */
#ifndef CORE_OP_H
#define CORE_OP_H

#include "value/dtype.h"
#include "ops/op_list.h"

#define OP_ID(name, ...) OP_##name,
enum op_id {
    ELEMENTWISE_OPS(OP_ID) REDUCTIONS(OP_ID) OTHER_OPS(OP_ID)
    /* Each id before this one is a row of `builtin_ops`. */
    OP_expression,
    OP_PLUGIN,
};
#undef OP_ID

/* How the result's dtype follows from the operands'. */
enum result_rule {
    RESULT_SAME,
    RESULT_TRUTH,    /* bool */
    RESULT_REAL,     /* of a complex number, its parts' */
    RESULT_WIDE,     /* integers and bool in 64 bits */
    RESULT_FRACTION, /* integers and bool as float64 */
    RESULT_INDEX,    /* int64 */
};

struct call;

struct tenon_op {
    tenon_op_info info;
    /* Checks the operands, makes the results, and dispatches. */
    tenon_status (*run)(struct call *call);
    enum op_id id;
    enum result_rule result;
    uint32_t types;
    bool has_identity; /* a reduction that has a value for no elements */
};

extern HIDDEN const tenon_op builtin_ops[OP_expression];

/* Whether the op is a row of ELEMENTWISE_OPS, which has no attributes and no rule of its own. */
static inline bool is_simple(enum op_id id) {
    return id < OP_sum;
}

/* The first input that is no condition. Its dtype chooses the kernel. */
static inline int32_t leading_input(enum op_id id) {
    return id == OP_select;
}

const tenon_op *find_builtin(struct word name);

/* Refuses a known dtype that the op does not take. Others are for the backends to refuse. */
tenon_status check_dtype(const tenon_op *op, DLDataType dtype);
/* Refuses two operands whose dtypes differ. */
tenon_status check_same_dtype(const tenon_op *op, DLDataType a, DLDataType b);
DLDataType result_dtype(const tenon_op *op, DLDataType dtype);
/* All three, for the inputs of an elementwise op. */
tenon_status elementwise_dtype(const tenon_op *op, const DLDataType *inputs, int32_t count,
                               DLDataType *result);

#endif
