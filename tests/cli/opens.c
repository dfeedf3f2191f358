/* A plugin that opens a file wherever a plugin may, and keeps it, as vendors' libraries do. The
 * file is that of OPENS_REPORT, and receives each descriptor's number. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <tenon/plugin.h>

static void open_report(const char *place) {
    const char *path = getenv("OPENS_REPORT");
    int fd = path != NULL ? open(path, O_WRONLY | O_CREAT | O_APPEND, 0600) : -1;
    dprintf(fd, "%s %d\n", place, fd);
}

__attribute__((constructor)) static void construct(void) {
    open_report("constructor");
}

static tenon_status start(void *ctx) {
    (void)ctx;
    open_report("start");
    return TENON_OK;
}

static tenon_kernel look_up(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx, (void)op, (void)dtype;
    return NULL;
}

static tenon_status init(const tenon_host *host) {
    static const tenon_backend_def backend = {sizeof backend,    "opens",       kDLCPU, 1,
                                              .lookup = look_up, .start = start};
    open_report("init");
    return host->register_backend(&backend, NULL);
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def def = {sizeof def, TENON_ABI_MAJOR, "opens", "1", init};
    return &def;
}
