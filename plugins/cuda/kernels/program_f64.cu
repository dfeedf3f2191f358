/* Expressions of f64 and bool. */
#include "float_program.cuh"

FLOAT_PROGRAM_KERNEL(f64)
