/* attention for a few queries, as when a model generates a token from a long cache.
 *
 * Each query goes by itself through a block of keys, which is then in the first-level cache. Where
 * there are few key heads, their keys are cut into parts for the threads, and the parts' sums are
 * joined at the end. The cuts do not depend on the number of threads. */
#ifndef CPU_ATTENTION_SINGLES_H
#define CPU_ATTENTION_SINGLES_H

#include "cpu/attention/weights.h"

enum {
    SUM_VECTORS = 4,       /* of a query's sums, in registers at a time */
    PART_KEYS = 128,       /* at least */
    MOST_PARTS = 64,       /* over all key heads, if they are cut at all */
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

/* Lane i of the result is the sum of the lanes of vectors[i]. Each round halves the vectors. */
VEC_INLINE vreal lane_sums(vreal vectors[LANES]) {
    UNROLLED for (int round = 0; round < __builtin_ctz(LANES); round++) {
        const int unit = (int)sizeof(real) << round;
        UNROLLED for (int64_t i = 0; i < LANES / 2 >> round; i++) {
            vu8 a = (vu8)vectors[2 * i];
            vu8 b = (vu8)vectors[2 * i + 1];
            vectors[i] =
                unit < 16 ? (vreal)vinterleave(a, b, unit, 0) + (vreal)vinterleave(a, b, unit, 1)
                          : (vreal)valternate_groups(a, b, 0) + (vreal)valternate_groups(a, b, 1);
        }
    }
    return vectors[0];
}

VEC_INLINE void dot_step(vreal sums[LANES], vreal query, const char *key, int64_t step,
                         int64_t keys, int64_t lanes) {
    UNROLLED for (int i = 0; i < LANES; i++) {
        if (i < keys) {
            sums[i] = mul_add(query, load_reals(key + i * step, lanes), sums[i]);
        }
    }
}

/* The scores of up to LANES keys, from `first` on. */
FOR_EACH_SIZE vreal dots(const vreal *query, const cpu_patch *keys, int64_t first, int64_t count) {
    vreal sums[LANES];
    UNROLLED for (int i = 0; i < LANES; i++) {
        sums[i] = splat(0);
    }
    const char *key = (const char *)line_of(keys, first);
    int64_t left = keys->length;
    ROLLED for (; left >= LANES; left -= LANES, key += VEC_BYTES) {
        dot_step(sums, *query++, key, keys->line_stride, count, LANES);
    }
    if (left > 0) {
        dot_step(sums, *query, key, keys->line_stride, count, left);
    }
    return lane_sums(sums);
}

/* Takes the weighted values into `vectors` sums, from `first` on. Two keys go side by side, so that
 * no sum waits for itself. */
FOR_EACH_SIZE void add_weighted(vreal *sums, vreal factor, const real *weights, int64_t count,
                                const cpu_patch *values, int64_t first, const int vectors,
                                int64_t lanes) {
    vreal parts[2][SUM_VECTORS] = {{{0}}};
    int64_t key = 0;
    ROLLED for (; key + 2 <= count; key += 2) {
        UNROLLED for (int side = 0; side < 2; side++) {
            const real *value = line_of(values, key + side) + first * LANES;
            UNROLLED for (int64_t v = 0; v < vectors; v++) {
                parts[side][v] = mul_add(splat(weights[key + side]),
                                         load_reals(value + v * LANES, lanes), parts[side][v]);
            }
        }
    }
    UNROLLED for (int64_t v = 0; v < vectors; v++) {
        if (key < count) {
            vreal value = load_reals(line_of(values, key) + (first + v) * LANES, lanes);
            parts[0][v] = mul_add(splat(weights[key]), value, parts[0][v]);
        }
        sums[first + v] = mul_add(sums[first + v], factor, parts[0][v] + parts[1][v]);
    }
}

/* Takes the first `count` keys of a block into a query's sums. */
static void attend_single(const attention_call *call, single *own, const vreal *query,
                          attention_place place, int64_t first_key, int64_t count,
                          const cpu_patch *keys, const cpu_patch *values) {
    vreal scores[BLOCK_KEYS / LANES];
    const int64_t vectors = cpu_pieces(count, LANES);
    const int64_t whole = count / LANES;
    for (int64_t i = 0; i < whole; i++) {
        scores[i] = dots(query, keys, i * LANES, LANES);
    }
    if (whole < vectors) {
        scores[whole] = dots(query, keys, whole * LANES, count % LANES);
    }
    if (call->mask.data) {
        vreal terms[(BLOCK_KEYS * sizeof(real) + CPU_PATCH_MARGIN) / VEC_BYTES];
        terms[vectors - 1] = splat(0);
        read_mask(call, place, 1, first_key, count, terms);
        for (int64_t i = 0; i < vectors; i++) {
            scores[i] += terms[i];
        }
    }
    if (whole < vectors) {
        vmask is_key = is_less(lane_numbers(), splat((real)(count % LANES)));
        scores[whole] = choose(is_key, scores[whole], splat(-INFINITY));
    }
    vreal peak = peak_of(scores, vectors, own->softmax.peak);
    peak = (vreal)vfold((vu8)peak, sizeof(real), greater_lanes);
    const vreal factor = weigh(&own->softmax, scores, vectors, splat(peak[0]));

    const real *weights = (const real *)scores;
    int64_t v = 0;
    for (; (v + SUM_VECTORS) * LANES <= values->length; v += SUM_VECTORS) {
        add_weighted(own->sums, factor, weights, count, values, v, SUM_VECTORS, LANES);
    }
    for (; v * LANES < values->length; v++) {
        add_weighted(own->sums, factor, weights, count, values, v, 1,
                     cpu_least(LANES, values->length - v * LANES));
    }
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
        cpu_patch keys = attention_rows(&call->k, block, lines, call->size, workspace + plan->keys);
        cpu_patch values =
            attention_rows(&call->v, block, lines, call->value_size, workspace + plan->values);
        for (int64_t number = 0; number < plan->singles; number++) {
            attention_place place = place_of_single(call, key_head, number);
            int64_t count = cpu_least(lines, attention_reach(call, place.token) - block.token);
            if (count > 0) {
                attend_single(call, single_at(plan, set, number),
                              queries + number * plan->query_vectors, place, block.token, count,
                              &keys, &values);
            }
        }
    }
    if (plan->parts == 1) {
        finish_singles(plan, key_head, set);
    }
}

static tenon_status attend_by_singles(const attention_call *call, int32_t threads) {
    const int64_t key_heads = call->batches * call->key_heads;
    single_plan plan = {.call = call,
                        .singles = call->group * call->queries,
                        .query_vectors = cpu_pieces(call->size, LANES),
                        .value_vectors = cpu_pieces(call->value_size, LANES)};
    const int64_t parts =
        cpu_greatest(cpu_least(MOST_PARTS / key_heads, call->keys / PART_KEYS), 1);
    plan.part_keys = cpu_pieces(call->keys, parts * BLOCK_KEYS) * BLOCK_KEYS;
    plan.parts = cpu_pieces(call->keys, plan.part_keys);
    const int64_t tasks = key_heads * plan.parts;
    threads = (int32_t)cpu_least(attention_threads(call, threads, SINGLE_WORK), tasks);

    const int64_t block_bytes = cpu_least(BLOCK_KEYS, call->keys) * (int64_t)sizeof(real);
    attention_reserve(&plan.worker_bytes, plan.singles * plan.query_vectors * VEC_BYTES);
    plan.keys = attention_reserve(&plan.worker_bytes, block_bytes * call->size);
    plan.values = attention_reserve(&plan.worker_bytes, block_bytes * call->value_size);
    plan.single_bytes =
        cpu_whole_cache_lines((int64_t)sizeof(single) + plan.value_vectors * VEC_BYTES);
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
