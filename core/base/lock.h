/* The core's one lock. It guards short changes to lists; no callback and no dlopen runs under it,
 * and after first use an op takes it only to start a thread. */
#ifndef CORE_LOCK_H
#define CORE_LOCK_H

#include "base/base.h"

#include <time.h>

void core_lock(void);
void core_unlock(void);

/* Releases the lock until core_notify() or `deadline`. False at the deadline. */
bool core_wait(const struct timespec *deadline);
void core_notify(void);
struct timespec seconds_from_now(int seconds);

void lock_after_fork(void);

#endif
