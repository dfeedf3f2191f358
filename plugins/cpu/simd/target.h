/* Which instruction set a source of CPU_ISA_SOURCES is being compiled for. */
#ifndef CPU_SIMD_TARGET_H
#define CPU_SIMD_TARGET_H

#include "cpu/cpu.h"

/* Exactly one of VEC_AVX512, VEC_AVX2, VEC_SSE2 and VEC_NEON is defined. */
#if defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__) && defined(__BMI2__)
#define VEC_AVX512 1
#define VEC_BYTES 64
#define VEC_REGISTERS 32
#elif defined(__AVX2__) && defined(__FMA__) && defined(__F16C__)
#define VEC_AVX2 1
#define VEC_BYTES 32
#define VEC_REGISTERS 16
#elif defined(__x86_64__)
#define VEC_SSE2 1
#define VEC_BYTES 16
#define VEC_REGISTERS 16
#else
#define VEC_NEON 1
#define VEC_BYTES 16
#define VEC_REGISTERS 32
#endif

/* The build names the set, since a user's -march can raise the compiler's macros for all of them.
 * The default is for editors and linters. */
#ifndef CPU_ISA
#define CPU_ISA baseline
#endif

#define CPU_JOIN_EXPANDED(name, isa) name##_##isa
#define CPU_JOIN(name, isa) CPU_JOIN_EXPANDED(name, isa)
#define CPU_QUOTE_EXPANDED(isa) #isa
#define CPU_QUOTE(isa) CPU_QUOTE_EXPANDED(isa)

/* Every symbol that is not static needs this, as each instruction set has its own copy. */
#define CPU_ISA_NAME(name) CPU_JOIN(name, CPU_ISA)
#define CPU_ISA_TEXT CPU_QUOTE(CPU_ISA)

/* Start the definition of a function that lookup.c lists. */
#define CPU_LOOP_FINDER(name)                                                                      \
    cpu_loop CPU_ISA_NAME(name)(op_id op, dtype_id dtype);                                         \
    cpu_loop CPU_ISA_NAME(name)(op_id op, dtype_id dtype)

#define CPU_KERNEL_FINDER(name)                                                                    \
    tenon_kernel CPU_ISA_NAME(name)(const char *op, DLDataType dtype);                             \
    tenon_kernel CPU_ISA_NAME(name)(const char *op, DLDataType dtype)

/* The other members of cpu_isa, from loops/. */
cpu_loop CPU_ISA_NAME(cpu_find_cast)(dtype_id from, dtype_id to, int to_odd);
cpu_loop CPU_ISA_NAME(cpu_find_pair)(op_id inner, op_id outer, int is_second, DLDataType dtype);
cpu_loop CPU_ISA_NAME(cpu_find_streaming)(cpu_loop loop);
extern const cpu_movers CPU_ISA_NAME(cpu_movers);

/* gcc 11 lacks this builtin. Here it is for vectors of integers, and a result no longer than they
 * are: all lanes are shuffled, and as many kept as there are positions. */
#if !__has_builtin(__builtin_shufflevector)
#define __builtin_shufflevector(a, b, ...)                                                         \
    __extension__({                                                                                \
        typedef __typeof__((a)[0]) lane_type;                                                      \
        union {                                                                                    \
            __typeof__(a) all;                                                                     \
            lane_type __attribute__((vector_size(sizeof((lane_type[]){__VA_ARGS__})))) kept;       \
        } shuffled = {__builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})};                      \
        shuffled.kept;                                                                             \
    })
#endif

#endif
