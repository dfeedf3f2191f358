/* What the cuda plugin's C tests share. Each test has a fresh stand-in driver, and fails if that
 * saw a rule broken. */
#ifndef TESTS_CUDA_FIXTURE_H
#define TESTS_CUDA_FIXTURE_H

#include "cuda/standin/standin.h"
#include "support/support.h"

#include <cuda.h>
#include <stdatomic.h>
#include <stdlib.h>

#define GPU ((DLDevice){kDLCUDA, 0})
#define SECOND_GPU ((DLDevice){kDLCUDA, 1})
#define CUBLAS_STANDIN BUILD_DIR "/tests/cuda/.libs/libcublas.so.13"

/* Adds a case with the fixture that the top of this file describes. cuBLAS starts out off. */
TCase *add_case(Suite *suite, const char *name);

/* Makes matmul use the stand-in for cuBLAS. If that was not built, it says that the test is
 * skipped, and returns false. */
bool use_cublas(void);

/* A vector of the floats start, start + 1, and so on. */
tenon_tensor *ramp(DLDevice device, int64_t count, float start);

/* Checks that a tensor on any device is a vector of start, start + step, and so on. */
void assert_ramp(const tenon_tensor *tensor, float start, float step);

/* A hold that adds 1 to `*releases`. */
tenon_hold counting_hold(atomic_int *releases);

void add_start_tests(Suite *suite);
void add_memory_tests(Suite *suite);
void add_stream_tests(Suite *suite);
void add_capture_tests(Suite *suite);
void add_fault_tests(Suite *suite);
void add_kernel_tests(Suite *suite);
void add_model_tests(Suite *suite);
void add_standin_tests(Suite *suite);

#endif
