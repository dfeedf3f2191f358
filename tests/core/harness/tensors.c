/* Making and reading small tensors with none of the ops under test. */
#include "harness.h"

bool same_dtype(DLDataType a, DLDataType b) {
    return a.code == b.code && a.bits == b.bits && a.lanes == b.lanes;
}

static int64_t product(int32_t ndim, const int64_t *shape) {
    int64_t count = 1;
    for (int32_t axis = 0; axis < ndim; axis++) {
        count *= shape[axis];
    }
    return count;
}

int64_t element_count(const tenon_tensor *tensor) {
    return product(tenon_dltensor(tensor)->ndim, tenon_dltensor(tensor)->shape);
}

/* A complex number is given, and read, by its real part. */
static void store(void *address, DLDataType dtype, double value) {
    if (same_dtype(dtype, F32) || same_dtype(dtype, C64)) {
        *(float *)address = (float)value;
    } else if (same_dtype(dtype, F64) || same_dtype(dtype, C128)) {
        *(double *)address = value;
    } else if (same_dtype(dtype, BOOL)) {
        *(uint8_t *)address = value != 0;
    } else if (dtype.code == kDLInt || dtype.code == kDLUInt) {
        int64_t number = (int64_t)value;
        memcpy(address, &number, dtype.bits / 8U); /* both architectures are little-endian */
    }
}

double value_at(const tenon_tensor *tensor, int64_t position) {
    DLDataType dtype = tenon_dltensor(tensor)->dtype;
    const void *address = address_at(tensor, position);
    if (same_dtype(dtype, F32) || same_dtype(dtype, C64)) {
        return *(const float *)address;
    }
    if (same_dtype(dtype, F64) || same_dtype(dtype, C128)) {
        return *(const double *)address;
    }
    EXPECT(dtype.code == kDLInt || dtype.code == kDLUInt || dtype.code == kDLBool);
    uint64_t bits = 0;
    memcpy(&bits, address, dtype.bits / 8U);
    int unused = 64 - dtype.bits;
    return dtype.code == kDLInt ? (double)((int64_t)(bits << unused) >> unused) : (double)bits;
}

static tenon_tensor *filled(DLDataType dtype, int32_t ndim, const int64_t *shape,
                            const double *values) {
    int64_t count = product(ndim, shape);
    int64_t size = (dtype.bits * dtype.lanes + 7) / 8;
    char *data = calloc((size_t)(count > 0 ? count : 1), (size_t)size);
    EXPECT(data != NULL);
    for (int64_t i = 0; i < count; i++) {
        store(data + i * size, dtype, values ? values[i] : (double)i);
    }
    DLTensor view = {data, CPU, ndim, dtype, (int64_t *)shape, NULL, 0};
    return RESULT(tenon_wrap, &view, 0, ((tenon_hold){free, data}));
}

tenon_tensor *iota(DLDataType dtype, int32_t ndim, const int64_t *shape) {
    return filled(dtype, ndim, shape, NULL);
}

tenon_tensor *vector_of(DLDataType dtype, int32_t count, const double *values) {
    return filled(dtype, SHAPE(count), values);
}

void *address_at(const tenon_tensor *tensor, int64_t position) {
    const DLTensor *view = tenon_dltensor(tensor);
    int64_t offset = 0;
    for (int32_t axis = view->ndim - 1; axis >= 0; axis--) {
        offset += position % view->shape[axis] * view->strides[axis];
        position /= view->shape[axis];
    }
    return (char *)view->data + view->byte_offset + offset * (view->dtype.bits / 8);
}

void expect_values(const char *file, int line, const tenon_tensor *tensor, int32_t count,
                   const double *values) {
    const DLTensor *view = tenon_dltensor(tensor);
    expect_equal(file, line, "the number of elements", element_count(tensor), count);
    if (view->device.device_type != kDLCPU) {
        tenon_tensor *copy = iota(view->dtype, view->ndim, view->shape);
        ASSERT_OK(tenon_to_host(tensor, tenon_dltensor(copy)));
        tensor = copy;
    }
    for (int32_t i = 0; i < count; i++) {
        if (value_at(tensor, i) != values[i]) {
            fail_at(file, line, "element %d is %.17g, not %.17g", i, value_at(tensor, i),
                    values[i]);
        }
    }
}

void expect_sizes(const char *file, int line, const tenon_tensor *tensor, bool strides,
                  int32_t ndim, const int64_t *sizes) {
    const DLTensor *view = tenon_dltensor(tensor);
    expect_equal(file, line, "the rank", view->ndim, ndim);
    for (int32_t axis = 0; axis < ndim; axis++) {
        expect_equal(file, line, strides ? "a stride" : "a size",
                     (strides ? view->strides : view->shape)[axis], sizes[axis]);
    }
}
