/* Getting, setting and saving the slots. */
#include "module.h"

int parse_scope(PyObject *object, tenon_scope *out) {
    const char *text = object != NULL ? parse_text(object, "scope") : "thread";
    if (text == NULL) {
        return -1;
    }
    if (strcmp(text, "thread") != 0 && strcmp(text, "global") != 0) {
        PyErr_Format(PyExc_ValueError, "scope must be \"thread\" or \"global\", not %R", object);
        return -1;
    }
    *out = strcmp(text, "thread") == 0 ? TENON_THREAD : TENON_GLOBAL;
    return 0;
}

/* The type of device that a listed allocator or backend serves. */
static int device_served(const char *topic, const char *name, DLDevice *out) {
    PyObject *records = inspect_topic(topic);
    if (records == NULL) {
        return -1;
    }
    PyObject *device = NULL;
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(records); i++) {
        PyObject *record = PyList_GET_ITEM(records, i);
        if (PyUnicode_CompareWithASCIIString(PyDict_GetItemString(record, "name"), name) == 0) {
            device = PyDict_GetItemString(record, "device");
        }
    }
    int result = parse_device(device, out);
    Py_DECREF(records);
    return result;
}

/* Finding by name may start a driver, which takes long and may wait for other threads. */
static const tenon_allocator *find_allocator(PyObject *name) {
    const char *text = parse_text(name, "an allocator's name");
    const tenon_allocator *allocator = NULL;
    if (text != NULL) {
        PyThreadState *thread = PyEval_SaveThread();
        tenon_status status = tenon_find_allocator(text, &allocator);
        PyEval_RestoreThread(thread);
        check_status(status);
    }
    return allocator;
}

static const tenon_backend *find_backend(PyObject *name) {
    const char *text = parse_text(name, "a backend's name");
    const tenon_backend *backend = NULL;
    if (text != NULL) {
        PyThreadState *thread = PyEval_SaveThread();
        tenon_status status = tenon_find_backend(text, &backend);
        PyEval_RestoreThread(thread);
        check_status(status);
    }
    return backend;
}

static const tenon_allocator *effective_allocator(PyObject *device_name) {
    DLDevice device;
    if (parse_device(device_name, &device) < 0) {
        return NULL;
    }
    const tenon_allocator *allocator = tenon_get_allocator(device.device_type);
    if (allocator == NULL) {
        raise_last_error(PyExc_ValueError);
    }
    return allocator;
}

const tenon_allocator *allocator_or_effective(PyObject *name) {
    return is_absent(name) ? effective_allocator(NULL) : find_allocator(name);
}

/* The device whose slot a Set means: the one given, else that of the name, else the default. */
static int slot_device(PyObject *given, const char *topic, const char *name, DLDevice *out) {
    return is_absent(given) && name[0] != '\0' ? device_served(topic, name, out)
                                               : parse_device(given, out);
}

static PyObject *change_allocator(PyObject *name, tenon_scope scope, PyObject *device_name) {
    const tenon_allocator *allocator = NULL;
    const tenon_allocator *previous = NULL;
    DLDevice device;
    if ((name != Py_None && (allocator = find_allocator(name)) == NULL) ||
        slot_device(device_name, "allocators", tenon_allocator_name(allocator), &device) < 0 ||
        check_status(tenon_set_allocator(device.device_type, scope, allocator, &previous)) < 0) {
        return NULL;
    }
    return previous != NULL ? PyUnicode_FromString(tenon_allocator_name(previous))
                            : Py_NewRef(Py_None);
}

static PyObject *change_backend(PyObject *name, tenon_scope scope, PyObject *device_name) {
    const tenon_backend *backend = NULL;
    const tenon_backend *previous = NULL;
    DLDevice device;
    if ((name != Py_None && (backend = find_backend(name)) == NULL) ||
        slot_device(device_name, "backends", tenon_backend_name(backend), &device) < 0 ||
        check_status(tenon_set_backend(device.device_type, scope, backend, &previous)) < 0) {
        return NULL;
    }
    return previous != NULL ? PyUnicode_FromString(tenon_backend_name(previous))
                            : Py_NewRef(Py_None);
}

static PyObject *change_threads(PyObject *count, tenon_scope scope) {
    enum { MOST_THREADS = 1024 }; /* the core's limit, whose own message speaks of 0 for None */
    int64_t value = 0;
    if (count != Py_None && parse_integer(count, "threads", &value) < 0) {
        return NULL;
    }
    if (count != Py_None && (value < 1 || value > MOST_THREADS)) {
        return PyErr_Format(
            PyExc_ValueError,
            "threads: %R is no thread count; give 1 to %d, or None to empty the slot", count,
            MOST_THREADS);
    }
    int32_t previous = 0;
    tenon_status status = tenon_set_threads(scope, (int32_t)value, &previous);
    return status == TENON_OK ? PyLong_FromLong(previous) : raise_status(status);
}

typedef PyObject *(*slot_change)(PyObject *name, tenon_scope scope, PyObject *device);

static PyObject *set_by_name(slot_change change, const char *format, PyObject *args,
                             PyObject *keywords) {
    static char *names[] = {"name", "scope", "device", NULL};
    PyObject *name = NULL, *scope_name = NULL, *device = NULL;
    tenon_scope scope = TENON_THREAD;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, format, names, &name, &scope_name, &device) ||
        parse_scope(scope_name, &scope) < 0) {
        return NULL;
    }
    return change(name, scope, device);
}

static PyObject *set_allocator(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    return set_by_name(change_allocator, "O|O$O:set_allocator", args, keywords);
}

static PyObject *set_backend(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    return set_by_name(change_backend, "O|O$O:set_backend", args, keywords);
}

static PyObject *set_threads(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    static char *names[] = {"count", "scope", NULL};
    PyObject *count = NULL, *scope_name = NULL;
    tenon_scope scope = TENON_THREAD;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O|O:set_threads", names, &count,
                                     &scope_name) ||
        parse_scope(scope_name, &scope) < 0) {
        return NULL;
    }
    return change_threads(count, scope);
}

static char *device_keyword[] = {"device", NULL};

static PyObject *get_allocator(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    PyObject *device = NULL;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O:get_allocator", device_keyword, &device)) {
        return NULL;
    }
    const tenon_allocator *allocator = effective_allocator(device);
    return allocator != NULL ? PyUnicode_FromString(tenon_allocator_name(allocator)) : NULL;
}

static PyObject *get_backend(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    PyObject *name = NULL;
    DLDevice device;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|O:get_backend", device_keyword, &name) ||
        parse_device(name, &device) < 0) {
        return NULL;
    }
    const tenon_backend *backend = tenon_get_backend(device.device_type);
    return backend != NULL ? PyUnicode_FromString(tenon_backend_name(backend))
                           : raise_last_error(PyExc_ValueError);
}

static PyObject *get_threads(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    int32_t count = tenon_get_threads();
    return count > 0 ? PyLong_FromLong(count) : raise_last_error(PyExc_ValueError);
}

static PyObject *set_stream(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *name = NULL, *handle = NULL;
    DLDevice device;
    int64_t number = 0;
    if (!PyArg_ParseTuple(args, "OO:_set_stream", &name, &handle) ||
        parse_device(name, &device) < 0 || parse_integer(handle, "stream", &number) < 0) {
        return NULL;
    }
    if (on_host(device) || number < 0) {
        return PyErr_Format(PyExc_ValueError,
                            "stream %R is no stream of a device; give (device, handle), such as "
                            "('cuda:0', handle)",
                            handle);
    }
    tenon_status status = tenon_set_stream(device, (void *)(uintptr_t)number, NULL);
    return status == TENON_OK ? Py_NewRef(Py_None) : raise_status(status);
}

#define SAVED_SLOTS "tenon_slots"

static void free_slots(PyObject *capsule) {
    tenon_slots_free(PyCapsule_GetPointer(capsule, SAVED_SLOTS));
}

static PyObject *save_slots(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    tenon_slots *slots = NULL;
    if (check_status(tenon_slots_save(&slots)) < 0) {
        return NULL;
    }
    PyObject *capsule = PyCapsule_New(slots, SAVED_SLOTS, free_slots);
    if (capsule == NULL) {
        tenon_slots_free(slots);
    }
    return capsule;
}

static PyObject *apply_slots(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const tenon_slots *slots = PyCapsule_GetPointer(capsule, SAVED_SLOTS);
    if (slots == NULL || check_status(tenon_slots_apply(slots)) < 0) {
        return NULL;
    }
    Py_RETURN_NONE;
}

/* More than DLPack has. The slots of a type that the core does not know read as empty. */
enum { DEVICE_TYPES = 64 };

typedef struct {
    const tenon_allocator *allocators[DEVICE_TYPES];
    const tenon_backend *backends[DEVICE_TYPES];
    const tenon_route *route;
    uint64_t memory_limit;
    tenon_precision precision;
    int32_t threads;
} choices;

/* A copy of the slots can be read only by applying it. */
static int apply_and_read(PyObject *capsule, choices *out) {
    PyObject *none = apply_slots(NULL, capsule);
    if (none == NULL) {
        return -1;
    }
    Py_DECREF(none);
    for (int type = 0; type < DEVICE_TYPES; type++) {
        out->allocators[type] = tenon_peek_allocator((DLDeviceType)type, TENON_THREAD);
        out->backends[type] = tenon_peek_backend((DLDeviceType)type, TENON_THREAD);
    }
    out->route = tenon_peek_route(TENON_THREAD);
    out->memory_limit = tenon_peek_memory_limit(TENON_THREAD);
    out->precision = tenon_peek_precision(TENON_THREAD);
    out->threads = tenon_peek_threads(TENON_THREAD);
    return 0;
}

static PyObject *repeat_sets(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *first = NULL, *second = NULL, *base = NULL;
    choices before, after, unused;
    if (!PyArg_ParseTuple(args, "OOO:_repeat_sets", &first, &second, &base) ||
        apply_and_read(first, &before) < 0 || apply_and_read(second, &after) < 0 ||
        apply_and_read(base, &unused) < 0) {
        return NULL;
    }
    tenon_status status = TENON_OK;
    if (after.threads != before.threads) {
        status = tenon_set_threads(TENON_THREAD, after.threads, NULL);
    }
    if (status == TENON_OK && after.route != before.route) {
        status = tenon_set_route(TENON_THREAD, after.route, NULL);
    }
    if (status == TENON_OK && after.memory_limit != before.memory_limit) {
        status = tenon_set_memory_limit(TENON_THREAD, after.memory_limit, NULL);
    }
    if (status == TENON_OK && after.precision != before.precision) {
        status = tenon_set_precision(TENON_THREAD, after.precision, NULL);
    }
    for (int type = 0; status == TENON_OK && type < DEVICE_TYPES; type++) {
        if (after.allocators[type] != before.allocators[type]) {
            status =
                tenon_set_allocator((DLDeviceType)type, TENON_THREAD, after.allocators[type], NULL);
        }
        if (status == TENON_OK && after.backends[type] != before.backends[type]) {
            status =
                tenon_set_backend((DLDeviceType)type, TENON_THREAD, after.backends[type], NULL);
        }
    }
    return status == TENON_OK ? Py_NewRef(Py_None) : raise_status(status);
}

PyMethodDef slot_functions[] = {
    {"get_allocator", AS_METHOD(get_allocator), WITH_KEYWORDS,
     "get_allocator($module, /, device=None)\n--\n\n"
     "The name of this thread's effective allocator, by default for the default device.\n\n"
     ">>> with tenon.use(allocator='system'):\n"
     "...     tenon.get_allocator('cpu')\n"
     "'system'"},
    {"set_allocator", AS_METHOD(set_allocator), WITH_KEYWORDS,
     "set_allocator($module, /, name, scope='thread', *, device=None)\n--\n\n"
     "Fills the 'thread' or 'global' slot, and returns the name that was effective before.\n\n"
     "None empties the slot of `device`.\n\n"
     ">>> previous = tenon.set_allocator('system')\n"
     ">>> tenon.set_allocator(None)\n"
     "'system'"},
    {"get_backend", AS_METHOD(get_backend), WITH_KEYWORDS,
     "get_backend($module, /, device=None)\n--\n\n"
     "The name of the backend that this thread asks first, by default for the default device.\n\n"
     ">>> tenon.get_backend('cpu')\n"
     "'cpu'"},
    {"set_backend", AS_METHOD(set_backend), WITH_KEYWORDS,
     "set_backend($module, /, name, scope='thread', *, device=None)\n--\n\n"
     "Fills the 'thread' or 'global' slot, and returns the name that was effective before.\n\n"
     "None empties the slot of `device`.\n\n"
     ">>> previous = tenon.set_backend('cpu')\n"
     ">>> tenon.set_backend(None)\n"
     "'cpu'"},
    {"get_threads", get_threads, METH_NOARGS,
     "get_threads($module, /)\n--\n\n"
     "The most threads that one op of this thread may use.\n\n"
     ">>> with tenon.use(threads=3):\n"
     "...     tenon.get_threads()\n"
     "3"},
    {"set_threads", AS_METHOD(set_threads), WITH_KEYWORDS,
     "set_threads($module, /, count, scope='thread')\n--\n\n"
     "Sets the thread count, and returns the one that was effective before. None empties the "
     "slot.\n\n"
     ">>> previous = tenon.set_threads(3)\n"
     ">>> tenon.set_threads(None)\n"
     "3"},
    {"_set_stream", set_stream, METH_VARARGS,
     "_set_stream($module, device, handle, /)\n--\n\nSets this thread's stream for a device."},
    {"_save_slots", save_slots, METH_NOARGS,
     "_save_slots($module, /)\n--\n\nCopies this thread's slots, the empty ones too."},
    {"_apply_slots", apply_slots, METH_O,
     "_apply_slots($module, slots, /)\n--\n\nMakes this thread's slots equal to a copy."},
    {"_repeat_sets", repeat_sets, METH_VARARGS,
     "_repeat_sets($module, before, after, base, /)\n--\n\n"
     "Applies the copy `base`, then the Sets that led from the copy `before` to `after`."},
    {0},
};
