/* Arithmetic on numbers alone, as Python does it: exact on integers, else in double precision. */
#ifndef CORE_FOLD_H
#define CORE_FOLD_H

#include "expression/expression.h"

/* Gives the value of each term that is made of numbers alone, and NULL for the others. `numbers`
 * has the same for each input that is used. Give `*out` to scratch_release(), also on failure. */
tenon_status graph_fold(const struct graph *graph, const struct value *const *numbers,
                        const struct value ***out);

#endif
