/* tenon.prepare: an op with some of its inputs, and all of its attributes, bound.
 *
 * A call puts the constants back among its own inputs, so that numbers, streams, guards and the GIL
 * are dealt with as in the plain call. Only the core's prepared op is called without them. Nothing
 * here changes once `prepare` has returned. */
#include "foreign/foreign.h"
#include "signature.h"
#include "tensor/tensor.h"

#include <stddef.h>

typedef struct {
    PyObject ob_base;
    vectorcallfunc vectorcall;
    PyObject *function; /* of the op */
    const op_signature *signature;
    const op_binding *binding;
    PyObject *constants;       /* a tuple, with None for each input that is left to the calls */
    PyObject *settings;        /* the attributes that were given, as text */
    parameter_list parameters; /* those that are left */
    call_options options;
    call_options placed; /* for the plain op, where a number needs the default device */
    PyObject *inner;     /* the prepared call that owns `placed`, if this does not */
    PyObject *weak_references;
} prepared_object;

static PyTypeObject prepared_type;

static void put_back_constants(const prepared_object *self, PyObject *const *given,
                               PyObject **values) {
    for (Py_ssize_t i = 0; i < self->signature->input_count; i++) {
        PyObject *constant = PyTuple_GET_ITEM(self->constants, i);
        values[i] = constant != Py_None ? constant : *given++;
    }
}

static PyObject *call(PyObject *object, PyObject *const *args, size_t flagged_count,
                      PyObject *keywords) {
    const prepared_object *self = (prepared_object *)object;
    PyObject *given[MOST_PARAMETERS];
    PyObject *values[MOST_PARAMETERS] = {NULL};
    if (match_arguments(&self->parameters, args, PyVectorcall_NARGS(flagged_count), keywords,
                        given) < 0) {
        return NULL;
    }
    put_back_constants(self, given, values);
    PyObject *out = out_among(&self->parameters, given);
    bool is_placed = self->placed.attrs != NULL && needs_place(self->signature, values, out);
    return run_matched(self->signature, self->binding, values,
                       is_placed ? &self->placed : &self->options, out);
}

/* A number stays one, since only a call can tell its dtype. */
static PyObject *keep_operand(const op_binding *binding, PyObject *object, int32_t index) {
    if (is_tensor(object) || !is_plain_data(binding, object, index)) {
        return as_tensor(object);
    }
    if (kind_of_object(object) != KIND_NONE) {
        return Py_NewRef(object);
    }
    DLDevice device;
    tenon_tensor *indices =
        parse_device(NULL, &device) == 0 ? import_indices(binding, object, device) : NULL;
    return indices != NULL ? tensor_from_handle(indices) : NULL;
}

static PyObject *keep_sequence(const op_binding *binding, PyObject *sequence, int32_t index) {
    PyObject *items = PySequence_Tuple(sequence);
    PyObject *kept = items != NULL ? PyTuple_New(PyTuple_GET_SIZE(items)) : NULL;
    for (Py_ssize_t i = 0; kept != NULL && i < PyTuple_GET_SIZE(items); i++) {
        PyObject *item = keep_operand(binding, PyTuple_GET_ITEM(items, i), index);
        PyTuple_SET_ITEM(kept, i, item);
        if (item == NULL) {
            Py_CLEAR(kept);
        }
    }
    Py_XDECREF(items);
    return kept;
}

static int leave_parameter(prepared_object *self, Py_ssize_t place) {
    const parameter_list *all = &self->signature->parameters;
    return PyList_Append(self->parameters.names, PyList_GET_ITEM(all->names, place)) < 0
               ? -1
               : PyList_Append(self->parameters.declared, PyList_GET_ITEM(all->declared, place));
}

static int keep_constants(prepared_object *self, PyObject *const *values) {
    const op_signature *signature = self->signature;
    if ((self->constants = PyTuple_New(signature->input_count)) == NULL ||
        (self->parameters.names = PyList_New(0)) == NULL ||
        (self->parameters.declared = PyList_New(0)) == NULL) {
        return -1;
    }
    for (int32_t i = 0; i < signature->input_count; i++) {
        bool repeats = signature->is_variadic && i + 1 == signature->input_count;
        PyObject *constant = is_absent(values[i]) ? Py_NewRef(Py_None)
                             : repeats            ? keep_sequence(self->binding, values[i], i)
                                                  : keep_operand(self->binding, values[i], i);
        PyTuple_SET_ITEM(self->constants, i, constant);
        if (constant == NULL || (constant == Py_None && leave_parameter(self, i) < 0)) {
            return -1;
        }
    }
    return self->parameters.has_out ? PyList_Append(self->parameters.names, interned.out) : 0;
}

/* `options` are those of the op that is being prepared, which may have constants already. */
static int prepare_in_core(prepared_object *self, const call_options *options) {
    PyObject *inputs = spread_inputs(self->signature, PySequence_Fast_ITEMS(self->constants));
    if (inputs == NULL) {
        return -1;
    }
    if (PyTuple_GET_SIZE(inputs) > MOST_PREPARED_INPUTS) {
        Py_DECREF(inputs);
        return refuse_prepared_inputs(self->binding);
    }
    const tenon_tensor *handles[MOST_PREPARED_INPUTS];
    int32_t count = 0;
    self->options = *options;
    self->options.attrs = NULL;
    for (int32_t i = 0; i < PyTuple_GET_SIZE(inputs); i++) {
        PyObject *input = PyTuple_GET_ITEM(inputs, i);
        if (!is_bound(options, i)) {
            handles[count++] = is_tensor(input) ? handle_of(input) : NULL;
            self->options.bound |= (uint32_t)is_tensor(input) << i;
        }
    }
    int result = check_status(tenon_prepare(op_to_call(self->binding, options), handles, count,
                                            options->attrs, &self->options.prepared));
    Py_DECREF(inputs);
    return result;
}

static PyObject *settings_text(const op_signature *signature, PyObject *const *values) {
    PyObject *names = signature->parameters.names;
    Py_ssize_t end = PyList_GET_SIZE(names) - signature->parameters.has_out;
    PyObject *text = PyUnicode_FromString("");
    for (Py_ssize_t i = signature->input_count; text != NULL && i < end; i++) {
        if (!is_absent(values[i])) {
            PyUnicode_AppendAndDel(
                &text, PyUnicode_FromFormat(", %U=%R", PyList_GET_ITEM(names, i), values[i]));
        }
    }
    return text;
}

static int prepare_op(prepared_object *self, PyObject *const *values) {
    const op_signature *signature = self->signature;
    self->binding = binding_for(signature, values);
    call_options options = {.attrs = NULL};
    bool is_done = read_options(signature, values, self->parameters.has_out, &options) == 0 &&
                   (self->settings = settings_text(signature, values)) != NULL &&
                   keep_constants(self, values) == 0 && prepare_in_core(self, &options) == 0;
    if (is_done && signature->spreads_value && options.device.device_type == 0) {
        self->placed = options;
        return place_by_default(signature, &self->placed);
    }
    tenon_attrs_free(options.attrs);
    return is_done ? 0 : -1;
}

/* `given` follows the parameters that `inner` has left. */
static int prepare_further(prepared_object *self, const prepared_object *inner,
                           PyObject *const *given) {
    PyObject *values[MOST_PARAMETERS];
    put_back_constants(inner, given, values);
    self->binding = inner->binding;
    self->settings = Py_NewRef(inner->settings);
    self->inner = inner->placed.attrs != NULL ? Py_NewRef((PyObject *)inner) : NULL;
    self->placed = inner->placed;
    return keep_constants(self, values) < 0 ? -1 : prepare_in_core(self, &inner->options);
}

static int bind_arguments(prepared_object *self, PyObject *op, PyObject *const *args,
                          PyObject *keywords) {
    const prepared_object *inner = Py_IS_TYPE(op, &prepared_type) ? (prepared_object *)op : NULL;
    self->function = PyUnicode_Check(op) ? find_op_function(op)
                                         : Py_NewRef(inner != NULL ? inner->function : op);
    if (self->function == NULL) {
        return -1;
    }
    if ((self->signature = signature_of(self->function)) == NULL) {
        PyErr_Format(PyExc_TypeError, "prepare() takes an op's name or its function, not %R", op);
        return -1;
    }
    const parameter_list *all = inner != NULL ? &inner->parameters : &self->signature->parameters;
    self->parameters = (parameter_list){.function = all->function, .has_out = all->has_out};
    PyObject *values[MOST_PARAMETERS];
    if (match_arguments(all, args, 0, keywords, values) < 0) {
        return -1;
    }
    if (out_among(all, values) != NULL) {
        PyErr_SetString(PyExc_TypeError, "prepare() cannot bind `out`; give it to each call");
        return -1;
    }
    return inner != NULL ? prepare_further(self, inner, values) : prepare_op(self, values);
}

static PyObject *prepare(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t arg_count,
                         PyObject *keywords) {
    if (arg_count != 1) {
        PyErr_SetString(PyExc_TypeError, "prepare() takes an op, and what to bind by name: "
                                         "tenon.prepare('matmul', b=weight)");
        return NULL;
    }
    PyObject *object = PyType_GenericAlloc(&prepared_type, 0);
    if (object == NULL) {
        return NULL;
    }
    prepared_object *self = (prepared_object *)object;
    self->vectorcall = call;
    if (bind_arguments(self, args[0], args + 1, keywords) < 0) {
        Py_CLEAR(object);
    }
    return object;
}

static void destroy(PyObject *object) {
    prepared_object *self = (prepared_object *)object;
    if (self->weak_references != NULL) {
        PyObject_ClearWeakRefs(object);
    }
    tenon_op_free(self->options.prepared);
    if (self->inner == NULL) {
        tenon_attrs_free(self->placed.attrs);
    }
    clear_parameters(&self->parameters);
    Py_XDECREF(self->inner);
    Py_XDECREF(self->function);
    Py_XDECREF(self->constants);
    Py_XDECREF(self->settings);
    Py_TYPE(object)->tp_free(object);
}

static PyObject *represent(PyObject *object) {
    const prepared_object *self = (prepared_object *)object;
    PyObject *describe = import_from("tenon._ops", "_describe_prepared");
    PyObject *text = describe != NULL
                         ? PyObject_CallFunction(describe, "sOOO", self->parameters.function,
                                                 self->signature->parameters.names, self->constants,
                                                 self->settings)
                         : NULL;
    Py_XDECREF(describe);
    return text;
}

static PyObject *get_signature(PyObject *object, void *Py_UNUSED(closure)) {
    const prepared_object *self = (prepared_object *)object;
    PyObject *narrow = import_from("tenon._ops", "_narrow_signature");
    PyObject *signature =
        narrow != NULL
            ? PyObject_CallFunctionObjArgs(narrow, self->function, self->parameters.names, NULL)
            : NULL;
    Py_XDECREF(narrow);
    return signature;
}

static PyObject *get_from_function(PyObject *object, void *name) {
    return PyObject_GetAttrString(((prepared_object *)object)->function, name);
}

static PyObject *itself(PyObject *self, PyObject *Py_UNUSED(memo)) {
    return Py_NewRef(self);
}

static PyGetSetDef properties[] = {
    {"__signature__", get_signature, NULL, NULL, NULL},
    {"__name__", get_from_function, NULL, NULL, "__name__"},
    {"__doc__", get_from_function, NULL, NULL, "__doc__"},
    {0},
};

static PyMethodDef methods[] = {
    {"__copy__", itself, METH_NOARGS, "__copy__($self, /)\n--\n\nItself, as for a function."},
    {"__deepcopy__", itself, METH_O,
     "__deepcopy__($self, memo, /)\n--\n\nItself, as for a function."},
    {0},
};

static PyTypeObject prepared_type = {
    STATIC_TYPE_HEAD,
    .tp_name = "tenon.PreparedCall",
    .tp_doc = "What tenon.prepare() gives: an op whose parameters are the inputs that are left.\n\n"
              ">>> tenon.prepare('layer_norm', weight=tenon.empty(4), eps=0.1)\n"
              "<prepared layer_norm(x, weight=<float32 (4,)>, bias, eps=0.1)>",
    .tp_basicsize = sizeof(prepared_object),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .tp_vectorcall_offset = offsetof(prepared_object, vectorcall),
    .tp_weaklistoffset = offsetof(prepared_object, weak_references),
    .tp_call = PyVectorcall_Call,
    .tp_dealloc = destroy,
    .tp_repr = represent,
    .tp_getset = properties,
    .tp_methods = methods,
};

static PyMethodDef functions[] = {
    {"prepare", AS_METHOD(prepare), METH_FASTCALL | METH_KEYWORDS,
     "prepare($module, op, /, **bound)\n--\n\n"
     "Binds an op's attributes and some of its inputs, and gives an op of the other inputs.\n\n"
     "`op` is a name or an op's function. Bound tensors are shared, and must not change from now\n"
     "on: a backend may repack them once. A number takes its dtype at each call.\n\n"
     ">>> project = tenon.prepare('matmul', b=tenon.asarray([[1, 4], [3, 2]]))\n"
     ">>> project(tenon.asarray([-7, 7])).tolist()\n"
     "[14, -14]"},
    {0},
};

int add_prepared_calls(PyObject *module) {
    return PyModule_AddType(module, &prepared_type) < 0 ? -1
                                                        : PyModule_AddFunctions(module, functions);
}
