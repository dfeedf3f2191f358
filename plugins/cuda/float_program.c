/* Encodes the expressions that kernels/float_program.cu runs. */
#include "ops.h"

enum { SLOT_BLOCK_BYTES = FLOAT_PROGRAM_THREADS * FLOAT_SLOT_BYTES };

/* The one float dtype of a program whose other values are bool; else DTYPE_OTHER. */
static dtype_id sole_float_type(const tenon_program *program) {
    dtype_id found = DTYPE_OTHER;
    for (int32_t i = 0; i < program->node_count; i++) {
        dtype_id type = dtype_id_of(program->nodes[i].dtype);
        if (type != DTYPE_BOOL && type != found) {
            if (found != DTYPE_OTHER || !dtype_is_float(type)) {
                return DTYPE_OTHER;
            }
            found = type;
        }
    }
    return found;
}

/* The op on floats that does a node's work, or -1. */
static int32_t float_op(const tenon_node *node, const tenon_node *source) {
    op_id op = op_id_of(node->op);
    if (op == OP_OTHER) {
        return strcmp(node->op, "cast") == 0 && node->dtype.code != kDLBool ? OP_COPY : -1;
    }
    if (source->dtype.code != kDLBool || op == OP_SELECT || op == OP_BITWISE_NOT) {
        return (int32_t)op;
    }
    return op == OP_BITWISE_AND   ? OP_MUL
           : op == OP_BITWISE_OR  ? OP_MAXIMUM
           : op == OP_BITWISE_XOR ? OP_NOT_EQUAL
                                  : -1;
}

static void encode_leaf(const tenon_kernel_args *args, const tenon_node *node, float_step *step) {
    const void *value = node->constant;
    step->op = OP_CONSTANT;
    step->is_bool = node->dtype.code == kDLBool;
    if (strcmp(node->op, "input") == 0) {
        const DLTensor *input = args->inputs[node->input];
        if (input->device.device_type != kDLCPU) {
            step->op = OP_LOAD;
            step->sources[0] = (uint8_t)(node->input + 1);
            return;
        }
        value = (const void *)(uintptr_t)address_of(input);
    }
    memcpy(&step->constant, value, dtype_size(node->dtype));
}

/* Returns the number of slots in use, or -1 if the kernel lacks an op. A value gets its slot only
 * if a step other than the next one reads it. */
static int32_t encode_steps(const tenon_kernel_args *args, float_step *steps) {
    const tenon_node *nodes = args->program->nodes;
    int32_t slots = 0;
    for (int32_t i = 0; i < args->program->node_count; i++) {
        const tenon_node *node = &nodes[i];
        steps[i] = (float_step){.slot = NO_SLOT};
        if (node->operand_count == 0) {
            encode_leaf(args, node, &steps[i]);
            continue;
        }
        int32_t op = float_op(node, &nodes[node->operands[0]]);
        if (op < 0) {
            return -1;
        }
        steps[i].op = (uint8_t)op;
        memset(steps[i].sources, NO_SLOT, sizeof steps[i].sources);
        for (int32_t k = 0; k < node->operand_count; k++) {
            int32_t source = node->operands[k];
            if (source != i - 1) {
                steps[i].sources[k] = steps[source].slot = (uint8_t)nodes[source].slot;
                slots = nodes[source].slot < slots ? slots : nodes[source].slot + 1;
            }
        }
    }
    return slots;
}

static bool fits_kernel(const layout *shape) {
    bool fits = shape->rank <= FLOAT_PROGRAM_AXES;
    for (int32_t axis = 1; axis < shape->rank; axis++) {
        fits = fits && shape->axes[axis].size <= UINT32_MAX;
    }
    return fits;
}

static void place_operands(const layout *shape, const DLTensor *const *tensors, int64_t lanes,
                           float_program_parameters *p) {
    bool is_packed = false;
    for (int32_t i = 0; i < shape->operand_count; i++) {
        operand x;
        describe_operand(shape, i, tensors[i], lanes, 0, &x);
        p->operands[i] = (float_operand){.address = x.address, .access = x.access};
        memcpy(p->operands[i].strides, x.strides, shape->rank * sizeof *x.strides);
        is_packed |= x.access == ACCESS_PACKED;
    }
    p->operand_count = shape->operand_count;
    p->packs = plan_walk(shape, FLOAT_PROGRAM_AXES, lanes, is_packed, p->axes);
}

tenon_status run_float_program(const gpu_scope *scope, const tenon_kernel_args *args,
                               bool *is_done) {
    const tenon_program *program = args->program;
    dtype_id type = sole_float_type(program);
    *is_done = false;
    if (type == DTYPE_OTHER || program->node_count > FLOAT_PROGRAM_STEPS ||
        args->input_count >= FLOAT_PROGRAM_OPERANDS) {
        return TENON_OK;
    }
    float_program_parameters p = {.step_count = program->node_count,
                                  .gives_bool = args->outputs[0]->dtype.code == kDLBool};
    int32_t slots = encode_steps(args, p.steps);
    const DLTensor *tensors[FLOAT_PROGRAM_OPERANDS] = {args->outputs[0]};
    memcpy(tensors + 1, args->inputs, args->input_count * sizeof(const DLTensor *));
    layout shape;
    lay_out_elementwise(&shape, tensors, args->input_count + 1, args->flat_count);
    tile_crossed_axes(&shape, lanes_of(type));
    if (slots < 0 || slots > SHARED_BYTES / SLOT_BLOCK_BYTES || !fits_kernel(&shape)) {
        return TENON_OK;
    }
    *is_done = true;
    place_operands(&shape, tensors, lanes_of(type), &p);
    /* Halves are held as floats, so one pack of them fills a slot. */
    uint64_t packs = dtype_id_size(type) == 2 ? 1 : FLOAT_SLOT_BYTES / PACK_BYTES;
    launch_plan plan = {
        .kernel = KERNEL_FLOAT_PROGRAM,
        .type = type,
        .blocks = divide_up(p.packs.pack_count, packs * FLOAT_PROGRAM_THREADS),
        .threads = FLOAT_PROGRAM_THREADS,
        .shared_bytes = slots * SLOT_BLOCK_BYTES,
    };
    return launch(scope, plan, &p, sizeof p);
}
