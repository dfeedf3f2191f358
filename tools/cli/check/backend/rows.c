/* softmax, log_softmax, layer_norm and rms_norm. */
#include "check/backend/family.h"

#include <math.h>

enum {
    MOTIF_OFFSET = 1, /* far from 0, where the naive formulas overflow or cancel */
    MOTIF_NAN,
    MOTIF_PEAK,     /* one element is so far above the rest that their softmax rounds to 0 */
    MOTIF_MASKED,   /* softmax: some elements are -inf */
    MOTIF_CONSTANT, /* softmax: the first row is all -inf; layer_norm: it has no variance */
};

/* The variant of a norm. rms_norm has no bias, and takes the second to ask for a weight of float32.
 */
enum { WITH_WEIGHT = 1, WITH_BIAS = 2 };

static const double eps = 1e-3;

static void try_rows(session *self) {
    trial recipe = {.rank = 2, .sizes = {3, 37}, .variant = WITH_WEIGHT | WITH_BIAS};
    int32_t input_count = tenon_op_describe(self->op)->max_inputs;
    try_lengths(self, recipe, 1);
    for (trial other = recipe; input_count > 1 && other.variant-- > 0;) {
        try_one(self, other);
    }
    for (trial other = recipe; ++other.motif <= MOTIF_CONSTANT;) {
        try_one(self, other);
    }
    /* Rows of whole vectors often have a kernel of their own. */
    for (trial other = {.rank = 2, .sizes = {3, 96}}; other.motif <= MOTIF_CONSTANT;
         other.motif++) {
        other.variant = ~other.motif & (WITH_WEIGHT | WITH_BIAS);
        try_one(self, other);
    }
    try_layouts(self, recipe, input_count);
    try_broadcasts(self, recipe, input_count);
    try_layouts(self, (trial){.rank = 3, .sizes = {2, 19, 5}, .variant = WITH_BIAS}, 1);
    try_onto_input(self, recipe);
    try_onto_input(self, (trial){.rank = 2, .sizes = {2, 4160}});
    recipe.sizes[0] = self->large_size / 771 + 1;
    recipe.sizes[1] = 771;
    try_large(self, recipe);
    recipe.sizes[0] = 2;
    recipe.sizes[1] = self->large_size / 4 + 1;
    try_large(self, recipe);
    recipe.sizes[1] += -recipe.sizes[1] & 63;
    try_one(self, recipe);
    recipe.sizes[1] = rival_size(self) / 2 + 1;
    try_sharing(self, recipe);
}

static void pose_rows(problem *self, long double constant) {
    const trial *recipe = &self->trial;
    const element_type *type = self->session->type;
    array *input = add_input(self, type, recipe->rank, recipe->sizes, 1);
    add_output(self, type, recipe->rank, recipe->sizes);
    self->is_inexact = true;
    for (int64_t i = 0; recipe->motif == MOTIF_OFFSET && i < input->count; i++) {
        store_number(type, element_at(input, i), (number){number_at(input, i).re + 1000, 0});
    }
    if (recipe->motif == MOTIF_NAN) {
        plant(self, input, 0, (number){NAN, 0});
    }
    if (recipe->motif == MOTIF_PEAK) {
        plant(self, input, 0, (number){1000, 0});
    }
    for (uint64_t i = 0; recipe->motif == MOTIF_MASKED && i < 30; i++) {
        plant(self, input, i, (number){constant, 0});
    }
    for (int64_t i = 0; recipe->motif == MOTIF_CONSTANT && i < input->shape[input->rank - 1]; i++) {
        store_number(type, element_at(input, i), (number){constant, 0});
    }
}

static bool pose_softmax(problem *self) {
    pose_rows(self, -INFINITY);
    tenon_attrs_set_int(self->attrs, "axis", -1);
    return true;
}

static bool judge_softmax(problem *self) {
    bool is_logarithm = self->session->family == &log_softmax_family;
    const array *input = &self->inputs[0];
    int64_t length = input->shape[input->rank - 1];
    long double *powers = scope_allocate(&self->scope, (size_t)length * sizeof *powers);
    for (int64_t first = 0; first < input->count; first += length) {
        long double greatest = -INFINITY, sum = 0;
        for (int64_t i = 0; i < length; i++) {
            powers[i] = number_at(input, first + i).re;
            greatest = powers[i] > greatest ? powers[i] : greatest;
        }
        for (int64_t i = 0; i < length; i++) {
            powers[i] = exp((double)(powers[i] - greatest));
            sum += powers[i];
        }
        long double log_of_sum = logl(sum);
        for (int64_t i = 0; i < length; i++) {
            long double value = powers[i] / sum, error = 96 * value;
            if (is_logarithm) {
                value = number_at(input, first + i).re - greatest - log_of_sum;
                error = isfinite(value) ? 96 + 4 * fabsl(value) : 0;
            }
            if (!expect(self, first + i,
                        (expectation){{value, 0}, error * working_epsilon(input->type)})) {
                return false;
            }
        }
    }
    return true;
}

const family softmax_family = {try_rows, pose_softmax, judge_softmax, TWIN_ONE_THREAD, false};
const family log_softmax_family = {try_rows, pose_softmax, judge_softmax, TWIN_ONE_THREAD, false};

static bool pose_norm(problem *self) {
    const trial *recipe = &self->trial;
    pose_rows(self, 2.5);
    bool is_centred = self->session->family == &layer_norm_family;
    const element_type *type =
        !is_centred && recipe->variant & WITH_BIAS ? TYPE(FLOAT32) : self->session->type;
    for (int32_t wanted = WITH_WEIGHT; wanted <= (is_centred ? WITH_BIAS : WITH_WEIGHT); wanted++) {
        array *vector = add_input(self, type, 1, &recipe->sizes[recipe->rank - 1], 1);
        vector->type = recipe->variant & wanted ? vector->type : NULL;
    }
    tenon_attrs_set_float(self->attrs, "eps", eps);
    text_set(&self->note, "eps: %g", eps);
    return true;
}

static bool judge_norm(problem *self) {
    const array *input = &self->inputs[0], *weights = &self->inputs[1], *biases = &self->inputs[2];
    bool is_centred = self->session->family == &layer_norm_family;
    int64_t length = input->shape[input->rank - 1];
    long double *row = scope_allocate(&self->scope, (size_t)length * sizeof *row);
    for (int64_t first = 0; first < input->count; first += length) {
        long double mean = 0, magnitude = 0, variance = 0;
        for (int64_t i = 0; i < length; i++) {
            row[i] = number_at(input, first + i).re;
            mean += is_centred ? row[i] / length : 0;
            magnitude += is_centred ? fabsl(row[i]) / length : 0;
        }
        for (int64_t i = 0; i < length; i++) {
            variance += (row[i] - mean) * (row[i] - mean) / length;
        }
        long double scale = 1 / sqrtl(variance + eps);
        for (int64_t i = 0; i < length; i++) {
            long double weight = weights->type != NULL ? number_at(weights, i).re : 1;
            long double bias = biases->type != NULL ? number_at(biases, i).re : 0;
            long double scaled = (row[i] - mean) * scale * weight;
            /* The first term is what the rounding of the mean costs. */
            long double error =
                8 * magnitude * scale * fabsl(weight) + 64 * fabsl(scaled) + fabsl(bias);
            if (!expect(self, first + i,
                        (expectation){{scaled + bias, 0}, error * working_epsilon(input->type)})) {
                return false;
            }
        }
    }
    return true;
}

const family layer_norm_family = {try_rows, pose_norm, judge_norm, TWIN_ONE_THREAD, false};
const family rms_norm_family = {try_rows, pose_norm, judge_norm, TWIN_ONE_THREAD, false};
