#include "base/lock.h"

#include <pthread.h>
#include <signal.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

void core_lock(void) {
    pthread_mutex_lock(&mutex);
}

void core_unlock(void) {
    pthread_mutex_unlock(&mutex);
}

bool core_wait(const struct timespec *deadline) {
    return (deadline ? pthread_cond_timedwait(&changed, &mutex, deadline)
                     : pthread_cond_wait(&changed, &mutex)) == 0;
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

bool start_core_thread(void *(*run)(void *), void *argument, const char *name) {
    sigset_t blocked;
    sigset_t saved;
    sigfillset(&blocked);
    /* A fault in a kernel still has to reach the host's handler. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (int32_t i = 0; i < COUNT_OF(faults); i++) {
        sigdelset(&blocked, faults[i]);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, &saved);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    if (started) {
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    return started;
}

/* The parent's waiters do not exist in the child. */
void lock_after_fork(void) {
    pthread_cond_init(&changed, NULL);
    core_unlock();
}
