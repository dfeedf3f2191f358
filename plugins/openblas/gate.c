/* Every call of OpenBLAS passes this gate, which keeps it to the calling thread, sees that its
 * buffer is there, and makes fork wait for it. The host may be using the same library. */
#include "openblas.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int32_t inside;        /* threads that may be in the library now */
static int32_t most_wanted;   /* the most that have asked to be at once */
static int32_t buffers;       /* that the library is known to have mapped, which it keeps */
static bool has_team;         /* whether a call inside has more than one thread */
static int32_t forks_waiting; /* nobody enters while there is one */
static int hosts_count;       /* the library's thread count before the first of them came */

/* It may run twice in one fork. */
static void before_fork(void) {
    pthread_mutex_lock(&lock);
    forks_waiting++;
    while (inside > 0) {
        pthread_cond_wait(&changed, &lock);
    }
    pthread_mutex_unlock(&lock);
}

static void after_fork_in_parent(void) {
    pthread_mutex_lock(&lock);
    forks_waiting--;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

/* The threads that waited at the gate do not exist here. */
static void after_fork_in_child(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    forks_waiting = 0;
    buffers = 0; /* some builds forget theirs */
    library_after_fork();
}

bool gate_guard_fork(void) {
    return pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0;
}

/* Has the library map buffers, one at a time, until it has `most_wanted` or room runs out. */
static void add_buffers(const blas_internals *internals) {
    void **held = calloc((size_t)most_wanted, sizeof *held);
    int32_t count = 0;
    while (held && count < most_wanted && (count < buffers || has_room(BUFFER_BYTES))) {
        held[count++] = internals->take_buffer(0);
    }
    buffers = MAX(buffers, count);
    while (count > 0) {
        internals->give_buffer(held[--count]);
    }
    free(held);
}

static int32_t count_callers(const blas_library *library, int32_t wanted) {
    int32_t total = MIN(inside + wanted, library->seats);
    most_wanted = MAX(most_wanted, total);
    if (inside == 0 && buffers < most_wanted && library->internals.take_buffer) {
        add_buffers(&library->internals);
    }
    while (total > MAX(buffers, inside) && !has_room((size_t)(total - buffers) * BUFFER_BYTES)) {
        total--;
    }
    return total - inside;
}

/* A build with pthreads has only the count for the whole process. */
static bool follows_process_count(const blas_library *library) {
    return library->ignores_openmp ? *library->ignores_openmp : library->process.get != NULL;
}

static int get_count(const blas_library *library) {
    const int *count = library->internals.thread_count;
    return count ? *count : library->process.get();
}

/* Where it can, it avoids the library's own setter, which would start the threads again. */
static void set_count(const blas_library *library, int count) {
    if (library->internals.thread_count) {
        *library->internals.thread_count = count;
    } else {
        library->process.set(count);
    }
}

int32_t gate_enter(const blas_library *library, int32_t wanted) {
    pthread_mutex_lock(&lock);
    int32_t callers = 0;
    /* A second team would find Tenon's pool busy. */
    while (forks_waiting > 0 ||
           ((callers = count_callers(library, has_team ? 1 : wanted)) == 0 && inside > 0)) {
        pthread_cond_wait(&changed, &lock);
    }
    if (inside == 0 && callers > 0) {
        hosts_count = follows_process_count(library) ? get_count(library) : 1;
        if (hosts_count != 1) {
            set_count(library, 1);
        }
    }
    inside += callers;
    has_team |= callers > 1;
    pthread_mutex_unlock(&lock);
    return callers;
}

void gate_leave(const blas_library *library, int32_t callers) {
    pthread_mutex_lock(&lock);
    inside -= callers;
    has_team &= callers == 1;
    /* Any other count is one that the host has set meanwhile. */
    if (inside == 0 && hosts_count != 1 && get_count(library) == 1) {
        set_count(library, hosts_count);
    }
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

typedef struct {
    thread_setting openmp;
    tenon_task task;
    void *ctx;
} openmp_loop;

/* OpenMP's count is each thread's own, so no other code sees it change. */
static void run_without_openmp(void *ctx, int64_t index, int32_t worker) {
    const openmp_loop *loop = ctx;
    int count = loop->openmp.get();
    loop->openmp.set(1);
    loop->task(loop->ctx, index, worker);
    loop->openmp.set(count);
}

void gate_run(const blas_library *library, int32_t callers, int64_t count, tenon_task task,
              void *ctx) {
    if (library->openmp.get) {
        openblas_host->parallel_for(callers, count, run_without_openmp,
                                    &(openmp_loop){library->openmp, task, ctx});
    } else {
        openblas_host->parallel_for(callers, count, task, ctx);
    }
}
