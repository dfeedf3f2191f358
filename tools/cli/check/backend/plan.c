/* Series of trials that every family uses. Off the host each is cut down to a few. */
#include "check/backend/family.h"
#include "check/base/bytes.h"
#include "check/base/manners.h"
#include "common/arguments.h"

#include <string.h>
#include <sys/param.h>

/* Odd, so that the work does not split evenly. */
enum { THREADS = 3 };

bool has_failed(const session *self) {
    return self->record->finding.cause != CAUSE_NONE;
}

bool is_sample_type(const session *self) {
    return self->type == TYPE(FLOAT32) || self->type == TYPE(INT32);
}

void try_one(session *self, trial recipe) {
    check_case *record = self->record;
    bool lacks_parts = record->is_decomposed && self->trial_count > 0 && record->passed_calls == 0;
    if (has_failed(self) || lacks_parts) {
        return;
    }
    recipe.seed = random_at((uint64_t)self->options->seed, self->trial_count++);
    problem posed;
    run attempt;
    begin_problem(&posed, self, &recipe);
    run_result result = solve(&posed, &attempt);
    record->passed_calls += result == RUN_RIGHT;
    record->declined_calls += result == RUN_DECLINED;
    self->refusals += result == RUN_REFUSED;
    if (result == RUN_WRONG) {
        diagnose(self, &posed);
    } else if (result == RUN_DECLINED || (result == RUN_REFUSED && record->declined_calls == 0)) {
        record->finding.detail = posed.finding.detail;
    }
    scope_end(&posed.scope);
}

void try_lengths(session *self, trial recipe, int32_t axis) {
    static const int64_t all[] = {1,  2,  3,  4,  5,  7,   8,   9,   15,  16,  17, 31,
                                  32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257};
    static const int64_t few[] = {1, 35, 259};
    for (int i = 0; i < (self->is_brief ? CLI_COUNT(few) : CLI_COUNT(all)); i++) {
        recipe.sizes[axis] = self->is_brief ? few[i] : all[i];
        try_one(self, recipe);
    }
}

void try_layouts(session *self, trial recipe, int32_t input_count) {
    static const struct {
        layout layout;
        unsigned operands;
        bool is_in_brief;
    } choices[] = {
        {LAYOUT_UNALIGNED, ALL, true},
        {LAYOUT_UNALIGNED, OUTPUTS, false},
        {LAYOUT_STEPPED, FIRST_INPUT, false},
        {LAYOUT_STEPPED, SECOND_INPUT, false},
        {LAYOUT_STEPPED, LATER_INPUTS, false},
        {LAYOUT_STEPPED, OUTPUTS, false},
        {LAYOUT_STEPPED, ALL, true},
        {LAYOUT_PADDED, ALL, false},
        {LAYOUT_TRANSPOSED, FIRST_INPUT, true},
        {LAYOUT_TRANSPOSED, SECOND_INPUT, false},
        {LAYOUT_TRANSPOSED, OUTPUTS, false},
        {LAYOUT_COLUMNS, ALL, false},
        {LAYOUT_REVERSED, INPUTS, true},
        {LAYOUT_REVERSED, ALL, false},
        {LAYOUT_FENCED, ALL, false},
    };
    for (int i = 0; i < CLI_COUNT(choices); i++) {
        recipe.layout = choices[i].layout;
        recipe.operands = choices[i].operands;
        bool is_absent = (recipe.operands == SECOND_INPUT && input_count < 2) ||
                         (recipe.operands == LATER_INPUTS && input_count < 3);
        if (!is_absent && (choices[i].is_in_brief || !self->is_brief)) {
            try_one(self, recipe);
        }
    }
}

void try_broadcasts(session *self, trial recipe, int32_t input_count) {
    recipe.layout = LAYOUT_BROADCAST;
    for (int32_t input = 0; input < input_count && input < 3; input++) {
        recipe.operands = 1U << input;
        /* A column, and then a row. */
        for (unsigned axes = 1; axes <= 2; axes++) {
            recipe.repeated_axes = axes;
            if (!self->is_brief || (unsigned)input % 2 + 1 == axes) {
                try_one(self, recipe);
            }
        }
    }
}

void try_onto_input(session *self, trial recipe) {
    recipe.in_place = 1;
    try_one(self, recipe);
    recipe.layout = LAYOUT_STEPPED;
    recipe.operands = ALL;
    try_one(self, recipe);
}

void try_sharing(session *self, trial recipe) {
    if (self->record->passed_calls == 0 && self->record->is_decomposed) {
        return;
    }
    try_rivals(self, recipe);
    trial small = recipe;
    for (int32_t axis = 0; axis < recipe.rank; axis++) {
        small.sizes[axis] = MIN(recipe.sizes[axis], 19 + 8 * axis);
    }
    try_prepared(self, small, recipe);
}

/* Repeats a trial that has passed. A kernel that ignores its stream is overtaken by the download.
 */
static void try_on_stream(session *self, trial recipe) {
    void *stream = NULL;
    if (has_failed(self) || tenon_stream_create(self->device, &stream) != TENON_OK) {
        return;
    }
    tenon_set_stream(self->device, stream, NULL);
    self->stays_on_stream = true;
    try_one(self, recipe);
    self->stays_on_stream = false;
    if (has_failed(self) && self->record->finding.cause != CAUSE_ERROR) {
        self->record->finding.cause = CAUSE_STREAM_ORDER;
        text_add(&self->record->finding.detail, "; is the work queued on args->stream?");
    }
    tenon_set_stream(self->device, NULL, NULL);
    succeeds(self->record, CAUSE_ERROR, tenon_stream_destroy(self->device, stream));
}

typedef struct {
    session *session;
    trial recipe;
} errand;

static void run_errand(void *ctx) {
    const errand *self = ctx;
    try_one(self->session, self->recipe);
}

/* Repeats a large trial that has passed, once for each op and again for the usual dtypes. */
static void try_after_fork(session *self, trial recipe) {
    static const check_case *latest;
    if (latest == NULL || strcmp(latest->name, self->record->name) != 0 ||
        (latest != self->record && is_sample_type(self))) {
        latest = self->record;
        repeat_after_fork(self->record, run_errand, &(errand){self, recipe});
    }
}

void try_large(session *self, trial recipe) {
    recipe.threads = self->is_brief ? 0 : THREADS;
    int64_t passed = self->record->passed_calls;
    try_one(self, recipe);
    if (!self->is_brief && self->record->passed_calls > passed) {
        try_after_fork(self, recipe);
    }
    if (self->is_brief && is_sample_type(self) && recipe.layout == LAYOUT_COMPACT) {
        try_on_stream(self, recipe);
    }
}
