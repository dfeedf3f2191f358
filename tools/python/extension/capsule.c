/* DLPack's Python protocol: __dlpack__ and its capsules, in both directions. */
#include "binding.h"
#include "foreign.h"

#define VERSIONED "dltensor_versioned"
#define LEGACY "dltensor"

/* The values of `stream` that are no handles. CUDA itself takes 2, the per-thread stream. */
enum { NO_SYNCHRONIZING = -1, CUDA_LEGACY_STREAM = 1 };

tenon_tensor *import_capsule(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, VERSIONED)) {
        DLManagedTensorVersioned *managed = PyCapsule_GetPointer(capsule, VERSIONED);
        return PyCapsule_SetName(capsule, "used_" VERSIONED) == 0 ? hold_managed(managed) : NULL;
    }
    if (PyCapsule_IsValid(capsule, LEGACY)) {
        DLManagedTensor *managed = PyCapsule_GetPointer(capsule, LEGACY);
        return PyCapsule_SetName(capsule, "used_" LEGACY) == 0 ? hold_legacy(managed) : NULL;
    }
    if (PyCapsule_IsValid(capsule, "used_" VERSIONED) ||
        PyCapsule_IsValid(capsule, "used_" LEGACY)) {
        PyErr_SetString(PyExc_BufferError, "the DLPack capsule has been used already; each can be "
                                           "imported once, so pass the tensor itself");
    } else {
        PyErr_Format(PyExc_TypeError, "expected a DLPack capsule, not %R", capsule);
    }
    return NULL;
}

static int parse_pair(PyObject *object, const char *what, int *first, int *second) {
    if (!PyTuple_Check(object) || PyTuple_GET_SIZE(object) != 2) {
        PyErr_Format(PyExc_TypeError, "%s must be a tuple of two integers, not %R", what, object);
        return -1;
    }
    return PyArg_ParseTuple(object, "ii", first, second) ? 0 : -1;
}

static int parse_dlpack_device(PyObject *object, const char *what, DLDevice *out) {
    int type = 0;
    int id = 0;
    int result = parse_pair(object, what, &type, &id);
    *out = (DLDevice){(DLDeviceType)type, id};
    return result;
}

/* The `stream` argument with which a producer orders its work before Tenon's. */
static PyObject *stream_to_ask_for(PyObject *object) {
    /* NumPy's arrays are always on the host, and asking costs as much as a small op. */
    if (strcmp(Py_TYPE(object)->tp_name, "numpy.ndarray") == 0 ||
        !PyObject_HasAttr((PyObject *)Py_TYPE(object), interned.dlpack_device)) {
        Py_RETURN_NONE;
    }
    PyObject *pair = PyObject_CallMethodNoArgs(object, interned.dlpack_device);
    DLDevice device;
    int result = pair != NULL ? parse_dlpack_device(pair, "__dlpack_device__()", &device) : -1;
    Py_XDECREF(pair);
    if (result < 0) {
        return NULL;
    }
    device = home_device(device);
    void *stream = on_host(device) ? NULL : tenon_get_stream(device);
    if (stream != NULL) {
        return PyLong_FromVoidPtr(stream);
    }
    return device.device_type == kDLCUDA ? PyLong_FromLong(CUDA_LEGACY_STREAM) : Py_NewRef(Py_None);
}

static PyObject *call_dlpack(PyObject *object, PyObject *stream) {
    static PyObject *version, *all_keywords, *legacy_keywords;
    if (legacy_keywords == NULL &&
        ((version = Py_BuildValue("ii", DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION)) == NULL ||
         (all_keywords = PyTuple_Pack(2, interned.stream, interned.max_version)) == NULL ||
         (legacy_keywords = PyTuple_Pack(1, interned.stream)) == NULL)) {
        return NULL;
    }
    PyObject *args[] = {object, stream, version};
    PyObject *capsule = PyObject_VectorcallMethod(interned.dlpack, args, 1, all_keywords);
    if (capsule == NULL && PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear(); /* a producer from before DLPack 1.0 does not know max_version */
        PyObject *keywords = stream == Py_None ? NULL : legacy_keywords;
        capsule = PyObject_VectorcallMethod(interned.dlpack, args, 1, keywords);
    }
    return capsule;
}

tenon_tensor *import_by_method(PyObject *object) {
    PyObject *stream = stream_to_ask_for(object);
    PyObject *capsule = stream != NULL ? call_dlpack(object, stream) : NULL;
    tenon_tensor *tensor = capsule != NULL ? import_capsule(capsule) : NULL;
    Py_XDECREF(capsule);
    Py_XDECREF(stream);
    return tensor;
}

/* A consumer renames the capsule when it takes the tensor. */
static void delete_unused(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, VERSIONED)) {
        DLManagedTensorVersioned *managed = PyCapsule_GetPointer(capsule, VERSIONED);
        managed->deleter(managed);
    } else if (PyCapsule_IsValid(capsule, LEGACY)) {
        DLManagedTensor *managed = PyCapsule_GetPointer(capsule, LEGACY);
        managed->deleter(managed);
    }
}

static PyObject *versioned_capsule(tenon_tensor *tensor, bool is_copy) {
    DLManagedTensorVersioned *managed = NULL;
    if (check_status(tenon_to_dlpack(tensor, &managed)) < 0) {
        return NULL;
    }
    managed->flags |= is_copy ? DLPACK_FLAG_BITMASK_IS_COPIED : 0;
    PyObject *capsule = PyCapsule_New(managed, VERSIONED, delete_unused);
    if (capsule == NULL) {
        managed->deleter(managed);
    }
    return capsule;
}

static PyObject *legacy_capsule(tenon_tensor *tensor) {
    DLManagedTensor *managed = NULL;
    tenon_status status = tenon_to_dlpack_legacy(tensor, &managed);
    if (status != TENON_OK) {
        return raise_last_error(status == TENON_NO_MEMORY ? PyExc_MemoryError : PyExc_BufferError);
    }
    PyObject *capsule = PyCapsule_New(managed, LEGACY, delete_unused);
    if (capsule == NULL) {
        managed->deleter(managed);
    }
    return capsule;
}

/* Makes the consumer's stream wait for the work that is on Tenon's. */
static int order_consumer(DLDevice device, PyObject *stream) {
    int64_t number = 0;
    if (stream != Py_None && parse_integer(stream, "stream", &number) < 0) {
        return -1;
    }
    if (number == NO_SYNCHRONIZING || (on_host(device) && stream == Py_None)) {
        return 0;
    }
    bool is_cuda = device.device_type == kDLCUDA;
    if (on_host(device)) {
        PyErr_Format(PyExc_ValueError, "stream must be None for a host tensor, not %R", stream);
        return -1;
    }
    if (number < 0 || (is_cuda && number == 0 && stream != Py_None)) {
        PyErr_Format(PyExc_ValueError,
                     "stream %R is not allowed: pass a handle, None for the default stream, or -1 "
                     "for no synchronizing",
                     stream);
        return -1;
    }
    void *waiting = is_cuda && number == CUDA_LEGACY_STREAM ? NULL : (void *)(uintptr_t)number;
    return order_streams(device, tenon_get_stream(device), waiting);
}

/* The tensor itself, or the copy that `dl_device` and `copy` call for. */
static tenon_tensor *tensor_to_export(PyObject *self, PyObject *dl_device, PyObject *copy) {
    DLDevice device = view_of(self)->device;
    if (dl_device != Py_None && parse_dlpack_device(dl_device, "dl_device", &device) < 0) {
        return NULL;
    }
    bool moves = !same_device(device, view_of(self)->device);
    int copies = copy == Py_None ? moves : PyObject_IsTrue(copy);
    if (copies < 0) {
        return NULL;
    }
    if (moves && !copies) {
        PyErr_Format(PyExc_BufferError, "dl_device %R needs a copy, and copy is False", dl_device);
        return NULL;
    }
    if (!copies) {
        return tenon_retain(handle_of(self));
    }
    tenon_tensor *tensor = copy_to_device(handle_of(self), moves ? device : home_device(device));
    if (tensor == NULL && !PyErr_ExceptionMatches(PyExc_MemoryError)) {
        raise_last_error(PyExc_BufferError);
    }
    return tensor;
}

PyObject *tensor_dlpack(PyObject *self, PyObject *args, PyObject *keywords) {
    static char *names[] = {"stream", "max_version", "dl_device", "copy", NULL};
    PyObject *stream = Py_None, *max_version = Py_None, *dl_device = Py_None, *copy = Py_None;
    int major = 0;
    int minor = 0;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|$OOOO:__dlpack__", names, &stream,
                                     &max_version, &dl_device, &copy) ||
        (max_version != Py_None && parse_pair(max_version, "max_version", &major, &minor) < 0)) {
        return NULL;
    }
    tenon_tensor *tensor = tensor_to_export(self, dl_device, copy);
    PyObject *capsule = NULL;
    if (tensor != NULL &&
        order_consumer(home_device(tenon_dltensor(tensor)->device), stream) == 0) {
        capsule = major >= DLPACK_MAJOR_VERSION
                      ? versioned_capsule(tensor, tensor != handle_of(self))
                      : legacy_capsule(tensor);
    }
    tenon_release(tensor);
    return capsule;
}

PyObject *tensor_dlpack_device(PyObject *self, PyObject *Py_UNUSED(unused)) {
    DLDevice device = view_of(self)->device;
    return Py_BuildValue("ii", (int)device.device_type, (int)device.device_id);
}
