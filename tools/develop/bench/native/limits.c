/* What the hardware allows: copies and reads for memory, and multiply-adds in registers for
 * arithmetic. */
#include "operands.h"

#include <pthread.h>
#include <string.h>
#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__ARM_FEATURE_DOTPROD)
#include <arm_neon.h>
#endif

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

typedef int32_t words __attribute__((vector_size(sizeof(vector))));

static void *read_share(void *argument) {
    enum { STREAMS = 8 }; /* One alone leaves the memory's speed unused. */
    struct share *share = argument;
    const struct operands *operands = share->operands;
    int64_t length = operands->rows / operands->threads / STREAMS / (int64_t)sizeof(words);
    const words *start = (const words *)operands->a + share->number * STREAMS * length;
    words sum = {0};
    for (int64_t turn = 0; turn < share->count * operands->columns; turn++) {
        for (int64_t i = 0; i < length; i++) {
#pragma GCC unroll 8
            for (int stream = 0; stream < STREAMS; stream++) {
                sum ^= start[stream * length + i];
            }
        }
        __asm__ volatile("" : : : "memory");
    }
    for (int lane = 0; lane < LANES; lane++) {
        share->result += (float)sum[lane];
    }
    return NULL;
}

/* Reads the `rows` bytes of `a`, `columns` times. */
LOOP(read) {
    return run_shares(operands, count, read_share);
}

/* `sum` plus four products of bytes in each lane, or with `of_pairs` two of bfloat16. With no
 * instruction for that, small products can be summed in 16 bits, and so nothing is widened. */
static inline words dot(words sum, words a, int of_pairs) {
#if defined(__AVX512BF16__)
    if (of_pairs) {
        return (words)_mm512_dpbf16_ps((__m512)sum, (__m512bh)a, (__m512bh)a);
    }
#endif
    (void)of_pairs;
#if defined(__AVX512VNNI__)
    return (words)_mm512_dpbusd_epi32((__m512i)sum, (__m512i)a, (__m512i)a);
#elif defined(__AVX512BW__)
    return sum + (words)_mm512_maddubs_epi16((__m512i)a, (__m512i)sum);
#elif defined(__AVXVNNI__) && !defined(__AVX512F__)
    return (words)_mm256_dpbusd_avx_epi32((__m256i)sum, (__m256i)a, (__m256i)a);
#elif defined(__AVX2__) && !defined(__AVX512F__)
    return sum + (words)_mm256_maddubs_epi16((__m256i)a, (__m256i)sum);
#elif defined(__ARM_FEATURE_DOTPROD)
    return (words)vdotq_s32((int32x4_t)sum, (int8x16_t)a, (int8x16_t)a);
#else
    return sum * a + a; /* counted as four, which flatters the limit */
#endif
}

static inline void *dot_share(struct share *share, int of_pairs) {
    const struct operands *operands = share->operands;
    int64_t steps = operands->rows * operands->columns * operands->inner / operands->threads /
                    (of_pairs ? 2 : 4) / LANES / CHAINS * share->count;
    words factor = (words){0} + (int32_t)share->count;
    words sums[CHAINS];
#pragma GCC unroll 16
    for (int chain = 0; chain < CHAINS; chain++) {
        sums[chain] = factor + chain;
    }
    for (int64_t step = 0; step < steps; step++) {
#pragma GCC unroll 16
        for (int chain = 0; chain < CHAINS; chain++) {
            sums[chain] = dot(sums[chain], factor, of_pairs);
        }
    }
#pragma GCC unroll 16
    for (int chain = 0; chain < CHAINS; chain++) {
        share->result += (float)sums[chain][0];
    }
    return NULL;
}

static void *dot_bytes_share(void *share) {
    return dot_share(share, 0);
}

/* As multiply_add, for 8-bit integers. */
LOOP(dot_bytes) {
    return run_shares(operands, count, dot_bytes_share);
}

static void *dot_bfloat16_share(void *share) {
#if defined(__AVX512BF16__)
    return dot_share(share, 1);
#else
    return multiply_add_share(share);
#endif
}

/* The same for bfloat16, which is widened on a CPU that has no products of it. */
LOOP(dot_bfloat16) {
    return run_shares(operands, count, dot_bfloat16_share);
}
