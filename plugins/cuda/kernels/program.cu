/* Expressions with no dtype over 32 bits, and casts between any dtypes. */
#include "program.cuh"

KERNEL(narrow_program, program_parameters) {
    interpreter<uint32_t, NARROW_LANES, true>{p, 0}.run();
}

KERNEL(wide_cast, program_parameters) {
    interpreter<two_words, 1, false>{p, 0}.run();
}
