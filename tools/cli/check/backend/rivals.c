/* Two calls at once.
 *
 * Waiting for the scheduler to interleave two calls finds a race only now and then. So on the host
 * one page in each operand is closed. The fault stops the kernel in mid-call, its handler lets the
 * rival make a whole call, and the kernel then goes on. Free-running rounds follow, on any device.
 */
#include "check/backend/family.h"
#include "check/base/bytes.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { MAX_TRAPS = 4, FREE_ROUNDS = 2 };

typedef struct {
    problem problem;
    run run;
    unsigned char *alone[MAX_OUTPUTS]; /* its results when no other call ran */
    bool is_wrong;
} caller;

static struct {
    sem_t go, started, done;
    atomic_bool is_busy, is_over;
    _Atomic int unfinished; /* calls of the rival's that nobody has waited for */
    uintptr_t page_size;
    uintptr_t traps[MAX_TRAPS];
    int trap_count;
    struct sigaction earlier;
} contest;

/* A kernel that takes a lock keeps its rival waiting, rightly. Patience with that wears thin. */
static _Atomic long patience_nanoseconds = 500000000;

int64_t rival_size(const session *self) {
    return self->is_brief ? 500 : 2 * sysconf(_SC_PAGESIZE) + 37;
}

static void wait_for(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0 && errno == EINTR) {
    }
}

static void check_call(caller *self) {
    problem *own = &self->problem;
    run_result result = examine_run(&self->run);
    /* A system call on a closed page fails, where the kernel's own code would have faulted. */
    if (result != RUN_RIGHT) {
        self->is_wrong = result == RUN_WRONG && own->finding.cause != CAUSE_ERROR;
        return;
    }
    for (int32_t i = 0; i < own->output_count && !self->is_wrong; i++) {
        const array *output = &own->outputs[i];
        if (memcmp(self->alone[i], output->data, array_bytes(output)) != 0) {
            bool (*judge)(problem *) = own->session->family->judge;
            self->is_wrong = judge != NULL ? !judge(own) : compare_with_twin(own) == RUN_WRONG;
        }
    }
}

static void clear_outputs(caller *self) {
    for (int32_t i = 0; i < self->problem.output_count; i++) {
        reset_operand(&self->run.outputs[i]);
    }
}

static void *be_rival(void *argument) {
    caller *self = argument;
    for (wait_for(&contest.go); !contest.is_over; wait_for(&contest.go)) {
        clear_outputs(self);
        sem_post(&contest.started);
        if (!self->is_wrong) {
            call_kernel(&self->run, SPY_WATCH);
            check_call(self);
        }
        contest.is_busy = false;
        sem_post(&contest.done);
    }
    return NULL;
}

static bool start_rival(void) {
    if (atomic_exchange(&contest.is_busy, true)) {
        return false;
    }
    contest.unfinished++;
    sem_post(&contest.go);
    wait_for(&contest.started);
    return true;
}

static void give_rival_time(void) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_nsec += patience_nanoseconds;
    limit.tv_sec += limit.tv_nsec / 1000000000;
    limit.tv_nsec %= 1000000000;
    if (sem_timedwait(&contest.done, &limit) == 0) {
        contest.unfinished--;
    } else {
        patience_nanoseconds = patience_nanoseconds / 2 + 1000000;
    }
}

static void on_fault(int signal_number, siginfo_t *info, void *context) {
    (void)context;
    int earlier_errno = errno;
    uintptr_t page = (uintptr_t)info->si_addr & ~(contest.page_size - 1);
    bool is_trap = false;
    for (int i = 0; i < contest.trap_count; i++) {
        is_trap = is_trap || contest.traps[i] == page;
    }
    if (!is_trap) {
        sigaction(signal_number, &contest.earlier, NULL); /* the fault comes again, in earnest */
    } else {
        if (start_rival()) {
            give_rival_time();
        }
        mprotect((void *)page, contest.page_size, PROT_READ | PROT_WRITE);
    }
    errno = earlier_errno;
}

static void add_trap(const operand *memory) {
    if (memory->values == NULL || contest.trap_count == MAX_TRAPS) {
        return;
    }
    uintptr_t first = (uintptr_t)memory->live + memory->offset;
    uintptr_t page = ((first + array_bytes(memory->values)) & ~(contest.page_size - 1));
    if (page > first + contest.page_size) {
        contest.traps[contest.trap_count++] = page - contest.page_size;
    }
}

static void protect_traps(int protection) {
    for (int i = 0; i < contest.trap_count; i++) {
        mprotect((void *)contest.traps[i], contest.page_size, protection);
    }
}

static void call_with_traps(caller *self) {
    contest.page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    contest.trap_count = 0;
    add_trap(&self->run.outputs[0]);
    for (int32_t i = 0; i < self->problem.input_count; i++) {
        add_trap(&self->run.inputs[i]);
    }
    struct sigaction handler = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &handler, &contest.earlier);
    protect_traps(PROT_NONE);
    call_kernel(&self->run, SPY_WATCH);
    protect_traps(PROT_READ | PROT_WRITE);
    sigaction(SIGSEGV, &contest.earlier, NULL);
}

static void compete(caller *first, caller *second) {
    sem_init(&contest.go, 0, 0);
    sem_init(&contest.started, 0, 0);
    sem_init(&contest.done, 0, 0);
    contest.is_over = false;
    pthread_t thread;
    if (pthread_create(&thread, NULL, be_rival, second) != 0) {
        return;
    }
    for (int round = 0; round <= FREE_ROUNDS && !first->is_wrong && !second->is_wrong; round++) {
        clear_outputs(first);
        if (round == 0 && !first->problem.session->is_brief) {
            call_with_traps(first);
        } else {
            start_rival();
            call_kernel(&first->run, SPY_WATCH);
        }
        for (; contest.unfinished > 0; contest.unfinished--) {
            wait_for(&contest.done);
        }
        check_call(first);
    }
    contest.is_over = true;
    sem_post(&contest.go);
    pthread_join(thread, NULL);
}

/* Makes the call alone first, so that a failure beside a rival can only be the rival's doing. */
static bool enter(caller *self, session *owner, trial recipe) {
    recipe.seed = random_at((uint64_t)owner->options->seed, owner->trial_count++);
    begin_problem(&self->problem, owner, &recipe);
    self->is_wrong = false;
    run_result result = has_failed(owner) ? RUN_UNTESTED : solve(&self->problem, &self->run);
    if (result == RUN_WRONG) {
        diagnose(owner, &self->problem);
    }
    for (int32_t i = 0; result == RUN_RIGHT && i < self->problem.output_count; i++) {
        size_t bytes = array_bytes(&self->problem.outputs[i]);
        self->alone[i] = memcpy(scope_allocate(&self->problem.scope, bytes),
                                self->problem.outputs[i].data, bytes);
    }
    return result == RUN_RIGHT;
}

void try_rivals(session *self, trial recipe) {
    if (self->is_brief && !is_sample_type(self)) {
        return;
    }
    caller callers[2];
    bool are_right = enter(&callers[0], self, recipe);
    if (enter(&callers[1], self, recipe) && are_right) {
        compete(&callers[0], &callers[1]);
        self->record->passed_calls += !callers[0].is_wrong + !callers[1].is_wrong;
    }
    for (int i = 0; i < 2; i++) {
        if (callers[i].is_wrong) {
            self->record->finding = callers[i].problem.finding;
            self->record->finding.cause = CAUSE_RACE;
            describe_run(&self->record->finding.input, &callers[i].run, true);
        }
        scope_end(&callers[i].problem.scope);
    }
}
