/* Where workers run, and how long they spin. */
#include "core/harness/doubles.h"

#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Atomic long worker_id;

static void note_worker(void) {
    if (syscall(SYS_gettid) != getpid()) {
        worker_id = syscall(SYS_gettid);
    }
}

static int cpu_count_of(long thread) {
    cpu_set_t cpus;
    EXPECT_EQ(sched_getaffinity((pid_t)thread, sizeof cpus, &cpus), 0);
    return CPU_COUNT(&cpus);
}

TEST_EACH(a_pinned_worker_has_one_cpu_and_the_caller_keeps_its_own, 2) {
    int count = cpu_count_of(0);
    SKIP_IF(count < 2, "there is one CPU");
    setenv("TENON_PIN", _i ? "1" : "0", 1);
    ASSERT_OK(tenon_init());
    on_caller_and_worker(note_worker);
    EXPECT_EQ(cpu_count_of(worker_id), _i ? 1 : count);
    EXPECT_EQ(cpu_count_of(0), count);
}

static bool worker_sleeps(void) {
    char line[256] = "";
    FILE *file = fopen(text_of("/proc/self/task/%ld/stat", (long)worker_id), "r");
    EXPECT(file && fgets(line, sizeof line, file));
    fclose(file);
    return strstr(line, ") S ") != NULL;
}

TEST(a_worker_spins_for_as_long_as_it_is_told_to) {
    SKIP_IF(is_instrumented(), "threads may be put to sleep by the tool");
    setenv("TENON_SPIN", "10 s", 1);
    ASSERT_OK(tenon_init());
    on_caller_and_worker(note_worker);
    usleep(50000);
    EXPECT(!worker_sleeps());
    tenon_host_services()->rest_pool();
    AWAIT(worker_sleeps());
}

static clockid_t worker_clock;

static void note_workers_clock(void) {
    if (syscall(SYS_gettid) != getpid()) {
        EXPECT_EQ(pthread_getcpuclockid(pthread_self(), &worker_clock), 0);
    }
}

static int64_t workers_microseconds(void) {
    struct timespec used;
    EXPECT_EQ(clock_gettime(worker_clock, &used), 0);
    return used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

/* A spinning worker yields to others, so only an idle machine shows what it would take. */
TEST(a_worker_takes_under_a_twentieth_of_a_core_between_ops_that_are_milliseconds_apart) {
    enum { GAPS = 60, GAP_MICROSECONDS = 2000 };
    SKIP_IF(is_instrumented(), "the tool takes time of its own");
    int costly_gaps = 0;
    for (int gap = 0; gap < GAPS; gap++) {
        on_caller_and_worker(note_workers_clock);
        int64_t before = workers_microseconds();
        usleep(GAP_MICROSECONDS);
        costly_gaps += workers_microseconds() - before > GAP_MICROSECONDS / 20;
    }
    EXPECT(costly_gaps < GAPS / 2);
}
