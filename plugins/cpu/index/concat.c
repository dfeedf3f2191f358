/* concat: a copy of each input into its part of the output. */
#include "cpu/simd/target.h"

#include <stdbool.h>

enum {
    NARROW_BYTES = 32,     /* of an average input's row */
    SLAB_BYTES = 16 << 10, /* of the output, which stay in the first-level cache */
    FEWEST_ROWS = 64,      /* in a slab */
    SLABS_PER_TASK = 8,
};

static int is_empty(const DLTensor *tensor, int64_t axis) {
    return tensor->shape[axis] == 0; /* its other sizes are the output's */
}

/* Whether a tensor is compact rows along its last axis, with one `pitch` in bytes between them. */
static bool find_pitch(const DLTensor *tensor, int64_t *pitch) {
    const int32_t last = tensor->ndim - 1;
    int64_t rows = 1;
    int64_t stride = 0;
    for (int32_t i = last - 1; i >= 0; i--) {
        if (tensor->shape[i] > 1) {
            stride = rows == 1 ? tensor->strides[i] : stride;
            if (tensor->strides[i] != stride * rows) {
                return false;
            }
            rows *= tensor->shape[i];
        }
    }
    *pitch = stride * dtype_size(tensor->dtype);
    return tensor->shape[last] == 1 || tensor->strides[last] == 1;
}

/* Narrow inputs share the output's cache lines, so all of them fill one slab of its rows at a time.
 */
typedef struct {
    const tenon_kernel_args *args;
    int64_t pitch;
    int64_t rows;
    int64_t slab_rows;
} slab_plan;

static bool plan_slabs(slab_plan *plan, const tenon_kernel_args *args, int64_t axis) {
    const DLTensor *out = args->outputs[0];
    const int64_t size = dtype_size(out->dtype);
    const int64_t row_bytes = out->shape[axis] * size;
    bool fits = axis == out->ndim - 1 && size <= 16 && (size & (size - 1)) == 0 &&
                row_bytes <= (int64_t)NARROW_BYTES * args->input_count &&
                find_pitch(out, &plan->pitch);
    for (int32_t i = 0; fits && i < args->input_count; i++) {
        int64_t pitch;
        fits = is_empty(args->inputs[i], axis) || find_pitch(args->inputs[i], &pitch);
    }
    plan->args = args;
    plan->rows = 1;
    for (int32_t i = 0; i < axis; i++) {
        plan->rows *= out->shape[i];
    }
    plan->slab_rows = cpu_greatest(cpu_pieces(SLAB_BYTES, row_bytes), FEWEST_ROWS);
    return fits;
}

static void fill_slabs(void *ctx, int64_t task, int32_t worker) {
    (void)worker;
    const slab_plan *plan = ctx;
    const DLTensor *out = plan->args->outputs[0];
    const int32_t axis = out->ndim - 1;
    const int32_t size = dtype_size(out->dtype);
    const int64_t task_rows = SLABS_PER_TASK * plan->slab_rows;
    const int64_t end = cpu_least((task + 1) * task_rows, plan->rows);
    for (int64_t row = task * task_rows; row < end; row += plan->slab_rows) {
        cpu_grid part = {(char *)out->data + row * plan->pitch, plan->pitch, size};
        for (int32_t i = 0; i < plan->args->input_count; i++) {
            const DLTensor *in = plan->args->inputs[i];
            int64_t pitch;
            if (!is_empty(in, axis) && find_pitch(in, &pitch)) {
                cpu_active->movers->scatter((char *)in->data + row * pitch, pitch, &part,
                                            cpu_least(plan->slab_rows, end - row), in->shape[axis],
                                            size);
                part.data += in->shape[axis] * size;
            }
        }
    }
}

static tenon_status concat_kernel(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *out = args->outputs[0];
    int64_t axis = 0;
    cpu_host->attr_int(args->attrs, "axis", &axis);
    slab_plan plan;
    if (plan_slabs(&plan, args, axis)) {
        int64_t tasks = cpu_pieces(plan.rows, SLABS_PER_TASK * plan.slab_rows);
        cpu_host->parallel_for((int32_t)cpu_least(args->threads, tasks), tasks, fill_slabs, &plan);
        return TENON_OK;
    }
    tenon_status status = TENON_OK;
    int64_t start = 0;
    for (int32_t i = 0; i < args->input_count && status == TENON_OK; i++) {
        const DLTensor *in = args->inputs[i];
        if (!is_empty(in, axis)) {
            DLTensor part = *out;
            part.shape = in->shape;
            part.data = (char *)out->data + start * out->strides[axis] * dtype_size(out->dtype);
            status = cpu_copy(&part, in, args->threads);
            start += in->shape[axis];
        }
    }
    return status;
}

CPU_KERNEL_FINDER(cpu_concat) {
    return strcmp(op, "concat") == 0 && dtype_size(dtype) > 0 ? concat_kernel : NULL;
}
