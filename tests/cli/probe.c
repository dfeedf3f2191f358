/* A plugin that shows what the command hands to it.
 *
 *     probe.attributes  prints its attributes; its two results are filled with 1 and with 2
 *     probe.mapping     prints the line of /proc/self/maps that holds its input
 *     probe.shrink      empties the file of its attribute, then reads its input
 *
 * Its backend also takes a small `add`, declines a large one, and fails at `sub`. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenon/plugin.h>
#include <unistd.h>

static const tenon_host *host;

static tenon_status infer_two(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                              const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)inputs, (void)input_count, (void)attrs;
    results[0] = (tenon_result){.dtype = {kDLUInt, 8, 1}, .ndim = 1, .shape = {1}};
    results[1] = (tenon_result){.dtype = {kDLUInt, 8, 1}, .ndim = 1, .shape = {2}};
    return TENON_OK;
}

static tenon_status print_attributes(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    int64_t count = 0;
    int64_t flag = -1;
    double scale = 0;
    int32_t size_count = 0;
    const int64_t *sizes = NULL;
    DLDataType dtype = {kDLBool, 8, 1};
    DLDevice device = {0, 0};
    const char *label = "";
    char name[TENON_NAME_SIZE];
    host->attr_int(args->attrs, "row_count", &count);
    host->attr_int(args->attrs, "flag", &flag);
    host->attr_float(args->attrs, "scale", &scale);
    host->attr_ints(args->attrs, "sizes", &size_count, &sizes);
    host->attr_dtype(args->attrs, "as", &dtype);
    host->attr_device(args->attrs, "on", &device);
    host->attr_text(args->attrs, "label", &label);
    fprintf(stderr, "%" PRId64 " %" PRId64 " %g %s %d:%d [%s]", count, flag, scale,
            host->dtype_name(dtype, name), (int)device.device_type, device.device_id, label);
    for (int32_t i = 0; i < size_count; i++) {
        fprintf(stderr, " %" PRId64, sizes[i]);
    }
    fputc('\n', stderr);
    memset(args->outputs[0]->data, 1, 1);
    memset(args->outputs[1]->data, 2, 2);
    return TENON_OK;
}

static tenon_status print_mapping(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    uintptr_t address = (uintptr_t)args->inputs[0]->data;
    char line[8192];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (maps != NULL && fgets(line, sizeof line, maps) != NULL) {
        char *dash = NULL;
        if (strtoull(line, &dash, 16) <= address && address < strtoull(dash + 1, NULL, 16)) {
            fputs(line, stderr);
        }
    }
    return maps != NULL && fclose(maps) == 0 ? TENON_OK : TENON_DEVICE;
}

static tenon_status shrink(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const char *path = "";
    host->attr_text(args->attrs, "label", &path);
    close(open(path, O_WRONLY | O_TRUNC));
    memcpy(args->outputs[0]->data, args->inputs[0]->data, 1);
    return TENON_OK;
}

static tenon_status add_if_small(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    if (args->flat_count > 4096) {
        return TENON_UNSUPPORTED;
    }
    /* Slow, so that its time cannot be taken for another backend's. */
    usleep(2000);
    return TENON_OK;
}

static tenon_status fail(void *ctx, const tenon_kernel_args *args) {
    (void)ctx, (void)args;
    return host->fail(TENON_DEVICE, "the probe broke");
}

static tenon_kernel look_up(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx, (void)dtype;
    return strcmp(op, "probe.attributes") == 0 ? print_attributes
           : strcmp(op, "probe.mapping") == 0  ? print_mapping
           : strcmp(op, "probe.shrink") == 0   ? shrink
           : strcmp(op, "add") == 0            ? add_if_small
           : strcmp(op, "sub") == 0            ? fail
                                               : NULL;
}

static tenon_status init(const tenon_host *services) {
    static const tenon_attr_def attrs[] = {
        {"label", TENON_ATTR_TEXT, 0, "any text"},
        {"row_count", TENON_ATTR_INT, 1, "how many rows"},
        {"flag", TENON_ATTR_BOOL, 0, "on or off"},
        {"scale", TENON_ATTR_FLOAT, 0, "a factor"},
        {"sizes", TENON_ATTR_INTS, 0, "a list"},
        {"as", TENON_ATTR_DTYPE, 0, "a dtype"},
        {"on", TENON_ATTR_DEVICE, 0, "a device"},
    };
    static const tenon_op_def ops[] = {
        {sizeof ops[0], "probe.attributes", "shows them", 1, 1, 2, 7, attrs, NULL, infer_two},
        {sizeof ops[0], "probe.mapping", "shows it", 1, 1, 1, 0, NULL, NULL, NULL},
        {sizeof ops[0], "probe.shrink", "empties a file", 1, 1, 1, 1, attrs, NULL, NULL},
    };
    static const tenon_backend_def backend = {sizeof backend, "probe", kDLCPU, 1,
                                              .lookup = look_up};
    host = services;
    tenon_status status = host->register_backend(&backend, NULL);
    for (size_t i = 0; status == TENON_OK && i < sizeof ops / sizeof ops[0]; i++) {
        status = host->register_op(&ops[i], NULL);
    }
    return status;
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def def = {sizeof def, TENON_ABI_MAJOR, "probe", "1", init};
    return &def;
}
