/* Convolutions and pools. x is (batch, channels, spatial axes), and may lack the batch axis. */
#include "windows.h"

/* With `ends` 2, a value may be given for each end of each axis. An attribute that is not set
 * leaves `values` alone. The limit keeps every product of two within 64 bits. */
static tenon_status read_list(const tenon_attrs *attrs, const char *name, int32_t rank,
                              int32_t ends, int64_t least, int64_t *values) {
    tenon_ints list = list_attr(attrs, name);
    if (!list.values) {
        return TENON_OK;
    }
    if (list.count != 1 && list.count != rank && list.count != ends * rank) {
        return REFUSE("%s has %d values, and x has %d spatial ax%cs; give one, or one for each%s",
                      name, list.count, rank, rank == 1 ? 'i' : 'e',
                      ends == 2 ? ", or two for each" : "");
    }
    for (int32_t i = 0; i < ends * rank; i++) {
        values[i] = list.values[i * list.count / (ends * rank)];
        if (values[i] < least || values[i] > INT32_MAX) {
            return REFUSE("%s has the value %" PRId64 ", and each must be %" PRId64 " to %d", name,
                          values[i], least, INT32_MAX);
        }
    }
    return TENON_OK;
}

static tenon_status find_rank(const DLTensor *x, const DLTensor *weight, const tenon_attrs *attrs,
                              int32_t *rank) {
    int32_t listed = weight ? 0 : list_attr(attrs, "kernel").count;
    *rank = weight ? weight->ndim - 2 : listed > 1 ? listed : x->ndim - 2 + (x->ndim == 2);
    if (*rank >= 1 && *rank <= MOST_SPATIAL_AXES &&
        (x->ndim == *rank + 2 || x->ndim == *rank + 1)) {
        return TENON_OK;
    }
    return weight
               ? REFUSE("x has the shape %s and the weight %s; both need two axes, and then as "
                        "many spatial ones, from 1 to 3",
                        SHAPE_OF(x), SHAPE_OF(weight))
               : REFUSE("x has the shape %s and the kernel %d size%s; x needs two axes, and then "
                        "1 to 3 spatial ones, with one size for all or for each",
                        SHAPE_OF(x), listed, listed == 1 ? "" : "s");
}

static tenon_status check_sizes(const char *name, const DLTensor *operand, int32_t rank) {
    for (int32_t axis = operand->ndim - rank; axis < operand->ndim; axis++) {
        if (operand->shape[axis] < 1 || operand->shape[axis] > INT32_MAX) {
            return REFUSE("%s has the shape %s, and each spatial size must be 1 to %d", name,
                          SHAPE_OF(operand), INT32_MAX);
        }
    }
    return TENON_OK;
}

tenon_status read_window(const DLTensor *x, const DLTensor *weight, const tenon_attrs *attrs,
                         window *out) {
    *out = (window){0};
    if (find_rank(x, weight, attrs, &out->rank) || check_sizes("x", x, out->rank) ||
        (weight ? check_sizes("the weight", weight, out->rank)
                : read_list(attrs, "kernel", out->rank, 1, 1, out->kernel))) {
        return TENON_INVALID;
    }
    for (int32_t axis = 0; axis < out->rank; axis++) {
        out->kernel[axis] = weight ? weight->shape[2 + axis] : out->kernel[axis];
        out->stride[axis] = out->kernel[axis];
    }
    return read_list(attrs, "stride", out->rank, 1, 1, out->stride) ||
                   read_list(attrs, "dilation", out->rank, 1, 1, out->dilation) ||
                   read_list(attrs, "padding", out->rank, 2, 0, out->padding) ||
                   read_list(attrs, "output_padding", out->rank, 1, 0, out->output_padding)
               ? TENON_INVALID
               : TENON_OK;
}

/* Gives the result x's shape, with the number of windows along each spatial axis. */
static tenon_status count_windows(const DLTensor *x, const window *moves, bool rounds_up,
                                  tenon_result *result) {
    make_like(result, x);
    int64_t *sizes = result->shape + x->ndim - moves->rank;
    for (int32_t axis = 0; axis < moves->rank; axis++) {
        int64_t stride = moves->stride[axis];
        int64_t end = window_ends(moves, axis)[0] + sizes[axis];
        int64_t padded = end + window_ends(moves, axis)[1];
        int64_t slack = padded - window_extent(moves, axis) + (rounds_up ? stride - 1 : 0);
        if (slack < 0) {
            return REFUSE("a window spans %" PRId64
                          " along spatial axis %d, where x of %s has %" PRId64 " with its padding",
                          window_extent(moves, axis), axis, SHAPE_OF(x), padded);
        }
        /* A window that only rounding adds has to start before the end of x. */
        sizes[axis] = slack / stride + 1 - (rounds_up && slack / stride * stride >= end);
    }
    return TENON_OK;
}

static tenon_status count_transposed(const DLTensor *x, const window *moves, tenon_result *result) {
    make_like(result, x);
    int64_t *sizes = result->shape + x->ndim - moves->rank;
    for (int32_t axis = 0; axis < moves->rank; axis++) {
        int64_t extra = moves->output_padding[axis];
        if (extra >= moves->stride[axis] && extra >= moves->dilation[axis]) {
            return REFUSE("output_padding is %" PRId64
                          " along spatial axis %d, and must be less than "
                          "the stride or the dilation",
                          extra, axis);
        }
        int64_t whole =
            (sizes[axis] - 1) * moves->stride[axis] + window_extent(moves, axis) + extra;
        sizes[axis] = whole - window_ends(moves, axis)[0] - window_ends(moves, axis)[1];
        if (sizes[axis] < 1) {
            return REFUSE("the padding leaves none of the %" PRId64 " entries of spatial axis %d",
                          whole, axis);
        }
    }
    return TENON_OK;
}

static tenon_status infer_convolution(const DLTensor *const *inputs, const tenon_attrs *attrs,
                                      bool is_transposed, tenon_result *result) {
    const DLTensor *x = inputs[0];
    const DLTensor *weight = inputs[1];
    window moves;
    if (read_window(x, weight, attrs, &moves) || check_activation(attrs) ||
        check_precision(attrs)) {
        return TENON_INVALID;
    }
    int32_t channel_axis = x->ndim - moves.rank - 1;
    int64_t groups = integer_attr(attrs, "groups");
    int64_t across; /* the weight's second axis, over all groups */
    if (groups < 1 || weight->shape[0] % groups ||
        __builtin_mul_overflow(weight->shape[1], groups, &across)) {
        return REFUSE("groups is %" PRId64 ", and must divide the first axis of the weight, %s",
                      groups, SHAPE_OF(weight));
    }
    int64_t taken = is_transposed ? weight->shape[0] : across;
    int64_t given = is_transposed ? across : weight->shape[0];
    if (x->shape[channel_axis] != taken) {
        return REFUSE("x of %s has %" PRId64 " channels, and a weight of %s with groups=%" PRId64
                      " takes %" PRId64,
                      SHAPE_OF(x), x->shape[channel_axis], SHAPE_OF(weight), groups, taken);
    }
    if (check_vector("the bias", inputs[2], given, "a weight", weight) ||
        (is_transposed ? count_transposed(x, &moves, result)
                       : count_windows(x, &moves, false, result))) {
        return TENON_INVALID;
    }
    result->shape[channel_axis] = given;
    return TENON_OK;
}

tenon_status infer_conv(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                        const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count;
    return infer_convolution(inputs, attrs, false, results);
}

tenon_status infer_conv_transpose(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                                  const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count;
    return infer_convolution(inputs, attrs, true, results);
}

tenon_status infer_pool(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                        const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count;
    window moves;
    if (read_window(inputs[0], NULL, attrs, &moves) != TENON_OK) {
        return TENON_INVALID;
    }
    for (int32_t end = 0; end < 2 * moves.rank; end++) {
        if (moves.padding[end] >= window_extent(&moves, end / 2)) {
            return REFUSE("the padding is %" PRId64 " along spatial axis %d, and must be less than "
                          "the %" PRId64 " that a window spans",
                          moves.padding[end], end / 2, window_extent(&moves, end / 2));
        }
    }
    return count_windows(inputs[0], &moves, integer_attr(attrs, "ceil_mode"), results);
}

static const DLTensor *with_batch(tenon_layout *room, const DLTensor *image, int32_t rank) {
    if (image->ndim == rank + 2) {
        return image;
    }
    tenon_layout_start(room, image);
    tenon_layout_add(room, 1, 0);
    for (int32_t axis = 0; axis < image->ndim; axis++) {
        tenon_layout_add(room, image->shape[axis], image->strides[axis]);
    }
    return &room->dl;
}

tenon_status arrange_window(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *weight = args->input_count > 1 ? args->inputs[1] : NULL;
    window moves;
    read_window(args->inputs[0], weight, args->attrs, &moves);
    int32_t rank = moves.rank;
    tenon_layout x;
    tenon_layout output;
    tenon_kernel_args own = *args;
    own.inputs = (const DLTensor *[]){with_batch(&x, args->inputs[0], rank), weight,
                                      weight ? args->inputs[2] : NULL};
    own.outputs = (const DLTensor *[]){with_batch(&output, args->outputs[0], rank)};
    tenon_attr attrs[6] = {
        LIST_ATTR("stride", rank, moves.stride), LIST_ATTR("dilation", rank, moves.dilation),
        LIST_ATTR("padding", 2 * rank, moves.padding), LIST_ATTR("kernel", rank, moves.kernel)};
    if (!weight) {
        return op_host->pass_on(&own, attrs, 4);
    }
    attrs[3] = activation_attr(args->attrs);
    attrs[4] = precision_attr(args->attrs);
    attrs[5] = (tenon_attr)LIST_ATTR("output_padding", rank, moves.output_padding);
    bool is_transposed = list_attr(args->attrs, "output_padding").values;
    return op_host->pass_on(&own, attrs, 5 + is_transposed);
}
