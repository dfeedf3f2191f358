#include "value/exact_number.h"

#include "base/error.h"

static struct real real_of(const struct integer *x) {
    int32_t dropped = integer_bits(x) > 64 ? integer_bits(x) - 64 : 0;
    uint64_t leading = 0;
    bool is_inexact = false;
    for (int32_t i = 0; i < x->length; i++) {
        int32_t shift = 32 * i - dropped;
        uint64_t limb = x->limbs[i];
        leading |= shift >= 0 ? limb << shift : shift > -32 ? limb >> -shift : 0;
        is_inexact |= shift < 0 && (uint32_t)(shift > -32 ? limb << (32 + shift) : limb);
    }
    struct real real = real_from_integer(x->is_negative, leading);
    real.exponent += dropped;
    real.is_inexact = is_inexact;
    return real;
}

void value_finish_integer(struct value *value, tenon_number_kind kind) {
    value->number = (struct number){.real = real_of(&value->integer), .kind = kind};
}

struct real real_from_ratio(const struct integer *a, const struct integer *b) {
    struct real real = {.is_negative = a->is_negative != b->is_negative};
    struct integer rest, divisor;
    integer_copy(&rest, a);
    integer_copy(&divisor, b);
    rest.is_negative = divisor.is_negative = false;
    int32_t excess = integer_bits(a) - integer_bits(b);
    integer_shift(excess > 0 ? &divisor : &rest, abs(excess));
    for (real.exponent = excess + 1; a->length && !(real.significand >> 63); real.exponent--) {
        bool fits = integer_compare(&rest, &divisor) >= 0;
        if (fits) {
            integer_subtract(&rest, &divisor);
        }
        real.significand = real.significand << 1 | fits;
        integer_scale(&rest, 2, 0);
    }
    real.is_inexact = rest.length;
    return real;
}

/* digits * 10^scale. Changes `digits` if the scale is positive. */
static struct real real_from_decimal(struct integer *digits, int64_t scale) {
    enum { BEYOND_FLOATS = 1200 }; /* a binary exponent, either way */
    int64_t size = integer_bits(digits) + scale * 3322 / 1000;
    if (digits->length && llabs(size) > BEYOND_FLOATS) {
        return (struct real){.significand = UINT64_C(1) << 63,
                             .exponent = size > 0 ? BEYOND_FLOATS : -BEYOND_FLOATS,
                             .is_inexact = true};
    }
    struct integer divisor;
    integer_set(&divisor, false, 1);
    for (int64_t i = digits->length ? llabs(scale) : 0; i > 0; i--) {
        integer_scale(scale > 0 ? digits : &divisor, 10, 0);
    }
    return scale >= 0 ? real_of(digits) : real_from_ratio(digits, &divisor);
}

/* Moves past `word`, in any letter case, if the text starts with it. */
static bool skip(const char **text, const char *word) {
    struct word start = {*text, strnlen(*text, strlen(word))};
    bool is_there = word_is(start, word);
    *text += is_there ? start.length : 0;
    return is_there;
}

static bool skip_sign(const char **text) {
    return !skip(text, "+") && skip(text, "-");
}

/* 16 for what is no digit. */
static uint32_t digit_value(char c) {
    char lower = (char)(c | ' ');
    return (uint32_t)(is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16);
}

/* The power of ten after an "e", or 0. */
static int64_t read_exponent(const char **text) {
    const char *at = *text;
    if (!skip(&at, "e")) {
        return 0;
    }
    bool is_negative = skip_sign(&at);
    int64_t exponent = 0;
    for (; is_digit(*at); *text = ++at) {
        exponent = exponent < INT64_C(1) << 40 ? 10 * exponent + (*at - '0') : exponent;
    }
    return is_negative ? -exponent : exponent;
}

/* The C library would round to a double first, and follow the locale and the rounding mode. */
static tenon_number_kind read_digits(const char **text, struct integer *digits, struct real *out) {
    uint32_t base = skip(text, "0x") ? 16 : 10;
    int64_t scale = 0;
    bool has_digit = false, has_point = false, is_cut = false;
    for (;; ++*text) {
        uint32_t digit = digit_value(**text);
        if (**text == '.' && base == 10 && !has_point) {
            has_point = true;
        } else if (digit >= base) {
            break;
        } else if (integer_bits(digits) <= MAX_INTEGER_BITS) {
            integer_scale(digits, base, digit);
            scale -= has_point;
            has_digit = true;
        } else {
            scale += !has_point;
            is_cut = is_cut || digit;
        }
    }
    const char *end = *text;
    scale += read_exponent(text);
    *out = real_from_decimal(digits, scale);
    out->is_inexact |= is_cut;
    return !has_digit                  ? TENON_NUMBER_NONE
           : has_point || end != *text ? TENON_NUMBER_FLOAT
                                       : TENON_NUMBER_INTEGER;
}

static tenon_number_kind read_real(const char **text, struct integer *digits, struct real *out) {
    bool is_negative = skip_sign(text);
    tenon_number_kind kind = TENON_NUMBER_FLOAT;
    integer_set(digits, false, 0);
    if (skip(text, "infinity") || skip(text, "inf")) {
        *out = real_from_double(__builtin_inf());
    } else if (skip(text, "nan")) {
        *out = real_from_double(__builtin_nan(""));
    } else {
        kind = read_digits(text, digits, out);
    }
    out->is_negative = is_negative;
    digits->is_negative = is_negative && digits->length;
    return kind;
}

bool value_parse(const char *text, struct value *out) {
    struct word word = word_trim(word_of(text));
    if (word_is(word, "true") || word_is(word, "false")) {
        integer_set(&out->integer, false, word_is(word, "true"));
        value_finish_integer(out, TENON_NUMBER_BOOL);
        return true;
    }
    const char *at = word.start;
    struct number *number = &out->number;
    number->imaginary = real_from_integer(false, 0);
    number->kind = read_real(&at, &out->integer, &number->real);
    if (number->kind == TENON_NUMBER_NONE) {
        return false;
    }
    if (*at == '+' || *at == '-') {
        if (!read_real(&at, &out->integer, &number->imaginary) || !skip(&at, "j")) {
            return false;
        }
        number->kind = TENON_NUMBER_COMPLEX;
    } else if (skip(&at, "j")) {
        *number = (struct number){.imaginary = number->real, .kind = TENON_NUMBER_COMPLEX};
    }
    return at == word.start + word.length;
}

static tenon_status read_text(const char *text, struct value *out) {
    return value_parse(text, out) ? TENON_OK
                                  : FAIL(TENON_INVALID, "\"%.200s\" is not a number", text);
}

tenon_status value_from_public(const tenon_number *number, struct value *out) {
    tenon_number_kind kind = number->kind;
    if (kind < TENON_NUMBER_NONE || kind > TENON_NUMBER_COMPLEX) {
        return FAIL(TENON_INVALID, "%d is not a tenon_number_kind", kind);
    }
    if (number->text) {
        TRY(read_text(number->text, out));
    } else if (kind == TENON_NUMBER_BOOL || kind == TENON_NUMBER_INTEGER) {
        bool is_bool = kind == TENON_NUMBER_BOOL;
        integer_set(&out->integer, !is_bool && number->is_negative,
                    is_bool ? number->magnitude != 0 : number->magnitude);
        value_finish_integer(out, kind);
    } else {
        double imaginary = kind == TENON_NUMBER_FLOAT ? 0 : number->imaginary;
        out->number =
            (struct number){real_from_double(number->real), real_from_double(imaginary), kind};
    }
    if (kind == TENON_NUMBER_NONE) {
        out->number.kind = least_kind(&out->number);
    }
    return TENON_OK;
}

tenon_status tenon_number_parse(const char *text, tenon_number *out) {
    if (!text || !out) {
        return fail_null("tenon_number_parse", "an argument");
    }
    *out = (tenon_number){.text = text};
    struct value value;
    TRY(read_text(text, &value));
    out->kind = value.number.kind;
    out->real = real_to_double(value.number.real);
    out->imaginary = real_to_double(value.number.imaginary);
    return TENON_OK;
}

__attribute__((noinline)) static tenon_status store_any(const tenon_number *number,
                                                        DLDataType dtype, void *element) {
    struct value value;
    TRY(value_from_public(number, &value));
    unsigned char stored[LARGEST_ELEMENT];
    if (!number_store(value.number, type_of(dtype), stored)) {
        return fail_to_store(&value.number, dtype);
    }
    memcpy(element, stored, dtype.bits / 8);
    return TENON_OK;
}

/* A list's elements come through here one by one, and most are plain. */
tenon_status tenon_number_store(const tenon_number *number, DLDataType dtype, void *element) {
    if (!number || !element) {
        return fail_null("tenon_number_store", "an argument");
    }
    return !number->text && number_store_plain(number, type_of(dtype), element)
               ? TENON_OK
               : store_any(number, dtype, element);
}
