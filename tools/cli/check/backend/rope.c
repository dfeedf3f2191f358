/* rope. A trial's sizes are the heads, the tokens and the pairs of each. */
#include "check/backend/sums.h"

#include <math.h>

enum { HEADS, TOKENS, PAIRS };

/* The variant. Without the second, the heads share their angles. */
enum { INTERLEAVED = 1, OWN_ANGLES = 2, VARIANTS = 4 };

static void try_rope(session *self) {
    trial recipe = {.rank = 3, .sizes = {2, 3, 19}};
    if (!try_forms(self, recipe, VARIANTS)) {
        return;
    }
    for (; recipe.variant <= INTERLEAVED; recipe.variant++) {
        try_lengths(self, recipe, PAIRS);
        try_layouts(self, recipe, 3);
        try_onto_input(self, recipe);
    }
    try_broadcasts(self, recipe, 3);
    try_large(self, (trial){.rank = 3, .sizes = {3, self->large_size / 384 + 1, 32}});
    try_sharing(self, (trial){.rank = 3, .sizes = {2, rival_size(self) / 128 + 1, 32}});
}

static bool pose_rope(problem *self) {
    const int64_t *sizes = self->trial.sizes;
    const element_type *type = self->session->type;
    const int64_t shape[] = {sizes[HEADS], sizes[TOKENS], 2 * sizes[PAIRS]};
    int32_t skipped = !(self->trial.variant & OWN_ANGLES);
    add_input(self, type, 3, shape, 1);
    add_input(self, type, 3 - skipped, sizes + skipped, 1);
    add_input(self, type, 3 - skipped, sizes + skipped, 1);
    add_output(self, type, 3, shape);
    give_integer(self, "interleaved", self->trial.variant & INTERLEAVED);
    self->is_inexact = true;
    return true;
}

static bool judge_rope(problem *self) {
    int64_t pairs = self->trial.sizes[PAIRS];
    bool is_interleaved = self->trial.variant & INTERLEAVED;
    const double *x = load_reals(self, &self->inputs[0]);
    const double *cosines = load_reals(self, &self->inputs[1]);
    const double *sines = load_reals(self, &self->inputs[2]);
    double rate = error_of_sums(self, 0, PRECISION_EXACT);
    for (int64_t pair = 0; pair < self->outputs[0].count / 2; pair++) {
        int64_t first = is_interleaved ? 2 * pair : pair + pair / pairs * pairs;
        int64_t second = first + (is_interleaved ? 1 : pairs);
        double a = x[first], b = x[second];
        double cosine = cosines[pair % self->inputs[1].count],
               sine = sines[pair % self->inputs[2].count];
        double error = rate * (fabs(a) + fabs(b)) * (fabs(cosine) + fabs(sine));
        if (!expect_activated(self, first, NULL, a * cosine - b * sine, error) ||
            !expect_activated(self, second, NULL, b * cosine + a * sine, error)) {
            return false;
        }
    }
    return true;
}

const family rope_family = {try_rope, pose_rope, judge_rope, TWIN_ONE_THREAD, false};
