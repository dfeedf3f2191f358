/* A thread's rounding and subnormal modes. <fenv.h> leaves out flush-to-zero. */
#ifndef CORE_FLOAT_MODE_H
#define CORE_FLOAT_MODE_H

#include <stdint.h>

#if defined(__x86_64__)

static inline uint64_t float_mode_get(void) {
    enum { RAISED_FLAGS = 0x3f };
    uint32_t vector;
    uint16_t x87;
    __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(vector), "=m"(x87));
    return (uint64_t)x87 << 32 | (vector & ~(uint32_t)RAISED_FLAGS);
}

static inline void float_mode_write(uint64_t mode) {
    uint32_t vector = (uint32_t)mode;
    uint16_t x87 = (uint16_t)(mode >> 32);
    __asm__ volatile("ldmxcsr %0; fldcw %1" : : "m"(vector), "m"(x87) : "memory");
}

#elif defined(__aarch64__)

static inline uint64_t float_mode_get(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void float_mode_write(uint64_t mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#else
#error "Tenon runs on x86-64 and AArch64"
#endif

static inline void float_mode_set(uint64_t mode) {
    if (float_mode_get() != mode) {
        float_mode_write(mode);
    }
}

#endif
