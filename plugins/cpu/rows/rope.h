/* rope. Operands that the loop cannot use where they lie go through buffers, a batch at a time. */
#ifndef CPU_ROWS_ROPE_H
#define CPU_ROWS_ROPE_H

#include "cpu/rows/batches.h"
#include "cpu/rows/sums.h"

enum {
    ROPE_PAIRS = 512,           /* in a batch, or in a piece of a longer row */
    ROPE_TASK_PAIRS = 16 << 10, /* worth handing to another thread */
};

enum { ROPE_OUT, ROPE_X, ROPE_COS, ROPE_SIN };

typedef struct {
    cpu_batches batches;
    cpu_format format;
    bool interleaved;
    int64_t task_batches;
} rope_plan;

/* The members of a pair are `gap` apart, and the pairs `step`. `out` may be `x`. */
VEC_INLINE void rotate(real *out, const real *x, const real *cosines, const real *sines,
                       int64_t pairs, int64_t gap, const int step) {
#pragma omp simd
    for (int64_t i = 0; i < pairs; i++) {
        real first = x[i * step];
        real second = x[i * step + gap];
        out[i * step] = first * cosines[i] - second * sines[i];
        out[i * step + gap] = second * cosines[i] + first * sines[i];
    }
}

static void rotate_rows(const cpu_patch rows[CPU_BATCH_OPERANDS], bool interleaved) {
    const int64_t pairs = rows[ROPE_COS].length;
    for (int64_t line = 0; line < rows[ROPE_OUT].lines; line++) {
        real *out = line_of(&rows[ROPE_OUT], line);
        const real *x = line_of(&rows[ROPE_X], line);
        const real *cosines = line_of(&rows[ROPE_COS], line);
        const real *sines = line_of(&rows[ROPE_SIN], line);
        if (interleaved) {
            rotate(out, x, cosines, sines, pairs, 1, 2);
        } else {
            rotate(out, x, cosines, sines, pairs, pairs, 1);
        }
    }
}

/* The part of `rows` that has some of the pairs, which in the halves of one row is two lines. */
static cpu_patch piece_of(cpu_patch rows, int64_t pairs, int64_t first, int64_t count,
                          bool interleaved) {
    if (count == pairs) {
        return rows;
    }
    if (rows.length > pairs && !interleaved) {
        return (cpu_patch){rows.data + first * rows.stride, 2, pairs * rows.stride, count,
                           rows.stride};
    }
    const int64_t width = rows.length / pairs;
    return (cpu_patch){rows.data + first * width * rows.stride, 1, 0, count * width, rows.stride};
}

static void rotate_through_buffers(const rope_plan *plan,
                                   const cpu_patch rows[CPU_BATCH_OPERANDS]) {
    enum { MARGIN = CPU_PATCH_MARGIN / sizeof(real) };
    _Alignas(64) real x[2 * ROPE_PAIRS + MARGIN];
    _Alignas(64) real angles[2][ROPE_PAIRS + MARGIN];
    const int64_t pairs = rows[ROPE_COS].length;
    for (int64_t first = 0; first < pairs; first += ROPE_PAIRS) {
        const int64_t count = cpu_least(ROPE_PAIRS, pairs - first);
        cpu_patch copies[CPU_BATCH_OPERANDS];
        for (int i = ROPE_COS; i <= ROPE_SIN; i++) {
            cpu_patch piece = piece_of(rows[i], pairs, first, count, plan->interleaved);
            piece.lines = piece.line_stride == 0 ? 1 : piece.lines;
            copies[i] = cpu_read_patch(angles[i - ROPE_COS], &piece, &plan->format);
            copies[i].line_stride *= piece.line_stride != 0;
        }
        cpu_patch piece = piece_of(rows[ROPE_X], pairs, first, count, plan->interleaved);
        copies[ROPE_X] = cpu_read_patch(x, &piece, &plan->format);
        copies[ROPE_X].lines = rows[ROPE_X].lines;
        copies[ROPE_OUT] = copies[ROPE_X];
        rotate_rows(copies, plan->interleaved);
        piece = piece_of(rows[ROPE_OUT], pairs, first, count, plan->interleaved);
        cpu_write_patch(&piece, x, &plan->format);
    }
}

static void rotate_batches(void *ctx, int64_t task, int32_t worker) {
    (void)worker;
    const rope_plan *plan = ctx;
    bool is_direct = true;
    for (int i = 0; i < CPU_BATCH_OPERANDS; i++) {
        is_direct &= cpu_is_direct(&plan->format, plan->batches.rows[i].stride);
    }
    const int64_t end = cpu_least((task + 1) * plan->task_batches, plan->batches.count);
    for (int64_t number = task * plan->task_batches; number < end; number++) {
        cpu_patch rows[CPU_BATCH_OPERANDS];
        cpu_find_batch(&plan->batches, number, rows);
        if (is_direct) {
            rotate_rows(rows, plan->interleaved);
        } else {
            rotate_through_buffers(plan, rows);
        }
    }
}

static tenon_status rope_kernel(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *out = args->outputs[0];
    const DLTensor *tensors[] = {out, args->inputs[0], args->inputs[1], args->inputs[2]};
    const int64_t pairs = out->shape[out->ndim - 1] / 2;
    int64_t interleaved = 0;
    cpu_host->attr_int(args->attrs, "interleaved", &interleaved);
    rope_plan plan;
    plan.format = cpu_format_of(dtype_id_of(out->dtype), REAL_DTYPE);
    plan.interleaved = interleaved != 0;
    cpu_cut_batches(&plan.batches, tensors, CPU_BATCH_OPERANDS,
                    cpu_greatest(ROPE_PAIRS / pairs, 1));
    plan.task_batches = cpu_pieces(ROPE_TASK_PAIRS, plan.batches.rows[0].lines * pairs);
    cpu_host->parallel_for(args->threads, cpu_pieces(plan.batches.count, plan.task_batches),
                           rotate_batches, &plan);
    return TENON_OK;
}

#endif
