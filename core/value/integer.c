#include "value/integer.h"

static uint32_t limb_at(const struct integer *x, int32_t index) {
    return index < x->length ? x->limbs[index] : 0;
}

static void trim(struct integer *x, int32_t length) {
    while (length && !x->limbs[length - 1]) {
        length--;
    }
    x->length = length;
    x->is_negative = x->is_negative && length;
}

void integer_set(struct integer *x, bool is_negative, uint64_t magnitude) {
    x->is_negative = is_negative;
    x->limbs[0] = (uint32_t)magnitude;
    x->limbs[1] = (uint32_t)(magnitude >> 32);
    trim(x, 2);
}

void integer_copy(struct integer *to, const struct integer *from) {
    memcpy(to, from, offsetof(struct integer, limbs) + (size_t)from->length * sizeof(uint32_t));
}

void integer_negate(struct integer *x) {
    x->is_negative = !x->is_negative && x->length;
}

int32_t integer_bits(const struct integer *x) {
    return x->length ? 32 * x->length - __builtin_clz(x->limbs[x->length - 1]) : 0;
}

bool integer_bit(const struct integer *x, int32_t position) {
    return limb_at(x, position / 32) >> position % 32 & 1;
}

static int32_t longer(const struct integer *a, const struct integer *b) {
    return a->length > b->length ? a->length : b->length;
}

static int compare_magnitudes(const struct integer *a, const struct integer *b) {
    for (int32_t i = longer(a, b) - 1; i >= 0; i--) {
        if (limb_at(a, i) != limb_at(b, i)) {
            return limb_at(a, i) < limb_at(b, i) ? -1 : 1;
        }
    }
    return 0;
}

int integer_compare(const struct integer *a, const struct integer *b) {
    int order = a->is_negative == b->is_negative ? compare_magnitudes(a, b) : 1;
    return a->is_negative ? -order : order;
}

void integer_scale(struct integer *x, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (int32_t i = 0; i <= x->length; i++, carry >>= 32) {
        carry += (uint64_t)limb_at(x, i) * factor;
        x->limbs[i] = (uint32_t)carry;
    }
    trim(x, x->length + 1);
}

void integer_shift(struct integer *x, int32_t bits) {
    integer_scale(x, UINT32_C(1) << bits % 32, 0);
    int32_t whole = bits / 32;
    memmove(x->limbs + whole, x->limbs, (size_t)x->length * sizeof(uint32_t));
    memset(x->limbs, 0, (size_t)whole * sizeof(uint32_t));
    trim(x, x->length + whole);
}

/* Adds the magnitude of `y`, with the given sign. */
static void add_signed(struct integer *x, const struct integer *y, bool is_negative) {
    int64_t sign = x->is_negative == is_negative ? 1 : -1;
    bool swaps = compare_magnitudes(x, y) < 0;
    const struct integer *larger = swaps ? y : x;
    const struct integer *smaller = swaps ? x : y;
    int32_t length = larger->length + 1;
    int64_t carry = 0;
    for (int32_t i = 0; i < length; i++, carry >>= 32) {
        carry += limb_at(larger, i) + sign * limb_at(smaller, i);
        x->limbs[i] = (uint32_t)carry;
    }
    x->is_negative = swaps ? is_negative : x->is_negative;
    trim(x, length);
}

void integer_add(struct integer *x, const struct integer *y) {
    add_signed(x, y, y->is_negative);
}

void integer_subtract(struct integer *x, const struct integer *y) {
    add_signed(x, y, !y->is_negative);
}

void integer_multiply(struct integer *x, const struct integer *y) {
    struct integer product = {.is_negative = x->is_negative != y->is_negative};
    for (int32_t i = 0; i < x->length; i++) {
        uint64_t carry = 0;
        for (int32_t j = 0; j <= y->length; j++, carry >>= 32) {
            carry += (uint64_t)x->limbs[i] * limb_at(y, j) + product.limbs[i + j];
            product.limbs[i + j] = (uint32_t)carry;
        }
    }
    trim(&product, x->length + y->length);
    integer_copy(x, &product);
}

/* The next limb of a number or of its negation. `borrow` starts as false. */
static uint32_t signed_limb(uint32_t limb, bool is_negative, bool *borrow) {
    uint32_t negated = 0 - limb - *borrow;
    *borrow = *borrow || limb;
    return is_negative ? negated : limb;
}

static uint32_t combine(uint32_t a, int symbol, uint32_t b) {
    return symbol == '&' ? a & b : symbol == '|' ? a | b : a ^ b;
}

void integer_bitwise(struct integer *x, int symbol, const struct integer *y) {
    bool is_negative = combine(x->is_negative, symbol, y->is_negative);
    bool borrows[3] = {false};
    int32_t length = longer(x, y) + 1;
    for (int32_t i = 0; i < length; i++) {
        uint32_t limb = combine(signed_limb(limb_at(x, i), x->is_negative, &borrows[0]), symbol,
                                signed_limb(limb_at(y, i), y->is_negative, &borrows[1]));
        x->limbs[i] = signed_limb(limb, is_negative, &borrows[2]);
    }
    x->is_negative = is_negative;
    trim(x, length);
}

void integer_divide(const struct integer *a, const struct integer *b, struct integer *quotient,
                    struct integer *remainder) {
    integer_set(quotient, false, 0);
    integer_set(remainder, false, 0);
    for (int32_t position = integer_bits(a) - 1; position >= 0; position--) {
        integer_scale(remainder, 2, integer_bit(a, position));
        bool fits = compare_magnitudes(remainder, b) >= 0;
        if (fits) {
            add_signed(remainder, b, true);
        }
        integer_scale(quotient, 2, fits);
    }
    quotient->is_negative = quotient->length && a->is_negative != b->is_negative;
    remainder->is_negative = remainder->length && a->is_negative;
}
