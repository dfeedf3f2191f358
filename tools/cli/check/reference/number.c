#include "check/reference/number.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the reference needs a long double that is wider than double");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "an integer's low bytes come first");

const element_type element_types[TYPE_COUNT] = {
    [FLOAT32] = {"float32", {kDLFloat, 32, 1}, KIND_REAL, 4, 24, -126, false},
    [FLOAT64] = {"float64", {kDLFloat, 64, 1}, KIND_REAL, 8, 53, -1022, false},
    [FLOAT16] = {"float16", {kDLFloat, 16, 1}, KIND_REAL, 2, 11, -14, false},
    [BFLOAT16] = {"bfloat16", {kDLBfloat, 16, 1}, KIND_REAL, 2, 8, -126, false},
    [INT8] = {"int8", {kDLInt, 8, 1}, KIND_SIGNED, 1, 0, 0, false},
    [INT16] = {"int16", {kDLInt, 16, 1}, KIND_SIGNED, 2, 0, 0, false},
    [INT32] = {"int32", {kDLInt, 32, 1}, KIND_SIGNED, 4, 0, 0, false},
    [INT64] = {"int64", {kDLInt, 64, 1}, KIND_SIGNED, 8, 0, 0, false},
    [UINT8] = {"uint8", {kDLUInt, 8, 1}, KIND_UNSIGNED, 1, 0, 0, false},
    [UINT16] = {"uint16", {kDLUInt, 16, 1}, KIND_UNSIGNED, 2, 0, 0, false},
    [UINT32] = {"uint32", {kDLUInt, 32, 1}, KIND_UNSIGNED, 4, 0, 0, false},
    [UINT64] = {"uint64", {kDLUInt, 64, 1}, KIND_UNSIGNED, 8, 0, 0, false},
    [BOOL] = {"bool", {kDLBool, 8, 1}, KIND_BOOL, 1, 0, 0, false},
    [COMPLEX64] = {"complex64", {kDLComplex, 64, 1}, KIND_COMPLEX, 8, 24, -126, false},
    [COMPLEX128] = {"complex128", {kDLComplex, 128, 1}, KIND_COMPLEX, 16, 53, -1022, false},
    [FLOAT8] = {"float8_e4m3fn", {kDLFloat8_e4m3fn, 8, 1}, KIND_UNSIGNED, 1, 0, 0, true},
};

const element_type *find_type(DLDataType dtype) {
    for (int i = 0; i < TYPE_COUNT; i++) {
        DLDataType known = element_types[i].dtype;
        if (known.code == dtype.code && known.bits == dtype.bits && known.lanes == dtype.lanes) {
            return TYPE(i);
        }
    }
    return NULL;
}

const element_type *working_type(const element_type *type) {
    return TYPE(type->digits > FLT_MANT_DIG ? FLOAT64 : FLOAT32);
}

const element_type *part_type(const element_type *type) {
    return type->kind == KIND_COMPLEX ? working_type(type) : type;
}

long double working_epsilon(const element_type *type) {
    return type->digits > FLT_MANT_DIG ? DBL_EPSILON : FLT_EPSILON;
}

long double unit_in_last_place(const element_type *type, long double magnitude) {
    double nearly = (double)magnitude;
    int exponent = nearly == 0 ? type->least_exponent : isfinite(nearly) ? ilogb(nearly) : 1023;
    exponent = exponent < type->least_exponent ? type->least_exponent : exponent;
    return ldexp(1, exponent - type->digits + 1);
}

long double round_real(const element_type *type, long double value) {
    if (type->digits >= FLT_MANT_DIG) {
        return type->digits == FLT_MANT_DIG ? (float)value : (double)value;
    }
    if (!isfinite(value)) {
        return value;
    }
    long double unit = unit_in_last_place(type, value);
    long double rounded = rintl(value / unit) * unit;
    return fabsl(rounded) < ldexp(1, 2 - type->least_exponent) ? rounded : rounded * INFINITY;
}

static float decode_half(const element_type *type, unsigned bits) {
    unsigned fraction_bits = (unsigned)type->digits - 1;
    unsigned fraction = bits & ((1U << fraction_bits) - 1);
    int field = (int)((bits & 0x7fffU) >> fraction_bits);
    float magnitude = fraction == 0 ? INFINITY : NAN;
    if (field != (int)(0x7fffU >> fraction_bits)) {
        unsigned significand = field == 0 ? fraction : fraction | 1U << fraction_bits;
        int exponent = type->least_exponent + (field == 0 ? 0 : field - 1);
        magnitude = ldexpf((float)significand, exponent - (int)fraction_bits);
    }
    return bits & 0x8000U ? -magnitude : magnitude;
}

/* `value` is one that the type can hold. */
static uint16_t encode_half(const element_type *type, float value) {
    int fraction_bits = type->digits - 1;
    unsigned bits = 0x7fffU >> fraction_bits << fraction_bits;
    if (isnan(value)) {
        bits |= 1U << (fraction_bits - 1);
    } else if (isfinite(value)) {
        int exponent = value == 0 ? type->least_exponent : ilogbf(value);
        exponent = exponent < type->least_exponent ? type->least_exponent : exponent;
        /* A normal number's leading 1 carries into the exponent's field. */
        bits = ((unsigned)(exponent - type->least_exponent) << fraction_bits) +
               (unsigned)ldexpf(fabsf(value), fraction_bits - exponent);
    }
    return (uint16_t)(signbit(value) ? bits | 0x8000U : bits);
}

uint64_t integer_bits(long double value) {
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

number wrap_integer(const element_type *type, uint64_t bits) {
    size_t unused = 64 - 8 * type->size;
    switch (type->kind) {
    case KIND_BOOL:
        return (number){bits != 0, 0};
    case KIND_SIGNED:
        return (number){(long double)((int64_t)(bits << unused) >> unused), 0};
    default:
        return (number){(long double)(bits << unused >> unused), 0};
    }
}

typedef union {
    uint8_t bits8;
    uint16_t bits16;
    uint32_t bits32;
    uint64_t bits64;
    float single;
    double twice;
} scalar;

static long double load_part(const element_type *type, const unsigned char *element) {
    scalar raw = {.bits64 = 0};
    /* Sizes that the compiler knows make these plain loads. */
    switch (type->size) {
    case 1:
        return wrap_integer(type, *element).re;
    case 2:
        memcpy(&raw, element, 2);
        return is_floating(type) ? decode_half(type, raw.bits16)
                                 : wrap_integer(type, raw.bits16).re;
    case 4:
        memcpy(&raw, element, 4);
        return is_floating(type) ? raw.single : wrap_integer(type, raw.bits32).re;
    default:
        memcpy(&raw, element, 8);
        return is_floating(type) ? raw.twice : wrap_integer(type, raw.bits64).re;
    }
}

number load_number(const element_type *type, const void *element) {
    const element_type *part = part_type(type);
    const unsigned char *bytes = element;
    return (number){load_part(part, bytes), part == type ? 0 : load_part(part, bytes + part->size)};
}

static void store_part(const element_type *type, unsigned char *element, long double value) {
    scalar raw;
    if (!is_floating(type)) {
        uint64_t most = UINT64_MAX >> (64 - 8 * type->size + (type->kind == KIND_SIGNED));
        uint64_t least = type->kind == KIND_SIGNED ? ~most : 0;
        raw.bits64 = isnan(value)                           ? 0
                     : value >= (long double)most           ? most
                     : value <= (long double)(int64_t)least ? least
                                                            : integer_bits(value);
    } else if (type->size == 2) {
        raw.bits16 = encode_half(type, (float)round_real(type, value));
    } else if (type->size == 4) {
        raw.single = (float)value;
    } else {
        raw.twice = (double)value;
    }
    memcpy(element, &raw, type->size);
}

void store_number(const element_type *type, void *element, number value) {
    const element_type *part = part_type(type);
    unsigned char *bytes = element;
    store_part(part, bytes, type->kind == KIND_BOOL ? value.re != 0 || value.im != 0 : value.re);
    if (part != type) {
        store_part(part, bytes + part->size, value.im);
    }
}

static bool same_real(long double a, long double b) {
    return a == b ? !signbit(a) == !signbit(b) : isnan(a) && isnan(b);
}

bool same_element(const element_type *type, const void *a, const void *b) {
    if (!is_floating(type)) {
        return memcmp(a, b, type->size) == 0;
    }
    number first = load_number(type, a), second = load_number(type, b);
    return same_real(first.re, second.re) && same_real(first.im, second.im);
}

static bool part_meets(const element_type *type, long double found, long double value,
                       long double error) {
    if (error == 0 || !isfinite(value)) {
        return same_real(found, round_real(type, value));
    }
    return (fabsl(found - value) <= error) ||
           (round_real(type, value - error) <= found && found <= round_real(type, value + error));
}

bool meets(const element_type *type, const void *element, expectation expected) {
    if (!is_floating(type)) {
        unsigned char wanted[MAX_ELEMENT_SIZE];
        store_number(type, wanted, expected.value);
        return memcmp(wanted, element, type->size) == 0;
    }
    number found = load_number(type, element);
    return part_meets(type, found.re, expected.value.re, expected.error) &&
           (type->kind == KIND_REAL ||
            part_meets(type, found.im, expected.value.im, expected.error));
}

void describe_element(text *to, const element_type *type, const void *element) {
    number value = load_number(type, element);
    /* Enough digits to tell any two floats of the type apart. */
    int digits = is_floating(type) ? 2 + type->digits * 30103 / 100000 : 20;
    if (type->kind == KIND_BOOL) {
        text_add(to, "%d", *(const unsigned char *)element);
    } else {
        text_add(to, "%.*Lg", digits, isnan(value.re) ? NAN : value.re);
    }
    if (type->kind == KIND_COMPLEX) {
        text_add(to, "%+.*Lgj", digits, value.im);
    }
}
