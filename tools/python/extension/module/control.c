/* Options, the log and Tenon's threads. */
#include "module.h"

static PyObject *set_option(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *name;
    const char *value;
    if (!PyArg_ParseTuple(args, "sz:set_option", &name, &value) ||
        check_status(tenon_set_option(name, value)) < 0) {
        return NULL;
    }
    Py_RETURN_NONE;
}

static PyObject *ignore_environment(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    return check_status(tenon_ignore_environment()) < 0 ? NULL : Py_NewRef(Py_None);
}

static PyObject *stop_threads(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    PyThreadState *thread = PyEval_SaveThread();
    tenon_status status = tenon_stop_threads();
    PyEval_RestoreThread(thread);
    return status == TENON_OK ? Py_NewRef(Py_None) : raise_last_error(PyExc_RuntimeError);
}

/* A line is its level in one byte, and then its text. It is freed here. */
static int deliver(void *line) {
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyObject *bytes = PyBytes_FromString(line);
    free(line);
    PyObject *result = bytes != NULL ? call_python("tenon._log", "deliver", bytes) : NULL;
    if (result == NULL) {
        PyErr_WriteUnraisable(NULL);
    }
    Py_XDECREF(result);
    Py_XDECREF(bytes);
    PyErr_Restore(type, value, traceback);
    return 0;
}

/* Without the GIL. A worker must not wait for that, since its caller may have it and wait for the
 * worker. So a thread that is not Python's leaves its line to the main thread. */
static void take_line(void *ctx, tenon_log_level level, const char *message) {
    (void)ctx;
    char *line = malloc(strlen(message) + 2);
    if (line == NULL) {
        return;
    }
    line[0] = (char)level;
    stpcpy(line + 1, message);
    if (PyGILState_GetThisThreadState() != NULL) {
        PyGILState_STATE state = PyGILState_Ensure();
        deliver(line);
        PyGILState_Release(state);
    } else if (Py_AddPendingCall(deliver, line) < 0) {
        fprintf(stderr, "tenon: %s\n", message);
        free(line);
    }
}

static PyObject *divert_log(PyObject *Py_UNUSED(module), PyObject *wanted) {
    tenon_logger logger = wanted == Py_True ? take_line : NULL;
    return check_status(tenon_set_logger(logger, (tenon_hold){NULL, NULL})) < 0
               ? NULL
               : Py_NewRef(Py_None);
}

PyMethodDef control_functions[] = {
    {"set_option", set_option, METH_VARARGS,
     "set_option($module, name, value, /)\n--\n\n"
     "Gives an option a value, in the place of the variable of that name. None undoes it.\n\n"
     "A plugin's options cannot change once it is loaded.\n\n"
     ">>> tenon.set_option('TENON_THREADS', '3')\n"
     ">>> tenon.get_threads()\n"
     "3\n"
     ">>> tenon.set_option('TENON_THREADS', None)"},
    {"ignore_environment", ignore_environment, METH_NOARGS,
     "ignore_environment($module, /)\n--\n\n"
     "Takes no option from the environment from now on.\n\n"
     "It raises ValueError if a variable has already steered the loading of a plugin.\n\n"
     ">>> import subprocess, sys\n"
     ">>> code = 'import tenon; tenon.ignore_environment(); tenon.empty(1)'\n"
     ">>> subprocess.call(['env', 'TENON_BACKEND=absent', sys.executable, '-c', code])\n"
     "0"},
    {"stop_threads", stop_threads, METH_NOARGS,
     "stop_threads($module, /)\n--\n\n"
     "Ends Tenon's threads, as before a fork. An op that needs one starts it again.\n\n"
     ">>> tenon.stop_threads()"},
    {"_divert_log", divert_log, METH_O,
     "_divert_log($module, wanted, /)\n--\n\nSends the log to tenon._log, or to stderr."},
    {0},
};
