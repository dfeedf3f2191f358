/* Tensors from Python numbers in nested lists and tuples. */
#include "binding.h"
#include "foreign.h"
#include "scalar.h"

typedef struct {
    integer_list shape;
    PyObject *numbers; /* a list, in row-major order */
    number_kind kind;  /* the highest among them */
    bool has_dtype;    /* given by the caller */
} flattened;

static bool is_nested(PyObject *object) {
    return PyList_Check(object) || PyTuple_Check(object);
}

/* The first item at each depth gives the shape. */
static int measure(PyObject *object, integer_list *shape) {
    for (shape->count = 0; is_nested(object); object = PySequence_Fast_GET_ITEM(object, 0)) {
        if (shape->count == TENON_MAX_RANK) {
            PyErr_Format(PyExc_ValueError, "the lists are nested more than %d deep",
                         TENON_MAX_RANK);
            return -1;
        }
        shape->values[shape->count++] = PySequence_Fast_GET_SIZE(object);
        if (PySequence_Fast_GET_SIZE(object) == 0) {
            break;
        }
    }
    return 0;
}

static PyObject *as_number(PyObject *object, bool has_dtype) {
    if (kind_of_object(object) != KIND_NONE) {
        return Py_NewRef(object);
    }
    if (!offers_tensor(object)) {
        return PyErr_Format(PyExc_TypeError, "expected a number or a tensor, not %s",
                            Py_TYPE(object)->tp_name);
    }
    PyObject *tensor = as_tensor(object);
    if (tensor == NULL) {
        return NULL;
    }
    PyObject *number = NULL;
    DLDataType own = view_of(tensor)->dtype;
    if (view_of(tensor)->ndim != 0) {
        PyErr_SetString(PyExc_TypeError, "a list of tensors is not converted; use tenon.concat()");
    } else if (!has_dtype && !same_dtype(own, default_dtype(kind_of_dtype(own)))) {
        /* NumPy would promote among such dtypes. */
        PyErr_Format(PyExc_TypeError, "%R has a dtype of its own; give the list's dtype", object);
    } else {
        number = tensor_item(tensor, NULL);
    }
    Py_DECREF(tensor);
    return number;
}

static int refuse_ragged(const flattened *flat, int32_t depth, PyObject *object) {
    long long expected = depth < flat->shape.count ? flat->shape.values[depth] : -1;
    if (expected >= 0 && is_nested(object)) {
        PyErr_Format(PyExc_ValueError, "the lists are ragged: lengths %lld and %zd at depth %d",
                     expected, PySequence_Fast_GET_SIZE(object), depth);
    } else {
        PyErr_Format(PyExc_ValueError, "the lists are ragged: lists and numbers mix at depth %d",
                     depth);
    }
    return -1;
}

static int flatten(flattened *flat, int32_t depth, PyObject *object) {
    if (is_nested(object) != (depth < flat->shape.count)) {
        return refuse_ragged(flat, depth, object);
    }
    if (depth == flat->shape.count) {
        PyObject *number = as_number(object, flat->has_dtype);
        int result = number != NULL ? PyList_Append(flat->numbers, number) : -1;
        if (result == 0) {
            flat->kind = Py_MAX(flat->kind, kind_of_object(number));
        }
        Py_XDECREF(number);
        return result;
    }
    /* An item's conversion may run Python code that changes the list, so its length is read anew.
     */
    for (int64_t i = 0; PySequence_Fast_GET_SIZE(object) == flat->shape.values[depth]; i++) {
        if (i == flat->shape.values[depth]) {
            return 0;
        }
        PyObject *item = Py_NewRef(PySequence_Fast_GET_ITEM(object, i));
        int result = flatten(flat, depth + 1, item);
        Py_DECREF(item);
        if (result < 0) {
            return -1;
        }
    }
    return refuse_ragged(flat, depth, object);
}

static PyObject *store(const flattened *flat, DLDataType dtype) {
    tenon_tensor *tensor = NULL;
    if (check_status(tenon_empty((DLDevice){kDLCPU, 0}, dtype, flat->shape.count,
                                 flat->shape.values, &tensor)) < 0) {
        return NULL;
    }
    char *element = tenon_dltensor(tensor)->data;
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(flat->numbers); i++, element += dtype.bits / 8) {
        if (store_number(PyList_GET_ITEM(flat->numbers, i), dtype, element) < 0) {
            tenon_release(tensor);
            return NULL;
        }
    }
    return tensor_from_handle(tensor);
}

PyObject *tensor_from_nested(PyObject *object, const DLDataType *dtype) {
    flattened flat = {.numbers = PyList_New(0), .has_dtype = dtype != NULL};
    PyObject *tensor = NULL;
    if (flat.numbers != NULL && measure(object, &flat.shape) == 0 &&
        flatten(&flat, 0, object) == 0) {
        tensor = store(&flat, dtype != NULL ? *dtype : default_dtype(flat.kind));
    }
    Py_XDECREF(flat.numbers);
    return tensor;
}
