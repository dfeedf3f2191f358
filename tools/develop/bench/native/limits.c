/* What the hardware allows: libc's copy for memory, and multiply-adds in registers for arithmetic.
 */
#include "operands.h"

#include <pthread.h>
#include <string.h>

enum { MOST_THREADS = 1024 };

struct share {
    const struct operands *operands;
    int64_t count;
    int64_t number;
    float result;
};

static int run_shares(const struct operands *operands, int64_t count, void *(*work)(void *)) {
    static struct share shares[MOST_THREADS];
    static pthread_t threads[MOST_THREADS];
    int64_t started = 1;
    for (int64_t i = 0; i < operands->threads; i++) {
        shares[i] = (struct share){operands, count, i, 0};
    }
    while (started < operands->threads &&
           pthread_create(&threads[started], NULL, work, &shares[started]) == 0) {
        started++;
    }
    work(&shares[0]);
    for (int64_t i = 1; i < started; i++) {
        pthread_join(threads[i], NULL);
    }
    return started != operands->threads;
}

static void *copy_share(void *argument) {
    const struct share *share = argument;
    int64_t bytes = share->operands->rows / share->operands->threads;
    for (int64_t i = 0; i < share->count; i++) {
        memcpy((char *)share->operands->b + share->number * bytes,
               (char *)share->operands->a + share->number * bytes, (size_t)bytes);
        __asm__ volatile("" : : : "memory");
    }
    return NULL;
}

/* Copies `rows` bytes from `a` to `b`. */
LOOP(copy) {
    return run_shares(operands, count, copy_share);
}

#if defined(__AVX512F__)
enum { LANES = 16, CHAINS = 12 };
#elif defined(__AVX__)
enum { LANES = 8, CHAINS = 12 };
#else
enum { LANES = 4, CHAINS = 16 };
#endif

typedef float vector __attribute__((vector_size(LANES * sizeof(float))));

static void *multiply_add_share(void *argument) {
    struct share *share = argument;
    const struct operands *operands = share->operands;
    int64_t steps = operands->rows * operands->columns * operands->inner / operands->threads /
                    LANES / CHAINS * share->count;
    vector factor = (vector){0} + (share->result + 0.5F);
    vector sums[CHAINS];
#pragma GCC unroll 16
    for (int chain = 0; chain < CHAINS; chain++) {
        sums[chain] = factor + (float)chain;
    }
    for (int64_t step = 0; step < steps; step++) {
#pragma GCC unroll 16
        for (int chain = 0; chain < CHAINS; chain++) {
            sums[chain] = sums[chain] * factor + factor;
        }
    }
#pragma GCC unroll 16
    for (int chain = 0; chain < CHAINS; chain++) {
        factor += sums[chain];
    }
    for (int lane = 0; lane < LANES; lane++) {
        share->result += factor[lane];
    }
    return NULL;
}

/* Does as many as the matrix product has. */
LOOP(multiply_add) {
    return run_shares(operands, count, multiply_add_share);
}
