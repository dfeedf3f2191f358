/* Where the reference allows several results, or there is none, a kernel must at least agree with
 * itself: the twin of a problem has the same values, and comes to the kernel in another way. */
#include "check/backend/family.h"

#include <math.h>
#include <string.h>

/* The elements past this in a larger result have been compared with their own start. */
enum { LARGEST_MIRROR = 4 * VALUE_PERIOD };

static void mirror(array *values) {
    unsigned char held[MAX_ELEMENT_SIZE];
    for (int64_t low = 0, high = values->count - 1; low < high; low++, high--) {
        memcpy(held, element_at(values, low), values->type->size);
        memcpy(element_at(values, low), element_at(values, high), values->type->size);
        memcpy(element_at(values, high), held, values->type->size);
    }
}

/* A plugin's op with its own shapes may add floats up in the order of their layout, and its
 * decomposition or a prepared call may take other steps. */
static long double allowance(const problem *self, const array *output, check_cause cause) {
    bool has_same_steps =
        self->is_elementwise && !self->trial.is_prepared && cause != CAUSE_DECOMPOSITION;
    if (self->session->family->twin != TWIN_PLAIN || has_same_steps || !is_floating(output->type)) {
        return 0;
    }
    long double greatest = 1;
    for (int64_t i = 0; i < output->count; i++) {
        number value = number_at(output, i);
        long double magnitude = fabsl(value.re) + fabsl(value.im);
        greatest = isfinite(magnitude) && magnitude > greatest ? magnitude : greatest;
    }
    return sqrtl(unit_in_last_place(output->type, 1)) * greatest;
}

static bool compare_output(problem *self, const run *twin, int32_t output, check_cause cause) {
    const array *found = &self->outputs[output], *expected = &twin->problem->outputs[output];
    const element_type *type = found->type;
    if (memcmp(found->data, expected->data, array_bytes(found)) == 0) {
        return true;
    }
    long double error = allowance(self, expected, cause);
    unsigned char filler[MAX_ELEMENT_SIZE];
    memset(filler, twin->filler, sizeof filler);
    for (int64_t i = 0; i < found->count; i++) {
        const unsigned char *element = element_at(expected, i);
        bool agrees = is_tolerated(self, type, element_at(found, i), element) ||
                      (error > 0 && meets(type, element_at(found, i),
                                          (expectation){load_number(type, element), error}));
        if (!agrees) {
            bool is_unwritten =
                cause != CAUSE_DECOMPOSITION && memcmp(element, filler, type->size) == 0;
            reject_element(self, is_unwritten ? CAUSE_UNWRITTEN : cause, output, i, element);
            if (is_unwritten) {
                self->finding.expected.chars[0] = self->finding.found.chars[0] = '\0';
            }
            return false;
        }
    }
    return true;
}

static run_result compare(problem *self, problem *twin, twin_kind kind, bool mirrored) {
    for (int32_t i = 0; mirrored && i < twin->input_count; i++) {
        mirror(&twin->inputs[i]);
    }
    run attempt;
    run_result result = RUN_WRONG;
    if (prepare_run(&attempt, twin, true)) {
        call_kernel(&attempt, kind == TWIN_SPLIT        ? SPY_SPLIT
                              : kind == TWIN_DECOMPOSED ? SPY_DECOMPOSE
                                                        : SPY_WATCH);
        result = examine_run(&attempt);
    }
    /* Its steps may refuse other dtypes than the kernel does, but hardly a float. */
    if (kind == TWIN_DECOMPOSED &&
        (result == RUN_WRONG ||
         (result == RUN_REFUSED && self->session->type->kind == KIND_REAL))) {
        self->finding = twin->finding;
        self->finding.cause = CAUSE_DECOMPOSITION;
        return RUN_WRONG;
    }
    /* What goes wrong in a single op is that op's own case to report. */
    if (result == RUN_WRONG && kind != TWIN_SPLIT) {
        self->finding = twin->finding;
        return RUN_WRONG;
    }
    if (result != RUN_RIGHT) {
        return kind == TWIN_PLAIN ? RUN_UNTESTED : RUN_RIGHT;
    }
    check_cause cause = kind == TWIN_SPLIT        ? CAUSE_FUSION
                        : kind == TWIN_DECOMPOSED ? CAUSE_DECOMPOSITION
                        : kind == TWIN_ONE_THREAD ? CAUSE_THREADS
                                                  : CAUSE_INCONSISTENT;
    for (int32_t i = 0; i < self->output_count; i++) {
        if (mirrored) {
            mirror(&twin->outputs[i]);
        }
        if (!compare_output(self, &attempt, i, cause)) {
            return RUN_WRONG;
        }
    }
    return RUN_RIGHT;
}

static bool needs_twin(const problem *self, twin_kind kind) {
    switch (kind) {
    case TWIN_ONE_THREAD:
        return self->is_inexact && self->trial.threads > 1;
    case TWIN_MIRRORED:
    case TWIN_SPLIT:
        return self->is_inexact && !self->trial.is_prepared &&
               self->outputs[0].count <= LARGEST_MIRROR;
    case TWIN_DECOMPOSED:
        return self->session->record->kind == OF_BACKEND && !self->trial.is_prepared &&
               self->trial.values == VALUES_ORDINARY &&
               tenon_op_describe(self->op)->has_decomposition;
    default:
        return kind == TWIN_PLAIN;
    }
}

static run_result try_twin(problem *self, twin_kind kind) {
    if (!needs_twin(self, kind)) {
        return RUN_RIGHT;
    }
    trial recipe = self->trial;
    recipe.threads = 1;
    if (kind != TWIN_ONE_THREAD && kind != TWIN_DECOMPOSED) {
        recipe.is_prepared = false;
        recipe.layout = LAYOUT_COMPACT;
        recipe.in_place = 0;
    }
    problem twin;
    begin_problem(&twin, self->session, &recipe);
    run_result result = pose(&twin) ? RUN_RIGHT : RUN_UNTESTED;
    for (int32_t i = 0; result == RUN_RIGHT && i < self->output_count; i++) {
        const array *own = &self->outputs[i], *other = &twin.outputs[i];
        if (own->type != other->type || memcmp(own->shape, other->shape, sizeof own->shape) != 0) {
            self->finding.cause = CAUSE_SHAPE_RULE;
            text_set(&self->finding.detail, "compact inputs give another shape or dtype");
            result = RUN_WRONG;
        }
    }
    if (result == RUN_RIGHT) {
        result = compare(self, &twin, kind,
                         self->is_elementwise && kind != TWIN_SPLIT && kind != TWIN_DECOMPOSED);
    }
    scope_end(&twin.scope);
    return result;
}

run_result compare_with_twin(problem *self) {
    twin_kind kind = self->session->family->twin;
    run_result result = try_twin(self, kind);
    return result == RUN_RIGHT && kind == TWIN_PLAIN ? try_twin(self, TWIN_DECOMPOSED) : result;
}
