/* What the files of the extension share.
 *
 * A function that returns a pointer gives NULL, and one that returns int gives -1, with a Python
 * exception set. Every function needs the GIL unless it says otherwise. A free-threaded Python has
 * none, so whatever is static and changes after the import needs a lock of its own. */
#ifndef TENON_PYTHON_BINDING_H
#define TENON_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <tenon/tenon.h>

/* Python's method tables take every kind of function under one type. */
#define AS_METHOD(function) ((PyCFunction)(void (*)(void))(function))
#define WITH_KEYWORDS (METH_VARARGS | METH_KEYWORDS)
#define STATIC_TYPE_HEAD .ob_base = {PyObject_HEAD_INIT(NULL) 0}

/* module.c: names that are looked up often, interned once. */
extern struct interned_names {
    PyObject *out, *dlpack, *dlpack_device, *max_version, *stream;
} interned;

/* `from module import name`, for the parts of the package that are written in Python. */
PyObject *import_from(const char *module, const char *name);

/* errors.c */

/* Raises what a failed status means, with the core's message. Returns NULL. */
PyObject *raise_status(tenon_status status);
/* Raises `type` with the core's message. Returns NULL. */
PyObject *raise_last_error(PyObject *type);

static inline int check_status(tenon_status status) {
    if (status == TENON_OK) {
        return 0;
    }
    raise_status(status);
    return -1;
}

/* arguments.c: Python objects as the core's plain types, and back. */

typedef struct {
    int32_t count;
    int64_t values[TENON_MAX_RANK];
} integer_list;

/* The UTF-8 of a str that has no NUL. `what` names the argument in an error. */
const char *parse_text(PyObject *object, const char *what);
int parse_dtype(PyObject *object, DLDataType *out);
/* NULL and None give the default device. */
int parse_device(PyObject *object, DLDevice *out);
int parse_integer(PyObject *object, const char *what, int64_t *out);
/* An integer, or a sequence of them. */
int parse_integers(PyObject *object, const char *what, integer_list *out);
PyObject *device_to_str(DLDevice device);
PyObject *integers_to_tuple(int32_t count, const int64_t *values);

static inline bool is_absent(const PyObject *object) {
    return object == NULL || object == Py_None;
}

static inline bool same_dtype(DLDataType a, DLDataType b) {
    return a.code == b.code && a.bits == b.bits && a.lanes == b.lanes;
}

/* The device whose backends and streams serve memory on `device`. */
static inline DLDevice home_device(DLDevice device) {
    if (device.device_type == kDLCUDAHost) {
        return (DLDevice){kDLCPU, 0};
    }
    if (device.device_type == kDLCUDAManaged) {
        device.device_type = kDLCUDA;
    }
    return device;
}

static inline bool on_host(DLDevice device) {
    return device.device_type == kDLCPU || device.device_type == kDLCUDAHost;
}

static inline bool same_device(DLDevice a, DLDevice b) {
    return a.device_type == b.device_type && a.device_id == b.device_id;
}

static inline int64_t element_count(const DLTensor *view) {
    uint64_t count = 1; /* unsigned, since sizes beside a 0 may have any product */
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        count *= (uint64_t)view->shape[axis];
    }
    return (int64_t)count;
}

/* tensor.c */

typedef struct {
    PyObject ob_base;
    tenon_tensor *handle;
    const DLTensor *view;
    int64_t count;
    PyObject *weak_references;
    tenon_tensor *root; /* a reference to the tensor that this is a view of, or NULL */
    PyObject *source;   /* a PyTorch tensor whose version counter a write must move, or NULL */
    bool is_frozen;     /* read-only because its producer's arrays are immutable */
} tensor_object;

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
int add_tensor_type(PyObject *module);

/* pickle.c */

PyObject *tensor_copy(PyObject *self, PyObject *memo);
PyObject *tensor_reduce(PyObject *self, PyObject *protocol);
int add_pickle_support(PyObject *module);

/* index.c, operators.c, values.c, buffer.c, capsule.c: the rest of tenon.Tensor. */

extern PyMappingMethods tensor_as_mapping;
extern PySequenceMethods tensor_as_sequence;
extern PyNumberMethods tensor_as_number;
extern PyBufferProcs tensor_as_buffer;
PyObject *tensor_iterate(PyObject *self);
int find_operators(void);
PyObject *tensor_compare(PyObject *self, PyObject *other, int comparison);
PyObject *tensor_item(PyObject *self, PyObject *unused);
PyObject *tensor_tolist(PyObject *self, PyObject *unused);
PyObject *tensor_complex(PyObject *self, PyObject *unused);
PyObject *tensor_format(PyObject *self, PyObject *specification);
PyObject *tensor_float(PyObject *self);
PyObject *tensor_int(PyObject *self);
PyObject *tensor_index(PyObject *self);
int tensor_bool(PyObject *self);
PyObject *tensor_array(PyObject *self, PyObject *args, PyObject *keywords);
PyObject *tensor_dlpack(PyObject *self, PyObject *args, PyObject *keywords);
PyObject *tensor_dlpack_device(PyObject *self, PyObject *unused);

/* nested.c: a host tensor from a number or nested lists. `dtype` may be NULL. */
PyObject *tensor_from_nested(PyObject *object, const DLDataType *dtype);
/* Refuses a shape of which this machine could not hold a list entry for each element. */
int check_lists_fit(int32_t ndim, const int64_t *shape);

/* The module's functions, one table a file. */
extern PyMethodDef creation_functions[], eval_functions[], op_functions[], runtime_functions[],
    slot_functions[];

/* slots.c: finds an allocator by its name. NULL and None give the default device's. */
const tenon_allocator *allocator_or_effective(PyObject *name);

/* runtime.c: the records of a topic of tenon_inspect(), as a list of dicts. */
PyObject *inspect_topic(const char *topic);

#endif
