/* linear, and the quantised weights that it reads. */
#include "support.h"

static tenon_status check_format(int64_t bits, int64_t group) {
    if (bits != 8 && bits != 4) {
        return REFUSE("bits is %" PRId64 ", and must be 8 or 4", bits);
    }
    return group >= 1 && group <= INT32_MAX
               ? TENON_OK
               : REFUSE("group is %" PRId64 ", and must be 1 to %d", group, INT32_MAX);
}

/* 0 for a dtype that holds no quantised values. */
static int64_t bits_of(const DLTensor *q) {
    return !is_byte(q->dtype) ? 0 : q->dtype.code == kDLInt ? 8 : 4;
}

static tenon_status check_storage(const char *name, const DLTensor *q, int64_t bits) {
    return bits_of(q) == bits ? TENON_OK
                              : REFUSE("%s has the dtype %s, and bits is %" PRId64
                                       "; 8 bits are stored as int8, and 4 bits as uint8",
                                       name, DTYPE_OF(q), bits);
}

/* Whether `input` has the shape of `q`, but for `count` entries along the last axis. */
static bool has_rows_of(const DLTensor *input, const DLTensor *q, int64_t count) {
    bool fits = input->ndim == q->ndim && last_size(input) == count;
    for (int32_t axis = 0; fits && axis < q->ndim - 1; axis++) {
        fits = input->shape[axis] == q->shape[axis];
    }
    return fits;
}

/* A row of `q` holds `length` values. */
static tenon_status check_scales(const DLTensor *q, const DLTensor *scales, const DLTensor *zeros,
                                 int64_t length, int64_t group) {
    int64_t count = parts_of(length, group);
    if (!has_rows_of(scales, q, count)) {
        tenon_result needed = {.ndim = 0};
        add_sizes(&needed, q->shape, q->ndim - 1);
        add_sizes(&needed, &count, 1);
        return REFUSE("the scales have the shape %s, and rows of %" PRId64
                      " values with a group of %" PRId64 " need %s",
                      SHAPE_OF(scales), length, group, SHAPE_OF(&needed));
    }
    if (zeros && (!has_rows_of(zeros, q, count) || !is_same_dtype(zeros->dtype, scales->dtype))) {
        return REFUSE("the zeros are %s %s, and must be like the scales, %s %s", DTYPE_OF(zeros),
                      SHAPE_OF(zeros), DTYPE_OF(scales), SHAPE_OF(scales));
    }
    return check_float("the tensor of scales", scales);
}

static tenon_status check_weight(const DLTensor *const *inputs, const tenon_attrs *attrs) {
    const DLTensor *x = inputs[0];
    const DLTensor *weight = inputs[1];
    const DLTensor *scales = inputs[3];
    int64_t bits = bits_of(weight);
    op_host->attr_int(attrs, "bits", &bits);
    int64_t group = integer_attr(attrs, "group");
    if (check_format(bits ? bits : 8, group) || check_storage("the weight", weight, bits)) {
        return TENON_INVALID;
    }
    int64_t stored = bits == 4 ? parts_of(last_size(x), 2) : last_size(x);
    if (weight->ndim != 2 || weight->shape[1] != stored) {
        return REFUSE("the weight has the shape %s, and x of %s needs (n, %" PRId64 ")%s",
                      SHAPE_OF(weight), SHAPE_OF(x), stored, bits == 4 ? " at 4 bits" : "");
    }
    if (bits) {
        return scales ? check_scales(weight, scales, inputs[4], last_size(x), group)
                      : REFUSE("a weight of %s is quantised, and needs scales", DTYPE_OF(weight));
    }
    return scales || inputs[4] ? REFUSE("a weight of %s is not quantised, and takes no scales or "
                                        "zeros",
                                        DTYPE_OF(weight))
                               : check_float("a weight that is neither int8 nor uint8", weight);
}

tenon_status infer_linear(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                          const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count;
    const DLTensor *x = inputs[0];
    const DLTensor *weight = inputs[1];
    if (check_has_axis("x", x) || check_weight(inputs, attrs) ||
        check_vector("the bias", inputs[2], weight->shape[0], "a weight", weight) ||
        check_float("the bias", inputs[2]) || check_activation(attrs) || check_precision(attrs)) {
        return TENON_INVALID;
    }
    make_like(results, x);
    results->shape[x->ndim - 1] = weight->shape[0];
    return TENON_OK;
}

/* Whether a step along the layout's last axis passes over the whole of `axis`. */
static bool continues_in(const tenon_layout *layout, const DLTensor *from, int32_t axis) {
    int64_t span;
    return layout->dl.ndim &&
           !__builtin_mul_overflow(from->shape[axis], from->strides[axis], &span) &&
           layout->strides[layout->dl.ndim - 1] == span;
}

static void add_or_merge(tenon_layout *layout, const DLTensor *from, int32_t axis, bool merges) {
    layout->dl.ndim -= merges;
    tenon_layout_add(layout, from->shape[axis] * (merges ? layout->shape[layout->dl.ndim] : 1),
                     from->strides[axis]);
}

static void end_with_row(tenon_layout *layout, const DLTensor *from) {
    if (!layout->dl.ndim) {
        tenon_layout_add(layout, 1, last_size(from));
    }
    add_or_merge(layout, from, from->ndim - 1, false);
}

tenon_status arrange_linear(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *const *inputs = args->inputs;
    const DLTensor *x = inputs[0];
    const DLTensor *dst = args->outputs[0];
    tenon_layout rows;
    tenon_layout products;
    tenon_layout_start(&rows, x);
    tenon_layout_start(&products, dst);
    for (int32_t axis = 0; axis < x->ndim - 1; axis++) {
        if (x->shape[axis] > 1) {
            bool merges = continues_in(&rows, x, axis) && continues_in(&products, dst, axis);
            add_or_merge(&rows, x, axis, merges);
            add_or_merge(&products, dst, axis, merges);
        }
    }
    end_with_row(&rows, x);
    end_with_row(&products, dst);
    tenon_kernel_args own = *args;
    own.inputs = (const DLTensor *[]){&rows.dl, inputs[1], inputs[2], inputs[3], inputs[4]};
    own.outputs = (const DLTensor *[]){&products.dl};
    return op_host->pass_on(&own, ATTRS(INT_ATTR("bits", bits_of(inputs[1])),
                                        activation_attr(args->attrs), precision_attr(args->attrs)));
}

tenon_status infer_quantize(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                            const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count;
    const DLTensor *w = inputs[0];
    int64_t bits = integer_attr(attrs, "bits");
    int64_t group = integer_attr(attrs, "group");
    if (check_format(bits, group) || check_has_axis("w", w)) {
        return TENON_INVALID;
    }
    make_like(&results[0], w);
    make_like(&results[1], w);
    results[0].dtype = (DLDataType){bits == 8 ? kDLInt : kDLUInt, 8, 1};
    results[0].shape[w->ndim - 1] = parts_of(last_size(w), 8 / bits);
    results[1].shape[w->ndim - 1] = parts_of(last_size(w), group);
    return TENON_OK;
}

tenon_status infer_dequantize(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                              const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count;
    const DLTensor *q = inputs[0];
    int64_t bits = integer_attr(attrs, "bits");
    int64_t group = integer_attr(attrs, "group");
    DLTensor asked = {.dtype = float32};
    op_host->attr_dtype(attrs, "dtype", &asked.dtype);
    if (check_format(bits, group) || check_storage("q", q, bits) || check_has_axis("q", q) ||
        check_float("the result", &asked)) {
        return TENON_INVALID;
    }
    int64_t length;
    if (__builtin_mul_overflow(last_size(q), 8 / bits, &length)) {
        return REFUSE("the length of a row overflows 64 bits");
    }
    /* An odd row that ends with a group shows in its scales. */
    length -= bits == 4 && length && (length - 1) % group == 0 &&
              has_rows_of(inputs[1], q, (length - 1) / group);
    if (op_host->attr_int(attrs, "size", &length) &&
        (length < 0 || parts_of(length, 8 / bits) != last_size(q))) {
        return REFUSE("size is %" PRId64 ", which q of %s does not hold at %" PRId64 " bits",
                      length, SHAPE_OF(q), bits);
    }
    make_like(results, q);
    results->dtype = asked.dtype;
    results->shape[q->ndim - 1] = length;
    return check_scales(q, inputs[1], inputs[2], length, group);
}
