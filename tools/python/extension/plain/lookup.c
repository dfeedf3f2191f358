/* Looking up names, the parts of the package that are in Python, and libraries. */
#include "plain.h"

#include <dlfcn.h>

struct interned_names interned;

int intern_names(void) {
    bool is_done =
        (interned.out = PyUnicode_InternFromString("out")) != NULL &&
        (interned.dlpack = PyUnicode_InternFromString("__dlpack__")) != NULL &&
        (interned.dlpack_device = PyUnicode_InternFromString("__dlpack_device__")) != NULL &&
        (interned.max_version = PyUnicode_InternFromString("max_version")) != NULL &&
        (interned.stream = PyUnicode_InternFromString("stream")) != NULL;
    return is_done ? 0 : -1;
}

PyObject *import_from(const char *module, const char *name) {
    PyObject *imported = PyImport_ImportModule(module);
    PyObject *attribute = imported != NULL ? PyObject_GetAttrString(imported, name) : NULL;
    Py_XDECREF(imported);
    return attribute;
}

PyObject *call_python(const char *module_name, const char *name, PyObject *argument) {
    PyObject *function = import_from(module_name, name);
    PyObject *result =
        function != NULL ? PyObject_CallFunctionObjArgs(function, argument, NULL) : NULL;
    Py_XDECREF(function);
    return result;
}

bool is_in_library(uintptr_t address, const char *part_of_path) {
    Dl_info library;
    return dladdr((void *)address, &library) != 0 && library.dli_fname != NULL &&
           strstr(library.dli_fname, part_of_path) != NULL;
}
