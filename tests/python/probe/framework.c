/* A small framework with an exchange table. Its objects keep a tenon.Tensor in `inner`.
 *
 * A Python class drives it: the class is called to make an object, and its `stream` is the current
 * stream of device 0. Its memory comes from the allocator "system", or from the test device's. */
#include "probe.h"

static PyObject *framework_class;
static const DLPackExchangeAPI *tenon_table;
static long allocations;

static int allocate(DLTensor *prototype, DLManagedTensorVersioned **out, void *ctx,
                    void (*set_error)(void *, const char *, const char *)) {
    DLDeviceType type = prototype->device.device_type;
    const tenon_allocator *own = NULL;
    const tenon_allocator *previous = tenon_peek_allocator(type, TENON_THREAD);
    tenon_find_allocator(type == kDLCPU ? "system" : "testdev", &own);
    tenon_set_allocator(type, TENON_THREAD, own, NULL);
    int result = tenon_dlpack_allocate(prototype, out, ctx, set_error);
    tenon_set_allocator(type, TENON_THREAD, previous, NULL);
    allocations++;
    return result;
}

static int from_object(void *object, DLManagedTensorVersioned **out) {
    PyObject *inner = PyObject_GetAttrString(object, "inner");
    int result =
        inner != NULL ? tenon_table->managed_tensor_from_py_object_no_sync(inner, out) : -1;
    Py_XDECREF(inner);
    return result;
}

static int to_object(DLManagedTensorVersioned *managed, void **out) {
    PyObject *object = PyObject_CallOneArg(framework_class, Py_None);
    void *inner = NULL;
    if (object == NULL || tenon_table->managed_tensor_to_py_object_no_sync(managed, &inner) != 0) {
        Py_XDECREF(object);
        return -1;
    }
    PyObject_SetAttrString(object, "inner", inner);
    Py_DECREF(inner);
    *out = object;
    return 0;
}

static int work_stream(DLDeviceType Py_UNUSED(type), int32_t id, void **out) {
    PyObject *stream = PyObject_GetAttrString(framework_class, "stream");
    *out = stream != NULL && id == 0 ? PyLong_AsVoidPtr(stream) : NULL;
    Py_XDECREF(stream);
    return PyErr_Occurred() ? -1 : 0;
}

static DLPackExchangeAPI current = {{{1, 3}, NULL}, allocate, from_object,
                                    to_object,      NULL,     work_stream};
static DLPackExchangeAPI incomplete = {{{1, 3}, NULL}, allocate, NULL,
                                       to_object,      NULL,     work_stream};
static DLPackExchangeAPIHeader newer = {{2, 0}, NULL};
static DLPackExchangeAPIHeader chained = {{2, 0}, &current.header};

static PyObject *as_capsule(void *table) {
    return PyCapsule_New(table, "dlpack_exchange_api", NULL);
}

/* Takes tenon.Tensor and the framework's class, and returns the tables by name. */
static PyObject *framework(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *tensor_type = NULL;
    PyObject *type = NULL;
    if (!PyArg_ParseTuple(args, "OO", &tensor_type, &type) ||
        (tenon_table = table_of(tensor_type, "__dlpack_c_exchange_api__")) == NULL) {
        return NULL;
    }
    Py_XSETREF(framework_class, Py_NewRef(type));
    return Py_BuildValue("{sNsNsNsNsN}", "current", as_capsule(&current), "address",
                         PyLong_FromVoidPtr(&current), "incomplete", as_capsule(&incomplete),
                         "newer", as_capsule(&newer), "chained", as_capsule(&chained));
}

static PyObject *get_allocations(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    return PyLong_FromLong(allocations);
}

/* What a host in C finds in this thread's own slots: (allocator, backend, threads). */
static PyObject *own_slots(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    const tenon_allocator *allocator = tenon_peek_allocator(kDLCPU, TENON_THREAD);
    const tenon_backend *backend = tenon_peek_backend(kDLCPU, TENON_THREAD);
    return Py_BuildValue("zzi", allocator != NULL ? tenon_allocator_name(allocator) : NULL,
                         backend != NULL ? tenon_backend_name(backend) : NULL,
                         tenon_peek_threads(TENON_THREAD));
}

PyMethodDef framework_functions[] = {
    {"framework", framework, METH_VARARGS, NULL},
    {"allocations", get_allocations, METH_NOARGS, NULL},
    {"own_slots", own_slots, METH_NOARGS, NULL},
    {0},
};
