/* The comparisons, and select. Neither branches on the data. */
#include "common/complex_number.h"
#include "cpu/loops/loops.h"

/* `T` is the dtype in memory, and `R`, of width W, the one that is compared. */
#define TEST_LOOP(op, T, R, W, unroll)                                                             \
    CPU_LOOP(op##_##T, VEC_LANES_##W, unroll, 1, CPU_SIZE(T), CPU_SIZE(T), 0,                      \
             vstore_mask_##W(out, v##op##_##R(vload_##T(a, n), vload_##T(b, n)), n))

#define SWAPPED_LOOP(name, loop)                                                                   \
    CPU_LOOP_HEAD(name) {                                                                          \
        loop(to, second, first, third, count, (uniform & 1) << 1 | (uniform >> 1 & 1));            \
    }

#define EQUALITY_LOOPS(T, R, W)                                                                    \
    TEST_LOOP(equal, T, R, W, 1)                                                                   \
    TEST_LOOP(not_equal, T, R, W, 1)

#define ORDER_LOOPS(T, R, W, unroll)                                                               \
    TEST_LOOP(less, T, R, W, unroll)                                                               \
    TEST_LOOP(less_equal, T, R, W, unroll)                                                         \
    SWAPPED_LOOP(greater_##T, less_##T)                                                            \
    SWAPPED_LOOP(greater_equal_##T, less_equal_##T)

#define ALL_LOOPS(T, R, W, unroll)                                                                 \
    EQUALITY_LOOPS(T, R, W)                                                                        \
    ORDER_LOOPS(T, R, W, unroll)

VEC_INLINE vu8 vload_b8(const void *from, int64_t count) {
    return vminimum_u8(vload_u8(from, count), vsplat_u8(1));
}

ALL_LOOPS(b8, u8, 8, 1)
ALL_LOOPS(u8, u8, 8, 1)
ALL_LOOPS(u16, u16, 16, 1)
ALL_LOOPS(u32, u32, 32, 1)
ALL_LOOPS(u64, u64, 64, 1)
ORDER_LOOPS(i8, i8, 8, 1)
ORDER_LOOPS(i16, i16, 16, 1)
ORDER_LOOPS(i32, i32, 32, 2)
ORDER_LOOPS(i64, i64, 64, 1)
ALL_LOOPS(f16, f32, 32, 1)
ALL_LOOPS(bf16, f32, 32, 1)
ALL_LOOPS(f32, f32, 32, 2)
ALL_LOOPS(f64, f64, 64, 2)
CPU_SCALAR_BINARY_LOOP(equal_c64, b8, c64, scalar_equal_c64)
CPU_SCALAR_BINARY_LOOP(equal_c128, b8, c128, scalar_equal_c128)
CPU_SCALAR_BINARY_LOOP(not_equal_c64, b8, c64, scalar_not_equal_c64)
CPU_SCALAR_BINARY_LOOP(not_equal_c128, b8, c128, scalar_not_equal_c128)

#define SELECT_LOOP(T, W, unroll)                                                                  \
    CPU_LOOP(                                                                                      \
        select_##T, VEC_LANES_##W, unroll, (W) / 8, 1, (W) / 8, (W) / 8,                           \
        vstore_u##W(out, vselect_u##W(vload_mask_##W(a, n), vload_##T(b, n), vload_##T(c, n)), n))

SELECT_LOOP(b8, 8, 1)
SELECT_LOOP(u8, 8, 1)
SELECT_LOOP(u16, 16, 1)
SELECT_LOOP(u32, 32, 2)
SELECT_LOOP(u64, 64, 2)

VEC_INLINE void select_one_128(char *out, const char *condition, const char *a, const char *b) {
    uint64_t mask = 0 - (uint64_t)(*condition != 0);
    *(loose_128 *)out = (*(const loose_128 *)a & mask) | (*(const loose_128 *)b & ~mask);
}

CPU_LOOP(select_u128, 1, 1, 16, 1, 16, 16, ((void)n, select_one_128(out, a, b, c)))

#define BY_REAL(dtype, name, integer_loop)                                                         \
    ((dtype) == DTYPE_BOOL   ? name##_b8                                                           \
     : dtype_is_float(dtype) ? BY_FLOAT(dtype, name)                                               \
                             : (integer_loop))

CPU_LOOP_FINDER(cpu_comparison_loops) {
    if (dtype_is_complex(dtype)) {
        int is_wide = dtype == DTYPE_C128;
        switch (op) {
            LOOP_CASE(EQUAL, is_wide ? equal_c128 : equal_c64);
            LOOP_CASE(NOT_EQUAL, is_wide ? not_equal_c128 : not_equal_c64);
            LOOP_CASE(SELECT, is_wide ? select_u128 : select_u64);
        default:
            return NULL;
        }
    }
    switch (op) {
        LOOP_CASE(EQUAL, BY_REAL(dtype, equal, BY_WIDTH(dtype, equal_u)));
        LOOP_CASE(NOT_EQUAL, BY_REAL(dtype, not_equal, BY_WIDTH(dtype, not_equal_u)));
        LOOP_CASE(LESS, BY_REAL(dtype, less, BY_INTEGER(dtype, less)));
        LOOP_CASE(LESS_EQUAL, BY_REAL(dtype, less_equal, BY_INTEGER(dtype, less_equal)));
        LOOP_CASE(GREATER, BY_REAL(dtype, greater, BY_INTEGER(dtype, greater)));
        LOOP_CASE(GREATER_EQUAL, BY_REAL(dtype, greater_equal, BY_INTEGER(dtype, greater_equal)));
        LOOP_CASE(SELECT, dtype == DTYPE_BOOL ? select_b8 : BY_WIDTH(dtype, select_u));
    default:
        return NULL;
    }
}
