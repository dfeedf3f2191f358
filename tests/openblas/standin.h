/* How a test watches and steers the stand-in BLAS. */
#ifndef TESTS_OPENBLAS_STANDIN_H
#define TESTS_OPENBLAS_STANDIN_H

#include <stdbool.h>
#include <stdint.h>

#define STANDIN(name) BUILD_DIR "/tests/openblas/.libs/" name ".so"

enum { STANDIN_THREADS = 7 };

typedef struct {
    const char *routine;
    int64_t k;
    const void *a, *b, *c;
    int threads;
} standin_call;

typedef struct {
    _Atomic int threads;
    int parallel;
    bool (*hook)(const standin_call *call); /* returns whether to compute */
} standin;

__attribute__((visibility("default"))) standin *standin_state(void);

#endif
