/* A BERT sentence encoder with mean pooling, such as all-MiniLM-L6-v2, on tenon_default_device().
 * After a failure tenon_last_error() gives the cause. */
#ifndef ENCODER_H
#define ENCODER_H

#include <tenon/tenon.h>

typedef struct encoder encoder;

/* Maps a file of weights, which gives every size but the number of attention heads. */
tenon_status encoder_open(const char *path, int32_t heads, encoder **out);

/* The number of floats in one embedding. */
int64_t encoder_size(const encoder *model);

/* Writes `count` embeddings of length 1. `ids` has `count` rows of `width` tokens; row i holds
 * `lengths[i]` of them, and then padding that is never read. */
tenon_status encoder_run(const encoder *model, const int32_t *ids, const int32_t *lengths,
                         int64_t count, int64_t width, float *embeddings);

/* NULL is allowed. */
void encoder_close(encoder *model);

#endif
