/* The test device's entry point, its options and its failures on demand. */
#include "testdev.h"

#include <stdatomic.h>
#include <stdio.h>

const tenon_host *host;
testdev_settings settings;

static _Atomic int64_t calls, failing_call, failure_count;
static atomic_bool failure_persists;

static void fail_call(int64_t number, bool persist) {
    failing_call = 0;
    calls = 0;
    failure_count = 0;
    failure_persists = persist;
    failing_call = number;
}

static int64_t failures(void) {
    return failure_count;
}

tenon_status enter_call(const char *name, int32_t id) {
    char message[96];
    int64_t chosen = failing_call;
    int64_t number = ++calls;
    if (chosen > 0 && (number == chosen || (number > chosen && failure_persists))) {
        failure_count++;
        snprintf(message, sizeof message, "testdev: %s failed on demand", name);
        return host->fail(TENON_DEVICE, message);
    }
    if (id < 0 || id >= settings.device_count) {
        snprintf(message, sizeof message, "testdev: %s: device %d is not there", name, id);
        return host->fail(TENON_DEVICE, message);
    }
    return TENON_OK;
}

static tenon_status count_devices(void *ctx, int32_t *out) {
    (void)ctx;
    tenon_status status = enter_call("count", 0);
    *out = status == TENON_OK ? settings.device_count : 0;
    return status;
}

static tenon_status describe_device(void *ctx, int32_t id, char *text, size_t size) {
    (void)ctx;
    snprintf(text, size, "test device %d", id);
    return enter_call("describe", id);
}

static testdev_census census(void) {
    testdev_census counts = count_queue();
    counts.blocks = count_blocks();
    return counts;
}

static tenon_status read_options(void) {
    enum { COUNT, QUEUE, DELAY, MEMORY, FAIL, OPTION_COUNT };
    const size_t size = sizeof(tenon_option_def);
    const tenon_option_def options[OPTION_COUNT] = {
        {size, "COUNT", TENON_OPTION_INT, "4", NULL, "how many devices there are"},
        {size, "QUEUE", TENON_OPTION_BOOL, "on", NULL, "whether work is queued on streams"},
        {size, "DELAY", TENON_OPTION_INT, "0", NULL, "microseconds that each job takes"},
        {size, "MEMORY", TENON_OPTION_BYTES, "4 GiB", NULL, "the most memory that can be live"},
        {size, "FAIL", TENON_OPTION_INT, "0", NULL, "the number of the device call that fails"},
    };
    tenon_option_value values[OPTION_COUNT];
    for (int i = 0; i < OPTION_COUNT; i++) {
        tenon_status status = host->option(&options[i], &values[i]);
        if (status != TENON_OK) {
            return status;
        }
    }
    if (values[COUNT].number < 0 || values[COUNT].number > MAX_DEVICES) {
        host->reject_option("COUNT", "there are at most 4 test devices");
        values[COUNT].number = MAX_DEVICES;
    }
    settings = (testdev_settings){(int32_t)values[COUNT].number, values[QUEUE].number != 0,
                                  values[DELAY].number, values[MEMORY].number};
    fail_call(values[FAIL].number, false);
    return TENON_OK;
}

static tenon_status init(const tenon_host *services) {
    host = services;
    tenon_status status = read_options();
    if (status == TENON_OK) {
        tenon_device_def device = {.struct_size = sizeof device,
                                   .name = "testdev",
                                   .device_type = kDLExtDev,
                                   .count = count_devices,
                                   .describe = describe_device,
                                   .copy = copy_bytes};
        add_queue_calls(&device);
        status = host->register_device(&device);
    }
    if (status == TENON_OK) {
        status = register_memory();
    }
    return status == TENON_OK ? register_kernels() : status;
}

const tenon_plugin_def *tenon_plugin(void) {
    static const testdev_control control = {
        .plugin = {sizeof(tenon_plugin_def), TENON_ABI_MAJOR, "testdev", "1.0", init},
        .pause = pause_queue,
        .pause_stream = pause_stream,
        .fail_call = fail_call,
        .failures = failures,
        .fail_job = fail_next_job,
        .census = census,
    };
    return &control.plugin;
}
