#include "read/zlib.h"

#include <dlfcn.h>

tenon_status zlib_open(zlib_library *out) {
    void *handle = out->handle = dlopen("libz.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (handle != NULL && (*(void **)&out->start = dlsym(handle, "inflateInit2_")) != NULL &&
        (*(void **)&out->inflate = dlsym(handle, "inflate")) != NULL &&
        (*(void **)&out->end = dlsym(handle, "inflateEnd")) != NULL &&
        (*(void **)&out->crc32 = dlsym(handle, "crc32")) != NULL) {
        return TENON_OK;
    }
    const char *cause = dlerror();
    return FAIL(TENON_DEVICE, "reading .npz needs zlib (Debian: apt-get install zlib1g): %s",
                cause != NULL ? cause : "out of memory");
}

void zlib_close(const zlib_library *library) {
    if (library->handle != NULL) {
        dlclose(library->handle);
    }
}
