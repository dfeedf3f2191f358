/* Calling any op by name, with attributes; fused expressions. */
#ifndef TENON_CALL_H
#define TENON_CALL_H

#include <tenon/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Finds a built-in op, or a plugin's "vendor.name". The handle lasts as long as the process. */
TENON_API tenon_status tenon_find_op(const char *name, const tenon_op **out);

/** Runs an op and allocates its results from the effective allocator. `attrs` may be NULL. */
TENON_API tenon_status tenon_call(const tenon_op *op, const tenon_tensor *const *inputs,
                                  int32_t input_count, const tenon_attrs *attrs,
                                  tenon_tensor **outputs, int32_t output_count);

/** Runs an op into tensors that have the results' dtype, shape and device; elementwise inputs also
 * broadcast to their output. The result is as if the inputs had been read first. An output that is
 * read-only, or whose strides may give two elements one address, is refused. */
TENON_API tenon_status tenon_call_into(const tenon_op *op, const tenon_tensor *const *inputs,
                                       int32_t input_count, const tenon_attrs *attrs,
                                       tenon_tensor *const *outputs, int32_t output_count);

/** Compiles an elementwise expression such as "a*b + exp(c)" to an op whose inputs are `names`, in
 * that order. Its result equals that of its ops run one by one, bit for bit, in one pass over
 * memory. Any thread may call the op, with any dtypes. Free it with tenon_op_free(). */
TENON_API tenon_status tenon_compile(const char *text, const char *const *names, int32_t name_count,
                                     tenon_op **out);

/** Frees a compiled expression. NULL is allowed. */
TENON_API void tenon_op_free(tenon_op *op);

/** The type of an attribute. An integer is also accepted for a float, a bool or a list. */
typedef int32_t tenon_attr_kind;
enum {
    TENON_ATTR_INT,
    TENON_ATTR_FLOAT,
    TENON_ATTR_BOOL, /* set and read as the integer 0 or 1 */
    TENON_ATTR_INTS,
    TENON_ATTR_DTYPE,
    TENON_ATTR_DEVICE,
    TENON_ATTR_TEXT,
};

/** One attribute that an op takes. */
typedef struct {
    const char *name;
    tenon_attr_kind kind;
    int32_t required; /* tenon_call_into() takes "dtype" and "shape" of a built-in from `outputs` */
    const char *help;
} tenon_attr_def;

/** How an op treats its operands. */
typedef int32_t tenon_op_kind;
enum {
    TENON_OP_ELEMENTWISE, /* inputs broadcast, and host scalars join any device */
    TENON_OP_SHAPED,      /* has its own rule for the result's shape */
    TENON_OP_VIEW,        /* shares its input's memory, and has no _into form */
};

/** All that a binding needs to offer an op. The library owns it, and may add fields at its end. */
typedef struct {
    size_t struct_size;
    const char *name;
    const char *help; /* one line */
    const char
        *inputs; /* their names, such as "cond, a, b"; those past `min_inputs` are optional */
    tenon_op_kind kind;
    int32_t min_inputs;
    int32_t max_inputs;
    int32_t output_count;
    const tenon_attr_def *attrs;
    int32_t attr_count;
} tenon_op_info;

/** Describes an op, for as long as the op lives. NULL for NULL. */
TENON_API const tenon_op_info *tenon_op_describe(const tenon_op *op);

/** Makes an empty set of attributes. Any number of calls may read it at once. */
TENON_API tenon_status tenon_attrs_new(tenon_attrs **out);

/** Frees a set of attributes. NULL is allowed. */
TENON_API void tenon_attrs_free(tenon_attrs *attrs);

/** Sets an integer or a bool. Every setter copies its arguments, and replaces an earlier value. */
TENON_API tenon_status tenon_attrs_set_int(tenon_attrs *attrs, const char *name, int64_t value);

/** Sets a float. */
TENON_API tenon_status tenon_attrs_set_float(tenon_attrs *attrs, const char *name, double value);

/** Sets a list of integers. */
TENON_API tenon_status tenon_attrs_set_ints(tenon_attrs *attrs, const char *name, int32_t count,
                                            const int64_t *values);

/** Sets a dtype. */
TENON_API tenon_status tenon_attrs_set_dtype(tenon_attrs *attrs, const char *name,
                                             DLDataType value);

/** Sets a device. */
TENON_API tenon_status tenon_attrs_set_device(tenon_attrs *attrs, const char *name, DLDevice value);

/** Sets a string. */
TENON_API tenon_status tenon_attrs_set_text(tenon_attrs *attrs, const char *name,
                                            const char *value);

#ifdef __cplusplus
}
#endif
#endif
