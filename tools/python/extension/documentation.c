/* The docstrings of ops. The core's description gives all but the details and the example. */
#include "call.h"
#include "examples.h"

static PyObject *value_to_object(const tenon_attr *attr) {
    const tenon_value *value = &attr->value;
    switch (attr->kind) {
    case TENON_ATTR_FLOAT:
        return PyFloat_FromDouble(value->real);
    case TENON_ATTR_BOOL:
        return PyBool_FromLong(value->integer != 0);
    case TENON_ATTR_INTS:
        return integers_to_tuple(value->list.count, value->list.values);
    case TENON_ATTR_DTYPE:
        return PyUnicode_FromString(tenon_dtype_name(value->dtype, (char[TENON_NAME_SIZE]){0}));
    case TENON_ATTR_DEVICE:
        return device_to_str(value->device);
    case TENON_ATTR_TEXT:
        return PyUnicode_FromString(value->text);
    default:
        return PyLong_FromLongLong(value->integer);
    }
}

static bool is_required(const tenon_op_info *info, Py_ssize_t place, Py_ssize_t input_count) {
    if (place < input_count) {
        return place < info->min_inputs;
    }
    /* Only a view cannot get a required attribute from `out`. */
    return place - input_count < info->attr_count && info->attrs[place - input_count].required &&
           info->kind == TENON_OP_VIEW;
}

static PyObject *default_of(const op_binding *binding, PyObject *name) {
    const tenon_op_info *info = binding->info;
    for (int32_t i = 0; strcmp(info->name, "take") != 0 && i < info->default_count; i++) {
        if (PyUnicode_CompareWithASCIIString(name, info->defaults[i].name) == 0) {
            return value_to_object(&info->defaults[i]);
        }
    }
    return Py_NewRef(Py_None);
}

/* PyUnicode_AppendAndDel() leaves NULL after any failure, so only the end result is checked. */
static void append_signature(PyObject **text, const op_binding *binding, PyObject *parameters,
                             Py_ssize_t input_count) {
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(parameters); i++) {
        PyObject *name = PyList_GET_ITEM(parameters, i);
        PyUnicode_AppendAndDel(
            text, PyUnicode_FromFormat(", %s%U", name == interned.out ? "*, " : "", name));
        if (!is_required(binding->info, i, input_count)) {
            PyObject *value = default_of(binding, name);
            PyUnicode_AppendAndDel(text, value != NULL ? PyUnicode_FromFormat("=%R", value) : NULL);
            Py_XDECREF(value);
        }
    }
    PyUnicode_AppendAndDel(text, PyUnicode_FromString(")\n--\n\n"));
}

static void append_example(PyObject **text, const op_binding *binding) {
    for (size_t i = 0; i < sizeof examples / sizeof examples[0]; i++) {
        if (strcmp(examples[i].name, binding->info->name) == 0) {
            const char *details = examples[i].details;
            PyUnicode_AppendAndDel(text, PyUnicode_FromFormat(*details ? "\n%s\n" : "%s", details));
            PyUnicode_AppendAndDel(text, PyUnicode_FromFormat("\n>>> tenon.%s(%s).tolist()\n%s\n",
                                                              binding->name, examples[i].arguments,
                                                              examples[i].result));
        }
    }
}

PyObject *document_op(const op_binding *binding, PyObject *parameters, Py_ssize_t input_count) {
    const tenon_op_info *info = binding->info;
    const char *dot = strrchr(binding->name, '.'); /* Python looks for the last part of a name */
    PyObject *text = PyUnicode_FromFormat("%s($module, /", dot != NULL ? dot + 1 : binding->name);
    append_signature(&text, binding, parameters, input_count);
    if (strcmp(binding->name, info->name) != 0) {
        PyUnicode_AppendAndDel(
            &text, PyUnicode_FromFormat("NumPy's spelling of %s%s.\n\n", info->name,
                                        binding->guard != NULL
                                            ? ", which raises where NumPy's result would differ"
                                            : ""));
    }
    PyUnicode_AppendAndDel(&text, PyUnicode_FromFormat("%s\n", info->help ? info->help : ""));
    for (int32_t i = 0; i < info->attr_count; i++) {
        const tenon_attr_def *def = &info->attrs[i];
        const char *help = strcmp(info->name, "take") == 0
                               ? "The axis to take from. Only a vector can do without."
                               : def->help;
        PyUnicode_AppendAndDel(&text, PyUnicode_FromFormat("%s%s: %s\n", i == 0 ? "\n" : "",
                                                           def->name, help ? help : ""));
    }
    append_example(&text, binding);
    return text;
}
