/* Stands in front of other plugins, and has an option. The allocator refuses blocks over a limit;
 * the backend logs the time of each matmul, whoever runs it. */
#include <stdio.h>
#include <string.h>
#include <tenon/plugin.h>
#include <time.h>

static const tenon_host *host;
static const tenon_allocator *inner_allocator;
static tenon_option_value limit;

static tenon_status allocate(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                             void *stream, void **out) {
    (void)ctx;
    if (bytes > (uint64_t)limit.number) {
        return host->failf(TENON_NO_MEMORY, "%zu bytes are over TENON_WATCH_LIMIT", bytes);
    }
    return host->allocate(inner_allocator, device, bytes, alignment, stream, out);
}

static void deallocate(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream) {
    (void)ctx;
    host->deallocate(inner_allocator, device, data, bytes, alignment, stream);
}

static double microseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static tenon_status timed_matmul(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    double start = microseconds();
    tenon_status status = host->pass_on(args, NULL, 0);
    char line[64];
    snprintf(line, sizeof line, "watch: matmul took %.0f us", microseconds() - start);
    host->log(TENON_LOG_INFO, line);
    return status;
}

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx, (void)dtype;
    return strcmp(op, "matmul") == 0 ? timed_matmul : NULL;
}

static tenon_status init(const tenon_host *services) {
    host = services;
    if (!TENON_HAS(host, failf)) {
        return host->fail(TENON_VERSION, "it needs a newer Tenon");
    }
    const tenon_option_def option = {.struct_size = sizeof option,
                                     .name = "LIMIT",
                                     .kind = TENON_OPTION_BYTES,
                                     .fallback = "1 GiB",
                                     .help = "the largest block"};
    const tenon_allocator_def allocator = {.struct_size = sizeof allocator,
                                           .name = "watch",
                                           .device_type = kDLCPU,
                                           .allocate = allocate,
                                           .deallocate = deallocate};
    const tenon_backend_def backend = {
        .struct_size = sizeof backend, .name = "watch", .device_type = kDLCPU, .lookup = lookup};

    /* If a step fails, the core takes back the earlier ones. */
    tenon_status status = host->option(&option, &limit);
    status = status ? status : host->find_allocator("system", &inner_allocator);
    status = status ? status : host->register_allocator(&allocator, NULL);
    return status ? status : host->register_backend(&backend, NULL);
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def plugin = {.struct_size = sizeof plugin,
                                            .abi_major = TENON_ABI_MAJOR,
                                            .name = "watch",
                                            .version = "1.0",
                                            .init = init};
    return &plugin;
}
