/* The one thread pool, which plugins reach through the host table. */
#ifndef CORE_POOL_H
#define CORE_POOL_H

#include "base/thread.h"

enum { SPIN_WHILE_IT_PAYS = -1 };

/* Whether workers that start from now on stay on one CPU, and how long an idle one spins. */
void pool_configure(bool pins, int64_t spin_ns);
void pool_parallel_for(int32_t threads, int64_t count, tenon_task task, void *ctx);
/* The thread whose loop the caller works on, if it is a worker; else `thread`, its own. */
const struct thread *pool_employer(const struct thread *thread);
/* Keeps loaded the code that the calling thread, which may be a worker, is to call at its end. */
void pool_keep_farewell_loaded(void (*callback)(void *ctx));
void pool_rest(void);
/* From now on no worker ends, and so none makes its calls at thread exit. */
void pool_stop_retiring(void);
/* While threads are being stopped: sends workers to sleep, and wakes those that sleep to retire. */
void pool_dismiss(void);
/* Frees what the workers keep for reuse, unless they are at work. */
void pool_trim(void);
void pool_after_fork(void);

#endif
