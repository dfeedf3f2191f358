/* Tensors of other types: by their exchange table, else by __dlpack__, else as a buffer. */
#include "foreign.h"

/* PyTorch's table hands over tensors whose values are not those in their memory, and ones that
 * autograd is tracking. Any type with a table and with these attributes is asked about them. */
enum { REQUIRES_GRAD, IS_NEG, IS_CONJ, HAZARD_COUNT };

static const struct {
    const char *attribute;
    bool is_method;
    const char *message;
} hazards[HAZARD_COUNT] = {
    {"requires_grad", false, "requires grad, which Tenon does not track; pass tensor.detach()"},
    {"is_neg", true, "has a pending negation; pass tensor.resolve_neg()"},
    {"is_conj", true, "has a pending conjugation; pass tensor.resolve_conj()"},
};

/* How to ask about one hazard. Asking is most of a small op's time, so where the attribute is
 * written in C its function is called directly. */
typedef struct {
    bool exists;
    PyCFunction method; /* of no arguments; or NULL */
    getter get;         /* or NULL */
    void *closure;
} question;

/* What one type offers. Python gives each state of each type a version tag of its own, so an entry
 * never outlives a change to its type, and is never taken for a later type at the same address. */
typedef struct {
    unsigned int version_tag;
    bool has_method;
    const DLPackExchangeAPI *table;
    question questions[HAZARD_COUNT];
} type_facts;

enum { CACHED_TYPES = 32, LONGEST_CHAIN = 16 };
static type_facts cache[CACHED_TYPES];

/* A type's attribute, or NULL with no exception. */
static PyObject *class_attribute(PyTypeObject *type, const char *name) {
    PyObject *key = PyUnicode_InternFromString(name);
    PyObject *value = key != NULL ? PyObject_GetAttr((PyObject *)type, key) : NULL;
    Py_XDECREF(key);
    PyErr_Clear();
    return value;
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

static question learn_question(PyTypeObject *type, int hazard) {
    PyObject *attribute = class_attribute(type, hazards[hazard].attribute);
    question how = {.exists = attribute != NULL};
    PyTypeObject *expected = hazards[hazard].is_method ? &PyMethodDescr_Type : &PyGetSetDescr_Type;
    if (how.exists && Py_IS_TYPE(attribute, expected) &&
        PyType_IsSubtype(type, PyDescr_TYPE(attribute))) {
        if (hazards[hazard].is_method) {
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

static Py_NO_INLINE const type_facts *learn_type(PyTypeObject *type) {
    type_facts facts = {.table = table_in(type, "__dlpack_c_exchange_api__", false)};
    if (facts.table == NULL) {
        facts.table = table_in(type, "__c_dlpack_exchange_api__", true);
    }
    for (int i = 0; facts.table != NULL && i < HAZARD_COUNT; i++) {
        facts.questions[i] = learn_question(type, i);
    }
    PyObject *method = class_attribute(type, "__dlpack__");
    facts.has_method = !is_absent(method);
    Py_XDECREF(method);
    facts.version_tag = type->tp_version_tag; /* a lookup gives a type its tag */
    type_facts *entry = &cache[facts.version_tag % CACHED_TYPES];
    *entry = facts;
    return entry;
}

/* Valid until Python code runs, or the GIL is released. */
static inline const type_facts *facts_of(PyTypeObject *type) {
    unsigned int tag = type->tp_version_tag;
    const type_facts *entry = &cache[tag % CACHED_TYPES];
    return entry->version_tag == tag && tag != 0 ? entry : learn_type(type);
}

/* Consumes an answer that is not plainly False. */
static Py_NO_INLINE int judge_answer(PyObject *answer, int hazard) {
    int is_set = answer != NULL ? PyObject_IsTrue(answer) : -1;
    Py_XDECREF(answer);
    if (is_set > 0) {
        PyErr_Format(PyExc_BufferError, "the tensor %s", hazards[hazard].message);
    }
    return is_set == 0 ? 0 : -1;
}

static inline Py_ALWAYS_INLINE int refuse_hazard(PyObject *object, int hazard) {
    const question *how = &facts_of(Py_TYPE(object))->questions[hazard];
    if (!how->exists) {
        return 0;
    }
    PyObject *answer = NULL;
    if (hazards[hazard].is_method) {
        answer = how->method != NULL ? how->method(object, NULL)
                                     : PyObject_CallMethod(object, hazards[hazard].attribute, NULL);
    } else {
        answer = how->get != NULL ? how->get(object, how->closure)
                                  : PyObject_GetAttrString(object, hazards[hazard].attribute);
    }
    if (answer != Py_False) {
        return judge_answer(answer, hazard);
    }
    Py_DECREF(answer);
    return 0;
}

static int refuse_hazards(PyObject *object, DLDataType dtype) {
    if (refuse_hazard(object, REQUIRES_GRAD) < 0 || refuse_hazard(object, IS_NEG) < 0) {
        return -1;
    }
    return dtype.code == kDLComplex ? refuse_hazard(object, IS_CONJ) : 0;
}

static tenon_tensor *table_failed(PyObject *object) {
    if (!PyErr_Occurred()) {
        PyErr_Format(PyExc_BufferError, "the exchange table of %s failed, and gave no reason",
                     Py_TYPE(object)->tp_name);
    }
    return NULL;
}

static tenon_tensor *import_by_table(PyObject *object, const DLPackExchangeAPI *table,
                                     bool may_borrow) {
    tenon_tensor *tensor = NULL;
    if (may_borrow && table->dltensor_from_py_object_no_sync != NULL) {
        DLTensor view;
        if (table->dltensor_from_py_object_no_sync(object, &view) != 0) {
            return table_failed(object);
        }
        /* A device's work outlasts the call, and sub-byte elements need the flags. */
        if (on_host(view.device) && view.dtype.bits % 8 == 0 &&
            tenon_wrap(&view, 0, (tenon_hold){NULL, NULL}, &tensor) == TENON_OK) {
            return tensor;
        }
    }
    DLManagedTensorVersioned *managed = NULL;
    if (table->managed_tensor_from_py_object_no_sync(object, &managed) != 0 || managed == NULL) {
        return table_failed(object);
    }
    return hold_managed(managed);
}

/* A buffer can tell what some __dlpack__ cannot: NumPy before 2.1 refuses read-only arrays. If the
 * buffer fails too, the first refusal is the one that is raised. */
static tenon_tensor *import_by_method_or_buffer(PyObject *object) {
    tenon_tensor *tensor = import_by_method(object);
    if (tensor != NULL || !PyErr_ExceptionMatches(PyExc_BufferError) ||
        !PyObject_CheckBuffer(object)) {
        return tensor;
    }
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    tensor = import_buffer(object);
    PyErr_Restore(type, value, traceback);
    if (tensor != NULL) {
        PyErr_Clear();
    }
    return tensor;
}

bool offers_tensor(PyObject *object) {
    const type_facts *facts = facts_of(Py_TYPE(object));
    return facts->table != NULL || facts->has_method || PyObject_CheckBuffer(object) ||
           PyCapsule_CheckExact(object);
}

tenon_tensor *import_object(PyObject *object, import_purpose purpose,
                            const DLPackExchangeAPI **table) {
    const type_facts *facts = facts_of(Py_TYPE(object));
    *table = facts->table;
    if (facts->table != NULL) {
        /* A borrowed view has no read-only flag. PyTorch has no read-only tensors. */
        bool may_borrow = purpose == IMPORT_TO_READ ||
                          (purpose == IMPORT_TO_WRITE && facts->questions[IS_NEG].exists);
        tenon_tensor *tensor = import_by_table(object, facts->table, may_borrow);
        if (tensor != NULL && refuse_hazards(object, tenon_dltensor(tensor)->dtype) < 0) {
            tenon_release(tensor);
            return NULL;
        }
        return tensor;
    }
    if (facts->has_method) {
        return import_by_method_or_buffer(object);
    }
    if (PyObject_CheckBuffer(object)) {
        return import_buffer(object);
    }
    if (PyCapsule_CheckExact(object)) {
        return import_capsule(object);
    }
    bool is_nested = PyList_Check(object) || PyTuple_Check(object);
    PyErr_Format(PyExc_TypeError, "expected a tensor, not %s: %s", Py_TYPE(object)->tp_name,
                 is_nested ? "convert it with tenon.asarray()"
                           : "it has neither __dlpack__ nor the buffer protocol");
    return NULL;
}

PyObject *as_tensor(PyObject *object) {
    if (is_tensor(object)) {
        return Py_NewRef(object);
    }
    const DLPackExchangeAPI *table = NULL;
    tenon_tensor *tensor = import_object(object, IMPORT_TO_KEEP, &table);
    if (tensor == NULL) {
        return NULL;
    }
    DLDevice device = home_device(tenon_dltensor(tensor)->device);
    if (table != NULL && !on_host(device)) {
        void *stream = NULL;
        if (current_stream(table, device, &stream) < 0 ||
            order_streams(device, stream, tenon_get_stream(device)) < 0) {
            tenon_release(tensor);
            return NULL;
        }
        tenon_set_owner_stream(tensor, stream);
    }
    return tensor_from_handle(tensor);
}

/* PyTorch ends the process on a negative stride, and would write to read-only memory. */
static bool is_safe_to_hand_over(const tenon_tensor *handle) {
    const DLTensor *view = tenon_dltensor(handle);
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        if (view->strides[axis] < 0) {
            return false;
        }
    }
    return (tenon_flags(handle) & DLPACK_FLAG_BITMASK_READ_ONLY) == 0;
}

PyObject *export_to_framework(const DLPackExchangeAPI *table, tenon_tensor *handle) {
    if (table == NULL || !is_safe_to_hand_over(handle)) {
        return tensor_from_handle(handle);
    }
    DLManagedTensorVersioned *managed = NULL;
    int result = check_status(tenon_to_dlpack(handle, &managed));
    tenon_release(handle);
    void *object = NULL;
    if (result == 0 && table->managed_tensor_to_py_object_no_sync(managed, &object) != 0) {
        managed->deleter(managed);
        return NULL;
    }
    return object;
}
