/* How many CPUs the process may keep busy. */
#ifndef CORE_CPU_COUNT_H
#define CORE_CPU_COUNT_H

#include "base/base.h"

#include <pthread.h>

/* The lesser of the affinity mask's size and the cgroup quota, rounded up. At least 1. */
int32_t usable_cpu_count(void);

enum { ANY_CPU = -1 };

/* Lets a thread that the caller has just started run on all the CPUs that are counted, or on the
 * one at a position among them, which wraps round. */
void place_on_usable_cpus(pthread_t thread, int32_t position);

#endif
