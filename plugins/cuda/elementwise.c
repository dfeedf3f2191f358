/* Elementwise ops, which are expressions of one step unless a flat kernel fits, and the planning
 * that all elementwise kernels share. */
#include "ops.h"

/* A warp's 32 packs then make 8 rows, so that both operands are read in whole sectors. */
enum { TILE_PACKS = 4, TILE_ROWS = 8 };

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
    switch ((int)op) {
#define X(name)                                                                                    \
    case OP_NAMED_##name:                                                                          \
        return KERNEL_FLAT_##name;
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

static tenon_status run_as_program(const gpu_scope *scope, const tenon_kernel_args *args) {
    tenon_node nodes[4];
    int32_t count = args->input_count;
    for (int32_t i = 0; i < count; i++) {
        nodes[i] =
            (tenon_node){.op = "input", .dtype = args->inputs[i]->dtype, .input = i, .slot = i};
    }
    nodes[count] = (tenon_node){args->op, args->outputs[0]->dtype, count, .operands = {0, 1, 2}};
    tenon_program program = {sizeof program, nodes, .node_count = count + 1, .slot_count = count};
    return run_expression(scope, args, &program);
}

tenon_status run_formula(const gpu_scope *scope, const tenon_kernel_args *args, op_id op) {
    dtype_id flat = flat_type(op, dtype_id_of(args->inputs[0]->dtype));
    bool is_done = false;
    if (flat != DTYPE_OTHER) {
        int32_t count = args->input_count > 1 ? 3 : 2;
        const DLTensor *tensors[] = {args->outputs[0], args->inputs[0], args->inputs[count - 2]};
        layout *shape = &scope->layouts[0];
        lay_out_elementwise(shape, tensors, count, args->flat_count);
        RETURN_IF_FAILED(
            launch_flat(scope, flat_kernel(op), flat, lanes_of(flat), shape, tensors, &is_done));
    }
    return is_done ? TENON_OK : run_as_program(scope, args);
}
