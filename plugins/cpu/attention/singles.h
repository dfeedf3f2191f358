/* attention for a few queries, as when a model generates a token from a long cache.
 *
 * The lanes run along each query, and along its scores, so none is wasted. Where
 * there are few key heads, their keys are cut into parts for the threads, and the parts' sums are
 * joined at the end. The cuts do not depend on the number of threads. */
#ifndef CPU_ATTENTION_SINGLES_H
#define CPU_ATTENTION_SINGLES_H

#include "cpu/attention/row_tiles.h"

enum {
    MOST_PARTS = 64,       /* over all key heads, if they are cut at all */
    PARTS_BYTES = 4 << 20, /* the most for their sums */
    SINGLE_WORK = 1 << 16, /* multiply-adds that are worth another thread */
};

/* One query's state. All lanes have one peak, and their totals add up to the query's. */
typedef struct {
    running_softmax softmax;
    vreal sums[];
} single;

typedef struct {
    const attention_call *call;
    int64_t singles; /* of a key head: by their heads, and then by their tokens */
    int64_t query_vectors, value_vectors;
    int64_t parts, part_keys;
    char *states; /* those of each task if there are several parts, and else of each thread */
    int64_t single_bytes;
    char *workspaces;
    int64_t worker_bytes;
    int64_t keys, values; /* offsets in a workspace, which starts with the queries */
} single_plan;

VEC_INLINE single *single_at(const single_plan *plan, int64_t set, int64_t number) {
    return (single *)(plan->states + (set * plan->singles + number) * plan->single_bytes);
}

VEC_INLINE attention_place place_of_single(const attention_call *call, int64_t key_head,
                                           int64_t number) {
    return (attention_place){key_head / call->key_heads,
                             key_head % call->key_heads * call->group + number / call->queries,
                             number % call->queries};
}

/* Makes weights of one query's products with a block, and returns the factor for its sums. */
static vreal weigh_single(const attention_call *call, single *own, attention_place place,
                          int64_t first_key, int64_t keys, vreal *scores) {
    const int64_t vectors = cpu_pieces(keys, LANES);
    join_groups(scores, vectors);
    if (call->mask.data) {
        vreal terms[(BLOCK_KEYS * sizeof(real) + CPU_PATCH_MARGIN) / VEC_BYTES];
        terms[vectors - 1] = splat(0);
        read_mask(call, place, 1, first_key, keys, terms);
        for (int64_t i = 0; i < vectors; i++) {
            scores[i] += terms[i];
        }
    }
    const int64_t seen = cpu_least(keys, attention_reach(call, place.token) - first_key);
    for (int64_t i = cpu_greatest(seen, 0) / LANES; i < vectors; i++) {
        vmask is_seen = is_less(lane_numbers(), splat((real)(seen - i * LANES)));
        scores[i] = choose(is_seen, scores[i], splat(-INFINITY));
    }
    vreal peak = peak_of(scores, vectors, own->softmax.peak);
    peak = (vreal)vfold((vu8)peak, sizeof(real), greater_lanes);
    return weigh(&own->softmax, scores, vectors, splat(peak[0]));
}

/* Takes a block of keys into the sums of a tile's queries, from number `first` on. */
static void attend_tile(const single_plan *plan, int64_t key_head, int64_t set, int64_t first,
                        const vreal *queries, int64_t first_key, const stored_rows *keys,
                        const stored_rows *values) {
    row_tile tile;
    tile.rows = cpu_least(TILE_ROWS, plan->singles - first);
    for (int64_t row = 0; row < tile.rows; row++) {
        tile.queries[row] = queries + (first + row) * plan->query_vectors;
        tile.sums[row] = single_at(plan, set, first + row)->sums;
    }
    multiply_keys(&tile, keys);
    for (int64_t row = 0; row < tile.rows; row++) {
        tile.factors[row] = weigh_single(plan->call, single_at(plan, set, first + row),
                                         place_of_single(plan->call, key_head, first + row),
                                         first_key, keys->patch.lines, tile.scores[row]);
    }
    multiply_values(&tile, values);
}

/* Joins the parts of a key head's queries, whose states begin with `set`, and writes the results.
 */
static void finish_singles(const single_plan *plan, int64_t key_head, int64_t set) {
    const attention_call *call = plan->call;
    for (int64_t number = 0; number < plan->singles; number++) {
        single *own = single_at(plan, set, number);
        for (int64_t part = 1; part < plan->parts; part++) {
            const single *other = single_at(plan, set + part, number);
            vreal peak = at_least(own->softmax.peak, other->softmax.peak);
            vreal mine = weight_of(own->softmax.peak - peak);
            vreal theirs = weight_of(other->softmax.peak - peak);
            own->softmax =
                (running_softmax){peak, own->softmax.total * mine + other->softmax.total * theirs};
            for (int64_t v = 0; v < plan->value_vectors; v++) {
                own->sums[v] = own->sums[v] * mine + other->sums[v] * theirs;
            }
        }
        const vreal factor = inverse_total(lane_sum(own->softmax.total));
        for (int64_t v = 0; v < plan->value_vectors; v++) {
            own->sums[v] *= factor;
        }
        cpu_patch out = attention_patch(&call->out, place_of_single(call, key_head, number), 1, 0,
                                        call->value_size);
        cpu_write_patch(&out, own->sums, &call->out.format);
    }
}

static void open_single(const single_plan *plan, single *own, vreal *query, attention_place place) {
    const attention_call *call = plan->call;
    own->softmax = no_scores();
    memset(own->sums, 0, (size_t)plan->value_vectors * sizeof *query);
    cpu_patch row = attention_patch(&call->q, place, 1, 0, call->size);
    cpu_read_patch(query, &row, &call->q.format);
    for (int64_t v = 0; v < plan->query_vectors; v++) {
        query[v] =
            load_reals(query + v, cpu_least(LANES, call->size - v * LANES)) * (real)call->scale;
    }
}

static void attend_singles(void *ctx, int64_t task, int32_t worker) {
    const single_plan *plan = ctx;
    const attention_call *call = plan->call;
    char *workspace = plan->workspaces + worker * plan->worker_bytes;
    vreal *queries = (vreal *)workspace;
    const int64_t key_head = task / plan->parts;
    const int64_t set = plan->parts > 1 ? task : worker;
    for (int64_t number = 0; number < plan->singles; number++) {
        open_single(plan, single_at(plan, set, number), queries + number * plan->query_vectors,
                    place_of_single(call, key_head, number));
    }
    attention_place block = {key_head / call->key_heads, key_head % call->key_heads,
                             task % plan->parts * plan->part_keys};
    const int64_t end = cpu_least(block.token + plan->part_keys, call->keys);
    for (; block.token < end; block.token += BLOCK_KEYS) {
        const int64_t lines = cpu_least(BLOCK_KEYS, end - block.token);
        stored_rows keys = rows_of(&call->k, block, lines, call->size, workspace + plan->keys);
        stored_rows values =
            rows_of(&call->v, block, lines, call->value_size, workspace + plan->values);
        for (int64_t first = 0; first < plan->singles; first += TILE_ROWS) {
            attend_tile(plan, key_head, set, first, queries, block.token, &keys, &values);
        }
    }
    if (plan->parts == 1) {
        finish_singles(plan, key_head, set);
    }
}

static void cut_into_parts(single_plan *plan) {
    const attention_call *call = plan->call;
    plan->single_bytes =
        cpu_whole_cache_lines((int64_t)sizeof(single) + plan->value_vectors * VEC_BYTES);
    const int64_t most = cpu_least(MOST_PARTS, PARTS_BYTES / plan->singles / plan->single_bytes) /
                         (call->batches * call->key_heads);
    const int64_t parts = cpu_greatest(cpu_least(most, call->keys / BLOCK_KEYS), 1);
    plan->part_keys = cpu_pieces(call->keys, parts * BLOCK_KEYS) * BLOCK_KEYS;
    plan->parts = cpu_pieces(call->keys, plan->part_keys);
}

static tenon_status attend_by_singles(const attention_call *call, int32_t threads) {
    const int64_t key_heads = call->batches * call->key_heads;
    single_plan plan = {.call = call,
                        .singles = call->group * call->queries,
                        .query_vectors = cpu_pieces(call->size, LANES),
                        .value_vectors = cpu_pieces(call->value_size, LANES)};
    cut_into_parts(&plan);
    const int64_t tasks = key_heads * plan.parts;
    threads = (int32_t)cpu_least(attention_threads(call, threads, SINGLE_WORK), tasks);

    const int64_t block_bytes = cpu_least(BLOCK_KEYS, call->keys) * (int64_t)sizeof(real);
    attention_reserve(&plan.worker_bytes, plan.singles * plan.query_vectors * VEC_BYTES);
    plan.keys = attention_reserve(&plan.worker_bytes, block_bytes * call->size);
    plan.values = attention_reserve(&plan.worker_bytes, block_bytes * call->value_size);
    const int64_t state_bytes =
        (plan.parts > 1 ? tasks : threads) * plan.singles * plan.single_bytes;
    plan.states = cpu_host->acquire_scratch((size_t)(state_bytes + threads * plan.worker_bytes));
    if (!plan.states) {
        return TENON_NO_MEMORY;
    }
    plan.workspaces = plan.states + state_bytes;
    cpu_host->parallel_for(threads, tasks, attend_singles, &plan);
    for (int64_t key_head = 0; key_head < key_heads && plan.parts > 1; key_head++) {
        finish_singles(&plan, key_head, key_head * plan.parts);
    }
    cpu_host->release_scratch(plan.states);
    return TENON_OK;
}

#endif
