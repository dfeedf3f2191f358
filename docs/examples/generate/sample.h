/* Choosing the next token. */
#ifndef GENERATE_SAMPLE_H
#define GENERATE_SAMPLE_H

#include "common.h"

typedef struct {
    double temperature; /* 0 takes the likeliest token */
    int64_t top_k;      /* only that many of the likeliest are drawn from; 0 is all */
    double top_p;       /* and of those, the fewest that have this share of the probability */
    uint64_t seed;      /* each draw changes it */
} sampler;

/* `logits` is one row of float32, on any device. */
tenon_status sample(sampler *rule, const tenon_tensor *logits, int32_t *out);

#endif
