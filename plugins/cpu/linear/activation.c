#include "cpu/linear/activation.h"

VEC_INLINE vf32 vector_relu(vf32 x) {
    return vclamp_as(ACTIVATION_RELU, x);
}

VEC_INLINE vf32 vector_relu6(vf32 x) {
    return vclamp_as(ACTIVATION_RELU6, x);
}

VEC_INLINE void apply(vf32 (*function)(vf32), float *values, int64_t count) {
    for (int64_t i = 0; i < count; i += LANES) {
        int64_t lanes = cpu_least(LANES, count - i);
        vstore_f32(values + i, function(vload_f32(values + i, lanes)), lanes);
    }
}

void activate_floats(activation_id activation, float *values, int64_t count) {
    switch (activation) {
    case ACTIVATION_RELU:
        apply(vector_relu, values, count);
        break;
    case ACTIVATION_RELU6:
        apply(vector_relu6, values, count);
        break;
    case ACTIVATION_GELU:
        apply(vector_gelu, values, count);
        break;
    case ACTIVATION_GELU_TANH:
        apply(vector_gelu_tanh, values, count);
        break;
    case ACTIVATION_SILU:
        apply(vector_silu, values, count);
        break;
    case ACTIVATION_SIGMOID:
        apply(vector_sigmoid, values, count);
        break;
    case ACTIVATION_TANH:
        apply(vector_tanh, values, count);
        break;
    default:
        break;
    }
}
