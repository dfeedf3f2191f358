/* Settles how to walk a layout. No choice made here changes a result. */
#include "cpu/iterator/plan.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LINE = 64,
    SHORT_ROW_BYTES = 256, /* up to this, a call of the loops for each row costs too much */
    BUFFER_BYTES = 4096,   /* of a gathered operand; several fit the first-level cache */
    TASKS_PER_THREAD = 8,  /* so that a thread that is held up leaves little to wait for */
    SMALLEST_CACHE = 8 << 20,
    LARGEST_CACHE = 32 << 20, /* a larger one is shared by so many cores that less is ours */
    BLOCK_BYTES = 2048,
    FAR_BLOCK_BYTES = 1024,
    PREFETCH_BYTES = 2048,
    PREFETCH_WORK = 1 << 20,
    TRANSPOSED_BYTES = 256 << 10,
    TRANSPOSED_RUN_BYTES = 1024,
    NEAR_TRANSPOSED_BYTES = 16 << 10,
    NEAR_TRANSPOSED_RUN_BYTES = 128,
};

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t greatest(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t count_parts(int64_t whole, int64_t part) {
    return whole <= part ? 1 : (whole - 1) / part + 1;
}

static int outgrows_cache(int64_t bytes) {
    static _Atomic int64_t known;
    if (bytes < SMALLEST_CACHE) {
        return 0;
    }
    int64_t cache = atomic_load_explicit(&known, memory_order_relaxed);
    if (cache == 0) {
        cache = sysconf(_SC_LEVEL3_CACHE_SIZE);
        cache = cache > 0 ? least(cache, LARGEST_CACHE) : LARGEST_CACHE;
        atomic_store_explicit(&known, cache, memory_order_relaxed);
    }
    return bytes >= cache;
}

/* The bytes that the operands occupy, counting a broadcast element once. */
static int64_t footprint(const cpu_plan *plan) {
    int64_t total = 0;
    for (int32_t i = 0; i < plan->operand_count; i++) {
        int64_t bytes = plan->operands[i].size;
        for (int32_t k = 0; k < plan->axis_count; k++) {
            bytes *= plan->axes[k].strides[i] != 0 ? plan->axes[k].size : 1;
        }
        total += bytes;
    }
    return total;
}

/* An axis along which some input lies closer together than along the columns; else NULL. */
static cpu_axis *find_transposed(cpu_plan *plan) {
    for (int32_t i = 1; i < plan->operand_count; i++) {
        cpu_axis *closest = NULL;
        int64_t distance = llabs(plan->columns->strides[i]);
        for (int32_t k = 0; k < plan->axis_count && distance > plan->operands[i].size; k++) {
            int64_t stride = llabs(plan->axes[k].strides[i]);
            if (stride != 0 && stride < distance && plan->axes[k].size > 1) {
                closest = &plan->axes[k];
                distance = stride;
            }
        }
        if (closest) {
            return closest;
        }
    }
    return NULL;
}

/* Picks the two axes of a tile, and returns whether an input is transposed between them. */
static int choose_axes(cpu_plan *plan) {
    plan->columns = &plan->axes[0];
    plan->rows = &plan->axes[1];
    cpu_axis *transposed = find_transposed(plan);
    plan->rows = transposed ? transposed : plan->rows;
    /* A stack of tiny matrices is better walked along the stack. */
    int64_t area = plan->columns->size * plan->rows->size;
    for (int32_t k = 1; k < plan->axis_count && area < 48; k++) {
        if (plan->axes[k].size >= 48) {
            plan->rows = &plan->axes[0];
            plan->columns = &plan->axes[k];
            return 1;
        }
    }
    return transposed != NULL;
}

/* Returns the bytes of one element of all buffered operands. */
static int64_t choose_access(cpu_plan *plan) {
    int64_t buffered = 0;
    for (int32_t i = 0; i < plan->operand_count; i++) {
        cpu_operand *operand = &plan->operands[i];
        int64_t stride = plan->columns->strides[i];
        int is_even = !plan->is_packed || plan->rows->strides[i] == stride * plan->columns->size;
        operand->access = is_even && stride == operand->size ? CPU_DIRECT
                          : is_even && stride == 0           ? CPU_UNIFORM
                                                             : CPU_BUFFERED;
        buffered += operand->access == CPU_BUFFERED ? operand->size : 0;
    }
    return buffered;
}

/* Whether to join rows. Beyond short ones it pays only if one gather serves many tiles. */
static int should_pack(const cpu_plan *plan, int32_t widest) {
    int64_t bytes = plan->columns->size * widest;
    if (plan->rows->size == 1 || bytes > BUFFER_BYTES / 2) {
        return 0;
    }
    int is_reused = plan->rows->size * bytes >= 4 * (int64_t)BUFFER_BYTES;
    for (int32_t i = 0; i < plan->operand_count && is_reused; i++) {
        int64_t stride = plan->rows->strides[i];
        is_reused = stride == 0 || stride == plan->columns->strides[i] * plan->columns->size;
    }
    return bytes <= SHORT_ROW_BYTES || is_reused;
}

static void choose_tile(cpu_plan *plan, int is_transposed, int is_far, int32_t widest) {
    int64_t buffered = choose_access(plan);
    int64_t area = plan->element_count;
    if (plan->threads > 1) {
        area = (area / ((int64_t)plan->threads * TASKS_PER_THREAD) + LINE) / LINE * LINE;
    }
    int64_t columns = area;
    if (is_transposed && !plan->is_packed) {
        /* Both the transposed operand and the others must be read in runs of some length. */
        int64_t rows = least(plan->rows->size,
                             (is_far ? TRANSPOSED_RUN_BYTES : NEAR_TRANSPOSED_RUN_BYTES) / widest);
        int64_t bytes = is_far && rows * widest >= LINE ? TRANSPOSED_BYTES : NEAR_TRANSPOSED_BYTES;
        columns = greatest(bytes / (greatest(buffered, 1) * rows) / LINE * LINE, LINE);
        rows = least(rows, greatest(bytes / (greatest(buffered, 1) * columns), 1));
        area = rows * least(columns, plan->columns->size);
    } else if (buffered > 0) {
        area = columns = BUFFER_BYTES >> __builtin_ctz(widest);
    }
    plan->columns->tile = least(columns, plan->columns->size);
    plan->rows->tile = plan->rows->size == 1 ? 1 : greatest(area / plan->columns->tile, 1);
    if (plan->is_packed) {
        /* A multiple of 16 rows keeps every tile as well aligned as the first. */
        plan->rows->tile &= plan->rows->tile > 16 ? ~15 : ~0;
        plan->columns->tile = plan->columns->size;
    }
    plan->rows->tile = least(plan->rows->tile, plan->rows->size);
    plan->tile_count = 1;
    for (int32_t k = 0; k < plan->axis_count; k++) {
        plan->tile_count *= count_parts(plan->axes[k].size, plan->axes[k].tile);
    }
    plan->task_count =
        plan->threads == 1 ? 1 : least(plan->tile_count, (int64_t)plan->threads * TASKS_PER_THREAD);
    plan->threads = (int32_t)least(plan->threads, plan->task_count);
}

static int varies(const cpu_plan *plan, int32_t value) {
    return value < plan->operand_count ? plan->operands[value].access != CPU_UNIFORM
                                       : plan->program->steps[value - plan->operand_count].varies;
}

/* Marks what is uniform, and returns how many steps are not. */
static int32_t mark_steps(cpu_plan *plan, cpu_program *program) {
    int32_t varying = 0;
    for (cpu_step *step = program->steps; step < program->steps + program->step_count; step++) {
        step->uniform = 0;
        step->varies = 0;
        for (int k = 0; k < 3 && step->operands[k] != 0; k++) {
            int operand_varies = varies(plan, step->operands[k]);
            step->varies |= operand_varies;
            step->uniform |= !operand_varies << k;
        }
        varying += step->varies;
    }
    plan->result_varies = varies(plan, program->result);
    return varying;
}

/* Streaming pays for whole lines that are not read as well. */
static int should_stream(const cpu_plan *plan) {
    int64_t run = plan->columns->tile * (plan->is_packed ? plan->rows->tile : 1);
    int streams =
        plan->operands[0].access == CPU_DIRECT && run * plan->operands[0].size >= 4 * (int64_t)LINE;
    for (int32_t i = 1; i < plan->operand_count; i++) {
        streams = streams && plan->operands[i].data != plan->operands[0].data;
    }
    return streams;
}

static void choose_prefetches(cpu_plan *plan) {
    int64_t run = plan->columns->tile;
    for (int32_t i = 0; i < plan->operand_count; i++) {
        cpu_operand *operand = &plan->operands[i];
        int64_t row_stride = plan->rows->strides[i];
        int goes_on = plan->is_packed || plan->rows->tile == 1 ||
                      row_stride == run * operand->size ||
                      run * operand->size > 4 * (int64_t)PREFETCH_BYTES;
        int is_read = operand->access == CPU_DIRECT && (i > 0 || !plan->streams);
        operand->ahead = !is_read  ? 0
                         : goes_on ? PREFETCH_BYTES
                                   : row_stride * count_parts(PREFETCH_BYTES, run * operand->size);
    }
}

/* Takes `bytes` of a worker's memory, and a margin of one line. That is what gathers may write past
 * their end, and it keeps buffers of equal size out of each other's cache sets. */
static int32_t reserve(cpu_plan *plan, int64_t bytes) {
    int32_t offset = plan->worker_bytes;
    plan->worker_bytes += (int32_t)((bytes + 2 * (int64_t)LINE - 1) & -LINE);
    return offset;
}

static void place_buffers(cpu_plan *plan, cpu_program *program, int32_t widest) {
    plan->worker_bytes = 0;
    reserve(plan, (int64_t)sizeof(char *) * (plan->operand_count + program->step_count));
    for (int32_t i = 0; i < plan->operand_count; i++) {
        cpu_operand *operand = &plan->operands[i];
        if (operand->access == CPU_BUFFERED) {
            int64_t bytes = plan->columns->tile * operand->size;
            /* An odd number of lines spreads a column of the buffer over all cache sets. */
            operand->pitch =
                (int32_t)(plan->is_packed ? bytes : ((bytes + LINE - 1) & -LINE) | LINE);
            operand->offset = reserve(plan, operand->pitch * plan->rows->tile);
        } else if (operand->access == CPU_UNIFORM) {
            operand->offset = reserve(plan, CPU_UNIFORM_BYTES);
        }
    }
    int32_t slots = reserve(plan, plan->block == INT64_MAX ? 0 : plan->block * widest);
    int32_t slot_bytes = plan->worker_bytes - slots;
    plan->worker_bytes = slots + program->slot_count * slot_bytes;
    for (cpu_step *step = program->steps; step < program->steps + program->step_count; step++) {
        step->offset =
            step->varies ? slots + step->slot * slot_bytes : reserve(plan, CPU_UNIFORM_BYTES);
    }
}

void cpu_plan_work(cpu_plan *plan, cpu_program *program, int32_t threads) {
    int64_t cost = program->cost;
    int32_t widest = 1;
    for (int32_t i = 0; i < plan->operand_count; i++) {
        cost += plan->axes[0].strides[i] != 0 ? plan->operands[i].size : 0;
        widest = (int32_t)greatest(widest, plan->operands[i].size);
    }
    int64_t work = least(plan->element_count, INT32_MAX) * cost;
    int is_far = work >= SMALLEST_CACHE && outgrows_cache(footprint(plan));
    int is_transposed = choose_axes(plan);
    plan->program = program;
    plan->threads = (int32_t)greatest(least(threads, work / CPU_COST_PER_THREAD), 1);
    plan->is_packed = should_pack(plan, widest);
    choose_tile(plan, is_transposed, is_far, widest);

    int32_t varying = mark_steps(plan, program);
    plan->streams = is_far && should_stream(plan);
    plan->prefetches = is_far || (varying > 1 && work > PREFETCH_WORK);
    if (plan->prefetches) {
        choose_prefetches(plan);
    }
    plan->anchor = 0;
    for (int32_t i = 1; i < plan->operand_count && !plan->streams; i++) {
        const cpu_operand *operand = &plan->operands[i];
        if (operand->access == CPU_DIRECT && operand->size > plan->operands[plan->anchor].size) {
            plan->anchor = i;
        }
    }

    for (int32_t i = 0; i < program->step_count; i++) {
        widest = (int32_t)greatest(widest, program->steps[i].size);
    }
    plan->block = INT64_MAX;
    if (varying > 1 || (is_far && plan->result_varies)) {
        int64_t bytes = is_far ? FAR_BLOCK_BYTES : BLOCK_BYTES;
        plan->block =
            greatest((program->slot_count > 32 ? bytes / 4 : bytes) >> __builtin_ctz(widest), LINE);
    }
    place_buffers(plan, program, widest);
}
