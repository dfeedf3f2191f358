/* copy, fill, select and concat, which work on elements of any dtype. */
#include "ops.h"

/* Below this size on either side, most of a transposing tile would be empty. */
enum { SHORTEST_TRANSPOSE = 8 };

dtype_id carrier_of(const DLTensor *const *tensors, int32_t count) {
    uint64_t addresses = 0;
    for (int32_t i = 0; i < count; i++) {
        addresses |= tensors[i]->device.device_type == kDLCPU ? 0 : address_of(tensors[i]);
    }
    switch (dtype_size(tensors[0]->dtype)) {
    case 1:
        return DTYPE_U8;
    case 2:
        return addresses % 2 == 0 ? DTYPE_U16 : DTYPE_OTHER;
    case 4:
        return addresses % 4 == 0 ? DTYPE_U32 : DTYPE_OTHER;
    case 8:
        return addresses % 8 == 0 ? DTYPE_U64 : addresses % 4 == 0 ? DTYPE_C64 : DTYPE_OTHER;
    case 16:
        return addresses % 8 == 0 ? DTYPE_C128 : DTYPE_OTHER;
    default:
        return DTYPE_OTHER;
    }
}

static tenon_status decline(const DLTensor *tensor) {
    return FAIL(TENON_UNSUPPORTED, "elements of %d bytes at this alignment can only be copied",
                dtype_size(tensor->dtype));
}

static tenon_status launch_move(const gpu_scope *scope, dtype_id type, int32_t op, layout *shape,
                                const DLTensor *const *tensors) {
    int64_t lanes = lanes_of(type);
    tile_crossed_axes(shape, lanes);
    map_parameters p = {.op = op};
    int32_t count = op == OP_SELECT ? 4 : 2;
    for (uint64_t slab = 0; slab < slab_count(shape); slab++) {
        bool is_packed = false;
        for (int32_t i = 0; i < count; i++) {
            describe_operand(shape, i, tensors[i], lanes, slab, &p.operands[i]);
            is_packed |= p.operands[i].access == ACCESS_PACKED;
        }
        p.packs = plan_walk(shape, MAX_AXES, lanes, is_packed, p.axes);
        RETURN_IF_FAILED(
            launch(scope, launch_for(KERNEL_MOVE, type, p.packs.pack_count), &p, sizeof p));
    }
    return TENON_OK;
}

static tenon_status transpose(const gpu_scope *scope, dtype_id carrier, layout *shape,
                              const DLTensor *const *tensors) {
    move_axis(shape, fastest_axis(shape, 1), 1);
    transpose_parameters p = {.sizes = {shape->axes[0].size, shape->axes[1].size}};
    for (int32_t axis = 0; axis < 2; axis++) {
        shape->axes[axis].size =
            (int64_t)divide_up(p.sizes[axis], TRANSPOSE_TILE(dtype_id_size(carrier)));
    }
    p.tiles = plan_walk(shape, MAX_AXES, 1, true, p.axes);
    launch_plan plan = {.kernel = KERNEL_TRANSPOSE, .type = carrier, .blocks = p.tiles.pack_count};
    for (uint64_t slab = 0; slab < slab_count(shape); slab++) {
        for (int32_t i = 0; i < 2; i++) {
            place_operand(shape, i, address_of(tensors[i]), slab, &p.operands[i]);
        }
        RETURN_IF_FAILED(launch(scope, plan, &p, sizeof p));
    }
    return TENON_OK;
}

static bool is_transposed(const layout *shape) {
    int32_t crossed = fastest_axis(shape, 1);
    return crossed != 0 && shape->axes[0].strides[1] != 0 &&
           shape->axes[0].size >= SHORTEST_TRANSPOSE &&
           shape->axes[crossed].size >= SHORTEST_TRANSPOSE;
}

/* An element that no kernel moves whole becomes a short row of bytes. */
static tenon_status copy_as_bytes(const gpu_scope *scope, const DLTensor *const *tensors) {
    if (tensors[1]->device.device_type == kDLCPU) {
        return decline(tensors[1]);
    }
    layout *shape = &scope->layouts[0];
    start_layout(shape, 2);
    add_axis(shape, dtype_size(tensors[0]->dtype), (int64_t[]){1, 1});
    add_tensor_axes(shape, tensors, 0, tensors[0]->ndim);
    sort_axes(shape, 0);
    merge_axes(shape);
    DLTensor to = *tensors[0];
    DLTensor from = *tensors[1];
    to.dtype = from.dtype = (DLDataType){kDLUInt, 8, 1};
    return launch_move(scope, DTYPE_U8, OP_COPY, shape, (const DLTensor *[]){&to, &from});
}

static tenon_status copy(const gpu_scope *scope, const DLTensor *to, const DLTensor *from,
                         int64_t flat_count) {
    const DLTensor *tensors[] = {to, from};
    dtype_id carrier = carrier_of(tensors, 2);
    if (carrier == DTYPE_OTHER) {
        return copy_as_bytes(scope, tensors);
    }
    layout *shape = &scope->layouts[0];
    lay_out_elementwise(shape, tensors, 2, flat_count);
    return is_transposed(shape) ? transpose(scope, carrier, shape, tensors)
                                : launch_move(scope, carrier, OP_COPY, shape, tensors);
}

tenon_status run_copy(const gpu_scope *scope, const tenon_kernel_args *args) {
    return copy(scope, args->outputs[0], args->inputs[0], args->flat_count);
}

tenon_status run_select(const gpu_scope *scope, const tenon_kernel_args *args) {
    const DLTensor *const *inputs = args->inputs;
    const DLTensor *tensors[] = {args->outputs[0], inputs[0], inputs[1], inputs[2]};
    dtype_id carrier = dtype_id_of(tensors[0]->dtype) == DTYPE_BOOL
                           ? DTYPE_BOOL
                           : carrier_of((const DLTensor *[]){tensors[0], inputs[1], inputs[2]}, 3);
    if (carrier == DTYPE_OTHER) {
        return decline(tensors[0]);
    }
    layout *shape = &scope->layouts[0];
    lay_out_elementwise(shape, tensors, 4, args->flat_count);
    return launch_move(scope, carrier, OP_SELECT, shape, tensors);
}

tenon_status run_concat(const gpu_scope *scope, const tenon_kernel_args *args) {
    int64_t axis = integer_attr(args, "axis");
    DLTensor part = *args->outputs[0];
    int64_t stride = byte_stride(&part, (int32_t)axis);
    for (int32_t i = 0; i < args->input_count; i++) {
        part.shape = args->inputs[i]->shape;
        if (part.shape[axis] > 0) {
            RETURN_IF_FAILED(copy(scope, &part, args->inputs[i], 0));
        }
        part.byte_offset += (uint64_t)(part.shape[axis] * stride);
    }
    return TENON_OK;
}
