/* Drives any type's exchange table. Each function takes the name of the table's attribute. */
#include "probe.h"

#include <pthread.h>

const DLPackExchangeAPI *table_of(PyObject *type, const char *attribute) {
    PyObject *value = PyObject_GetAttrString(type, attribute);
    void *table = value == NULL         ? NULL
                  : PyLong_Check(value) ? PyLong_AsVoidPtr(value)
                                        : PyCapsule_GetPointer(value, "dlpack_exchange_api");
    Py_XDECREF(value);
    return table;
}

static PyObject *list_of(int32_t count, const int64_t *values) {
    PyObject *list = PyList_New(count);
    for (int32_t i = 0; list != NULL && i < count; i++) {
        PyList_SET_ITEM(list, i, PyLong_FromLongLong(values[i]));
    }
    return list;
}

static PyObject *describe(const DLTensor *view) {
    return Py_BuildValue(
        "{sks(ii)s(iii)sNsN}", "address", (uintptr_t)view->data + view->byte_offset, "device",
        view->device.device_type, view->device.device_id, "dtype", view->dtype.code,
        view->dtype.bits, view->dtype.lanes, "shape", list_of(view->ndim, view->shape), "strides",
        list_of(view->ndim, view->strides));
}

/* The versions along the chain of tables. */
static PyObject *versions(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *type = NULL;
    const char *attribute = NULL;
    const DLPackExchangeAPI *table =
        PyArg_ParseTuple(args, "Os", &type, &attribute) ? table_of(type, attribute) : NULL;
    PyObject *list = table != NULL ? PyList_New(0) : NULL;
    for (const DLPackExchangeAPIHeader *at = list != NULL ? &table->header : NULL; at != NULL;
         at = at->prev_api) {
        PyObject *version = Py_BuildValue("II", at->version.major, at->version.minor);
        PyList_Append(list, version);
        Py_DECREF(version);
    }
    return list;
}

static const DLPackExchangeAPI *parse_object(PyObject *args, PyObject **object) {
    PyObject *type = NULL;
    const char *attribute = NULL;
    return PyArg_ParseTuple(args, "OsO", &type, &attribute, object) ? table_of(type, attribute)
                                                                    : NULL;
}

static PyObject *borrow(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *object = NULL;
    const DLPackExchangeAPI *table = parse_object(args, &object);
    DLTensor view;
    if (table == NULL || table->dltensor_from_py_object_no_sync(object, &view) != 0) {
        return NULL;
    }
    return describe(&view);
}

static PyObject *to_object(const DLPackExchangeAPI *table, DLManagedTensorVersioned *managed) {
    void *object = NULL;
    if (table->managed_tensor_to_py_object_no_sync(managed, &object) != 0) {
        managed->deleter(managed);
        return NULL;
    }
    return object;
}

/* An object to a managed tensor and back: (description, flags, new object). */
static PyObject *round_trip(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *object = NULL;
    const DLPackExchangeAPI *table = parse_object(args, &object);
    DLManagedTensorVersioned *managed = NULL;
    if (table == NULL || table->managed_tensor_from_py_object_no_sync(object, &managed) != 0) {
        return NULL;
    }
    PyObject *description = describe(&managed->dl_tensor);
    uint64_t flags = managed->flags;
    return Py_BuildValue("NkN", description, flags, to_object(table, managed));
}

static void record_error(void *errors, const char *kind, const char *message) {
    PyObject *error = Py_BuildValue("ss", kind, message);
    PyList_Append(errors, error);
    Py_DECREF(error);
}

/* A float32 matrix that counts from 0, or else the list of errors that the allocator reported. */
static PyObject *allocate(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *type = NULL;
    const char *attribute = NULL;
    int64_t shape[2];
    int has_callback = 1;
    if (!PyArg_ParseTuple(args, "Os(ll)|p", &type, &attribute, shape, shape + 1, &has_callback)) {
        return NULL;
    }
    const DLPackExchangeAPI *table = table_of(type, attribute);
    PyObject *errors = table != NULL ? PyList_New(0) : NULL;
    DLTensor form = {.device = {kDLCPU, 0}, .ndim = 2, .dtype = {kDLFloat, 32, 1}, .shape = shape};
    DLManagedTensorVersioned *managed = NULL;
    if (errors == NULL || table->managed_tensor_allocator(
                              &form, &managed, errors, has_callback ? record_error : NULL) != 0) {
        return errors;
    }
    Py_DECREF(errors);
    for (int64_t i = 0; i < shape[0] * shape[1]; i++) {
        ((float *)managed->dl_tensor.data)[i] = (float)i;
    }
    return to_object(table, managed);
}

static PyObject *stream(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *type = NULL;
    const char *attribute = NULL;
    int device[2];
    const DLPackExchangeAPI *table =
        PyArg_ParseTuple(args, "Os(ii)", &type, &attribute, device, device + 1)
            ? table_of(type, attribute)
            : NULL;
    void *current = NULL;
    if (table == NULL || table->current_work_stream(device[0], device[1], &current) != 0) {
        return NULL;
    }
    return PyLong_FromVoidPtr(current);
}

static long deletions;

static void count_deletion(DLManagedTensorVersioned *managed) {
    deletions++;
    free(managed);
}

static PyObject *get_deletions(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    return PyLong_FromLong(deletions);
}

/* The int32 vector (5, 6, 7), or a broken one, whose deleter is counted. */
static DLManagedTensorVersioned *counted_tensor(unsigned major, int ndim) {
    static int32_t values[] = {5, 6, 7};
    static int64_t shape[] = {3};
    static int64_t strides[] = {1};
    DLManagedTensorVersioned *managed = malloc(sizeof *managed);
    if (managed == NULL) {
        abort();
    }
    *managed = (DLManagedTensorVersioned){
        .version = {major, 0},
        .deleter = count_deletion,
        .dl_tensor = {values, {kDLCPU, 0}, ndim, {kDLInt, 32, 1}, shape, strides, 0}};
    return managed;
}

/* Hands a counted tensor to a table. After a failure it frees the tensor, as tvm-ffi does. */
static PyObject *adopt(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *type = NULL;
    const char *attribute = NULL;
    unsigned major = 1;
    int ndim = 1;
    const DLPackExchangeAPI *table =
        PyArg_ParseTuple(args, "Os|Ii", &type, &attribute, &major, &ndim)
            ? table_of(type, attribute)
            : NULL;
    return table != NULL ? to_object(table, counted_tensor(major, ndim)) : NULL;
}

/* A counted tensor as a capsule that must be consumed. */
static PyObject *capsule(PyObject *Py_UNUSED(module), PyObject *args) {
    unsigned major = 1;
    int ndim = 1;
    if (!PyArg_ParseTuple(args, "|Ii", &major, &ndim)) {
        return NULL;
    }
    return PyCapsule_New(counted_tensor(major, ndim), "dltensor_versioned", NULL);
}

static DLManagedTensorVersioned *take(PyObject *source) {
    DLManagedTensorVersioned *managed = PyCapsule_GetPointer(source, "dltensor_versioned");
    if (managed != NULL) {
        PyCapsule_SetName(source, "used_dltensor_versioned");
    }
    return managed;
}

static PyObject *capsule_flags(PyObject *Py_UNUSED(module), PyObject *source) {
    DLManagedTensorVersioned *managed = PyCapsule_GetPointer(source, "dltensor_versioned");
    return managed != NULL ? PyLong_FromUnsignedLong(managed->flags) : NULL;
}

/* Makes the tensor in a capsule describe other memory. Its deleter stays. */
static PyObject *point_at(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *source = NULL;
    uintptr_t address = 0;
    int device[2];
    DLManagedTensorVersioned *managed =
        PyArg_ParseTuple(args, "Ok(ii)", &source, &address, device, device + 1)
            ? PyCapsule_GetPointer(source, "dltensor_versioned")
            : NULL;
    if (managed == NULL) {
        return NULL;
    }
    managed->dl_tensor.data = (void *)address;
    managed->dl_tensor.device = (DLDevice){device[0], device[1]};
    Py_RETURN_NONE;
}

static void *delete_tensor(void *managed) {
    ((DLManagedTensorVersioned *)managed)->deleter(managed);
    return NULL;
}

static PyObject *delete_on_thread(PyObject *Py_UNUSED(module), PyObject *source) {
    DLManagedTensorVersioned *managed = take(source);
    if (managed == NULL) {
        return NULL;
    }
    PyThreadState *state = PyEval_SaveThread();
    pthread_t thread;
    if (pthread_create(&thread, NULL, delete_tensor, managed) == 0) {
        pthread_join(thread, NULL);
    }
    PyEval_RestoreThread(state);
    Py_RETURN_NONE;
}

enum { MOST_LEFT = 8 };
static DLManagedTensorVersioned *left[MOST_LEFT];
static int left_count;

static void delete_and_report(void) {
    delete_tensor(left[--left_count]);
    puts("deleted");
}

static PyObject *delete_at_exit(PyObject *Py_UNUSED(module), PyObject *source) {
    if (left_count == MOST_LEFT) {
        return PyErr_NoMemory();
    }
    left[left_count] = take(source);
    if (left[left_count] == NULL) {
        return NULL;
    }
    left_count++;
    return PyLong_FromLong(atexit(delete_and_report));
}

static PyMethodDef functions[] = {
    {"versions", versions, METH_VARARGS, NULL},
    {"borrow", borrow, METH_VARARGS, NULL},
    {"round_trip", round_trip, METH_VARARGS, NULL},
    {"allocate", allocate, METH_VARARGS, NULL},
    {"stream", stream, METH_VARARGS, NULL},
    {"adopt", adopt, METH_VARARGS, NULL},
    {"capsule", capsule, METH_VARARGS, NULL},
    {"capsule_flags", capsule_flags, METH_O, NULL},
    {"point_at", point_at, METH_VARARGS, NULL},
    {"deletions", get_deletions, METH_NOARGS, NULL},
    {"delete_on_thread", delete_on_thread, METH_O, NULL},
    {"delete_at_exit", delete_at_exit, METH_O, NULL},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "probe", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit_probe(void);

PyMODINIT_FUNC PyInit_probe(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module != NULL && PyModule_AddFunctions(module, framework_functions) < 0) {
        Py_CLEAR(module);
    }
    return module;
}
