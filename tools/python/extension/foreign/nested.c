/* Tensors from Python numbers in nested lists and tuples. */
#include "nested.h"
#include "foreign.h"
#include "plain/scalar.h"
#include "tensor/values.h"

typedef struct {
    integer_list shape;
    PyObject **numbers; /* in row-major order */
    int64_t count;      /* of those so far */
    PyObject *checked;  /* a dict of the lists seen, if the shape has no elements; else NULL */
    number_kind kind;   /* the highest among them */
    bool has_dtype;     /* given by the caller */
} flattened;

static bool is_nested(PyObject *object) {
    return PyList_Check(object) || PyTuple_Check(object);
}

/* Python code, or another thread, may shorten a list at any time. Methods of subclasses are not
 * asked, since their lengths are not. */
static PyObject *item_at(PyObject *nested, Py_ssize_t index) {
    PyTypeObject *type = PyList_Check(nested) ? &PyList_Type : &PyTuple_Type;
    return type->tp_as_sequence->sq_item(nested, index);
}

/* The first item at each depth gives the shape. */
static int measure(PyObject *object, integer_list *shape) {
    if (!is_nested(object)) {
        return 0;
    }
    if (shape->count == TENON_MAX_RANK) {
        PyErr_Format(PyExc_ValueError, "the lists are nested more than %d deep", TENON_MAX_RANK);
        return -1;
    }
    Py_ssize_t length = PySequence_Fast_GET_SIZE(object);
    shape->values[shape->count++] = length;
    if (length == 0) {
        return 0;
    }
    PyObject *first = item_at(object, 0);
    int result = first != NULL ? measure(first, shape) : -1;
    Py_XDECREF(first);
    return result;
}

static PyObject *as_number(PyObject *object, bool has_dtype) {
    if (kind_of_object(object) != KIND_NONE) {
        return Py_NewRef(object);
    }
    if (!offers_tensor(object)) {
        return PyErr_Format(PyExc_TypeError, "expected a number or a tensor, not %s",
                            Py_TYPE(object)->tp_name);
    }
    PyObject *tensor = borrow_tensor(object);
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

/* Lists that end in empty ones take no memory however often they repeat, so nothing else bounds
 * the walk through them. Gives 1 for a list that was seen at this depth before. */
static int was_checked(const flattened *flat, int32_t depth, PyObject *object) {
    PyObject *key = Py_BuildValue("(Ki)", (unsigned long long)(uintptr_t)object, depth);
    int result = key != NULL ? PyDict_Contains(flat->checked, key) : -1;
    if (result == 0) {
        result = PyDict_SetItem(flat->checked, key, object);
    }
    Py_XDECREF(key);
    return result;
}

static int flatten(flattened *flat, int32_t depth, PyObject *object) {
    enum { SIGNAL_INTERVAL = 1 << 16 };
    if (is_nested(object) != (depth < flat->shape.count)) {
        return refuse_ragged(flat, depth, object);
    }
    if (depth == flat->shape.count) {
        PyObject *number = as_number(object, flat->has_dtype);
        if (number == NULL) {
            return -1;
        }
        flat->numbers[flat->count++] = number;
        flat->kind = Py_MAX(flat->kind, kind_of_object(number));
        return flat->count % SIGNAL_INTERVAL == 0 ? PyErr_CheckSignals() : 0;
    }
    bool may_repeat = flat->checked != NULL && flat->shape.values[depth] > 0;
    int seen = may_repeat ? was_checked(flat, depth, object) : 0;
    if (seen != 0) {
        return seen < 0 ? -1 : 0;
    }
    /* An item's conversion may run Python code that changes the list, so its length is read anew.
     */
    for (int64_t i = 0; PySequence_Fast_GET_SIZE(object) == flat->shape.values[depth]; i++) {
        if (i == flat->shape.values[depth]) {
            return 0;
        }
        PyObject *item = item_at(object, i);
        int result = item != NULL ? flatten(flat, depth + 1, item) : -1;
        Py_XDECREF(item);
        if (result < 0) {
            return -1;
        }
    }
    return refuse_ragged(flat, depth, object);
}

static int make_room(flattened *flat) {
    integer_list *shape = &flat->shape;
    if (shape->count > 0 && shape->values[shape->count - 1] == 0) {
        flat->checked = PyDict_New();
        return flat->checked != NULL ? 0 : -1;
    }
    if (check_lists_fit(shape->count, shape->values) < 0) {
        return -1;
    }
    int64_t count = element_count(&(DLTensor){.ndim = shape->count, .shape = shape->values});
    flat->numbers = PyMem_New(PyObject *, count);
    if (flat->numbers == NULL) {
        PyErr_NoMemory();
        return -1;
    }
    return 0;
}

static PyObject *store(const flattened *flat, DLDataType dtype) {
    tenon_tensor *tensor = NULL;
    if (check_status(tenon_empty((DLDevice){kDLCPU, 0}, dtype, flat->shape.count,
                                 flat->shape.values, &tensor)) < 0) {
        return NULL;
    }
    char *element = tenon_dltensor(tensor)->data;
    for (int64_t i = 0; i < flat->count; i++, element += dtype.bits / 8) {
        if (store_number(flat->numbers[i], dtype, element) < 0) {
            tenon_release(tensor);
            return NULL;
        }
    }
    return tensor_from_handle(tensor);
}

PyObject *tensor_from_nested(PyObject *object, const DLDataType *dtype) {
    flattened flat = {.has_dtype = dtype != NULL};
    PyObject *tensor = NULL;
    if (measure(object, &flat.shape) == 0 && make_room(&flat) == 0 &&
        flatten(&flat, 0, object) == 0) {
        tensor = store(&flat, dtype != NULL ? *dtype : default_dtype(flat.kind));
    }
    for (int64_t i = 0; i < flat.count; i++) {
        Py_DECREF(flat.numbers[i]);
    }
    PyMem_Free(flat.numbers);
    Py_XDECREF(flat.checked);
    return tensor;
}
