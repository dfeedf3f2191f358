/* The slots of the precision, the route and the memory limit. */
#include "module.h"

static int parse_set(const char *format, char *name, PyObject *args, PyObject *keywords,
                     PyObject **value, tenon_scope *scope) {
    char *names[] = {name, "scope", NULL};
    PyObject *scope_name = NULL;
    return PyArg_ParseTupleAndKeywords(args, keywords, format, names, value, &scope_name)
               ? parse_scope(scope_name, scope)
               : -1;
}

static PyObject *get_precision(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    tenon_precision precision = tenon_get_precision();
    return precision != 0 ? PyUnicode_FromString(tenon_precision_name(precision))
                          : raise_last_error(PyExc_ValueError);
}

static PyObject *set_precision(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    PyObject *name = NULL;
    tenon_scope scope = TENON_THREAD;
    tenon_precision precision = 0, previous = 0;
    if (parse_set("O|O:set_precision", "name", args, keywords, &name, &scope) < 0) {
        return NULL;
    }
    if (name != Py_None) {
        const char *text = parse_text(name, "precision");
        if (text == NULL || check_status(tenon_parse_precision(text, &precision)) < 0) {
            return NULL;
        }
    }
    tenon_status status = tenon_set_precision(scope, precision, &previous);
    return status == TENON_OK ? PyUnicode_FromString(tenon_precision_name(previous))
                              : raise_status(status);
}

static PyObject *get_route(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    const tenon_route *route = tenon_get_route();
    return route != NULL ? PyUnicode_FromString(tenon_route_text(route))
                         : raise_last_error(PyExc_ValueError);
}

static PyObject *set_route(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    PyObject *given = NULL;
    tenon_scope scope = TENON_THREAD;
    const tenon_route *route = NULL, *previous = NULL;
    const char *text = NULL;
    if (parse_set("O|O:set_route", "route", args, keywords, &given, &scope) < 0 ||
        (given != Py_None && (text = parse_text(given, "route")) == NULL)) {
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread(); /* it may start a driver */
    tenon_status status = text != NULL ? tenon_find_route(text, &route) : TENON_OK;
    PyEval_RestoreThread(thread);
    status = status == TENON_OK ? tenon_set_route(scope, route, &previous) : status;
    return status == TENON_OK ? PyUnicode_FromString(tenon_route_text(previous))
                              : raise_status(status);
}

static PyObject *limit_object(uint64_t limit) {
    return limit == TENON_NO_LIMIT ? Py_NewRef(Py_None) : PyLong_FromUnsignedLongLong(limit);
}

static int parse_limit(PyObject *object, uint64_t *out) {
    if (PyUnicode_Check(object)) {
        const char *text = parse_text(object, "memory_limit");
        if (text != NULL && tenon_parse_memory_limit(text, out) != TENON_OK) {
            PyErr_Format(PyExc_ValueError, "memory_limit: %s", tenon_last_error());
            return -1;
        }
        return text != NULL ? 0 : -1;
    }
    int64_t bytes = 0;
    if (parse_integer(object, "memory_limit", &bytes) < 0) {
        return -1;
    }
    if (bytes < 1) {
        PyErr_Format(PyExc_ValueError,
                     "memory_limit: %R is no limit; give bytes above 0, a size such as '512M', "
                     "'none' to lift the limit, or None to empty the slot",
                     object);
        return -1;
    }
    *out = (uint64_t)bytes;
    return 0;
}

static PyObject *get_memory_limit(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    uint64_t limit = tenon_get_memory_limit();
    return limit != 0 ? limit_object(limit) : raise_last_error(PyExc_ValueError);
}

static PyObject *set_memory_limit(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    PyObject *size = NULL;
    tenon_scope scope = TENON_THREAD;
    uint64_t limit = 0, previous = 0;
    if (parse_set("O|O:set_memory_limit", "size", args, keywords, &size, &scope) < 0 ||
        (size != Py_None && parse_limit(size, &limit) < 0)) {
        return NULL;
    }
    tenon_status status = tenon_set_memory_limit(scope, limit, &previous);
    return status == TENON_OK ? limit_object(previous) : raise_status(status);
}

PyMethodDef setting_functions[] = {
    {"get_precision", get_precision, METH_NOARGS,
     "get_precision($module, /)\n--\n\n"
     "The precision of this thread's calls that give none: 'exact', 'bfloat16' or 'int8'.\n\n"
     ">>> with tenon.use(precision='bfloat16'):\n"
     "...     tenon.get_precision()\n"
     "'bfloat16'"},
    {"set_precision", AS_METHOD(set_precision), WITH_KEYWORDS,
     "set_precision($module, /, name, scope='thread')\n--\n\n"
     "Sets the precision, and returns the one that was effective before. None empties the "
     "slot.\n\n"
     ">>> previous = tenon.set_precision('int8')\n"
     ">>> tenon.set_precision(None)\n"
     "'int8'"},
    {"get_route", get_route, METH_NOARGS,
     "get_route($module, /)\n--\n\n"
     "This thread's effective route, as TENON_ROUTE spells it.\n\n"
     ">>> with tenon.use(route='exp:f32=cpu'):\n"
     "...     tenon.get_route()\n"
     "'exp:float32=cpu'"},
    {"set_route", AS_METHOD(set_route), WITH_KEYWORDS,
     "set_route($module, /, route, scope='thread')\n--\n\n"
     "Says which backend is asked first for some ops, and returns the route that was effective\n"
     "before. '' routes nothing, and None empties the slot.\n\n"
     ">>> previous = tenon.set_route('matmul=cpu')\n"
     ">>> tenon.set_route(None)\n"
     "'matmul=cpu'"},
    {"get_memory_limit", get_memory_limit, METH_NOARGS,
     "get_memory_limit($module, /)\n--\n\n"
     "This thread's effective limit on the live bytes of each device, or None.\n\n"
     ">>> with tenon.use(memory_limit='2K'):\n"
     "...     tenon.get_memory_limit()\n"
     "2048"},
    {"set_memory_limit", AS_METHOD(set_memory_limit), WITH_KEYWORDS,
     "set_memory_limit($module, /, size, scope='thread')\n--\n\n"
     "Sets the limit to bytes, a size such as '512M', or 'none', and returns the one that was\n"
     "effective before. None empties the slot.\n\n"
     "The global limit counts all live bytes, and a thread's those that were allocated since its\n"
     "slot was last empty.\n\n"
     ">>> previous = tenon.set_memory_limit('1M')\n"
     ">>> tenon.set_memory_limit(None)\n"
     "1048576"},
    {0},
};
