/* The iterator runs a list of inner loops over operands of any strides, in one threaded pass.
 *
 * layout.c reduces the operands to as few axes as it can. plan.c cuts two of those into tiles, and
 * settles which operands go through buffers and how many threads work. run.c walks the tiles. */
#ifndef CPU_ITERATOR_ITERATOR_H
#define CPU_ITERATOR_ITERATOR_H

#include "cpu/cpu.h"

enum { CPU_MAX_INPUTS = 32, CPU_MAX_OPERANDS = CPU_MAX_INPUTS + 1 };

/* One loop, or one constant. Values are numbered: 0 is the output, then come the inputs, and then
 * the results of the steps in order. */
typedef struct {
    cpu_loop loop;        /* NULL for a constant */
    const void *constant; /* one element */
    int32_t operands[3];  /* earlier values; 0 for none */
    int32_t slot;         /* a block for the result, shared with values that are no longer needed */
    int32_t size;         /* of one element of the result */

    /* The plan fills in these. */
    int32_t offset;  /* of the result, in a worker's memory */
    uint8_t uniform; /* the loop's argument */
    uint8_t varies;  /* along a run: some operand is not uniform */
} cpu_step;

typedef struct {
    cpu_step *steps;
    int32_t step_count; /* with none, `result` is an input, which is copied */
    int32_t slot_count;
    int32_t result;
    int32_t cost; /* of the arithmetic for one element, as the bytes that take as long to move */
} cpu_program;

/* The work, in the units of `cost`, that repays waking one more thread. */
enum { CPU_COST_PER_THREAD = 256 << 10 };

/* Writes the program's result to args->outputs[0]. It fails only for want of scratch memory. */
tenon_status cpu_iterate(const tenon_kernel_args *args, cpu_program *program);

/* A vector that straddles two cache lines costs double. Avoiding that pays from this length on. */
enum { CPU_ALIGNED_RUN_BYTES = 2048 };

/* How many of `count` elements at `data` to do first, so that the rest start on a cache line. */
static inline int64_t cpu_head_count(const void *data, int32_t size, int64_t count) {
    return count * size < CPU_ALIGNED_RUN_BYTES
               ? 0
               : (int64_t)(-(uintptr_t)data % 64) >> __builtin_ctz(size);
}

/* The same for one loop, in which the wider of the output and the first input has more to gain. */
static inline int64_t cpu_loop_head_count(const void *out, int32_t out_size, const void *first,
                                          int32_t first_size, int64_t count) {
    return first_size > out_size ? cpu_head_count(first, first_size, count)
                                 : cpu_head_count(out, out_size, count);
}

#endif
