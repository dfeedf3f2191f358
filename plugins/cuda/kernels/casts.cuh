/* cast_to(Type(), x) is the shared formula for a cast from a wide type. */
#ifndef CUDA_CASTS_CUH
#define CUDA_CASTS_CUH

#include "common/cast.h"
#include "common/complex_number.h"
#include "packs.cuh"

#define DEFINE_CAST(To, From, result)                                                              \
    DEVICE scalar_##To cast_to(To, scalar_##From x) {                                              \
        return result;                                                                             \
    }

#define DEFINE_CASTS_FROM(To, From) DEFINE_CAST(To, From, cast_##From##_to_##To(x))

#define DEFINE_COMPLEX_CASTS(From)                                                                 \
    DEFINE_CAST(c64, From, make_c64(cast_##From##_to_f32(x), 0))                                   \
    DEFINE_CAST(c128, From, make_c128(cast_##From##_to_f64(x), 0))

#define DEFINE_CASTS(To, from_f32, from_c128)                                                      \
    DEFINE_CASTS_FROM(To, i64)                                                                     \
    DEFINE_CASTS_FROM(To, u64)                                                                     \
    DEFINE_CASTS_FROM(To, f64)                                                                     \
    DEFINE_CAST(To, f32, from_f32)                                                                 \
    DEFINE_CAST(To, c128, from_c128)

#define DEFINE_PLAIN_CASTS(To) DEFINE_CASTS(To, cast_f32_to_##To(x), cast_f64_to_##To(x.real))

DEFINE_CASTS(b8, cast_f32_to_b8(x), x.real != 0 || x.imag != 0)
DEFINE_CASTS(f16, narrow_f16(x), cast_f64_to_f16(x.real))
DEFINE_CASTS(bf16, narrow_bf16(x), cast_f64_to_bf16(x.real))
DEFINE_PLAIN_CASTS(i8)
DEFINE_PLAIN_CASTS(i16)
DEFINE_PLAIN_CASTS(i32)
DEFINE_PLAIN_CASTS(i64)
DEFINE_PLAIN_CASTS(u8)
DEFINE_PLAIN_CASTS(u16)
DEFINE_PLAIN_CASTS(u32)
DEFINE_PLAIN_CASTS(u64)
DEFINE_PLAIN_CASTS(f32)
DEFINE_PLAIN_CASTS(f64)
DEFINE_COMPLEX_CASTS(i64)
DEFINE_COMPLEX_CASTS(u64)
DEFINE_COMPLEX_CASTS(f32)
DEFINE_COMPLEX_CASTS(f64)
DEFINE_CAST(c64, c128, c128_to_c64(x))
DEFINE_CAST(c128, c128, x)

#endif
