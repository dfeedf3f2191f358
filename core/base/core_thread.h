/* Threads of the core's own. Each serves the whole process, whichever thread started it. */
#ifndef CORE_CORE_THREAD_H
#define CORE_CORE_THREAD_H

#include "base/cpu_count.h"

/* One that has had nothing to do for this long ends. Otherwise it would keep alive a process whose
 * other threads have all ended. */
enum { RETIREMENT_SECONDS = 2 };

enum { DEFAULT_STACK = 0 };

/* Starts a detached thread that takes none of the host's signals, and may run on all of the
 * process's CPUs, or on the one at the position `cpu` among them. Not under the core's lock. */
bool core_thread_start_on(void *(*run)(void *), void *argument, const char *name,
                          size_t stack_bytes, int32_t cpu);

static inline bool core_thread_start(void *(*run)(void *), void *argument, const char *name,
                                     size_t stack_bytes) {
    return core_thread_start_on(run, argument, name, stack_bytes, ANY_CPU);
}

/* What such a thread does first: it takes on the main thread's scheduling policy and nice value, as
 * far as it is permitted to. */
void core_thread_follow_process(void);

/* What it does last. Not under the core's lock. */
void core_thread_end(void);

/* While this is above 0, a thread that has nothing to do ends at once. */
extern HIDDEN _Atomic int32_t core_thread_stoppers;
/* Whether the system may still count one of them. */
bool core_threads_exist(void);
/* Under the core's lock. */
void core_threads_after_fork(void);

#endif
