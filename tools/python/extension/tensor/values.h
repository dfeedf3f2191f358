/* A tensor's elements as Python numbers. */
#ifndef TENON_PYTHON_VALUES_H
#define TENON_PYTHON_VALUES_H

#include "tensor.h"

PyObject *tensor_item(PyObject *self, PyObject *unused);
PyObject *tensor_tolist(PyObject *self, PyObject *unused);
PyObject *tensor_complex(PyObject *self, PyObject *unused);
PyObject *tensor_format(PyObject *self, PyObject *specification);
PyObject *tensor_float(PyObject *self);
PyObject *tensor_int(PyObject *self);
PyObject *tensor_index(PyObject *self);
int tensor_bool(PyObject *self);

/* Refuses a shape of which this machine could not hold a list entry for each element. */
int check_lists_fit(int32_t ndim, const int64_t *shape);

#endif
