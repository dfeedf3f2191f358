/* What happens once in a process: start-up, loading, registering, and starting threads. */
#include "faults.h"

static const char *extra_path;
static spy_allocator allocator;
static spy_backend backend = {.op = "acme.op"};

static tenon_status register_op(const tenon_host *host, const char *name) {
    const tenon_attr_def attr = {"scale", TENON_ATTR_FLOAT, 0, "by how much"};
    const tenon_op_def def = {.struct_size = sizeof def,
                              .name = name,
                              .help = "an op",
                              .min_inputs = 1,
                              .max_inputs = 1,
                              .output_count = 1,
                              .attr_count = 1,
                              .attrs = &attr,
                              WITH_DEFAULTS({"scale", TENON_ATTR_FLOAT, {.real = 1}})};
    return host->register_op(&def, NULL);
}

/* Like many a real plugin, it looks at no status but the last. */
static tenon_status careless_init(const tenon_host *host) {
    tenon_allocator_def allocator_def = spy_allocator_def(&allocator, "extra", 0);
    tenon_backend_def backend_def = spy_backend_def(&backend, "extra", 1);
    tenon_option_def option = {sizeof option, "KNOB", TENON_OPTION_TEXT, "low", NULL, "a knob"};
    tenon_option_value value;
    host->option(&option, &value);
    host->register_allocator(&allocator_def, NULL);
    register_op(host, "acme.op");
    return host->register_backend(&backend_def, NULL);
}

void prepare_plugins(void) {
    static const tenon_plugin_def extra = PLUGIN("extra", careless_init);
    extra_path = write_plugin("extra.so", &extra);
    write_file("tenon-broken.so", "text", 4);
    setenv("TENON_PLUGIN_PATH", text_of("%s:%s", scratch_folder(), TESTDEV_PATH), 1);
    setenv("TENON_BACKEND", "cpu,testdev", 1);
    setenv("TENON_ALLOCATOR", "system", 1);
    setenv("TENON_EXTRA_KNOB", "high", 1);
    setenv("TENON_TESTDEV_DELAY", "1000", 1);
    setenv("TENON_THREADS", "3", 1);
}

static tenon_status start_up(int variant) {
    (void)variant;
    DLDevice device;
    const tenon_allocator *found = NULL;
    STEP(tenon_init());
    STEP(tenon_default_device(&device));
    STEP(tenon_load_plugin(extra_path));
    STEP_TO(found, NULL, tenon_find_allocator, "extra");
    return tenon_init();
}

static int framework_allocate(DLTensor *prototype, DLManagedTensorVersioned **out, void *error_ctx,
                              void (*set_error)(void *, const char *, const char *)) {
    (void)prototype, (void)out;
    set_error(error_ctx, "MemoryError", "never used");
    return -1;
}

/* A name can be registered only once, so the second run goes on from where the first stopped. */
static tenon_status registering(int variant) {
    (void)variant;
    static int done;
    const tenon_allocator *made = NULL;
    const tenon_backend *other = NULL;
    tenon_allocator_def allocator_def = spy_allocator_def(&allocator, "own", 0);
    tenon_backend_def backend_def = spy_backend_def(&backend, "own", 1);
    if (done == 0) {
        STEP_TO(made, NULL, tenon_register_allocator, &allocator_def);
        done++;
    }
    if (done == 1) {
        STEP_TO(other, NULL, tenon_register_backend, &backend_def);
        done++;
    }
    if (done == 2) {
        STEP(register_op(tenon_host_services(), "own.op"));
        done++;
    }
    STEP_TO(made, NULL, tenon_allocator_from_dlpack, kDLCPU, framework_allocate);
    return TENON_OK;
}

static void ignore_line(void *ctx, tenon_log_level level, const char *message) {
    (void)ctx, (void)level, (void)message;
}

static tenon_status controls(int variant) {
    (void)variant;
    static const tenon_plugin_def linked = PLUGIN("extra", careless_init);
    STEP(tenon_set_option("TENON_EXTRA_KNOB", "middle"));
    STEP(tenon_set_option("TENON_STRICT", "1"));
    STEP(tenon_set_logger(ignore_line, watched_hold()));
    tenon_status status = tenon_register_plugin(&linked);
    ASSERT_OK(tenon_set_logger(NULL, BORROW));
    STEP(status);
    return tenon_ignore_environment();
}

static tenon_status operators_options(int variant) {
    (void)variant;
    STEP(tenon_set_option("TENON_ROUTE", "exp=cpu"));
    STEP(tenon_set_option("TENON_PROFILE", BUILD_DIR "/unwritten.json"));
    STEP(tenon_init());
    STEP(tenon_set_option("TENON_PROFILE", "0"));
    return tenon_init();
}

static tenon_status scopes(int variant) {
    (void)variant;
    tenon_tensor_scope *scope = tenon_scope_begin();
    tenon_tensor *one = TENON_MAKE(scope, tenon_scalar, F32, 1), *sum = one;
    for (int i = 0; i < 33; i++) { /* past the room that a scope starts with */
        sum = TENON_MAKE(scope, tenon_add, sum, one);
    }
    TENSOR_STEP(sum, tenon_scope_end, scope, sum);
    EXPECT(value_at(sum, 0) == 34);
    return TENON_OK;
}

/* Starts the pool's workers, the device's queue and the thread that releases holds. */
static tenon_status starting_threads(int variant) {
    (void)variant;
    enum { COUNT = 1 << 19 };
    static float value = 2;
    DLTensor view = {&value, CPU, 0, F32, NULL, NULL, 0};
    tenon_tensor *x, *y;
    TENSOR_STEP(x, tenon_wrap, &view, 0, BORROW);
    TENSOR_STEP(y, tenon_fill, x, CPU, SHAPE(COUNT));
    STEP(tenon_mul_into(y, y, y));
    EXPECT(value_at(y, 0) == 4 && value_at(y, COUNT - 1) == 4);
    static atomic_int releases;
    releases = 0;
    tenon_status status =
        tenon_from_host(&view, counted_hold(&releases), TENON_COPY_ASYNC, TESTDEV(0), &y);
    tenon_release(y);
    AWAIT(releases == 1);
    STEP(status);
    return tenon_synchronize(TESTDEV(0));
}

const scenario lasting_scenarios[] = {
    {"start_up", start_up, 1}, {"registering", registering, 1},
    {"controls", controls, 1}, {"operators_options", operators_options, 1},
    {"scopes", scopes, 1},     {"starting_threads", starting_threads, 1},
};
const int lasting_scenario_count = COUNT_OF(lasting_scenarios);
