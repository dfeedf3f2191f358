/* Test tensors of any dtype and layout, read and written as plain numbers. */
#ifndef TESTS_CPU_MATH_ARRAYS_H
#define TESTS_CPU_MATH_ARRAYS_H

#include "common/dtype.h"
#include "cpu/helpers.h"

#include <stdbool.h>

enum { MOST_AXES = 6 };

typedef struct {
    int32_t ndim;
    int64_t sizes[MOST_AXES];
} shape;

#define SHAPE_OF(...) ((shape){COUNT_OF(((int64_t[]){__VA_ARGS__})), {__VA_ARGS__}})

/* Elements are numbered in row-major order, whatever the layout. */
typedef struct {
    tenon_tensor *tensor;
    dtype_id dtype;
    shape shape;
    int64_t count;
    char **elements;
} array;

/* How a random layout may look. Any has its axes in some order, reversed or with gaps. */
typedef enum { WRITABLE, MAY_REPEAT } layout_kind;

/* Arrays start as zeros, in a block of just the size that they span. */
array compact_array(dtype_id dtype, shape sizes);
array strided_array(dtype_id dtype, shape sizes, const int64_t *strides);
array random_layout(dtype_id dtype, shape sizes, layout_kind kind, uint64_t *seed);
void free_array(array *x);

/* Sizes on either side of the vector widths, with at most `limit` elements in all. */
shape random_shape(int32_t ndim, int64_t limit, uint64_t *seed);

/* `part` is 1 for an imaginary part, and else 0. Setting rounds to the dtype. */
long double get_part(const array *x, int64_t index, int part);
void set_part(const array *x, int64_t index, int part, long double value);
#define GET(x, index) get_part(x, index, 0)
#define SET(x, index, ...) set_part(x, index, 0, __VA_ARGS__)

/* Equal, with the sign of a zero, or both NaN. */
bool is_same(long double a, long double b);
bool have_same_bytes(const array *a, const array *b);

/* The distance from 1 to the next value of a float dtype. */
double epsilon_of(dtype_id dtype);
const char *name_of(dtype_id dtype);

int64_t random_below(uint64_t *seed, int64_t limit);
double random_between(uint64_t *seed, double low, double high);

/* Runs an op that takes no attributes; `b` may be NULL. */
void apply(const char *op, const array *a, const array *b, const array *out);

#endif
