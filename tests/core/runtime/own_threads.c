/* Tenon's threads as guests in the host's process. */
#include "../../../core/base/spin.h"
#include "core/harness/doubles.h"
#include "core/harness/intercept.h"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static void do_nothing(void) {}

static _Thread_local bool is_caller;
static atomic_int ended, releases;

static void count_end(void *unused) {
    (void)unused;
    ended++;
}

static void watch_for_end(void) {
    const tenon_host *host = tenon_host_services();
    host->release_scratch(host->acquire_scratch(1000));
    ASSERT_OK(host->at_thread_exit(count_end, NULL));
}

TEST(an_idle_worker_retires_and_another_comes_when_needed) {
    on_caller_and_worker(watch_for_end);
    while (ended == 0) {
        tenon_trim(NULL);
        usleep(20000);
    }
    tenon_trim(NULL);
    int64_t threads = heap_so_far().threads;
    on_caller_and_worker(do_nothing);
    EXPECT_EQ(heap_so_far().threads, threads + 1);
}

static void fail_or_outlast_the_failure(void) {
    if (is_caller) {
        sleep(3);
    } else {
        tenon_fail(TENON_INVALID, "left by a worker");
    }
}

TEST(a_worker_does_not_retire_with_a_message_that_its_loop_has_yet_to_report) {
    is_caller = true;
    on_caller_and_worker(fail_or_outlast_the_failure);
    EXPECT_TEXT(tenon_last_error(), "left by a worker");
}

static void release_and_watch_for_end(void *unused) {
    (void)unused;
    watch_for_end();
    releases++;
}

static void leave_a_hold_to_the_release_thread(void) {
    const testdev_control *device = load_testdev();
    tenon_tensor *x = RESULT(tenon_copy_to, VECTOR(F32, 1, 2), TESTDEV(0));
    tenon_hold hold = {release_and_watch_for_end, NULL};
    tenon_tensor *lent = MAKE(tenon_wrap, tenon_dltensor(x), 0, hold);
    int before = releases;
    device->pause(true);
    RESULT(tenon_add, lent, x);
    tenon_release(lent);
    device->pause(false);
    AWAIT(releases > before);
}

TEST(the_idle_release_thread_retires_and_another_comes_when_needed) {
    leave_a_hold_to_the_release_thread();
    AWAIT(ended == 1);
    leave_a_hold_to_the_release_thread();
}

static int use_pool_and_end_thread(void *unused) {
    on_caller_and_worker(do_nothing);
    pthread_exit(unused);
}

TEST(a_process_ends_once_the_hosts_last_thread_has) {
    SKIP_IF(is_instrumented(), "the tool has threads of its own");
#ifndef __GLIBC__
    skip_test("musl 1.2.3 hangs by itself once a forked child's main thread ends before another");
#endif
    EXPECT_EQ(in_child(use_pool_and_end_thread, NULL), 0);
}

TEST(a_threaded_op_survives_a_sandbox_that_kills_for_changes_of_scheduling) {
    SKIP_IF(is_emulated(), "the tool makes the system calls");
    /* The kernel's numbers and layouts, whose headers not every C library comes with. */
    enum { FILTER_MODE = 2, LOAD = 0x20, SKIP_IF_EQUAL = 0x15, RETURN = 6, ALLOW = 0x7fff0000 };
    const uint32_t kill_process = 0x80000000;
    const struct {
        uint16_t code;
        uint8_t if_true, if_false;
        uint32_t operand;
    } rules[] = {
        {LOAD, 0, 0, 0}, /* the call's number */
        {SKIP_IF_EQUAL, 3, 0, SYS_sched_setaffinity},
        {SKIP_IF_EQUAL, 2, 0, SYS_sched_setscheduler},
        {SKIP_IF_EQUAL, 1, 0, SYS_setpriority},
        {RETURN, 0, 0, ALLOW},
        {RETURN, 0, 0, kill_process},
    };
    const struct {
        uint16_t count;
        const void *rules;
    } filter = {COUNT_OF(rules), rules};
    SKIP_IF(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, FILTER_MODE, &filter),
            "the kernel has no seccomp filters");
    on_caller_and_worker(do_nothing);
    leave_a_hold_to_the_release_thread();
}

static long policy_of(pid_t thread) {
    return syscall(SYS_sched_getscheduler, thread);
}

static bool set_policy(long policy) {
    return syscall(SYS_sched_setscheduler, 0, policy, &(struct sched_param){0}) == 0;
}

static void expect_the_main_threads_priority(void) {
    if (is_caller) {
        return;
    }
    EXPECT_EQ(policy_of(0), policy_of(getpid()));
    EXPECT_EQ(getpriority(PRIO_PROCESS, 0), getpriority(PRIO_PROCESS, (id_t)getpid()));
}

static void *start_pool_humbly(void *is_idle) {
    int nice_value = getpriority(PRIO_PROCESS, 0);
    SKIP_IF(setpriority(PRIO_PROCESS, 0, 19) || setpriority(PRIO_PROCESS, 0, nice_value),
            "only root may raise a thread's priority");
    EXPECT(is_idle ? set_policy(SCHED_IDLE) : setpriority(PRIO_PROCESS, 0, 19) == 0);
    is_caller = true;
    on_caller_and_worker(expect_the_main_threads_priority);
    return NULL;
}

TEST_EACH(a_thread_of_low_priority_that_starts_the_pool_does_not_pass_it_on, 2) {
    SKIP_IF(is_emulated(), "at the lowest priority the tool takes too long");
    on_thread(start_pool_humbly, _i ? &_i : NULL);
}

static void use_much_stack(void) {
    volatile char frame[900 << 10];
    for (size_t i = sizeof frame; i > 0; i -= 1024) {
        frame[i - 1] = 1;
    }
    EXPECT_EQ(frame[1023], 1);
}

TEST(a_task_has_most_of_a_mebibyte_of_stack) {
    on_caller_and_worker(use_much_stack);
}

static void skip_task(void *ctx, int64_t index, int32_t worker) {
    (void)ctx, (void)index, (void)worker;
}

TEST(workers_take_little_address_space) {
    SKIP_IF(is_instrumented(), "the tool maps memory for each thread");
    enum { WORKERS = 32 };
    size_t before = mapped_bytes();
    int64_t threads = heap_so_far().threads;
    tenon_host_services()->parallel_for(WORKERS + 1, WORKERS + 1, skip_task, NULL);
    EXPECT_EQ(heap_so_far().threads, threads + WORKERS);
    EXPECT(mapped_bytes() - before < (size_t)WORKERS * (2 << 20));
}

/* Takes a worker through `gaps` over and over. Returns the part of the last round that it spins. */
static double spinning_part(int64_t *credit, int32_t count, const double *gaps_in_microseconds) {
    double spinning = 0, all = 0;
    for (int round = 0; round < 20; round++) {
        spinning = all = 0;
        for (int32_t i = 0; i < count; i++) {
            int64_t gap = (int64_t)(gaps_in_microseconds[i] * 1000);
            int64_t spun = gap < spin_limit(*credit) ? gap : spin_limit(*credit);
            *credit = spin_credit_after(*credit, gap, spun);
            spinning += (double)spun;
            all += (double)gap;
        }
    }
    return spinning / all;
}

TEST(a_worker_stops_spinning_in_vain_and_starts_again_when_ops_follow_closely) {
    int64_t credit = FULL_SPIN_CREDIT_NS;
    EXPECT(spinning_part(&credit, DOUBLES(1000)) < 0.02);
    EXPECT(spinning_part(&credit, DOUBLES(2, 1000)) < 0.04);
    EXPECT(spinning_part(&credit, DOUBLES(250)) == 1);
}

TEST(a_few_pauses_between_close_ops_do_not_shorten_the_spin) {
    int64_t credit = 0;
    spinning_part(&credit, DOUBLES(5, 5, 5));
    for (int pause = 0; pause < 3; pause++) {
        credit = spin_credit_after(credit, 1000000000, spin_limit(credit) + 5000000);
        EXPECT_EQ(spin_limit(credit), LONGEST_SPIN_NS);
    }
}
