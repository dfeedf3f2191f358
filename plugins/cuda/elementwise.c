/* Elementwise ops, and the planning that the other elementwise kernels share. */
#include "ops.h"

/* A warp's 32 packs then make 8 rows, so that both operands are read in whole sectors. */
enum { TILE_PACKS = 4, TILE_ROWS = 8 };

/* Enough elements to fill a card with the interpreter's threads. */
enum { LARGE_COUNT = 1 << 20 };

void lay_out_elementwise(layout *shape, const DLTensor *const *tensors, int32_t count,
                         int64_t flat_count) {
    start_layout(shape, count);
    if (flat_count > 1) {
        shape->rank = 1;
        shape->axes[0].size = flat_count;
        for (int32_t i = 0; i < count; i++) {
            bool is_scalar = tensors[i]->device.device_type == kDLCPU;
            shape->axes[0].strides[i] = is_scalar ? 0 : dtype_size(tensors[i]->dtype);
        }
        return;
    }
    add_tensor_axes(shape, tensors, 0, tensors[0]->ndim);
    sort_axes(shape, 0);
    merge_axes(shape);
}

void tile_crossed_axes(layout *shape, int64_t lanes) {
    int64_t width = TILE_PACKS * lanes;
    layout_axis *row = &shape->axes[0];
    for (int32_t i = 1; i < shape->operand_count && shape->rank > 1; i++) {
        int32_t crossed = fastest_axis(shape, i);
        if (crossed == 0 || row->strides[i] == 0 || shape->axes[crossed].size < TILE_ROWS) {
            continue;
        }
        move_axis(shape, crossed, 1);
        if (row->size % width == 0 && row->size > width) {
            int64_t strides[MAX_OPERANDS];
            for (int32_t k = 0; k < shape->operand_count; k++) {
                strides[k] = row->strides[k] * width;
            }
            add_axis(shape, row->size / width, strides);
            move_axis(shape, shape->rank - 1, 2);
            row->size = width;
        }
        return;
    }
}

void describe_operand(const layout *shape, int32_t which, const DLTensor *tensor, int64_t lanes,
                      uint64_t slab, operand *out) {
    int32_t size = dtype_size(tensor->dtype);
    place_operand(shape, which, address_of(tensor), slab, out);
    if (tensor->device.device_type != kDLCPU) {
        out->access = access_of(shape, which, address_of(tensor), size, lanes);
        return;
    }
    uint64_t value[2] = {0, 0};
    memcpy(value, (const void *)(uintptr_t)address_of(tensor), size);
    out->address = value[0];
    out->constant_high = value[1];
    out->access = ACCESS_CONSTANT;
}

tenon_status launch_map(const gpu_scope *scope, kernel_id kernel, dtype_id type, int32_t op,
                        layout *shape, const DLTensor *const *tensors) {
    int64_t lanes = lanes_of(type);
    tile_crossed_axes(shape, lanes);
    map_parameters p = {.op = op};
    for (uint64_t slab = 0; slab < slab_count(shape); slab++) {
        bool is_packed = false;
        for (int32_t i = 0; i < shape->operand_count; i++) {
            describe_operand(shape, i, tensors[i], lanes, slab, &p.operands[i]);
            is_packed |= p.operands[i].access == ACCESS_PACKED;
        }
        p.packs = plan_walk(shape, MAX_AXES, lanes, is_packed, p.axes);
        RETURN_IF_FAILED(launch(scope, launch_for(kernel, type, p.packs.pack_count), &p, sizeof p));
    }
    return TENON_OK;
}

tenon_status launch_flat(const gpu_scope *scope, kernel_id kernel, dtype_id type, int64_t lanes,
                         const layout *shape, const DLTensor *const *tensors, bool *is_done) {
    flat_parameters p = {.count = shape->axes[0].size};
    *is_done = shape->rank == 1;
    for (int32_t i = 0; i < shape->operand_count && *is_done; i++) {
        operand x;
        describe_operand(shape, i, tensors[i], lanes, 0, &x);
        p.addresses[i] = x.address;
        p.constants |= (uint32_t)(x.access == ACCESS_CONSTANT) << i;
        *is_done = x.access == ACCESS_PACKED || x.access == ACCESS_CONSTANT;
    }
    if (!*is_done) {
        return TENON_OK;
    }
    return launch(scope, launch_for(kernel, type, p.count / lanes + p.count % lanes), &p, sizeof p);
}

static kernel_id flat_kernel(op_id op) {
    switch (op) {
#define X(ID, name, inputs)                                                                        \
    case OP_##ID:                                                                                  \
        return KERNEL_##ID;
        FLAT_OPS(X)
#undef X
    default:
        return KERNEL_COUNT;
    }
}

/* The dtype whose flat kernel does `op` on `type`, or DTYPE_OTHER. */
static dtype_id flat_type(op_id op, dtype_id type) {
    if (type >= DTYPE_F16 && type <= DTYPE_F32 && flat_kernel(op) != KERNEL_COUNT) {
        return type;
    }
    if (type >= DTYPE_I8 && type <= DTYPE_U64 && (op == OP_ADD || op == OP_SUB || op == OP_MUL)) {
        return type >= DTYPE_U8 ? type : type - DTYPE_I8 + DTYPE_U8;
    }
    return DTYPE_OTHER;
}

/* The interpreter keeps more loads in flight than a map kernel, which pays on large operands. */
static tenon_status run_as_program(const gpu_scope *scope, const tenon_kernel_args *args,
                                   bool *is_done) {
    tenon_node nodes[4];
    int32_t count = args->input_count;
    for (int32_t i = 0; i < count; i++) {
        nodes[i] = (tenon_node){.op = "input", .dtype = args->inputs[i]->dtype, .input = i};
    }
    nodes[count] = (tenon_node){args->op, args->outputs[0]->dtype, count, .operands = {0, 1, 2}};
    tenon_program program = {sizeof program, nodes, .node_count = count + 1};
    return run_float_program(scope, args, &program, is_done);
}

tenon_status run_formula(const gpu_scope *scope, const tenon_kernel_args *args, op_id op) {
    const DLTensor *tensors[4] = {args->outputs[0]};
    for (int32_t i = 0; i < args->input_count; i++) {
        tensors[i + 1] = args->inputs[i];
    }
    layout shape;
    lay_out_elementwise(&shape, tensors, args->input_count + 1, args->flat_count);
    dtype_id type = dtype_id_of(args->inputs[0]->dtype);
    kernel_id kernel = type < DTYPE_F16   ? KERNEL_MAP_INTEGER
                       : type < DTYPE_F64 ? KERNEL_MAP_FLOAT
                                          : KERNEL_MAP_DOUBLE;
    bool is_done = false;
    dtype_id flat = flat_type(op, type);
    if (flat != DTYPE_OTHER) {
        RETURN_IF_FAILED(
            launch_flat(scope, flat_kernel(op), flat, lanes_of(type), &shape, tensors, &is_done));
    }
    if (!is_done && kernel == KERNEL_MAP_FLOAT && element_count(&shape) >= LARGE_COUNT) {
        RETURN_IF_FAILED(run_as_program(scope, args, &is_done));
    }
    return is_done ? TENON_OK : launch_map(scope, kernel, type, op, &shape, tensors);
}
