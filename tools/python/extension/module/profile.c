/* What tenon.profile is made of. Ending or reading a profile may wait for a device. */
#include "module.h"

#define PROFILE "tenon_profile"

static void free_profile(PyObject *capsule) {
    tenon_profile *profile = PyCapsule_GetPointer(capsule, PROFILE);
    PyThreadState *thread = PyEval_SaveThread();
    tenon_profile_free(profile);
    PyEval_RestoreThread(thread);
}

static PyObject *start(PyObject *Py_UNUSED(module), PyObject *scope_name) {
    tenon_scope scope = TENON_GLOBAL;
    tenon_profile *profile = NULL;
    if (parse_scope(scope_name, &scope) < 0 ||
        check_status(tenon_profile_start(scope, &profile)) < 0) {
        return NULL;
    }
    PyObject *capsule = PyCapsule_New(profile, PROFILE, free_profile);
    if (capsule == NULL) {
        tenon_profile_free(profile);
    }
    return capsule;
}

static PyObject *stop(PyObject *Py_UNUSED(module), PyObject *capsule) {
    tenon_profile *profile = PyCapsule_GetPointer(capsule, PROFILE);
    if (profile == NULL) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    tenon_profile_stop(profile);
    PyEval_RestoreThread(thread);
    Py_RETURN_NONE;
}

static PyObject *read_topic(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule = NULL;
    const char *topic = NULL;
    if (!PyArg_ParseTuple(args, "Os:_read_profile", &capsule, &topic)) {
        return NULL;
    }
    tenon_profile *profile = PyCapsule_GetPointer(capsule, PROFILE);
    return profile != NULL ? inspect_profile(profile, topic) : NULL;
}

static PyObject *save(PyObject *Py_UNUSED(module), PyObject *args) {
    PyObject *capsule = NULL, *path = NULL;
    if (!PyArg_ParseTuple(args, "OO&:_save_profile", &capsule, PyUnicode_FSConverter, &path)) {
        return NULL;
    }
    tenon_profile *profile = PyCapsule_GetPointer(capsule, PROFILE);
    PyThreadState *thread = PyEval_SaveThread();
    tenon_status status = tenon_profile_save(profile, PyBytes_AS_STRING(path));
    PyEval_RestoreThread(thread);
    Py_DECREF(path);
    if (status != TENON_OK) {
        return raise_last_error(status == TENON_NO_MEMORY ? PyExc_MemoryError : PyExc_OSError);
    }
    Py_RETURN_NONE;
}

PyMethodDef profile_functions[] = {
    {"_start_profile", start, METH_O,
     "_start_profile($module, scope, /)\n--\n\nStarts a profile, which ends with its handle."},
    {"_stop_profile", stop, METH_O, "_stop_profile($module, handle, /)\n--\n\nEnds a profile."},
    {"_read_profile", read_topic, METH_VARARGS,
     "_read_profile($module, handle, topic, /)\n--\n\nThe records of one topic of a profile."},
    {"_save_profile", save, METH_VARARGS,
     "_save_profile($module, handle, path, /)\n--\n\nWrites a profile's trace."},
    {0},
};
