/* Registering allocators, backends and devices with no plugin file, and finding them by name. */
#include "core/harness/doubles.h"

TEST(names_are_found_in_any_letter_case) {
    const tenon_allocator *allocator = add_allocator("Arena", 0)->handle;
    const tenon_backend *backend = add_backend("Fast", 0, NULL)->handle;
    EXPECT(allocator_named("aRENA") == allocator && backend_named("fAST") == backend);
    EXPECT_TEXT(tenon_allocator_name(allocator), "Arena");
    EXPECT_TEXT(tenon_backend_name(backend), "Fast");
    EXPECT_TEXT(tenon_allocator_name(NULL), "");
    EXPECT_TEXT(tenon_backend_name(NULL), "");
}

TEST(an_unknown_name_gets_a_suggestion_and_the_list) {
    add_backend("quick", 0, NULL);
    REFUSED(TENON_NOT_FOUND, "did you mean \"quick\"", tenon_find_backend, "qiuck");
    EXPECT_CONTAINS(tenon_last_error(), "cpu");
    REFUSED(TENON_NOT_FOUND, "did you mean \"guard\"", tenon_find_allocator, "gaurd");
    REFUSED(TENON_NOT_FOUND, "did you mean \"softmax\"", tenon_find_op, "sofmax");
    REFUSED(TENON_NOT_FOUND, "system", tenon_find_allocator, "nothing like it");
    EXPECT(!strstr(tenon_last_error(), "did you mean"));
    REFUSED(TENON_NOT_FOUND, "", tenon_find_op, text_of("%05000d", 0));
}

TEST(an_unlisted_entry_has_no_name_and_is_never_the_default) {
    EXPECT_TEXT(tenon_allocator_name(add_allocator(NULL, 500)->handle), "");
    EXPECT_TEXT(tenon_backend_name(add_backend(NULL, 500, NULL)->handle), "");
    REFUSED(TENON_NOT_FOUND, "", tenon_find_allocator, "");
    REFUSED(TENON_NOT_FOUND, "", tenon_find_backend, "");
    EXPECT(!inspected("allocators", "", "name") && !inspected("backends", "", "name"));
    EXPECT(tenon_get_allocator(kDLCPU) == allocator_named("cpu"));
    EXPECT(tenon_get_backend(kDLCPU) == backend_named("cpu"));
}

TEST(the_highest_priority_is_the_default_and_ties_go_by_name) {
    const struct {
        const char *name;
        int32_t priority;
        const char *winner;
    } steps[] = {{"low", 1, "cpu"}, {"m", 101, "m"}, {"z", 101, "m"}, {"a", 101, "a"}};
    for (int i = 0; i < COUNT_OF(steps); i++) {
        add_allocator(steps[i].name, steps[i].priority);
        add_backend(steps[i].name, steps[i].priority, NULL);
        EXPECT_TEXT(tenon_allocator_name(tenon_get_allocator(kDLCPU)), steps[i].winner);
        EXPECT_TEXT(tenon_backend_name(tenon_get_backend(kDLCPU)), steps[i].winner);
    }
}

TEST(what_a_host_registers_first_can_be_chosen_by_the_environment) {
    setenv("TENON_ALLOCATOR", "arena", 1);
    setenv("TENON_BACKEND", "fast", 1);
    spy_allocator *allocator = add_allocator("arena", 0);
    spy_backend *backend = add_backend("fast", 0, NULL);
    RESULT(tenon_neg, VECTOR(F32, 1));
    EXPECT(allocator->allocations == 1 && backend->calls == 1);
}

TEST(finding_by_name_starts_and_says_why_it_cannot) {
    spy_allocator *allocator = add_allocator("late", 0);
    spy_backend *backend = add_backend("late", 0, NULL);
    ASSERT_OK(tenon_init());
    EXPECT(allocator->starts == 0 && backend->starts == 0);
    allocator->cannot_start = backend->cannot_start = true;
    REFUSED(TENON_DEVICE, "driver is absent", tenon_find_allocator, "late");
    REFUSED(TENON_DEVICE, "library is absent", tenon_find_backend, "late");
    allocator->cannot_start = backend->cannot_start = false;
    EXPECT(allocator_named("late") == allocator->handle &&
           backend_named("late") == backend->handle);
}

TEST(a_wrong_allocator_table_is_refused) {
    static spy_allocator spy;
    ASSERT_OK(tenon_init());
    tenon_allocator_def defs[7];
    for (int i = 0; i < COUNT_OF(defs); i++) {
        defs[i] = spy_allocator_def(&spy, "wrong", 0);
    }
    defs[0].name = "CPU";
    defs[1].name = "a,b";
    defs[2].allocate = NULL;
    defs[3].deallocate = NULL;
    defs[4].struct_size = 0;
    defs[5].device_type = (DLDeviceType)0;
    defs[6].device_type = (DLDeviceType)5000;
    for (int i = 0; i < COUNT_OF(defs); i++) {
        REFUSED(TENON_INVALID, i < 5 ? "allocator" : "device type", tenon_register_allocator,
                &defs[i]);
    }
    EXPECT(!inspected("allocators", "wrong", "name"));
}

TEST(a_wrong_backend_table_is_refused) {
    static spy_backend spy;
    ASSERT_OK(tenon_init());
    tenon_backend_def defs[6];
    for (int i = 0; i < COUNT_OF(defs); i++) {
        defs[i] = spy_backend_def(&spy, "wrong", 0);
    }
    defs[0].name = "CPU";
    defs[1].name = "^a";
    defs[2].name = "";
    defs[3].lookup = NULL;
    defs[4].struct_size = sizeof(size_t);
    defs[5].device_type = (DLDeviceType)-3;
    for (int i = 0; i < COUNT_OF(defs); i++) {
        REFUSED(TENON_INVALID, i < 5 ? "backend" : "device type", tenon_register_backend, &defs[i]);
    }
    EXPECT(!inspected("backends", "wrong", "name"));
}

/* A block of exactly `size` bytes, so that a sanitizer sees any read past it. */
static void *resized_table(const void *table, size_t known, size_t size) {
    size_t *copy = malloc(size);
    EXPECT(copy != NULL);
    memset(copy, 0xff, size);
    memcpy(copy, table, size < known ? size : known);
    *copy = size;
    return copy;
}

TEST_EACH(tables_shorter_and_longer_than_the_cores_are_copied_and_work, 2) {
    static spy_allocator allocator;
    static spy_backend backend;
    char name[] = "sized";
    tenon_allocator_def allocator_def = spy_allocator_def(&allocator, name, 200);
    tenon_backend_def backend_def = spy_backend_def(&backend, name, 200);
    void *first = resized_table(&allocator_def, sizeof allocator_def,
                                _i ? 512 : offsetof(tenon_allocator_def, start));
    void *second = resized_table(&backend_def, sizeof backend_def,
                                 _i ? 512 : offsetof(tenon_backend_def, start));
    ASSERT_OK(tenon_register_allocator(first, NULL));
    ASSERT_OK(tenon_register_backend(second, NULL));
    free(first);
    free(second);
    name[0] = '?';

    tenon_trim(allocator_named("sized"));
    RESULT(tenon_neg, VECTOR(F32, 1));
    EXPECT(allocator.allocations == 1 && backend.calls == 1);
    EXPECT(allocator.trims == _i && (backend.starts > 0) == _i);
    EXPECT_TEXT(inspected("backends", "sized", "detail"), "");
}

static tenon_status refuse_stream(void *ctx, int32_t id, void **out) {
    (void)ctx, (void)id, (void)out;
    return TENON_DEVICE;
}

TEST(a_wrong_device_table_is_refused) {
    load_testdev();
    tenon_device_def defs[11];
    for (int i = 0; i < COUNT_OF(defs); i++) {
        defs[i] = abacus_def(kDLHexagon);
    }
    defs[0].name = NULL;
    defs[1].name = "a:1";
    defs[2].name = "TESTDEV";
    defs[3].device_type = kDLExtDev;
    defs[4].device_type = kDLCPU;
    defs[5].count = NULL;
    defs[6].copy = NULL;
    defs[7].synchronize = NULL;
    defs[8].struct_size = sizeof defs[8];
    defs[8].stream_create = refuse_stream;
    defs[10].device_type = kDLROCMHost;
    defs[9].device_type = (DLDeviceType)5000;
    for (int i = 0; i < COUNT_OF(defs); i++) {
        ASSERT_FAILS(tenon_host_services()->register_device(&defs[i]), TENON_INVALID, "device");
    }
}

static atomic_int winners;

static void *register_one_name(void *number) {
    static spy_backend spies[8];
    tenon_backend_def def = spy_backend_def(&spies[(intptr_t)number], "contested", 0);
    winners += tenon_register_backend(&def, NULL) == TENON_OK;
    EXPECT_TEXT(tenon_backend_name(backend_named("contested")), "contested");
    return NULL;
}

TEST(one_of_the_threads_that_register_a_name_gets_it) {
    on_threads(8, register_one_name);
    EXPECT_EQ(winners, 1);
}
