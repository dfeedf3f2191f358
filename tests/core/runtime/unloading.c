/* A library that gives Tenon a callback, and is then closed by its host or destroyed by exit(). */
#include "core/harness/doubles.h"

#include <dlfcn.h>
#include <unistd.h>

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

static int calls_of_plugin;
static tenon_tensor *early, *late;

static tenon_status give_block(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                               void *stream, void **out) {
    (void)ctx, (void)device, (void)bytes, (void)alignment, (void)stream;
    static _Alignas(64) char block[64];
    *out = block;
    return TENON_OK;
}

static void count_call(void *ctx) {
    (void)ctx;
    calls_of_plugin++;
}

static void take_block(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream) {
    (void)device, (void)data, (void)bytes, (void)alignment, (void)stream;
    count_call(ctx);
}

static tenon_status start_arena(void *ctx) {
    (void)ctx;
    return TENON_OK;
}

static tenon_status register_arena(const tenon_host *host) {
    static spy_backend spy;
    tenon_backend_def backend = spy_backend_def(&spy, "arena", 0);
    ASSERT_OK(host->register_backend(&backend, NULL));
    tenon_allocator_def def = {sizeof def,
                               "arena",
                               kDLCPU,
                               .allocate = give_block,
                               .deallocate = take_block,
                               .trim = count_call,
                               .start = start_arena};
    return host->register_allocator(&def, NULL);
}

static void release_before_the_plugins_end(void) {
    tenon_release(early);
}

static void release_after_the_plugins_end(void) {
    tenon_release(late);
    tenon_trim(NULL);
    if (calls_of_plugin != 1) {
        _exit(EXIT_FAILURE);
    }
}

/* The plugin's statics may be made by its `start`, after the host's global. */
static bool is_global_after_load;

static int exit_with_tensors(void *path) {
    if (is_global_after_load) {
        ASSERT_OK(tenon_load_plugin(path));
    }
    atexit(release_after_the_plugins_end);
    ASSERT_OK(tenon_load_plugin(path));
    ASSERT_OK(tenon_set_allocator(kDLCPU, TENON_THREAD, allocator_named("arena"), NULL));
    early = MAKE(tenon_empty, CPU, F32, SHAPE(10));
    late = MAKE(tenon_empty, CPU, F32, SHAPE(10));
    atexit(release_before_the_plugins_end);
    exit(EXIT_SUCCESS);
}

TEST_EACH(a_release_at_exit_calls_a_plugin_only_until_its_statics_are_destroyed, 2) {
    is_global_after_load = _i;
    static const tenon_plugin_def def = PLUGIN("arena", register_arena);
    EXPECT_EQ(in_child(exit_with_tensors, (void *)write_plugin("tenon-arena.so", &def)), 0);
}

static tenon_status make_handle(void *ctx, int32_t id, void **out) {
    (void)id;
    count_call(ctx);
    *out = &calls_of_plugin;
    return TENON_OK;
}

static tenon_status use_handle(void *ctx, int32_t id, void *handle) {
    return make_handle(ctx, id, &handle);
}

static tenon_status say_done(void *ctx, int32_t id, void *handle, int32_t *done) {
    *done = 1;
    return use_handle(ctx, id, handle);
}

static tenon_status await_event(void *ctx, int32_t id, void *stream, void *event) {
    (void)event;
    return use_handle(ctx, id, stream);
}

static tenon_status record_event(void *ctx, int32_t id, void *stream, void **out) {
    (void)stream;
    return make_handle(ctx, id, out);
}

static void free_event(void *ctx, int32_t id, void *event) {
    use_handle(ctx, id, event);
}

static tenon_status register_driver(const tenon_host *host) {
    tenon_device_def def = abacus_def(kDLHexagon);
    def.struct_size = sizeof def;
    def.stream_create = make_handle;
    def.stream_destroy = def.stream_synchronize = def.event_wait = use_handle;
    def.stream_query = def.event_query = say_done;
    def.stream_wait = await_event;
    def.event_record = record_event;
    def.event_free = free_event;
    static spy_backend spy;
    tenon_backend_def backend = spy_backend_def(&spy, "abacus", 1);
    backend.device_type = kDLHexagon;
    ASSERT_OK(host->register_backend(&backend, NULL));
    return host->register_device(&def);
}

static const DLDevice abacus = {kDLHexagon, 0};
static void *stream;
static tenon_event *event;

static void release_after_the_drivers_end(void) {
    int calls = calls_of_plugin;
    tenon_release(late);
    tenon_event_free(event);
    tenon_stream_destroy(abacus, stream);
    if (calls_of_plugin != calls) {
        _exit(EXIT_FAILURE);
    }
}

static int exit_with_queued_work(void *path) {
    static float values[2];
    static atomic_int releases;
    atexit(release_after_the_drivers_end);
    ASSERT_OK(tenon_load_plugin(path));
    ASSERT_OK(tenon_stream_create(abacus, &stream));
    ASSERT_OK(tenon_event_record(abacus, stream, &event));
    DLTensor view = {values, abacus, 0, F32, NULL, NULL, 0};
    early = MAKE(tenon_wrap, &view, 0, BORROW);
    view.data = &values[1];
    late = MAKE(tenon_wrap, &view, 0, counted_hold(&releases));
    ASSERT_OK(tenon_copy_into(early, late));
    exit(EXIT_SUCCESS);
}

TEST(a_release_at_exit_does_not_call_a_driver_whose_statics_are_destroyed) {
    static const tenon_plugin_def def = PLUGIN("abacus", register_driver);
    EXPECT_EQ(in_child(exit_with_queued_work, (void *)write_plugin("tenon-abacus.so", &def)), 0);
}
