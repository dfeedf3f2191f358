/* A Python function for each op, made from the core's description of it. */
#include "call.h"
#include "scalar.h"

/* An op as a function. Its parameters are its inputs, then its attributes, and `out`. */
typedef struct {
    op_binding binding;
    op_binding with_axis; /* for a call that gives `axis` */
    PyObject *name;
    PyObject *parameters; /* a list of interned names */
    PyObject *docstring;
    Py_ssize_t input_count;  /* of the parameters */
    Py_ssize_t direct_count; /* this many positional arguments need no matching; -1 for never */
    Py_ssize_t axis_place;   /* of a built-in op's `axis`, if that is one axis; else -1 */
    bool is_fill;            /* gives a Python number a dtype, and the default device */
    bool is_take;            /* has no default axis, since NumPy's and PyTorch's flatten */
    PyMethodDef method;
} op_state;

enum { MOST_PARAMETERS = 128 };

/* Each function's `self` is a module of its own, which holds its op_state. With any other kind of
 * object Python would take the function for a method, and could not pickle it. */
static PyModuleDef op_module = {PyModuleDef_HEAD_INIT, .m_name = "tenon",
                                .m_size = sizeof(op_state)};

/* From names to functions. Ops stay for the life of the process, and so do these. */
static PyObject *functions;

static Py_ssize_t find_parameter(const op_state *state, PyObject *name) {
    Py_ssize_t count = PyList_GET_SIZE(state->parameters);
    for (Py_ssize_t i = 0; i < count; i++) {
        if (PyList_GET_ITEM(state->parameters, i) == name) {
            return i;
        }
    }
    for (Py_ssize_t i = 0; i < count; i++) {
        if (PyUnicode_Compare(PyList_GET_ITEM(state->parameters, i), name) == 0) {
            return i;
        }
    }
    return -1;
}

/* Puts each argument at its parameter's place in `values`, and None at the others. */
static int match_arguments(const op_state *state, PyObject *const *args, Py_ssize_t arg_count,
                           PyObject *keywords, PyObject **values) {
    const char *name = state->binding.name;
    Py_ssize_t count = PyList_GET_SIZE(state->parameters);
    Py_ssize_t positional = count - (state->binding.info->kind != TENON_OP_VIEW);
    if (arg_count > positional) {
        PyErr_Format(PyExc_TypeError, "%s() takes at most %zd positional arguments (%zd given)",
                     name, positional, arg_count);
        return -1;
    }
    for (Py_ssize_t i = 0; i < count; i++) {
        values[i] = i < arg_count ? args[i] : Py_None;
    }
    bool has_axis = state->axis_place >= 0 && state->axis_place < arg_count;
    for (Py_ssize_t i = 0; keywords != NULL && i < PyTuple_GET_SIZE(keywords); i++) {
        PyObject *keyword = PyTuple_GET_ITEM(keywords, i);
        Py_ssize_t place = find_parameter(state, keyword);
        if (place < arg_count) {
            PyErr_Format(PyExc_TypeError, "%s() got %s %R; its parameters are %R", name,
                         place < 0 ? "an unexpected argument" : "two values for", keyword,
                         state->parameters);
            return -1;
        }
        values[place] = args[arg_count + i];
        has_axis = has_axis || place == state->axis_place;
    }
    /* To NumPy that is all the elements in a row, so it must not pass for the default axis. */
    if (has_axis && values[state->axis_place] == Py_None && !state->is_take) {
        PyErr_Format(PyExc_TypeError,
                     "%s() does not take axis=None: give an axis, or reshape to "
                     "one dimension first",
                     name);
        return -1;
    }
    return 0;
}

static int refuse_missing(const op_state *state, Py_ssize_t place) {
    PyErr_Format(PyExc_TypeError, "%s() needs the argument %R", state->binding.name,
                 PyList_GET_ITEM(state->parameters, place));
    return -1;
}

static int read_options(const op_state *state, PyObject *const *values, bool has_out,
                        call_options *options) {
    const tenon_op_info *info = state->binding.info;
    Py_ssize_t needed = state->binding.is_variadic ? 1 : info->min_inputs;
    for (Py_ssize_t i = 0; i < needed; i++) {
        if (values[i] == Py_None) {
            return refuse_missing(state, i);
        }
    }
    bool places_number = state->is_fill && !has_out && kind_of_object(values[0]) != KIND_NONE;
    values += state->input_count;
    for (int32_t i = 0; i < info->attr_count; i++) {
        const tenon_attr_def *def = &info->attrs[i];
        if (values[i] != Py_None || (places_number && def->kind == TENON_ATTR_DEVICE)) {
            if (set_attribute(options, def, values[i]) < 0) {
                return -1;
            }
        } else if (def->required && !has_out) {
            return refuse_missing(state, state->input_count + i);
        }
    }
    if (state->is_fill && values[info->attr_count] != Py_None) {
        return parse_dtype(values[info->attr_count], &options->number_dtype);
    }
    return 0;
}

static PyObject *run_on_sequence(const op_state *state, PyObject *sequence,
                                 const call_options *options, PyObject *out) {
    PyObject *inputs = PySequence_Tuple(sequence); /* a list could change during the call */
    PyObject *result = inputs != NULL ? run_op(&state->binding, PySequence_Fast_ITEMS(inputs),
                                               PyTuple_GET_SIZE(inputs), options, out)
                                      : NULL;
    Py_XDECREF(inputs);
    return result;
}

static PyObject *run_matched(const op_state *state, PyObject *const *values,
                             const call_options *options, PyObject *out) {
    if (state->binding.is_variadic) {
        return run_on_sequence(state, values[0], options, out);
    }
    if (options->number_dtype.bits != 0 && kind_of_object(values[0]) == KIND_NONE) {
        PyErr_SetString(PyExc_TypeError,
                        "fill: dtype is for a Python number; a tensor has its own");
        return NULL;
    }
    Py_ssize_t count = state->input_count;
    while (count > state->binding.info->min_inputs && values[count - 1] == Py_None) {
        count--;
    }
    bool has_axis = state->axis_place >= 0 && values[state->axis_place] != Py_None;
    return run_op(has_axis ? &state->with_axis : &state->binding, values, count, options, out);
}

static Py_NO_INLINE PyObject *call_with_matching(const op_state *state, PyObject *const *args,
                                                 Py_ssize_t arg_count, PyObject *keywords) {
    PyObject *values[MOST_PARAMETERS];
    if (match_arguments(state, args, arg_count, keywords, values) < 0) {
        return NULL;
    }
    PyObject *last = values[PyList_GET_SIZE(state->parameters) - 1];
    PyObject *out = state->binding.info->kind != TENON_OP_VIEW && last != Py_None ? last : NULL;
    call_options options = {.attrs = NULL};
    PyObject *result = NULL;
    if (read_options(state, values, out != NULL, &options) == 0) {
        result = run_matched(state, values, &options, out);
    }
    tenon_attrs_free(options.attrs);
    return result;
}

static PyObject *call(PyObject *self, PyObject *const *args, Py_ssize_t arg_count,
                      PyObject *keywords) {
    const op_state *state = PyModule_GetState(self);
    if (arg_count == state->direct_count) {
        if (keywords == NULL) {
            return run_op(&state->binding, args, arg_count, NULL, NULL);
        }
        if (PyTuple_GET_SIZE(keywords) == 1 && PyTuple_GET_ITEM(keywords, 0) == interned.out &&
            args[arg_count] != Py_None) {
            return run_op(&state->binding, args, arg_count, NULL, args[arg_count]);
        }
    }
    return call_with_matching(state, args, arg_count, keywords);
}

/* Consumes `name`, which may be NULL after a failure. */
static int add_parameter(op_state *state, PyObject *name) {
    if (name == NULL) {
        return -1;
    }
    PyUnicode_InternInPlace(&name);
    int result = PyList_Append(state->parameters, name);
    Py_DECREF(name);
    return result;
}

static int add_input_parameters(op_state *state) {
    const tenon_op_info *info = state->binding.info;
    state->input_count = state->binding.is_variadic ? 1 : info->max_inputs;
    if (state->binding.is_variadic) {
        return add_parameter(state, PyUnicode_FromString("xs"));
    }
    const char *names = info->inputs;
    for (Py_ssize_t i = 0; i < state->input_count; i++) {
        size_t length = strcspn(names, ", ");
        PyObject *name = length > 0 ? PyUnicode_FromStringAndSize(names, (Py_ssize_t)length)
                                    : PyUnicode_FromFormat("x%zd", i);
        if (add_parameter(state, name) < 0) {
            return -1;
        }
        names += length + strspn(names + length, ", ");
    }
    return 0;
}

static int add_parameters(op_state *state) {
    const tenon_op_info *info = state->binding.info;
    state->is_fill = strcmp(info->name, "fill") == 0;
    if (add_input_parameters(state) < 0) {
        return -1;
    }
    bool is_direct = !state->binding.is_variadic && info->kind != TENON_OP_VIEW;
    state->axis_place = -1;
    for (int32_t i = 0; i < info->attr_count; i++) {
        if (info->attrs[i].kind == TENON_ATTR_INT && strcmp(info->attrs[i].name, "axis") == 0 &&
            strchr(info->name, '.') == NULL) {
            state->axis_place = state->input_count + i;
        }
        is_direct = is_direct && !info->attrs[i].required;
        if (add_parameter(state, PyUnicode_FromString(info->attrs[i].name)) < 0) {
            return -1;
        }
    }
    state->direct_count = is_direct ? info->min_inputs : -1;
    if ((state->is_fill && add_parameter(state, PyUnicode_FromString("dtype")) < 0) ||
        (info->kind != TENON_OP_VIEW && add_parameter(state, Py_NewRef(interned.out)) < 0)) {
        return -1;
    }
    if (PyList_GET_SIZE(state->parameters) > MOST_PARAMETERS || info->output_count > MOST_OUTPUTS) {
        PyErr_Format(PyExc_TypeError, "%s has more than %d parameters or %d results", info->name,
                     MOST_PARAMETERS, MOST_OUTPUTS);
        return -1;
    }
    return 0;
}

static int needs_no_axis(const char *name, const tenon_tensor *const *inputs) {
    int32_t rank = tenon_dltensor(inputs[0])->ndim;
    if (rank > 1) {
        PyErr_Format(PyExc_ValueError,
                     "%s: a tensor of rank %d needs `axis`; give axis=0 for its rows, or reshape "
                     "it to one dimension for its elements",
                     name, rank);
        return -1;
    }
    return 0;
}

static int describe(op_state *state, PyObject *name) {
    state->name = Py_NewRef(name);
    const char *text = parse_text(name, "an op's name");
    if (text == NULL || bind_op(text, &state->binding) < 0 ||
        (state->parameters = PyList_New(0)) == NULL || add_parameters(state) < 0) {
        return -1;
    }
    state->with_axis = state->binding;
    state->is_take = strcmp(state->binding.info->name, "take") == 0;
    if (state->is_take) {
        state->binding.guard = needs_no_axis;
    }
    state->docstring = document_op(&state->binding, state->parameters, state->input_count);
    const char *docstring = state->docstring != NULL ? PyUnicode_AsUTF8(state->docstring) : NULL;
    state->method = (PyMethodDef){text, AS_METHOD(call), METH_FASTCALL | METH_KEYWORDS, docstring};
    return docstring != NULL ? 0 : -1;
}

static PyObject *new_function(PyObject *name) {
    PyObject *self = PyModule_Create(&op_module);
    /* Where pickle will look the name up. */
    const char *home =
        PyUnicode_Check(name) && PyUnicode_IsIdentifier(name) ? "tenon" : "tenon.ops";
    PyObject *package = self != NULL ? PyUnicode_FromString(home) : NULL;
    PyObject *function = NULL;
    if (package != NULL) {
        op_state *state = PyModule_GetState(self);
        function =
            describe(state, name) == 0 ? PyCFunction_NewEx(&state->method, self, package) : NULL;
        if (function == NULL) {
            Py_XDECREF(state->name);
            Py_XDECREF(state->parameters);
            Py_XDECREF(state->docstring);
        }
    }
    Py_XDECREF(package);
    Py_XDECREF(self);
    return function;
}

static PyObject *find_function(PyObject *Py_UNUSED(module), PyObject *name) {
    PyObject *function = Py_XNewRef(PyDict_GetItemWithError(functions, name));
    if (function == NULL && !PyErr_Occurred()) {
        function = new_function(name);
        if (function != NULL) { /* another thread may have been first */
            Py_SETREF(function, Py_XNewRef(PyDict_SetDefault(functions, name, function)));
        }
    }
    return function;
}

static int add_function(PyObject *module, PyObject *name) {
    PyObject *function = name != NULL ? find_function(module, name) : NULL;
    int result = function != NULL ? PyObject_SetAttr(module, name, function) : -1;
    Py_XDECREF(function);
    return result;
}

int add_op_functions(PyObject *module) {
    if (functions == NULL && (functions = PyDict_New()) == NULL) {
        return -1;
    }
    PyObject *records = inspect_topic("ops");
    int result = records != NULL ? 0 : -1;
    for (Py_ssize_t i = 0; result == 0 && i < PyList_GET_SIZE(records); i++) {
        PyObject *name = PyDict_GetItemString(PyList_GET_ITEM(records, i), "name");
        if (PyUnicode_IsIdentifier(name)) { /* a plugin's op has a dot, and is in tenon.ops */
            result = add_function(module, name);
        }
    }
    Py_XDECREF(records);
    for (size_t i = 0; result == 0 && spelling_at(i) != NULL; i++) {
        PyObject *name = PyUnicode_FromString(spelling_at(i));
        result = add_function(module, name);
        Py_XDECREF(name);
    }
    return result;
}

PyMethodDef op_functions[] = {
    {"_find_op", find_function, METH_O,
     "_find_op($module, name, /)\n--\n\nThe function for an op of the core or of a plugin."},
    {0},
};
