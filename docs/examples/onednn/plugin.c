/* The entry point: registers the backend "onednn", and opens nothing. */
#include "onednn.h"

#include <string.h>

const tenon_host *host;

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    if (dtype.code != kDLFloat || dtype.bits != 32 || dtype.lanes != 1) {
        return NULL;
    }
    return strcmp(op, "matmul") == 0    ? matmul
           : strcmp(op, "linear") == 0  ? linear
           : strcmp(op, "softmax") == 0 ? softmax
                                        : NULL;
}

/* Only matmul and linear have a second input, which is the weights. */
static tenon_status repack(void *ctx, const tenon_kernel_args *args, uint64_t constants,
                           void **state) {
    (void)ctx;
    if (!(constants & 2)) {
        return TENON_UNSUPPORTED;
    }
    return (strcmp(args->op, "linear") == 0 ? repack_linear : repack_matmul)(args, state);
}

static tenon_status init(const tenon_host *services) {
    host = services;
    if (!TENON_HAS(host, failf)) {
        return host->fail(TENON_VERSION, "it needs a Tenon that has prepared calls");
    }
    const tenon_option_def option = {.struct_size = sizeof option,
                                     .name = "LIBRARY",
                                     .kind = TENON_OPTION_TEXT,
                                     .fallback = "libdnnl.so.2",
                                     .help = "the name or path of oneDNN"};
    const tenon_backend_def backend = {.struct_size = sizeof backend,
                                       .name = "onednn",
                                       .device_type = kDLCPU,
                                       .priority = TENON_PRIORITY_CHOSEN,
                                       .lookup = lookup,
                                       .start = library_open,
                                       .in_place = 1,
                                       .prepare = repack};
    tenon_status status = host->option(&option, &library_path);
    return status ? status : host->register_backend(&backend, NULL);
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def plugin = {.struct_size = sizeof plugin,
                                            .abi_major = TENON_ABI_MAJOR,
                                            .name = "onednn",
                                            .version = "1.0",
                                            .init = init};
    return &plugin;
}
