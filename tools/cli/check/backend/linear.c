/* linear. A trial's sizes are the batch, m, k and n. */
#include "check/backend/quantized.h"
#include "common/arguments.h"

#include <math.h>
#include <sys/param.h>

enum { BATCH, M, K, N, MOTIF_NAN = 1 };
enum { X, WEIGHT, BIAS, SCALES };

typedef struct {
    int weight;
    int floats; /* the type of the bias and the scales */
    const char *activation;
    precision allowed;
    int group; /* 0 for a float weight */
    bool has_zeros;
    bool lacks_bias;
} form;

/* The first few are as models have them, and get every series of trials. */
enum { COMMON_FORMS = 4 };
static const form forms[] = {
    {.activation = "gelu"},
    {OTHER(BFLOAT16), .allowed = PRECISION_BFLOAT16, .lacks_bias = true},
    {OTHER(INT8), .allowed = PRECISION_INT8, .group = 32},
    {OTHER(UINT8), OTHER(FLOAT16), .allowed = PRECISION_INT8, .group = 32, .lacks_bias = true},
    {.lacks_bias = true},
    {.activation = "relu", .allowed = PRECISION_BFLOAT16},
    {OTHER(FLOAT16), OTHER(FLOAT16), .activation = "relu6"},
    {OTHER(BFLOAT16), OTHER(FLOAT32), .activation = "silu"},
    {OTHER(FLOAT32), OTHER(FLOAT64), .activation = "tanh", .allowed = PRECISION_INT8},
    {OTHER(FLOAT64), OTHER(BFLOAT16), .activation = "sigmoid"},
    {OTHER(INT8), .group = 32, .activation = "gelu_tanh"},
    {OTHER(INT8), OTHER(BFLOAT16), .group = 7, .has_zeros = true},
    {OTHER(INT8), .group = 5000, .has_zeros = true, .allowed = PRECISION_INT8},
    {OTHER(UINT8), .group = 32},
    {OTHER(UINT8), OTHER(FLOAT32), .group = 3, .has_zeros = true, .allowed = PRECISION_INT8},
    {OTHER(UINT8), .group = 16, .has_zeros = true, .allowed = PRECISION_BFLOAT16},
    {OTHER(UINT8), .group = 64, .has_zeros = true, .allowed = PRECISION_INT8, .activation = "relu"},
};

static trial product(int32_t variant, int64_t m, int64_t k, int64_t n) {
    return (trial){.rank = 4, .sizes = {1, m, k, n}, .variant = variant};
}

static void try_common_form(session *self, int32_t variant) {
    if (is_sample_type(self)) {
        try_lengths(self, product(variant, 3, 32, 7), M);
        try_lengths(self, product(variant, 2, 32, 7), K);
        try_lengths(self, product(variant, 2, 32, 7), N);
    }
    trial recipe = product(variant, 5, 64, 9);
    recipe.sizes[BATCH] = 2;
    try_layouts(self, recipe, 3);
    try_broadcasts(self, recipe, 3);
    try_one(self, product(variant, 3, 0, 5));
    int64_t side = (int64_t)sqrt((double)self->large_size);
    try_large(self, product(variant, side / 8 + 2, side / 128 * 32 + 32, side / 4 + 8));
    try_large(self, product(variant, 1, 3 * side + 1, side / 8 + 3));
    side = (int64_t)sqrt((double)rival_size(self) / 8) + 1;
    try_rivals(self, product(variant, side, 64, side));
    try_prepared(self, product(variant, 3, 64, 19), product(variant, 9, 64, 35));
}

static void try_linear(session *self) {
    if (!try_forms(self, product(0, 13, 77, 19), CLI_COUNT(forms))) {
        return;
    }
    try_forms(self, product(0, 1, 128, 35), CLI_COUNT(forms));
    trial recipe = product(0, 4, 64, 5);
    recipe.motif = MOTIF_NAN;
    try_forms(self, recipe, CLI_COUNT(forms));
    for (int32_t variant = 0; variant < COMMON_FORMS; variant++) {
        if (is_sample_type(self) || variant == (self->type - element_types) % COMMON_FORMS) {
            try_common_form(self, variant);
        }
    }
}

static bool pose_linear(problem *self) {
    const int64_t *sizes = self->trial.sizes;
    const form *own = &forms[self->trial.variant];
    const element_type *type = self->session->type, *floats = chosen_type(self, own->floats);
    int32_t skipped = sizes[BATCH] == 1;
    array *x = add_input(self, type, 3 - skipped, sizes + skipped, 1);
    if (self->trial.motif == MOTIF_NAN) {
        plant(self, x, 0, (number){NAN, 0});
    }
    if (own->group > 0) {
        add_quantized(self, chosen_type(self, own->weight), sizes[N], sizes[K]);
        give_integer(self, "group", own->group);
    } else {
        scale_values(
            add_input(self, chosen_type(self, own->weight), 2, (int64_t[]){sizes[N], sizes[K]}, 1),
            0x1p-3);
    }
    add_optional(self, !own->lacks_bias, floats, 1, &sizes[N]);
    add_scales(self, floats, sizes[N], sizes[K], own->group, own->has_zeros);
    add_output(self, type, 3 - skipped, (int64_t[]){sizes[BATCH], sizes[M], sizes[N]} + skipped);
    give_text(self, "activation", own->activation);
    give_precision(self, own->allowed);
    return true;
}

static const weight *load_weights(problem *self, const form *own) {
    const array *given = &self->inputs[WEIGHT];
    if (own->group > 0) {
        return load_quantized(self, given, &self->inputs[SCALES], self->trial.sizes[K], own->group);
    }
    weight *all = scope_allocate(&self->scope, (size_t)given->count * sizeof *all);
    for (int64_t i = 0; i < given->count; i++) {
        double value = (double)number_at(given, i).re;
        all[i] = (weight){value, fabs(value)};
    }
    return all;
}

/* What each value of a row may be off by: in 8 bits, half a step of the greatest in its group. */
static void find_slack(const form *own, const double *x, int64_t k, double rate, double *slack) {
    bool may_quantize = own->allowed == PRECISION_INT8 && own->group > 0;
    for (int64_t start = 0, end; start < k; start = end) {
        end = may_quantize ? MIN(start + own->group, k) : k;
        double greatest = 0;
        for (int64_t i = start; may_quantize && i < end; i++) {
            greatest = fmax(greatest, fabs(x[i]));
        }
        for (int64_t i = start; i < end; i++) {
            slack[i] = rate * fabs(x[i]) + (1 + rate) * greatest / 254;
        }
    }
}

static bool judge_linear(problem *self) {
    const form *own = &forms[self->trial.variant];
    int64_t k = self->trial.sizes[K], n = self->trial.sizes[N];
    const double *x = load_reals(self, &self->inputs[X]),
                 *bias = load_reals(self, &self->inputs[BIAS]);
    const weight *weights = load_weights(self, own);
    double *slack = scope_allocate(&self->scope, (size_t)k * sizeof *slack);
    double rate = error_of_sums(self, k, own->allowed);
    for (int64_t index = 0; index < self->outputs[0].count; index++) {
        const double *row = x + index / n * k;
        const weight *column = weights + index % n * k;
        if (index % n == 0) {
            show_life();
            find_slack(own, row, k, rate, slack);
        }
        double sum = bias != NULL ? bias[index % n] : 0, error = rate * fabs(sum);
        for (int64_t i = 0; i < k; i++) {
            sum += row[i] * column[i].value;
            error += slack[i] * column[i].magnitude;
        }
        if (!expect_activated(self, index, own->activation, sum, error)) {
            return false;
        }
    }
    return true;
}

const family linear_family = {try_linear, pose_linear, judge_linear, TWIN_NONE, false};
