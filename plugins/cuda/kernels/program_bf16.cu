/* Expressions of bf16 and bool. */
#include "float_program.cuh"

FLOAT_PROGRAM_KERNEL(bf16)
