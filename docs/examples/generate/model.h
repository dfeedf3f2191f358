/* A model of the Llama family, and the keys and values of the tokens that it has read. */
#ifndef GENERATE_MODEL_H
#define GENERATE_MODEL_H

#include "config.h"

typedef struct model model;

/* Loads the weights onto the default device, in 32, 16, 8 or 4 bits, with room for `context`
 * tokens. The caller closes `*out`, also after a failure. */
tenon_status model_open(const char *folder, int bits, int64_t context, model **out);
void model_close(model *net);

/* Reads more tokens, and gives the logits of the one that follows, as one row of float32. */
tenon_status model_read(model *net, const int32_t *ids, int64_t count, tenon_tensor **logits);

/* Reads all of the tokens but the last. For each but the first it adds, to `*surprise`, minus the
 * logarithm of the probability that the model gave it. */
tenon_status model_score(model *net, const int32_t *ids, int64_t count, double *surprise);

/* Forgets all but the first `count` tokens. */
void model_rewind(model *net, int64_t count);

#endif
