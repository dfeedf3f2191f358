/* An allocator of host memory. Choose it with TENON_ALLOCATOR=PLUGIN_NAME. */
#include <stdlib.h>
#include <tenon/plugin.h>

static const tenon_host *host;

/* Both calls may come from several threads at once. `alignment` is a power of two. */
static tenon_status allocate(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                             void *stream, void **out) {
    (void)ctx, (void)device, (void)stream;
    /* aligned_alloc wants a multiple of the alignment. */
    *out = aligned_alloc(alignment, (bytes + alignment - 1) & ~(alignment - 1));
    return *out != NULL ? TENON_OK : host->fail(TENON_NO_MEMORY, "PLUGIN_NAME: out of memory");
}

/* It gets the size and alignment that `allocate` got, so a block needs no header. */
static void deallocate(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream) {
    (void)ctx, (void)device, (void)bytes, (void)alignment, (void)stream;
    free(data);
}

static tenon_status init(const tenon_host *services) {
    host = services;
    const tenon_allocator_def allocator = {
        .struct_size = sizeof allocator,
        .name = "PLUGIN_NAME",
        .device_type = kDLCPU,
        .priority = TENON_PRIORITY_CHOSEN, /* above TENON_PRIORITY_BUILTIN, it is the default */
        .allocate = allocate,
        .deallocate = deallocate,
    };
    return host->register_allocator(&allocator, NULL);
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
