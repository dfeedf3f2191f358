#include "formats/array.h"

#include <inttypes.h>

/* Sizes of 0 are left out of the check, so that the strides cannot overflow either. */
tenon_status io_array_count_bytes(io_array *array) {
    bool is_packed = array->dtype.bits < 8;
    int64_t units = is_packed ? array->dtype.bits : array->dtype.bits / 8;
    bool empty = false;
    for (int32_t i = 0; i < array->ndim; i++) {
        if (array->shape[i] == 0) {
            empty = true;
        } else if (__builtin_mul_overflow(units, array->shape[i], &units)) {
            return REFUSE("its shape is too large: the size in bytes overflows 64 bits");
        }
    }
    if (is_packed && !empty && units % 8 != 0) {
        return REFUSE("its elements have %" PRId64 " bits, which are not whole bytes", units);
    }
    array->data_bytes = empty ? 0 : is_packed ? units / 8 : units;
    return TENON_OK;
}

void io_array_strides(const io_array *array, int64_t strides[TENON_MAX_RANK]) {
    int64_t stride = 1;
    for (int32_t i = 0; i < array->ndim; i++) {
        int32_t axis = array->fortran_order ? i : array->ndim - 1 - i;
        strides[axis] = stride;
        stride *= array->shape[axis] > 0 ? array->shape[axis] : 1;
    }
}

tenon_status io_array_describe(const DLTensor *view, io_array *out) {
    *out = (io_array){.dtype = view->dtype, .ndim = view->ndim};
    for (int32_t i = 0; i < view->ndim; i++) {
        out->shape[i] = view->shape[i];
    }
    return io_array_count_bytes(out);
}
