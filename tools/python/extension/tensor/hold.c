/* Tensors over memory that Python objects own.
 *
 * The last release may come on any thread, and even after the interpreter has ended. Each takes the
 * GIL; once that is no longer possible it leaks, since the process is about to end anyway. */
#include "hold.h"

static bool interpreter_is_running(void) {
#if PY_VERSION_HEX >= 0x030D0000
    return Py_IsInitialized() && !Py_IsFinalizing();
#else
    return Py_IsInitialized() && !_Py_IsFinalizing();
#endif
}

static void run_in_python(void (*release)(void *), void *owner) {
    if (!interpreter_is_running()) {
        return;
    }
    PyGILState_STATE state = PyGILState_Ensure();
    /* A release may run Python code while a failed call is on its way out. */
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    release(owner);
    PyErr_Restore(type, value, traceback);
    PyGILState_Release(state);
}

static void delete_managed(void *owner) {
    DLManagedTensorVersioned *managed = owner;
    if (managed->deleter != NULL) {
        managed->deleter(managed);
    }
}

static void delete_legacy(void *owner) {
    DLManagedTensor *managed = owner;
    if (managed->deleter != NULL) {
        managed->deleter(managed);
    }
}

static void delete_buffer(void *owner) {
    PyBuffer_Release(owner);
    free(owner);
}

static void delete_object(void *owner) {
    Py_DECREF(owner);
}

void release_managed(void *managed) {
    run_in_python(delete_managed, managed);
}

static void release_legacy(void *managed) {
    run_in_python(delete_legacy, managed);
}

static void release_buffer(void *buffer) {
    run_in_python(delete_buffer, buffer);
}

static void release_object(void *object) {
    run_in_python(delete_object, object);
}

tenon_tensor *hold_memory(const DLTensor *view, uint64_t flags, tenon_hold hold) {
    tenon_tensor *tensor = NULL;
    tenon_status status = tenon_wrap(view, flags, hold, &tensor);
    if (status != TENON_OK) {
        raise_last_error(status == TENON_NO_MEMORY ? PyExc_MemoryError : PyExc_BufferError);
    }
    return tensor;
}

tenon_tensor *hold_managed(DLManagedTensorVersioned *managed) {
    if (managed->version.major != DLPACK_MAJOR_VERSION) {
        PyErr_Format(PyExc_BufferError, "the tensor is of DLPack %u.%u, and Tenon reads %d.x",
                     managed->version.major, managed->version.minor, DLPACK_MAJOR_VERSION);
        release_managed(managed);
        return NULL;
    }
    /* A copy is its consumer's alone, which does not hold for those that Tenon passes it on to. */
    uint64_t flags = managed->flags & ~DLPACK_FLAG_BITMASK_IS_COPIED;
    return hold_memory(&managed->dl_tensor, flags, (tenon_hold){release_managed, managed});
}

tenon_tensor *hold_legacy(uint64_t flags, DLManagedTensor *managed) {
    return hold_memory(&managed->dl_tensor, flags, (tenon_hold){release_legacy, managed});
}

tenon_tensor *hold_buffer(const DLTensor *view, Py_buffer *buffer) {
    uint64_t flags = buffer->readonly ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
    return hold_memory(view, flags, (tenon_hold){release_buffer, buffer});
}

tenon_tensor *hold_object(const DLTensor *view, uint64_t flags, PyObject *owner) {
    return hold_memory(view, flags, (tenon_hold){release_object, owner});
}
