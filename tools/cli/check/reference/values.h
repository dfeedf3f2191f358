/* The values that inputs are filled with. */
#ifndef TENON_CHECK_VALUES_H
#define TENON_CHECK_VALUES_H

#include "check/reference/number.h"

typedef enum {
    VALUES_ORDINARY, /* small, finite, and often equal */
    VALUES_WIDE,     /* from the type's whole range */
    VALUES_MIXED,    /* ordinary and special ones at random */
    VALUES_SPECIAL,  /* every combination of special ones, over the inputs */
} value_kind;

/* All but special values repeat at this distance, so that a large elementwise result can be checked
 * against its own start. It is a prime, which no block size divides. */
enum { VALUE_PERIOD = 1021 };

typedef struct {
    value_kind kind;
    uint64_t seed;
    int64_t start; /* the position, in the sequence, of the array's first element */
    int32_t input; /* which of how many inputs this is */
    int32_t input_count;
} value_source;

/* How many elements VALUES_SPECIAL takes to show every combination. */
int64_t special_combinations(const element_type *type, int32_t input_count);
void fill_values(array *self, const value_source *source);

#endif
