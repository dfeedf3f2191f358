/* pad. Callers list the axes from the last one backwards, and kernels get all, in their order. */
#include "support.h"

/* `ends` has room for two values for each axis of x. */
static void read_ends(const DLTensor *x, tenon_ints padding, int64_t *ends) {
    for (int32_t i = 0; i < 2 * x->ndim; i++) {
        int32_t given = 2 * (x->ndim - 1 - i / 2) + i % 2;
        ends[i] = given < padding.count ? padding.values[given] : 0;
    }
}

/* The most that a mode can add to one end of `size` entries. */
static int64_t reach_of(const char *mode, int64_t size) {
    if (strcmp(mode, "constant") == 0) {
        return INT64_MAX;
    }
    return size == 0                       ? 0
           : strcmp(mode, "reflect") == 0  ? size - 1
           : strcmp(mode, "circular") == 0 ? size
                                           : INT64_MAX;
}

static tenon_status pad_axis(const DLTensor *x, int32_t axis, const int64_t *ends, const char *mode,
                             int64_t *size) {
    int64_t left = x->shape[axis];
    for (int32_t end = 0; end < 2 && left >= 0; end++) {
        left += ends[end] < 0 ? ends[end] : 0;
    }
    if (left < 0) {
        return REFUSE("the padding %s crops more than axis %d of the shape %s has",
                      shape_of(2, ends).text, axis, SHAPE_OF(x));
    }
    *size = left;
    for (int32_t end = 0; end < 2; end++) {
        if (ends[end] > reach_of(mode, left)) {
            return REFUSE("the padding is %s along axis %d of the shape %s, where the mode %s can "
                          "add at most %" PRId64,
                          shape_of(2, ends).text, axis, SHAPE_OF(x), mode, reach_of(mode, left));
        }
        if (ends[end] > 0 && __builtin_add_overflow(*size, ends[end], size)) {
            return REFUSE("the size of axis %d overflows 64 bits", axis);
        }
    }
    return TENON_OK;
}

tenon_status infer_pad(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                       const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count;
    const DLTensor *x = inputs[0];
    tenon_ints padding = list_attr(attrs, "padding");
    if (padding.count % 2 || padding.count > 2 * x->ndim) {
        return REFUSE("padding has %d value%s, and needs two for each padded axis of the shape %s",
                      padding.count, padding.count == 1 ? "" : "s", SHAPE_OF(x));
    }
    if (check_choice(attrs, "mode", "constant, reflect, replicate, circular") != TENON_OK) {
        return TENON_INVALID;
    }
    const char *mode = text_attr(attrs, "mode", "");
    double value = 0;
    op_host->attr_float(attrs, "value", &value);
    if (value != 0 && strcmp(mode, "constant") != 0) {
        return REFUSE("the mode %s takes no value", mode);
    }
    int64_t ends[2 * TENON_MAX_RANK];
    read_ends(x, padding, ends);
    make_like(results, x);
    for (int32_t axis = 0; axis < x->ndim; axis++) {
        if (pad_axis(x, axis, ends + 2 * (size_t)axis, mode, &results->shape[axis]) != TENON_OK) {
            return TENON_INVALID;
        }
    }
    return TENON_OK;
}

tenon_status arrange_pad(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *x = args->inputs[0];
    int64_t ends[2 * TENON_MAX_RANK];
    read_ends(x, list_attr(args->attrs, "padding"), ends);
    /* Zeros suit any dtype, and a double would round an integer of 64 bits. */
    _Alignas(16) int64_t element[2] = {0};
    DLTensor value = {element, {kDLCPU, 0}, 0, x->dtype, element, element, 0};
    double real = 0;
    bool is_given = op_host->attr_float(args->attrs, "value", &real);
    bool is_wide =
        x->dtype.bits == 64 && (x->dtype.code == kDLInt || (x->dtype.code == kDLUInt && real >= 0));
    tenon_tensor *converted = NULL;
    tenon_status status = is_given && !(is_wide && op_host->attr_int(args->attrs, "value", element))
                              ? op_host->scalar(x->dtype, real, &converted)
                              : TENON_OK;
    if (status != TENON_OK) {
        return status == TENON_NO_MEMORY
                   ? status
                   : REFUSE("pad: the value is %.17g, which the dtype %s cannot hold", real,
                            DTYPE_OF(x));
    }
    tenon_kernel_args own = *args;
    own.inputs = (const DLTensor *[]){x, converted ? op_host->dltensor(converted) : &value};
    own.input_count = 2;
    status = op_host->pass_on(&own, ATTRS(LIST_ATTR("padding", 2 * x->ndim, ends)));
    op_host->release(converted);
    return status;
}
