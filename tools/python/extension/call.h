/* Calling an op with Python objects. */
#ifndef TENON_PYTHON_CALL_H
#define TENON_PYTHON_CALL_H

#include "binding.h"
#include "scalar.h"

enum { MOST_OUTPUTS = 8 };

/* Refuses a call on which an op and its NumPy spelling would differ. */
typedef int (*spelling_guard)(const char *name, const tenon_tensor *const *inputs);

/* An op under one Python name. */
typedef struct {
    const tenon_op *op;
    const tenon_op_info *info;
    const char *name;
    spelling_guard guard; /* or NULL */
    int32_t condition;    /* the input that is a bool whatever the others are, or -1 */
    int32_t indices;      /* the input that holds indices, or -1 */
    bool converts;        /* the dtype of the result says nothing about the inputs */
    bool is_variadic;     /* takes all of its inputs as one sequence, as concat does */
    bool is_expression;
} op_binding;

/* The attributes of one call, with those that matter before the core sees them. */
typedef struct {
    tenon_attrs *attrs;
    DLDevice device;         /* of the result; of type 0 if the operands give it */
    DLDataType number_dtype; /* what Python numbers become; of 0 bits if the operands give it */
    double result_count;     /* the elements of the result, where an attribute gives them */
} call_options;

/* One input or output. */
typedef struct {
    const DLPackExchangeAPI *table; /* of a foreign type that has one */
    bool is_imported;               /* the call owns a reference to the handle */
    _Alignas(LARGEST_ELEMENT) unsigned char number[LARGEST_ELEMENT];
} operand;

/* The inputs of a call, followed by its `out` tensors. A handle is NULL for an input left out. */
typedef struct {
    tenon_tensor **handles;
    operand *operands;
    int32_t input_count;
    int32_t count;
    const DLPackExchangeAPI *table; /* of the framework that the call runs in; NULL for Tenon */
} operand_list;

/* operands.c. The caller provides the arrays and the counts, and releases also after a failure. */
int gather_operands(const op_binding *binding, PyObject *const *inputs, PyObject *const *outputs,
                    const call_options *options, operand_list *list);
void release_operands(const operand_list *list);
/* A tensor of rank 0, which may lie in `item`. */
tenon_tensor *import_number(const op_binding *binding, PyObject *number, DLDataType dtype,
                            operand *item);

/* call.c. `options` and `out` may be NULL. */
PyObject *run_op(const op_binding *binding, PyObject *const *inputs, Py_ssize_t input_count,
                 const call_options *options, PyObject *out);

/* attributes.c. Adds one attribute to `options`, whose `attrs` the caller frees. */
int set_attribute(call_options *options, const tenon_attr_def *def, PyObject *value);

/* spellings.c */

/* Binds an op by its own name or by NumPy's. `name` must last as long as the binding. */
int bind_op(const char *name, op_binding *out);
/* NumPy's names in turn, then NULL. */
const char *spelling_at(size_t index);

/* ops.c: adds a function for each built-in op and each spelling. */
int add_op_functions(PyObject *module);

/* documentation.c: a docstring that starts with the signature. `parameters` holds the names, of
 * which the first `input_count` are inputs. */
PyObject *document_op(const op_binding *binding, PyObject *parameters, Py_ssize_t input_count);

#endif
