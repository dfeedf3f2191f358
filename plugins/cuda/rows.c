/* softmax and the norms, over the last axis. */
#include "ops.h"

/* Whether every operand's rows are whole, aligned packs. */
static bool has_packed_rows(const layout *rows, const DLTensor *const *tensors,
                            const row_parameters *p) {
    int64_t size = dtype_size(tensors[0]->dtype);
    uint64_t offsets = address_of(tensors[0]) | address_of(tensors[1]) | p->weight | p->bias;
    for (int32_t axis = 0; axis < rows->rank; axis++) {
        offsets |= (uint64_t)(rows->axes[axis].strides[0] | rows->axes[axis].strides[1]);
    }
    return (offsets | p->length * size) % PACK_BYTES == 0 && p->steps[0] == size &&
           p->steps[1] == size &&
           (!p->weight ||
            (p->steps[2] == size && p->weight_type == (int32_t)dtype_id_of(tensors[0]->dtype))) &&
           (!p->bias || p->steps[3] == size);
}

static tenon_status run_rows(const gpu_scope *scope, const tenon_kernel_args *args,
                             kernel_id kernel, kernel_id packed_kernel, row_parameters *p) {
    const DLTensor *tensors[] = {args->outputs[0], args->inputs[0]};
    int32_t last = tensors[0]->ndim - 1;
    p->length = last < 0 ? 1 : tensors[0]->shape[last];
    for (int32_t i = 0; i < 2 && last >= 0; i++) {
        p->steps[i] = byte_stride(tensors[i], last);
    }
    layout *rows = &scope->layouts[0];
    start_layout(rows, 2);
    add_tensor_axes(rows, tensors, 0, last);
    sort_axes(rows, 1);
    merge_axes(rows);
    launch_plan plan = {
        .kernel = kernel,
        .type = dtype_id_of(tensors[0]->dtype),
        .blocks = plan_teams(rows, p->length, p->steps[1], ROW_REGISTERS, &p->teams),
    };
    if (has_packed_rows(rows, tensors, p)) {
        plan.kernel = packed_kernel;
        p->steps[0] = p->steps[1] = p->steps[2] = p->steps[3] = PACK_BYTES;
    }
    for (uint64_t slab = 0; slab < slab_count(rows); slab++) {
        for (int32_t i = 0; i < 2; i++) {
            place_operand(rows, i, address_of(tensors[i]), slab, &p->teams.operands[i]);
        }
        RETURN_IF_FAILED(launch(scope, plan, p, sizeof *p));
    }
    return TENON_OK;
}

tenon_status run_softmax(const gpu_scope *scope, const tenon_kernel_args *args) {
    return run_rows(scope, args, KERNEL_SOFTMAX, KERNEL_PACKED_SOFTMAX, &(row_parameters){0});
}

static tenon_status run_norm(const gpu_scope *scope, const tenon_kernel_args *args,
                             const DLTensor *bias, kernel_id kernel, kernel_id packed_kernel) {
    const DLTensor *weight = args->inputs[1];
    row_parameters p = {
        .steps = {0, 0, weight ? byte_stride(weight, 0) : 0, bias ? byte_stride(bias, 0) : 0},
        .weight = weight ? address_of(weight) : 0,
        .bias = bias ? address_of(bias) : 0,
        .eps = 1e-5,
        .weight_type = weight ? (int32_t)dtype_id_of(weight->dtype) : DTYPE_OTHER,
    };
    host->attr_float(args->attrs, "eps", &p.eps);
    return run_rows(scope, args, kernel, packed_kernel, &p);
}

tenon_status run_layer_norm(const gpu_scope *scope, const tenon_kernel_args *args) {
    return run_norm(scope, args, args->inputs[2], KERNEL_LAYER_NORM, KERNEL_PACKED_LAYER_NORM);
}

tenon_status run_rms_norm(const gpu_scope *scope, const tenon_kernel_args *args) {
    return run_norm(scope, args, NULL, KERNEL_RMS_NORM, KERNEL_PACKED_RMS_NORM);
}
