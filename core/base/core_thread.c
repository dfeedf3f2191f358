#include "base/core_thread.h"

#include "base/cpu_count.h"
#include "base/libraries.h"
#include "base/lock.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

_Atomic int32_t core_thread_stoppers;
static _Atomic int32_t running;

/* The latest threads to end, which may still be in their destructors or in the kernel. An id that
 * is older than a few seconds may be another thread's by now. Under the core's lock. */
static struct {
    pid_t id;
    uint32_t second;
} leavers[MAX_THREADS];
static uint32_t leaver_count;

bool core_thread_start_on(void *(*run)(void *), void *argument, const char *name,
                          size_t stack_bytes, int32_t cpu) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack_bytes != DEFAULT_STACK) {
        /* glibc takes the thread-local variables out of the stack. */
        pthread_attr_setstacksize(&attributes, stack_bytes + libraries_thread_local_bytes());
    }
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
    running++;
    bool started = pthread_create(&thread, &attributes, run, argument) == 0;
    running -= !started;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    pthread_attr_destroy(&attributes);
    if (started) {
        place_on_usable_cpus(thread, cpu);
        pthread_setname_np(thread, name);
        pthread_detach(thread);
    }
    return started;
}

/* A sandbox may punish the calls that set these, so none is made that would change nothing. The
 * policy goes by system calls, since musl's functions for it do nothing. */
void core_thread_follow_process(void) {
    pid_t main_thread = getpid();
    errno = 0;
    int nice_value = getpriority(PRIO_PROCESS, (id_t)main_thread);
    if (errno == 0 && nice_value != getpriority(PRIO_PROCESS, 0)) {
        setpriority(PRIO_PROCESS, 0, nice_value);
    }
    /* Beyond SCHED_IDLE lie what a new thread would not inherit from the main one either. */
    long policy = syscall(SYS_sched_getscheduler, main_thread);
    struct sched_param priority = {0};
    if (policy != syscall(SYS_sched_getscheduler, 0) && policy <= SCHED_IDLE &&
        syscall(SYS_sched_getparam, main_thread, &priority) == 0) {
        syscall(SYS_sched_setscheduler, 0, policy, &priority);
    }
}

static uint32_t current_second(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)now.tv_sec;
}

void core_thread_end(void) {
    core_lock();
    uint32_t place = leaver_count++ % MAX_THREADS;
    leavers[place].id = (pid_t)syscall(SYS_gettid);
    leavers[place].second = current_second();
    running--;
    core_unlock();
}

bool core_threads_exist(void) {
    enum { LONGEST_LEAVING_SECONDS = 10 };
    core_lock();
    bool exist = running > 0;
    uint32_t now = current_second();
    for (int32_t i = 0; i < MAX_THREADS && !exist; i++) {
        if (leavers[i].id) {
            exist = now - leavers[i].second < LONGEST_LEAVING_SECONDS &&
                    syscall(SYS_tgkill, getpid(), leavers[i].id, 0) == 0;
            leavers[i].id = exist ? leavers[i].id : 0;
        }
    }
    core_unlock();
    return exist;
}

void core_threads_after_fork(void) {
    running = 0;
    core_thread_stoppers = 0;
}
