#include "base/lock.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

void core_lock(void) {
    pthread_mutex_lock(&mutex);
}

void core_unlock(void) {
    pthread_mutex_unlock(&mutex);
}

bool core_wait(const struct timespec *deadline) {
    return pthread_cond_timedwait(&changed, &mutex, deadline) == 0;
}

void core_notify(void) {
    pthread_cond_broadcast(&changed);
}

struct timespec seconds_from_now(int seconds) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += seconds;
    return deadline;
}

/* The parent's waiters do not exist in the child. */
void lock_after_fork(void) {
    pthread_cond_init(&changed, NULL);
    core_unlock();
}
