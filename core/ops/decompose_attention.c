/* Attention, for a block of queries at a time. Every operand is seen as (batch, heads of k, heads
 * of q for each of those, tokens, size). */
#include "steps.h"

enum { BATCH, HEADS, TOKENS };

typedef struct {
    const tenon_tensor *q;
    const tenon_tensor *k;
    const tenon_tensor *v;
    const tenon_tensor *mask;
    const tenon_tensor *output;
    const tenon_tensor *scale;
    const tenon_tensor *positions; /* within a block; NULL if each query sees all of its keys */
    bool is_added;                 /* the mask */
} operands;

/* The last query of a block sees `keys` keys, and each before it one fewer. */
static void hide_later_keys(steps *row, const operands *all, const tenon_tensor *scores,
                            int64_t count, int64_t keys) {
    tenon_tensor *corner = step_part(row, scores, -1, keys - count, count);
    const tenon_tensor *positions = step_part(row, all->positions, 0, 0, count);
    step_formula(row, corner, "select(b <= c, a, -inf)",
                 INPUTS(corner, positions, step_split(row, positions, 0, count, 1)));
}

static void attend(steps *row, const operands *all, int64_t start, int64_t count, int64_t keys) {
    const tenon_tensor *q = step_working(row, step_part(row, all->q, -2, start, count));
    const tenon_tensor *k = step_transpose(row, step_part(row, all->k, -2, 0, keys));
    tenon_tensor *scores = step(row, NULL, "matmul", INPUTS(q, k), NO_ATTRS);
    if (all->mask) {
        const tenon_tensor *mask = step_part(row, all->mask, -2, start, count);
        step_formula(row, scores, all->is_added ? "a * b + C" : "select(c, a * b, a * b - inf)",
                     INPUTS(scores, all->scale, step_part(row, mask, -1, 0, keys)));
    } else {
        step(row, scores, "mul", INPUTS(scores, all->scale), NO_ATTRS);
    }
    if (all->positions) {
        hide_later_keys(row, all, scores, count, keys);
    }
    const tenon_tensor *top = step_reduce(row, NULL, "max", scores);
    step(row, scores, "softmax", INPUTS(scores), NO_ATTRS);
    /* A row that keeps nothing has weights of 0, through which a NaN in v still comes. */
    step_formula(row, scores, "select(b == -inf, 0, a)", INPUTS(scores, top));
    const tenon_tensor *mixed =
        step(row, NULL, "matmul", INPUTS(scores, step_part(row, all->v, -2, 0, keys)), NO_ATTRS);
    step(row, step_part(row, all->output, -2, start, count), "cast", &mixed, 1, NO_ATTRS);
}

tenon_status decompose_attention(void *ctx, const tenon_op_args *args) {
    (void)ctx;
    steps row = steps_for(args);
    const tenon_tensor *const *inputs = args->inputs;
    const int64_t *sizes = described(inputs[0])->shape;
    int64_t queries = sizes[TOKENS];
    int64_t heads = described(inputs[1])->shape[HEADS];
    int64_t keys = described(inputs[1])->shape[TOKENS];
    int64_t sharing = sizes[HEADS] / heads;
    bool is_causal = integer_attr(args->attrs, "causal");
    int64_t blind = is_causal || !keys ? queries - least_of(queries, keys) : 0;
    int64_t block =
        least_of(queries, BLOCK_ELEMENTS / sizes[BATCH] / sizes[HEADS] / (keys + 1) + 1);
    double scale = 1;
    op_host->attr_float(args->attrs, "scale", &scale);
    operands all = {.is_added = inputs[3] && is_float(described(inputs[3])->dtype)};
    all.q = step_split(&row, inputs[0], HEADS, heads, sharing);
    all.k = step_split(&row, step_working(&row, inputs[1]), HEADS, heads, 1);
    all.v = step_split(&row, step_working(&row, inputs[2]), HEADS, heads, 1);
    all.mask = step_split(&row, inputs[3], HEADS, heads, sharing);
    all.output = step_split(&row, args->outputs[0], HEADS, heads, sharing);
    all.scale = step_number(&row, scale);
    all.positions = is_causal && block > 1 ? step_count_up(&row, block) : NULL;
    step_fill(&row, step_part(&row, all.output, -2, 0, blind), 0);
    int32_t kept = row.count;
    for (int64_t start = blind; start < queries && row.status == TENON_OK; start += block) {
        int64_t count = least_of(block, queries - start);
        attend(&row, &all, start, count, is_causal ? keys - queries + start + count : keys);
        steps_keep(&row, kept);
    }
    return steps_end(&row);
}
