/* One caller at a time owns the pool. It posts its loop to each worker's mailbox, does its own
 * share, helps with the others', and takes back every post that no worker has picked up. So it
 * never waits for a thread to wake, only for tasks that have begun.
 *
 * A post to a mailbox with no worker starts one, and a worker that has slept for long retires. */
#include "base/pool.h"

#include "base/clock.h"
#include "base/core_thread.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "base/libraries.h"
#include "base/lock.h"
#include "base/spin.h"

#include <errno.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's numbers, whose header not every C library comes with. */
enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };

enum { ABSENT, IDLE, POSTED, RUNNING, ASLEEP };

/* A spinning worker soon starts to offer its core to others. */
enum { SPIN_ALONE_NS = 20000, SPINS_PER_CLOCK_READ = 32 };

enum { WORKER_STACK_BYTES = 1 << 20 };

/* A task that moves to another core takes its data along, and the next op fetches it back. So a
 * thread that is near the end of its share is given this long to finish it alone. */
enum { PATIENCE_NS = 20000, SPINS_PER_LOOK = 8 };

enum { CACHE_LINE = 64 };

struct loop {
    tenon_task task;
    void *ctx;
    uint64_t float_mode;
    int16_t threads;
    bool is_backwards; /* every other loop is, and so starts on what the last left in the cache */
};

/* A mailbox, its loop and its share of the tasks: a worker gets all in one transfer. */
struct member {
    _Alignas(CACHE_LINE) _Atomic uint32_t state;
    struct loop loop;
    int64_t first;
    int64_t count;
    _Atomic int64_t taken;
    _Alignas(CACHE_LINE) struct thread *thread; /* NULL until one of its tasks has needed that */
    _Atomic uintptr_t thread_pointer;
};

static struct member members[MAX_THREADS]; /* the first is the caller's */
static _Atomic int32_t member_count;       /* the most that a loop has had */
static _Alignas(CACHE_LINE) atomic_bool busy;
static _Alignas(CACHE_LINE) atomic_bool resting;
/* The message that a task of this loop has left on a worker, which is the caller's to report. */
static _Atomic(const char *) complaint;
/* Whether a task of this loop has given a worker something to call at its end. */
static atomic_bool has_new_farewells;

static atomic_bool pins_workers;
static _Atomic int64_t chosen_spin_ns = SPIN_WHILE_IT_PAYS;

void pool_configure(bool pins, int64_t spin_ns) {
    pins_workers = pins;
    chosen_spin_ns = spin_ns;
}

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#else
    __asm__ volatile("isb");
#endif
}

static bool change_state(struct member *member, uint32_t from, uint32_t to) {
    return atomic_load_explicit(&member->state, memory_order_relaxed) == from &&
           atomic_compare_exchange_strong(&member->state, &from, to);
}

static int64_t tasks_left(const struct member *share) {
    return share->count - atomic_load_explicit(&share->taken, memory_order_relaxed);
}

static void run_next(const struct loop *loop, struct member *share, int32_t number) {
    int64_t turn = atomic_fetch_add_explicit(&share->taken, 1, memory_order_relaxed);
    if (turn < share->count) {
        int64_t place = loop->is_backwards ? share->count - 1 - turn : turn;
        loop->task(loop->ctx, share->first + place, number);
    }
}

static bool is_finishing(const struct member *share) {
    return tasks_left(share) <= share->count / 4 &&
           (share == members ||
            atomic_load_explicit(&share->state, memory_order_relaxed) == RUNNING);
}

/* False once the patience that began with the first call has run out. */
static bool wait_a_little(int64_t *deadline) {
    int64_t now = now_ns();
    *deadline = *deadline ? *deadline : now + PATIENCE_NS;
    for (int32_t i = 0; now < *deadline && i < SPINS_PER_LOOK; i++) {
        relax();
    }
    return now < *deadline;
}

static void run_shares(struct loop loop, int32_t number) {
    while (tasks_left(&members[number]) > 0) {
        run_next(&loop, &members[number], number);
    }
    int64_t deadline = 0;
    for (int32_t step = 1; step < loop.threads; step++) {
        struct member *share = &members[(number + step) % loop.threads];
        while (tasks_left(share) > 0) {
            if (!is_finishing(share) || !wait_a_little(&deadline)) {
                run_next(&loop, share, number);
            }
        }
    }
}

static atomic_bool is_exiting;

void pool_stop_retiring(void) {
    is_exiting = true;
}

/* Never during a loop, whose caller may yet read this thread's state. */
static bool retire(struct member *self) {
    core_lock(); /* against a trim */
    bool has_retired = !busy && !is_exiting && change_state(self, ASLEEP, ABSENT);
    core_unlock();
    return has_retired;
}

/* False if the worker has retired instead. */
static bool sleep_until_woken(struct member *self) {
    const struct timespec patience = {RETIREMENT_SECONDS, 0};
    change_state(self, IDLE, ASLEEP);
    for (bool is_due = true; is_due;) {
        is_due = syscall(SYS_futex, &self->state, FUTEX_WAIT_PRIVATE, ASLEEP, &patience, NULL, 0)
                     ? errno == ETIMEDOUT
                     : self->state == ASLEEP && core_thread_stoppers;
        if (is_due && retire(self)) {
            return false;
        }
    }
    return true;
}

static bool await_post(struct member *self, int64_t *credit) {
    int64_t start = now_ns();
    bool has_slept = false;
    for (uint32_t spins = 1; !change_state(self, POSTED, RUNNING); spins++) {
        relax();
        if (spins % SPINS_PER_CLOCK_READ) {
            continue;
        }
        int64_t spun = now_ns() - start;
        int64_t limit = LOAD(chosen_spin_ns);
        if (spun > (limit == SPIN_WHILE_IT_PAYS ? spin_limit(*credit) : limit) ||
            atomic_load_explicit(&resting, memory_order_relaxed)) {
            if (!sleep_until_woken(self)) {
                return false;
            }
            int64_t woken = now_ns();
            *credit = spin_credit_after(*credit, woken - start, spun);
            start = woken;
            has_slept = true;
        } else if (spun > SPIN_ALONE_NS) {
            sched_yield();
        }
    }
    if (!has_slept) {
        *credit = spin_credit_after(*credit, 0, 0);
    }
    return true;
}

static void *work(void *argument) {
    struct member *self = argument;
    self->thread_pointer = thread_pointer();
    core_thread_follow_process();
    int64_t credit = FULL_SPIN_CREDIT_NS;
    for (uint32_t mark = 0; await_post(self, &credit);) {
        float_mode_set(self->loop.float_mode);
        run_shares(self->loop, (int32_t)(self - members));
        self->thread = thread_if_any();
        if (UNLIKELY(self->thread && self->thread->failures != mark)) {
            mark = self->thread->failures;
            complaint = tenon_last_error();
        }
        atomic_store_explicit(&self->state, IDLE, memory_order_release);
    }
    core_thread_end();
    return NULL;
}

/* False if there is no worker, and none was started. The others then do its share. */
static bool post(struct member *member, const struct loop *loop, bool may_hire) {
    member->loop = *loop;
    uint32_t state = atomic_exchange(&member->state, POSTED);
    if (state == ASLEEP) {
        syscall(SYS_futex, &member->state, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
    } else if (UNLIKELY(state == ABSENT)) {
        member->thread = NULL;
        if (!may_hire ||
            !core_thread_start_on(work, member, "tenon-worker", WORKER_STACK_BYTES,
                                  pins_workers ? (int32_t)(member - members) : ANY_CPU)) {
            member->state = ABSENT;
            return false;
        }
    }
    return true;
}

static void collect(struct member *member) {
    enum { SPINS_BEFORE_YIELDING = 2000 };
    if (change_state(member, POSTED, IDLE)) {
        return;
    }
    for (uint32_t spins = 0; atomic_load_explicit(&member->state, memory_order_acquire) == RUNNING;
         spins++) {
        if (spins < SPINS_BEFORE_YIELDING) {
            relax();
        } else {
            sched_yield();
        }
    }
}

COLD static void keep_farewells_loaded(int32_t threads) {
    has_new_farewells = false;
    for (int32_t i = 1; i < threads; i++) {
        const struct thread *thread = members[i].thread;
        for (const struct farewell *farewell = thread ? thread->farewells : NULL; farewell;
             farewell = farewell->next) {
            library_keep((uintptr_t)farewell->callback);
        }
    }
}

void pool_parallel_for(int32_t threads, int64_t count, tenon_task task, void *ctx) {
    int64_t wanted = threads < count ? threads : count;
    if (wanted <= 1 || atomic_exchange_explicit(&busy, true, memory_order_acquire)) {
        for (int64_t index = 0; index < count; index++) {
            task(ctx, index, 0);
        }
        return;
    }
    if (atomic_load_explicit(&resting, memory_order_relaxed)) {
        resting = false;
    }
    struct loop loop = {task, ctx, float_mode_get(),
                        (int16_t)(wanted < MAX_THREADS ? wanted : MAX_THREADS),
                        !members[0].loop.is_backwards};
    members[0].loop = loop;
    members[0].thread = thread_if_any();
    if (member_count < loop.threads) {
        member_count = loop.threads;
    }
    int64_t first = 0;
    for (int32_t i = 0; i < loop.threads; i++) {
        members[i].first = first;
        members[i].count = count / loop.threads + (i < count % loop.threads);
        atomic_store_explicit(&members[i].taken, 0, memory_order_relaxed);
        first += members[i].count;
    }
    bool may_hire = true;
    for (int32_t i = 1; i < loop.threads; i++) {
        may_hire &= post(&members[i], &loop, may_hire);
    }
    run_shares(loop, 0);
    for (int32_t i = 1; i < loop.threads; i++) {
        collect(&members[i]);
    }
    if (UNLIKELY(atomic_load_explicit(&complaint, memory_order_relaxed))) {
        record_error("%s", atomic_exchange(&complaint, NULL));
    }
    if (UNLIKELY(atomic_load_explicit(&has_new_farewells, memory_order_relaxed))) {
        keep_farewells_loaded(loop.threads);
    }
    atomic_store_explicit(&busy, false, memory_order_release);
}

static bool is_worker(void) {
    for (int32_t i = 1; i < member_count; i++) {
        if (members[i].state == RUNNING && members[i].thread_pointer == thread_pointer()) {
            return true;
        }
    }
    return false;
}

const struct thread *pool_employer(const struct thread *thread) {
    return is_worker() && members[0].thread ? members[0].thread : thread;
}

/* A worker leaves it to the loop's caller, which may be in a library's constructor. */
void pool_keep_farewell_loaded(void (*callback)(void *ctx)) {
    if (is_worker()) {
        has_new_farewells = true;
    } else {
        library_keep((uintptr_t)callback);
    }
}

void pool_rest(void) {
    if (!atomic_load_explicit(&resting, memory_order_relaxed)) {
        resting = true;
    }
}

void pool_dismiss(void) {
    pool_rest();
    for (int32_t i = 1; i < member_count; i++) {
        if (members[i].state == ASLEEP) {
            syscall(SYS_futex, &members[i].state, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
        }
    }
}

void pool_trim(void) {
    if (!atomic_exchange_explicit(&busy, true, memory_order_acquire)) {
        core_lock();
        for (int32_t i = 1; i < member_count; i++) {
            thread_trim(members[i].state == ABSENT ? NULL : members[i].thread);
        }
        core_unlock();
        atomic_store_explicit(&busy, false, memory_order_release);
    }
}

void pool_after_fork(void) {
    for (int32_t i = 1; i < member_count; i++) {
        members[i].state = ABSENT;
    }
    complaint = NULL;
    busy = false;
}
