/* attention for many queries.
 *
 * A strip is the queries of one head that fill a vector's lanes. Its queries, scores and results
 * are kept transposed, so the softmax never crosses lanes, and both products take k and v as they
 * are stored, one broadcast element at a time. A tile multiplies a few strips at once. */
#ifndef CPU_ATTENTION_STRIPS_H
#define CPU_ATTENTION_STRIPS_H

#include "cpu/attention/weights.h"
#include "cpu/simd/accumulate.h"

#include <stdatomic.h>

enum {
    TILE_STRIPS = 3,
    TILE_HEIGHT = VEC_REGISTERS / 4,
    TILE_STEPS = 4,             /* in one turn of a tile's loop */
    TASK_QUERIES = 384,         /* enough to repay fetching or converting a block of k and v */
    TASKS_PER_THREAD = 4,       /* at least, so that all end at much the same time */
    ALL_STRIPS_BYTES = 8 << 20, /* over all threads */
    STRIP_WORK = 1 << 18,       /* multiply-adds that are worth another thread */
};

typedef struct {
    running_softmax softmax;
    attention_place place;
    int64_t count;  /* of queries */
    int64_t reach;  /* of the last one */
    vreal *queries; /* scaled; a vector for each column */
    vreal *sums;    /* likewise */
} strip;

typedef struct {
    const attention_call *call;
    int64_t strips; /* of a key head: by their tokens, and then by their heads */
    int64_t task_strips;
    int64_t head_tasks;
    _Atomic int64_t started;
    char *workspaces;
    int64_t worker_bytes;
    int64_t scores, terms, columns, keys, values, stage; /* offsets in a workspace */
} strip_plan;

/* For each strip s, out[s][row] = the sum over i < depths[s] of a(row, i) in[s][i]. The depths
 * never fall from one strip to the next, and a strip with none is left alone. */
typedef struct {
    const vreal *in[TILE_STRIPS];
    vreal *out[TILE_STRIPS];
    int64_t depths[TILE_STRIPS];
} strip_product;

VEC_INLINE void tile_step(vreal sums[TILE_STRIPS][TILE_HEIGHT], const int first, const int height,
                          const strip_product *operands, int64_t i, const real *a,
                          int64_t row_step) {
    vreal in[TILE_STRIPS];
    UNROLLED for (int s = first; s < TILE_STRIPS; s++) {
        in[s] = operands->in[s][i];
    }
    UNROLLED for (int r = 0; r < height; r++) {
        vreal element = splat(a[r * row_step]);
        UNROLLED for (int s = first; s < TILE_STRIPS; s++) {
            sums[s][r] = OF_REAL(accumulate)(element, in[s], sums[s][r]);
        }
    }
}

/* `height` rows of a product, from `row` on. With `factors`, the result is added to that multiple
 * of what was there. */
FOR_EACH_SIZE void strip_tile(const strip_product *operands, const real *a, int64_t row_step,
                              int64_t depth_step, int64_t row, const int height,
                              const vreal *factors) {
    vreal sums[TILE_STRIPS][TILE_HEIGHT];
    UNROLLED for (int s = 0; s < TILE_STRIPS; s++) {
        UNROLLED for (int r = 0; r < height; r++) {
            sums[s][r] = splat(0);
        }
    }
    a += row * row_step;
    const int64_t unrolled_depth = height > 1 ? operands->depths[0] : 0;
    int64_t i = 0;
    ROLLED for (; i + TILE_STEPS <= unrolled_depth; i += TILE_STEPS) {
        UNROLLED for (int step = 0; step < TILE_STEPS; step++) {
            tile_step(sums, 0, height, operands, i + step, a + (i + step) * depth_step, row_step);
        }
    }
    UNROLLED for (int first = 0; first < TILE_STRIPS; first++) {
        ROLLED for (; i < operands->depths[first]; i++) {
            tile_step(sums, first, height, operands, i, a + i * depth_step, row_step);
        }
    }
    UNROLLED for (int s = 0; s < TILE_STRIPS; s++) {
        if (operands->depths[s] > 0) {
            vreal *out = operands->out[s] + row;
            UNROLLED for (int r = 0; r < height; r++) {
                out[r] = factors ? mul_add(out[r], factors[s], sums[s][r]) : sums[s][r];
            }
        }
    }
}

/* Scores the first counts[s] keys for each strip, and perhaps a few more. The last tile may
 * overlap the one before. */
static __attribute__((noinline)) void score_keys(strip_product operands, const cpu_patch *keys,
                                                 const int64_t counts[TILE_STRIPS]) {
    const real *a = line_of(keys, 0);
    const int64_t step = keys->line_stride / (int64_t)sizeof(real);
    for (int64_t key = 0; key < counts[TILE_STRIPS - 1];) {
        UNROLLED for (int s = 0; s < TILE_STRIPS; s++) {
            operands.depths[s] = key < counts[s] ? keys->length : 0;
        }
        if (keys->lines >= TILE_HEIGHT) {
            key = cpu_least(key, keys->lines - TILE_HEIGHT);
            strip_tile(&operands, a, step, 1, key, TILE_HEIGHT, NULL);
            key += TILE_HEIGHT;
        } else {
            strip_tile(&operands, a, step, 1, key++, 1, NULL);
        }
    }
}

static __attribute__((noinline, nonnull)) void
add_values(strip_product operands, const cpu_patch *values, const vreal factors[TILE_STRIPS]) {
    const real *a = line_of(values, 0);
    const int64_t step = values->line_stride / (int64_t)sizeof(real);
    int64_t column = 0;
    for (; column + TILE_HEIGHT <= values->length; column += TILE_HEIGHT) {
        strip_tile(&operands, a, 1, step, column, TILE_HEIGHT, factors);
    }
    for (; column < values->length; column++) {
        strip_tile(&operands, a, 1, step, column, 1, factors);
    }
}

/* Makes each column of up to LANES rows a vector. Fewer rows must be in a buffer for LANES, and are
 * filled up with zeros, since only whole squares are transposed quickly. */
static void transpose_into(vreal *columns, const cpu_patch *rows) {
    if (rows->lines < LANES) {
        memset(line_of(rows, rows->lines), 0, (size_t)((LANES - rows->lines) * rows->line_stride));
    }
    cpu_grid grid = {rows->data, rows->stride, rows->line_stride};
    cpu_active->movers->gather((char *)columns, VEC_BYTES, &grid, rows->length, LANES,
                               sizeof(real));
}

static void add_mask(const strip_plan *plan, char *workspace, const strip *own, vreal *scores,
                     int64_t first_key, int64_t count) {
    vreal *stage = (vreal *)(workspace + plan->stage);
    const bool is_shared = plan->call->mask.token_stride == 0;
    read_mask(plan->call, own->place, is_shared ? 1 : own->count, first_key, count, stage);
    if (is_shared) {
        for (int64_t i = 0; i < count; i++) {
            scores[i] += ((const real *)stage)[i];
        }
        return;
    }
    vreal *terms = (vreal *)(workspace + plan->terms);
    transpose_into(terms, &(cpu_patch){(char *)stage, own->count, count * (int64_t)sizeof(real),
                                       count, sizeof(real)});
    for (int64_t i = 0; i < count; i++) {
        scores[i] += terms[i];
    }
}

/* The last key that a strip sees is hidden from all its queries but the last, and so on back. */
VEC_INLINE void hide_future(const strip *own, vreal *scores, int64_t first_key, int64_t count) {
    const int64_t last_shared = own->reach - own->count - first_key;
    for (int64_t i = cpu_greatest(last_shared + 1, 0); i < count; i++) {
        vmask is_hidden = is_less(lane_numbers(), splat((real)(i - last_shared)));
        scores[i] = choose(is_hidden, splat(-INFINITY), scores[i]);
    }
}

/* During a strip's last block, so that writing them does not wait for memory. */
VEC_INLINE void prefetch_results(const attention_call *call, const strip *own) {
    const cpu_patch out = attention_patch(&call->out, own->place, own->count, 0, call->value_size);
    const int64_t bytes = out.stride == call->out.format.stored_size ? out.length * out.stride : 0;
    for (int64_t line = 0; line < out.lines; line++) {
        for (int64_t offset = 0; offset < bytes; offset += 64) {
            __builtin_prefetch(out.data + line * out.line_stride + offset, 1, 2);
        }
    }
}

/* Takes one block of keys into the sums of up to TILE_STRIPS strips. */
static void attend_block(const strip_plan *plan, char *workspace, strip *strips, int64_t count,
                         int64_t first_key, const cpu_patch *keys, const cpu_patch *values) {
    strip_product scoring = {0};
    strip_product summing = {0};
    const int64_t absent = TILE_STRIPS - count;
    for (int64_t s = absent; s < TILE_STRIPS; s++) {
        const strip *own = &strips[s - absent];
        scoring.in[s] = own->queries;
        summing.in[s] = scoring.out[s] = (vreal *)(workspace + plan->scores) + s * BLOCK_KEYS;
        summing.out[s] = own->sums;
        summing.depths[s] = cpu_least(own->reach - first_key, keys->lines);
    }
    score_keys(scoring, keys, summing.depths);
    vreal factors[TILE_STRIPS];
    for (int64_t s = absent; s < TILE_STRIPS; s++) {
        strip *own = &strips[s - absent];
        vreal *scores = scoring.out[s];
        const int64_t seen = summing.depths[s];
        if (plan->call->mask.data) {
            add_mask(plan, workspace, own, scores, first_key, seen);
        }
        if (plan->call->causal) {
            hide_future(own, scores, first_key, seen);
        }
        if (own->reach == first_key + seen) {
            prefetch_results(plan->call, own);
        }
        factors[s] = weigh(&own->softmax, scores, seen, peak_of(scores, seen, own->softmax.peak));
    }
    add_values(summing, values, factors);
}

static void open_strip(const attention_call *call, strip *own, attention_place place,
                       vreal *columns, char *stage) {
    const int64_t count = cpu_least(LANES, call->queries - place.token);
    *own = (strip){no_scores(), place,
                   count,       attention_reach(call, place.token + count - 1),
                   columns,     columns + call->size};
    cpu_patch rows = attention_patch(&call->q, place, count, 0, call->size);
    if (count < LANES || !cpu_is_direct(&call->q.format, rows.stride)) {
        rows = cpu_read_patch(stage, &rows, &call->q.format);
    }
    transpose_into(columns, &rows);
    const real scale = (real)call->scale;
    for (vreal *column = columns; column < own->sums; column++) {
        *column *= scale;
    }
    memset(own->sums, 0, (size_t)call->value_size * sizeof *columns);
}

static void close_strip(const attention_call *call, const strip *own, char *stage) {
    const vreal factor = inverse_total(own->softmax.total);
    for (vreal *sum = own->sums, *end = sum + call->value_size; sum < end; sum++) {
        *sum *= factor;
    }
    cpu_patch out = attention_patch(&call->out, own->place, own->count, 0, call->value_size);
    const bool is_direct = own->count == LANES && cpu_is_direct(&call->out.format, out.stride);
    cpu_patch rows = is_direct ? out : cpu_compact_like(&out, stage, sizeof(real));
    cpu_grid grid = {(char *)own->sums, sizeof(real), VEC_BYTES};
    cpu_active->movers->gather(rows.data, rows.line_stride, &grid, LANES, rows.length,
                               sizeof(real));
    if (!is_direct) {
        cpu_write_patch(&out, stage, &call->out.format);
    }
}

/* Rows with gaps between them may all fall into a few sets of the cache, so they too are copied. */
static cpu_patch compact_block(const attention_operand *operand, attention_place place,
                               int64_t keys, int64_t size, char *buffer) {
    cpu_patch rows = attention_patch(operand, place, keys, 0, size);
    return cpu_is_direct(&operand->format, rows.stride) && rows.line_stride == size * rows.stride
               ? rows
               : cpu_read_patch(buffer, &rows, &operand->format);
}

static void attend_strips(void *ctx, int64_t task, int32_t worker) {
    strip_plan *plan = ctx;
    const attention_call *call = plan->call;
    char *workspace = plan->workspaces + worker * plan->worker_bytes;
    if (call->causal && plan->head_tasks > 1) {
        /* Later queries take longer. Whichever thread is free takes the longest that is left. */
        task = atomic_fetch_add_explicit(&plan->started, 1, memory_order_relaxed);
    }
    const int64_t head = task / plan->head_tasks;
    attention_place block = {head / call->key_heads, head % call->key_heads, 0};
    const int64_t end = plan->strips - task % plan->head_tasks * plan->task_strips;
    const int64_t count = cpu_least(plan->task_strips, end);

    strip *strips = (strip *)workspace;
    for (int64_t s = 0, number = end - count; s < count; s++, number++) {
        attention_place place = {block.batch, block.head * call->group + number % call->group,
                                 number / call->group * LANES};
        vreal *columns = (vreal *)(workspace + plan->columns) + s * (call->size + call->value_size);
        open_strip(call, &strips[s], place, columns, workspace + plan->stage);
    }
    const int64_t reach = strips[count - 1].reach;
    for (int64_t finished = 0; block.token < reach; block.token += BLOCK_KEYS) {
        const int64_t lines = cpu_least(BLOCK_KEYS, reach - block.token);
        cpu_patch keys = compact_block(&call->k, block, lines, call->size, workspace + plan->keys);
        cpu_patch values =
            compact_block(&call->v, block, lines, call->value_size, workspace + plan->values);
        while (strips[finished].reach <= block.token) {
            finished++;
        }
        for (int64_t last = count; last > finished; last -= TILE_STRIPS) {
            int64_t first = cpu_greatest(last - TILE_STRIPS, finished);
            attend_block(plan, workspace, strips + first, last - first, block.token, &keys,
                         &values);
        }
    }
    for (int64_t s = 0; s < count; s++) {
        close_strip(call, &strips[s], workspace + plan->stage);
    }
}

static void cut_into_tasks(strip_plan *plan, int32_t threads) {
    const attention_call *call = plan->call;
    const int64_t strip_bytes = (call->size + call->value_size) * VEC_BYTES;
    const int64_t most = cpu_least(TASK_QUERIES / LANES, ALL_STRIPS_BYTES / threads / strip_bytes);
    const int64_t wanted = threads > 1 ? (int64_t)threads * TASKS_PER_THREAD : 1;
    plan->strips = cpu_pieces(call->queries, LANES) * call->group;
    const int64_t tiles = cpu_pieces(plan->strips, TILE_STRIPS);
    const int64_t tasks = cpu_greatest(cpu_pieces(tiles, cpu_greatest(most / TILE_STRIPS, 1)),
                                       cpu_pieces(wanted, call->batches * call->key_heads));
    plan->task_strips = cpu_least(cpu_pieces(tiles, tasks) * TILE_STRIPS, plan->strips);
    plan->head_tasks = cpu_pieces(plan->strips, plan->task_strips);
}

static void lay_out_strips(strip_plan *plan) {
    const attention_call *call = plan->call;
    const int64_t block_bytes = cpu_least(BLOCK_KEYS, call->keys) * (int64_t)sizeof(real);
    const int64_t widest = cpu_greatest(cpu_greatest(call->size, call->value_size), BLOCK_KEYS);
    int64_t *used = &plan->worker_bytes;
    attention_reserve(used, plan->task_strips * (int64_t)sizeof(strip));
    plan->scores = attention_reserve(used, (int64_t)TILE_STRIPS * BLOCK_KEYS * VEC_BYTES);
    plan->terms = attention_reserve(used, (int64_t)BLOCK_KEYS * VEC_BYTES);
    plan->columns =
        attention_reserve(used, plan->task_strips * (call->size + call->value_size) * VEC_BYTES);
    plan->keys = attention_reserve(used, block_bytes * call->size);
    plan->values = attention_reserve(used, block_bytes * call->value_size);
    plan->stage = attention_reserve(used, widest * VEC_BYTES);
}

static tenon_status attend_by_strips(const attention_call *call, int32_t threads) {
    strip_plan plan = {.call = call};
    threads = attention_threads(call, threads, STRIP_WORK);
    cut_into_tasks(&plan, threads);
    lay_out_strips(&plan);
    const int64_t tasks = call->batches * call->key_heads * plan.head_tasks;
    threads = (int32_t)cpu_least(threads, tasks);
    plan.workspaces = cpu_host->acquire_scratch((size_t)(threads * plan.worker_bytes));
    if (!plan.workspaces) {
        return TENON_NO_MEMORY;
    }
    cpu_host->parallel_for(threads, tasks, attend_strips, &plan);
    cpu_host->release_scratch(plan.workspaces);
    return TENON_OK;
}

#endif
