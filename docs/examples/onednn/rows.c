/* Cuts a call into blocks of rows, each of which is one primitive on one of Tenon's threads. */
#include "onednn.h"

#include <limits.h>

/* Waking a thread costs more than it saves on fewer elements than this. */
enum { ELEMENTS_FOR_THREADS = 1 << 14, SCRATCH_ALIGNMENT = 64 };

struct job {
    const DLTensor *source, *weights, *result;
    const struct packed *packed;
    int64_t block_rows;
    int64_t blocks;              /* of each matrix */
    const struct plan *plans[2]; /* for a whole block, and for a matrix's last */
    char *scratch;
    size_t scratch_bytes; /* for each thread */
};

static int64_t divide_up(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

static int64_t rows_of(const DLTensor *tensor) {
    return tensor->shape[tensor->ndim - 2];
}

tenon_status describe_rows(const DLTensor *tensor, int64_t rows, dnnl_memory_desc_t *out) {
    int32_t last = tensor->ndim - 1;
    int64_t columns = tensor->shape[last];
    /* The stride of an axis of size 1 may be anything. */
    int64_t across = columns > 1 ? tensor->strides[last] : 1;
    int64_t down = rows > 1 ? tensor->strides[last - 1] : across == 1 ? columns : 1;
    if (!(across == 1 && down >= columns) && !(down == 1 && across >= rows)) {
        return host->fail(TENON_UNSUPPORTED, "a matrix is neither row-major nor column-major");
    }
    if (rows == 0 || columns == 0 || rows * down + columns * across > INT_MAX / 4) {
        return host->fail(TENON_UNSUPPORTED, "a matrix is empty, or spans 2 GiB");
    }
    return library_status(dnnl.memory_desc_init_by_strides(out, 2, (dnnl_dims_t){rows, columns},
                                                           dnnl_f32, (dnnl_dims_t){down, across}),
                          "describe a matrix");
}

static tenon_status find_plan(const struct job *job, dnnl_primitive_kind_t kind, int64_t rows,
                              const struct plan **out) {
    struct problem problem = {.kind = kind};
    tenon_status status = describe_rows(job->source, rows, &problem.source);
    status = status ? status : describe_rows(job->result, rows, &problem.result);
    if (job->packed) {
        problem.weights = job->packed->layout;
    } else if (job->weights && status == TENON_OK) {
        status = describe_rows(job->weights, rows_of(job->weights), &problem.weights);
    }
    return status ? status : plan_find(&problem, out);
}

static float *row_at(const DLTensor *tensor, int64_t matrix, int64_t row) {
    int64_t offset = row * tensor->strides[tensor->ndim - 2];
    for (int32_t axis = tensor->ndim - 3; axis >= 0; axis--) {
        offset += matrix % tensor->shape[axis] * tensor->strides[axis];
        matrix /= tensor->shape[axis];
    }
    return (float *)tensor->data + offset;
}

static tenon_status run_block(void *ctx, int64_t index, int32_t worker) {
    const struct job *job = ctx;
    int64_t matrix = index / job->blocks, block = index % job->blocks;
    int64_t row = block * job->block_rows;
    void *weights = job->packed    ? job->packed->data
                    : job->weights ? row_at(job->weights, matrix, 0)
                                   : NULL;
    return plan_run(job->plans[block == job->blocks - 1], row_at(job->source, matrix, row), weights,
                    row_at(job->result, matrix, row), job->scratch + worker * job->scratch_bytes);
}

tenon_status run_by_rows(const tenon_kernel_args *args, dnnl_primitive_kind_t kind) {
    struct job job = {.source = args->inputs[0],
                      .weights = kind == dnnl_matmul ? args->inputs[1] : NULL,
                      .result = args->outputs[0],
                      .packed = args->state};
    int32_t last = job.result->ndim - 1;
    int64_t rows = rows_of(job.result), matrices = 1;
    for (int32_t axis = 0; axis < last - 1; axis++) {
        matrices *= job.result->shape[axis];
    }
    int64_t elements = matrices * rows * (job.source->shape[last] + job.result->shape[last]);
    int32_t threads = elements < ELEMENTS_FOR_THREADS ? 1 : args->threads;
    job.block_rows = divide_up(rows, divide_up(threads, matrices));
    job.blocks = divide_up(rows, job.block_rows);

    /* All that may decline comes before the first write. */
    const int64_t heights[] = {job.block_rows, rows - (job.blocks - 1) * job.block_rows};
    for (int i = 0; i < 2; i++) {
        tenon_status status = find_plan(&job, kind, heights[i], &job.plans[i]);
        if (status != TENON_OK) {
            return status;
        }
        size_t bytes = dnnl.memory_desc_get_size(&job.plans[i]->scratch);
        bytes = (bytes / SCRATCH_ALIGNMENT + 1) * SCRATCH_ALIGNMENT;
        job.scratch_bytes = bytes > job.scratch_bytes ? bytes : job.scratch_bytes;
    }
    void *scratch;
    tenon_status status = host->workspace(args, threads * job.scratch_bytes, &scratch);
    job.scratch = scratch;
    return status ? status
                  : host->try_parallel_for(threads, matrices * job.blocks, run_block, &job);
}
