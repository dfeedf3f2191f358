/* Whether the process can have what OpenBLAS takes for granted. Each probe asks for the real thing
 * and gives it back, which covers every kind of limit: rlimits, cgroups and sandboxes. */
#include "openblas.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

bool has_room(size_t bytes) {
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return room != MAP_FAILED && munmap(room, bytes) == 0;
}

bool has_spare_descriptor(void) {
    int spare = open("/", O_PATH | O_CLOEXEC);
    return spare >= 0 && close(spare) == 0;
}

typedef struct {
    pthread_t thread;
    pthread_mutex_t *hold;
    long id;
} probe;

static void *wait_for_the_others(void *argument) {
    probe *self = argument;
    self->id = syscall(SYS_gettid);
    pthread_mutex_lock(self->hold);
    pthread_mutex_unlock(self->hold);
    return NULL;
}

/* A thread counts against the limits for a moment after it has been joined. */
static void await_end(const probe *self) {
    enum { MOST_LOOKS = 1000, MICROSECONDS_APART = 20 };
    pthread_join(self->thread, NULL);
    for (int i = 0; i < MOST_LOOKS && syscall(SYS_tgkill, getpid(), self->id, 0) == 0; i++) {
        usleep(MICROSECONDS_APART);
    }
}

bool has_room_for_threads(int32_t count) {
    pthread_mutex_t hold = PTHREAD_MUTEX_INITIALIZER;
    probe *probes = calloc((size_t)count + 1, sizeof *probes);
    int32_t started = 0;
    pthread_mutex_lock(&hold);
    for (; probes && started < count; started++) {
        probe *next = &probes[started];
        next->hold = &hold;
        if (pthread_create(&next->thread, NULL, wait_for_the_others, next) != 0) {
            break;
        }
    }
    pthread_mutex_unlock(&hold);
    for (int32_t i = 0; i < started; i++) {
        await_end(&probes[i]);
    }
    free(probes);
    return started == count;
}
