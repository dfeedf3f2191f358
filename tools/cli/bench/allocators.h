/* `tenon bench --allocators`: the installed allocators side by side. */
#ifndef TENON_CLI_BENCH_ALLOCATORS_H
#define TENON_CLI_BENCH_ALLOCATORS_H

#include "bench/workload.h"
#include "common/json.h"

/* Prints a table, or with `json` writes one object. Each of the plan's shapes is one size of block.
 * Returns an exit status. */
int bench_allocators(const workload_plan *plan, json_writer *json);

#endif
