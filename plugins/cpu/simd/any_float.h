/* f16, bf16 or f32 in memory, as vf32 in registers, where the dtype is known only at run time. */
#ifndef CPU_SIMD_ANY_FLOAT_H
#define CPU_SIMD_ANY_FLOAT_H

#include "cpu/simd/halves.h"

VEC_INLINE int64_t float_size(dtype_id type) {
    return type == DTYPE_F32 ? 4 : 2;
}

VEC_INLINE vf32 vload_floats(const void *from, dtype_id type, int64_t count) {
    return type == DTYPE_F32    ? vload_f32(from, count)
           : type == DTYPE_BF16 ? vload_bf16(from, count)
                                : vload_f16(from, count);
}

VEC_INLINE void vstore_floats(void *to, dtype_id type, vf32 value, int64_t count) {
    if (type == DTYPE_F32) {
        vstore_f32(to, value, count);
    } else if (type == DTYPE_BF16) {
        vstore_bf16(to, value, count);
    } else {
        vstore_f16(to, value, count);
    }
}

/* The same for elements that are `step` of them apart. */
static inline vf32 vgather_floats(const char *from, dtype_id type, int64_t step, int64_t count) {
    if (step == 1) {
        return vload_floats(from, type, count);
    }
    uint32_t words[VEC_LANES_32] = {0};
    for (int64_t i = 0; i < count; i++) {
        if (type == DTYPE_F32) {
            words[i] = ((const loose_32 *)from)[i * step];
        } else {
            ((loose_16 *)words)[i] = ((const loose_16 *)from)[i * step];
        }
    }
    return vload_floats(words, type, VEC_LANES_32);
}

static inline void vscatter_floats(char *to, dtype_id type, int64_t step, vf32 value,
                                   int64_t count) {
    if (step == 1) {
        vstore_floats(to, type, value, count);
        return;
    }
    uint32_t words[VEC_LANES_32] = {0};
    vstore_floats(words, type, value, VEC_LANES_32);
    for (int64_t i = 0; i < count; i++) {
        if (type == DTYPE_F32) {
            ((loose_32 *)to)[i * step] = words[i];
        } else {
            ((loose_16 *)to)[i * step] = ((const loose_16 *)words)[i];
        }
    }
}

#endif
