/* take and concat. Both see their data as (outer, axis, inner), which are a trial's first sizes. */
#include "check/backend/family.h"
#include "check/base/bytes.h"

enum { OUTER, AXIS, INNER, PICKS };

/* take's motifs. */
enum { MOTIF_TOO_HIGH = 1, MOTIF_TOO_LOW };

static trial block(int64_t outer, int64_t axis, int64_t inner, int32_t variant) {
    return (trial){
        .rank = 4, .sizes = {outer, axis, inner, 6}, .variant = variant, .values = VALUES_WIDE};
}

static void try_blocks(session *self, int32_t variant, int32_t input_count) {
    try_lengths(self, block(2, 5, 0, variant), INNER);
    try_one(self, block(7, 5, 1, variant));
    try_layouts(self, block(3, 5, 11, variant), input_count);
    try_broadcasts(self, block(3, 5, 11, variant), 1);
    try_large(self, block(3, 9, self->large_size / 27 + 1, variant));
    try_sharing(self, block(2, 5, rival_size(self) / 10 + 1, variant));
}

/* The variant is the dtype of the indices. */
static void try_takes(session *self) {
    try_blocks(self, INT64, 2);
    trial recipe = block(1, 100, 1, INT8);
    for (recipe.sizes[PICKS] = 70; recipe.variant <= UINT64; recipe.variant++) {
        try_one(self, recipe);
    }
    recipe.variant = INT32;
    recipe.sizes[PICKS] = self->large_size / 2 + 1;
    try_large(self, recipe);
    recipe = block(2, 5, 3, INT64);
    for (recipe.motif = MOTIF_TOO_HIGH; recipe.motif <= MOTIF_TOO_LOW; recipe.motif++) {
        try_one(self, recipe);
    }
}

static bool pose_take(problem *self) {
    const trial *recipe = &self->trial;
    const int64_t *sizes = recipe->sizes;
    add_input(self, self->session->type, 3, sizes, 2);
    array *indices = add_input(self, TYPE(recipe->variant), 1, &sizes[PICKS], 2);
    for (int64_t i = 0; i < indices->count; i++) {
        uint64_t random = random_at(recipe->seed, (uint64_t)i);
        int64_t index = (int64_t)(random / 2 % (uint64_t)sizes[AXIS]);
        index -= indices->type->kind == KIND_SIGNED && random % 2 == 0 ? sizes[AXIS] : 0;
        store_number(indices->type, element_at(indices, i), (number){index, 0});
    }
    if (recipe->motif != 0) {
        int64_t stray = recipe->motif == MOTIF_TOO_HIGH ? sizes[AXIS] : -sizes[AXIS] - 1;
        plant(self, indices, 0, (number){stray, 0});
        self->must_fail = true;
    }
    add_output(self, self->session->type, 3, (int64_t[]){sizes[OUTER], sizes[PICKS], sizes[INNER]});
    tenon_attrs_set_int(self->attrs, "axis", AXIS);
    text_set(&self->note, "axis: %d%s", AXIS, self->must_fail ? ", and an index out of range" : "");
    return true;
}

static bool expect_row(problem *self, int64_t *next, const array *input, int64_t first,
                       int64_t count) {
    bool is_same = memcmp(element_at(&self->outputs[0], *next), element_at(input, first),
                          (size_t)count * input->type->size) == 0;
    for (int64_t i = 0; !is_same && i < count; i++) {
        if (!expect_copy(self, *next + i, element_at(input, first + i))) {
            return false;
        }
    }
    *next += count;
    return true;
}

static bool judge_take(problem *self) {
    const int64_t *sizes = self->trial.sizes;
    int64_t next = 0;
    for (int64_t row = 0; row < sizes[OUTER] * sizes[PICKS]; row++) {
        int64_t index = (int64_t)number_at(&self->inputs[1], row % sizes[PICKS]).re;
        int64_t source = row / sizes[PICKS] * sizes[AXIS] + (index + sizes[AXIS]) % sizes[AXIS];
        if (!expect_row(self, &next, &self->inputs[0], source * sizes[INNER], sizes[INNER])) {
            return false;
        }
    }
    return true;
}

const family take_family = {try_takes, pose_take, judge_take, TWIN_NONE, true};

/* The variant is the axis. The inputs have 1, the trial's size, 0 and 2 entries along it. */
static void try_concats(session *self) {
    try_one(self, block(3, 4, 5, OUTER));
    try_one(self, block(3, 4, 5, INNER));
    try_blocks(self, AXIS, 4);
}

static bool pose_concat(problem *self) {
    int32_t axis = self->trial.variant;
    int64_t shape[3], total = 0;
    memcpy(shape, self->trial.sizes, sizeof shape);
    const int64_t lengths[] = {1, shape[axis], 0, 2};
    for (int i = 0; i < 4; i++) {
        shape[axis] = lengths[i];
        total += lengths[i];
        add_input(self, self->session->type, 3, shape, 4);
    }
    shape[axis] = total;
    add_output(self, self->session->type, 3, shape);
    tenon_attrs_set_int(self->attrs, "axis", axis);
    text_set(&self->note, "axis: %d", axis);
    return true;
}

static bool judge_concat(problem *self) {
    int64_t outer = 1, next = 0;
    for (int32_t axis = 0; axis < self->trial.variant; axis++) {
        outer *= self->trial.sizes[axis];
    }
    for (int64_t row = 0; row < outer * self->input_count; row++) {
        const array *input = &self->inputs[row % self->input_count];
        int64_t length = input->count / outer;
        if (!expect_row(self, &next, input, row / self->input_count * length, length)) {
            return false;
        }
    }
    return true;
}

const family concat_family = {try_concats, pose_concat, judge_concat, TWIN_NONE, true};
