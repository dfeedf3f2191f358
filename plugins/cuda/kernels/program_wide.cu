/* Expressions of any dtypes. This has a module of its own, being the slowest to compile. */
#include "program.cuh"

BOUNDED_KERNEL(wide_program, program_parameters, BLOCK_THREADS, 4) {
    interpreter<two_words, 1, true>{p, 0}.run();
}
