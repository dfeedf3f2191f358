/* Python numbers as single elements, and back. */
#include "scalar.h"

#include <math.h>

/* Integers of every width are read and written through the low bytes of 64 bits. */
_Static_assert(PY_LITTLE_ENDIAN, "Tenon runs on little-endian machines");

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
    unsigned bits = dtype.lanes == 1 ? dtype.bits : 0;
    bool is_wide = bits == 16 || bits == 32 || bits == 64;
    switch (dtype.code) {
    case kDLBool:
        return bits == 8 ? KIND_BOOL : KIND_NONE;
    case kDLInt:
    case kDLUInt:
        return bits == 8 || is_wide ? KIND_INTEGER : KIND_NONE;
    case kDLFloat:
        return is_wide ? KIND_FLOAT : KIND_NONE;
    case kDLBfloat:
        return bits == 16 ? KIND_FLOAT : KIND_NONE;
    case kDLComplex:
        return bits == 64 || bits == 128 ? KIND_COMPLEX : KIND_NONE;
    default:
        return KIND_NONE;
    }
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

static bool store_integer(PyObject *number, DLDataType dtype, void *element) {
    uint64_t value = 0;
    bool fits = false;
    if (dtype.code == kDLInt) {
        int64_t signed_value = PyLong_AsLongLong(number);
        int64_t largest = INT64_MAX >> (64 - dtype.bits);
        fits = signed_value <= largest && signed_value >= -largest - 1;
        value = (uint64_t)signed_value;
    } else {
        value = PyLong_AsUnsignedLongLong(number);
        fits = value <= UINT64_MAX >> (64 - dtype.bits);
    }
    memcpy(element, &value, dtype.bits / 8);
    return fits && !(value == UINT64_MAX && PyErr_Occurred());
}

/* Rounds once: the step through float32 goes to the odd neighbour, which keeps ties apart. */
static bool store_bfloat16(double value, void *element) {
    float near = (float)value;
    uint32_t bits = 0;
    memcpy(&bits, &near, sizeof bits);
    if (isnan(value)) {
        bits = 0x7FC00000;
    } else if (near != value) {
        bits = (bits - (fabsf(near) > fabs(value))) | 1;
    }
    uint16_t rounded = (uint16_t)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
    memcpy(element, &rounded, sizeof rounded);
    return (rounded & 0x7FFF) != 0x7F80 || isinf(value);
}

static bool store_float(double value, unsigned bits, void *element) {
    if (bits == 16) {
        return PyFloat_Pack2(value, element, PY_LITTLE_ENDIAN) == 0;
    }
    if (bits == 32) {
        float narrow = (float)value;
        memcpy(element, &narrow, sizeof narrow);
        return !isinf(narrow) || isinf(value);
    }
    memcpy(element, &value, sizeof value);
    return true;
}

static bool store_in_range(PyObject *number, DLDataType dtype, void *element) {
    if (kind_of_dtype(dtype) <= KIND_INTEGER) {
        return store_integer(number, dtype, element);
    }
    Py_complex value = dtype.code == kDLComplex ? PyComplex_AsCComplex(number)
                                                : (Py_complex){PyFloat_AsDouble(number), 0};
    if (value.real == -1 && PyErr_Occurred()) {
        return false;
    }
    if (dtype.code == kDLComplex) {
        return store_float(value.real, dtype.bits / 2, element) &&
               store_float(value.imag, dtype.bits / 2, (char *)element + dtype.bits / 16);
    }
    return dtype.code == kDLBfloat ? store_bfloat16(value.real, element)
                                   : store_float(value.real, dtype.bits, element);
}

int store_number(PyObject *number, DLDataType dtype, void *element) {
    char name[TENON_NAME_SIZE];
    if (kind_of_object(number) > kind_of_dtype(dtype)) {
        PyErr_Format(PyExc_TypeError,
                     "the %s %R cannot take the dtype %s; convert with tenon.cast()",
                     Py_TYPE(number)->tp_name, number, tenon_dtype_name(dtype, name));
        return -1;
    }
    if (!store_in_range(number, dtype, element)) {
        PyErr_Clear();
        PyErr_Format(PyExc_OverflowError, "%R is out of range for %s", number,
                     tenon_dtype_name(dtype, name));
        return -1;
    }
    return 0;
}

static double load_float(const void *element, unsigned bits) {
    if (bits == 16) {
        return PyFloat_Unpack2(element, PY_LITTLE_ENDIAN);
    }
    if (bits == 32) {
        float narrow = 0;
        memcpy(&narrow, element, sizeof narrow);
        return narrow;
    }
    double value = 0;
    memcpy(&value, element, sizeof value);
    return value;
}

PyObject *load_number(const void *element, DLDataType dtype) {
    if (dtype.code == kDLComplex) {
        const char *imaginary = (const char *)element + dtype.bits / 16;
        return PyComplex_FromDoubles(load_float(element, dtype.bits / 2),
                                     load_float(imaginary, dtype.bits / 2));
    }
    uint64_t bits = 0;
    memcpy(&bits, element, dtype.bits / 8);
    int unused = 64 - dtype.bits;
    switch (dtype.code) {
    case kDLBool:
        return PyBool_FromLong(bits != 0);
    case kDLInt:
        return PyLong_FromLongLong((int64_t)(bits << unused) >> unused);
    case kDLUInt:
        return PyLong_FromUnsignedLongLong(bits);
    case kDLBfloat:
        bits <<= 16;
        return PyFloat_FromDouble(load_float(&bits, 32));
    default:
        return PyFloat_FromDouble(load_float(&bits, dtype.bits));
    }
}
