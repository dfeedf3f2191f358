/* What the suites of the cpu plugin share. */
#ifndef TESTS_CPU_HELPERS_H
#define TESTS_CPU_HELPERS_H

#include "support/support.h"

#define I8 ((DLDataType){kDLInt, 8, 1})
#define I16 ((DLDataType){kDLInt, 16, 1})
#define U16 ((DLDataType){kDLUInt, 16, 1})
#define U32 ((DLDataType){kDLUInt, 32, 1})
#define U64 ((DLDataType){kDLUInt, 64, 1})

/* A suite whose tests run once for each instruction set that this machine and this build have, with
 * TENON_CPU_ISA set to it. It prints the sets that it skips. */
Suite *suite_for_each_isa(const char *name, const TTest *const *tests, int32_t test_count);

/* Memory that ends at a page which cannot be touched, or with `at_start` begins after one. */
typedef struct {
    char *data;
    char *mapping;
    size_t mapped;
} fenced;

fenced fenced_new(size_t bytes, int at_start);
void fenced_free(fenced block);

void fill_random(void *data, size_t bytes, uint64_t *state);

/* Runs a built-in op on vectors of `count` elements. Inputs that the op does not take are NULL. */
void run_vectors(const char *op, int64_t count, DLDataType dtype, const void *a, const void *b,
                 const void *c, DLDataType out_dtype, void *out);

/* Whether two elements have the same bits, or are NaN in the same parts. */
int same_value(const void *a, const void *b, DLDataType dtype);

#endif
