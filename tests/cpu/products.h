/* Checks matmul, on whichever backend is in force, against integer arithmetic. The values are small
 * whole numbers, so a right result is exact in any order of summing. */
#ifndef TESTS_CPU_PRODUCTS_H
#define TESTS_CPU_PRODUCTS_H

#include "support/support.h"

typedef enum {
    ROW_MAJOR,
    COLUMN_MAJOR,
    PADDED_ROWS,
    PADDED_COLUMNS,
    INTERLEAVED, /* the matrices of a batch lie side by side, as attention heads do */
    SHARED,      /* one matrix for the whole batch; as a result, ROW_MAJOR */
    BLAS_LAYOUTS,
    STEPPED_ROWS = BLAS_LAYOUTS, /* no step is 1 */
    STEPPED_COLUMNS,
    REVERSED,
    REPEATED_ROW, /* a step of 0; as a result, ROW_MAJOR */
    REPEATED_COLUMN,
    LAYOUTS
} layout;

typedef struct {
    DLDataType dtype;
    int64_t m, n, k;
    layout a, b, c;
    int64_t outer, inner; /* the sizes of two leading axes; 0 leaves one out */
} product_case;

/* Runs a case at one thread and at three. Each operand ends at a page that cannot be touched, and
 * the gaps in the result must stay as they were. */
void check_product(product_case test);

/* A case with sizes up to `limit`, and layouts below `layouts`. */
product_case random_product(DLDataType dtype, int64_t limit, layout layouts, uint64_t *seed);

#endif
