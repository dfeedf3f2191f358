/* PyTorch's tensors, which are more than their memory. What is not on the path of every call is in
 * _pytorch.py. */
#include "pytorch.h"
#include "foreign.h"

#include <stdatomic.h>

enum {
    IS_JIT_TRACING,
    COUNT_DISPATCH_MODES,
    COUNT_FUNCTION_MODES,
    IS_GRAD_ENABLED,
    FORWARD_AD_STATE,
    INCREMENT_VERSIONS,
    RECORD_USE,
    DUAL_LEVEL_KEY,
    HOOK_COUNT
};

typedef struct {
    PyObject *hooks[HOOK_COUNT];
    /* As locate_keys() gives them. */
    Py_ssize_t implementation_offset, keys_offset;
    unsigned long long sign_keys, version_key;
} pytorch_facts;

/* Learned from the first tensor, and kept for the life of the process. */
static _Atomic(pytorch_facts *) known_facts;

static int fill_facts(pytorch_facts *facts, PyObject *tensor) {
    static const char *const names[DUAL_LEVEL_KEY] = {
        "is_jit_tracing",  "count_dispatch_modes", "count_function_modes",
        "is_grad_enabled", "forward_ad_state",     "increment_versions",
        "record_use"};
    for (int i = 0; i < HOOK_COUNT; i++) {
        facts->hooks[i] = i == DUAL_LEVEL_KEY ? PyUnicode_InternFromString("_current_level")
                                              : import_from("tenon._pytorch", names[i]);
        if (facts->hooks[i] == NULL) {
            return -1;
        }
    }
    PyObject *places = call_python("tenon._pytorch", "locate_keys", tensor);
    bool is_read = places != NULL &&
                   PyArg_ParseTuple(places, "nnKK", &facts->implementation_offset,
                                    &facts->keys_offset, &facts->sign_keys, &facts->version_key);
    Py_XDECREF(places);
    return is_read ? 0 : -1;
}

static Py_NO_INLINE const pytorch_facts *learn_facts(PyObject *tensor) {
    pytorch_facts *facts = calloc(1, sizeof *facts);
    if (facts == NULL) {
        PyErr_NoMemory();
        return NULL;
    }
    pytorch_facts *earlier = NULL;
    if (fill_facts(facts, tensor) == 0 &&
        atomic_compare_exchange_strong(&known_facts, &earlier, facts)) {
        return facts;
    }
    for (int i = 0; i < HOOK_COUNT; i++) {
        Py_XDECREF(facts->hooks[i]);
    }
    free(facts);
    return earlier;
}

static inline const pytorch_facts *get_facts(PyObject *tensor) {
    const pytorch_facts *facts = atomic_load_explicit(&known_facts, memory_order_acquire);
    return facts != NULL ? facts : learn_facts(tensor);
}

/* Whether the tensor is known to have none of these dispatch keys. */
static inline bool lacks_keys(const pytorch_facts *facts, PyObject *tensor, uint64_t keys) {
    if (keys == 0) {
        return false;
    }
    const char *implementation = *(char **)((char *)tensor + facts->implementation_offset);
    return (*(const uint64_t *)(implementation + facts->keys_offset) & keys) == 0;
}

/* Consumes an answer, and gives its truth, or -1. */
static inline int truth_of(PyObject *answer) {
    int truth = answer == Py_False ? 0 : answer != NULL ? PyObject_IsTrue(answer) : -1;
    Py_XDECREF(answer);
    return truth;
}

static inline int ask(PyObject *function) {
    bool is_plain =
        PyCFunction_CheckExact(function) && PyCFunction_GET_FLAGS(function) == METH_NOARGS;
    return truth_of(is_plain
                        ? PyCFunction_GET_FUNCTION(function)(PyCFunction_GET_SELF(function), NULL)
                        : PyObject_CallNoArgs(function));
}

static int learn_state(PyObject *const *hooks, pytorch_state *state) {
    int is_watched = 0;
    for (int i = IS_JIT_TRACING; is_watched == 0 && i <= COUNT_FUNCTION_MODES; i++) {
        is_watched = ask(hooks[i]);
    }
    if (is_watched < 0 ||
        (is_watched && truth_of(call_python("tenon._pytorch", "refuse_tracers", NULL)) < 0)) {
        return -1;
    }
    int tracks_gradients = state->outlasts_call ? 1 : ask(hooks[IS_GRAD_ENABLED]);
    PyObject *level = tracks_gradients < 0
                          ? NULL
                          : PyObject_GetItem(hooks[FORWARD_AD_STATE], hooks[DUAL_LEVEL_KEY]);
    if (level == NULL) {
        return -1;
    }
    state->has_duals = PyLong_CheckExact(level) && PyLong_AsLong(level) >= 0;
    state->ignores_gradients = !tracks_gradients;
    state->is_known = true;
    Py_DECREF(level);
    return 0;
}

static inline Py_ALWAYS_INLINE int refuse_hazard(PyObject *object, hazard which) {
    static const char *const messages[HAZARD_COUNT] = {
        [REQUIRES_GRAD] = "requires grad, which Tenon does not track; pass tensor.detach()",
        [IS_NEG] = "has a pending negation; pass tensor.resolve_neg()",
        [IS_CONJ] = "has a pending conjugation; pass tensor.resolve_conj()",
    };
    const question *how = &facts_of(object)->questions[which];
    if (how->attribute == NULL) {
        return 0;
    }
    PyObject *answer = NULL;
    if (which == REQUIRES_GRAD) {
        answer = how->get != NULL ? how->get(object, how->closure)
                                  : PyObject_GetAttrString(object, how->attribute);
    } else {
        answer = how->method != NULL ? how->method(object, NULL)
                                     : PyObject_CallMethod(object, how->attribute, NULL);
    }
    int is_set = truth_of(answer);
    if (is_set > 0) {
        PyErr_Format(PyExc_BufferError, "the tensor %s", messages[which]);
    }
    return is_set == 0 ? 0 : -1;
}

static int storage_offset(PyObject *tensor, int64_t *out) {
    PyObject *offset = PyObject_CallMethod(tensor, "storage_offset", NULL);
    int result = offset != NULL ? parse_integer(offset, "storage_offset()", out) : -1;
    Py_XDECREF(offset);
    return result;
}

/* A storage without memory is at address 0, and PyTorch adds a slice's offset to that. */
static Py_NO_INLINE int refuse_empty_storage(PyObject *tensor, const DLTensor *view) {
    int64_t offset = 0;
    if (storage_offset(tensor, &offset) < 0) {
        return -1;
    }
    uint64_t bytes = (uint64_t)offset * view->dtype.bits * view->dtype.lanes / 8;
    if ((uintptr_t)view->data == bytes && element_count(view) > 0) {
        PyErr_SetString(PyExc_BufferError, "the tensor has no memory: it is functional, a lazy "
                                           "zero, or its storage has been freed");
        return -1;
    }
    return 0;
}

/* Asking for the offset costs a tenth of a small op. No offset is this large, and the addresses of
 * most processes are larger. */
#define LARGEST_OFFSET ((uintptr_t)1 << 46)

static int refuse_signs(PyObject *object, DLDataType dtype) {
    if (refuse_hazard(object, IS_NEG) < 0) {
        return -1;
    }
    return dtype.code == kDLComplex ? refuse_hazard(object, IS_CONJ) : 0;
}

int admit_tensor(PyObject *object, const DLTensor *view, pytorch_state *state) {
    if (!is_pytorch(object)) {
        return refuse_hazard(object, REQUIRES_GRAD) < 0 ? -1 : refuse_signs(object, view->dtype);
    }
    const pytorch_facts *facts = get_facts(object);
    if (facts == NULL || (!state->is_known && learn_state(facts->hooks, state) < 0) ||
        ((uintptr_t)view->data < LARGEST_OFFSET && refuse_empty_storage(object, view) < 0) ||
        (state->has_duals && truth_of(call_python("tenon._pytorch", "refuse_dual", object)) < 0) ||
        (!state->ignores_gradients && refuse_hazard(object, REQUIRES_GRAD) < 0)) {
        return -1;
    }
    return lacks_keys(facts, object, facts->sign_keys) ? 0 : refuse_signs(object, view->dtype);
}

void explain_pytorch_failure(void) {
    if (!PyErr_ExceptionMatches(PyExc_RuntimeError)) {
        return;
    }
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    PyObject *text = PyObject_Str(value);
    /* A stack trace of C++ follows the first line. */
    PyObject *parts = text != NULL ? PyObject_CallMethod(text, "partition", "s", "\n") : NULL;
    if (parts != NULL) {
        PyErr_Format(PyExc_BufferError,
                     "the tensor is not plain memory, as one that is sparse, quantized, meta or "
                     "under torch.func is not. PyTorch says: %U",
                     PyTuple_GET_ITEM(parts, 0));
    }
    Py_XDECREF(parts);
    Py_XDECREF(text);
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(traceback);
}

int move_version(PyObject *tensor) {
    const pytorch_facts *facts = get_facts(tensor);
    if (facts == NULL || lacks_keys(facts, tensor, facts->version_key)) {
        return facts == NULL ? -1 : 0;
    }
    PyObject *tensors = PyTuple_Pack(1, tensor);
    PyObject *done =
        tensors != NULL ? PyObject_CallOneArg(facts->hooks[INCREMENT_VERSIONS], tensors) : NULL;
    Py_XDECREF(tensors);
    Py_XDECREF(done);
    return done != NULL ? 0 : -1;
}

int record_use(PyObject *tensor, tenon_tensor *handle, const DLPackExchangeAPI *table) {
    DLDevice device = tenon_dltensor(handle)->device;
    const pytorch_facts *facts = get_facts(tensor);
    void *stream = NULL;
    if (facts == NULL || current_stream(table, device, &stream) < 0) {
        return -1;
    }
    int is_recorded =
        truth_of(PyObject_CallFunction(facts->hooks[RECORD_USE], "OiK", tensor, device.device_id,
                                       (unsigned long long)(uintptr_t)stream));
    if (is_recorded > 0) {
        tenon_set_owner_stream(handle, stream);
    }
    return is_recorded < 0 ? -1 : 0;
}

PyObject *pytorch_view(PyObject *tensor, const DLTensor *whole, const DLTensor *view) {
    int64_t offset = 0;
    if (storage_offset(tensor, &offset) < 0) {
        return NULL;
    }
    if (element_count(view) > 0) {
        int64_t bytes = (char *)view->data - (char *)whole->data;
        offset += bytes * 8 / ((int64_t)view->dtype.bits * view->dtype.lanes);
    }
    return PyObject_CallMethod(tensor, "as_strided", "NNL",
                               integers_to_tuple(view->ndim, view->shape),
                               integers_to_tuple(view->ndim, view->strides), (long long)offset);
}
