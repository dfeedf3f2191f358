/* The entry point of the cpu plugin. */
#include "common/fail.h"
#include "cpu/allocators/allocators.h"
#include "cpu/elementwise.h"
#include "cpu/libm.h"

#include <errno.h>
#include <stdio.h>

const tenon_host *cpu_host;

static tenon_kernel find_kernel(const char *op, DLDataType dtype) {
    tenon_kernel kernel = cpu_find_elementwise(op, dtype);
    return kernel ? kernel : cpu_active->find_kernel(op, dtype);
}

/* A lookup cannot report an error, and its answer is kept. So where libm did not open, the answer
 * is this kernel, which tries again at each call. */
static tenon_status kernel_without_libm(void *ctx, const tenon_kernel_args *args) {
    errno = 0;
    const char *reason = cpu_open_libm();
    if (reason) {
        return plugin_fail(cpu_host, errno == ENOMEM ? TENON_NO_MEMORY : TENON_DEVICE,
                           "%s: cannot open libm: %s", args->op, reason);
    }
    tenon_kernel kernel = find_kernel(args->op, args->inputs[args->input_count - 1]->dtype);
    return kernel ? kernel(ctx, args) : TENON_UNSUPPORTED;
}

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    tenon_kernel kernel = find_kernel(op, dtype);
    return kernel && cpu_needs_libm(op, dtype) && cpu_open_libm() ? kernel_without_libm : kernel;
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
    };
    cpu_host = host;
    tenon_status status = cpu_choose_isa();
    status = status == TENON_OK ? cpu_register_allocators(host) : status;
    if (status != TENON_OK) {
        return status;
    }
    cpu_prepare_libm();
    return host->register_backend(&backend, NULL);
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
