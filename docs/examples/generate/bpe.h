/* Byte-pair encoding of single words, from the "model" of a tokenizer.json. */
#ifndef GENERATE_BPE_H
#define GENERATE_BPE_H

#include "text.h"

typedef struct bpe bpe;

/* The caller closes `*out`, also after a failure. */
tenon_status bpe_open(const tenon_json *settings, bpe **out);
void bpe_close(bpe *table);

/* Adds a word's tokens behind `ids[*count - 1]`. They are no more than its bytes. */
tenon_status bpe_encode(const bpe *table, span word, int32_t *ids, int64_t *count);

/* A token's bytes: none for an id that is not in the vocabulary. */
span bpe_decode(const bpe *table, int32_t id);

#endif
