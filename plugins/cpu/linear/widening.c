/* widening_matmul: each product of the batch is a linear whose weights are the transpose of b. */
#include "cpu/linear/plan.h"
#include "cpu/simd/dots.h"

typedef struct {
    const tenon_kernel_args *args;
    int32_t threads; /* for one product */
} batch_job;

/* One matrix of an operand, by its number among all. */
static void select_matrix(tenon_layout *to, const DLTensor *from, int64_t index) {
    const int32_t rank = from->ndim - 2;
    int64_t offset = 0;
    for (int32_t axis = rank - 1; axis >= 0; axis--) {
        offset += index % from->shape[axis] * from->strides[axis];
        index /= from->shape[axis];
    }
    tenon_layout_start(to, from);
    to->dl.data = (char *)from->data + offset * (from->dtype.bits / 8);
    tenon_layout_add(to, from->shape[rank], from->strides[rank]);
    tenon_layout_add(to, from->shape[rank + 1], from->strides[rank + 1]);
}

static tenon_status multiply(void *ctx, int64_t index, int32_t worker) {
    (void)worker;
    const batch_job *job = ctx;
    tenon_layout a, b, c;
    select_matrix(&c, job->args->outputs[0], index);
    const int64_t depth = job->args->inputs[1]->shape[job->args->inputs[1]->ndim - 2];
    if (depth == 0) {
        product_zero(matrix_of(&c.dl), c.shape[0], c.shape[1], 4);
        return TENON_OK;
    }
    select_matrix(&a, job->args->inputs[0], index);
    select_matrix(&b, job->args->inputs[1], index);
    const dtype_id b_type = dtype_id_of(b.dl.dtype);
    linear_call call = {
        .x = &a.dl,
        .out = &c.dl,
        .rows = c.shape[0],
        .columns = c.shape[1],
        .depth = depth,
        .type = dtype_id_of(a.dl.dtype),
        .out_type = DTYPE_F32,
        .source = {matrix_transposed(matrix_of(&b.dl)), .type = b_type, .group = depth},
    };
    if (!dtype_is_float(b_type)) {
        call.source.bits = 8;
        call.source.byte_bias =
            (cpu_dots.of_bytes ? VEC_DOT_BIAS : 0) - (b_type == DTYPE_U8 ? 128 : 0);
    }
    return linear_run(&call, NULL, job->threads);
}

static tenon_status widening_matmul(void *ctx, const tenon_kernel_args *args) {
    enum { THREAD_WORK = 1 << 18 };
    (void)ctx;
    const DLTensor *c = args->outputs[0];
    const int64_t count = linear_rows_in(c) / c->shape[c->ndim - 2];
    const double work = (double)linear_rows_in(c) * (double)c->shape[c->ndim - 1] *
                        (double)args->inputs[0]->shape[c->ndim - 1];
    const bool shares_batch = count >= 2L * args->threads && work > THREAD_WORK;
    batch_job job = {args, shares_batch ? 1 : args->threads};
    return cpu_host->try_parallel_for(shares_batch ? args->threads : 1, count, multiply, &job);
}

CPU_KERNEL_FINDER(cpu_widening_matmul) {
    (void)dtype;
    return strcmp(op, "widening_matmul") == 0 ? widening_matmul : NULL;
}
