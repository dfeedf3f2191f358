/* The docstrings of ops. The core gives the words; the examples and the defaults are here. */
#include "call.h"

#define INTEGERS "tenon.asarray([-7, 7])"
#define FLOATS "tenon.asarray([-1.5, 2.5])"
#define MATRIX "tenon.asarray([[1, 4], [3, 2]])"
#define ZERO "tenon.asarray([0.0])"
#define MASK "tenon.asarray([True, False])"

/* One for each built-in op, and for its other spellings. The tests run them. */
static const struct {
    const char *name;
    const char *arguments;
    const char *result;
} examples[] = {
    {"add", INTEGERS ", 2", "[-5, 9]"},
    {"sub", INTEGERS ", 2", "[-9, 5]"},
    {"mul", INTEGERS ", 2", "[-14, 14]"},
    {"div", FLOATS ", 2", "[-0.75, 1.25]"},
    {"rem", INTEGERS ", 2", "[-1, 1]"},
    {"pow", INTEGERS ", 3", "[-343, 343]"},
    {"maximum", INTEGERS ", 2", "[2, 7]"},
    {"minimum", INTEGERS ", 2", "[-7, 2]"},
    {"floor_div", INTEGERS ", 2", "[-4, 3]"},
    {"mod", INTEGERS ", 3", "[2, 1]"},
    {"bitwise_and", MASK ", True", "[True, False]"},
    {"bitwise_or", MASK ", True", "[True, True]"},
    {"bitwise_xor", MASK ", True", "[False, True]"},
    {"bitwise_not", MASK, "[False, True]"},
    {"equal", INTEGERS ", 7", "[False, True]"},
    {"not_equal", INTEGERS ", 7", "[True, False]"},
    {"less", INTEGERS ", 7", "[True, False]"},
    {"less_equal", INTEGERS ", 7", "[True, True]"},
    {"greater", INTEGERS ", -7", "[False, True]"},
    {"greater_equal", INTEGERS ", -7", "[True, True]"},
    {"clamp", INTEGERS ", 0, 5", "[0, 5]"},
    {"select", MASK ", " INTEGERS ", 0", "[-7, 0]"},
    {"neg", INTEGERS, "[7, -7]"},
    {"abs", INTEGERS, "[7, 7]"},
    {"sign", INTEGERS, "[-1, 1]"},
    {"floor", FLOATS, "[-2.0, 2.0]"},
    {"ceil", FLOATS, "[-1.0, 3.0]"},
    {"round", FLOATS, "[-2.0, 2.0]"},
    {"sqrt", "tenon.asarray([4.0, 9.0])", "[2.0, 3.0]"},
    {"rsqrt", "tenon.asarray([4.0])", "[0.5]"},
    {"exp", ZERO, "[1.0]"},
    {"log", "tenon.asarray([1.0, 0.0])", "[0.0, -inf]"},
    {"sin", ZERO, "[0.0]"},
    {"cos", ZERO, "[1.0]"},
    {"tanh", "tenon.asarray([0.0, 100.0])", "[0.0, 1.0]"},
    {"erf", "tenon.asarray([0.0, 100.0])", "[0.0, 1.0]"},
    {"sigmoid", ZERO, "[0.5]"},
    {"relu", FLOATS, "[0.0, 2.5]"},
    {"gelu", "tenon.asarray([0.0, 100.0])", "[0.0, 100.0]"},
    {"conj", "tenon.asarray([1 + 2j])", "[(1-2j)]"},
    {"copy", MATRIX ".T", "[[1, 3], [4, 2]]"},
    {"cast", FLOATS ", 'int8'", "[-1, 2]"},
    {"fill", "1, (2,), dtype='float32'", "[1.0, 1.0]"},
    {"take", MATRIX ", [-1, 0], axis=0", "[[3, 2], [1, 4]]"},
    {"concat", "[" INTEGERS ", " INTEGERS "]", "[-7, 7, -7, 7]"},
    {"sum", MATRIX ", axis=0", "[4, 6]"},
    {"prod", MATRIX ", axis=0", "[3, 8]"},
    {"mean", MATRIX, "2.5"},
    {"max", MATRIX ", axis=1, keepdims=True", "[[4], [3]]"},
    {"min", MATRIX ", axis=1", "[1, 2]"},
    {"argmax", MATRIX ", axis=1", "[1, 0]"},
    {"argmin", MATRIX ", axis=1", "[0, 1]"},
    {"softmax", "tenon.asarray([3.0, 3.0])", "[0.5, 0.5]"},
    {"layer_norm", FLOATS ", eps=0", "[-1.0, 1.0]"},
    {"matmul", MATRIX ", " INTEGERS, "[21, -7]"},
    {"reshape", MATRIX ", -1", "[1, 4, 3, 2]"},
    {"permute", MATRIX ", (1, 0)", "[[1, 3], [4, 2]]"},
    {"slice", MATRIX ", axis=1, start=1", "[[4], [2]]"},
    {"broadcast_to", INTEGERS ", (2, 2)", "[[-7, 7], [-7, 7]]"},
};

/* What the core does without an attribute, where a signature can say so. */
static const struct {
    const char *op; /* NULL for any built-in one */
    const char *attribute;
    const char *value;
} defaults[] = {
    {NULL, "keepdims", "False"}, {"concat", "axis", "0"},       {"slice", "axis", "0"},
    {"softmax", "axis", "-1"},   {"layer_norm", "eps", "1e-5"},
};

static const char *default_of(const tenon_op_info *info, const tenon_attr_def *def) {
    bool is_built_in = strchr(info->name, '.') == NULL;
    for (size_t i = 0; is_built_in && i < sizeof defaults / sizeof defaults[0]; i++) {
        if (strcmp(defaults[i].attribute, def->name) == 0 &&
            (defaults[i].op == NULL || strcmp(defaults[i].op, info->name) == 0)) {
            return defaults[i].value;
        }
    }
    return "None";
}

/* The default of a parameter as Python source, or NULL if it has none. */
static const char *default_at(const tenon_op_info *info, Py_ssize_t place, Py_ssize_t input_count) {
    if (place < input_count) {
        return place < info->min_inputs ? NULL : "None";
    }
    if (place - input_count >= info->attr_count) {
        return "None";
    }
    /* Only a view cannot get a required attribute from `out`. */
    const tenon_attr_def *def = &info->attrs[place - input_count];
    return def->required && info->kind == TENON_OP_VIEW ? NULL : default_of(info, def);
}

/* PyUnicode_AppendAndDel() leaves NULL after any failure, so only the end result is checked. */
static void append_signature(PyObject **text, const tenon_op_info *info, PyObject *parameters,
                             Py_ssize_t input_count) {
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(parameters); i++) {
        PyObject *name = PyList_GET_ITEM(parameters, i);
        const char *value = default_at(info, i, input_count);
        PyUnicode_AppendAndDel(
            text, PyUnicode_FromFormat(", %s%U%s%s", name == interned.out ? "*, " : "", name,
                                       value != NULL ? "=" : "", value != NULL ? value : ""));
    }
    PyUnicode_AppendAndDel(text, PyUnicode_FromString(")\n--\n\n"));
}

static void append_example(PyObject **text, const op_binding *binding) {
    for (size_t i = 0; i < sizeof examples / sizeof examples[0]; i++) {
        if (strcmp(examples[i].name, binding->info->name) == 0) {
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
    append_signature(&text, info, parameters, input_count);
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
