/* The attention kernel of one precision. */
#ifndef CPU_ATTENTION_KERNEL_H
#define CPU_ATTENTION_KERNEL_H

#include "common/fail.h"
#include "cpu/attention/singles.h"
#include "cpu/attention/strips.h"

#include <inttypes.h>

static tenon_status attention_kernel(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const attention_call call = attention_call_of(args, REAL_DTYPE);
    if (call.size == 0) {
        return TENON_UNSUPPORTED;
    }
    /* Only broadcast operands are this large. The size of their scratch would wrap. */
    if ((double)call.group * ((double)call.size + (double)call.value_size) > 0x1p40) {
        return plugin_fail(cpu_host, TENON_NO_MEMORY,
                           "attention: heads of %" PRId64
                           " values need more scratch than there is memory",
                           cpu_greatest(call.size, call.value_size));
    }
    return call.queries <= LANES / 2 ? attend_by_singles(&call, args->threads)
                                     : attend_by_strips(&call, args->threads);
}

#endif
