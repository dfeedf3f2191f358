/* How the tests of the core are declared, and what they assert with.
 *
 * TEST(name) registers itself in a Check case named after its file, so CK_RUN_CASE=slots runs
 * slots.c. Unlike Check's own assertions these do nothing when they hold: they neither allocate nor
 * synchronize, so they can stand where allocations are counted and where threads race. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "support/support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Runs `count` times, each in its own process, with the number in `_i`. */
#define TEST_EACH(name, count)                                                                     \
    static const TTest *const *name##_handle(void);                                                \
    __attribute__((constructor)) static void name##_register(void) {                               \
        register_test(__FILE__, *name##_handle(), count);                                          \
    }                                                                                              \
    static void name##_body(int _i);                                                               \
    START_TEST(name) {                                                                             \
        name##_body(_i);                                                                           \
    }                                                                                              \
    static const TTest *const *name##_handle(void) {                                               \
        return &(name);                                                                            \
    }                                                                                              \
    static void name##_body(int _i CK_ATTRIBUTE_UNUSED)
#define TEST(name) TEST_EACH(name, 1)

/* Ends the test as skipped. */
#define SKIP_IF(condition, reason) ((condition) ? skip_test(reason) : (void)0)

#define HERE __FILE__, __LINE__
#define EXPECT(condition) ((condition) ? (void)0 : fail_at(HERE, "%s is false", #condition))
#define EXPECT_EQ(found, expected) expect_equal(HERE, #found, (int64_t)(found), (int64_t)(expected))
#define EXPECT_TEXT(found, expected) expect_text(HERE, found, expected, true)
#define EXPECT_CONTAINS(found, part) expect_text(HERE, found, part, false)
/* Waits for another thread to make the condition true; Check's time limit ends a wait in vain. */
#define AWAIT(condition)                                                                           \
    while (!(condition)) {                                                                         \
        pause_briefly();                                                                           \
    }

#define JOIN_NAMES(a, b) a##b
#define UNIQUE_NAME(number) JOIN_NAMES(result_, number)
#define RESULT_IN(out, function, ...)                                                              \
    __extension__({                                                                                \
        tenon_tensor *out = NULL; /* NOLINT(bugprone-macro-parentheses): a name */                 \
        assert_status(function(__VA_ARGS__, &(out)), TENON_OK, "", #function, HERE);               \
        out;                                                                                       \
    })
/* Calls a function whose last parameter is its result. The caller releases what MAKE gives; what
 * RESULT gives is released when the test ends. */
#define MAKE(...) RESULT_IN(UNIQUE_NAME(__COUNTER__), __VA_ARGS__)
#define RESULT(...) keep(MAKE(__VA_ARGS__))
/* Such a function must fail in this way, and set its result to NULL. */
#define REFUSED(status, text, function, ...)                                                       \
    do {                                                                                           \
        void *refused_out = &refused_out;                                                          \
        assert_status(function(__VA_ARGS__, (void *)&refused_out), status, text, #function, HERE); \
        EXPECT(refused_out == NULL);                                                               \
    } while (0)

#define DOUBLES(...) COUNT_OF(((double[]){__VA_ARGS__})), ((double[]){__VA_ARGS__})
#define AXES(...) COUNT_OF(((int32_t[]){__VA_ARGS__})), ((int32_t[]){__VA_ARGS__})
#define TENSORS(...)                                                                               \
    ((const tenon_tensor *[]){__VA_ARGS__}), COUNT_OF(((const void *[]){__VA_ARGS__}))
#define VECTOR(dtype, ...) vector_of(dtype, DOUBLES(__VA_ARGS__))
#define SCALAR(dtype, value) RESULT(tenon_scalar, dtype, value)
#define TRANSPOSED(tensor) RESULT(tenon_permute, tensor, 0, NULL)
#define REVERSED(tensor, axis) RESULT(tenon_slice, tensor, axis, INT64_MAX, INT64_MIN, -1)
#define EXPECT_VALUES(tensor, ...) expect_values(HERE, tensor, DOUBLES(__VA_ARGS__))
#define EXPECT_SHAPE(tensor, ...) expect_sizes(HERE, tensor, false, SHAPE(__VA_ARGS__))
#define EXPECT_STRIDES(tensor, ...) expect_sizes(HERE, tensor, true, SHAPE(__VA_ARGS__))
#define EXPECT_DTYPE(tensor, expected) EXPECT(same_dtype(tenon_dltensor(tensor)->dtype, expected))

/* harness.c */
void register_test(const char *file, const TTest *test, int count);
_Noreturn __attribute__((format(printf, 3, 4))) void fail_at(const char *file, int line,
                                                             const char *format, ...);
void expect_equal(const char *file, int line, const char *what, int64_t found, int64_t expected);
void expect_text(const char *file, int line, const char *found, const char *expected, bool whole);
/* Releases the tensor when the test ends. */
tenon_tensor *keep(tenon_tensor *tensor);
/* A string that lasts until the test ends. */
__attribute__((format(printf, 1, 2))) char *text_of(const char *format, ...);
void pause_briefly(void);
pthread_t start_thread(void *(*run)(void *), void *argument);
/* Runs on a new thread, and waits for that thread's end. */
void *on_thread(void *(*run)(void *), void *argument);
/* Runs on `count` threads at once, each with its number as the argument. */
void on_threads(int count, void *(*run)(void *));
/* Runs in both tasks of a parallel loop, once the caller is in one and a worker in the other. */
void on_caller_and_worker(void (*visit)(void));
/* The wait status of a child process that calls `run` and exits with what that returns. */
int in_child(int (*run)(void *), void *argument);

/* tensors.c. These tensors own memory from malloc, and are released when the test ends. */
bool same_dtype(DLDataType a, DLDataType b);
int64_t element_count(const tenon_tensor *tensor);
/* Row-major, with the values 0, 1, 2, ... */
tenon_tensor *iota(DLDataType dtype, int32_t ndim, const int64_t *shape);
tenon_tensor *vector_of(DLDataType dtype, int32_t count, const double *values);
/* The element at a row-major position of a host tensor, found by its strides alone. */
void *address_at(const tenon_tensor *tensor, int64_t position);
double value_at(const tenon_tensor *tensor, int64_t position);
void expect_values(const char *file, int line, const tenon_tensor *tensor, int32_t count,
                   const double *values);
void expect_sizes(const char *file, int line, const tenon_tensor *tensor, bool strides,
                  int32_t ndim, const int64_t *sizes);

#endif
