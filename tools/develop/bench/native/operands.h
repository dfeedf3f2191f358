/* What the benchmark hands to each loop in C. A loop returns 0 unless something failed. */
#ifndef BENCH_OPERANDS_H
#define BENCH_OPERANDS_H

#include <stdint.h>

/* Row-major float32, `rows` x `columns`. For a product, `a` is `rows` x `inner`. */
struct operands {
    void *a;
    void *b;
    void *c;
    void *out;
    int64_t rows;
    int64_t columns;
    int64_t inner;
    int64_t threads;
};

#ifdef __cplusplus
#define LOOP(name) extern "C" int repeat_##name(const struct operands *operands, int64_t count)
#else
#define LOOP(name) int repeat_##name(const struct operands *operands, int64_t count)
#endif

#endif
