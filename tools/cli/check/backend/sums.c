#include "check/backend/sums.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

const element_type *chosen_type(const problem *self, int choice) {
    return choice == OWN_TYPE ? self->session->type : TYPE(choice - 1);
}

static void note_name(problem *self, const char *name) {
    text_add(&self->note, "%s%s: ", self->note.chars[0] != '\0' ? ", " : "", name);
}

void give_integer(problem *self, const char *name, int64_t value) {
    tenon_attrs_set_int(self->attrs, name, value);
    note_name(self, name);
    text_add(&self->note, "%" PRId64, value);
}

void give_integers(problem *self, const char *name, int32_t count, const int64_t *values) {
    tenon_attrs_set_ints(self->attrs, name, count, values);
    note_name(self, name);
    text_add(&self->note, "%s",
             tenon_host_services()->shape_name(count, values, (char[TENON_SHAPE_NAME_SIZE]){0}));
}

void give_real(problem *self, const char *name, double value) {
    tenon_attrs_set_float(self->attrs, name, value);
    note_name(self, name);
    text_add(&self->note, "%g", value);
}

void give_text(problem *self, const char *name, const char *value) {
    if (value != NULL) {
        tenon_attrs_set_text(self->attrs, name, value);
        note_name(self, name);
        text_add(&self->note, "%s", value);
    }
}

void give_precision(problem *self, precision allowed) {
    give_text(self, "precision", (const char *[]){"exact", "bfloat16", "int8"}[allowed]);
}

array *add_optional(problem *self, bool is_there, const element_type *type, int32_t rank,
                    const int64_t *shape) {
    array *input = add_input(self, type, is_there ? rank : 0, shape, 1);
    *input = is_there ? *input : (array){0};
    return input;
}

void scale_values(array *values, double factor) {
    for (int64_t i = 0; i < values->count; i++) {
        store_number(values->type, element_at(values, i),
                     (number){number_at(values, i).re * factor, 0});
    }
}

double *load_reals(problem *self, const array *values) {
    if (values->type == NULL) {
        return NULL;
    }
    double *reals = scope_allocate(&self->scope, (size_t)values->count * sizeof *reals);
    for (int64_t i = 0; i < values->count; i++) {
        reals[i] = (double)number_at(values, i).re;
    }
    return reals;
}

/* The usual bound of a sum is half of this. The other half is the reference's own. */
double error_of_sums(const problem *self, int64_t count, precision allowed) {
    return allowed == PRECISION_EXACT
               ? (double)(count + 4) * (double)working_epsilon(self->outputs[0].type)
               : (double)(count + 4) * FLT_EPSILON + 0x1p-7 + 0x1p-16;
}

/* No activation is steeper than 1.13. */
bool expect_activated(problem *self, int64_t index, const char *activation, double sum,
                      double error) {
    if (activation == NULL) {
        return expect(self, index, (expectation){{sum, 0}, error});
    }
    bool is_capped = strcmp(activation, "relu6") == 0;
    expectation result = apply_formula(find_formula(is_capped ? "relu" : activation), TYPE(FLOAT64),
                                       (number[3]){{sum, 0}});
    result.value.re = is_capped && sum > 6 ? 6 : result.value.re;
    result.error = 1.13 * error + 4 * working_epsilon(self->outputs[0].type) *
                                      (fabs(sum) + fabsl(result.value.re));
    return expect(self, index, result);
}

bool try_forms(session *self, trial recipe, int32_t count) {
    for (recipe.variant = 0; recipe.variant < count; recipe.variant++) {
        try_one(self, recipe);
        bool lacks_parts = self->record->is_decomposed || self->refusals > 0;
        if (self->record->passed_calls == 0 && lacks_parts) {
            return false;
        }
    }
    return true;
}
