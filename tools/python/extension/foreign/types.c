/* What each foreign type offers, learned once. */
#include "types.h"

enum { LONGEST_CHAIN = 16 };

GUARDED_BY_GIL type_facts known_types[CACHED_TYPES];

/* A type's attribute, or NULL with no exception. */
static PyObject *class_attribute(PyTypeObject *type, const char *name) {
    PyObject *key = PyUnicode_InternFromString(name);
    PyObject *value = key != NULL ? PyObject_GetAttr((PyObject *)type, key) : NULL;
    Py_XDECREF(key);
    PyErr_Clear();
    return value;
}

bool type_has(PyTypeObject *type, const char *name) {
    PyObject *value = class_attribute(type, name);
    bool has = !is_absent(value);
    Py_XDECREF(value);
    return has;
}

static const DLPackExchangeAPI *usable_table(const DLPackExchangeAPIHeader *header) {
    for (int step = 0; header != NULL && step < LONGEST_CHAIN; step++, header = header->prev_api) {
        if (header->version.major == DLPACK_MAJOR_VERSION) {
            const DLPackExchangeAPI *table = (const DLPackExchangeAPI *)header;
            bool is_complete = table->managed_tensor_allocator != NULL &&
                               table->managed_tensor_from_py_object_no_sync != NULL &&
                               table->managed_tensor_to_py_object_no_sync != NULL &&
                               table->current_work_stream != NULL;
            return is_complete ? table : NULL;
        }
    }
    return NULL;
}

/* An integer cannot be proved to be a table, but a flag or a count is told from an address. */
static void *address_in(PyObject *integer) {
    enum { LOWEST_ADDRESS = 1 << 16 };
    int overflow = 0;
    long long value = PyLong_AsLongLongAndOverflow(integer, &overflow);
    bool is_address = value >= LOWEST_ADDRESS && value % (long long)sizeof(void *) == 0;
    return is_address ? (void *)(uintptr_t)value : NULL;
}

static const DLPackExchangeAPI *table_in(PyTypeObject *type, const char *name, bool may_be_int) {
    PyObject *value = class_attribute(type, name);
    void *address = NULL;
    if (PyCapsule_IsValid(value, "dlpack_exchange_api")) {
        address = PyCapsule_GetPointer(value, "dlpack_exchange_api");
    } else if (may_be_int && value != NULL && PyLong_CheckExact(value)) {
        address = address_in(value);
    }
    Py_XDECREF(value);
    return usable_table(address);
}

static question learn_question(PyTypeObject *type, const char *name, PyTypeObject *expected) {
    PyObject *attribute = class_attribute(type, name);
    question how = {.attribute = attribute != NULL ? name : NULL};
    if (attribute != NULL && Py_IS_TYPE(attribute, expected) &&
        PyType_IsSubtype(type, PyDescr_TYPE(attribute))) {
        if (expected == &PyMethodDescr_Type) {
            const PyMethodDef *def = ((PyMethodDescrObject *)attribute)->d_method;
            how.method = def->ml_flags == METH_NOARGS ? def->ml_meth : NULL;
        } else {
            const PyGetSetDef *def = ((PyGetSetDescrObject *)attribute)->d_getset;
            how.get = def->get;
            how.closure = def->closure;
        }
    }
    Py_XDECREF(attribute);
    return how;
}

/* By name, so that no library is imported for it. */
static bool descends_from(const PyTypeObject *type, const char *name) {
    while (type != NULL && strcmp(type->tp_name, name) != 0) {
        type = type->tp_base;
    }
    return type != NULL;
}

static bool has_own_dispatch(PyTypeObject *type) {
    PyObject *dispatch = class_attribute(type, "__torch_dispatch__");
    bool is_own = dispatch != NULL && !PyCFunction_Check(dispatch);
    Py_XDECREF(dispatch);
    return is_own;
}

static bool is_from_immutable_package(PyTypeObject *type) {
    static const char *const packages[] = {"jax", "jaxlib", "pyarrow", "tensorflow"};
    PyObject *module = class_attribute(type, "__module__");
    const char *name = module != NULL ? PyUnicode_AsUTF8(module) : NULL;
    PyErr_Clear();
    bool is_found = false;
    for (size_t i = 0; name != NULL && !is_found && i < sizeof packages / sizeof packages[0]; i++) {
        size_t length = strlen(packages[i]);
        is_found = strcspn(name, ".") == length && strncmp(name, packages[i], length) == 0;
    }
    Py_XDECREF(module);
    return is_found;
}

static type_family learn_family(PyTypeObject *type) {
    if (descends_from(type, "torch._C.TensorBase") || descends_from(type, "torch._C._TensorBase")) {
        return has_own_dispatch(type) ? FAMILY_PYTORCH_WRAPPER : FAMILY_PYTORCH;
    }
    if (strcmp(type->tp_name, "numpy.ndarray") == 0) {
        return FAMILY_NUMPY_ARRAY;
    }
    if (descends_from(type, "numpy.generic")) {
        return FAMILY_NUMPY_SCALAR;
    }
    if (is_from_immutable_package(type)) {
        return FAMILY_IMMUTABLE;
    }
    bool is_annotated = descends_from(type, "numpy.ndarray") || type_has(type, "mask") ||
                        type_has(type, "unit") || type_has(type, "units");
    return is_annotated ? FAMILY_ANNOTATED : FAMILY_OTHER;
}

const type_facts *learn_type(PyTypeObject *type) {
    type_facts facts = {.has_method = type_has(type, "__dlpack__")};
    facts.version_tag = type->tp_version_tag; /* a lookup gives a type its tag */
    facts.family = learn_family(type);
    facts.table = table_in(type, "__dlpack_c_exchange_api__", false);
    if (facts.table == NULL) {
        facts.table = table_in(type, "__c_dlpack_exchange_api__", true);
    }
    if (facts.table != NULL || facts.family == FAMILY_PYTORCH) {
        facts.questions[REQUIRES_GRAD] = learn_question(type, "requires_grad", &PyGetSetDescr_Type);
        facts.questions[IS_NEG] = learn_question(type, "is_neg", &PyMethodDescr_Type);
        facts.questions[IS_CONJ] = learn_question(type, "is_conj", &PyMethodDescr_Type);
    }
    type_facts *entry = &known_types[facts.version_tag % CACHED_TYPES];
    *entry = facts;
    return entry;
}
