/* Expressions of f16 and bool. */
#include "float_program.cuh"

FLOAT_PROGRAM_KERNEL(f16)
