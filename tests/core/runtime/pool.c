/* The thread pool and scratch memory. */
#include "core/harness/doubles.h"
#include "core/harness/intercept.h"

#include <fenv.h>
#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

enum { MAX_TASKS = 3000, MAX_WORKERS = 8 };

typedef struct {
    int32_t threads;
    int runs[MAX_TASKS];
    int tasks_of_worker[MAX_WORKERS]; /* plain ints: ThreadSanitizer sees a shared number */
} tally;

static void count_task(void *ctx, int64_t index, int32_t worker) {
    tally *counts = ctx;
    EXPECT(worker >= 0 && worker < counts->threads);
    counts->runs[index]++;
    counts->tasks_of_worker[worker]++;
}

static void expect_each_index_once(int32_t threads, int64_t count) {
    tally counts = {.threads = threads};
    tenon_host_services()->parallel_for(threads, count, count_task, &counts);
    for (int i = 0; i < MAX_TASKS; i++) {
        EXPECT_EQ(counts.runs[i], i < count);
    }
}

TEST(every_index_runs_once) {
    const int64_t counts[] = {0, 1, 2, 3, 7, 64, MAX_TASKS, -1};
    for (int round = 0; round < 3 * MAX_WORKERS; round++) {
        for (int i = 0; i < COUNT_OF(counts); i++) {
            expect_each_index_once(1 + round * 3 % MAX_WORKERS, counts[i]);
        }
        if (round % 2) {
            tenon_host_services()->rest_pool();
        }
    }
}

TEST(no_thread_starts_for_small_work_or_a_count_of_one) {
    int64_t threads = heap_so_far().threads;
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 8, NULL));
    RESULT(tenon_neg, iota(F32, SHAPE(1000)));
    tenon_host_services()->rest_pool();
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 1, NULL));
    RESULT(tenon_neg, iota(F32, SHAPE(1 << 20)));
    EXPECT_EQ(heap_so_far().threads, threads);
}

enum { HELD_UP_TASKS = 16 };

/* The worker stays in its last task but one until all have begun, and the caller waits for that. */
static void hold_up(void *ctx, int64_t index, int32_t worker) {
    (void)index;
    atomic_int *begun = ctx;
    begun[worker]++;
    if (worker == 0) {
        AWAIT(begun[1] == HELD_UP_TASKS / 2 - 1);
    } else if (begun[1] == HELD_UP_TASKS / 2 - 1) {
        AWAIT(begun[0] + begun[1] == HELD_UP_TASKS);
    }
}

TEST(a_thread_that_is_held_up_near_its_end_is_helped) {
    atomic_int begun[2] = {0};
    tenon_host_services()->parallel_for(2, HELD_UP_TASKS, hold_up, begun);
    EXPECT_EQ(begun[0], HELD_UP_TASKS / 2 + 1);
}

static int rounding;

static void expect_rounding(void) {
    volatile float one = 1, tiny = 1e-30F;
    EXPECT_EQ(one + tiny > 1, rounding == FE_UPWARD);
    EXPECT_EQ(one - tiny < 1, rounding == FE_DOWNWARD);
}

TEST(workers_take_on_the_callers_rounding_mode) {
    SKIP_IF(under_valgrind(), "valgrind always rounds to the nearest");
    const int modes[] = {FE_UPWARD, FE_TONEAREST, FE_DOWNWARD, FE_TONEAREST};
    for (int i = 0; i < COUNT_OF(modes); i++) {
        fesetround(rounding = modes[i]);
        on_caller_and_worker(expect_rounding);
    }
}

TEST(a_threaded_op_equals_the_one_thread_result_in_another_rounding_mode) {
    enum { COUNT = 1 << 20 };
    tenon_tensor *x = iota(F32, SHAPE(COUNT)), *three = SCALAR(F32, 3);
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 4, NULL));
    RESULT(tenon_div, x, three);
    fesetround(FE_UPWARD);
    tenon_tensor *threaded = RESULT(tenon_div, x, three);
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 1, NULL));
    tenon_tensor *alone = RESULT(tenon_div, x, three);
    EXPECT_EQ(memcmp(address_at(threaded, 0), address_at(alone, 0), COUNT * sizeof(float)), 0);
}

static void *run_large_op(void *unused) {
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 4, NULL));
    tenon_tensor *x = RESULT(tenon_fill, SCALAR(I32, 3), CPU, SHAPE(1 << 19));
    ASSERT_OK(tenon_mul_into(x, x, x));
    EXPECT(value_at(x, 0) == 9 && value_at(x, (1 << 19) - 1) == 9);
    return unused;
}

static void run_eight_callers(void) {
    on_threads(4, run_large_op);
    expect_each_index_once(4, 100);
}

/* The pool stays busy until the eight have finished, so one that queued would never finish. */
TEST(callers_that_find_the_pool_busy_work_alone) {
    on_caller_and_worker(run_eight_callers);
}

static void do_nothing(void) {}

static int use_pool_in_child(void *unused) {
    on_caller_and_worker(do_nothing);
    run_large_op(unused);
    return 0;
}

static void *fork_and_use_pool(void *unused) {
    EXPECT_EQ(in_child(use_pool_in_child, NULL), 0);
    return unused;
}

static void fork_from_another_thread(void) {
    on_thread(fork_and_use_pool, NULL);
}

TEST_EACH(the_pool_works_in_a_child_forked_while_it_was_idle_or_busy, 2) {
    SKIP_IF(is_instrumented(), "a fork of threads can leave the tool's own locks held");
    run_large_op(NULL);
    on_caller_and_worker(_i ? fork_from_another_thread : do_nothing);
    fork_and_use_pool(NULL);
    on_caller_and_worker(do_nothing);
}

static int64_t processor_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* A worker that spun for ever would keep this test from ending. */
TEST(workers_go_to_sleep) {
    on_caller_and_worker(do_nothing);
    for (int64_t used = INT64_MAX; used > (is_instrumented() ? 5000000 : 1000000);) {
        int64_t before = processor_nanoseconds();
        usleep(50000);
        used = processor_nanoseconds() - before;
    }
}

static pthread_t caller;

static void expect_signals_only_on_the_caller(void) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    EXPECT_EQ(sigismember(&blocked, SIGTERM), !pthread_equal(pthread_self(), caller));
}

TEST(workers_leave_signals_to_the_hosts_threads) {
    caller = pthread_self();
    on_caller_and_worker(expect_signals_only_on_the_caller);
}

static cpu_set_t usable;

static void expect_only_the_caller_pinned(void) {
    cpu_set_t own;
    EXPECT_EQ(sched_getaffinity(0, sizeof own, &own), 0);
    EXPECT_EQ(CPU_COUNT(&own), pthread_equal(pthread_self(), caller) ? 1 : CPU_COUNT(&usable));
}

static void *start_pool_while_pinned(void *unused) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    EXPECT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    caller = pthread_self();
    on_caller_and_worker(expect_only_the_caller_pinned);
    return unused;
}

TEST(a_pinned_thread_that_starts_the_pool_does_not_pin_the_workers) {
    EXPECT_EQ(sched_getaffinity(0, sizeof usable, &usable), 0);
    SKIP_IF(CPU_COUNT(&usable) < 2, "it needs two CPUs");
    on_thread(start_pool_while_pinned, NULL);
}

static void use_scratch(void) {
    const tenon_host *host = tenon_host_services();
    char *blocks[12];
    for (size_t round = 0; round < 3; round++) {
        for (size_t i = 0; i < COUNT_OF(blocks); i++) {
            blocks[i] = host->acquire_scratch(((i + round * 5) % 12 * 1000) + 1);
            EXPECT(blocks[i] && (uintptr_t)blocks[i] % 64 == 0);
            memset(blocks[i], (int)i, ((i + round * 5) % 12 * 1000) + 1);
        }
        for (int i = 0; i < COUNT_OF(blocks); i++) {
            EXPECT_EQ(blocks[i][0], i);
            host->release_scratch(blocks[i]);
        }
    }
    host->release_scratch(NULL);
}

TEST(scratch_is_aligned_distinct_and_reused) {
    const tenon_host *host = tenon_host_services();
    on_caller_and_worker(use_scratch);
    host->release_scratch(host->acquire_scratch(50000));
    int64_t requests = heap_so_far().requests;
    host->release_scratch(host->acquire_scratch(50000));
    EXPECT_EQ(heap_so_far().requests, requests);
    EXPECT(!host->acquire_scratch(SIZE_MAX));
    EXPECT_CONTAINS(tenon_last_error(), "memory");
}

TEST(a_trim_frees_the_scratch_of_the_workers_too) {
    on_caller_and_worker(use_scratch);
    tenon_trim(NULL);
    int64_t live = heap_so_far().live;
    on_caller_and_worker(use_scratch);
    EXPECT_EQ(heap_so_far().live, live + 8); /* four blocks each */
    tenon_trim(NULL);
    EXPECT_EQ(heap_so_far().live, live);
}

static void trim_amid_scratch(void) {
    use_scratch();
    tenon_trim(NULL);
    use_scratch();
}

TEST(a_task_may_trim) {
    on_caller_and_worker(trim_amid_scratch);
}

TEST(a_huge_scratch_block_is_not_kept) {
    const tenon_host *host = tenon_host_services();
    host->release_scratch(host->acquire_scratch(1));
    int64_t live = heap_so_far().live;
    host->release_scratch(host->acquire_scratch((size_t)256 << 20));
    EXPECT(heap_so_far().live <= live);
}
