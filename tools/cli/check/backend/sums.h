/* What the families of the ops for models share: their attributes, and the error of a sum of
 * products at each precision. */
#ifndef TENON_CHECK_SUMS_H
#define TENON_CHECK_SUMS_H

#include "check/backend/family.h"

/* In a family's table of forms, which a trial's variant picks from: the case's own type, or the one
 * with that number, as in OTHER(FLOAT16). */
enum { OWN_TYPE };
#define OTHER(name) ((name) + 1)
const element_type *chosen_type(const problem *self, int choice);

typedef enum { PRECISION_EXACT, PRECISION_BFLOAT16, PRECISION_INT8 } precision;

/* Each sets an attribute, and adds it to the problem's note. A NULL text is left out. */
void give_integer(problem *self, const char *name, int64_t value);
void give_integers(problem *self, const char *name, int32_t count, const int64_t *values);
void give_real(problem *self, const char *name, double value);
void give_text(problem *self, const char *name, const char *value);
void give_precision(problem *self, precision allowed);

/* An input that is left out, unless `is_there`. */
array *add_optional(problem *self, bool is_there, const element_type *type, int32_t rank,
                    const int64_t *shape);
void scale_values(array *values, double factor);
/* The values of a real array, which last as long as the problem. NULL if it is left out. */
double *load_reals(problem *self, const array *values);

/* How far a sum of `count` products may be off, for each unit of the sum of their magnitudes. */
double error_of_sums(const problem *self, int64_t count, precision allowed);
/* Judges an element as the activation, which may be NULL, of a sum that has this error. */
bool expect_activated(problem *self, int64_t index, const char *activation, double sum,
                      double error);

/* Tries the recipe with each variant below `count`. False if the op does not take the case's dtype,
 * or its decomposition lacks parts. */
bool try_forms(session *self, trial recipe, int32_t count);

#endif
