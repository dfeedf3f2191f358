/* A library that gives Tenon a callback, and is then closed by its host. */
#include "core/harness/doubles.h"

#include <dlfcn.h>

static void *code; /* in that library; it stands for any callback, and is never called */

#define POINT_AT_CODE(callback) memcpy(&(callback), &code, sizeof code)

static void give_allocator(void) {
    static spy_allocator spy;
    tenon_allocator_def def = spy_allocator_def(&spy, NULL, 0);
    POINT_AT_CODE(def.trim);
    ASSERT_OK(tenon_register_allocator(&def, NULL));
}

static void give_frameworks_allocator(void) {
    DLPackManagedTensorAllocator allocate;
    POINT_AT_CODE(allocate);
    ASSERT_OK(tenon_allocator_from_dlpack(kDLCPU, allocate, &(const tenon_allocator *){NULL}));
}

static void give_backend(void) {
    static spy_backend spy;
    tenon_backend_def def = spy_backend_def(&spy, "guest", 0);
    POINT_AT_CODE(def.lookup);
    ASSERT_OK(tenon_register_backend(&def, NULL));
}

static void give_driver(void) {
    tenon_device_def def = abacus_def(kDLExtDev);
    POINT_AT_CODE(def.synchronize);
    ASSERT_OK(tenon_host_services()->register_device(&def));
}

static void give_op(void) {
    tenon_op_def def = {sizeof def, "guest.op", .min_inputs = 1, .max_inputs = 1,
                        .output_count = 1};
    POINT_AT_CODE(def.decompose);
    ASSERT_OK(tenon_host_services()->register_op(&def, NULL));
}

static void give_farewell(void) {
    void (*callback)(void *ctx);
    POINT_AT_CODE(callback);
    ASSERT_OK(tenon_host_services()->at_thread_exit(callback, NULL));
}

static _Thread_local bool is_caller;

static void give_farewell_unless_caller(void) {
    if (!is_caller) {
        give_farewell();
    }
}

static void give_workers_farewell(void) {
    is_caller = true;
    on_caller_and_worker(give_farewell_unless_caller);
}

static void (*const gifts[])(void) = {
    give_allocator, give_frameworks_allocator, give_backend, give_driver, give_op,
    give_farewell,  give_workers_farewell};

TEST_EACH(code_that_tenon_may_still_call_stays_loaded, COUNT_OF(gifts)) {
    const char *path = write_plugin("extension.so", NULL);
    void *library = dlopen(path, RTLD_NOW);
    EXPECT(library != NULL);
    code = dlsym(library, "tenon_plugin");
    gifts[_i]();
    EXPECT_EQ(dlclose(library), 0);
    EXPECT(dlopen(path, RTLD_NOW | RTLD_NOLOAD) != NULL);
}

static void give_workers_farewell_in_constructor(const char *path) {
    code = dlsym(dlopen(path, RTLD_NOW | RTLD_NOLOAD), "tenon_plugin");
    give_workers_farewell();
}

static void do_nothing(void) {}

/* A worker that asked the dynamic linker would wait for the constructor, which waits for it. */
TEST(a_task_may_leave_a_farewell_while_its_caller_is_in_a_constructor) {
    on_caller_and_worker(do_nothing);
    on_plugin_constructor = give_workers_farewell_in_constructor;
    EXPECT(dlopen(write_plugin("extension.so", NULL), RTLD_NOW) != NULL);
    EXPECT(code != NULL);
}
