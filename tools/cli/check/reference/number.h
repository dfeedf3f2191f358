/* Elements of every dtype as plain numbers, and arrays of them. */
#ifndef TENON_CHECK_NUMBER_H
#define TENON_CHECK_NUMBER_H

#include "check/base/text.h"

#include <stdbool.h>
#include <tenon/tenon.h>

enum { MAX_AXES = 8, MAX_ELEMENT_SIZE = 16 };

typedef enum { KIND_BOOL, KIND_SIGNED, KIND_UNSIGNED, KIND_REAL, KIND_COMPLEX } number_kind;

typedef struct {
    const char *name;
    DLDataType dtype;
    number_kind kind;
    size_t size;
    int digits;         /* of a float's significand */
    int least_exponent; /* of a normal float */
    bool is_only_moved; /* no op computes on it, so its bits are treated as an integer's */
} element_type;

enum {
    FLOAT32,
    FLOAT64,
    FLOAT16,
    BFLOAT16,
    INT8,
    INT16,
    INT32,
    INT64,
    UINT8,
    UINT16,
    UINT32,
    UINT64,
    BOOL,
    COMPLEX64,
    COMPLEX128,
    FLOAT8,
    TYPE_COUNT
};
extern const element_type element_types[TYPE_COUNT];
#define TYPE(name) (&element_types[name])

/* NULL if it is none of them. */
const element_type *find_type(DLDataType dtype);
/* The type of a complex number's parts; any other type itself. */
const element_type *part_type(const element_type *type);
/* The type that a float is computed in. */
const element_type *working_type(const element_type *type);
/* The gap between floats at `magnitude`, and at 1 in the working type. */
long double unit_in_last_place(const element_type *type, long double magnitude);
long double working_epsilon(const element_type *type);

static inline bool is_floating(const element_type *type) {
    return type->kind >= KIND_REAL;
}

/* A long double holds every 64-bit integer, and 11 bits or more beyond a double. */
typedef struct {
    long double re;
    long double im;
} number;

number load_number(const element_type *type, const void *element);
/* Rounds to a float, and truncates and saturates to an integer. */
void store_number(const element_type *type, void *element, number value);
long double round_real(const element_type *type, long double value);
/* An integer modulo 2^64, and the integer of a type that has these low bits. */
uint64_t integer_bits(long double value);
number wrap_integer(const element_type *type, uint64_t bits);
/* Whether two elements have the same bits, or differ only in the sign and payload of a NaN. */
bool same_element(const element_type *type, const void *a, const void *b);
void describe_element(text *to, const element_type *type, const void *element);

/* What a result must be: `value` as its type rounds it, or so rounded after an error of this much
 * in each part. */
typedef struct {
    number value;
    long double error;
} expectation;

bool meets(const element_type *type, const void *element, expectation expected);

/* Row-major and compact, in host memory. */
typedef struct {
    const element_type *type; /* NULL for an optional input that is left out */
    int32_t rank;
    int64_t shape[MAX_AXES];
    int64_t count;
    unsigned char *data;
} array;

static inline unsigned char *element_at(const array *self, int64_t index) {
    return self->data + (size_t)index * self->type->size;
}

static inline number number_at(const array *self, int64_t index) {
    return load_number(self->type, element_at(self, index));
}

static inline size_t array_bytes(const array *self) {
    return (size_t)self->count * self->type->size;
}

#endif
