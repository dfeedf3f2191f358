/* The one place where a number becomes an element of a dtype, and an element a number. */
#ifndef CORE_NUMBER_H
#define CORE_NUMBER_H

#include "value/dtype.h"

#include <tenon/number.h>

enum { LARGEST_ELEMENT = 16 };

enum real_form { REAL_FINITE, REAL_INFINITE, REAL_NAN };

/* significand * 2^exponent. The leading 64 bits, and whether any follow, settle both the rounding
 * to every float and the value as every integer. */
struct real {
    uint64_t significand; /* 0, or with its highest bit set */
    int32_t exponent;
    uint8_t form; /* enum real_form */
    bool is_negative;
    bool is_inexact; /* the magnitude is a little more */
};

struct number {
    struct real real;
    struct real imaginary;
    tenon_number_kind kind;
};

struct real real_from_integer(bool is_negative, uint64_t magnitude);
struct real real_from_double(double value);
/* The nearest. */
double real_to_double(struct real real);

tenon_number_kind kind_of_type(enum type type);
/* The first kind that holds the number exactly. */
tenon_number_kind least_kind(const struct number *number);
/* A double says nothing of its kind, so it gets the least. */
struct number number_from_double(double value);
/* For messages. */
struct short_text number_text(const struct number *number);

/* False if the rule of tenon_number_store() refuses it. A float too large is then infinite. */
bool number_store(struct number number, enum type type, unsigned char element[LARGEST_ELEMENT]);
/* Says why it did. */
COLD tenon_status fail_to_store(const struct number *number, DLDataType dtype);

/* The quick way for a real number with no text. False leaves the case to number_store(). */
bool number_store_plain(const tenon_number *number, enum type type, void *element);

#endif
