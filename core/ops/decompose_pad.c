/* pad, as copies into parts of the result. */
#include "steps.h"

/* `middle` is what lies between the ends of the axis, where it has `size` entries. */
static void fill_end(steps *row, const tenon_op_args *args, tenon_tensor *end,
                     const tenon_tensor *middle, int32_t axis, int64_t size, int64_t count,
                     bool is_after) {
    const char *mode = text_attr(args->attrs, "mode", "");
    if (strcmp(mode, "constant") == 0) {
        step(row, end, "fill", INPUTS(args->inputs[1]), NO_ATTRS);
        return;
    }
    const tenon_tensor *source =
        strcmp(mode, "reflect") == 0
            ? step_slice(row, middle, axis, is_after ? size - 2 : count, count, -1)
        : strcmp(mode, "circular") == 0
            ? step_part(row, middle, axis, is_after ? 0 : size - count, count)
            : step_part(row, middle, axis, is_after ? size - 1 : 0, 1);
    step(row, end, "copy", &source, 1, NO_ATTRS);
}

/* The axes before `axis` are done with: `x` and `dst` have one size there. */
static void pad_from(steps *row, const tenon_op_args *args, const tenon_tensor *x,
                     tenon_tensor *dst, int32_t axis) {
    const DLTensor *whole = described(args->outputs[0]);
    const int64_t *ends = list_attr(args->attrs, "padding").values + 2 * (size_t)axis;
    for (; axis < whole->ndim && !ends[0] && !ends[1]; axis++) {
        ends += 2;
    }
    if (axis == whole->ndim) {
        step(row, dst, "copy", &x, 1, NO_ATTRS);
        return;
    }
    int64_t before = ends[0] > 0 ? ends[0] : 0;
    int64_t after = ends[1] > 0 ? ends[1] : 0;
    int64_t size = whole->shape[axis] - before - after;
    int32_t kept = row->count;
    tenon_tensor *middle = before || after ? step_part(row, dst, axis, before, size) : dst;
    x = ends[0] < 0 || ends[1] < 0 ? step_part(row, x, axis, before - ends[0], size) : x;
    pad_from(row, args, x, middle, axis + 1);
    if (before) {
        fill_end(row, args, step_part(row, dst, axis, 0, before), middle, axis, size, before,
                 false);
    }
    if (after) {
        fill_end(row, args, step_part(row, dst, axis, before + size, after), middle, axis, size,
                 after, true);
    }
    steps_keep(row, kept);
}

tenon_status decompose_pad(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    steps row = {0};
    pad_from(&row, args, args->inputs[0], args->outputs[0], 0);
    return steps_end(&row);
}
