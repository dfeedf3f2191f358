/* Reading the value of an option as people type it. */
#ifndef CORE_OPTION_VALUE_H
#define CORE_OPTION_VALUE_H

#include "base/text.h"

/* `typed` is trimmed. Writes `number` only if the value parses. */
bool parse_option_value(const tenon_option_def *def, struct word typed, int64_t *number);
/* What a value of this option looks like, for the user who typed another. */
struct short_text option_expectation(const tenon_option_def *def);

#endif
