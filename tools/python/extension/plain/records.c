/* The records of tenon_inspect() as lists of dicts. */
#include "plain.h"

/* Runs on the calling thread, which may have released the GIL. */
static void add_record(void *ctx, const tenon_field *fields, int32_t field_count) {
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject **records = ctx;
    PyObject *record = *records != NULL ? PyDict_New() : NULL;
    for (int32_t i = 0; record != NULL && i < field_count; i++) {
        PyObject *value = PyUnicode_DecodeFSDefault(fields[i].value);
        if (value == NULL || PyDict_SetItemString(record, fields[i].key, value) < 0) {
            Py_CLEAR(record);
        }
        Py_XDECREF(value);
    }
    if (record == NULL || PyList_Append(*records, record) < 0) {
        Py_CLEAR(*records);
    }
    Py_XDECREF(record);
    PyGILState_Release(state);
}

static PyObject *collect(tenon_profile *profile, const char *topic, bool is_slow) {
    PyObject *records = PyList_New(0);
    if (records == NULL) {
        return NULL;
    }
    PyThreadState *thread = is_slow ? PyEval_SaveThread() : NULL;
    tenon_status status = profile != NULL
                              ? tenon_profile_inspect(profile, topic, add_record, &records)
                              : tenon_inspect(topic, add_record, &records);
    if (thread != NULL) {
        PyEval_RestoreThread(thread);
    }
    if (records != NULL && check_status(status) < 0) {
        Py_CLEAR(records);
    }
    return records;
}

PyObject *inspect_topic(const char *topic) {
    return collect(NULL, topic, false);
}

PyObject *inspect_slow_topic(const char *topic) {
    return collect(NULL, topic, true);
}

PyObject *inspect_profile(tenon_profile *profile, const char *topic) {
    return collect(profile, topic, true);
}
