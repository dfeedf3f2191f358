#include "base/float_mode.h"

#if defined(__x86_64__)

static void write_modes(uint32_t vector, uint16_t x87_control) {
    __asm__ volatile("ldmxcsr %0; fldcw %1" : : "m"(vector), "m"(x87_control) : "memory");
}

uint64_t float_mode_get(void) {
    struct float_state now;
    float_state_read(&now);
    return (uint64_t)now.x87_control << 32 | (now.vector & ~(uint32_t)FLOAT_FLAGS);
}

void float_mode_set(uint64_t mode) {
    if (float_mode_get() != mode) {
        __asm__ volatile("fnclex"); /* an old flag would trap as soon as its mask is gone */
        write_modes((uint32_t)mode, (uint16_t)(mode >> 32));
    }
}

void float_traps_turn_off(void) {
    struct float_state now;
    float_state_read(&now);
    write_modes(now.vector | VECTOR_MASKS, now.x87_control | X87_MASKS);
}

void float_state_write(const struct float_state *state) {
    struct float_state now;
    float_state_read(&now);
    if ((now.x87_status ^ state->x87_status) & FLOAT_FLAGS) {
        /* The x87's flags can be set only with all of its environment. */
        enum { STATUS = 2, FLAGS_AND_SUMMARY = 0x80ff };
        uint16_t words[14];
        __asm__ volatile("fnstenv %0" : "=m"(words));
        words[STATUS] ^= (words[STATUS] ^ state->x87_status) & FLAGS_AND_SUMMARY;
        words[0] = state->x87_control;
        __asm__ volatile("fldenv %0" : : "m"(words));
    }
    write_modes(state->vector, state->x87_control);
}

void vector_guard_turn_off_traps(struct float_state *hosts) {
    float_guard_begin(hosts);
}

void vector_guard_put_back(struct float_state *hosts) {
    if (~hosts->vector & VECTOR_MASKS) {
        float_state_write(hosts);
        return;
    }
    /* fesetround() sets both units, so the x87 goes back with the other. */
    enum { VECTOR_ROUNDING = 0x6000, X87_ROUNDING = VECTOR_ROUNDING >> 3 };
    struct float_state now;
    float_state_read(&now);
    if ((now.vector ^ hosts->vector) & VECTOR_ROUNDING) {
        now.x87_control ^= (now.x87_control ^ hosts->vector >> 3) & X87_ROUNDING;
    }
    write_modes(hosts->vector, now.x87_control);
}

#else

uint64_t float_mode_get(void) {
    struct float_state now;
    float_state_read(&now);
    return now.control;
}

void float_mode_set(uint64_t mode) {
    if (float_mode_get() != mode) {
        __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
    }
}

void float_traps_turn_off(void) {
    float_mode_set(float_mode_get() & ~(uint64_t)FLOAT_TRAPS);
}

void float_state_write(const struct float_state *state) {
    __asm__ volatile("msr fpsr, %0" : : "r"(state->status) : "memory");
    float_mode_set(state->control);
}

#endif
