/* TENON_PIN and TENON_SPIN. */
#include "core/harness/doubles.h"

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
