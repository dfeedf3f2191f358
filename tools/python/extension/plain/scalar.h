/* Python numbers as single elements, and back. */
#ifndef TENON_PYTHON_SCALAR_H
#define TENON_PYTHON_SCALAR_H

#include "plain.h"

#include <tenon/number.h>

/* A number takes any dtype of its own kind or of a later one. */
typedef enum {
    KIND_NONE = TENON_NUMBER_NONE,
    KIND_BOOL = TENON_NUMBER_BOOL,
    KIND_INTEGER = TENON_NUMBER_INTEGER,
    KIND_FLOAT = TENON_NUMBER_FLOAT,
    KIND_COMPLEX = TENON_NUMBER_COMPLEX,
} number_kind;
enum { LARGEST_ELEMENT = 16 };

/* KIND_NONE for all but Python's numbers. NumPy's scalars have a dtype, and count as tensors. */
number_kind kind_of_object(PyObject *object);
/* KIND_NONE for a dtype whose elements are not converted, such as fp8. */
number_kind kind_of_dtype(DLDataType dtype);
DLDataType default_dtype(number_kind kind);
/* Stores a Python number as one element, or raises if the dtype cannot hold it. */
int store_number(PyObject *number, DLDataType dtype, void *element);
/* A Python number as an input of an expression, where it has no dtype yet. */
tenon_tensor *number_as_input(PyObject *number);
/* The dtype must have a kind. */
PyObject *load_number(const void *element, DLDataType dtype);

#endif
