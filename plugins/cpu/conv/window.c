/* The geometry of a window: from a call to its phases, blocks and boxes. */
#include "cpu/conv/window.h"

enum { NARROWEST_BLOCK = 24 }; /* pixels: a few tiles of a dense convolution */

/* How many of 0, step, 2 * step and so on are below `limit`. */
static int64_t steps_below(int64_t limit, int64_t step) {
    return limit <= 0 ? 0 : step == 1 ? limit : (limit - 1) / step + 1;
}

static int64_t span_of(const window_axis *axis) {
    return (axis->kernel - 1) * axis->dilation + 1;
}

static window_image image_of(const DLTensor *tensor) {
    const int64_t size = dtype_size(tensor->dtype);
    window_image image = {.data = tensor->data,
                          .size = {1, 1, 1, 1},
                          .channels = tensor->shape[1],
                          .channel_step = tensor->shape[1] > 1 ? tensor->strides[1] * size : size,
                          .dtype = dtype_id_of(tensor->dtype)};
    for (int32_t i = 0; i < tensor->ndim; i += i == 0 ? 2 : 1) {
        int32_t axis = i == 0 ? WINDOW_BATCH : WINDOW_AXES - tensor->ndim + i;
        image.size[axis] = tensor->shape[i];
        image.step[axis] = tensor->shape[i] > 1 ? tensor->strides[i] * size : 0;
    }
    return image;
}

static const int64_t *list_of(const tenon_kernel_args *args, const char *name) {
    int32_t count;
    const int64_t *values = NULL;
    cpu_host->attr_ints(args->attrs, name, &count, &values);
    return values;
}

window window_of_call(const tenon_kernel_args *args, const int64_t *kernel) {
    const int64_t *stride = list_of(args, "stride");
    const int64_t *dilation = list_of(args, "dilation");
    const int64_t *padding = list_of(args, "padding");
    window whole = {.in = image_of(args->inputs[0]), .out = image_of(args->outputs[0])};
    int64_t taps = args->input_count > 1; /* a pool has no weights to number */
    for (int64_t axis = WINDOW_WIDTH, i = args->inputs[0]->ndim - 3; axis >= 0; axis--, i--) {
        whole.axis[axis] = (window_axis){.kernel = 1, .stride = 1, .dilation = 1};
        if (i >= 0) {
            whole.axis[axis] = (window_axis){.kernel = kernel[i],
                                             .stride = stride[i],
                                             .dilation = kernel[i] > 1 ? dilation[i] : 1,
                                             .before = padding[2 * i],
                                             .after = padding[2 * i + 1],
                                             .weight_step = taps};
            taps *= kernel[i];
        }
    }
    return whole;
}

int64_t window_count_phases(const window *transposed) {
    int64_t count = 1;
    for (int32_t i = 0; i < WINDOW_AXES; i++) {
        count *= cpu_least(transposed->axis[i].stride, transposed->out.size[i]);
    }
    return count;
}

/* Input j adds its tap k to output j * stride + k * dilation - before. The taps that reach the
 * outputs of one remainder are evenly spaced, and the last of them reads the first input. */
static window_axis phase_axis(const window_axis *axis, int64_t remainder, int64_t *last_tap) {
    window_axis phase = {.stride = 1, .dilation = 1};
    *last_tap = 0;
    for (int64_t k = 0; k < axis->kernel; k++) {
        int64_t distance = remainder + axis->before - k * axis->dilation;
        if (distance % axis->stride == 0) {
            if (phase.kernel++ > 0) {
                phase.dilation = -distance / axis->stride - phase.before;
                phase.weight_step = (*last_tap - k) * axis->weight_step;
            }
            phase.before = -distance / axis->stride;
            *last_tap = k;
        }
    }
    return phase;
}

window window_phase(const window *transposed, int64_t number) {
    window phase = *transposed;
    for (int32_t i = WINDOW_WIDTH; i > WINDOW_BATCH; i--) {
        const window_axis *axis = &transposed->axis[i];
        const int64_t phases = cpu_least(axis->stride, phase.out.size[i]);
        const int64_t remainder = number % phases;
        number /= phases;
        int64_t last_tap;
        phase.axis[i] = phase_axis(axis, remainder, &last_tap);
        phase.first_weight += last_tap * axis->weight_step;
        phase.out.data += remainder * phase.out.step[i];
        phase.out.size[i] = steps_below(phase.out.size[i] - remainder, axis->stride);
        phase.out.step[i] *= phases;
    }
    return phase;
}

int32_t window_threads(const window *whole, double cost, int32_t threads) {
    for (int32_t i = 0; i < WINDOW_AXES; i++) {
        cost *= (double)whole->out.size[i] * (double)whole->axis[i].kernel;
    }
    return cost < 1 ? 1 : cost < threads ? (int32_t)cost : threads;
}

window_cut window_uncut(const window *whole) {
    window_cut cut;
    memcpy(cut.size, whole->out.size, sizeof cut.size);
    return cut;
}

bool window_halve(const window *whole, window_cut *cut) {
    for (int32_t i = 0; i < WINDOW_AXES; i++) {
        const window_axis *axis = &whole->axis[i];
        int64_t shared = steps_below(span_of(axis) - axis->stride, axis->stride);
        int64_t half = cut->size[i] / 2;
        if (half >= (i == WINDOW_WIDTH ? NARROWEST_BLOCK : 1) && half / 2 >= shared) {
            cut->size[i] -= half;
            return true;
        }
    }
    return false;
}

int64_t window_count_blocks(const window *whole, const window_cut *cut) {
    int64_t count = 1;
    for (int32_t i = 0; i < WINDOW_AXES; i++) {
        count *= cpu_pieces(whole->out.size[i], cut->size[i]);
    }
    return count;
}

/* A kernel of 1 with no padding has no use for the pixels between its strides. */
static bool skips_pixels(const window *whole, int32_t i) {
    const window_axis *axis = &whole->axis[i];
    return axis->kernel == 1 && axis->stride > 1 && axis->stride < whole->in.size[i] &&
           axis->before == 0 && (whole->out.size[i] - 1) * axis->stride < whole->in.size[i];
}

window window_block(const window *whole, const window_cut *cut, int64_t number) {
    window block = *whole;
    for (int32_t i = WINDOW_WIDTH; i >= 0; i--) {
        window_axis *axis = &block.axis[i];
        const int64_t pieces = cpu_pieces(whole->out.size[i], cut->size[i]);
        const int64_t first = number % pieces * cut->size[i];
        const int64_t count = cpu_least(cut->size[i], whole->out.size[i] - first);
        number /= pieces;
        block.out.data += first * block.out.step[i];
        block.out.size[i] = count;

        const int64_t start = first * axis->stride - axis->before;
        const int64_t stop = start + (count - 1) * axis->stride + span_of(axis);
        const int64_t low = cpu_least(cpu_greatest(start, 0), whole->in.size[i]);
        const int64_t high = cpu_greatest(cpu_least(stop, whole->in.size[i]), low);
        block.in.data += high > low ? low * block.in.step[i] : 0;
        block.in.size[i] = high - low;
        axis->before = low - start;
        axis->after += whole->in.size[i] - high;
        if (skips_pixels(whole, i)) {
            block.in.size[i] = count;
            block.in.step[i] *= axis->stride;
            axis->stride = 1;
        }
    }
    return block;
}

int64_t window_reach(const window *whole, const window_cut *cut) {
    int64_t pixels = 1;
    for (int32_t i = 0; i < WINDOW_AXES; i++) {
        const window_axis *axis = &whole->axis[i];
        int64_t span = (cut->size[i] - 1) * axis->stride + span_of(axis);
        pixels *= skips_pixels(whole, i) ? cut->size[i]
                                         : cpu_greatest(cpu_least(span, whole->in.size[i]), 0);
    }
    return pixels;
}

/* How many taps of output `first` lie before position `limit`. It shortens `*count`, so that the
 * same holds for that many outputs. */
static int64_t taps_before(const window_axis *axis, int64_t first, int64_t limit, int64_t *count) {
    const int64_t room = limit + axis->before - first * axis->stride;
    const int64_t taps = cpu_least(steps_below(room, axis->dilation), axis->kernel);
    if (taps > 0) {
        *count = cpu_least(*count, steps_below(room - (taps - 1) * axis->dilation, axis->stride));
    }
    return taps;
}

/* Calls the visitor for each run along axis `i`, and along those after it, within `outer`. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than WINDOW_AXES */
static void visit_runs(const window *block, int32_t i, const window_box *outer,
                       window_visitor *visit, void *ctx) {
    if (i == WINDOW_AXES) {
        visit(ctx, outer);
        return;
    }
    const window_axis *axis = &block->axis[i];
    const int64_t size = block->in.size[i];
    const int64_t step = block->in.step[i];
    for (int64_t first = 0, count; first < block->out.size[i]; first += count) {
        count = block->out.size[i] - first;
        const int64_t skipped = taps_before(axis, first, 0, &count);
        const int64_t taps = taps_before(axis, first, size, &count) - skipped;
        window_box box = *outer;
        box.padded_taps *= (double)taps_before(axis, first, size + axis->after, &count);
        box.taps *= taps;
        box.out += first * block->out.step[i];
        if (box.taps > 0) {
            box.in += (first * axis->stride + skipped * axis->dilation - axis->before) * step;
            box.first_weight += skipped * axis->weight_step;
        }
        box.run[i] = (window_run){.count = count,
                                  .in_step = taps > 0 && count > 1 ? axis->stride * step : 0,
                                  .out_step = block->out.step[i],
                                  .taps = taps,
                                  .tap_step = taps > 1 ? axis->dilation * step : 0,
                                  .weight_step = axis->weight_step};
        visit_runs(block, i + 1, &box, visit, ctx);
    }
}

void window_visit_boxes(const window *block, window_visitor *visit, void *ctx) {
    const window_box all = {.in = block->in.data,
                            .out = block->out.data,
                            .first_weight = block->first_weight,
                            .taps = 1,
                            .padded_taps = 1};
    visit_runs(block, 0, &all, visit, ctx);
}
