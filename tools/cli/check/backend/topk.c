/* topk. A trial's sizes are the rows, their length, and k where the length allows it. k lies past
 * the trial's rank, so that it stays the same through a prepared call. */
#include "check/backend/sums.h"

#include <math.h>
#include <sys/param.h>

enum { ROWS, LENGTH, PICKS };

static void try_topk(session *self) {
    trial recipe = {.rank = 2, .sizes = {3, 37, 4}};
    if (!try_forms(self, recipe, 1)) {
        return;
    }
    for (trial whole = {.rank = 2, .sizes = {2, 19, 19}}; whole.values <= VALUES_MIXED;
         whole.values++) {
        try_one(self, whole);
    }
    recipe.values = VALUES_MIXED;
    try_lengths(self, recipe, LENGTH);
    try_layouts(self, recipe, 1);
    try_broadcasts(self, recipe, 1);
    if (is_sample_type(self)) {
        try_large(
            self,
            (trial){.rank = 2, .sizes = {1, self->large_size / 4 + 1, 9}, .values = VALUES_WIDE});
        try_large(self, (trial){.rank = 2, .sizes = {self->large_size / 400 + 1, 100, 2}});
        try_sharing(self, (trial){.rank = 2, .sizes = {2, rival_size(self) / 2 + 1, 3}});
    }
}

static bool pose_topk(problem *self) {
    const int64_t *sizes = self->trial.sizes;
    const int64_t shape[] = {sizes[ROWS], MIN(sizes[PICKS], sizes[LENGTH])};
    add_input(self, self->session->type, 2, sizes, 1);
    add_output(self, self->session->type, 2, shape);
    add_output(self, TYPE(INT64), 2, shape);
    give_integer(self, "k", shape[1]);
    return true;
}

static int64_t find_first_greatest(const array *x, int64_t first, const bool *taken) {
    int64_t best = -1;
    long double greatest = 0;
    for (int64_t i = 0; i < x->shape[1] && !isnan(greatest); i++) {
        long double value = number_at(x, first + i).re;
        if (!taken[first + i] && (best < 0 || !(value <= greatest))) {
            best = i;
            greatest = value;
        }
    }
    return best;
}

static bool judge_topk(problem *self) {
    const array *x = &self->inputs[0], *indices = &self->outputs[1];
    bool *taken = scope_zeros(&self->scope, (size_t)x->count * sizeof *taken);
    for (int64_t i = 0; i < indices->count; i++) {
        int64_t first = i / indices->shape[1] * x->shape[1];
        int64_t best = find_first_greatest(x, first, taken);
        taken[first + best] = true;
        if (!expect_copy(self, i, element_at(x, first + best))) {
            return false;
        }
        if (number_at(indices, i).re != best) {
            return reject_element(self, CAUSE_VALUE, 1, i, &best);
        }
    }
    return true;
}

const family topk_family = {try_topk, pose_topk, judge_topk, TWIN_NONE, false};
