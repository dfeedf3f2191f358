/* quantize and dequantize. A row is taken in two runs: its whole groups, and the short last one. */
#include "steps.h"

typedef struct {
    int64_t first; /* group */
    int64_t count; /* of groups */
    int64_t start; /* value */
    int64_t width; /* of each group */
} run;

static run run_of(const tenon_op_args *args, int64_t length, bool is_last) {
    int64_t group = integer_attr(args->attrs, "group");
    int64_t whole = length / group;
    int64_t rest = length % group;
    return is_last ? (run){whole, rest != 0, length - rest, rest} : (run){0, whole, 0, group};
}

/* (..., groups, values) */
static tenon_tensor *values_of(steps *row, const tenon_tensor *x, const run *part) {
    return step_split(row, step_part(row, x, -1, part->start, part->count * part->width), -1,
                      part->count, part->width);
}

/* (..., groups, 1) */
static tenon_tensor *scales_of(steps *row, const tenon_tensor *x, const run *part) {
    return step_split(row, step_part(row, x, -1, part->first, part->count), -1, part->count, 1);
}

/* Room for the two halves of each byte of `q`, one after the other. */
static tenon_tensor *step_room_for_halves(steps *row, const DLTensor *q) {
    tenon_result room = {.ndim = 0};
    make_like(&room, q);
    room.shape[q->ndim - 1] *= 2;
    return step_empty(row, q->dtype, room.ndim, room.shape);
}

static tenon_tensor *every_other(steps *row, const tenon_tensor *halves, const DLTensor *q,
                                 int64_t start) {
    return step_slice(row, halves, -1, start, last_size(q), 2);
}

/* A - A turns an infinity into NaN. */
static void quantize_run(steps *row, const tenon_tensor *w, tenon_tensor *values,
                         tenon_tensor *scales, bool is_packed) {
    const tenon_tensor *high = step_formula(row, NULL, "maximum(A, 0) + (A - A)",
                                            INPUTS(step_reduce(row, NULL, "max", w)));
    const tenon_tensor *low = step_formula(row, NULL, "(A - A) - minimum(A, 0)",
                                           INPUTS(step_reduce(row, NULL, "min", w)));
    step_formula(row, scales,
                 is_packed ? "select(a >= b, maximum(a / 8, b / 7.5), -maximum(b / 8, a / 7.5))"
                           : "maximum(a, b) / 127",
                 INPUTS(low, high));
    step_formula(row, values,
                 is_packed ? "select(abs(B) > 0, clamp(round(A / B), -8, 7), 0) + 8"
                           : "select(abs(B) > 0, clamp(round(A / B), -127, 127), 0)",
                 INPUTS(w, scales));
}

tenon_status decompose_quantize(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    steps row = steps_for(args);
    const tenon_tensor *w = args->inputs[0];
    const DLTensor *q = described(args->outputs[0]);
    int64_t length = last_size(described(w));
    bool is_packed = integer_attr(args->attrs, "bits") == 4;
    tenon_tensor *values = is_packed ? step_room_for_halves(&row, q) : args->outputs[0];
    for (int32_t is_last = 0, kept = row.count; is_last < 2; is_last++) {
        run part = run_of(args, length, is_last);
        if (part.count) {
            quantize_run(&row, values_of(&row, w, &part), values_of(&row, values, &part),
                         scales_of(&row, args->outputs[1], &part), is_packed);
        }
        steps_keep(&row, kept);
    }
    if (is_packed) {
        step_fill(&row, step_part(&row, values, -1, length, length % 2), 8);
        step_formula(&row, args->outputs[0], "a + b * 16",
                     INPUTS(every_other(&row, values, q, 0), every_other(&row, values, q, 1)));
    }
    return steps_end(&row);
}

tenon_status decompose_dequantize(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    steps row = steps_for(args);
    const tenon_tensor *values = args->inputs[0];
    bool is_packed = integer_attr(args->attrs, "bits") == 4;
    if (is_packed) {
        const DLTensor *q = described(values);
        const tenon_tensor *halves = step_room_for_halves(&row, q);
        step_formula(&row, every_other(&row, halves, q, 0), "a & 15", INPUTS(values));
        step_formula(&row, every_other(&row, halves, q, 1), "A / 16", INPUTS(values));
        values = halves;
    }
    for (int32_t is_last = 0, kept = row.count; is_last < 2; is_last++) {
        run part = run_of(args, last_size(described(args->outputs[0])), is_last);
        if (part.count) {
            const tenon_tensor *zeros = args->inputs[2];
            step_formula(&row, values_of(&row, args->outputs[0], &part), "(A - d - C) * B",
                         INPUTS(values_of(&row, values, &part),
                                scales_of(&row, args->inputs[1], &part),
                                zeros ? scales_of(&row, zeros, &part) : step_number(&row, 0),
                                step_number(&row, is_packed ? 8 : 0)));
        }
        steps_keep(&row, kept);
    }
    return steps_end(&row);
}
