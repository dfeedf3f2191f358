/* rope and dequantize. */
#include "grid.h"
#include "ops.h"

tenon_status run_rope(const gpu_scope *scope, const tenon_kernel_args *args) {
    const DLTensor *const *inputs = args->inputs;
    const DLTensor *tensors[GRID_OPERANDS] = {args->outputs[0], inputs[0], inputs[1], inputs[2]};
    int32_t last = tensors[0]->ndim - 1;
    int64_t pairs = tensors[0]->shape[last] / 2;
    bool is_interleaved = integer_attr(args, "interleaved");
    rope_parameters p = {0};
    int64_t steps[GRID_OPERANDS] = {0};
    for (int32_t i = 0; i < 2; i++) {
        p.partners[i] = byte_stride(tensors[i], last) * (is_interleaved ? 1 : pairs);
        steps[i] = byte_stride(tensors[i], last) * (is_interleaved ? 2 : 1);
        steps[2 + i] = byte_stride(tensors[2 + i], last);
    }
    grid_plan plan = start_grid(scope, tensors);
    add_axis(plan.shape, pairs, steps);
    add_tensor_axes(plan.shape, tensors, 0, last);
    return launch_grid(scope, &plan, 0, KERNEL_ROPE, dtype_id_of(tensors[0]->dtype), &p.pairs,
                       sizeof p);
}

tenon_status run_dequantize(const gpu_scope *scope, const tenon_kernel_args *args) {
    const DLTensor *const *inputs = args->inputs;
    const DLTensor *tensors[GRID_OPERANDS] = {args->outputs[0], inputs[0], inputs[1], inputs[2]};
    int32_t last = tensors[0]->ndim - 1;
    dequantize_parameters p = {
        .group = divider_for(integer_attr(args, "group")),
        .is_packed = integer_attr(args, "bits") == 4,
        .has_zeros = tensors[DEQUANTIZE_ZEROS] != NULL,
        .scale_type = dtype_id_of(tensors[DEQUANTIZE_SCALES]->dtype),
        .result_type = dtype_id_of(tensors[0]->dtype),
    };
    for (int32_t i = 0; i < DEQUANTIZE_COLUMN; i++) {
        p.steps[i] = tensors[i] ? byte_stride(tensors[i], last) : 0;
    }
    grid_plan plan = start_grid(scope, tensors);
    add_axis(plan.shape, tensors[0]->shape[last],
             (int64_t[GRID_OPERANDS]){p.steps[0], [DEQUANTIZE_COLUMN] = 1});
    add_tensor_axes(plan.shape, tensors, 0, last);
    bool is_double = p.scale_type == DTYPE_F64 || p.result_type == DTYPE_F64;
    return launch_grid(scope, &plan, 0, KERNEL_DEQUANTIZE, is_double ? DTYPE_F64 : DTYPE_F32,
                       &p.values, sizeof p);
}
