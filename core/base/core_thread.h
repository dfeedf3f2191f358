/* Threads of the core's own. Each serves the whole process, whichever thread started it. */
#ifndef CORE_CORE_THREAD_H
#define CORE_CORE_THREAD_H

#include "base/base.h"

/* One that has had nothing to do for this long ends. Otherwise it would keep alive a process whose
 * other threads have all ended. */
enum { RETIREMENT_SECONDS = 2 };

enum { DEFAULT_STACK = 0 };

/* Starts a detached thread that takes none of the host's signals, and may run on all of the
 * process's CPUs. Not under the core's lock. */
bool core_thread_start(void *(*run)(void *), void *argument, const char *name, size_t stack_bytes);

/* What such a thread does first: it takes on the main thread's scheduling policy and nice value, as
 * far as it is permitted to. */
void core_thread_follow_process(void);

#endif
