/* Quantised rows, as dequantize and linear take them. */
#ifndef TENON_CHECK_QUANTIZED_H
#define TENON_CHECK_QUANTIZED_H

#include "check/backend/sums.h"

/* Adds `rows` of `length` values, from all of int8 or, in a uint8, of 4 bits. */
void add_quantized(problem *self, const element_type *type, int64_t rows, int64_t length);
/* Adds their scales and their zeros, which are two inputs even if one or both are left out. */
void add_scales(problem *self, const element_type *type, int64_t rows, int64_t length,
                int64_t group, bool has_zeros);

typedef struct {
    double value;
    double magnitude; /* of what is added up to give it */
} weight;

/* The rows, dequantised. `scales` is followed by the zeros. */
weight *load_quantized(problem *self, const array *q, const array *scales, int64_t length,
                       int64_t group);

#endif
