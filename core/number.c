#include "number.h"

struct number number_from_double(double value) {
    double size = __builtin_fabs(value);
    bool is_whole = size < 0x1p64 && (double)(uint64_t)size == size;
    return (struct number){value, is_whole ? (uint64_t)size : 0, is_whole};
}

/* Rounds straight from the double's bits to a 16-bit float, ties to even. Going through float
 * would round twice. */
static uint16_t narrow_float(double value, int fraction_bits) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t sign = bits >> 63 << 15;
    int bias = (1 << (14 - fraction_bits)) - 1;
    uint64_t infinity = (uint64_t)(2 * bias + 1) << fraction_bits;
    if (__builtin_isnan(value)) {
        return (uint16_t)(sign | infinity | 1U << (fraction_bits - 1));
    }
    int exponent = (int)(bits >> 52 & 0x7ff) - 1023 + bias;
    int dropped = 52 - fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 54) {
        return (uint16_t)sign;
    }
    uint64_t significand = (bits & ((UINT64_C(1) << 52) - 1)) | UINT64_C(1) << 52;
    uint64_t rounding = (UINT64_C(1) << (dropped - 1)) - 1 + (significand >> dropped & 1);
    /* The significand's leading bit adds the last 1 to the exponent, and a carry adds another. */
    uint64_t result = ((uint64_t)(exponent < 1 ? 0 : exponent - 1) << fraction_bits) +
                      ((significand + rounding) >> dropped);
    return (uint16_t)(sign | (result < infinity ? result : infinity));
}

static bool store_whole(struct number number, enum type type, unsigned char *element) {
    uint32_t bits = dtype_of_type[type].bits;
    bool negative = number.value < 0;
    uint64_t limit = type == TYPE_BOOL ? 1 : UINT64_MAX >> (64 - bits);
    if (type_in(type, SIGNED)) {
        limit = limit / 2 + negative;
    } else if (negative) {
        return false;
    }
    uint64_t value = negative ? 0 - number.magnitude : number.magnitude;
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low bytes come first");
    memcpy(element, &value, bits / 8);
    return number.is_whole && number.magnitude <= limit;
}

bool number_store(struct number number, enum type type, unsigned char element[LARGEST_ELEMENT]) {
    memset(element, 0, LARGEST_ELEMENT);
    if (type == TYPE_FLOAT16 || type == TYPE_BFLOAT16) {
        uint16_t half = narrow_float(number.value, type == TYPE_FLOAT16 ? 10 : 7);
        memcpy(element, &half, sizeof half);
    } else if (type == TYPE_FLOAT32 || type == TYPE_COMPLEX64) {
        float single = (float)number.value;
        memcpy(element, &single, sizeof single);
    } else if (type == TYPE_FLOAT64 || type == TYPE_COMPLEX128) {
        memcpy(element, &number.value, sizeof number.value);
    } else {
        return store_whole(number, type, element);
    }
    return true;
}
