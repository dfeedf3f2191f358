/* A C++ plugin whose allocator and backend lean on statics that come into being late, or, with
 * -DIN_LIBRARY, that are another library's: this file again, with -DLIBRARY. A use of one that has
 * been destroyed aborts. */
#include <cstdlib>
#include <tenon/plugin.h>

void use_pool(size_t bytes);

#ifndef IN_LIBRARY
template <int> static void use_static() {
    static volatile bool is_destroyed;
    static struct Pool {
        ~Pool() {
            is_destroyed = true;
        }
    } pool;
    if (is_destroyed) {
        abort();
    }
}

void use_pool(size_t bytes) {
    bytes == 0 ? use_static<0>() : bytes < 1000 ? use_static<1>() : use_static<2>();
}
#endif

#ifndef LIBRARY
static tenon_status init(const tenon_host *host) {
    tenon_allocator_def allocator = {sizeof allocator, "late", kDLCPU, 500};
    allocator.allocate = [](void *, DLDevice, size_t bytes, size_t alignment, void *, void **out) {
        use_pool(bytes);
        return tenon_status{posix_memalign(out, alignment, bytes)};
    };
    allocator.deallocate = [](void *, DLDevice, void *data, size_t bytes, size_t, void *) {
        use_pool(bytes);
        free(data);
    };
    tenon_backend_def backend = {sizeof backend, "late", kDLCPU, 500};
    backend.lookup = [](void *, const char *, DLDataType) -> tenon_kernel {
        return [](void *, const tenon_kernel_args *) { return tenon_status{TENON_OK}; };
    };
    backend.prepare = [](void *, const tenon_kernel_args *, uint64_t, void **state) {
        use_pool(0);
        *state = state;
        return tenon_status{TENON_OK};
    };
    backend.unprepare = [](void *, void *) { use_pool(0); };
    return host->register_allocator(&allocator, nullptr) ||
           host->register_backend(&backend, nullptr);
}

const tenon_plugin_def *tenon_plugin() {
    static const tenon_plugin_def def = {sizeof def, TENON_ABI_MAJOR, "late", "1", init};
    return &def;
}
#endif
