/* The attention kernel of one precision. */
#ifndef CPU_ATTENTION_KERNEL_H
#define CPU_ATTENTION_KERNEL_H

#include "cpu/attention/singles.h"
#include "cpu/attention/strips.h"

static tenon_status attention_kernel(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const attention_call call = attention_call_of(args, REAL_DTYPE);
    if (call.size == 0) {
        return TENON_UNSUPPORTED;
    }
    return call.queries <= LANES / 2 ? attend_by_singles(&call, args->threads)
                                     : attend_by_strips(&call, args->threads);
}

#endif
