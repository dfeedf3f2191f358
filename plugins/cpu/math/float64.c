/* The math loops for f64. */
#define REAL_BITS 64
#include "cpu/math/loops.h"

CPU_LOOP_FINDER(cpu_math_float64) {
#define X(ID, name, inputs) [OP_##ID] = name##_loop,
    const cpu_loop loops[OP_COUNT + 1] = {MATH_OPS(X)};
#undef X
    return dtype == DTYPE_F64 ? loops[op] : NULL;
}
