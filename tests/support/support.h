/* What every C suite uses. Check runs each test in a process of its own, so a test may set the
 * environment before its first call of Tenon, and leaves no state to the next. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <check.h>
#include <stdbool.h>
#include <string.h>
#include <tenon/tenon.h>

#define CPU ((DLDevice){kDLCPU, 0})
#define BOOL ((DLDataType){kDLBool, 8, 1})
#define U8 ((DLDataType){kDLUInt, 8, 1})
#define I32 ((DLDataType){kDLInt, 32, 1})
#define I64 ((DLDataType){kDLInt, 64, 1})
#define F16 ((DLDataType){kDLFloat, 16, 1})
#define BF16 ((DLDataType){kDLBfloat, 16, 1})
#define F32 ((DLDataType){kDLFloat, 32, 1})
#define F64 ((DLDataType){kDLFloat, 64, 1})
#define C64 ((DLDataType){kDLComplex, 64, 1})
#define C128 ((DLDataType){kDLComplex, 128, 1})
#define BORROW ((tenon_hold){NULL, NULL})

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof((array)[0])))
/* Expands to the two arguments `ndim, shape`. */
#define SHAPE(...) COUNT_OF(((int64_t[]){__VA_ARGS__})), ((int64_t[]){__VA_ARGS__})

#define ASSERT_OK(call) assert_status((call), TENON_OK, "", #call, __FILE__, __LINE__)
/* The call must return `status`, with a message that contains `text`. */
#define ASSERT_FAILS(call, status, text)                                                           \
    assert_status((call), status, text, #call, __FILE__, __LINE__)

void assert_status(tenon_status found, tenon_status expected, const char *text, const char *call,
                   const char *file, int line);

/* A row-major host tensor that borrows `data`. */
tenon_tensor *borrow(void *data, DLDataType dtype, int32_t ndim, const int64_t *shape);

/* The next number of a seeded sequence. */
uint64_t next_random(uint64_t *state);

/* Whether valgrind or an emulator runs the tests, as the task that starts them says. */
bool is_emulated(void);
bool under_thread_sanitizer(void);
/* Whether any of those, or AddressSanitizer, shares the process. */
bool is_instrumented(void);
/* valgrind computes a long double as a double, and ignores the rounding mode. */
bool under_valgrind(void);

/* How many of a test's `count` random rounds to run: a tenth under valgrind or an emulator. */
int64_t rounds_of(int64_t count);

/* Ends the running test, which is counted and shown as skipped. */
_Noreturn void skip_test(const char *reason);
/* The same for something that is left out with no test to end, such as an instruction set. */
void report_skip(const char *what, const char *reason);

/* Ends a child that was forked beside a busy thread. What that thread held is lost there, so the
 * child leaves without valgrind's check for leaks. */
_Noreturn void leave_child(bool failed);

/* Runs one suite, with the user's TENON_* variables removed, and returns main's exit status. */
int run_suite(Suite *suite);

#endif
