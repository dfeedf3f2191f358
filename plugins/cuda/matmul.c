/* Products: through cuBLAS where that is there and takes the operands, else by Tenon's kernel. */
#include "blas.h"
#include "ops.h"

enum { C, A, B };

/* Where all products share b, and their rows follow each other, they are one taller product. */
static void fold_batch_into_rows(layout *batch, matmul_parameters *p) {
    layout_axis *axis = &batch->axes[0];
    if (axis->size == 1 || axis->strides[B] != 0) {
        return;
    }
    if (p->m == 1) {
        p->row_steps[A] = axis->strides[A];
        p->row_steps[C] = axis->strides[C];
    } else if (axis->strides[A] != (int64_t)p->m * p->row_steps[A] ||
               axis->strides[C] != (int64_t)p->m * p->row_steps[C]) {
        return;
    }
    p->m *= axis->size;
    batch->rank--;
    memmove(axis, axis + 1, batch->rank * sizeof *axis);
    merge_axes(batch);
}

static dtype_id kernel_type(dtype_id type) {
    return dtype_is_signed(type) ? type - DTYPE_I8 + DTYPE_U8 : type;
}

static tenon_status run_own_kernel(const gpu_scope *scope, const DLTensor *const *tensors,
                                   const layout *batch, matmul_parameters *p) {
    p->batch = plan_walk(batch, MAX_AXES, 1, true, p->axes);
    p->row_tiles = divider_for(divide_up(p->m, PRODUCT_TILE));
    p->column_tiles = divider_for(divide_up(p->n, PRODUCT_TILE));
    uint64_t tiles = p->batch.pack_count * p->row_tiles.size * p->column_tiles.size;
    launch_plan plan = {
        .kernel = p->types[A] == p->types[C] ? KERNEL_MATMUL : KERNEL_WIDENING_MATMUL,
        .type = kernel_type(p->types[C]),
        .blocks = tiles < INT32_MAX ? tiles : INT32_MAX,
    };
    for (uint64_t slab = 0; slab < slab_count(batch); slab++) {
        for (int32_t i = 0; i < 3; i++) {
            place_operand(batch, i, address_of(tensors[i]), slab, &p->operands[i]);
        }
        RETURN_IF_FAILED(launch(scope, plan, p, sizeof *p));
    }
    return TENON_OK;
}

tenon_status multiply(const gpu_scope *scope, const DLTensor *c, const DLTensor *a,
                      const DLTensor *b, bool may_round) {
    const DLTensor *tensors[] = {c, a, b};
    int32_t rank = tensors[C]->ndim - 2;
    matmul_parameters p = {.m = tensors[C]->shape[rank],
                           .n = tensors[C]->shape[rank + 1],
                           .k = tensors[A]->shape[rank + 1]};
    if (p.k == 0) {
        tensors[A] = tensors[B] = tensors[C]; /* Empty inputs may have any strides. */
    }
    for (int32_t i = 0; i < 3; i++) {
        p.types[i] = dtype_id_of(tensors[i]->dtype);
        p.row_steps[i] = byte_stride(tensors[i], rank);
        p.column_steps[i] = byte_stride(tensors[i], rank + 1);
    }
    layout *batch = &scope->layouts[0];
    start_layout(batch, 3);
    add_tensor_axes(batch, tensors, 0, rank);
    sort_axes(batch, C);
    merge_axes(batch);
    fold_batch_into_rows(batch, &p);

    bool is_done = false;
    RETURN_IF_FAILED(multiply_with_blas(scope, tensors, batch, &p, may_round, &is_done));
    return is_done ? TENON_OK : run_own_kernel(scope, tensors, batch, &p);
}

tenon_status run_matmul(const gpu_scope *scope, const tenon_kernel_args *args) {
    return multiply(scope, args->outputs[0], args->inputs[0], args->inputs[1], false);
}
