/* A backend with one kernel. Choose it with TENON_BACKEND=PLUGIN_NAME; all that it lacks or
 * declines goes on to the next backend. */
#include <string.h>
#include <tenon/plugin.h>

static const tenon_host *host;

/* The core has checked dtypes and shapes. The output may be one of the inputs. */
static tenon_status add_float32(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    if (args->flat_count == 0) {
        /* Decline before writing anything. */
        return host->fail(TENON_UNSUPPORTED, "the operands are not compact");
    }
    const float *a = args->inputs[0]->data;
    const float *b = args->inputs[1]->data;
    float *sum = args->outputs[0]->data;
    for (int64_t i = 0; i < args->flat_count; i++) {
        sum[i] = a[i] + b[i];
    }
    return TENON_OK;
}

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    int is_float32 = dtype.code == kDLFloat && dtype.bits == 32 && dtype.lanes == 1;
    return is_float32 && strcmp(op, "add") == 0 ? add_float32 : NULL;
}

static tenon_status init(const tenon_host *services) {
    host = services;
    const tenon_backend_def backend = {
        .struct_size = sizeof backend,
        .name = "PLUGIN_NAME",
        .device_type = kDLCPU,
        .priority = TENON_PRIORITY_CHOSEN, /* above TENON_PRIORITY_BUILTIN, it is the default */
        .lookup = lookup,
    };
    return host->register_backend(&backend, NULL);
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def plugin = {
        .struct_size = sizeof plugin,
        .abi_major = TENON_ABI_MAJOR,
        .name = "PLUGIN_NAME",
        .version = "0.1.0",
        .init = init,
    };
    return &plugin;
}
