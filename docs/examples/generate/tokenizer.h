/* Text to tokens and back, by a model's tokenizer.json. It has to be byte-level BPE. */
#ifndef GENERATE_TOKENIZER_H
#define GENERATE_TOKENIZER_H

#include "text.h"

typedef struct tokenizer tokenizer;

/* The caller closes `*out`, also after a failure. */
tenon_status tokenizer_open(const char *folder, tokenizer **out);
void tokenizer_close(tokenizer *words);

/* What is not UTF-8 is read as U+FFFD. `framed` adds the tokens that the file puts round a text,
 * such as one for its beginning. The caller frees `*ids`, also after a failure. */
tenon_status tokenizer_encode(const tokenizer *words, span text, bool framed, int32_t **ids,
                              int64_t *count);

/* A token's bytes, which may be part of a character. A special token has none. */
span tokenizer_decode(const tokenizer *words, int32_t id);

#endif
