/* DLPack's Python protocol, in both directions. */
#ifndef TENON_PYTHON_CAPSULE_H
#define TENON_PYTHON_CAPSULE_H

#include "plain/plain.h"

/* Once, before any import by __dlpack__. */
int prepare_capsules(void);
tenon_tensor *import_capsule(PyObject *capsule);
/* Calls __dlpack__, which orders the producer's work before Tenon's current stream. */
tenon_tensor *import_by_method(PyObject *object);
/* Has __dlpack__ move the tensor to the host. */
tenon_tensor *import_to_host(PyObject *object);

PyObject *tensor_dlpack(PyObject *self, PyObject *args, PyObject *keywords);
PyObject *tensor_dlpack_device(PyObject *self, PyObject *unused);

#endif
