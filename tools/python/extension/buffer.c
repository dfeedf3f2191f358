/* Python's buffer protocol, in both directions. */
#include "binding.h"
#include "foreign.h"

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

static int dtype_of_buffer(const Py_buffer *buffer, DLDataType *out) {
    const char *format = buffer->format != NULL ? buffer->format : "B";
    const char *letters = format + strspn(format, "@=<");
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (strcmp(letters, formats[i].format) == 0 && buffer->itemsize == formats[i].bits / 8) {
            *out = (DLDataType){formats[i].code, formats[i].bits, 1};
            return 0;
        }
    }
    PyErr_Format(PyExc_BufferError,
                 "a buffer of format \"%s\" is no tensor: Tenon takes numbers in the machine's "
                 "byte order",
                 format);
    return -1;
}

static int describe_buffer(const Py_buffer *buffer, DLTensor *view) {
    if (buffer->ndim > TENON_MAX_RANK) {
        PyErr_Format(PyExc_BufferError, "the buffer has %d dimensions; the most is %d",
                     buffer->ndim, TENON_MAX_RANK);
        return -1;
    }
    if (dtype_of_buffer(buffer, &view->dtype) < 0) {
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

static int get_buffer(PyObject *self, Py_buffer *buffer, int flags) {
    static char no_elements;
    const DLTensor *view = view_of(self);
    buffer->obj = NULL;
    const char *format = format_of(view);
    if (format == NULL) {
        return -1;
    }
    bool is_read_only = (tenon_flags(handle_of(self)) & DLPACK_FLAG_BITMASK_READ_ONLY) != 0;
    if (is_read_only && asks_for(flags, PyBUF_WRITABLE)) {
        PyErr_SetString(PyExc_BufferError, "the tensor is read-only");
        return -1;
    }
    Py_ssize_t *strides = PyMem_New(Py_ssize_t, view->ndim);
    if (strides == NULL) {
        PyErr_NoMemory();
        return -1;
    }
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
        .internal = strides,
    };
    char order = required_order(flags);
    if (order != 0 && !PyBuffer_IsContiguous(buffer, order)) {
        PyMem_Free(strides);
        PyErr_SetString(PyExc_BufferError,
                        "the tensor is not contiguous in the order asked for; use tenon.copy()");
        return -1;
    }
    if (!asks_for(flags, PyBUF_STRIDES)) {
        buffer->strides = NULL;
    }
    if (!asks_for(flags, PyBUF_ND)) {
        buffer->ndim = 1;
        buffer->shape = NULL;
    }
    buffer->obj = Py_NewRef(self);
    return 0;
}

static void release_buffer(PyObject *Py_UNUSED(self), Py_buffer *buffer) {
    PyMem_Free(buffer->internal);
}

PyBufferProcs tensor_as_buffer = {get_buffer, release_buffer};

/* NumPy drops the error of a refused buffer, and would then make an array of objects. It calls this
 * first, which raises that error again. */
PyObject *tensor_array(PyObject *self, PyObject *args, PyObject *keywords) {
    static char *names[] = {"dtype", "copy", NULL};
    PyObject *dtype = Py_None, *copy = Py_None;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "|OO:__array__", names, &dtype, &copy)) {
        return NULL;
    }
    PyObject *memory = PyMemoryView_FromObject(self);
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
