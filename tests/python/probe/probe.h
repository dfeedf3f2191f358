/* The extension `probe`: a consumer and a producer of DLPack's exchange table, for the tests. */
#ifndef TESTS_PYTHON_PROBE_H
#define TESTS_PYTHON_PROBE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <tenon/tenon.h>

/* The table in a type's attribute, which is a capsule or an integer. NULL with an exception. */
const DLPackExchangeAPI *table_of(PyObject *type, const char *attribute);

extern PyMethodDef framework_functions[];

#endif
