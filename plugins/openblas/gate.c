/* Every call of OpenBLAS passes this gate. The library has one thread count for the process, which
 * the host may rely on too, and it does not survive a fork in the middle of a call. */
#include "openblas.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int32_t inside;        /* threads that may be in the library now */
static int32_t forks_waiting; /* nobody enters while there is one */
static int host_count;        /* the library's thread count before the first of them came */
static int current_count;
static bool in_child;

static void before_fork(void) {
    pthread_mutex_lock(&lock);
    forks_waiting++;
    while (inside > 0) {
        pthread_cond_wait(&changed, &lock);
    }
}

static void after_fork_in_parent(void) {
    forks_waiting--;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static void after_fork_in_child(void) {
    forks_waiting = 0;
    in_child = true;
    /* The threads that waited on it do not exist here. */
    pthread_cond_init(&changed, NULL);
    pthread_mutex_unlock(&lock);
}

static bool guarded;

static void register_handlers(void) {
    guarded = pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0;
}

bool gate_guard_fork(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_handlers);
    return guarded;
}

static void set_count(const blas_library *library, int count) {
    if (count != current_count) {
        library->set_threads(count);
        current_count = count;
    }
}

void gate_enter(const blas_library *library, int32_t callers, int32_t threads) {
    int32_t seats = library->reentrant ? GATE_SEATS : 1;
    pthread_mutex_lock(&lock);
    while (forks_waiting > 0 || inside + callers > seats) {
        pthread_cond_wait(&changed, &lock);
    }
    if (inside == 0) {
        host_count = current_count = library->get_threads();
    }
    /* A second caller works alone, and does not queue for the library's threads. OpenMP's threads
     * are lost in a fork, and it would wait for them for ever. */
    set_count(library, inside > 0 || (in_child && library->openmp) ? 1 : threads);
    inside += callers;
    pthread_mutex_unlock(&lock);
}

void gate_leave(const blas_library *library, int32_t callers) {
    pthread_mutex_lock(&lock);
    inside -= callers;
    if (inside == 0) {
        set_count(library, host_count);
    }
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}
