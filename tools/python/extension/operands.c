/* The Python objects of one call as tensors. */
#include "call.h"
#include "foreign.h"
#include "scalar.h"

/* The dtype that Python numbers take: that of the highest kind among the tensors beside them, else
 * that of `out`, else NumPy's default for the highest kind among the numbers. */
static DLDataType number_dtype(const op_binding *binding, PyObject *const *inputs,
                               const operand_list *list) {
    const DLTensor *best = NULL;
    number_kind highest = KIND_NONE;
    for (int32_t i = 0; i < list->input_count; i++) {
        if (i == binding->condition || i == binding->indices) {
            continue;
        }
        const DLTensor *view = tenon_dltensor(list->handles[i]);
        if (view == NULL) {
            highest = Py_MAX(highest, kind_of_object(inputs[i]));
        } else if (best == NULL || kind_of_dtype(view->dtype) > kind_of_dtype(best->dtype)) {
            best = view;
        }
    }
    if (best != NULL) {
        return best->dtype;
    }
    if (list->count > list->input_count) {
        DLDataType dtype = tenon_dltensor(list->handles[list->input_count])->dtype;
        if (kind_of_dtype(dtype) >= highest && !binding->converts) {
            return dtype;
        }
    }
    return default_dtype(highest);
}

static tenon_tensor *import_nested(PyObject *object, const DLDataType *dtype) {
    PyObject *tensor = tensor_from_nested(object, dtype);
    tenon_tensor *handle = tensor != NULL ? tenon_retain(handle_of(tensor)) : NULL;
    Py_XDECREF(tensor);
    return handle;
}

/* The core reads an elementwise op's scalar before it returns, so that can stay in the operand. */
tenon_tensor *import_number(const op_binding *binding, PyObject *number, DLDataType dtype,
                            operand *item) {
    if (binding->is_expression) {
        return number_as_input(number);
    }
    if (binding->info->kind != TENON_OP_ELEMENTWISE) {
        return import_nested(number, &dtype);
    }
    DLTensor view = {.data = item->number, .device = {kDLCPU, 0}, .dtype = dtype};
    tenon_tensor *handle = NULL;
    if (store_number(number, dtype, item->number) == 0) {
        check_status(tenon_wrap(&view, 0, (tenon_hold){NULL, NULL}, &handle));
    }
    return handle;
}

/* Whether nested lists hold a bool, of Python's or with a dtype; -1 after an error. */
static int holds_bool(PyObject *object, int32_t depth) {
    if (PyLong_Check(object)) {
        return PyBool_Check(object);
    }
    if (depth == 0) {
        PyObject *tensor = as_tensor(object);
        int result = tensor != NULL ? view_of(tensor)->dtype.code == kDLBool : -1;
        Py_XDECREF(tensor);
        return result;
    }
    PyObject *items = PySequence_Tuple(object);
    int result = items != NULL ? 0 : -1;
    for (Py_ssize_t i = 0; result == 0 && i < PyTuple_GET_SIZE(items); i++) {
        result = holds_bool(PyTuple_GET_ITEM(items, i), depth - 1);
    }
    Py_XDECREF(items);
    return result;
}

/* A bool would pass as the integer 0 or 1, where it most likely means a mask. */
static int refuse_mask(PyObject *object, const DLTensor *indices) {
    int found = element_count(indices) != 0 ? holds_bool(object, indices->ndim) : 0;
    if (found > 0) {
        PyErr_SetString(PyExc_TypeError, "take: an index is a bool, and must be an integer; for a "
                                         "mask, give the positions where it is true");
    }
    return found != 0 ? -1 : 0;
}

/* Indices that were given as Python numbers follow the data to its device. */
static tenon_tensor *import_indices(PyObject *object, const tenon_tensor *data) {
    DLDataType dtype = default_dtype(KIND_INTEGER);
    tenon_tensor *indices = import_nested(object, &dtype);
    if (indices != NULL && refuse_mask(object, tenon_dltensor(indices)) < 0) {
        tenon_release(indices);
        return NULL;
    }
    if (indices == NULL || data == NULL || on_host(tenon_dltensor(data)->device)) {
        return indices;
    }
    tenon_tensor *moved = copy_to_device(indices, home_device(tenon_dltensor(data)->device));
    tenon_release(indices);
    return moved;
}

static bool is_left_out(const op_binding *binding, PyObject *const *inputs, int32_t index) {
    return inputs[index] == Py_None && index >= binding->info->min_inputs && !binding->is_variadic;
}

static int gather_numbers(const op_binding *binding, PyObject *const *inputs,
                          const call_options *options, operand_list *list) {
    DLDataType shared = options != NULL && options->number_dtype.bits != 0
                            ? options->number_dtype
                            : number_dtype(binding, inputs, list);
    for (int32_t i = 0; i < list->input_count; i++) {
        if (list->handles[i] != NULL || is_left_out(binding, inputs, i)) {
            continue;
        }
        DLDataType dtype = i == binding->condition ? default_dtype(KIND_BOOL) : shared;
        list->handles[i] = i == binding->indices
                               ? import_indices(inputs[i], list->handles[0])
                               : import_number(binding, inputs[i], dtype, &list->operands[i]);
        if (list->handles[i] == NULL) {
            return -1;
        }
        list->operands[i].is_imported = true;
    }
    return 0;
}

static bool is_plain_data(const op_binding *binding, PyObject *object, int32_t index) {
    if (index == binding->indices && (PyList_Check(object) || PyTuple_Check(object))) {
        return true;
    }
    /* The cached answer first: ruling out a number takes a search through a type's bases. */
    return PyFloat_CheckExact(object) ||
           (!offers_tensor(object) && kind_of_object(object) != KIND_NONE);
}

int gather_operands(const op_binding *binding, PyObject *const *inputs, PyObject *const *outputs,
                    const call_options *options, operand_list *list) {
    for (int32_t i = 0; i < list->count; i++) {
        list->handles[i] = NULL;
        list->operands[i].table = NULL;
        list->operands[i].is_imported = false;
    }
    import_purpose reading = binding->info->kind == TENON_OP_VIEW ? IMPORT_TO_KEEP : IMPORT_TO_READ;
    bool has_numbers = false;
    bool has_framework = false; /* the first operand that has a table gives it */
    for (int32_t i = 0; i < list->count; i++) {
        bool is_input = i < list->input_count;
        PyObject *object = is_input ? inputs[i] : outputs[i - list->input_count];
        operand *item = &list->operands[i];
        if (is_tensor(object)) {
            list->handles[i] = handle_of(object);
            has_framework = true;
        } else if (is_input && is_plain_data(binding, object, i)) {
            has_numbers = true;
        } else if (!is_input || !is_left_out(binding, inputs, i)) {
            list->handles[i] =
                import_object(object, is_input ? reading : IMPORT_TO_WRITE, &item->table);
            if (list->handles[i] == NULL) {
                return -1;
            }
            item->is_imported = true;
            if (!has_framework && item->table != NULL) {
                list->table = item->table;
                has_framework = true;
            }
        }
    }
    return has_numbers ? gather_numbers(binding, inputs, options, list) : 0;
}

void release_operands(const operand_list *list) {
    for (int32_t i = 0; i < list->count; i++) {
        if (list->operands[i].is_imported) {
            tenon_release(list->handles[i]);
        }
    }
}
