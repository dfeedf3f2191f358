/* Posing a problem, and holding its result against what is expected. */
#include "check/backend/family.h"
#include "check/base/bytes.h"

#include <inttypes.h>
#include <math.h>

static void free_attrs(void *attrs) {
    tenon_attrs_free(attrs);
}

void begin_problem(problem *self, const session *owner, const trial *recipe) {
    *self = (problem){.session = owner, .trial = *recipe, .op = owner->op, .wrong_index = -1};
    tenon_attrs_new(&self->attrs);
    scope_defer(&self->scope, free_attrs, self->attrs);
}

static array *make_array(problem *self, array *made, const element_type *type, int32_t rank,
                         const int64_t *shape) {
    *made = (array){.type = type, .rank = rank, .count = 1};
    for (int32_t axis = 0; axis < rank; axis++) {
        made->shape[axis] = shape[axis];
        made->count *= shape[axis];
    }
    made->data = scope_allocate(&self->scope, array_bytes(made));
    return made;
}

array *add_input(problem *self, const element_type *type, int32_t rank, const int64_t *shape,
                 int32_t of_count) {
    const trial *recipe = &self->trial;
    value_source source = {recipe->values, recipe->seed, recipe->start, self->input_count,
                           of_count};
    array *input = make_array(self, &self->inputs[self->input_count++], type, rank, shape);
    fill_values(input, &source);
    return input;
}

array *add_output(problem *self, const element_type *type, int32_t rank, const int64_t *shape) {
    return make_array(self, &self->outputs[self->output_count++], type, rank, shape);
}

void plant(const problem *self, array *target, uint64_t salt, number value) {
    if (target->count > 0) {
        uint64_t index = random_at(~self->trial.seed, salt) % (uint64_t)target->count;
        store_number(target->type, element_at(target, (int64_t)index), value);
    }
}

bool has_layout(const trial *recipe, int32_t input) {
    return recipe->operands & (input < 0 ? OUTPUTS : input < 2 ? 1U << input : LATER_INPUTS);
}

static void repeat_values(array *input, unsigned axes) {
    for (int64_t index = 0; index < input->count; index++) {
        int64_t source = 0, step = 1;
        for (int32_t back = 0; back < input->rank; back++) {
            int64_t size = input->shape[input->rank - 1 - back];
            source += axes >> back & 1 ? 0 : index / step % size * step;
            step *= size;
        }
        memmove(element_at(input, index), element_at(input, source), input->type->size);
    }
}

void repeat_inputs(problem *self) {
    const trial *recipe = &self->trial;
    for (int32_t i = 0; i < self->input_count && recipe->repeated_axes != 0; i++) {
        if (self->inputs[i].type != NULL && has_layout(recipe, i)) {
            repeat_values(&self->inputs[i], recipe->repeated_axes);
        }
    }
}

static bool are_alike(const array *a, const array *b) {
    return a->type == b->type && a->rank == b->rank &&
           memcmp(a->shape, b->shape, sizeof a->shape) == 0;
}

bool take_constants(problem *self) {
    const binding *bound = &self->session->binding;
    for (int32_t i = 0; bound->inputs != NULL && i < self->input_count; i++) {
        if (bound->constants >> i & 1) {
            if (!are_alike(&self->inputs[i], &bound->inputs[i])) {
                return false;
            }
            memcpy(self->inputs[i].data, bound->inputs[i].data, array_bytes(&bound->inputs[i]));
        }
    }
    return true;
}

bool pose(problem *self) {
    int32_t in_place = self->trial.in_place;
    if (!self->session->family->pose(self) || !take_constants(self)) {
        return false;
    }
    repeat_inputs(self);
    return in_place == 0 || (in_place <= self->input_count &&
                             are_alike(&self->inputs[in_place - 1], &self->outputs[0]));
}

static void describe_position(text *to, const array *output, int64_t index) {
    int64_t step = output->count;
    text_add(to, "[");
    for (int32_t axis = 0; axis < output->rank; axis++) {
        step /= output->shape[axis];
        text_add(to, "%s%" PRId64, axis > 0 ? ", " : "", index / step % output->shape[axis]);
    }
    text_add(to, "]");
}

bool reject_element(problem *self, check_cause cause, int32_t output, int64_t index,
                    const void *expected) {
    const array *result = &self->outputs[output];
    finding *found = &self->finding;
    found->cause = cause;
    self->wrong_index = index;
    text_set(&found->detail, "at ");
    describe_position(&found->detail, result, index);
    if (self->output_count > 1) {
        text_add(&found->detail, " of output %d", output);
    }
    for (int32_t i = 0; self->is_elementwise && i < self->input_count; i++) {
        const array *input = &self->inputs[i];
        text_add(&found->detail, "%s", i == 0 ? ", for " : " and ");
        describe_element(&found->detail, input->type, element_at(input, index % input->count));
    }
    found->expected.chars[0] = found->found.chars[0] = '\0';
    describe_element(&found->expected, result->type, expected);
    describe_element(&found->found, result->type, element_at(result, index));
    return false;
}

static long double stated_error(const problem *self, const element_type *type, number value) {
    int64_t units = self->session->options->tolerance;
    return units == 0 || !is_floating(type)
               ? 0
               : units * unit_in_last_place(type, fmaxl(fabsl(value.re), fabsl(value.im)));
}

bool is_tolerated(const problem *self, const element_type *type, const void *found,
                  const void *other) {
    number value = load_number(type, other);
    bool may_vary = self->is_inexact || self->session->family->judge == NULL;
    return same_element(type, found, other) ||
           (may_vary && is_floating(type) &&
            meets(type, found, (expectation){value, stated_error(self, type, value)}));
}

bool expect(problem *self, int64_t index, expectation expected) {
    const array *output = &self->outputs[0];
    const element_type *type = output->type;
    expected.error += expected.error > 0 ? stated_error(self, type, expected.value) : 0;
    if (meets(type, element_at(output, index), expected)) {
        return true;
    }
    number found = number_at(output, index), value = expected.value;
    check_cause cause = CAUSE_VALUE;
    if (isnan(value.re) && !isnan(found.re)) {
        cause = CAUSE_LOST_NAN;
    } else if (is_floating(type) && hypotl(found.re - value.re, found.im - value.im) <
                                        hypotl(value.re, value.im) / 100) {
        cause = CAUSE_ACCURACY;
    }
    unsigned char element[MAX_ELEMENT_SIZE];
    store_number(type, element, value);
    reject_element(self, cause, 0, index, element);
    if (is_floating(type) && expected.error > 0 && isfinite(value.re)) {
        text_add(&self->finding.expected, ", give or take %.2Lg",
                 expected.error + unit_in_last_place(type, value.re) / 2);
    }
    return false;
}

bool expect_copy(problem *self, int64_t index, const void *element) {
    const array *output = &self->outputs[0];
    const unsigned char *found = element_at(output, index);
    /* An op that only moves a bool may keep its byte, or make it 1. */
    return memcmp(found, element, output->type->size) == 0 ||
           (output->type->kind == KIND_BOOL && *found == 1 && *(const char *)element != 0) ||
           same_element(output->type, found, element) ||
           reject_element(self, CAUSE_VALUE, 0, index, element);
}
