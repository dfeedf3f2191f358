/* Tensors from Python numbers in nested lists and tuples. */
#ifndef TENON_PYTHON_NESTED_H
#define TENON_PYTHON_NESTED_H

#include "plain/plain.h"

/* A host tensor from a number or nested lists. `dtype` may be NULL. */
PyObject *tensor_from_nested(PyObject *object, const DLDataType *dtype);

#endif
