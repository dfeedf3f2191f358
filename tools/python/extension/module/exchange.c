/* The DLPack exchange table that tenon.Tensor offers to other libraries. */
#include "module.h"
#include "tensor/hold.h"
#include "tensor/loans.h"

static int expect_tensor(PyObject *object) {
    if (object != NULL && is_tensor(object)) {
        return 0;
    }
    PyErr_Format(PyExc_TypeError, "Tenon's exchange table takes a tenon.Tensor, not %s",
                 object != NULL ? Py_TYPE(object)->tp_name : "NULL");
    return -1;
}

static int managed_from_object(void *object, DLManagedTensorVersioned **out) {
    *out = NULL;
    tenon_tensor *lent =
        expect_tensor(object) == 0 ? lend(object, tenon_flags(handle_of(object))) : NULL;
    int result = lent != NULL ? check_status(tenon_to_dlpack(lent, out)) : -1;
    tenon_release(lent);
    return result;
}

static int view_from_object(void *object, DLTensor *out) {
    if (expect_tensor(object) < 0) {
        return -1;
    }
    *out = *view_of(object);
    return 0;
}

/* The core consumes a hold even when it fails, but the callers of object_from_managed() free their
 * tensor after a failure. So the hold is on a cell, which is filled once nothing can fail. */
static void release_cell(void *ctx) {
    DLManagedTensorVersioned **cell = ctx;
    if (*cell != NULL) {
        release_managed(*cell);
    }
    free(cell);
}

static int object_from_managed(DLManagedTensorVersioned *managed, void **out) {
    *out = NULL;
    if (managed == NULL || managed->version.major != DLPACK_MAJOR_VERSION) {
        PyErr_Format(PyExc_BufferError, "Tenon's exchange table takes a tensor of DLPack %d.x",
                     DLPACK_MAJOR_VERSION);
        return -1;
    }
    DLManagedTensorVersioned **cell = calloc(1, sizeof(DLManagedTensorVersioned *));
    if (cell == NULL) {
        PyErr_NoMemory();
        return -1;
    }
    tenon_tensor *handle = NULL;
    uint64_t flags = managed->flags & ~DLPACK_FLAG_BITMASK_IS_COPIED;
    tenon_hold hold = {release_cell, cell};
    if (check_status(tenon_wrap(&managed->dl_tensor, flags, hold, &handle)) < 0) {
        return -1;
    }
    *out = tensor_from_handle(handle);
    if (*out == NULL) {
        return -1;
    }
    *cell = managed;
    return 0;
}

static int work_stream(DLDeviceType type, int32_t id, void **out) {
    DLDevice device = {type, id};
    *out = on_host(device) ? NULL : tenon_get_stream(home_device(device));
    return 0;
}

static DLPackExchangeAPI exchange_table = {
    .header = {.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION}, .prev_api = NULL},
    .managed_tensor_allocator = tenon_dlpack_allocate,
    .managed_tensor_from_py_object_no_sync = managed_from_object,
    .managed_tensor_to_py_object_no_sync = object_from_managed,
    .dltensor_from_py_object_no_sync = view_from_object,
    .current_work_stream = work_stream,
};

static int set_class_attribute(const char *name, PyObject *value) {
    int result = value != NULL ? PyDict_SetItemString(tensor_type.tp_dict, name, value) : -1;
    Py_XDECREF(value);
    PyType_Modified(&tensor_type);
    return result;
}

int publish_exchange_table(void) {
    PyObject *capsule = PyCapsule_New(&exchange_table, "dlpack_exchange_api", NULL);
    if (set_class_attribute("__dlpack_c_exchange_api__", capsule) < 0) {
        return -1;
    }
    return set_class_attribute("__c_dlpack_exchange_api__", PyLong_FromVoidPtr(&exchange_table));
}
