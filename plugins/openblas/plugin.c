/* The openblas plugin: matmul and linear through OpenBLAS, when it is chosen. */
#include "openblas.h"

#include <string.h>

const tenon_host *openblas_host;

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    blas_type type = blas_type_of(dtype);
    if (strcmp(op, "linear") == 0) {
        return type == BLAS_FLOAT32 || type == BLAS_FLOAT64 ? openblas_linear : NULL;
    }
    return strcmp(op, "matmul") == 0 && type != BLAS_TYPES ? openblas_matmul : NULL;
}

static tenon_status start(void *ctx) {
    (void)ctx;
    const blas_library *library;
    tenon_status status = library_open(&library);
    return status == TENON_UNSUPPORTED ? TENON_OK : status; /* the kernel declines */
}

static void describe(void *ctx, char *text, size_t size) {
    (void)ctx;
    library_describe(text, size);
}

static tenon_status init(const tenon_host *host) {
    static const tenon_option_def option = {
        .struct_size = sizeof option,
        .name = "LIBRARY",
        .kind = TENON_OPTION_TEXT,
        .help = "the OpenBLAS to open, as a path or a library name; unset, the system's",
    };
    static const tenon_backend_def backend = {
        .struct_size = sizeof backend,
        .name = "openblas",
        .device_type = kDLCPU,
        .priority = TENON_PRIORITY_CHOSEN,
        .lookup = lookup,
        .start = start,
        .describe = describe,
    };
    openblas_host = host;
    tenon_option_value value;
    tenon_status status = host->option(&option, &value);
    if (status != TENON_OK) {
        return status;
    }
    if (!gate_guard_fork()) {
        return host->fail(TENON_NO_MEMORY, "no memory for a fork handler");
    }
    library_choose(value.is_set ? value.text : NULL);
    return host->register_backend(&backend, NULL);
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def plugin = {sizeof plugin, TENON_ABI_MAJOR, "openblas",
                                            PACKAGE_VERSION, init};
    return &plugin;
}
