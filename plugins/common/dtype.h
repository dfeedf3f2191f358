/* Small numbers for the dtypes that the plugins compute on, and the C types that store them. */
#ifndef COMMON_DTYPE_H
#define COMMON_DTYPE_H

#include "common/portable.h"

#include <tenon/plugin.h>

/* A function for one dtype ends in that dtype's suffix, and scalar_SUFFIX is its storage. */
typedef uint8_t scalar_b8; /* bool: any byte but 0 is true, and results are 0 or 1 */
typedef int8_t scalar_i8;
typedef int16_t scalar_i16;
typedef int32_t scalar_i32;
typedef int64_t scalar_i64;
typedef uint8_t scalar_u8;
typedef uint16_t scalar_u16;
typedef uint32_t scalar_u32;
typedef uint64_t scalar_u64;
typedef uint16_t scalar_f16;
typedef uint16_t scalar_bf16;
typedef float scalar_f32;
typedef double scalar_f64;
typedef struct {
    float real, imag;
} scalar_c64;
typedef struct {
    double real, imag;
} scalar_c128;

/* X(ID, suffix, DLPack's type code, bits) */
#define COMMON_DTYPES(X)                                                                           \
    X(BOOL, b8, kDLBool, 8)                                                                        \
    X(I8, i8, kDLInt, 8)                                                                           \
    X(I16, i16, kDLInt, 16)                                                                        \
    X(I32, i32, kDLInt, 32)                                                                        \
    X(I64, i64, kDLInt, 64)                                                                        \
    X(U8, u8, kDLUInt, 8)                                                                          \
    X(U16, u16, kDLUInt, 16)                                                                       \
    X(U32, u32, kDLUInt, 32)                                                                       \
    X(U64, u64, kDLUInt, 64)                                                                       \
    X(F16, f16, kDLFloat, 16)                                                                      \
    X(BF16, bf16, kDLBfloat, 16)                                                                   \
    X(F32, f32, kDLFloat, 32)                                                                      \
    X(F64, f64, kDLFloat, 64)                                                                      \
    X(C64, c64, kDLComplex, 64)                                                                    \
    X(C128, c128, kDLComplex, 128)

typedef enum {
#define X(ID, suffix, code, bits) DTYPE_##ID,
    COMMON_DTYPES(X)
#undef X
        DTYPE_OTHER, /* fp8, lanes, opaque handles and the like */
} dtype_id;

enum { DTYPE_COUNT = DTYPE_OTHER };

COMMON_FUNCTION dtype_id dtype_id_of(DLDataType dtype) {
    if (dtype.lanes != 1) {
        return DTYPE_OTHER;
    }
    switch (dtype.code << 8 | dtype.bits) {
#define X(ID, suffix, code, bits)                                                                  \
    case (code) << 8 | (bits):                                                                     \
        return DTYPE_##ID;
        COMMON_DTYPES(X)
#undef X
    default:
        return DTYPE_OTHER;
    }
}

/* The bytes of one element; 0 for DTYPE_OTHER. */
COMMON_FUNCTION int32_t dtype_id_size(dtype_id id) {
#define X(ID, suffix, code, bits) (bits) / 8,
    const uint8_t sizes[] = {COMMON_DTYPES(X) 0};
#undef X
    return sizes[id];
}

/* The bytes of one element of any dtype; 0 if it has no whole number of them, or is a handle that
 * must not be copied. */
COMMON_FUNCTION int32_t dtype_size(DLDataType dtype) {
    int32_t bits = dtype.bits * dtype.lanes;
    return bits % 8 == 0 && dtype.code != kDLOpaqueHandle ? bits / 8 : 0;
}

COMMON_FUNCTION int dtype_is_signed(dtype_id id) {
    return id >= DTYPE_I8 && id <= DTYPE_I64;
}

COMMON_FUNCTION int dtype_is_unsigned(dtype_id id) {
    return id >= DTYPE_U8 && id <= DTYPE_U64;
}

COMMON_FUNCTION int dtype_is_integer(dtype_id id) {
    return id >= DTYPE_I8 && id <= DTYPE_U64;
}

COMMON_FUNCTION int dtype_is_float(dtype_id id) {
    return id >= DTYPE_F16 && id <= DTYPE_F64;
}

COMMON_FUNCTION int dtype_is_complex(dtype_id id) {
    return id == DTYPE_C64 || id == DTYPE_C128;
}

#endif
