/* Putting a question into the form that an instruct model was trained on. */
#ifndef GENERATE_CHAT_H
#define GENERATE_CHAT_H

#include "text.h"

/* Writes a conversation that ends where the answer begins. `system` may be NULL, for the model's
 * own instructions. `*bytes` is NULL if the model has no chat template; the caller frees it. */
tenon_status chat_prompt(const char *folder, const char *system, span question, char **bytes,
                         size_t *size);

#endif
