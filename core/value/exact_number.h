/* Numbers that keep all the bits of an integer, and where they come from: text, and callers. */
#ifndef CORE_EXACT_NUMBER_H
#define CORE_EXACT_NUMBER_H

#include "value/integer.h"
#include "value/number.h"

struct value {
    struct number number;
    struct integer integer; /* of a bool or an integer; longer than the limit if it was cut off */
};

static inline bool is_whole(const struct value *value) {
    return value->number.kind <= TENON_NUMBER_INTEGER;
}

/* Sets `number` from `integer`. */
void value_finish_integer(struct value *value, tenon_number_kind kind);
/* `b` is not 0. */
struct real real_from_ratio(const struct integer *a, const struct integer *b);

/* False if the text is not a number. */
bool value_parse(const char *text, struct value *out);
tenon_status value_from_public(const tenon_number *number, struct value *out);

#endif
