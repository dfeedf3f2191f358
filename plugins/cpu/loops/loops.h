/* What the files of exact elementwise loops share. */
#ifndef CPU_LOOPS_LOOPS_H
#define CPU_LOOPS_LOOPS_H

#include "cpu/simd/bools.h"
#include "cpu/simd/integers.h"
#include "cpu/simd/loop.h"

/* A loop whose result is `value`, an expression of the vectors x, y and z of dtype T. `unroll` is 2
 * for common dtypes, where one instruction does the work and counting would be most of the loop. */
#define VALUE_LOOP(name, T, inputs, unroll, value)                                                 \
    VEC_INLINE v##T name##_value(v##T x, v##T y, v##T z) {                                         \
        (void)y, (void)z;                                                                          \
        return (v##T)(value);                                                                      \
    }                                                                                              \
    CPU_LOOP(name, CPU_LANES(T), unroll, CPU_SIZE(T), CPU_SIZE(T), (inputs) > 1 ? CPU_SIZE(T) : 0, \
             (inputs) > 2 ? CPU_SIZE(T) : 0,                                                       \
             vstore_##T(out,                                                                       \
                        name##_value(vload_##T(a, n), (inputs) > 1 ? vload_##T(b, n) : (v##T){0},  \
                                     (inputs) > 2 ? vload_##T(c, n) : (v##T){0}),                  \
                        n))

/* `loop` on `factor` times as many elements: for bits of any width, or the parts of a complex. */
#define SCALED_LOOP(name, loop, factor)                                                            \
    CPU_LOOP_HEAD(name) {                                                                          \
        loop(to, first, second, third, count *(factor), uniform);                                  \
    }

/* A unary loop that the compiler vectorises, which it does best when the two widths differ. */
#define CONVERTING_LOOP(name, Out, T, value)                                                       \
    CPU_LOOP_HEAD(name) {                                                                          \
        (void)second, (void)third, (void)uniform;                                                  \
        _Pragma("omp simd") for (int64_t i = 0; i < count; i++) {                                  \
            const scalar_##T *x = (const scalar_##T *)first + i;                                   \
            ((scalar_##Out *)to)[i] = (scalar_##Out)(value);                                       \
        }                                                                                          \
    }

/* The part of cpu_find_streaming that convert.c has. */
cpu_loop CPU_ISA_NAME(cpu_find_streaming_cast)(cpu_loop loop);

/* One case of a finder's switch over ops. */
#define LOOP_CASE(ID, loop)                                                                        \
    case OP_##ID:                                                                                  \
        return loop

/* Chooses by an element's size, which is 1, 2, 4 or 8. */
static inline cpu_loop by_size(int32_t size, cpu_loop one, cpu_loop two, cpu_loop four,
                               cpu_loop eight) {
    return size == 1 ? one : size == 2 ? two : size == 4 ? four : eight;
}

/* The loop NAME8, NAME16, NAME32 or NAME64 whose elements have that size, or that of `dtype`. */
#define BY_SIZE(size, name) by_size(size, name##8, name##16, name##32, name##64)
#define BY_WIDTH(dtype, name) BY_SIZE(dtype_id_size(dtype), name)

/* The same among NAME_i8 to NAME_u64. */
#define BY_INTEGER(dtype, name)                                                                    \
    (dtype_is_signed(dtype) ? BY_WIDTH(dtype, name##_i) : BY_WIDTH(dtype, name##_u))

#define BY_FLOAT(dtype, name)                                                                      \
    ((dtype) == DTYPE_BF16                                                                         \
         ? name##_bf16                                                                             \
         : by_size(dtype_id_size(dtype), NULL, name##_f16, name##_f32, name##_f64))

#endif
