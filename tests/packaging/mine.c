/* A third party's plugin, with one of each table. It is built outside the build tree, against the
 * installed headers or against the frozen ones of a release, so it uses nothing newer than the
 * first.
 *
 * Its `add` adds TENON_MINE_BIAS too, and its allocator prints, so that both can be seen at work.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tenon/plugin.h>

static const tenon_host *host;
static tenon_option_value bias;

static tenon_status allocate(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                             void *stream, void **out) {
    (void)device;
    (void)stream;
    fprintf(stderr, "%s: %zu bytes\n", (const char *)ctx, bytes);
    *out = aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
    return *out != NULL ? TENON_OK : host->fail(TENON_NO_MEMORY, "mine: out of memory");
}

static void deallocate(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream) {
    (void)ctx, (void)device, (void)bytes, (void)alignment, (void)stream;
    free(data);
}

static void add_one_element(void *ctx, int64_t index, int32_t worker) {
    const tenon_kernel_args *args = ctx;
    const float *a = args->inputs[0]->data;
    const float *b = args->inputs[1]->data;
    int64_t extra = bias.number;
    (void)worker;
    host->attr_int(args->attrs, "bias", &extra);
    ((float *)args->outputs[0]->data)[index] = a[index] + b[index] + (float)extra;
}

static tenon_status add(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    if (args->flat_count == 0 || args->flat_count > 4096) {
        return host->fail(TENON_UNSUPPORTED, "only small, compact operands");
    }
    host->parallel_for(args->threads, args->flat_count, add_one_element, (void *)args);
    return TENON_OK;
}

static tenon_kernel look_up(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    bool adds = strcmp(op, "add") == 0 || strcmp(op, "mine.add") == 0;
    return adds && dtype.code == kDLFloat && dtype.bits == 32 ? add : NULL;
}

static tenon_status count_devices(void *ctx, int32_t *out) {
    (void)ctx;
    *out = 1;
    return TENON_OK;
}

static tenon_status copy(void *ctx, tenon_span dst, tenon_span src, size_t bytes, void *stream) {
    (void)ctx, (void)stream;
    memcpy((char *)dst.data + dst.offset, (const char *)src.data + src.offset, bytes);
    return TENON_OK;
}

static tenon_status synchronize(void *ctx, int32_t id) {
    (void)ctx, (void)id;
    return TENON_OK;
}

static tenon_status init(const tenon_host *services) {
    static const tenon_option_def option = {
        .struct_size = sizeof option,
        .name = "BIAS",
        .kind = TENON_OPTION_INT,
        .fallback = "100",
        .help = "what \"add\" adds besides",
    };
    static const tenon_backend_def backend = {
        .struct_size = sizeof backend,
        .name = "mine",
        .device_type = kDLCPU,
        .priority = 1,
        .lookup = look_up,
    };
    static const tenon_attr_def attribute = {"bias", TENON_ATTR_INT, 0, "replaces the variable"};
    static const tenon_op_def op = {
        .struct_size = sizeof op,
        .name = "mine.add",
        .help = "a + b + bias",
        .min_inputs = 2,
        .max_inputs = 2,
        .output_count = 1,
        .attr_count = 1,
        .attrs = &attribute,
    };
    static const tenon_device_def device = {
        .struct_size = sizeof device,
        .name = "minedev",
        .device_type = kDLExtDev,
        .count = count_devices,
        .copy = copy,
        .synchronize = synchronize,
    };
    static const tenon_allocator_def allocators[] = {
        {sizeof allocators[0], "mine", kDLCPU, 0, "mine", .allocate = allocate,
         .deallocate = deallocate},
        {sizeof allocators[0], "minedev", kDLExtDev, 1, "minedev", .allocate = allocate,
         .deallocate = deallocate},
    };
    host = services;
    bool failed = host->option(&option, &bias) != TENON_OK ||
                  host->register_backend(&backend, NULL) != TENON_OK ||
                  host->register_op(&op, NULL) != TENON_OK ||
                  host->register_device(&device) != TENON_OK ||
                  host->register_allocator(&allocators[0], NULL) != TENON_OK ||
                  host->register_allocator(&allocators[1], NULL) != TENON_OK;
    return failed ? TENON_INVALID : TENON_OK;
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def def = {sizeof def, TENON_ABI_MAJOR, "mine", "1.2.3", init};
    return &def;
}
