/* libm, which is opened when the first op needs it. To link it would add a tenth to the memory and
 * more to the time of a short process, for complex numbers and a few rare arguments. */
#ifndef CPU_LIBM_H
#define CPU_LIBM_H

#include "cpu/cpu.h"

#include <stdbool.h>

/* Whether the kernel of an op may call one of the functions that libm.c stands in for. */
bool cpu_needs_libm(const char *op, DLDataType dtype);

/* Makes fork() wait for a thread that is opening libm. It comes before any lookup. */
void cpu_prepare_libm(void);

/* NULL once libm is open, else why it is not. It may be called again. */
const char *cpu_open_libm(void);

#endif
