/* Integers of thousands of bits, for exact arithmetic on numbers and for reading decimal text. */
#ifndef CORE_INTEGER_H
#define CORE_INTEGER_H

#include "base/base.h"

/* The limbs beyond the limit hold the power of ten that scales the longest, smallest decimal.
 * Callers see to it that a result has room. */
enum { MAX_INTEGER_BITS = 4096, INTEGER_LIMBS = (MAX_INTEGER_BITS + 1536) / 32 };

/* The lowest limb comes first, and the highest is not 0. Zero has no limbs and no sign. */
struct integer {
    bool is_negative;
    int32_t length;
    uint32_t limbs[INTEGER_LIMBS];
};

void integer_set(struct integer *x, bool is_negative, uint64_t magnitude);
void integer_copy(struct integer *to, const struct integer *from);
void integer_negate(struct integer *x);
/* The length of the magnitude. */
int32_t integer_bits(const struct integer *x);
bool integer_bit(const struct integer *x, int32_t position);
/* -1, 0 or 1. */
int integer_compare(const struct integer *a, const struct integer *b);

/* These two change the magnitude: to x * factor + addend, and to x * 2^bits. */
void integer_scale(struct integer *x, uint32_t factor, uint32_t addend);
void integer_shift(struct integer *x, int32_t bits);

/* Each leaves its result in `x`. */
void integer_add(struct integer *x, const struct integer *y);
void integer_subtract(struct integer *x, const struct integer *y);
void integer_multiply(struct integer *x, const struct integer *y);
/* `symbol` is '&', '|' or '^', which act on two's complement. */
void integer_bitwise(struct integer *x, int symbol, const struct integer *y);

/* Truncates, so the remainder has the sign of `a`. `b` is not 0, and no two arguments are one. */
void integer_divide(const struct integer *a, const struct integer *b, struct integer *quotient,
                    struct integer *remainder);

#endif
