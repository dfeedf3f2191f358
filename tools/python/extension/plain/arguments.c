/* Python objects as the core's plain types, and back. */
#include "scalar.h"

const char *parse_text(PyObject *object, const char *what) {
    if (!PyUnicode_Check(object)) {
        PyErr_Format(PyExc_TypeError, "%s must be a str, not %s", what, Py_TYPE(object)->tp_name);
        return NULL;
    }
    Py_ssize_t length = 0;
    const char *text = PyUnicode_AsUTF8AndSize(object, &length);
    if (text != NULL && strlen(text) != (size_t)length) {
        PyErr_Format(PyExc_ValueError, "%s must not contain a NUL character", what);
        return NULL;
    }
    return text;
}

static number_kind kind_of_python_type(const PyObject *object) {
    const PyTypeObject *type = (const PyTypeObject *)object;
    return type == &PyBool_Type      ? KIND_BOOL
           : type == &PyLong_Type    ? KIND_INTEGER
           : type == &PyFloat_Type   ? KIND_FLOAT
           : type == &PyComplex_Type ? KIND_COMPLEX
                                     : KIND_NONE;
}

/* Other libraries' dtypes are known by how they print: "float32", "torch.float32". */
int parse_dtype(PyObject *object, DLDataType *out) {
    number_kind kind = kind_of_python_type(object);
    if (kind != KIND_NONE) {
        *out = default_dtype(kind);
        return 0;
    }
    PyObject *name =
        PyType_Check(object) ? PyType_GetName((PyTypeObject *)object) : PyObject_Str(object);
    const char *text = name != NULL ? parse_text(name, "dtype") : NULL;
    int result = -1;
    if (text != NULL && (strcmp(text, "i8") == 0 || strcmp(text, "u8") == 0)) {
        const char *stem = text[0] == 'u' ? "uint" : "int";
        PyErr_Format(PyExc_TypeError,
                     "the dtype \"%s\" is %s8 to Tenon and %s64 to NumPy; write one of those", text,
                     stem, stem);
    } else if (text != NULL) {
        const char *dot = PyUnicode_Check(object) ? NULL : strrchr(text, '.');
        if (tenon_parse_dtype(dot != NULL ? dot + 1 : text, out) == TENON_OK) {
            result = 0;
        } else {
            raise_last_error(PyExc_TypeError);
        }
    }
    Py_XDECREF(name);
    return result;
}

int parse_device(PyObject *object, DLDevice *out) {
    if (is_absent(object)) {
        return check_status(tenon_default_device(out));
    }
    PyObject *name = PyObject_Str(object);
    const char *text = name != NULL ? parse_text(name, "device") : NULL;
    int result = text != NULL ? check_status(tenon_parse_device(text, out)) : -1;
    Py_XDECREF(name);
    return result;
}

int parse_integer(PyObject *object, const char *what, int64_t *out) {
    if (!PyIndex_Check(object)) {
        PyErr_Format(PyExc_TypeError, "%s: expected an integer, not %s", what,
                     Py_TYPE(object)->tp_name);
        return -1;
    }
    int overflow = 0;
    *out = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (overflow != 0) {
        PyErr_Format(PyExc_ValueError, "%s: %R does not fit in 64 bits", what, object);
        return -1;
    }
    return *out == -1 && PyErr_Occurred() ? -1 : 0;
}

int parse_integers(PyObject *object, const char *what, integer_list *out) {
    Py_ssize_t count = PySequence_Check(object) ? PySequence_Size(object) : -1;
    if (count < 0) {
        PyErr_Clear(); /* a tensor of rank 0 has no length, and may be an integer */
        out->count = 1;
        return parse_integer(object, what, &out->values[0]);
    }
    if (count > TENON_MAX_RANK) {
        PyErr_Format(PyExc_ValueError, "%s has %zd entries; the most is %d", what, count,
                     TENON_MAX_RANK);
        return -1;
    }
    int result = 0;
    for (Py_ssize_t i = 0; result == 0 && i < count; i++) {
        PyObject *item = PySequence_GetItem(object, i);
        result = item != NULL ? parse_integer(item, what, &out->values[i]) : -1;
        Py_XDECREF(item);
    }
    out->count = (int32_t)count;
    return result;
}

PyObject *device_to_str(DLDevice device) {
    char name[TENON_NAME_SIZE];
    return PyUnicode_FromString(tenon_device_name(device, name));
}

PyObject *integers_to_tuple(int32_t count, const int64_t *values) {
    PyObject *tuple = PyTuple_New(count);
    for (int32_t i = 0; tuple != NULL && i < count; i++) {
        PyObject *item = PyLong_FromLongLong(values[i]);
        if (item == NULL) {
            Py_CLEAR(tuple);
        } else {
            PyTuple_SET_ITEM(tuple, i, item);
        }
    }
    return tuple;
}
