/* The formulas of cast. Widen the source, which is exact, to i64, u64, f32 or f64, and call
 * cast_WIDE_to_SUFFIX. A bool widens to 0 or 1. A complex source gives its real part, except that
 * it is true if either part is; a complex result takes the cast to its real part. */
#ifndef COMMON_CAST_H
#define COMMON_CAST_H

#include "common/half.h"

#define CAST_FORMULA(From, To, value)                                                              \
    COMMON_FUNCTION scalar_##To cast_##From##_to_##To(scalar_##From x) {                           \
        return (scalar_##To)(value);                                                               \
    }

/* `end` is one more than `max`: a power of two, and so exact in every float type. */
#define CAST_SATURATING(From, To, min, max, end)                                                   \
    CAST_FORMULA(From, To,                                                                         \
                 x >= (scalar_##From)(end)  ? (scalar_##To)(max)                                   \
                 : x > (scalar_##From)(min) ? (scalar_##To)x                                       \
                 : x == x                   ? (scalar_##To)(min)                                   \
                                            : (scalar_##To)0)

#define CASTS_TO_INTEGER(To, min, max, end)                                                        \
    CAST_FORMULA(i64, To, x)                                                                       \
    CAST_FORMULA(u64, To, x)                                                                       \
    CAST_SATURATING(f32, To, min, max, end)                                                        \
    CAST_SATURATING(f64, To, min, max, end)

CASTS_TO_INTEGER(i8, INT8_MIN, INT8_MAX, 0x1p7)
CASTS_TO_INTEGER(i16, INT16_MIN, INT16_MAX, 0x1p15)
CASTS_TO_INTEGER(i32, INT32_MIN, INT32_MAX, 0x1p31)
CASTS_TO_INTEGER(i64, INT64_MIN, INT64_MAX, 0x1p63)
CASTS_TO_INTEGER(u8, 0, UINT8_MAX, 0x1p8)
CASTS_TO_INTEGER(u16, 0, UINT16_MAX, 0x1p16)
CASTS_TO_INTEGER(u32, 0, UINT32_MAX, 0x1p32)
CASTS_TO_INTEGER(u64, 0, UINT64_MAX, 0x1p64)

#define CASTS_AS_IN_C(To, value)                                                                   \
    CAST_FORMULA(i64, To, value)                                                                   \
    CAST_FORMULA(u64, To, value)                                                                   \
    CAST_FORMULA(f32, To, value)                                                                   \
    CAST_FORMULA(f64, To, value)

CASTS_AS_IN_C(b8, x != 0)
CASTS_AS_IN_C(f32, x)
CASTS_AS_IN_C(f64, x)

#define CASTS_TO_HALF(To)                                                                          \
    CAST_FORMULA(i64, To, f64_to_##To(i64_to_f64_odd(x)))                                          \
    CAST_FORMULA(u64, To, f64_to_##To(u64_to_f64_odd(x)))                                          \
    CAST_FORMULA(f32, To, f32_to_##To(x))                                                          \
    CAST_FORMULA(f64, To, f64_to_##To(x))

CASTS_TO_HALF(f16)
CASTS_TO_HALF(bf16)

#endif
