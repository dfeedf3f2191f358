/* The entry point of the cpu plugin. */
#include "cpu/allocators/allocators.h"
#include "cpu/elementwise.h"

#include <stdio.h>

const tenon_host *cpu_host;

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    tenon_kernel kernel = cpu_find_elementwise(op, dtype);
    return kernel ? kernel : cpu_active->find_kernel(op, dtype);
}

static tenon_status prepare(void *ctx, const tenon_kernel_args *args, uint64_t constants,
                            void **state) {
    (void)ctx;
    cpu_preparer preparer = cpu_active->find_preparer(args->op);
    return preparer ? preparer(args, constants, state) : TENON_UNSUPPORTED;
}

static void describe(void *ctx, char *text, size_t size) {
    (void)ctx;
    snprintf(text, size, "%s", cpu_active->name);
}

static tenon_status init(const tenon_host *host) {
    static const tenon_backend_def backend = {
        .struct_size = sizeof backend,
        .name = "cpu",
        .device_type = kDLCPU,
        .priority = TENON_PRIORITY_BUILTIN,
        .lookup = lookup,
        .describe = describe,
        .in_place = 1,
        .prepare = prepare,
    };
    cpu_host = host;
    tenon_status status = cpu_choose_isa();
    status = status == TENON_OK ? cpu_register_allocators(host) : status;
    return status == TENON_OK ? host->register_backend(&backend, NULL) : status;
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def plugin = {
        .struct_size = sizeof plugin,
        .abi_major = TENON_ABI_MAJOR,
        .name = "cpu",
        .version = PACKAGE_VERSION,
        .init = init,
    };
    return &plugin;
}
