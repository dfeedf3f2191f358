/* The life of a tenon.Tensor, and its copies on other devices. */
#include "tensor.h"

#include <stddef.h>

#ifdef Py_GIL_DISABLED
static tensor_object *allocate_object(void) {
    return PyObject_Malloc(sizeof(tensor_object));
}

static void free_object(tensor_object *self) {
    PyObject_Free(self);
}
#else
/* Objects that were freed, kept because a small op is little more than making one. */
enum { MOST_SPARE = 64 };
static tensor_object *spare[MOST_SPARE];
static int spare_count;

static tensor_object *allocate_object(void) {
    return spare_count > 0 ? spare[--spare_count] : PyObject_Malloc(sizeof(tensor_object));
}

static void free_object(tensor_object *self) {
    if (spare_count < MOST_SPARE) {
        spare[spare_count++] = self;
    } else {
        PyObject_Free(self);
    }
}
#endif

PyObject *tensor_from_handle(tenon_tensor *handle) {
    tensor_object *self = allocate_object();
    if (self == NULL) {
        tenon_release(handle);
        return PyErr_NoMemory();
    }
    self->handle = handle;
    self->view = tenon_dltensor(handle);
    self->count = (uint64_t)element_count(self->view);
    self->is_frozen = false;
    self->weak_references = NULL;
    self->root = NULL;
    self->source = NULL;
    return PyObject_Init(&self->ob_base, &tensor_type);
}

PyObject *view_from_handle(PyObject *parent, tenon_tensor *handle) {
    tensor_object *self = (tensor_object *)tensor_from_handle(handle);
    if (self != NULL) {
        self->root = tenon_retain(root_of(parent));
        self->source = Py_XNewRef(((tensor_object *)parent)->source);
        self->is_frozen = ((tensor_object *)parent)->is_frozen;
    }
    return (PyObject *)self;
}

static void tensor_free(PyObject *object) {
    tensor_object *self = (tensor_object *)object;
    if (self->weak_references != NULL) {
        PyObject_ClearWeakRefs(object);
    }
    tenon_release(self->handle);
    if (self->root != NULL) {
        tenon_release(self->root);
    }
    Py_XDECREF(self->source);
    free_object(self);
}

tenon_tensor *copy_to_device(const tenon_tensor *tensor, DLDevice device) {
    tenon_tensor *copy = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    tenon_status status = tenon_copy_to(tensor, device, &copy);
    PyEval_RestoreThread(thread);
    check_status(status);
    return copy;
}

PyObject *tensor_to_device(PyObject *tensor, DLDevice device) {
    if (same_device(home_device(view_of(tensor)->device), device)) {
        return Py_NewRef(tensor);
    }
    tenon_tensor *copy = copy_to_device(handle_of(tensor), device);
    return copy != NULL ? tensor_from_handle(copy) : NULL;
}

static void release_tensor(void *tensor) {
    tenon_release(tensor);
}

tenon_tensor *reinterpret(tenon_tensor *owner, const DLTensor *view, uint64_t flags) {
    tenon_tensor *result = NULL;
    check_status(
        tenon_wrap(view, flags, (tenon_hold){release_tensor, tenon_retain(owner)}, &result));
    return result;
}

PyTypeObject tensor_type = {
    STATIC_TYPE_HEAD,
    .tp_name = "tenon.Tensor",
    .tp_basicsize = sizeof(tensor_object),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_dealloc = tensor_free,
    .tp_weaklistoffset = offsetof(tensor_object, weak_references),
};
