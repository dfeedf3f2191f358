/* Two float ops in one loop, which saves an expression a pass over its block. Each still rounds. */
#include "cpu/loops/loops.h"

#define PAIR_LOOPS_OF(inner, T, value)                                                             \
    VALUE_LOOP(inner##_add_##T, T, 3, 2, (value) + z)                                              \
    VALUE_LOOP(inner##_sub_##T, T, 3, 2, (value)-z)                                                \
    VALUE_LOOP(inner##_from_##T, T, 3, 2, z - (value))                                             \
    VALUE_LOOP(inner##_mul_##T, T, 3, 2, (value)*z)

#define PAIR_LOOPS(inner, value)                                                                   \
    PAIR_LOOPS_OF(inner, f32, value)                                                               \
    PAIR_LOOPS_OF(inner, f64, value)                                                               \
    static cpu_loop find_after_##inner(op_id outer, int is_second, int is_wide) {                  \
        switch (outer) {                                                                           \
            LOOP_CASE(ADD, is_wide ? inner##_add_f64 : inner##_add_f32);                           \
            LOOP_CASE(MUL, is_wide ? inner##_mul_f64 : inner##_mul_f32);                           \
            LOOP_CASE(SUB, is_second ? (is_wide ? inner##_from_f64 : inner##_from_f32)             \
                                     : (is_wide ? inner##_sub_f64 : inner##_sub_f32));             \
        default:                                                                                   \
            return NULL;                                                                           \
        }                                                                                          \
    }

PAIR_LOOPS(add, x + y)
PAIR_LOOPS(sub, x - y)
PAIR_LOOPS(mul, (x * y))

cpu_loop CPU_ISA_NAME(cpu_find_pair)(op_id inner, op_id outer, int is_second, DLDataType dtype) {
    if (dtype.code != kDLFloat || dtype.bits < 32) {
        return NULL;
    }
    switch (inner) {
        LOOP_CASE(ADD, find_after_add(outer, is_second, dtype.bits == 64));
        LOOP_CASE(SUB, find_after_sub(outer, is_second, dtype.bits == 64));
        LOOP_CASE(MUL, find_after_mul(outer, is_second, dtype.bits == 64));
    default:
        return NULL;
    }
}
