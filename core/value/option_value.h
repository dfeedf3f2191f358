/* Reading the value of an option as people type it. */
#ifndef CORE_OPTION_VALUE_H
#define CORE_OPTION_VALUE_H

#include "base/text.h"

/* Copies a value without the quotes that a shell would have removed from round it, or round the
 * items of a list, and without spaces at its ends. `clean` has room for `typed` and a 0. Returns
 * its length. */
size_t clean_option_value(struct word typed, bool is_list, char *clean);
/* `typed` is trimmed. Writes `number` only if the value parses. */
bool parse_option_value(const tenon_option_def *def, struct word typed, int64_t *number);
/* What a value of this option looks like, for the user who typed another. */
struct short_text option_expectation(const tenon_option_def *def);

#endif
