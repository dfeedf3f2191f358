/* A parallel loop whose tasks can fail. */
#ifndef CORE_CHECKED_LOOP_H
#define CORE_CHECKED_LOOP_H

#include "base/base.h"

/* The host table's `try_parallel_for`. */
tenon_status checked_loop_run(int32_t threads, int64_t count, tenon_checked_task task, void *ctx);

#endif
