/* The functions that make a tenon.Tensor. */
#include "binding.h"
#include "foreign.h"

static PyObject *empty(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    static char *names[] = {"shape", "dtype", "device", NULL};
    PyObject *sizes = NULL, *dtype_name = NULL, *device_name = NULL;
    integer_list shape;
    DLDataType dtype = {kDLFloat, 32, 1};
    DLDevice device;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O|OO:empty", names, &sizes, &dtype_name,
                                     &device_name) ||
        parse_integers(sizes, "shape", &shape) < 0 ||
        (!is_absent(dtype_name) && parse_dtype(dtype_name, &dtype) < 0) ||
        parse_device(device_name, &device) < 0) {
        return NULL;
    }
    tenon_tensor *tensor = NULL;
    PyThreadState *thread = on_host(device) ? NULL : PyEval_SaveThread();
    tenon_status status = tenon_empty(device, dtype, shape.count, shape.values, &tensor);
    if (thread != NULL) {
        PyEval_RestoreThread(thread);
    }
    return status == TENON_OK ? tensor_from_handle(tensor) : raise_status(status);
}

static PyObject *from_dlpack(PyObject *Py_UNUSED(module), PyObject *object) {
    return as_tensor(object);
}

static PyObject *with_dtype(PyObject *tensor, DLDataType dtype) {
    if (same_dtype(view_of(tensor)->dtype, dtype)) {
        return Py_NewRef(tensor);
    }
    tenon_tensor *result = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    tenon_status status = tenon_cast(handle_of(tensor), dtype, &result);
    PyEval_RestoreThread(thread);
    return status == TENON_OK ? tensor_from_handle(result) : raise_status(status);
}

static PyObject *asarray(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    static char *names[] = {"", "dtype", "device", NULL};
    PyObject *object = NULL, *dtype_name = Py_None, *device_name = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O|OO:asarray", names, &object, &dtype_name,
                                     &device_name)) {
        return NULL;
    }
    bool is_plain = !offers_tensor(object);
    bool has_dtype = dtype_name != Py_None;
    bool has_device = device_name != Py_None || is_plain;
    DLDataType dtype;
    DLDevice device;
    if ((has_dtype && parse_dtype(dtype_name, &dtype) < 0) ||
        (has_device && parse_device(device_name, &device) < 0)) {
        return NULL;
    }
    PyObject *tensor =
        is_plain ? tensor_from_nested(object, has_dtype ? &dtype : NULL) : as_tensor(object);
    if (tensor != NULL && has_dtype) {
        Py_SETREF(tensor, with_dtype(tensor, dtype));
    }
    if (tensor != NULL && has_device) {
        Py_SETREF(tensor, tensor_to_device(tensor, device));
    }
    return tensor;
}

PyMethodDef creation_functions[] = {
    {"empty", AS_METHOD(empty), WITH_KEYWORDS,
     "empty($module, /, shape, dtype='float32', device=None)\n--\n\n"
     "A row-major tensor whose values are not set, by default on the default device.\n\n"
     ">>> tenon.empty((2, 3)).strides\n"
     "(3, 1)"},
    {"from_dlpack", from_dlpack, METH_O,
     "from_dlpack($module, x, /)\n--\n\n"
     "A Tensor over the memory of anything with DLPack or the buffer protocol. It never copies.\n\n"
     ">>> memory = bytearray(2)\n"
     ">>> tenon.from_dlpack(memory)[1] = 7\n"
     ">>> list(memory)\n"
     "[0, 7]"},
    {"asarray", AS_METHOD(asarray), WITH_KEYWORDS,
     "asarray($module, x, /, dtype=None, device=None)\n--\n\n"
     "A Tensor from a number, nested lists or another tensor.\n\n"
     "A tensor is shared unless `dtype` or `device` calls for a copy. Numbers go to the default\n"
     "device, as bool, int64, float64 or complex128.\n\n"
     ">>> tenon.asarray([1, 2.5])\n"
     "Tensor([1.0, 2.5], dtype='float64')"},
    {0},
};
