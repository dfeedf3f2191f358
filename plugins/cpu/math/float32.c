/* The math loops for f32, and for f16 and bf16, which run them on widened blocks. */
#define REAL_BITS 32
#include "cpu/math/loops.h"

enum { BLOCK = 256 };

/* `b` is NULL for a unary op. */
static void run_widened(cpu_loop loop, dtype_id dtype, uint16_t *out, const uint16_t *a,
                        const uint16_t *b, int64_t count, uint32_t uniform) {
    _Alignas(64) float wide[3][BLOCK];
    cpu_loop widen = cpu_active->find_cast(dtype, DTYPE_F32, 0);
    cpu_loop narrow = cpu_active->find_cast(DTYPE_F32, dtype, 0);
    const uint16_t *inputs[] = {a, b};
    for (int64_t start = 0; start < count; start += BLOCK) {
        int64_t length = count - start < BLOCK ? count - start : BLOCK;
        for (int i = 0; i < 2 && inputs[i]; i++) {
            if (!(uniform >> i & 1)) {
                widen(wide[i], inputs[i] + start, NULL, NULL, length, 0);
            } else if (start == 0) {
                widen(wide[i], inputs[i], NULL, NULL, CPU_UNIFORM_BYTES / sizeof(float), 0);
            }
        }
        loop(wide[2], wide[0], wide[1], NULL, length, uniform);
        narrow(out + start, wide[2], NULL, NULL, length, 0);
    }
}

#define HALF_LOOP(name, inputs, T, dtype)                                                          \
    CPU_LOOP_HEAD(name##_##T##_loop) {                                                             \
        (void)third;                                                                               \
        run_widened(name##_loop, dtype, to, first, (inputs) == 2 ? second : NULL, count, uniform); \
    }

#define X(ID, name, inputs)                                                                        \
    HALF_LOOP(name, inputs, f16, DTYPE_F16) HALF_LOOP(name, inputs, bf16, DTYPE_BF16)
MATH_OPS(X)
#undef X

CPU_LOOP_FINDER(cpu_math_float32) {
    switch (op) {
#define X(ID, name, inputs)                                                                        \
    case OP_##ID:                                                                                  \
        return dtype == DTYPE_F32    ? name##_loop                                                 \
               : dtype == DTYPE_F16  ? name##_f16_loop                                             \
               : dtype == DTYPE_BF16 ? name##_bf16_loop                                            \
                                     : NULL;
        MATH_OPS(X)
#undef X
    default:
        return NULL;
    }
}
