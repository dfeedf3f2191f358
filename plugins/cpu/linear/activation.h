/* The attribute "activation" of linear and conv. */
#ifndef CPU_LINEAR_ACTIVATION_H
#define CPU_LINEAR_ACTIVATION_H

#include "cpu/math/exponential.h"

/* Those up to relu6 only clamp. */
typedef enum {
    ACTIVATION_NONE,
    ACTIVATION_RELU,
    ACTIVATION_RELU6,
    ACTIVATION_GELU,
    ACTIVATION_GELU_TANH,
    ACTIVATION_SILU,
    ACTIVATION_SIGMOID,
    ACTIVATION_TANH,
    ACTIVATION_UNKNOWN,
} activation_id;

static inline activation_id activation_of(const tenon_attrs *attrs) {
    static const char names[][10] = {"none",      "relu", "relu6",   "gelu",
                                     "gelu_tanh", "silu", "sigmoid", "tanh"};
    const char *name = names[ACTIVATION_NONE];
    cpu_host->attr_text(attrs, "activation", &name);
    int id = 0;
    while (id < ACTIVATION_UNKNOWN && strcmp(name, names[id]) != 0) {
        id++;
    }
    return (activation_id)id;
}

VEC_INLINE bool activation_clamps(activation_id activation) {
    return activation == ACTIVATION_RELU || activation == ACTIVATION_RELU6;
}

VEC_INLINE vf32 vclamp_as(activation_id activation, vf32 x) {
    return at_most(at_least(x, splat(0)), splat(activation == ACTIVATION_RELU6 ? 6 : INFINITY));
}

/* Applies any activation to compact floats, in place. */
#define activate_floats CPU_ISA_NAME(activate_floats)
void activate_floats(activation_id activation, float *values, int64_t count);

#endif
