/* Expressions of f32 and bool. */
#include "float_program.cuh"

FLOAT_PROGRAM_KERNEL(f32)
