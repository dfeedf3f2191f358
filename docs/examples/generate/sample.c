#include "sample.h"

#include <math.h>
#include <stdlib.h>

/* A number from 0 to below 1, by SplitMix64. */
static double next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

/* Draws a place among logits that come greatest first, and leaves their weights in their stead. */
static int64_t draw(sampler *rule, float *logits, int64_t count) {
    double greatest = logits[0];
    double total = 0;
    for (int64_t i = 0; i < count; i++) {
        total += logits[i] = (float)exp((logits[i] - greatest) / rule->temperature);
    }
    double kept = logits[0];
    int64_t last = 0;
    while (last + 1 < count && kept < rule->top_p * total) {
        kept += logits[++last];
    }
    double point = next_random(&rule->seed) * kept;
    int64_t place = 0;
    while (place < last && (point -= logits[place]) >= 0) {
        place++;
    }
    return place;
}

tenon_status sample(sampler *rule, const tenon_tensor *logits, int32_t *out) {
    int64_t vocabulary = tenon_dltensor(logits)->shape[1];
    int64_t count = rule->temperature == 0 ? 1 : rule->top_k;
    int64_t shape[] = {1, count > 0 && count < vocabulary ? count : vocabulary};
    float *best = calloc((size_t)shape[1], sizeof *best);
    int64_t *ids = calloc((size_t)shape[1], sizeof *ids);
    if (!best || !ids) {
        free(best);
        free(ids);
        return no_memory();
    }
    tenon_tensor_scope *scope = tenon_scope_begin();
    tenon_tensor *values = NULL;
    tenon_tensor *places = TENON_MAKE(scope, tenon_topk, logits, (int32_t)shape[1], -1, &values);
    tenon_scope_take(scope, TENON_OK, values);
    TENON_DO(scope, tenon_to_host(values, &(DLTensor){best, HOST, 2, FLOAT32, shape, NULL, 0}));
    TENON_DO(scope, tenon_to_host(places, &(DLTensor){ids, HOST, 2, INT64, shape, NULL, 0}));
    if (!isfinite(best[0])) {
        TENON_DO(scope, invalid("the model gives a logit of %g: its weights are damaged, or too "
                                "large for this many bits",
                                best[0]));
    }
    *out = (int32_t)ids[shape[1] == 1 ? 0 : draw(rule, best, shape[1])];
    free(best);
    free(ids);
    return tenon_scope_end(scope, NULL, NULL);
}
