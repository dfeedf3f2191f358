/* How the elements of one tensor lie in a file. */
#ifndef IO_ARRAY_H
#define IO_ARRAY_H

#include "base/error.h"

typedef struct {
    DLDataType dtype;
    bool swapped; /* its byte order is not this machine's */
    bool fortran_order;
    int32_t ndim;
    int64_t shape[TENON_MAX_RANK];
    int64_t data_bytes;
} io_array;

/* Sets `data_bytes` from the dtype and the shape. */
tenon_status io_array_count_bytes(io_array *array);

/* The strides of its order. */
void io_array_strides(const io_array *array, int64_t strides[TENON_MAX_RANK]);

/* A tensor's dtype and shape, in row-major order. */
tenon_status io_array_describe(const DLTensor *view, io_array *out);

static inline bool io_same_dtype(DLDataType a, DLDataType b) {
    return a.code == b.code && a.bits == b.bits && a.lanes == b.lanes;
}

#endif
