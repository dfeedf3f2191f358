/* matmul, and the repacking of its right operand in a prepared call. */
#include "onednn.h"

tenon_status matmul(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    return run_by_rows(args, dnnl_matmul);
}

static bool is_one_matrix(const DLTensor *tensor) {
    bool is_one = true;
    for (int32_t axis = 0; axis < tensor->ndim - 2; axis++) {
        is_one &= tensor->shape[axis] == 1 || tensor->strides[axis] == 0;
    }
    return is_one;
}

/* Later calls may have any number of rows, so this asks for the layout that suits a usual one. */
static tenon_status choose_layout(int64_t k, int64_t n, dnnl_memory_desc_t *out) {
    enum { ROWS = 64 };
    struct problem problem = {.kind = dnnl_matmul};
    __typeof__(dnnl.memory_desc_init_by_tag) describe = dnnl.memory_desc_init_by_tag;
    if (describe(&problem.source, 2, (dnnl_dims_t){ROWS, k}, dnnl_f32, dnnl_ab) ||
        describe(&problem.weights, 2, (dnnl_dims_t){k, n}, dnnl_f32, dnnl_format_tag_any) ||
        describe(&problem.result, 2, (dnnl_dims_t){ROWS, n}, dnnl_f32, dnnl_ab)) {
        return TENON_UNSUPPORTED;
    }
    const struct plan *plan;
    tenon_status status = plan_find(&problem, &plan);
    if (status == TENON_OK) {
        *out = plan->weights;
    }
    return status;
}

static tenon_status pack(const tenon_kernel_args *args, const struct plan *reorder, void **state) {
    const dnnl_memory_desc_t *layout = &reorder->problem.result;
    void *data;
    tenon_status status = host->keep(args, dnnl.memory_desc_get_size(layout), &data);
    status = status ? status : host->keep(args, sizeof(struct packed), state);
    if (status != TENON_OK) {
        return status;
    }
    *(struct packed *)*state = (struct packed){*layout, data};

    void *scratch = host->acquire_scratch(dnnl.memory_desc_get_size(&reorder->scratch));
    if (!scratch) {
        return TENON_NO_MEMORY;
    }
    status = plan_run(reorder, args->inputs[1]->data, NULL, data, scratch);
    host->release_scratch(scratch);
    return status;
}

tenon_status repack_matmul(const tenon_kernel_args *args, void **state) {
    if (!is_one_matrix(args->inputs[1])) {
        return TENON_UNSUPPORTED;
    }
    const DLTensor *weights = args->inputs[1];
    int64_t k = weights->shape[weights->ndim - 2], n = weights->shape[weights->ndim - 1];
    struct problem problem = {.kind = dnnl_reorder};
    const struct plan *reorder;
    tenon_status status = describe_rows(weights, k, &problem.source);
    status = status ? status : choose_layout(k, n, &problem.result);
    status = status ? status : plan_find(&problem, &reorder);
    return status ? status : pack(args, reorder, state);
}
