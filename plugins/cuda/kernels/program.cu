/* Expressions with no dtype over 32 bits, and casts between any dtypes. */
#include "program.cuh"

BOUNDED_KERNEL(narrow_program, program_parameters, BLOCK_THREADS, 4) {
    interpreter<uint32_t, NARROW_LANES, true>{p, 0}.run();
}

BOUNDED_KERNEL(wide_cast, program_parameters, BLOCK_THREADS, 4) {
    interpreter<two_words, 1, false>{p, 0}.run();
}
