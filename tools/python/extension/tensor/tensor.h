/* The object behind a tenon.Tensor. */
#ifndef TENON_PYTHON_TENSOR_H
#define TENON_PYTHON_TENSOR_H

#include "plain/plain.h"

typedef struct {
    PyObject ob_base;
    tenon_tensor *handle;
    const DLTensor *view;
    uint64_t count : 63; /* one word for the two, which keeps the object at 64 bytes */
    bool is_frozen : 1;  /* read-only because its producer's arrays are immutable */
    PyObject *weak_references;
    tenon_tensor *root; /* a reference to the tensor that this is a view of, or NULL */
    PyObject *source;   /* a PyTorch tensor whose version counter a write must move, or NULL */
} tensor_object;

/* Only what an object's life needs is set here. The module adds the rest before it makes any. */
extern PyTypeObject tensor_type;

static inline bool is_tensor(PyObject *object) {
    return Py_IS_TYPE(object, &tensor_type);
}

static inline tenon_tensor *handle_of(PyObject *tensor) {
    return ((tensor_object *)tensor)->handle;
}

static inline const DLTensor *view_of(PyObject *tensor) {
    return ((tensor_object *)tensor)->view;
}

static inline int64_t count_of(PyObject *tensor) {
    return (int64_t)((tensor_object *)tensor)->count;
}

/* The tensor that keeps this one's memory alive, with no other view in between. */
static inline tenon_tensor *root_of(PyObject *tensor) {
    const tensor_object *self = (tensor_object *)tensor;
    return self->root != NULL ? self->root : self->handle;
}

/* Consumes `handle`, also when it fails. */
PyObject *tensor_from_handle(tenon_tensor *handle);
/* As tensor_from_handle(), for a view of the tenon.Tensor `parent`. */
PyObject *view_from_handle(PyObject *parent, tenon_tensor *handle);
/* A row-major copy, made without the GIL. */
tenon_tensor *copy_to_device(const tenon_tensor *tensor, DLDevice device);
PyObject *tensor_to_device(PyObject *tensor, DLDevice device);
/* Another description of memory that `owner` keeps alive. */
tenon_tensor *reinterpret(tenon_tensor *owner, const DLTensor *view, uint64_t flags);

#endif
