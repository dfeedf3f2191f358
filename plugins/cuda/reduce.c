/* Reductions, and the teams of threads that they share with the row ops. */
#include "memory.h"
#include "ops.h"

#include <stdlib.h>

enum {
    PACKS_A_THREAD = 8,      /* at least, or combining a team's results would be most of the work */
    BLOCKS_A_PROCESSOR = 16, /* enough to fill the GPU twice over */
    MOST_PARTS = 1024,
};

static int32_t bits_to_count(uint64_t count) {
    return count <= 1 ? 0 : 64 - __builtin_clzll(count - 1);
}

static int32_t lesser(int32_t a, int32_t b) {
    return a < b ? a : b;
}

uint64_t plan_teams(const layout *rows, uint64_t length, int64_t step, uint64_t share,
                    team_plan *plan) {
    plan->rows = plan_walk(rows, MAX_AXES, 1, true, plan->axes);
    int32_t bits = lesser(bits_to_count(divide_up(length, share)), BLOCK_BITS);
    int64_t between_rows = llabs(rows->axes[0].strides[1]);
    if (between_rows != 0 && between_rows < llabs(step)) {
        /* Neighbouring threads take neighbouring rows, as those are closer in memory. */
        bits = lesser(bits, BLOCK_BITS - lesser(bits_to_count(rows->axes[0].size), WARP_BITS));
        plan->low_bit = BLOCK_BITS - bits;
    } else {
        /* A team is at least as wide as a sector, if the row is. */
        int32_t least = lesser(bits_to_count(length), 3);
        bits = bits > least ? bits : least;
        plan->low_bit = 0;
    }
    plan->high_bit = plan->low_bit + bits;
    return divide_up(plan->rows.pack_count, BLOCK_THREADS >> bits);
}

static void split_axes(const DLTensor *result, const DLTensor *x, bool keeps_order, layout *kept,
                       layout *reduced) {
    start_layout(kept, 2);
    start_layout(reduced, 1);
    bool is_empty = false;
    for (int32_t axis = 0; axis < x->ndim; axis++) {
        is_empty |= x->shape[axis] == 0;
    }
    for (int32_t axis = x->ndim - 1; axis >= 0; axis--) {
        int64_t strides[] = {byte_stride(result, axis), is_empty ? 0 : byte_stride(x, axis)};
        if (result->shape[axis] == x->shape[axis]) {
            add_axis(kept, x->shape[axis], strides);
        } else if (!is_empty || x->shape[axis] == 0) {
            add_axis(reduced, x->shape[axis], strides + 1);
        }
    }
    sort_axes(kept, 1);
    merge_axes(kept);
    if (!keeps_order) {
        sort_axes(reduced, 0);
    }
    merge_axes(reduced);
}

static kernel_id kernel_of(reduction op, bool is_integer) {
    if (op >= REDUCE_MAX) {
        return KERNEL_EXTREME;
    }
    return op == REDUCE_PROD                 ? KERNEL_PROD
           : op == REDUCE_MEAN && is_integer ? KERNEL_MEAN
                                             : KERNEL_SUM;
}

/* Where there are too few results to fill the GPU, several blocks share each one. */
static uint32_t count_parts(const gpu_state *gpu, const reduce_parameters *p, uint64_t blocks) {
    uint64_t team_size = (uint64_t)1 << (p->teams.high_bit - p->teams.low_bit);
    uint64_t parts = (uint64_t)gpu->processor_count * BLOCKS_A_PROCESSOR / blocks;
    uint64_t worthwhile = p->packs.pack_count / (team_size * PACKS_A_THREAD);
    parts = parts < worthwhile ? parts : worthwhile;
    return parts < 1 ? 1 : parts < MOST_PARTS ? (uint32_t)parts : MOST_PARTS;
}

static tenon_status launch_slabs(const gpu_scope *scope, const tenon_kernel_args *args,
                                 const layout *kept, launch_plan plan, reduce_parameters *p) {
    for (uint64_t slab = 0; slab < slab_count(kept); slab++) {
        place_operand(kept, 0, address_of(args->outputs[0]), slab, &p->teams.operands[0]);
        place_operand(kept, 1, address_of(args->inputs[0]), slab, &p->teams.operands[1]);
        for (p->merges = 0; p->merges <= (p->part_count > 1); p->merges++) {
            plan.parts = p->merges ? 1 : p->part_count;
            RETURN_IF_FAILED(launch(scope, plan, p, sizeof *p));
        }
    }
    return TENON_OK;
}

static void plan_packs(const layout *kept, const layout *reduced, const DLTensor *x,
                       reduce_parameters *p) {
    int64_t size = dtype_size(x->dtype);
    int64_t lanes = p->type < DTYPE_F16 ? INTEGER_LANES : lanes_of(p->type);
    uint64_t row_starts = address_of(x);
    for (int32_t axis = 0; axis < kept->rank; axis++) {
        row_starts |= (uint64_t)kept->axes[axis].strides[1];
    }
    p->access = access_of(reduced, 0, row_starts, size, lanes);
    p->packs = plan_walk(reduced, MAX_REDUCED_AXES, lanes, p->access == ACCESS_PACKED, p->axes);
    uint64_t reach = (lanes - 1) * p->packs.lane_step; /* from a pack's first lane to its last */
    uint64_t length = p->packs.row_length;
    p->whole_packs = length > reach ? divide_up(length - reach, p->packs.pack_step) : 0;
    p->element_count = element_count(reduced);
    for (int32_t axis = 0; axis < reduced->rank; axis++) {
        p->strides[axis] = reduced->axes[axis].strides[0];
    }
}

tenon_status run_reduction(const gpu_scope *scope, const tenon_kernel_args *args, reduction op) {
    layout *kept = &scope->layouts[0];
    layout *reduced = &scope->layouts[1];
    split_axes(args->outputs[0], args->inputs[0], op >= REDUCE_ARGMAX, kept, reduced);
    if (reduced->rank > MAX_REDUCED_AXES) {
        return FAIL(TENON_UNSUPPORTED,
                    "%s: over %d separate axes are reduced; copy the input first", args->op,
                    MAX_REDUCED_AXES);
    }
    reduce_parameters p = {.op = op, .type = dtype_id_of(args->inputs[0]->dtype)};
    plan_packs(kept, reduced, args->inputs[0], &p);
    bool is_integer = p.type < DTYPE_F16;
    launch_plan plan = {
        .kernel = kernel_of(op, is_integer),
        .type = is_integer ? DTYPE_U64 : (dtype_id)p.type,
        .blocks = plan_teams(kept, p.packs.pack_count, p.strides[0], PACKS_A_THREAD, &p.teams),
    };
    p.part_count = count_parts(scope->gpu, &p, plan.blocks);
    uint64_t sweep = (uint64_t)SWEEP_PACKS << (p.teams.high_bit - p.teams.low_bit);
    p.part_packs = divide_up(p.packs.pack_count, p.part_count * sweep) * sweep;
    if (p.part_count == 1) {
        return launch_slabs(scope, args, kept, plan, &p);
    }
    size_t bytes = p.teams.rows.pack_count * p.part_count * PARTIAL_BYTES;
    CUdeviceptr partials = 0;
    RETURN_IF_FAILED(allocate_block(scope, DEVICE_MEMORY, bytes, &partials));
    p.partials = partials;
    tenon_status status = launch_slabs(scope, args, kept, plan, &p);
    free_block(scope, DEVICE_MEMORY, partials, bytes);
    return status;
}
