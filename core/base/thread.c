#include "base/thread.h"

#include "base/lock.h"

#include <sys/syscall.h>
#include <unistd.h>

pthread_key_t thread_key;
struct thread *all_threads;
struct shortcut shortcuts[1 << SHORTCUT_BITS];
static atomic_bool some_state_failed;
static void (*empty_own_slots)(struct tenon_slots *slots);

void thread_trim(struct thread *thread) {
    if (thread) {
        for (int32_t i = 0; i < SCRATCH_BLOCKS; i++) {
            free(thread->scratch[i]);
            thread->scratch[i] = NULL;
        }
        spares_drop(&thread->spares);
    }
}

int32_t thread_id(struct thread *thread) {
    if (!thread->id) {
        thread->id = (int32_t)syscall(SYS_gettid);
    }
    return thread->id;
}

void meter_gather_from(struct thread *thread) {
    int64_t own = thread->own_bytes;
    meter.live[0] += own - atomic_exchange(&thread->gathered_bytes, own);
}

void meter_gather(void) {
    for (struct thread *thread = all_threads; thread; thread = thread->next) {
        meter_gather_from(thread);
    }
}

/* libc has cleared the key by now, and the callbacks may call Tenon. */
static void say_farewells(struct thread *thread) {
    pthread_setspecific(thread_key, thread);
    do {
        while (thread->farewells) {
            struct farewell farewell = *thread->farewells;
            free(thread->farewells);
            thread->farewells = farewell.next;
            farewell.callback(farewell.ctx);
        }
        empty_own_slots(&thread->slots);
    } while (thread->farewells);
    pthread_setspecific(thread_key, NULL);
}

static void thread_destroy(void *state) {
    struct thread *thread = state;
    say_farewells(thread);
    if (has_shortcut()) {
        own_shortcut()->owner = 0;
    }
    core_lock();
    tally_flush(&thread->tally);
    meter_gather_from(thread);
    *thread->link = thread->next;
    if (thread->next) {
        thread->next->link = thread->link;
    }
    core_unlock();
    thread_trim(thread);
    budget_drop(thread->slots.budget);
    free(thread->slots.streams);
    free(thread);
}

void thread_make_key(void (*empty_slots)(struct tenon_slots *slots)) {
    empty_own_slots = empty_slots;
    if (pthread_key_create(&thread_key, thread_destroy) != 0) {
        thread_key = (pthread_key_t)-1; /* holds nothing, and refuses to be set */
    }
}

/* The child's new threads will get the thread pointers of the parent's. */
void thread_after_fork(void) {
    for (struct thread *thread = all_threads; thread; thread = thread->next) {
        thread->id = 0;
    }
    for (int32_t i = 0; i < COUNT_OF(shortcuts); i++) {
        if (shortcuts[i].owner != thread_pointer()) {
            shortcuts[i].owner = 0;
        }
    }
}

const char *stateless_message(void) {
    return some_state_failed ? "out of memory, or of pthread keys, for this thread's state" : "";
}

struct thread *thread_create(void) {
    struct thread *thread = calloc(1, sizeof *thread);
    if (!thread || pthread_setspecific(thread_key, thread) != 0) {
        free(thread);
        some_state_failed = true;
        return NULL;
    }
    if (atomic_compare_exchange_strong(&own_shortcut()->owner, &(uintptr_t){0}, thread_pointer())) {
        own_shortcut()->thread = thread;
    }
    spares_start(&thread->spares);
    stpcpy(thread->messages[0], stateless_message());
    core_lock();
    thread->next = all_threads;
    thread->link = &all_threads;
    if (all_threads) {
        all_threads->link = &thread->next;
    }
    all_threads = thread;
    core_unlock();
    return thread;
}
