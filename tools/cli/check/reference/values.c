#include "check/reference/values.h"

#include "check/base/bytes.h"
#include "common/arguments.h"

#include <math.h>
#include <sys/param.h>

static long double special_real(const element_type *type, int64_t index) {
    double least = ldexp(1, type->least_exponent), unit = ldexp(1, 1 - type->digits);
    double most = ldexp(2 - unit, 1 - type->least_exponent);
    /* Ops of three inputs get the first few. The last ones are where functions overflow, underflow
     * or change formula, and where casts round or saturate. */
    const double values[] = {
        0,
        -0.0,
        NAN,
        INFINITY,
        -INFINITY,
        1,
        -1,
        2,
        0.5,
        most,
        -most,
        least * unit,
        least,
        -least / 2,
        -0.5,
        1.5,
        2.5,
        -2,
        3,
        -3,
        1 + unit,
        0.5 - unit / 4,
        1 / unit + 1,
        0.1,
        88.5,
        -100,
        709.5,
        -740,
        1e-5,
        M_PI,
        1e22,
        127.5,
        -128.5,
        256,
        65519,
        65520,
        0x1p31,
        -0x1p31,
        0x1p32,
        0x1p63,
        -0x1p63,
        0x1p64,
        1 + 0x1p-11 + 0x1p-30,
        1 + 0x1p-8 + 0x1p-30,
    };
    return values[index % CLI_COUNT(values)];
}

static uint64_t special_integer(const element_type *type, int64_t index) {
    uint64_t top = (uint64_t)1 << (8 * type->size - 1);
    /* The last two round differently to bfloat16 and float32 if they go through a wider float. */
    const uint64_t values[] = {
        0,
        1,
        -(uint64_t)1,
        top,
        top - 1,
        2,
        -(uint64_t)2,
        3,
        -(uint64_t)7,
        top + 1,
        39,
        64,
        7,
        top / 2 + top / 512 + 1,
        top / 2 + (top >> 25) + 1,
    };
    return values[index % CLI_COUNT(values)];
}

static int64_t special_count(const element_type *type, int32_t input_count) {
    if (type->kind == KIND_BOOL) {
        return 5;
    }
    return input_count > 2 ? 9 : !is_floating(type) ? 15 : input_count == 2 ? 27 : 44;
}

int64_t special_combinations(const element_type *type, int32_t input_count) {
    int64_t count = special_count(type, input_count), combinations = count;
    for (int32_t i = 1; i < MIN(input_count, 3); i++) {
        combinations *= count;
    }
    return combinations;
}

static void store_special(const element_type *type, unsigned char *element, int64_t index) {
    if (is_floating(type)) {
        store_number(type, element, (number){special_real(type, index), 0});
    } else {
        uint64_t bits = special_integer(type, index);
        memcpy(element, &bits, type->size);
    }
}

static void store_ordinary(const element_type *type, unsigned char *element, uint64_t random) {
    double sign = random & 1 ? -1 : 1, value = 0;
    if (type->kind == KIND_BOOL) {
        value = sign > 0;
    } else if (!is_floating(type)) {
        value = (type->kind == KIND_SIGNED ? sign : 1) * (double)((random >> 8) % 12);
    } else if (random & 6) {
        value = sign * (0.25 + 3.75 * (double)(random >> 11) * 0x1p-53);
    } else {
        value = sign * (double)(1 + (random >> 8) % 5) / 2;
    }
    store_number(type, element, (number){value, 0});
}

static void store_wide(const element_type *type, unsigned char *element, uint64_t random) {
    uint64_t bits = random_at(random, 0);
    if (is_floating(type) && random % 4 != 0) {
        double fraction = (double)(int64_t)bits * 0x1p-63;
        store_number(type, element, (number){ldexp(fraction, (int)(random / 4 % 20) - 9), 0});
        return;
    }
    if (!is_floating(type) && random % 2 == 0) {
        bits = (uint64_t)((int64_t)bits >> (63 - random / 2 % (8 * type->size)));
    }
    memcpy(element, &bits, type->size);
}

static void store_value(const element_type *type, unsigned char *element,
                        const value_source *source, int64_t position, uint64_t random) {
    if (source->kind == VALUES_SPECIAL) {
        int64_t count = special_count(type, source->input_count);
        for (int32_t i = source->input + 1; i < MIN(source->input_count, 3); i++) {
            position /= count;
        }
        store_special(type, element, position % count);
    } else if (source->kind == VALUES_MIXED && random >> 63) {
        store_special(type, element, (int64_t)(random % (uint64_t)special_count(type, 2)));
    } else if (source->kind == VALUES_WIDE) {
        store_wide(type, element, random);
    } else {
        store_ordinary(type, element, random_at(random, 1));
    }
}

void fill_values(array *self, const value_source *source) {
    const element_type *part = part_type(self->type);
    uint64_t seed = random_at(source->seed, (uint64_t)source->input);
    int64_t made = source->kind == VALUES_SPECIAL ? self->count : MIN(self->count, VALUE_PERIOD);
    for (int64_t i = 0; i < made; i++) {
        int64_t position = source->start + i;
        uint64_t random = random_at(seed, (uint64_t)(position % VALUE_PERIOD));
        store_value(part, element_at(self, i), source, position, random);
        if (part != self->type) {
            random = random_at(random, 2);
            store_value(part, element_at(self, i) + part->size, source, (int64_t)(random >> 1),
                        random);
        }
    }
    for (; made < self->count; made *= 2) {
        memcpy(element_at(self, made), self->data,
               (size_t)MIN(made, self->count - made) * self->type->size);
    }
}
