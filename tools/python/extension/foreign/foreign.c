/* Tensors of other types: by their exchange table, else by __dlpack__, else as a buffer. */
#include "foreign.h"
#include "buffer.h"
#include "capsule.h"
#include "pytorch.h"
#include "tensor/hold.h"
#include "tensor/loans.h"
#include "tensor/streams.h"

static tenon_tensor *table_failed(PyObject *object) {
    if (!PyErr_Occurred()) {
        PyErr_Format(PyExc_BufferError, "the exchange table of %s failed, and gave no reason",
                     Py_TYPE(object)->tp_name);
    }
    return NULL;
}

static tenon_tensor *import_by_table(PyObject *object, const DLPackExchangeAPI *table,
                                     bool may_borrow) {
    tenon_tensor *tensor = NULL;
    if (may_borrow && table->dltensor_from_py_object_no_sync != NULL) {
        DLTensor view;
        if (table->dltensor_from_py_object_no_sync(object, &view) != 0) {
            return table_failed(object);
        }
        /* A device's work outlasts the call, and sub-byte elements need the flags. */
        if (on_host(view.device) && view.dtype.bits % 8 == 0 &&
            tenon_wrap(&view, 0, (tenon_hold){NULL, NULL}, &tensor) == TENON_OK) {
            return tensor;
        }
    }
    DLManagedTensorVersioned *managed = NULL;
    if (table->managed_tensor_from_py_object_no_sync(object, &managed) != 0 || managed == NULL) {
        return table_failed(object);
    }
    return hold_managed(managed);
}

/* A buffer can tell what some __dlpack__ cannot: NumPy before 2.1 refuses read-only arrays. If the
 * buffer fails too, the first refusal is the one that is raised. */
static tenon_tensor *import_by_method_or_buffer(PyObject *object) {
    tenon_tensor *tensor = import_by_method(object);
    if (tensor != NULL || !PyErr_ExceptionMatches(PyExc_BufferError) ||
        !PyObject_CheckBuffer(object)) {
        return tensor;
    }
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    tensor = import_buffer(object);
    PyErr_Restore(type, value, traceback);
    if (tensor != NULL) {
        PyErr_Clear();
    }
    return tensor;
}

bool offers_tensor(PyObject *object) {
    const type_facts *facts = facts_of(object);
    return facts->table != NULL || facts->has_method || PyObject_CheckBuffer(object) ||
           PyCapsule_CheckExact(object);
}

/* A date, a record or a number that the buffer protocol lacks passes itself off as its bytes. */
static bool is_disguised_scalar(PyObject *object) {
    Py_buffer buffer;
    if (PyBytes_Check(object) || PyObject_GetBuffer(object, &buffer, PyBUF_RECORDS_RO) < 0) {
        PyErr_Clear();
        return false;
    }
    bool is_disguised = buffer.ndim != 0;
    PyBuffer_Release(&buffer);
    return is_disguised;
}

int refuse_hidden_meaning(PyObject *object) {
    type_family family = facts_of(object)->family;
    if (family == FAMILY_ANNOTATED) {
        PyObject *done = call_python("tenon._convert", "refuse_hidden_meaning", object);
        Py_XDECREF(done);
        return done != NULL ? 0 : -1;
    }
    if (family == FAMILY_PYTORCH_WRAPPER) {
        PyErr_Format(PyExc_BufferError,
                     "a %s has no memory that holds its values; pass a plain torch.Tensor",
                     Py_TYPE(object)->tp_name);
        return -1;
    }
    if (family == FAMILY_NUMPY_SCALAR && is_disguised_scalar(object)) {
        PyErr_Format(PyExc_BufferError, "a %s gives only its bytes, and no dtype that Tenon has",
                     Py_TYPE(object)->tp_name);
        return -1;
    }
    return 0;
}

static tenon_tensor *import_without_table(PyObject *object) {
    if (facts_of(object)->has_method) {
        return import_by_method_or_buffer(object);
    }
    if (PyObject_CheckBuffer(object)) {
        return import_buffer(object);
    }
    if (PyCapsule_CheckExact(object)) {
        return import_capsule(object);
    }
    bool is_convertible =
        PyList_Check(object) || PyTuple_Check(object) || type_has(Py_TYPE(object), "__array__");
    PyErr_Format(PyExc_TypeError, "expected a tensor, not %s: %s", Py_TYPE(object)->tp_name,
                 is_convertible ? "convert it with tenon.asarray()"
                                : "it has neither __dlpack__ nor the buffer protocol");
    return NULL;
}

tenon_tensor *import_object(PyObject *object, import_purpose purpose,
                            const DLPackExchangeAPI **table) {
    const type_facts *facts = facts_of(object);
    bool is_from_pytorch = facts->family == FAMILY_PYTORCH;
    *table = facts->table;
    if (!is_from_pytorch && refuse_hidden_meaning(object) < 0) {
        return NULL;
    }
    /* A borrowed view has no read-only flag. PyTorch has no read-only tensors. */
    bool may_borrow = purpose == IMPORT_TO_READ || (purpose == IMPORT_TO_WRITE && is_from_pytorch);
    tenon_tensor *tensor =
        *table != NULL ? import_by_table(object, *table, may_borrow) : import_without_table(object);
    if (tensor == NULL && is_from_pytorch) {
        explain_pytorch_failure(object);
    }
    return tensor;
}

/* A loan may be of memory that its owner has freed since, and whose address is now another's. */
static int find_true_lender(PyObject *object, const DLTensor *view, tenon_tensor **out) {
    *out = find_lender(view);
    if (*out == NULL) {
        return 0;
    }
    PyObject *owns = call_python(is_pytorch(object) ? "tenon._pytorch" : "tenon._convert",
                                 "owns_memory", object);
    if (owns != Py_False) {
        tenon_release(*out);
        *out = NULL;
    }
    Py_XDECREF(owns);
    return owns != NULL ? 0 : -1;
}

/* The handle by which an import's memory is kept for good. `root` receives its lender, or NULL. */
static tenon_tensor *lasting_handle(PyObject *object, tenon_tensor *imported, tenon_tensor **root) {
    const DLTensor *view = tenon_dltensor(imported);
    uint64_t flags = tenon_flags(imported);
    if (element_count(view) == 0) {
        return hold_memory(view, flags, (tenon_hold){NULL, NULL});
    }
    if (find_true_lender(object, view, root) < 0) {
        return NULL;
    }
    if (*root != NULL) {
        return reinterpret(*root, view,
                           flags | (tenon_flags(*root) & DLPACK_FLAG_BITMASK_READ_ONLY));
    }
    if (is_pytorch(object)) {
        PyObject *keeper = call_python("tenon._pytorch", "keep_memory", object);
        return keeper != NULL ? hold_object(view, flags, keeper) : NULL;
    }
    return tenon_retain(imported);
}

/* Consumes `imported`. */
static PyObject *keep_import(PyObject *object, tenon_tensor *imported) {
    tenon_tensor *root = NULL;
    tenon_tensor *handle = lasting_handle(object, imported, &root);
    tenon_release(imported);
    PyObject *tensor = handle != NULL ? tensor_from_handle(handle) : NULL;
    if (tensor == NULL) {
        tenon_release(root);
        return NULL;
    }
    tensor_object *self = (tensor_object *)tensor;
    self->root = root;
    self->is_frozen = facts_of(object)->family == FAMILY_IMMUTABLE;
    /* An alias shares the version counter, and does not follow the tensor to other memory. */
    if (is_pytorch(object) &&
        (self->source = PyObject_CallMethod(object, "detach", NULL)) == NULL) {
        Py_CLEAR(tensor);
    }
    return tensor;
}

static int await_framework(const DLPackExchangeAPI *table, DLDevice device) {
    void *stream = NULL;
    if (table == NULL || on_host(device)) {
        return 0;
    }
    return current_stream(table, device, &stream) < 0
               ? -1
               : order_streams(device, stream, tenon_get_stream(device));
}

static PyObject *import_as_tensor(PyObject *object, bool is_kept) {
    const DLPackExchangeAPI *table = NULL;
    tenon_tensor *handle = import_object(object, is_kept ? IMPORT_TO_KEEP : IMPORT_TO_READ, &table);
    if (handle == NULL) {
        return NULL;
    }
    pytorch_state state = {.outlasts_call = is_kept};
    if (admit_tensor(object, tenon_dltensor(handle), &state) < 0 ||
        await_framework(table, home_device(tenon_dltensor(handle)->device)) < 0) {
        tenon_release(handle);
        return NULL;
    }
    return is_kept ? keep_import(object, handle) : tensor_from_handle(handle);
}

PyObject *as_tensor(PyObject *object) {
    return is_tensor(object) ? Py_NewRef(object) : import_as_tensor(object, true);
}

PyObject *borrow_tensor(PyObject *object) {
    return is_tensor(object) ? Py_NewRef(object) : import_as_tensor(object, false);
}

bool is_safe_to_hand_over(const tenon_tensor *handle) {
    const DLTensor *view = tenon_dltensor(handle);
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        if (view->strides[axis] < 0) {
            return false;
        }
    }
    return (tenon_flags(handle) & DLPACK_FLAG_BITMASK_READ_ONLY) == 0;
}

PyObject *export_to_framework(const DLPackExchangeAPI *table, tenon_tensor *handle) {
    if (table == NULL || !is_safe_to_hand_over(handle)) {
        return tensor_from_handle(handle);
    }
    DLManagedTensorVersioned *managed = NULL;
    int result = check_status(tenon_to_dlpack(handle, &managed));
    tenon_release(handle);
    void *object = NULL;
    if (result == 0 && table->managed_tensor_to_py_object_no_sync(managed, &object) != 0) {
        managed->deleter(managed);
        return NULL;
    }
    return object;
}
