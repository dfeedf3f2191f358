/* Prepared calls. Nothing tells whether a backend has `prepare`, so every backend gets them. */
#include "check/backend/family.h"
#include "check/base/bytes.h"

#include <inttypes.h>
#include <malloc.h>

/* malloc counts up to 7 freed blocks of each size as in use, and a round has to outlast those.
 * Aligned blocks leave scraps of many sizes, which takes several rounds. */
enum { LEAK_ROUNDS = 8, CALLS_A_ROUND = 8 };

typedef void series(session *self, trial recipe);

/* Binds the inputs of a run, which has to outlive the binding. */
static bool bind(session *self, const run *first) {
    const problem *posed = first->problem;
    const tenon_tensor *constants[MAX_INPUTS];
    for (int32_t i = 0; i < posed->input_count; i++) {
        constants[i] = self->binding.constants >> i & 1 ? first->inputs[i].tensor : NULL;
    }
    self->binding.inputs = posed->inputs;
    return succeeds(
        self->record, CAUSE_PREPARED,
        tenon_prepare(posed->op, constants, posed->input_count, posed->attrs, &self->binding.op));
}

static void unbind(session *self) {
    tenon_op_free(self->binding.op);
    self->binding.op = NULL;
}

static void try_later_calls(session *self, trial recipe) {
    try_one(self, recipe);
    try_one(self, recipe);
    /* A size that a constant has too makes no problem, and is passed over. */
    for (int32_t axis = 0; axis < recipe.rank; axis++) {
        trial other = recipe;
        other.sizes[axis] += 5;
        try_one(self, other);
    }
    if (self->family == &plugin_op_family) {
        trial other = recipe;
        other.growth = 5;
        try_one(self, other);
    }
    if (recipe.layout == LAYOUT_COMPACT) {
        trial other = recipe;
        other.layout = LAYOUT_STEPPED;
        other.operands = OUTPUTS | (~self->binding.constants & (FIRST_INPUT | SECOND_INPUT));
        try_one(self, other);
    }
}

static int64_t bytes_in_use(DLDevice device) {
    tenon_memory_stats stats = {.struct_size = sizeof stats};
    tenon_allocator_stats(tenon_get_allocator(device.device_type), &stats);
    return (int64_t)stats.live_bytes;
}

/* 0 where the C library does not tell. */
static int64_t heap_in_use(void) {
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
    struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
#else
    return 0;
#endif
}

/* The bytes that each call leaves in use. Caches grow for a while, and a leak in every round. */
static int64_t steady_growth(session *self, run *first, bool is_prepared) {
    int64_t growth = 1;
    first->problem->trial.is_prepared = is_prepared;
    for (int round = 0; round < LEAK_ROUNDS && growth > 0; round++) {
        int64_t heap = heap_in_use(), tensors = bytes_in_use(self->device);
        for (int i = 0; i < CALLS_A_ROUND && (!is_prepared || bind(self, first)); i++) {
            call_kernel(first, SPY_WATCH);
            unbind(self);
        }
        growth = bytes_in_use(self->device) - tensors;
        growth = (growth > 0 ? growth : heap_in_use() - heap) / CALLS_A_ROUND;
    }
    return growth;
}

static void check_what_is_left(session *self, run *first, bool seeks_leak) {
    finding *found = &self->record->finding;
    for (int32_t i = 0; i < first->problem->input_count; i++) {
        operand *input = &first->inputs[i];
        if (self->binding.constants >> i & 1 && fetch_operand(input) == TENON_OK &&
            find_changed_byte(input, NULL) != input->bytes) {
            found->cause = CAUSE_INPUT_MODIFIED;
            text_set(&found->detail, "a prepared call changed its constant, in %d", i);
        }
    }
    int64_t leaked = seeks_leak && !has_failed(self) ? steady_growth(self, first, true) : 0;
    /* A backend that keeps a record of every call grows with plain calls too. */
    if (leaked > 0 && steady_growth(self, first, false) <= 0) {
        found->cause = CAUSE_LEAK;
        text_set(&found->detail,
                 "about %" PRId64 " bytes each time; does `unprepare` free the state?", leaked);
    }
    if (has_failed(self)) {
        first->problem->trial.is_prepared = true;
        describe_run(&found->input, first, false);
    }
}

/* False if the op has no such input. */
static bool try_constants(session *self, trial recipe, uint32_t constants, series *calls) {
    recipe.seed = random_at((uint64_t)self->options->seed, self->trial_count++);
    problem posed;
    run first;
    begin_problem(&posed, self, &recipe);
    bool applies = !has_failed(self) && pose(&posed);
    for (int32_t i = 0; applies && i < posed.input_count; i++) {
        self->binding.constants |= posed.inputs[i].type != NULL ? constants & 1U << i : 0;
    }
    applies = applies && (uint64_t)(constants & -constants) >> posed.input_count == 0;
    bool is_thorough = is_sample_type(self) || !posed.is_elementwise;
    bool is_wanted = is_thorough || (!self->is_brief && calls != try_rivals);
    if (self->binding.constants != 0 && is_wanted && prepare_run(&first, &posed, false) &&
        bind(self, &first)) {
        recipe.is_prepared = true;
        calls(self, recipe);
        unbind(self);
        if (!has_failed(self)) {
            check_what_is_left(self, &first,
                               is_thorough && calls != try_rivals &&
                                   recipe.layout == LAYOUT_COMPACT);
        }
    }
    self->binding = (binding){0};
    scope_end(&posed.scope);
    return applies;
}

void try_prepared(session *self, trial recipe, trial large) {
    const check_case *record = self->record;
    if (record->kind != OF_BACKEND || record->is_decomposed || record->passed_calls == 0) {
        return;
    }
    int32_t count = 0;
    for (; count < MAX_INPUTS && try_constants(self, recipe, 1U << count, try_later_calls);
         count++) {
        try_constants(self, large, 1U << count, try_rivals);
        trial turned = recipe;
        turned.layout = LAYOUT_TRANSPOSED;
        turned.operands = count < 2 ? 1U << count : LATER_INPUTS;
        if (recipe.rank != 1) {
            try_constants(self, turned, 1U << count, try_later_calls);
        }
    }
    /* As a model binds them: all but the first. */
    if (count > 2) {
        try_constants(self, recipe, ~1U, try_later_calls);
    }
}
