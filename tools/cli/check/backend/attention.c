/* attention. A trial's sizes are the heads of k, the queries, the keys and the size of each. */
#include "check/backend/sums.h"
#include "common/arguments.h"

#include <math.h>

enum { HEADS, QUERIES, KEYS, SIZE };
enum { Q, K, V, MASK };
enum {
    MOTIF_STEEP = 1, /* the exponential of a score overflows */
    MOTIF_NAN,       /* in q */
};

typedef struct {
    int batch;
    int sharing; /* the heads of q for each of k */
    bool is_causal;
    enum { NO_MASK, KEEPING, ADDED, FOR_KEYS } mask; /* the last is one row of bools, broadcast */
    int cache;                                       /* the type of k and v */
    precision allowed;
    double scale;   /* 0 is the default */
    int extra_size; /* of v */
} form;

static const form forms[] = {
    {1, 2, .is_causal = true},
    {2, 1, .mask = KEEPING, .extra_size = 3},
    {1, 1, .is_causal = false},
    {1, 3, true, ADDED, .scale = -0.3},
    {2, 2, .mask = FOR_KEYS, .cache = OTHER(FLOAT16)},
    {1, 2, true, KEEPING, OTHER(BFLOAT16), .allowed = PRECISION_BFLOAT16},
    {1, 1, false, ADDED, OTHER(FLOAT32), .allowed = PRECISION_INT8},
    {1, 1, true, NO_MASK, OTHER(FLOAT64), .extra_size = 16},
};

static trial heads(int32_t variant, int64_t queries, int64_t keys, int64_t size) {
    return (trial){.rank = 4, .sizes = {2, queries, keys, size}, .variant = variant};
}

static void try_attention(session *self) {
    if (!try_forms(self, heads(0, 7, 19, 13), CLI_COUNT(forms))) {
        return;
    }
    try_forms(self, heads(0, 1, 37, 32), CLI_COUNT(forms));
    try_forms(self, heads(0, 21, 9, 16), CLI_COUNT(forms));
    try_one(self, heads(1, 3, 0, 8));
    for (trial other = heads(0, 9, 70, 16); ++other.motif <= MOTIF_NAN;) {
        try_forms(self, other, 2);
    }
    for (int32_t axis = QUERIES; is_sample_type(self) && axis <= SIZE; axis++) {
        try_lengths(self, heads(axis == SIZE, 3, 5, 8), axis);
    }
    try_layouts(self, heads(1, 5, 11, 8), 4);
    try_broadcasts(self, heads(1, 5, 11, 8), 4);
    int64_t side = (int64_t)sqrt((double)self->large_size);
    try_large(self, heads(0, side / 6 + 1, side / 3 + 1, 16));
    try_large(self, heads(0, 1, 3 * side + 1, 16));
    try_sharing(self, heads(1, 5, rival_size(self) / 256 + 1, 8));
}

/* The first query keeps no key. */
static void pose_mask(problem *self, const form *own) {
    const int64_t *sizes = self->trial.sizes;
    const int64_t shape[] = {own->batch, sizes[HEADS] * own->sharing, sizes[QUERIES], sizes[KEYS]};
    const element_type *type = own->mask == ADDED ? self->session->type : TYPE(BOOL);
    int32_t rank = own->mask == FOR_KEYS ? 1 : 4;
    array *mask = add_optional(self, own->mask != NO_MASK, type, rank, shape + 4 - rank);
    number hidden = {own->mask == ADDED ? -INFINITY : 0, 0};
    for (int64_t i = 0; mask->rank == 4 && i < sizes[KEYS]; i++) {
        store_number(type, element_at(mask, i), hidden);
        plant(self, mask, (uint64_t)i, hidden);
    }
}

static bool pose_attention(problem *self) {
    const int64_t *sizes = self->trial.sizes;
    const form *own = &forms[self->trial.variant];
    const element_type *type = self->session->type, *cache = chosen_type(self, own->cache);
    int64_t queries[] = {own->batch, sizes[HEADS] * own->sharing, sizes[QUERIES], sizes[SIZE]};
    int64_t keys[] = {own->batch, sizes[HEADS], sizes[KEYS], sizes[SIZE]};
    array *q = add_input(self, type, 4, queries, 1);
    scale_values(q, self->trial.motif == MOTIF_STEEP ? 32 : 0.125);
    if (self->trial.motif == MOTIF_NAN && own->mask == NO_MASK) {
        plant(self, q, 0, (number){NAN, 0});
    }
    add_input(self, cache, 4, keys, 1);
    queries[SIZE] = keys[SIZE] += own->extra_size;
    add_input(self, cache, 4, keys, 1);
    pose_mask(self, own);
    add_output(self, type, 4, queries);
    give_integer(self, "causal", own->is_causal);
    if (own->scale != 0) {
        give_real(self, "scale", own->scale);
    }
    give_precision(self, own->allowed);
    return true;
}

/* One query's share of each key, and how far each may be off, relative to itself. */
static double weigh_keys(const problem *self, double *const *inputs, int64_t query, int64_t count,
                         double *shares) {
    const int64_t *sizes = self->trial.sizes;
    const form *own = &forms[self->trial.variant];
    int64_t size = sizes[SIZE], first = query / sizes[QUERIES] / own->sharing * sizes[KEYS];
    double scale = own->scale != 0 ? own->scale : 1 / sqrt((double)size);
    double greatest = -INFINITY, largest = 0, total = 0;
    for (int64_t key = 0; key < count; key++) {
        double score = 0, magnitude = 0;
        for (int64_t i = 0; i < size; i++) {
            double term = scale * inputs[Q][query * size + i] * inputs[K][(first + key) * size + i];
            score += term;
            magnitude += fabs(term);
        }
        double entry = own->mask == NO_MASK
                           ? 1
                           : inputs[MASK][(own->mask == FOR_KEYS ? 0 : query * sizes[KEYS]) + key];
        double added = own->mask == ADDED ? entry : entry != 0 ? 0 : -INFINITY;
        shares[key] = score + added;
        greatest = fmax(greatest, shares[key]);
        largest = isinf(added) ? largest : fmax(largest, magnitude + fabs(added));
    }
    for (int64_t key = 0; key < count; key++) {
        shares[key] = shares[key] == -INFINITY ? 0 : exp(shares[key] - greatest);
        total += shares[key];
    }
    for (int64_t key = 0; total != 0 && key < count; key++) {
        shares[key] /= total;
    }
    return expm1(2 * largest * error_of_sums(self, size, own->allowed));
}

static bool judge_attention(problem *self) {
    const int64_t *sizes = self->trial.sizes;
    const form *own = &forms[self->trial.variant];
    double *inputs[4];
    for (int i = 0; i < CLI_COUNT(inputs); i++) {
        inputs[i] = load_reals(self, &self->inputs[i]);
    }
    double *shares = scope_allocate(&self->scope, (size_t)sizes[KEYS] * sizeof *shares);
    int64_t size = sizes[SIZE] + own->extra_size;
    for (int64_t query = 0; query < self->outputs[0].count / size; query++) {
        int64_t later = own->is_causal ? sizes[QUERIES] - 1 - query % sizes[QUERIES] : 0;
        int64_t count = sizes[KEYS] - later;
        double rate = weigh_keys(self, inputs, query, count, shares) +
                      2 * error_of_sums(self, sizes[KEYS] + 8, own->allowed);
        const double *v = inputs[V] + query / sizes[QUERIES] / own->sharing * sizes[KEYS] * size;
        show_life();
        for (int64_t i = 0; i < size; i++) {
            double sum = 0, magnitude = 0;
            for (int64_t key = 0; key < count; key++) {
                sum += shares[key] * v[key * size + i];
                magnitude += shares[key] * fabs(v[key * size + i]);
            }
            if (!expect_activated(self, query * size + i, NULL, sum, rate * magnitude)) {
                return false;
            }
        }
    }
    return true;
}

const family attention_family = {try_attention, pose_attention, judge_attention, TWIN_NONE, false};
