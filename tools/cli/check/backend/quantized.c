/* quantize and dequantize. A trial's sizes are the rows and their length. */
#include "check/backend/quantized.h"
#include "check/base/bytes.h"
#include "common/arguments.h"

#include <math.h>
#include <sys/param.h>

enum { ROWS, LENGTH, MOTIF_SPECIAL = 1 };

static const struct {
    int64_t group;
    int bits;   /* of quantize; the case's dtype gives those of dequantize */
    int scales; /* these are dequantize's */
    int result;
    bool has_zeros;
} forms[] = {
    {32, 4, OTHER(FLOAT32), OTHER(FLOAT32), true},   {32, 8, OTHER(FLOAT16), OTHER(FLOAT32), false},
    {7, 4, OTHER(BFLOAT16), OTHER(BFLOAT16), true},  {1, 8, OTHER(FLOAT32), OTHER(FLOAT16), false},
    {1000, 4, OTHER(FLOAT64), OTHER(FLOAT32), true}, {16, 8, OTHER(FLOAT16), OTHER(FLOAT64), true},
};

void add_quantized(problem *self, const element_type *type, int64_t rows, int64_t length) {
    int64_t stored = type == TYPE(UINT8) ? howmany(length, 2) : length;
    array *q = add_input(self, type, 2, (int64_t[]){rows, stored}, 1);
    for (int64_t i = 0; i < q->count; i++) {
        *element_at(q, i) = (unsigned char)random_at(self->trial.seed, (uint64_t)i);
    }
}

void add_scales(problem *self, const element_type *type, int64_t rows, int64_t length,
                int64_t group, bool has_zeros) {
    const int64_t shape[] = {rows, group > 0 ? howmany(length, group) : 0};
    scale_values(add_optional(self, group > 0, type, 2, shape), 0x1p-5);
    add_optional(self, has_zeros, type, 2, shape);
}

static int stored_value(const array *q, int64_t row, int64_t column) {
    if (q->type == TYPE(INT8)) {
        return (signed char)q->data[row * q->shape[1] + column];
    }
    int byte = q->data[row * q->shape[1] + column / 2];
    return (column % 2 == 0 ? byte % 16 : byte / 16) - 8;
}

weight *load_quantized(problem *self, const array *q, const array *scales, int64_t length,
                       int64_t group) {
    const double *factors = load_reals(self, scales), *zeros = load_reals(self, scales + 1);
    weight *all = scope_allocate(&self->scope, (size_t)(q->shape[0] * length) * sizeof *all);
    for (int64_t i = 0; i < q->shape[0] * length; i++) {
        int64_t at = i / length * scales->shape[1] + i % length / group;
        double value = stored_value(q, i / length, i % length), zero = zeros ? zeros[at] : 0;
        all[i] =
            (weight){(value - zero) * factors[at], (fabs(value) + fabs(zero)) * fabs(factors[at])};
    }
    return all;
}

static void try_groups(session *self) {
    trial recipe = {.rank = 2, .sizes = {3, 77}};
    if (!try_forms(self, recipe, CLI_COUNT(forms))) {
        return;
    }
    for (; recipe.variant < 2; recipe.variant++) {
        try_lengths(self, recipe, LENGTH);
        try_layouts(self, recipe, tenon_op_describe(self->op)->max_inputs);
        trial other = {
            .rank = 2, .sizes = {5, 96}, .variant = recipe.variant, .motif = MOTIF_SPECIAL};
        try_one(self, other);
    }
    try_broadcasts(self, recipe, tenon_op_describe(self->op)->max_inputs);
    try_large(self, (trial){.rank = 2, .sizes = {self->large_size / 800 + 1, 416}});
    trial shared = {.rank = 2, .sizes = {rival_size(self) / 160 + 1, 160}};
    try_rivals(self, shared);
    try_prepared(self, (trial){.rank = 2, .sizes = {3, 70}}, shared);
}

static bool pose_quantize(problem *self) {
    const int64_t *sizes = self->trial.sizes;
    int64_t bits = forms[self->trial.variant].bits, group = forms[self->trial.variant].group;
    const element_type *type = self->session->type;
    array *w = add_input(self, type, 2, sizes, 1);
    if (self->trial.motif == MOTIF_SPECIAL) {
        memset(w->data, 0, (size_t)MIN(group, w->count) * type->size);
        plant(self, w, 0, (number){NAN, 0});
        plant(self, w, 1, (number){INFINITY, 0});
        plant(self, w, 2, (number){-INFINITY, 0});
    }
    add_output(self, TYPE(bits == 8 ? INT8 : UINT8), 2,
               (int64_t[]){sizes[ROWS], howmany(sizes[LENGTH], 8 / bits)});
    add_output(self, type, 2, (int64_t[]){sizes[ROWS], howmany(sizes[LENGTH], group)});
    give_integer(self, "bits", bits);
    give_integer(self, "group", group);
    return true;
}

static double scale_for(const double *w, int64_t count, int bits) {
    double low = 0, high = 0;
    for (int64_t i = 0; i < count; i++) {
        if (!isfinite(w[i])) {
            return NAN;
        }
        low = fmax(low, -w[i]);
        high = fmax(high, w[i]);
    }
    return bits == 8     ? fmax(low, high) / 127
           : low >= high ? fmax(low / 8, high / 7.5)
                         : -fmax(high / 8, low / 7.5);
}

static bool expect_scale(problem *self, int64_t index, double scale) {
    const array *scales = &self->outputs[1];
    expectation expected = {{scale, 0}, fabs(scale) * working_epsilon(scales->type)};
    unsigned char element[MAX_ELEMENT_SIZE];
    store_number(scales->type, element, expected.value);
    return meets(scales->type, element_at(scales, index), expected) ||
           reject_element(self, CAUSE_VALUE, 1, index, element);
}

/* A quotient that is all but a tie may round either way. */
static bool expect_value(problem *self, int64_t row, int64_t column, double quotient) {
    const array *q = &self->outputs[0];
    bool is_packed = q->type == TYPE(UINT8);
    quotient = fmax(is_packed ? -8 : -127, fmin(quotient, is_packed ? 7 : 127));
    int found = stored_value(q, row, column);
    int64_t index = row * q->shape[1] + column / (1 + is_packed);
    int mended =
        q->data[index] + ((int)rint(quotient) - found) * (is_packed && column % 2 ? 16 : 1);
    return fabs(found - quotient) <= 0.5001 ||
           reject_element(self, CAUSE_VALUE, 0, index, &(unsigned char){(unsigned char)mended});
}

static bool judge_quantize(problem *self) {
    int64_t length = self->trial.sizes[LENGTH], group = forms[self->trial.variant].group;
    int bits = forms[self->trial.variant].bits;
    const double *w = load_reals(self, &self->inputs[0]);
    const array *scales = &self->outputs[1];
    bool is_right = true;
    for (int64_t at = 0; is_right && at < scales->count; at++) {
        int64_t row = at / scales->shape[1], start = at % scales->shape[1] * group;
        int64_t end = MIN(start + group, length);
        double scale = (double)number_at(scales, at).re;
        is_right = expect_scale(self, at, scale_for(w + row * length + start, end - start, bits));
        for (int64_t i = start; is_right && i < end; i++) {
            is_right =
                expect_value(self, row, i, fabs(scale) > 0 ? w[row * length + i] / scale : 0);
        }
        if (is_right && bits == 4 && end == length && length % 2 != 0) {
            is_right = expect_value(self, row, length, 0);
        }
    }
    return is_right;
}

const family quantize_family = {try_groups, pose_quantize, judge_quantize, TWIN_NONE, false};

static bool pose_dequantize(problem *self) {
    const int64_t *sizes = self->trial.sizes;
    int32_t form = self->trial.variant;
    add_quantized(self, self->session->type, sizes[ROWS], sizes[LENGTH]);
    add_scales(self, chosen_type(self, forms[form].scales), sizes[ROWS], sizes[LENGTH],
               forms[form].group, forms[form].has_zeros);
    if (self->trial.motif == MOTIF_SPECIAL) {
        plant(self, &self->inputs[1], 0, (number){NAN, 0});
    }
    add_output(self, chosen_type(self, forms[form].result), 2, sizes);
    give_integer(self, "bits", self->session->type == TYPE(UINT8) ? 4 : 8);
    give_integer(self, "group", forms[form].group);
    bool needs_size = self->session->type == TYPE(UINT8) && sizes[LENGTH] % 2 != 0;
    if (needs_size) {
        give_integer(self, "size", sizes[LENGTH]);
    }
    return !needs_size || !self->trial.is_prepared; /* which was bound with none */
}

static bool judge_dequantize(problem *self) {
    const weight *all = load_quantized(self, &self->inputs[0], &self->inputs[1],
                                       self->trial.sizes[LENGTH], forms[self->trial.variant].group);
    long double epsilon = working_epsilon(self->outputs[0].type);
    for (int64_t i = 0; i < self->outputs[0].count; i++) {
        if (!expect(self, i, (expectation){{all[i].value, 0}, 2 * epsilon * all[i].magnitude})) {
            return false;
        }
    }
    return true;
}

const family dequantize_family = {try_groups, pose_dequantize, judge_dequantize, TWIN_NONE, false};
