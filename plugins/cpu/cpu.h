/* What the parts of the cpu plugin share.
 *
 * plugin.c registers the backend, and isa.c picks the instruction set. An elementwise call goes
 * from its kernel in elementwise.c either straight to an inner loop (loops/, math/), or through the
 * iterator (iterator/), which cuts any layout into runs that such a loop can take. */
#ifndef CPU_CPU_H
#define CPU_CPU_H

#include "common/dtype.h"
#include "common/op.h"

extern const tenon_host *cpu_host;

/* An inner loop: out[i] = op(a[i], b[i], c[i]) for every i below `count`, which is 1 or more. The
 * operands are compact and aligned only to their elements; `out` may be exactly one of the inputs.
 *
 * Bits 0, 1 and 2 of `uniform` mark a, b and c as one value for all i. Such a pointer leads to
 * CPU_UNIFORM_BYTES of copies of the value, so a loop treats it like any input but does not advance
 * it. At least one input is not uniform. */
typedef void (*cpu_loop)(void *out, const void *a, const void *b, const void *c, int64_t count,
                         uint32_t uniform);

enum { CPU_UNIFORM_BYTES = 256 };

/* All that was compiled for one instruction set. Each function gives NULL for what it lacks. */
typedef struct {
    const char *name;
    cpu_loop (*find_loop)(op_id op, dtype_id dtype);
    tenon_kernel (*find_kernel)(const char *op, DLDataType dtype);
} cpu_isa;

/* The instruction set in use, which never changes once the plugin has loaded. */
extern const cpu_isa *cpu_active;

/* Sets cpu_active from TENON_CPU_ISA and what the CPU has. */
tenon_status cpu_choose_isa(void);

#endif
