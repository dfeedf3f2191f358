#include "value/number.h"

#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low bytes come first");

/* The layout of a float, or of each part of a complex number. */
struct format {
    int32_t bits;
    int32_t fraction_bits;
};

static const struct format formats[TYPE_OTHER] = {
    [TYPE_FLOAT16] = {16, 10}, [TYPE_BFLOAT16] = {16, 7},   [TYPE_FLOAT32] = {32, 23},
    [TYPE_FLOAT64] = {64, 52}, [TYPE_COMPLEX64] = {32, 23}, [TYPE_COMPLEX128] = {64, 52},
};

ALWAYS_INLINE int32_t bias_of(struct format format) {
    return (1 << (format.bits - format.fraction_bits - 2)) - 1;
}

struct real real_from_integer(bool is_negative, uint64_t magnitude) {
    int32_t zeros = magnitude ? __builtin_clzll(magnitude) : 0;
    return (struct real){magnitude << zeros, -zeros, REAL_FINITE, is_negative, false};
}

ALWAYS_INLINE struct real decode(uint64_t bits, struct format format) {
    int32_t bias = bias_of(format);
    int32_t exponent = (int32_t)(bits >> format.fraction_bits) & (2 * bias + 1);
    uint64_t unit = UINT64_C(1) << format.fraction_bits;
    uint64_t fraction = bits & (unit - 1);
    struct real real =
        real_from_integer(bits >> (format.bits - 1), exponent ? unit | fraction : fraction);
    real.exponent += (exponent ? exponent : 1) - bias - format.fraction_bits;
    real.form = exponent <= 2 * bias ? REAL_FINITE : fraction ? REAL_NAN : REAL_INFINITE;
    return real;
}

/* Rounds in integers, so that the host's rounding mode plays no part. False on overflow. */
ALWAYS_INLINE bool encode(struct real real, struct format format, uint64_t *bits) {
    int32_t bias = bias_of(format);
    uint64_t infinity = (uint64_t)(2 * bias + 1) << format.fraction_bits;
    int32_t exponent = real.exponent + 63 + bias;
    int32_t dropped = 63 - format.fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    uint64_t size = infinity;
    if (real.form != REAL_FINITE) {
        size |= (uint64_t)(real.form == REAL_NAN) << (format.fraction_bits - 1);
    } else if (!real.significand || dropped > 64) {
        size = 0;
    } else if (exponent <= 2 * bias) {
        uint64_t kept = real.significand >> (dropped - 1) >> 1;
        uint64_t rest = real.significand << (64 - dropped) | real.is_inexact | (kept & 1);
        /* The significand's leading bit adds the last 1 to the exponent, and a carry another. */
        size = ((uint64_t)(exponent < 1 ? 0 : exponent - 1) << format.fraction_bits) + kept +
               (rest > UINT64_C(1) << 63);
    }
    *bits = (uint64_t)real.is_negative << (format.bits - 1) | size;
    return size != infinity || real.form != REAL_FINITE;
}

struct real real_from_double(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return decode(bits, formats[TYPE_FLOAT64]);
}

double real_to_double(struct real real) {
    uint64_t bits;
    double value;
    encode(real, formats[TYPE_FLOAT64], &bits);
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* False unless it is a whole number below 2^64. */
static bool whole_magnitude(struct real real, uint64_t *magnitude) {
    bool is_in_range = real.exponent <= 0 && real.exponent > -64;
    *magnitude = is_in_range ? real.significand >> -real.exponent : 0;
    return real.form == REAL_FINITE && !real.is_inexact &&
           (is_in_range ? *magnitude << -real.exponent : 0) == real.significand;
}

tenon_number_kind kind_of_type(enum type type) {
    return type_in(type, FLOATS)     ? TENON_NUMBER_FLOAT
           : type_in(type, INTEGERS) ? TENON_NUMBER_INTEGER
           : type_in(type, COMPLEX)  ? TENON_NUMBER_COMPLEX
           : type == TYPE_BOOL       ? TENON_NUMBER_BOOL
                                     : TENON_NUMBER_NONE;
}

tenon_number_kind tenon_dtype_kind(DLDataType dtype) {
    return kind_of_type(type_of(dtype));
}

tenon_number_kind least_kind(const struct number *number) {
    uint64_t magnitude;
    if (number->imaginary.significand) {
        return TENON_NUMBER_COMPLEX;
    }
    if (!whole_magnitude(number->real, &magnitude)) {
        return number->kind == TENON_NUMBER_INTEGER ? TENON_NUMBER_INTEGER : TENON_NUMBER_FLOAT;
    }
    return magnitude <= !number->real.is_negative ? TENON_NUMBER_BOOL : TENON_NUMBER_INTEGER;
}

struct number number_from_double(double value) {
    struct number number = {.real = real_from_double(value)};
    number.kind = least_kind(&number);
    return number;
}

struct short_text number_text(const struct number *number) {
    struct short_text out;
    uint64_t magnitude;
    double real = real_to_double(number->real);
    const char *sign = number->real.is_negative ? "-" : "";
    if (number->kind == TENON_NUMBER_COMPLEX) {
        snprintf(out.text, sizeof out.text, "(%.15g%+.15gj)", real,
                 real_to_double(number->imaginary));
    } else if (whole_magnitude(number->real, &magnitude)) {
        snprintf(out.text, sizeof out.text, "%s%" PRIu64 "%s", sign, magnitude,
                 number->kind == TENON_NUMBER_FLOAT ? ".0" : "");
    } else if (isinf(real) && number->real.form == REAL_FINITE) {
        snprintf(out.text, sizeof out.text, "beyond %s1e308", sign);
    } else {
        snprintf(out.text, sizeof out.text, "%.16g", real);
    }
    return out;
}

/* A copy of a size that is known only now would be a call. */
ALWAYS_INLINE void put_bits(void *to, uint64_t value, int32_t bits) {
    if (bits == 64) {
        memcpy(to, &value, 8);
    } else if (bits == 32) {
        memcpy(to, &value, 4);
    } else if (bits == 16) {
        memcpy(to, &value, 2);
    } else {
        memcpy(to, &value, 1);
    }
}

ALWAYS_INLINE bool store_whole(bool is_negative, uint64_t magnitude, enum type type,
                               void *element) {
    int32_t bits = dtype_of_type[type].bits;
    uint64_t limit = type == TYPE_BOOL ? 1 : UINT64_MAX >> (64 - bits);
    limit = type_in(type, SIGNED) ? limit / 2 + is_negative : is_negative ? 0 : limit;
    put_bits(element, is_negative ? 0 - magnitude : magnitude, bits);
    return magnitude <= limit;
}

static bool store_part(struct real real, struct format format, void *part) {
    uint64_t bits;
    bool fits = encode(real, format, &bits);
    put_bits(part, bits, format.bits);
    return fits;
}

static bool store(const struct number *number, enum type type, unsigned char *element) {
    if (type == TYPE_OTHER || number->kind > kind_of_type(type)) {
        return false;
    }
    if (!type_in(type, INEXACT)) {
        uint64_t magnitude;
        return whole_magnitude(number->real, &magnitude) &&
               store_whole(number->real.is_negative, magnitude, type, element);
    }
    struct format format = formats[type];
    bool fits =
        !type_in(type, COMPLEX) || store_part(number->imaginary, format, element + format.bits / 8);
    return store_part(number->real, format, element) && fits;
}

bool number_store(struct number number, enum type type, unsigned char element[LARGEST_ELEMENT]) {
    memset(element, 0, LARGEST_ELEMENT);
    return store(&number, type, element);
}

tenon_status fail_to_store(const struct number *number, DLDataType dtype) {
    static const char kinds[][8] = {"", "bool", "int", "float", "complex"};
    if (number->kind > tenon_dtype_kind(dtype)) {
        return FAIL(TENON_INVALID, "the %s %s cannot take the dtype %s; convert with a cast",
                    kinds[number->kind], number_text(number).text, dtype_text(dtype).text);
    }
    return FAIL(TENON_INVALID, "the number %s is out of range for %s", number_text(number).text,
                dtype_text(dtype).text);
}

bool number_store_plain(const tenon_number *number, enum type type, void *element) {
    if (number->kind == TENON_NUMBER_FLOAT && type == TYPE_FLOAT64) {
        memcpy(element, &number->real, sizeof number->real);
        return true;
    }
    if (number->kind == TENON_NUMBER_FLOAT && type_in(type, FLOATS)) {
        return store_part(real_from_double(number->real), formats[type], element);
    }
    if (number->kind != TENON_NUMBER_INTEGER || !type_in(type, REALS)) {
        return false;
    }
    bool is_negative = number->is_negative && number->magnitude;
    return type_in(type, INTEGERS) ? store_whole(is_negative, number->magnitude, type, element)
                                   : store_part(real_from_integer(is_negative, number->magnitude),
                                                formats[type], element);
}

static double load_part(const void *part, struct format format) {
    if (format.bits == 64) {
        double wide;
        memcpy(&wide, part, sizeof wide);
        return wide;
    }
    /* In integers too, since widening a subnormal or a signalling NaN may trap. */
    uint32_t bits = 0;
    memcpy(&bits, part, (size_t)format.bits / 8);
    return real_to_double(decode(bits, format));
}

tenon_status tenon_number_load(const void *element, DLDataType dtype, tenon_number *out) {
    if (!element || !out) {
        return fail_null("tenon_number_load", "an argument");
    }
    enum type type = type_of(dtype);
    *out = (tenon_number){.kind = kind_of_type(type)};
    if (type == TYPE_OTHER) {
        return FAIL(TENON_UNSUPPORTED, "cannot read a number from the dtype %s",
                    dtype_text(dtype).text);
    }
    if (type_in(type, INEXACT)) {
        out->real = load_part(element, formats[type]);
        if (type_in(type, COMPLEX)) {
            out->imaginary = load_part((const char *)element + dtype.bits / 16, formats[type]);
        }
        return TENON_OK;
    }
    uint64_t bits = 0;
    memcpy(&bits, element, dtype.bits / 8);
    out->is_negative = type_in(type, SIGNED) && bits >> (dtype.bits - 1);
    out->magnitude = out->is_negative    ? (0 - bits) & UINT64_MAX >> (64 - dtype.bits)
                     : type == TYPE_BOOL ? bits != 0
                                         : bits;
    return TENON_OK;
}
