/* Fused expressions. Each node becomes a step with the very loop that its single op runs, which is
 * what makes the two equal bit for bit. */
#include "cpu/elementwise.h"

#include "common/fail.h"

#include <stdatomic.h>

enum { NODE_INPUT = OP_OTHER + 1, NODE_CONSTANT, NODE_CAST };

/* An op_id or one of the above. The names are static, so an answer is remembered by its address,
 * in one word that needs no lock. */
static int kind_of(const char *op) {
    static _Atomic uint64_t known[128];
    uint64_t key = (uint64_t)(uintptr_t)op << 8;
    _Atomic uint64_t *entry = &known[key * 0x9e3779b97f4a7c15U >> 57];
    uint64_t found = atomic_load_explicit(entry, memory_order_relaxed);
    if ((found ^ key) <= UINT8_MAX) {
        return (int)(found ^ key);
    }
    int kind = strcmp(op, "input") == 0      ? NODE_INPUT
               : strcmp(op, "constant") == 0 ? NODE_CONSTANT
               : strcmp(op, "cast") == 0     ? NODE_CAST
                                             : (int)op_id_of(op);
    atomic_store_explicit(entry, key | kind, memory_order_relaxed);
    return kind;
}

/* Appends a node's steps and makes its value the program's result; 0 if it has no loop here.
 * `values` has the values of the earlier nodes. */
static int append_node(cpu_program *program, const tenon_kernel_args *args, const tenon_node *node,
                       const int32_t *values) {
    int kind = kind_of(node->op);
    dtype_id dtype = dtype_id_of(node->dtype);
    if (kind == OP_OTHER || dtype == DTYPE_OTHER) {
        return 0;
    }
    if (kind == NODE_INPUT) {
        program->result = node->input + 1;
        return 1;
    }
    cpu_step step = {.constant = node->constant, .slot = node->slot, .size = dtype_id_size(dtype)};
    if (kind != NODE_CONSTANT) {
        DLDataType source = args->program->nodes[node->operands[node->operand_count - 1]].dtype;
        for (int32_t i = 0; i < node->operand_count; i++) {
            /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): operands come earlier. */
            step.operands[i] = values[node->operands[i]];
        }
        if (kind == NODE_CAST) {
            program->result = step.operands[0];
            cpu_append_cast(program, args->input_count, dtype_id_of(source), dtype, node->slot);
            return 1;
        }
        step.loop = cpu_find_loop((op_id)kind, source);
        program->cost += cpu_op_cost((op_id)kind, source) + step.size;
    }
    program->steps[program->step_count++] = step;
    program->result = args->input_count + program->step_count;
    return step.loop || kind == NODE_CONSTANT;
}

static tenon_status run(const tenon_kernel_args *args, cpu_step *steps, int32_t *values) {
    const tenon_program *source = args->program;
    cpu_program program = {.steps = steps, .slot_count = source->slot_count + CPU_CAST_STEPS - 1};
    for (int32_t i = 0; i < source->node_count; i++) {
        if (!append_node(&program, args, &source->nodes[i], values)) {
            char name[TENON_NAME_SIZE];
            return plugin_fail(cpu_host, TENON_UNSUPPORTED, "no loop for %s of the dtype %s",
                               source->nodes[i].op,
                               cpu_host->dtype_name(source->nodes[i].dtype, name));
        }
        values[i] = program.result;
    }
    return cpu_iterate(args, &program);
}

tenon_status cpu_expression_kernel(void *ctx, const tenon_kernel_args *args) {
    enum { FEW_NODES = 24 };
    (void)ctx;
    if (args->input_count > CPU_MAX_INPUTS) {
        return plugin_fail(cpu_host, TENON_UNSUPPORTED, "more than %d inputs", CPU_MAX_INPUTS);
    }
    for (int32_t i = 0; i < args->input_count; i++) {
        if (dtype_id_of(args->inputs[i]->dtype) == DTYPE_OTHER) {
            return plugin_fail(cpu_host, TENON_UNSUPPORTED, "no loops for the dtype of input %d",
                               i);
        }
    }
    size_t count = args->program->node_count;
    if (count <= FEW_NODES) {
        cpu_step steps[FEW_NODES * CPU_CAST_STEPS];
        int32_t values[FEW_NODES];
        return run(args, steps, values);
    }
    cpu_step *steps =
        cpu_host->acquire_scratch(count * (CPU_CAST_STEPS * sizeof(cpu_step) + sizeof(int32_t)));
    if (!steps) {
        return TENON_NO_MEMORY;
    }
    tenon_status status = run(args, steps, (int32_t *)(steps + count * CPU_CAST_STEPS));
    cpu_host->release_scratch(steps);
    return status;
}
