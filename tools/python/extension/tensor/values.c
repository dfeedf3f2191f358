/* A tensor's elements as Python numbers. */
#include "values.h"
#include "plain/scalar.h"

#include <unistd.h>

/* The kernel may promise more memory than there is, so an allocation that succeeds proves nothing.
 */
int check_lists_fit(int32_t ndim, const int64_t *shape) {
    enum { SURELY_FITS = 1 << 20 };
    double bytes = sizeof(PyObject *);
    for (int32_t axis = 0; axis < ndim && shape[axis] > 0; axis++) {
        bytes *= (double)shape[axis];
    }
    if (bytes <= SURELY_FITS ||
        bytes <= (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE)) {
        return 0;
    }
    PyObject *sizes = integers_to_tuple(ndim, shape);
    if (sizes != NULL) {
        PyErr_Format(PyExc_MemoryError,
                     "lists of the shape %R have more entries than this machine's memory holds",
                     sizes);
        Py_DECREF(sizes);
    }
    return -1;
}

static tenon_tensor *readable_on_host(PyObject *self) {
    const DLTensor *view = view_of(self);
    if (kind_of_dtype(view->dtype) == KIND_NONE) {
        char name[TENON_NAME_SIZE];
        PyErr_Format(PyExc_TypeError, "Tenon holds the dtype %s, but cannot read its values",
                     tenon_dtype_name(view->dtype, name));
        return NULL;
    }
    return on_host(view->device) ? tenon_retain(handle_of(self))
                                 : copy_to_device(handle_of(self), (DLDevice){kDLCPU, 0});
}

/* `offset` counts elements. It is unsigned since an axis of size 1 may have any stride. */
static PyObject *nested_list(const DLTensor *view, int32_t axis, uint64_t offset) {
    if (axis == view->ndim) {
        int64_t bytes = (int64_t)offset * (view->dtype.bits / 8);
        return load_number((const char *)view->data + bytes, view->dtype);
    }
    PyObject *list = PyList_New(view->shape[axis]);
    for (int64_t i = 0; list != NULL && i < view->shape[axis]; i++) {
        PyObject *item = nested_list(view, axis + 1, offset + (uint64_t)i * view->strides[axis]);
        if (item == NULL) {
            Py_CLEAR(list);
        } else {
            PyList_SET_ITEM(list, i, item);
        }
    }
    return list;
}

PyObject *tensor_tolist(PyObject *self, PyObject *Py_UNUSED(unused)) {
    if (check_lists_fit(view_of(self)->ndim, view_of(self)->shape) < 0) {
        return NULL;
    }
    tenon_tensor *host = readable_on_host(self);
    PyObject *list = host != NULL ? nested_list(tenon_dltensor(host), 0, 0) : NULL;
    tenon_release(host);
    return list;
}

PyObject *tensor_item(PyObject *self, PyObject *Py_UNUSED(unused)) {
    int64_t count = count_of(self);
    if (count != 1) {
        return PyErr_Format(PyExc_ValueError,
                            "a tensor of %lld elements is not one value; index or reduce it first",
                            (long long)count);
    }
    tenon_tensor *host = readable_on_host(self);
    const DLTensor *view = tenon_dltensor(host);
    PyObject *number = host != NULL ? load_number(view->data, view->dtype) : NULL;
    tenon_release(host);
    return number;
}

static PyObject *convert_item(PyObject *self, PyTypeObject *type) {
    PyObject *number = tensor_item(self, NULL);
    PyObject *converted = number != NULL ? PyObject_CallOneArg((PyObject *)type, number) : NULL;
    Py_XDECREF(number);
    return converted;
}

PyObject *tensor_complex(PyObject *self, PyObject *Py_UNUSED(unused)) {
    return convert_item(self, &PyComplex_Type);
}

PyObject *tensor_float(PyObject *self) {
    return convert_item(self, &PyFloat_Type);
}

PyObject *tensor_int(PyObject *self) {
    return convert_item(self, &PyLong_Type);
}

PyObject *tensor_format(PyObject *self, PyObject *specification) {
    if (PyUnicode_Check(specification) && PyUnicode_GET_LENGTH(specification) == 0) {
        return PyObject_Str(self);
    }
    PyObject *number = tensor_item(self, NULL);
    PyObject *text = number != NULL ? PyObject_Format(number, specification) : NULL;
    Py_XDECREF(number);
    return text;
}

PyObject *tensor_index(PyObject *self) {
    if (view_of(self)->ndim != 0 || kind_of_dtype(view_of(self)->dtype) != KIND_INTEGER) {
        PyErr_SetString(PyExc_TypeError, "only an integer tensor of rank 0 can be an index");
        return NULL;
    }
    return tensor_item(self, NULL);
}

int tensor_bool(PyObject *self) {
    PyObject *number = tensor_item(self, NULL);
    int truth = number != NULL ? PyObject_IsTrue(number) : -1;
    Py_XDECREF(number);
    return truth;
}
