/* A first use that comes at a bad moment. */
#include "core/harness/doubles.h"

#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

TEST_EACH(a_start_that_is_short_of_addresses_is_tried_again_later, 8) {
    SKIP_IF(is_instrumented(), "the address space is not Tenon's alone");
    struct rlimit usual;
    EXPECT_EQ(getrlimit(RLIMIT_AS, &usual), 0);
    struct rlimit tight = {mapped_bytes() + ((size_t)_i << 15), usual.rlim_max};
    EXPECT_EQ(setrlimit(RLIMIT_AS, &tight), 0);
    tenon_status status = tenon_init();
    EXPECT_EQ(setrlimit(RLIMIT_AS, &usual), 0);
    EXPECT_EQ(status, TENON_NO_MEMORY);
    EXPECT_VALUES(RESULT(tenon_neg, VECTOR(F32, 1)), -1);
}

static tenon_status open_library(void *ctx) {
    (void)ctx;
    return dlopen(TESTDEV_PATH, RTLD_LAZY) ? TENON_OK : tenon_fail(TENON_DEVICE, dlerror());
}

TEST(a_backend_that_lacked_a_descriptor_to_start_is_not_passed_over) {
    SKIP_IF(is_instrumented(), "the descriptors are not Tenon's alone");
    static spy_backend spy;
    tenon_backend_def def = spy_backend_def(&spy, "vendor", 200);
    def.start = open_library;
    ASSERT_OK(tenon_register_backend(&def, NULL));
    ASSERT_OK(tenon_init());
    tenon_tensor *x = VECTOR(F32, 1);
    struct rlimit usual;
    EXPECT_EQ(getrlimit(RLIMIT_NOFILE, &usual), 0);
    EXPECT_EQ(setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max}), 0);
    REFUSED(TENON_NO_MEMORY, "cannot start", tenon_neg, x);
    EXPECT_EQ(setrlimit(RLIMIT_NOFILE, &usual), 0);
    RESULT(tenon_neg, x);
    EXPECT_EQ(spy.calls, 1);
}

static atomic_int stage;

static tenon_status start_slowly(void *ctx) {
    (void)ctx;
    stage = 1;
    usleep(50000);
    stage = 2;
    return TENON_OK;
}

static void *find_slow_backend(void *unused) {
    backend_named("slow");
    return unused;
}

static int read_stage(void *unused) {
    (void)unused;
    return stage != 2;
}

TEST(fork_waits_for_a_backend_that_is_starting) {
    static spy_backend spy;
    tenon_backend_def def = spy_backend_def(&spy, "slow", 0);
    def.start = start_slowly;
    ASSERT_OK(tenon_register_backend(&def, NULL));
    pthread_t thread = start_thread(find_slow_backend, NULL);
    AWAIT(stage > 0);
    EXPECT_EQ(in_child(read_stage, NULL), 0);
    pthread_join(thread, NULL);
}
