/* Python numbers as single elements, and back. */
#include "scalar.h"

number_kind kind_of_object(PyObject *object) {
    if (PyFloat_CheckExact(object)) {
        return KIND_FLOAT;
    }
    if (PyLong_Check(object)) {
        return PyBool_Check(object) ? KIND_BOOL : KIND_INTEGER;
    }
    /* numpy.float64 is a subclass of float, and tells its dtype through the buffer protocol. */
    if (PyObject_CheckBuffer(object)) {
        return KIND_NONE;
    }
    return PyFloat_Check(object) ? KIND_FLOAT : PyComplex_Check(object) ? KIND_COMPLEX : KIND_NONE;
}

number_kind kind_of_dtype(DLDataType dtype) {
    return (number_kind)tenon_dtype_kind(dtype);
}

DLDataType default_dtype(number_kind kind) {
    switch (kind) {
    case KIND_BOOL:
        return (DLDataType){kDLBool, 8, 1};
    case KIND_INTEGER:
        return (DLDataType){kDLInt, 64, 1};
    case KIND_COMPLEX:
        return (DLDataType){kDLComplex, 128, 1};
    default:
        return (DLDataType){kDLFloat, 64, 1};
    }
}

/* An integer too long for a field goes as text, which `*text` then owns. */
static int describe_number(PyObject *object, tenon_number *number, PyObject **text) {
    *number = (tenon_number){.kind = kind_of_object(object)};
    *text = NULL;
    if (number->kind == KIND_FLOAT) {
        number->real = PyFloat_AS_DOUBLE(object);
        return 0;
    }
    if (number->kind == KIND_COMPLEX) {
        number->real = PyComplex_RealAsDouble(object);
        number->imaginary = PyComplex_ImagAsDouble(object);
        return 0;
    }
    int overflow = 0;
    long long value = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (overflow != 0) {
        *text = PyNumber_ToBase(object, 16);
        number->text = *text != NULL ? PyUnicode_AsUTF8(*text) : NULL;
        return number->text != NULL ? 0 : -1;
    }
    number->is_negative = value < 0;
    number->magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    return value == -1 && PyErr_Occurred() ? -1 : 0;
}

int store_number(PyObject *number, DLDataType dtype, void *element) {
    tenon_number described;
    PyObject *text = NULL;
    int result = describe_number(number, &described, &text) < 0
                     ? -1
                     : check_status(tenon_number_store(&described, dtype, element));
    Py_XDECREF(text);
    return result;
}

tenon_tensor *number_as_input(PyObject *number) {
    tenon_number described;
    PyObject *text = NULL;
    tenon_tensor *input = NULL;
    if (describe_number(number, &described, &text) == 0) {
        check_status(tenon_number_input(&described, &input));
    }
    Py_XDECREF(text);
    return input;
}

PyObject *load_number(const void *element, DLDataType dtype) {
    /* What C reads as it is needs no call, which would be a third of the cost of tolist(). */
    if (dtype.code == kDLFloat && dtype.bits == 64) {
        double wide = 0;
        memcpy(&wide, element, sizeof wide);
        return PyFloat_FromDouble(wide);
    }
    if (dtype.code == kDLFloat && dtype.bits == 32) {
        float single = 0;
        memcpy(&single, element, sizeof single);
        return PyFloat_FromDouble(single);
    }
    if (dtype.code == kDLInt && dtype.bits == 64) {
        int64_t whole = 0;
        memcpy(&whole, element, sizeof whole);
        return PyLong_FromLongLong(whole);
    }
    tenon_number number;
    if (check_status(tenon_number_load(element, dtype, &number)) < 0) {
        return NULL;
    }
    switch (number.kind) {
    case KIND_BOOL:
        return PyBool_FromLong(number.magnitude != 0);
    case KIND_INTEGER:
        return number.is_negative ? PyLong_FromLongLong((long long)(0 - number.magnitude))
                                  : PyLong_FromUnsignedLongLong(number.magnitude);
    case KIND_FLOAT:
        return PyFloat_FromDouble(number.real);
    default:
        return PyComplex_FromDoubles(number.real, number.imaginary);
    }
}
