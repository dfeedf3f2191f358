/* Integer div, rem, floor_div and mod. No instruction set divides vectors of integers, so up to 32
 * bits the quotient comes from floats that are wide enough to make it exact. The other three ops
 * are corrections to that quotient. */
#include "common/integer.h"
#include "cpu/loops/loops.h"

/* Dividing by one value is multiplying by its reciprocal, raised by `excess` so that a whole
 * quotient cannot fall short in any rounding mode. The excess is too small to reach the next whole
 * number. The one quotient that `Whole` cannot hold is INT32_MIN / -1, so -1 is set apart. */
#define QUOTIENT_LOOP(T, Real, Whole, excess)                                                      \
    CPU_LOOP_HEAD(div_##T) {                                                                       \
        (void)third;                                                                               \
        scalar_##T *out = to;                                                                      \
        const scalar_##T *a = first;                                                               \
        const scalar_##T *b = second;                                                              \
        if (uniform & 2 && *b > 1) {                                                               \
            Real reciprocal = (1 + (excess)) / (Real)b[0];                                         \
            _Pragma("omp simd") for (int64_t i = 0; i < count; i++) {                              \
                out[i] = (scalar_##T)(Whole)((Real)a[i] * reciprocal);                             \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        for (const int64_t most = uniform ? CPU_UNIFORM_BYTES / CPU_SIZE(T) : count; count > 0;    \
             count -= most) {                                                                      \
            const int64_t n = count < most ? count : most;                                         \
            _Pragma("omp simd") for (int64_t i = 0; i < n; i++) {                                  \
                int is_small = b[i] == 0 || (Real)b[i] == -1;                                      \
                Whole quotient = (Whole)((Real)a[i] / (is_small ? 1 : (Real)b[i]));                \
                out[i] = is_small ? scalar_mul_##T(a[i], b[i]) : (scalar_##T)quotient;             \
            }                                                                                      \
            out += n, a += uniform & 1 ? 0 : n, b += uniform & 2 ? 0 : n;                          \
        }                                                                                          \
    }

/* NOLINTBEGIN(bugprone-signed-char-misuse,bugprone-macro-parentheses): int8 is a number. */
QUOTIENT_LOOP(i8, float, int32_t, 0x1p-20F)
QUOTIENT_LOOP(i16, float, int32_t, 0x1p-20F)
QUOTIENT_LOOP(i32, double, int32_t, 0x1p-40)
QUOTIENT_LOOP(u8, float, int32_t, 0x1p-20F)
QUOTIENT_LOOP(u16, float, int32_t, 0x1p-20F)
QUOTIENT_LOOP(u32, double, uint32_t, 0x1p-40)
/* NOLINTEND(bugprone-signed-char-misuse,bugprone-macro-parentheses) */

__extension__ typedef unsigned __int128 double_word;

/* Granlund and Montgomery's multiplier for an unsigned divisor of 2 or more. */
typedef struct {
    uint64_t multiplier;
    int shift;
} divisor;

static divisor prepare_divisor(uint64_t value) {
    int shift = 63 - __builtin_clzll(value - 1);
    uint64_t shortfall = ((uint64_t)2 << shift) - value;
    return (divisor){(uint64_t)(((double_word)shortfall << 64) / value) + 1, shift};
}

static inline uint64_t divide_u64(uint64_t value, divisor by) {
    uint64_t high = (uint64_t)((double_word)value * by.multiplier >> 64);
    return (high + ((value - high) >> 1)) >> by.shift;
}

static inline int64_t divide_i64(int64_t value, divisor by) {
    uint64_t sign = (uint64_t)(value >> 63);
    return (int64_t)((divide_u64(((uint64_t)value ^ sign) - sign, by) ^ sign) - sign);
}

#define WIDE_QUOTIENT_LOOP(T)                                                                      \
    CPU_SCALAR_BINARY_LOOP(div_each_##T, T, T, scalar_div_##T)                                     \
    CPU_LOOP_HEAD(div_##T) {                                                                       \
        const scalar_##T *b = second;                                                              \
        if (!(uniform & 2) || *b <= 1 || count < 8) {                                              \
            div_each_##T(to, first, second, third, count, uniform);                                \
            return;                                                                                \
        }                                                                                          \
        divisor by = prepare_divisor(*b);                                                          \
        for (int64_t i = 0; i < count; i++) {                                                      \
            ((scalar_##T *)to)[i] = divide_##T(((const scalar_##T *)first)[i], by);                \
        }                                                                                          \
    }

WIDE_QUOTIENT_LOOP(i64)
WIDE_QUOTIENT_LOOP(u64)

/* Runs `correct` on the two inputs and their quotient. */
static void divide_and_correct(char *out, const char *a, const char *b, int64_t count,
                               uint32_t uniform, int64_t size, cpu_loop divide, cpu_loop correct) {
    _Alignas(64) char quotients[2048];
    for (int64_t most = (int64_t)sizeof quotients / size; count > 0; count -= most) {
        int64_t n = count < most ? count : most;
        divide(quotients, a, b, NULL, n, uniform);
        correct(out, a, b, quotients, n, uniform);
        out += n * size;
        a += uniform & 1 ? 0 : n * size;
        b += uniform & 2 ? 0 : n * size;
    }
}

#define CORRECTED_LOOP(op, T, correction)                                                          \
    CPU_LOOP_HEAD(op##_##T) {                                                                      \
        (void)third;                                                                               \
        divide_and_correct(to, first, second, count, uniform, CPU_SIZE(T), div_##T, correction);   \
    }

/* `a` and x are the dividend, `b` and y the divisor, `c` and z the truncated quotient. */
#define DIVISION_LOOPS(W)                                                                          \
    VEC_TERNARY(rest, u##W, vselect_u##W(vequal_u##W(b, vsplat_u##W(0)), b, a - b * c))            \
    VEC_TERNARY(rounded_up, u##W,                                                                  \
                vselect_u##W(vless_i##W((vi##W)(a ^ b), vsplat_i##W(0)) &                          \
                                 vnot_equal_u##W(rest_u##W(a, b, c), vsplat_u##W(0)),              \
                             vsplat_u##W(UINT##W##_MAX), vsplat_u##W(0)))                          \
    VALUE_LOOP(to_rem_##W, u##W, 3, 1, rest_u##W(x, y, z))                                         \
    VALUE_LOOP(to_floor_##W, u##W, 3, 1, z + rounded_up_u##W(x, y, z))                             \
    VALUE_LOOP(to_mod_##W, u##W, 3, 1, rest_u##W(x, y, z) + (y & rounded_up_u##W(x, y, z)))        \
    CORRECTED_LOOP(rem, u##W, to_rem_##W)                                                          \
    CORRECTED_LOOP(rem, i##W, to_rem_##W)                                                          \
    CORRECTED_LOOP(floor_div, i##W, to_floor_##W)                                                  \
    CORRECTED_LOOP(mod, i##W, to_mod_##W)

DIVISION_LOOPS(8)
DIVISION_LOOPS(16)
DIVISION_LOOPS(32)
DIVISION_LOOPS(64)

CPU_LOOP_FINDER(cpu_division_loops) {
    if (!dtype_is_integer(dtype)) {
        return NULL;
    }
    int is_signed = dtype_is_signed(dtype);
    switch (op) {
        LOOP_CASE(DIV, BY_INTEGER(dtype, div));
        LOOP_CASE(REM, BY_INTEGER(dtype, rem));
        LOOP_CASE(FLOOR_DIV, is_signed ? BY_WIDTH(dtype, floor_div_i) : BY_WIDTH(dtype, div_u));
        LOOP_CASE(MOD, is_signed ? BY_WIDTH(dtype, mod_i) : BY_WIDTH(dtype, rem_u));
    default:
        return NULL;
    }
}
