/* pad, of an input whose shape is the trial's three sizes. */
#include "check/backend/sums.h"
#include "common/arguments.h"

#include <string.h>
#include <sys/param.h>

enum { RANK = 3 };

static const struct {
    const char *mode;
    int64_t ends[RANK][2]; /* from the last axis backwards */
    double value;
} forms[] = {
    {"constant", {{2, 1}, {1, 0}, {0, 1}}, 1},  {"reflect", {{1, 3}, {2, 0}}, 0},
    {"replicate", {{9, 2}, {0, 1}, {1, 0}}, 0}, {"circular", {{3, 1}, {1, 4}}, 0},
    {"constant", {{-1, 3}, {2, -2}}, 0},        {"reflect", {{2, -1}, {0, 0}, {-1, 1}}, 0},
};

static void try_pad(session *self) {
    trial recipe = {.rank = RANK, .sizes = {3, 4, 11}, .values = VALUES_WIDE};
    if (!try_forms(self, recipe, CLI_COUNT(forms))) {
        return;
    }
    try_lengths(self, recipe, RANK - 1);
    recipe.variant = (int32_t)((self->type - element_types) % CLI_COUNT(forms));
    try_layouts(self, recipe, 1);
    try_broadcasts(self, recipe, 1);
    recipe.layout = LAYOUT_CHANNELS_LAST;
    recipe.operands = ALL;
    try_forms(self, recipe, CLI_COUNT(forms));
    if (is_sample_type(self)) {
        try_large(
            self,
            (trial){.rank = RANK, .sizes = {3, self->large_size / 600 + 3, 99}, .variant = 1});
        try_sharing(self, (trial){.rank = RANK, .sizes = {2, 5, rival_size(self) / 20 + 1}});
    }
}

static bool is_mode(const problem *self, const char *mode) {
    return strcmp(forms[self->trial.variant].mode, mode) == 0;
}

static const int64_t *ends_of(const problem *self, int32_t axis) {
    return forms[self->trial.variant].ends[RANK - 1 - axis];
}

/* What cropping leaves. */
static int64_t kept_size(const problem *self, int32_t axis) {
    const int64_t *ends = ends_of(self, axis);
    return self->trial.sizes[axis] + MIN(ends[0], 0) + MIN(ends[1], 0);
}

static bool pose_pad(problem *self) {
    int64_t shape[RANK], padding[2 * RANK];
    for (int32_t axis = 0; axis < RANK; axis++) {
        const int64_t *ends = ends_of(self, axis);
        int64_t reach = kept_size(self, axis) - is_mode(self, "reflect");
        bool is_limited = is_mode(self, "reflect") || is_mode(self, "circular");
        if (kept_size(self, axis) < 1 || (is_limited && MAX(ends[0], ends[1]) > reach)) {
            return false;
        }
        shape[axis] = self->trial.sizes[axis] + ends[0] + ends[1];
    }
    memcpy(padding, forms[self->trial.variant].ends, sizeof padding);
    add_input(self, self->session->type, RANK, self->trial.sizes, 1);
    add_output(self, self->session->type, RANK, shape);
    give_integers(self, "padding", 2 * RANK, padding);
    give_text(self, "mode", forms[self->trial.variant].mode);
    give_real(self, "value", forms[self->trial.variant].value);
    return true;
}

/* The place in x along one axis, or -1 for the constant. */
static int64_t source_of(const problem *self, int32_t axis, int64_t place) {
    int64_t before = ends_of(self, axis)[0], size = kept_size(self, axis);
    place -= MAX(before, 0);
    if (place < 0 || place >= size) {
        if (is_mode(self, "constant")) {
            return -1;
        }
        place = is_mode(self, "circular")    ? (place + size) % size
                : is_mode(self, "replicate") ? (place < 0 ? 0 : size - 1)
                                             : (place < 0 ? -place : 2 * (size - 1) - place);
    }
    return place - MIN(before, 0);
}

static bool judge_pad(problem *self) {
    const array *x = &self->inputs[0], *output = &self->outputs[0];
    unsigned char constant[MAX_ELEMENT_SIZE];
    store_number(x->type, constant, (number){forms[self->trial.variant].value, 0});
    for (int64_t i = 0; i < output->count; i++) {
        int64_t source = 0, rest = i, step = 1;
        for (int32_t axis = RANK - 1; axis >= 0 && source >= 0; axis--) {
            int64_t place = source_of(self, axis, rest % output->shape[axis]);
            source = place < 0 ? -1 : source + place * step;
            rest /= output->shape[axis];
            step *= x->shape[axis];
        }
        if (!expect_copy(self, i, source < 0 ? constant : element_at(x, source))) {
            return false;
        }
    }
    return true;
}

const family pad_family = {try_pad, pose_pad, judge_pad, TWIN_NONE, false};
