/* Python's buffer protocol, in both directions. */
#include "buffer.h"
#include "pytorch.h"
#include "tensor/hold.h"
#include "tensor/loans.h"

_Static_assert(sizeof(Py_ssize_t) == sizeof(int64_t) && sizeof(long) == sizeof(int64_t),
               "Tenon runs on 64-bit Linux");

/* An export takes the first match. An import may come with standard sizes, where "l" is 32 bits. */
static const struct {
    const char *format;
    uint8_t code;
    uint8_t bits;
} formats[] = {
    {"?", kDLBool, 8},      {"b", kDLInt, 8},        {"h", kDLInt, 16},     {"i", kDLInt, 32},
    {"l", kDLInt, 64},      {"B", kDLUInt, 8},       {"H", kDLUInt, 16},    {"I", kDLUInt, 32},
    {"L", kDLUInt, 64},     {"e", kDLFloat, 16},     {"f", kDLFloat, 32},   {"d", kDLFloat, 64},
    {"Zf", kDLComplex, 64}, {"Zd", kDLComplex, 128}, {"F", kDLComplex, 64}, {"D", kDLComplex, 128},
    {"q", kDLInt, 64},      {"n", kDLInt, 64},       {"l", kDLInt, 32},     {"Q", kDLUInt, 64},
    {"N", kDLUInt, 64},     {"L", kDLUInt, 32},      {"c", kDLUInt, 8},
};
enum { FORMAT_COUNT = sizeof formats / sizeof formats[0] };

#define OWN_BYTE_ORDER "@=<"
#define OTHER_BYTE_ORDER ">!"

static int dtype_of_buffer(const Py_buffer *buffer, const char *orders, DLDataType *out) {
    const char *format = buffer->format != NULL ? buffer->format : "B";
    const char *letters = format + strspn(format, orders);
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (strcmp(letters, formats[i].format) == 0 && buffer->itemsize == formats[i].bits / 8) {
            *out = (DLDataType){formats[i].code, formats[i].bits, 1};
            return 0;
        }
    }
    PyErr_Format(PyExc_BufferError,
                 "a buffer of format \"%s\" is no tensor: Tenon takes numbers in the machine's "
                 "byte order, to which tenon.asarray() converts",
                 format);
    return -1;
}

static int describe_buffer(const Py_buffer *buffer, DLTensor *view) {
    if (buffer->ndim > TENON_MAX_RANK) {
        PyErr_Format(PyExc_BufferError, "the buffer has %d dimensions; the most is %d",
                     buffer->ndim, TENON_MAX_RANK);
        return -1;
    }
    if (dtype_of_buffer(buffer, OWN_BYTE_ORDER, &view->dtype) < 0) {
        return -1;
    }
    view->data = buffer->buf;
    view->ndim = buffer->ndim;
    view->shape = buffer->shape;
    if (buffer->strides == NULL) {
        view->strides = NULL;
        return 0;
    }
    for (int axis = 0; axis < buffer->ndim; axis++) {
        if (buffer->shape[axis] > 1 && buffer->strides[axis] % buffer->itemsize != 0) {
            PyErr_Format(PyExc_BufferError,
                         "the buffer's stride of %zd bytes is no multiple of its item size, %zd; "
                         "pass a copy",
                         buffer->strides[axis], buffer->itemsize);
            return -1;
        }
        view->strides[axis] = buffer->strides[axis] / buffer->itemsize;
    }
    return 0;
}

tenon_tensor *import_buffer(PyObject *object) {
    Py_buffer *buffer = malloc(sizeof *buffer);
    if (buffer == NULL) {
        PyErr_NoMemory();
        return NULL;
    }
    if (PyObject_GetBuffer(object, buffer, PyBUF_RECORDS_RO) == 0) {
        int64_t strides[TENON_MAX_RANK];
        DLTensor view = {.device = {kDLCPU, 0}, .strides = strides};
        if (describe_buffer(buffer, &view) == 0) {
            return hold_buffer(&view, buffer);
        }
        PyBuffer_Release(buffer);
    }
    free(buffer);
    return NULL;
}

static void reverse_each(unsigned char *bytes, Py_ssize_t length, Py_ssize_t size) {
    for (unsigned char *number = bytes; number < bytes + length; number += size) {
        for (Py_ssize_t low = 0, high = size - 1; low < high; low++, high--) {
            unsigned char byte = number[low];
            number[low] = number[high];
            number[high] = byte;
        }
    }
}

static int copy_elements(const Py_buffer *buffer, const DLTensor *target) {
    if (buffer->len == 0) {
        return 0;
    }
    if (PyBuffer_ToContiguous(target->data, buffer, buffer->len, 'C') < 0) {
        return -1;
    }
    if (buffer->format != NULL && strspn(buffer->format, OTHER_BYTE_ORDER) > 0) {
        Py_ssize_t parts = target->dtype.code == kDLComplex ? 2 : 1;
        reverse_each(target->data, buffer->len, buffer->itemsize / parts);
    }
    return 0;
}

tenon_tensor *copy_buffer(PyObject *object) {
    Py_buffer buffer;
    if (PyObject_GetBuffer(object, &buffer, PyBUF_FULL_RO) < 0) {
        return NULL;
    }
    DLDataType dtype;
    tenon_tensor *tensor = NULL;
    if (dtype_of_buffer(&buffer, OWN_BYTE_ORDER OTHER_BYTE_ORDER, &dtype) == 0 &&
        check_status(
            tenon_empty((DLDevice){kDLCPU, 0}, dtype, buffer.ndim, buffer.shape, &tensor)) == 0 &&
        copy_elements(&buffer, tenon_dltensor(tensor)) < 0) {
        tenon_release(tensor);
        tensor = NULL;
    }
    PyBuffer_Release(&buffer);
    return tensor;
}

static const char *format_of(const DLTensor *view) {
    char name[TENON_NAME_SIZE];
    if (!on_host(view->device)) {
        PyErr_Format(PyExc_BufferError, "the tensor is on %s; move it with .to(\"cpu\") first",
                     tenon_device_name(view->device, name));
        return NULL;
    }
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (same_dtype(view->dtype, (DLDataType){formats[i].code, formats[i].bits, 1})) {
            return formats[i].format;
        }
    }
    PyErr_Format(PyExc_BufferError,
                 "the buffer protocol and NumPy have no %s; use tenon.cast(), or .view() for the "
                 "bits",
                 tenon_dtype_name(view->dtype, name));
    return NULL;
}

static bool asks_for(int flags, int request) {
    return (flags & request) == request;
}

/* The order that the consumer counts on, or 0 for any strides. */
static char required_order(int flags) {
    if (asks_for(flags, PyBUF_C_CONTIGUOUS) || !asks_for(flags, PyBUF_STRIDES)) {
        return 'C';
    }
    if (asks_for(flags, PyBUF_F_CONTIGUOUS)) {
        return 'F';
    }
    return asks_for(flags, PyBUF_ANY_CONTIGUOUS) ? 'A' : 0;
}

/* A buffer must not hold a tensor's PyTorch source, which may hold the buffer before it. */
static PyObject *exporter_of(PyObject *self) {
    bool has_source = ((tensor_object *)self)->source != NULL;
    return has_source ? tensor_from_handle(tenon_retain(handle_of(self))) : Py_NewRef(self);
}

/* What an exported buffer owns. */
typedef struct {
    void *loan;
    Py_ssize_t strides[];
} buffer_state;

static int get_buffer(PyObject *self, Py_buffer *buffer, int flags) {
    static char no_elements;
    const DLTensor *view = view_of(self);
    buffer->obj = NULL;
    const char *format = format_of(view);
    if (format == NULL || (!asks_for(flags, PyBUF_FORMAT) && refuse_pytorch_caller() < 0)) {
        return -1;
    }
    bool is_read_only = (tenon_flags(handle_of(self)) & DLPACK_FLAG_BITMASK_READ_ONLY) != 0;
    if (is_read_only && asks_for(flags, PyBUF_WRITABLE)) {
        PyErr_SetString(PyExc_BufferError, "the tensor is read-only");
        return -1;
    }
    buffer_state *state = PyMem_Malloc(sizeof *state + (size_t)view->ndim * sizeof(Py_ssize_t));
    if (state == NULL) {
        PyErr_NoMemory();
        return -1;
    }
    Py_ssize_t *strides = state->strides;
    size_t size = view->dtype.bits / 8;
    for (int32_t axis = 0; axis < view->ndim; axis++) {
        strides[axis] = (Py_ssize_t)((size_t)view->strides[axis] * size);
    }
    *buffer = (Py_buffer){
        .buf = view->data != NULL ? view->data : &no_elements,
        .len = element_count(view) * (Py_ssize_t)size,
        .itemsize = (Py_ssize_t)size,
        .readonly = is_read_only,
        .ndim = view->ndim,
        .format = asks_for(flags, PyBUF_FORMAT) ? (char *)format : NULL,
        .shape = view->ndim > 0 ? view->shape : NULL,
        .strides = view->ndim > 0 ? strides : NULL,
        .internal = state,
    };
    char order = required_order(flags);
    if (order != 0 && !PyBuffer_IsContiguous(buffer, order)) {
        PyMem_Free(state);
        PyErr_SetString(PyExc_BufferError,
                        "the tensor is not contiguous in the order asked for; use tenon.copy()");
        return -1;
    }
    PyObject *exporter = exporter_of(self);
    state->loan = exporter != NULL ? open_loan(self) : NULL;
    if (state->loan == NULL) {
        Py_XDECREF(exporter);
        PyMem_Free(state);
        return -1;
    }
    if (!asks_for(flags, PyBUF_STRIDES)) {
        buffer->strides = NULL;
    }
    if (!asks_for(flags, PyBUF_ND)) {
        buffer->ndim = 1;
        buffer->shape = NULL;
    }
    buffer->obj = exporter;
    return 0;
}

static void release_buffer(PyObject *Py_UNUSED(self), Py_buffer *buffer) {
    close_loan(((buffer_state *)buffer->internal)->loan);
    PyMem_Free(buffer->internal);
}

PyBufferProcs tensor_as_buffer = {get_buffer, release_buffer};

/* A caller that asks for the tensor's own dtype has it, even if it is one of ml_dtypes. */
static PyObject *memory_for_numpy(PyObject *self, PyObject *dtype) {
    DLDataType own = view_of(self)->dtype;
    DLDataType wanted;
    bool is_beyond_numpy = own.code == kDLBfloat || own.code > kDLBool;
    if (!is_beyond_numpy || dtype == Py_None || parse_dtype(dtype, &wanted) < 0 ||
        !same_dtype(wanted, own)) {
        PyErr_Clear();
        return PyMemoryView_FromObject(self);
    }
    PyObject *bits = PyObject_CallMethod(self, "view", "s", own.bits == 16 ? "uint16" : "uint8");
    PyObject *array = bits != NULL ? PyObject_CallMethod(bits, "__array__", NULL) : NULL;
    PyObject *typed = array != NULL ? PyObject_CallMethod(array, "view", "(O)", dtype) : NULL;
    Py_XDECREF(array);
    Py_XDECREF(bits);
    return typed;
}

/* NumPy drops the error of a refused buffer, and would then make an array of objects. It calls this
 * first, which raises that error again. */
PyObject *tensor_array(PyObject *self, PyObject *args, PyObject *keywords) {
    static char *names[] = {"dtype", "copy", NULL};
    PyObject *dtype = Py_None, *copy = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|OO:__array__", names, &dtype, &copy)) {
        return NULL;
    }
    PyObject *memory = memory_for_numpy(self, dtype);
    PyObject *numpy = memory != NULL ? PyImport_ImportModule("numpy") : NULL;
    PyObject *convert = numpy != NULL ? PyObject_GetAttrString(numpy, "asarray") : NULL;
    PyObject *options = convert != NULL ? Py_BuildValue("{sO}", "dtype", dtype) : NULL;
    PyObject *array = NULL;
    if (options != NULL && (copy == Py_None || PyDict_SetItemString(options, "copy", copy) == 0)) {
        array = PyObject_VectorcallDict(convert, &memory, 1, options);
    }
    Py_XDECREF(options);
    Py_XDECREF(convert);
    Py_XDECREF(numpy);
    Py_XDECREF(memory);
    return array;
}
