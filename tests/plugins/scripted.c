/* A plugin with no table of its own: it asks the test program that loaded it. */
#include "scripted.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

/* ThreadSanitizer cannot see the dynamic linker's lock, which orders the thread that loads this
 * file before any other that opens it. Both touch this counter, which it can see. */
static atomic_int visits;

static const char *own_path(void) {
    static const char anchor;
    visits++;
    Dl_info place;
    return dladdr(&anchor, &place) ? place.dli_fname : "";
}

/* Like a plugin in C++, it has something to destroy at exit. */
static void destroy_statics(void) {
    visits++;
}

__attribute__((constructor)) static void construct(void) {
    visits++;
    atexit(destroy_statics);
    __typeof__(scripted_constructor) *hook = NULL;
    *(void **)&hook = dlsym(RTLD_DEFAULT, "scripted_constructor");
    if (hook) {
        hook(own_path());
    }
}

const tenon_plugin_def *tenon_plugin(void) {
    __typeof__(scripted_table) *hook = NULL;
    *(void **)&hook = dlsym(RTLD_DEFAULT, "scripted_table");
    return hook ? hook(own_path()) : NULL;
}
