/* What each elementwise op gives for one element, written for plainness alone. */
#ifndef TENON_CHECK_FORMULAS_H
#define TENON_CHECK_FORMULAS_H

#include "check/reference/number.h"

typedef enum {
    MOVES, /* passes an input on, whatever its dtype */
    EXACT,
    EXACT_IF_REAL, /* and within a few units for complex numbers */
    APPROXIMATE,   /* within 4 units in the last place, or 1 for a 16-bit float */
    GATED, /* x times a factor from 0 to 1: within 4 units of x, where the result is tiny too */
} formula_accuracy;

typedef struct {
    const char *name;
    formula_accuracy accuracy;
} formula;

/* NULL past the last, and for a name that is no elementwise op. */
const formula *formula_at(int index);
const formula *find_formula(const char *name);

bool is_exact(const formula *op, const element_type *type);
/* `type` is that of the inputs. */
expectation apply_formula(const formula *op, const element_type *type, const number inputs[3]);
number apply_cast(const element_type *from, const element_type *to, number value);

#endif
