/* From scores to weights: the mask, and the softmax of a row that comes in blocks. */
#ifndef CPU_ATTENTION_WEIGHTS_H
#define CPU_ATTENTION_WEIGHTS_H

#include "cpu/attention/attention.h"
#include "cpu/math/exponential.h"
#include "cpu/matmul/isa.h"
#include "cpu/rows/sums.h"

/* The keys of a block. */
enum { BLOCK_KEYS = 128 };

/* What is known of the scores so far, in each lane. */
typedef struct {
    vreal peak; /* never -infinity, which less itself would be NaN */
    vreal total;
} running_softmax;

VEC_INLINE running_softmax no_scores(void) {
    return (running_softmax){splat(-REAL_MAX), splat(0)};
}

VEC_INLINE vreal lane_numbers(void) {
    static const real numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_reals(numbers, LANES);
}

/* exp(x) for x <= 0, or NaN. In f32 it gives 0 for what would be subnormal, which is negligible
 * beside the weight of 1 that every row has, and would slow the product with the values. */
VEC_INLINE vreal weight_of(vreal x) {
#if REAL_BITS == 32
    vreal exponent = at_least(x * LOG2_E, splat(-EXPONENT_BIAS));
    vreal rounded = exponent + NORMAL_ROUNDER;
    vreal r = exponent - (rounded - NORMAL_ROUNDER);
    return power_of_two(rounded) * mul_add(POLYNOMIAL(exp2_terms, r), r, splat(1));
#else
    return choose(is_less(x, splat(EXP_LOWEST)), splat(0), bounded_exp(x));
#endif
}

VEC_INLINE vreal peak_of(const vreal *scores, int64_t count, vreal peak) {
    int64_t i = 0;
    for (; i + 4 <= count; i += 4) {
        peak = at_least(peak, at_least(at_least(scores[i], scores[i + 1]),
                                       at_least(scores[i + 2], scores[i + 3])));
    }
    for (; i < count; i++) {
        peak = at_least(peak, scores[i]);
    }
    return peak;
}

/* Turns scores into weights about a new peak. Returns the factor for all that was summed before. */
VEC_INLINE vreal weigh(running_softmax *softmax, vreal *scores, int64_t count, vreal peak) {
    vreal factor = weight_of(softmax->peak - peak);
    vreal total = splat(0);
    for (int64_t i = 0; i < count; i++) {
        scores[i] = weight_of(scores[i] - peak);
        total += scores[i];
    }
    *softmax = (running_softmax){peak, mul_add(softmax->total, factor, total)};
    return factor;
}

/* What divides the sums by their total weight, and gives zeros if there is none. */
VEC_INLINE vreal inverse_total(vreal total) {
    return 1 / choose(is_equal(total, splat(0)), splat(1), total);
}

/* Writes what the mask adds to the scores of some queries, as compact rows. */
static void read_mask(const attention_call *call, attention_place place, int64_t queries,
                      int64_t first_key, int64_t keys, vreal *terms) {
    cpu_patch patch = attention_patch(&call->mask, place, queries, first_key, keys);
    cpu_read_patch(terms, &patch, &call->mask.format);
    if (call->mask.format.stored == DTYPE_BOOL) {
        for (int64_t i = 0; i * LANES < queries * keys; i++) {
            terms[i] = choose(is_equal(terms[i], splat(0)), splat(-INFINITY), splat(0));
        }
    }
}

#endif
