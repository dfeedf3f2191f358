/* Loading when the process is short of something, and plugins that behave oddly. */
#include "core/harness/doubles.h"

#include <elf.h>
#include <errno.h>
#include <limits.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static tenon_status succeed(const tenon_host *host) {
    (void)host;
    return TENON_OK;
}

static const tenon_plugin_def plain = PLUGIN("plain", succeed);

TEST(a_start_with_no_file_descriptor_left_is_tried_again_later) {
    SKIP_IF(is_instrumented(), "the descriptors are not Tenon's alone");
    const char *path = write_plugin("plain.so", &plain);
    const char *cause = strerror(EMFILE);
    struct rlimit usual;
    EXPECT_EQ(getrlimit(RLIMIT_NOFILE, &usual), 0);
    struct rlimit none = {0, usual.rlim_max};
    DLDevice device;
    int32_t count = 0;
    EXPECT_EQ(setrlimit(RLIMIT_NOFILE, &none), 0);
    ASSERT_FAILS(tenon_init(), TENON_NO_MEMORY, cause);
    ASSERT_FAILS(tenon_load_plugin(path), TENON_NO_MEMORY, cause);
    ASSERT_FAILS(tenon_parse_device("abacus", &device), TENON_NO_MEMORY, cause);
    ASSERT_FAILS(tenon_device_count(kDLCUDA, &count), TENON_NO_MEMORY, cause);
    ASSERT_FAILS(tenon_synchronize(TESTDEV(0)), TENON_NO_MEMORY, cause);
    REFUSED(TENON_NO_MEMORY, cause, tenon_find_op, "acme.op");
    REFUSED(TENON_NO_MEMORY, cause, tenon_find_backend, "cpu");
    EXPECT_EQ(setrlimit(RLIMIT_NOFILE, &usual), 0);
    EXPECT_VALUES(RESULT(tenon_neg, VECTOR(F32, 1)), -1);

    EXPECT_EQ(setrlimit(RLIMIT_NOFILE, &none), 0);
    ASSERT_FAILS(tenon_load_plugin(path), TENON_NO_MEMORY, cause);
    EXPECT_EQ(setrlimit(RLIMIT_NOFILE, &usual), 0);
    ASSERT_OK(tenon_load_plugin(path));
}

TEST(paths_that_are_too_long_or_lead_nowhere_are_skipped) {
    const char *endless = text_of("/%0*d", PATH_MAX, 0),
               *gone = text_of("%s/gone", scratch_folder());
    const char *path = write_plugin("tenon-plain.so", &plain);
    EXPECT(mkdir(gone, 0700) == 0 && chdir(gone) == 0 && rmdir(gone) == 0);
    setenv("TENON_PLUGIN_PATH", text_of("%s:relative:%s/", endless, scratch_folder()), 1);
    EXPECT_CONTAINS(inspected("skipped", "relative", "reason"), "gone");
    EXPECT_TEXT(inspected("plugins", "plain", "path"), path);
    ASSERT_FAILS(tenon_load_plugin(endless), TENON_INVALID, "too long");
    ASSERT_FAILS(tenon_load_plugin(""), TENON_INVALID, "empty");
    ASSERT_FAILS(tenon_load_plugin(text_of("%s/below", path)), TENON_INVALID, "directory");
    REFUSED(TENON_NOT_FOUND, "searched", tenon_find_op, "acme.op");
    REFUSED(TENON_NOT_FOUND, "searched", tenon_find_backend, "cpy");
}

TEST(each_wrong_field_of_an_elf_header_is_named) {
    const struct {
        size_t offset;
        const char *cause;
    } fields[] = {{EI_CLASS, "architecture"},
                  {EI_DATA, "architecture"},
                  {offsetof(Elf64_Ehdr, e_type), "-shared"},
                  {offsetof(Elf64_Ehdr, e_phentsize), "-shared"},
                  {offsetof(Elf64_Ehdr, e_phoff) + 7, "truncated"}};
    for (int i = 0; i < COUNT_OF(fields); i++) {
        size_t size = 0;
        char *bytes = read_file(TESTDEV_PATH, &size);
        bytes[fields[i].offset] ^= 0x43;
        ASSERT_FAILS(tenon_load_plugin(write_file("odd.so", bytes, size)), TENON_INVALID,
                     fields[i].cause);
        free(bytes);
    }
}

static tenon_status fail_in_silence(const tenon_host *host) {
    (void)host;
    return TENON_DEVICE;
}

TEST(an_init_that_gives_no_reason_is_not_blamed_for_an_older_error) {
    const tenon_plugin_def mute = PLUGIN("mute", fail_in_silence);
    tenon_fail(TENON_INVALID, "older");
    ASSERT_FAILS(tenon_load_plugin(write_plugin("mute.so", &mute)), TENON_DEVICE, "no reason");
}

static const char *own_path;

static tenon_status stumble(const tenon_host *host) {
    static spy_backend spy;
    tenon_backend_def def = spy_backend_def(&spy, "twin", 0);
    tenon_option_def option = {sizeof option, "low-case", TENON_OPTION_INT, "", NULL, NULL};
    tenon_option_value value;
    ASSERT_OK(host->register_backend(&def, NULL));
    ASSERT_FAILS(host->register_backend(&def, NULL), TENON_INVALID, "already");
    def.name = "cpu";
    ASSERT_FAILS(host->register_backend(&def, NULL), TENON_INVALID, "by the plugin cpu");
    def.name = text_of("%064d", 0);
    ASSERT_FAILS(host->register_backend(&def, NULL), TENON_INVALID, "63");
    ASSERT_OK(host->option(&option, &value));
    ASSERT_FAILS(host->option(&option, &value), TENON_INVALID, "TENON_CLUMSY_LOW_CASE");
    ASSERT_FAILS(host->option(&option, NULL), TENON_INVALID, "out");
    option.kind = -1;
    ASSERT_FAILS(host->option(&option, &value), TENON_INVALID, "kind");
    host->reject_option(NULL, "no name");
    host->reject_option("low-case", NULL);
    host->log(0, "no such level");
    host->log(TENON_LOG_ERROR, NULL);
    EXPECT(!host->find_kernel(NULL, "add", F32, (void **)&value.text));
    EXPECT(!host->find_kernel(backend_named("cpu"), NULL, F32, (void **)&value.text));
    EXPECT(!host->find_kernel(backend_named("cpu"), "add", F32, NULL));
    ASSERT_FAILS(tenon_load_plugin(own_path), TENON_INVALID, "in the middle");
    return TENON_OK;
}

TEST(a_plugin_survives_its_own_refused_requests) {
    const tenon_plugin_def clumsy = PLUGIN("clumsy", stumble);
    ASSERT_OK(tenon_load_plugin(own_path = write_plugin("clumsy.so", &clumsy)));
    ASSERT_OK(tenon_init());
    EXPECT_TEXT(inspected("backends", "twin", "plugin"), "clumsy");
}

static void *take_the_name(void *unused) {
    add_backend("contested", 0, NULL);
    return unused;
}

static tenon_status lose_the_race(const tenon_host *host) {
    static spy_backend spy;
    tenon_backend_def def = spy_backend_def(&spy, "contested", 0);
    ASSERT_OK(host->register_backend(&def, NULL));
    on_thread(take_the_name, NULL);
    return TENON_OK;
}

TEST(a_name_that_is_taken_during_init_fails_the_whole_plugin) {
    const tenon_plugin_def slow = PLUGIN("slow", lose_the_race);
    ASSERT_FAILS(tenon_load_plugin(write_plugin("slow.so", &slow)), TENON_INVALID, "contested");
    EXPECT(!inspected("plugins", "slow", "name"));
}

static tenon_status start_by_calling_tenon(void *ctx) {
    if (((spy_backend *)ctx)->starts++ == 0) {
        tenon_release(MAKE(tenon_empty, CPU, F32, SHAPE(1)));
    }
    return TENON_OK;
}

TEST(a_library_that_a_chosen_backend_opens_can_call_tenon) {
    static spy_backend spy;
    setenv("TENON_BACKEND", "vendor", 1);
    setenv("TENON_ALLOCATOR", "system,System", 1);
    setenv("TENON_DEVICE", "cpu", 1);
    tenon_backend_def def = spy_backend_def(&spy, "vendor", 0);
    def.start = start_by_calling_tenon;
    ASSERT_OK(tenon_register_backend(&def, NULL));
    ASSERT_OK(tenon_init());
    EXPECT_EQ(spy.starts, 1);
}

TEST(an_allocator_that_cannot_start_fails_each_allocation_until_it_can) {
    spy_allocator *spy = use_allocator();
    spy->cannot_start = true;
    REFUSED(TENON_DEVICE, "driver is absent", tenon_empty, CPU, F32, SHAPE(1));
    spy->cannot_start = false;
    RESULT(tenon_empty, CPU, F32, SHAPE(1));
}

TEST(the_error_lists_backends_that_cannot_start_or_lack_the_op) {
    setenv("TENON_BACKEND", "^cpu", 1);
    setenv("TENON_LOG", "trace", 1);
    start_capture();
    spy_backend *absent = add_backend("absent", 200, NULL), *broken = add_backend(NULL, 0, "abs");
    absent->cannot_start = true;
    broken->answer = TENON_DEVICE;
    ASSERT_OK(tenon_set_backend(kDLCPU, TENON_GLOBAL, broken->handle, NULL));
    for (int call = 0; call < 2; call++) {
        REFUSED(TENON_UNSUPPORTED, "absent cannot start", tenon_neg, VECTOR(F32, 1));
        EXPECT_CONTAINS(tenon_last_error(), "(unlisted) has no such kernel");
    }
    REFUSED(TENON_DEVICE, "the spy says no", tenon_abs, VECTOR(F32, 1));
    EXPECT_CONTAINS(end_capture(), "failed on (unlisted)");
    void *ctx = NULL;
    EXPECT_EQ(absent->starts, 1);
    EXPECT(!tenon_host_services()->find_kernel(absent->handle, "neg", F32, &ctx));
}
