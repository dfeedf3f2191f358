/* A thread's floating-point state. <fenv.h> leaves out flush-to-zero, and takes a hundred cycles.
 */
#ifndef CORE_FLOAT_MODE_H
#define CORE_FLOAT_MODE_H

#include "base/base.h"

#if defined(__x86_64__)

struct float_state {
    uint32_t vector; /* MXCSR */
    uint16_t x87_control;
    uint16_t x87_status;
};

enum { FLOAT_FLAGS = 0x3f, VECTOR_MASKS = FLOAT_FLAGS << 7, X87_MASKS = FLOAT_FLAGS };

ALWAYS_INLINE void float_state_read(struct float_state *state) {
    __asm__ volatile("stmxcsr %0; fnstcw %1; fnstsw %2"
                     : "=m"(state->vector), "=m"(state->x87_control), "=a"(state->x87_status)
                     :
                     : "memory");
}

ALWAYS_INLINE bool float_state_traps(const struct float_state *state) {
    return (~state->vector & VECTOR_MASKS) | (~state->x87_control & X87_MASKS);
}

ALWAYS_INLINE bool float_state_differs(const struct float_state *a, const struct float_state *b) {
    return (a->vector ^ b->vector) | (a->x87_control ^ b->x87_control) |
           ((a->x87_status ^ b->x87_status) & FLOAT_FLAGS);
}

#elif defined(__aarch64__)

struct float_state {
    uint64_t control; /* FPCR */
    uint64_t status;  /* FPSR */
};

enum { FLOAT_TRAPS = 0x9f00 };

ALWAYS_INLINE void float_state_read(struct float_state *state) {
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr"
                     : "=r"(state->control), "=r"(state->status)
                     :
                     : "memory");
}

ALWAYS_INLINE bool float_state_traps(const struct float_state *state) {
    return state->control & FLOAT_TRAPS;
}

ALWAYS_INLINE bool float_state_differs(const struct float_state *a, const struct float_state *b) {
    return (a->control ^ b->control) | (a->status ^ b->status);
}

#else
#error "Tenon runs on x86-64 and AArch64"
#endif

/* The rounding, the treatment of subnormals and the traps, for a worker to take on. */
uint64_t float_mode_get(void);
void float_mode_set(uint64_t mode);

void float_traps_turn_off(void);
void float_state_write(const struct float_state *state);

ALWAYS_INLINE void float_guard_begin(struct float_state *hosts) {
    float_state_read(hosts);
    if (UNLIKELY(float_state_traps(hosts))) {
        float_traps_turn_off();
    }
}

ALWAYS_INLINE void float_guard_end(const struct float_state *hosts) {
    struct float_state now;
    float_state_read(&now);
    if (UNLIKELY(float_state_differs(&now, hosts))) {
        float_state_write(hosts);
    }
}

/* From here to the end of the block nothing traps, and afterwards the flags and modes are as they
 * were. It goes wherever a host's call leads to arithmetic, the core's or a plugin's: infinities
 * and NaNs are valid data, and a vector's idle lanes hold anything. Reading the state takes a few
 * cycles, and it is written only if it has changed. */
#define GUARD_FLOAT_STATE()                                                                        \
    __attribute__((cleanup(float_guard_end))) struct float_state hosts_float_state;                \
    float_guard_begin(&hosts_float_state)

#if defined(__x86_64__)

void vector_guard_turn_off_traps(struct float_state *hosts);
void vector_guard_put_back(struct float_state *hosts);

ALWAYS_INLINE void vector_guard_begin(struct float_state *hosts) {
    __asm__ volatile("stmxcsr %0" : "=m"(hosts->vector) : : "memory");
    if (UNLIKELY(~hosts->vector & VECTOR_MASKS)) {
        vector_guard_turn_off_traps(hosts);
    }
}

ALWAYS_INLINE void vector_guard_end(struct float_state *hosts) {
    uint32_t now;
    __asm__ volatile("stmxcsr %0" : "=m"(now) : : "memory");
    if (UNLIKELY(now != hosts->vector)) {
        vector_guard_put_back(hosts);
    }
}

/* The same for the short path, where reading the x87 would add a tenth to the call. Unless the host
 * traps, the flags of arithmetic in long double stay raised. */
#define GUARD_VECTOR_STATE()                                                                       \
    __attribute__((cleanup(vector_guard_end))) struct float_state hosts_float_state;               \
    vector_guard_begin(&hosts_float_state)

#else
#define GUARD_VECTOR_STATE GUARD_FLOAT_STATE
#endif

#endif
