/* Comparing the GPU's kernels with the cpu backend. */
#ifndef TESTS_CUDA_TWINS_H
#define TESTS_CUDA_TWINS_H

#include "fixture.h"

#define I8 ((DLDataType){kDLInt, 8, 1})

/* The same view of the same values, on the host and on the GPU. */
typedef struct {
    tenon_tensor *on[2];
} twin;

/* Adds a case whose tests release their twins at the end, and fail if a block is left. */
TCase *add_twin_case(Suite *suite, const char *name);
twin keep(twin x);

/* Sets both sides of a new twin by one call, in which `side` picks the operands' sides. */
#define BOTH(function, ...)                                                                        \
    ({                                                                                             \
        twin both = {{NULL, NULL}};                                                                \
        for (int side = 0; side < 2; side++) {                                                     \
            ASSERT_OK(function(__VA_ARGS__, &both.on[side]));                                      \
        }                                                                                          \
        keep(both);                                                                                \
    })

/* Takes over a tensor of the host. */
twin on_both(tenon_tensor *host);
/* Whole numbers from -3 to 3. */
twin numbers(DLDataType dtype, int32_t ndim, const int64_t *shape);
twin reversed_axes(twin x);
twin sliced(twin x, int32_t axis, int64_t start, int64_t step);
int64_t count_of(const tenon_tensor *x);

/* A tolerance of 0 compares bytes. `kernel` is what the GPU must have launched last, or NULL. */
#define ASSERT_CLOSE(x, kernel, tolerance) assert_close(x, kernel, tolerance, __LINE__)
#define ASSERT_SAME(x, kernel) ASSERT_CLOSE(x, kernel, 0)

void assert_close(twin x, const char *kernel, double tolerance, int line);

#endif
