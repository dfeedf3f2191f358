/* Deciding how a batch of products is computed. Costs are counted in multiply-adds of one vector,
 * of which a core does about two a cycle. */
#include "cpu/matmul/matmul.h"

enum {
    /* The costs of moving one vector, or one lone element, and of summing a vector's lanes. */
    COPY_COST = 4,
    TRANSPOSE_COST = 10,
    ELEMENT_COST = 3,
    TOTAL_COST = 3,
    PARTIAL_COST = 2,    /* of storing part of a vector */
    CALL_COST = 100,     /* of starting to pack, however little */
    THREAD_COST = 24000, /* the least work that repays a thread */

    FEW_ROWS = 12,           /* so few read b too seldom to repay packing it */
    NEAR_BYTES = 32 << 10,   /* a b that spans no more stays in the first-level cache */
    STREAM_DEPTH = 16,       /* rows of a far b that the prefetchers can follow at once */
    STREAM_BYTES = 16 << 10, /* and how much of each */
    BAND_BYTES = 4096,       /* the longest packed row of a */
    RESULT_BYTES = 512 << 10,
    DEEP = 512,              /* the depth of a block of b that is as wide as the cache allows */
    BLOCKS_BYTES = 12 << 20, /* of all threads together, which the core keeps between calls */
    BAND = 48,               /* a multiple of every tile's height, and of every vector's lanes */
    BANDED_ROWS = 2 * BAND,
    BANDED_ROW_BYTES = 1024,
    BANDED_DEPTH_BYTES = 1536,
    DOT_BAND = 4, /* rows that dots read only once are best packed just before */
    TASKS_PER_THREAD = 8,
};

static bool is_in_place(const matmul_format *format, matrix x) {
    return format->native && x.column == 1;
}

static double move_cost(const matmul_format *format, matrix x, int64_t rows, int64_t columns) {
    double elements = (double)rows * (double)columns;
    if (x.column != 1 && x.row != 1) {
        return CALL_COST + elements * ELEMENT_COST;
    }
    /* A short side still costs a whole vector, or a whole square of them. */
    int64_t lanes = format->tiles->lanes;
    double vectors = (double)padded_to(columns * format->parts, lanes) / (double)lanes;
    return CALL_COST + (x.column == 1
                            ? vectors * (double)rows * COPY_COST
                            : vectors * (double)padded_to(rows, lanes / 2) * TRANSPOSE_COST);
}

static bool is_near(const matmul_format *format, const product *p) {
    double step = (double)p->b.row;
    return (step < 0 ? -step : step) * (double)p->k * format->size <= NEAR_BYTES;
}

/* Chooses what to pack for one orientation and kind of tile, and returns the cost. */
static double choose_packing(const product *p, matmul_plan *plan) {
    const matmul_format *format = plan->format;
    const matmul_tiles *tiles = format->tiles;
    int64_t width = p->n * format->parts;
    double depth = (double)p->k * format->parts;
    double row_cost = plan->dots ? (double)width * (1.25 * depth / tiles->lanes + TOTAL_COST)
                                 : depth * (double)padded_to(width, tiles->lanes) / tiles->lanes +
                                       (width < tiles->lanes ? PARTIAL_COST : 0);

    matrix b = plan->dots ? matrix_transposed(p->b) : p->b;
    int64_t b_rows = plan->dots ? p->n : p->k;
    int64_t b_columns = plan->dots ? p->k : p->n;
    plan->pack_a = !is_in_place(format, p->a);
    plan->buffer_c = !is_in_place(format, p->c);
    plan->pack_b = !is_in_place(format, b) || format->parts > 1;
    if (!plan->dots) {
        plan->pack_b |= (!tiles->masks && width % tiles->lanes != 0) ||
                        (p->m > FEW_ROWS && !is_near(format, p));
    }
    return (double)p->m * row_cost + (plan->pack_a ? move_cost(format, p->a, p->m, p->k) : 0) +
           (plan->pack_b ? move_cost(format, b, b_rows, b_columns) * format->parts : 0) +
           (plan->buffer_c ? move_cost(format, p->c, p->m, p->n) : 0);
}

/* Chooses the tiles and what to pack for one orientation, and returns the cost. */
static double choose_method(const product *p, matmul_plan *plan) {
    double cost = choose_packing(p, plan);
    if (p->n * plan->format->parts >= plan->format->tiles->lanes) {
        return cost;
    }
    matmul_plan other = *plan;
    other.dots = true;
    double other_cost = choose_packing(p, &other);
    if (other_cost < cost) {
        *plan = other;
        return other_cost;
    }
    return cost;
}

/* The size of equal parts, in multiples of `unit`, of which `count` cover `total`. */
static int64_t part_size(int64_t total, int64_t count, int64_t unit) {
    return count == 1 ? total : cpu_least(total, cpu_pieces(cpu_pieces(total, count), unit) * unit);
}

static int64_t panel_of(const matmul_plan *plan) {
    return plan->format->tiles->panel >> (plan->format->parts - 1);
}

/* Packing a pays if b is too large for one ordinary block, and each side is used often enough. */
static bool suits_bands(const product *p, const matmul_plan *plan) {
    const matmul_format *format = plan->format;
    int64_t row_bytes = p->n * format->wide_size;
    return format->tiles->large_block_bytes > 0 && plan->pack_b && p->m >= BANDED_ROWS &&
           row_bytes >= BANDED_ROW_BYTES && p->k >= BAND &&
           (double)row_bytes * (double)p->k > format->tiles->block_bytes;
}

/* Bounds a block of b by the cache, and with it every buffer. */
static void choose_blocks(const product *p, matmul_plan *plan) {
    const matmul_format *format = plan->format;
    int64_t size = format->wide_size;
    plan->banded = suits_bands(p, plan);
    plan->pack_a |= plan->banded;
    int64_t bytes =
        cpu_least(plan->banded ? format->tiles->large_block_bytes : format->tiles->block_bytes,
                  BLOCKS_BYTES / cpu_least(plan->threads, 128));
    int64_t budget = bytes / (size * format->parts);
    int64_t panel = panel_of(plan);
    int64_t columns;
    int64_t depth;
    if (!plan->dots && p->m <= FEW_ROWS && p->b.column == 1 && !is_near(format, p) &&
        p->n > panel) {
        /* b goes by once, along its rows, and if it is packed, through the first-level cache. */
        columns = (plan->pack_b ? NEAR_BYTES / STREAM_DEPTH / format->parts : STREAM_BYTES) / size;
        depth = STREAM_DEPTH;
    } else {
        columns = budget / cpu_least(p->k, plan->banded ? BANDED_DEPTH_BYTES / size / format->parts
                                                        : DEEP) &
                  -panel;
        columns = cpu_least(columns > panel ? columns : panel, STREAM_BYTES / size);
        int64_t width = part_size(p->n, cpu_pieces(p->n, columns), panel);
        depth = budget / padded_to(width, plan->dots ? 1 : cpu_least(panel, format->tiles->lanes));
    }
    if (plan->pack_a) {
        depth = cpu_least(depth, BAND_BYTES / size);
    }
    plan->depth = part_size(p->k, cpu_pieces(p->k, depth), STREAM_DEPTH);
    plan->column_tasks = cpu_pieces(p->n, columns);
    plan->row_tasks = 1;
    if (plan->buffer_c && plan->depth < p->k) {
        /* All of a task's sums wait in the buffer until the last block. */
        int64_t row_bytes = part_size(p->n, plan->column_tasks, panel) * size;
        plan->row_tasks = cpu_pieces(p->m, RESULT_BYTES / row_bytes);
    }
}

/* Cuts the longer side until the threads have equal shares. */
static void share_out(const product *p, matmul_plan *plan) {
    int64_t most_rows = cpu_pieces(p->m, BAND);
    int64_t most_columns = cpu_pieces(p->n, panel_of(plan));
    int64_t enough = (int64_t)plan->threads * TASKS_PER_THREAD;
    int64_t tasks;
    while ((tasks = plan->batch->count * plan->row_tasks * plan->column_tasks) < enough &&
           tasks % plan->threads != 0) {
        bool tall = p->m / plan->row_tasks >= p->n / plan->column_tasks;
        if (plan->row_tasks < most_rows && (tall || plan->column_tasks >= most_columns)) {
            plan->row_tasks++;
        } else if (plan->column_tasks < most_columns) {
            plan->column_tasks++;
        } else {
            break;
        }
    }
    /* A thread keeps a packed block from task to task, so these finer ones cost nothing, and let it
     * help another that is late. */
    if (plan->depth == p->k && tasks < enough) {
        plan->row_tasks = cpu_least(most_rows, plan->row_tasks * (enough / tasks));
    }
}

void matmul_make_plan(const matmul_format *format, const product_batch *batch, int32_t threads,
                      matmul_plan *plan) {
    *plan = (matmul_plan){.format = format, .batch = batch, .products = 1};
    matmul_plan other = *plan;
    product p = batch->first;
    product turned = product_transposed(p);
    double cost = choose_method(&p, plan);
    double other_cost = choose_method(&turned, &other);
    if (other_cost < cost) {
        *plan = other;
        plan->transposed = true;
        p = turned;
        cost = other_cost;
    }

    /* With few rows or columns, reading the other operand is most of the work. */
    cost += ((double)p.m + (double)p.n) * (double)p.k * COPY_COST / format->tiles->lanes;
    double worth = cost * (double)batch->count / THREAD_COST;
    plan->threads = worth >= threads ? threads : worth > 1 ? (int32_t)worth : 1;
    choose_blocks(&p, plan);
    if (plan->threads > 1) {
        share_out(&p, plan);
    }
    plan->rows = part_size(p.m, plan->row_tasks, BAND);
    plan->columns = part_size(p.n, plan->column_tasks, panel_of(plan));
    plan->band = plan->pack_a && plan->dots && p.a.column == 1 ? DOT_BAND
                 : plan->pack_a || plan->buffer_c              ? BAND
                                                               : plan->rows;
    plan->row_tasks = cpu_pieces(p.m, plan->rows);
    plan->column_tasks = cpu_pieces(p.n, plan->columns);
    if (plan->row_tasks * plan->column_tasks == 1) {
        int64_t tasks = plan->threads == 1 ? 1 : (int64_t)plan->threads * TASKS_PER_THREAD;
        plan->products = cpu_pieces(batch->count, tasks);
    }
}
