/* Convolutions and pools, a tap at a time. A tap is one place in the window, and what it meets as
 * the window moves is a strided view of the padded image. */
#include "steps.h"
#include "windows.h"

#include <math.h>

enum { BATCH, CHANNELS, SPATIAL };

/* `count` is that of the windows along the spatial axis. */
static tenon_tensor *step_along(steps *row, const tenon_tensor *image, const window *moves,
                                int32_t axis, int64_t place, int64_t count) {
    return step_slice(row, image, SPATIAL + axis, place * moves->dilation[axis], count,
                      moves->stride[axis]);
}

/* `value` is NULL for zeros. */
static const tenon_tensor *step_pad(steps *row, const tenon_tensor *image, int32_t rank,
                                    const int64_t *ends, const tenon_attr *value) {
    int64_t backwards[2 * MOST_SPATIAL_AXES];
    bool has_any = false;
    for (int32_t i = 0; i < 2 * rank; i++) {
        backwards[i] = ends[2 * (rank - 1 - i / 2) + i % 2];
        has_any |= backwards[i] != 0;
    }
    tenon_attr attrs[] = {LIST_ATTR("padding", 2 * rank, backwards),
                          value ? *value : (tenon_attr){0}};
    return has_any ? step(row, NULL, "pad", &image, 1, attrs, value ? 2 : 1) : image;
}

/* A row-major temporary, also seen as a matrix for each group of its second axis. */
typedef struct {
    tenon_tensor *image;
    tenon_tensor *matrices;
} grouped;

/* It has `channels`, and the other sizes of `like`. */
static grouped step_grouped(steps *row, const DLTensor *like, int64_t channels, int64_t groups) {
    int64_t shape[SPATIAL + MOST_SPATIAL_AXES] = {like->shape[BATCH], channels};
    int64_t area = 1;
    for (int32_t axis = SPATIAL; axis < like->ndim; axis++) {
        shape[axis] = like->shape[axis];
        (void)__builtin_mul_overflow(area, shape[axis], &area); /* then step_empty() fails */
    }
    tenon_tensor *image = step_empty(row, row->working, like->ndim, shape);
    return (grouped){
        image, step_reshape(row, image, SIZES(shape[BATCH], groups, channels / groups, area))};
}

/* One call of either convolution. conv gathers each tap's operand from the padded x, and
 * conv_transpose scatters each tap's product into the result before its padding is cut. */
typedef struct {
    window moves;
    bool is_transposed;
    const int64_t *counts; /* of the windows */
    grouped operand;
    grouped product;
    tenon_tensor *tap;            /* the weights of one */
    const tenon_tensor *matrices; /* the same, for each group */
    tenon_tensor *sums;
} convolution;

static void add_taps(steps *row, const convolution *all, const tenon_tensor *weight,
                     tenon_tensor *met, int32_t axis) {
    if (axis < all->moves.rank) {
        int32_t kept = row->count;
        for (int64_t place = 0; place < all->moves.kernel[axis] && !row->status; place++) {
            add_taps(row, all, step_part(row, weight, SPATIAL + axis, place, 1),
                     step_along(row, met, &all->moves, axis, place, all->counts[axis]), axis + 1);
            steps_keep(row, kept);
        }
        return;
    }
    step(row, all->tap, "cast", &weight, 1, NO_ATTRS);
    if (!all->is_transposed) {
        step(row, all->operand.image, "cast", INPUTS(met), NO_ATTRS);
    }
    step(row, all->product.matrices, "matmul", INPUTS(all->matrices, all->operand.matrices),
         NO_ATTRS);
    tenon_tensor *sums = all->is_transposed ? met : all->sums;
    step(row, sums, "add", INPUTS(sums, all->product.image), NO_ATTRS);
}

/* Zeros of the output's shape, with `padding` beyond both ends of each spatial axis. */
static tenon_tensor *step_zeros(steps *row, const DLTensor *output, const int64_t *padding) {
    int64_t shape[SPATIAL + MOST_SPATIAL_AXES];
    for (int32_t axis = 0; axis < output->ndim; axis++) {
        int32_t end = 2 * (axis - SPATIAL);
        shape[axis] =
            output->shape[axis] + (padding && end >= 0 ? padding[end] + padding[end + 1] : 0);
    }
    tenon_tensor *zeros = step_empty(row, row->working, output->ndim, shape);
    step_fill(row, zeros, 0);
    return zeros;
}

static tenon_status convolve(const tenon_op_args *args, bool is_transposed) {
    steps row = steps_for(args);
    const DLTensor *x = described(args->inputs[0]);
    const DLTensor *weight = described(args->inputs[1]);
    const DLTensor *output = described(args->outputs[0]);
    const DLTensor *small = is_transposed ? x : output;
    int64_t groups = integer_attr(args->attrs, "groups");
    convolution all = {.is_transposed = is_transposed, .counts = small->shape + SPATIAL};
    read_window(x, weight, args->attrs, &all.moves);
    const int64_t *padding = all.moves.padding;
    all.operand = step_grouped(&row, small, x->shape[CHANNELS], groups);
    all.product = step_grouped(&row, small, output->shape[CHANNELS], groups);
    all.tap = step_empty(&row, row.working, weight->ndim,
                         (int64_t[]){weight->shape[0], weight->shape[1], 1, 1, 1});
    all.matrices =
        step_reshape(&row, all.tap, SIZES(groups, weight->shape[0] / groups, weight->shape[1]));
    all.sums = step_zeros(&row, output, is_transposed ? padding : NULL);
    const tenon_tensor *large = all.sums;
    if (is_transposed) {
        all.matrices = step_transpose(&row, all.matrices);
        step(&row, all.operand.image, "cast", args->inputs, 1, NO_ATTRS);
    } else {
        large = step_pad(&row, args->inputs[0], all.moves.rank, padding, NULL);
    }
    add_taps(&row, &all, args->inputs[1], (tenon_tensor *)large, 0);
    const tenon_tensor *sums = all.sums;
    for (int32_t axis = SPATIAL; is_transposed && axis < output->ndim; axis++, padding += 2) {
        sums = step_part(&row, sums, axis, *padding, output->shape[axis]);
    }
    const int64_t each_channel[] = {output->shape[CHANNELS], 1, 1, 1};
    step_activate(&row, args->outputs[0], sums,
                  step_reshape(&row, args->inputs[2], output->ndim - 1, each_channel), args->attrs);
    return steps_end(&row);
}

tenon_status decompose_conv(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    return convolve(args, false);
}

tenon_status decompose_conv_transpose(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    return convolve(args, true);
}

/* Combines each window of `image` with a binary op, along one axis after the other. The image is
 * padded with `filler` as far as the windows reach. With `is_padded` it has the call's padding. */
static const tenon_tensor *step_pool(steps *row, const tenon_op_args *args, const window *moves,
                                     const tenon_tensor *image, bool is_padded, const char *op,
                                     const tenon_attr *filler) {
    const int64_t *sizes = described(args->inputs[0])->shape + SPATIAL;
    const int64_t *counts = described(args->outputs[0])->shape + SPATIAL;
    int64_t ends[2 * MOST_SPATIAL_AXES];
    for (size_t axis = 0; axis < (size_t)moves->rank; axis++) {
        const int64_t *padding = moves->padding + 2 * axis;
        int64_t reach =
            (counts[axis] - 1) * moves->stride[axis] + window_extent(moves, (int32_t)axis);
        int64_t beyond = reach - padding[0] - sizes[axis] - (is_padded ? padding[1] : 0);
        ends[2 * axis] = is_padded ? 0 : padding[0];
        ends[2 * axis + 1] = beyond > 0 ? beyond : 0;
    }
    image = step_pad(row, image, moves->rank, ends, filler);
    for (int32_t axis = 0; axis < moves->rank; axis++) {
        tenon_tensor *combined =
            step(row, NULL, "copy", INPUTS(step_along(row, image, moves, axis, 0, counts[axis])),
                 NO_ATTRS);
        int32_t kept = row->count;
        for (int64_t place = 1; place < moves->kernel[axis] && !row->status; place++) {
            step(row, combined, op,
                 INPUTS(combined, step_along(row, image, moves, axis, place, counts[axis])),
                 NO_ATTRS);
            steps_keep(row, kept);
        }
        image = combined;
    }
    return image;
}

tenon_status decompose_max_pool(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    steps row = {0};
    const DLTensor *x = described(args->inputs[0]);
    window moves;
    read_window(x, NULL, args->attrs, &moves);
    tenon_attr lowest = {"value", TENON_ATTR_FLOAT, {.real = -INFINITY}};
    if (!is_float(x->dtype)) {
        lowest.value.real = x->dtype.code == kDLInt ? -ldexp(1, x->dtype.bits - 1) : 0;
    }
    step(&row, args->outputs[0], "copy",
         INPUTS(step_pool(&row, args, &moves, args->inputs[0], false, "maximum", &lowest)),
         NO_ATTRS);
    return steps_end(&row);
}

/* The divisors are the sums over an image of ones. */
tenon_status decompose_avg_pool(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    steps row = steps_for(args);
    const DLTensor *x = described(args->inputs[0]);
    window moves;
    read_window(x, NULL, args->attrs, &moves);
    bool counts_padding = integer_attr(args->attrs, "count_include_pad");
    int64_t shape[SPATIAL + MOST_SPATIAL_AXES] = {1, 1};
    for (int32_t axis = SPATIAL, end = 0; axis < x->ndim; axis++, end += 2) {
        shape[axis] =
            x->shape[axis] + counts_padding * (moves.padding[end] + moves.padding[end + 1]);
    }
    tenon_tensor *ones = step_empty(&row, row.working, x->ndim, shape);
    step_fill(&row, ones, 1);
    const tenon_tensor *sums =
        step_pool(&row, args, &moves, step_working(&row, args->inputs[0]), false, "add", NULL);
    const tenon_tensor *divisors = step_pool(&row, args, &moves, ones, counts_padding, "add", NULL);
    step_formula(&row, args->outputs[0], "a / maximum(b, 1)", INPUTS(sums, divisors));
    return steps_end(&row);
}
