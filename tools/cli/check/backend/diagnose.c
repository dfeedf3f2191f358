/* Finds the smallest and plainest trial that still fails. A feature that cannot be taken away from
 * it is the cause. */
#include "check/backend/family.h"

typedef struct {
    session *session;
    trial trial;
    finding finding;
    int64_t wrong_index;
    bool is_elementwise;
} suspect;

static run_result retry(suspect *self, trial recipe) {
    problem again;
    run attempt;
    begin_problem(&again, self->session, &recipe);
    run_result result = solve(&again, &attempt);
    if (result == RUN_WRONG) {
        self->trial = recipe;
        self->finding = again.finding;
        self->wrong_index = again.wrong_index;
    }
    scope_end(&again.scope);
    return result;
}

static void simplify(suspect *self) {
    trial plainer = self->trial;
    plainer.threads = 0;
    if (self->trial.threads > 1) {
        retry(self, plainer);
    }
    plainer = self->trial;
    plainer.in_place = 0;
    if (self->trial.in_place != 0) {
        retry(self, plainer);
    }
    plainer = self->trial;
    plainer.layout = LAYOUT_COMPACT;
    if (self->trial.layout != LAYOUT_COMPACT) {
        retry(self, plainer);
    }
}

static void shrink(suspect *self) {
    if (self->is_elementwise && self->wrong_index > 0) {
        trial single = self->trial;
        single.start += self->wrong_index;
        single.rank = 1;
        single.sizes[0] = 1;
        retry(self, single);
    }
    for (int32_t axis = 0; axis < self->trial.rank; axis++) {
        /* Doubles from 1 until it fails, then halves the gap to the last size that passed. */
        for (int64_t passes = 0; passes + 1 < self->trial.sizes[axis];) {
            trial smaller = self->trial;
            int64_t middle = (passes + self->trial.sizes[axis]) / 2;
            smaller.sizes[axis] = 2 * passes + 1 < middle ? 2 * passes + 1 : middle;
            if (retry(self, smaller) != RUN_WRONG) {
                passes = smaller.sizes[axis];
            }
        }
    }
}

/* Whether the elements that are wrong become right once more follow them. */
static bool is_tail(const suspect *self) {
    if (self->trial.rank == 0 || self->trial.values != VALUES_ORDINARY || self->trial.motif != 0 ||
        self->wrong_index < 0 || (!self->is_elementwise && self->finding.cause == CAUSE_ACCURACY)) {
        return false;
    }
    suspect longer = *self;
    trial recipe = self->trial;
    int64_t *length = &recipe.sizes[recipe.rank - 1];
    *length = (*length / 256 + 1) * 256;
    run_result result = retry(&longer, recipe);
    return result == RUN_RIGHT || (result == RUN_WRONG && self->is_elementwise &&
                                   recipe.rank == 1 && longer.wrong_index >= *length - 64);
}

static check_cause root_cause(const suspect *self) {
    const trial *recipe = &self->trial;
    check_cause symptom = self->finding.cause;
    if (symptom == CAUSE_DECLINED_LATE || symptom == CAUSE_INPUT_MODIFIED ||
        symptom == CAUSE_SHAPE_RULE || symptom == CAUSE_ERROR || symptom == CAUSE_FLOAT_MODE ||
        symptom == CAUSE_DECOMPOSITION) {
        return symptom;
    }
    if (self->session->record->is_decomposed) {
        return CAUSE_DECOMPOSITION;
    }
    if (recipe->in_place != 0) {
        return CAUSE_IN_PLACE;
    }
    if (recipe->layout != LAYOUT_COMPACT) {
        return recipe->layout <= LAYOUT_FENCED ? CAUSE_UNALIGNED : CAUSE_STRIDES;
    }
    if (recipe->threads > 1) {
        return CAUSE_THREADS;
    }
    if (self->session->family == &plugin_op_family && !self->is_elementwise &&
        (symptom == CAUSE_STRAY_WRITE || symptom == CAUSE_UNWRITTEN)) {
        return CAUSE_SHAPE_RULE;
    }
    return symptom != CAUSE_INCONSISTENT && is_tail(self) ? CAUSE_TAIL : symptom;
}

static bool is_right_unprepared(session *self, const problem *failed) {
    suspect plain = {.session = self};
    trial recipe = failed->trial;
    recipe.is_prepared = false;
    return retry(&plain, recipe) != RUN_WRONG;
}

void diagnose(session *self, const problem *failed) {
    /* Its constants cannot shrink. */
    if (failed->trial.is_prepared) {
        check_cause cause =
            is_right_unprepared(self, failed) ? CAUSE_PREPARED : failed->finding.cause;
        self->record->finding = failed->finding;
        self->record->finding.cause = cause;
        return;
    }
    suspect smallest = {self, failed->trial, failed->finding, failed->wrong_index,
                        failed->is_elementwise};
    /* An error may have left a device unable to do anything else. */
    if (smallest.finding.cause != CAUSE_ERROR || self->device.device_type == kDLCPU) {
        simplify(&smallest);
        shrink(&smallest);
        simplify(&smallest);
    }
    check_cause cause = root_cause(&smallest);
    if (smallest.finding.cause == CAUSE_UNWRITTEN && cause != CAUSE_UNWRITTEN) {
        text_add(&smallest.finding.detail, ": the element is not written");
    }
    self->record->finding = smallest.finding;
    self->record->finding.cause = cause;
}
