/* A plugin with no table of its own: it asks the test program that loaded it. */
#include "scripted.h"

#include <dlfcn.h>

/* Atomic, because ThreadSanitizer cannot see the dynamic linker's lock, which orders the thread
 * that loads this file before any other that opens it. */
static const char *_Atomic own_path;

__attribute__((constructor)) static void construct(void) {
    static const char anchor;
    Dl_info place;
    own_path = dladdr(&anchor, &place) ? place.dli_fname : "";
    __typeof__(scripted_constructor) *hook = NULL;
    *(void **)&hook = dlsym(RTLD_DEFAULT, "scripted_constructor");
    if (hook) {
        hook(own_path);
    }
}

const tenon_plugin_def *tenon_plugin(void) {
    __typeof__(scripted_table) *hook = NULL;
    *(void **)&hook = dlsym(RTLD_DEFAULT, "scripted_table");
    return hook ? hook(own_path) : NULL;
}
