/* Python's buffer protocol, in both directions. */
#ifndef TENON_PYTHON_BUFFER_H
#define TENON_PYTHON_BUFFER_H

#include "plain/plain.h"

tenon_tensor *import_buffer(PyObject *object);
/* Also takes the other byte order, and any strides. */
tenon_tensor *copy_buffer(PyObject *object);

extern PyBufferProcs tensor_as_buffer;
PyObject *tensor_array(PyObject *self, PyObject *args, PyObject *keywords);

#endif
