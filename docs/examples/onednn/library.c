/* Opens oneDNN, and keeps it from disturbing the process: its OpenMP settings, and `fork`. */
#include "onednn.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

struct library dnnl;
tenon_option_value library_path;

static char failure[512]; /* empty if the library can be used */
static int (*get_threads)(void);
static void (*set_threads)(int);

/* A child must not inherit one of oneDNN's locks from a thread that it does not have. So calls
 * share this gate, and `fork` takes it alone. */
static pthread_rwlock_t gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static void before_fork(void) {
    pthread_rwlock_wrlock(&gate);
}

static void in_parent(void) {
    pthread_rwlock_unlock(&gate);
}

static void in_child(void) {
    gate = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

/* OpenMP's count belongs to the calling thread, so no other sees the change. */
int library_enter(void) {
    pthread_rwlock_rdlock(&gate);
    int host_threads = get_threads();
    set_threads(1);
    return host_threads;
}

void library_leave(int host_threads) {
    set_threads(host_threads);
    pthread_rwlock_unlock(&gate);
}

tenon_status library_status(dnnl_status_t status, const char *action) {
    if (status == dnnl_success) {
        return TENON_OK;
    }
    return host->failf(status == dnnl_out_of_memory ? TENON_NO_MEMORY : TENON_DEVICE,
                       "oneDNN cannot %s: %s", action, dnnl.status2str(status));
}

static void *find(void *handle, const char *name) {
    void *symbol = dlsym(handle, name);
    if (!symbol) {
        snprintf(failure, sizeof failure, "%s has no %s", library_path.text, name);
    }
    return symbol;
}

/* As the dynamic linker does for oneDNN, this prefers an OpenMP that the host has brought. */
static void *find_in_openmp(void *handle, const char *name) {
    void *symbol = dlsym(RTLD_DEFAULT, name);
    return symbol ? symbol : find(handle, name);
}

static bool bind_functions(void) {
    void *handle = dlopen(library_path.text, RTLD_NOW | RTLD_LOCAL);
    if (!handle) {
        snprintf(failure, sizeof failure,
                 "%s; install oneDNN 2 (Debian: libdnnl2), or set TENON_ONEDNN_LIBRARY", dlerror());
        return false;
    }
    __typeof__(dnnl_version) *version = find(handle, "dnnl_version");
    if (version && version()->major != DNNL_VERSION_MAJOR) {
        snprintf(failure, sizeof failure, "%s is oneDNN %d.%d, and this plugin needs version 2",
                 library_path.text, version()->major, version()->minor);
        return false;
    }
#define BIND(name) dnnl.name = find(handle, "dnnl_" #name);
    ONEDNN_FUNCTIONS(BIND)
    get_threads = find_in_openmp(handle, "omp_get_max_threads");
    set_threads = find_in_openmp(handle, "omp_set_num_threads");
    return !*failure;
}

/* The attributes make scratch the caller's, and keep oneDNN from rounding operands, whatever its
 * own variables allow. */
static void make_engine(void) {
    if (dnnl.engine_create(&dnnl.engine, dnnl_cpu, 0) ||
        dnnl.primitive_attr_create(&dnnl.attributes) ||
        dnnl.primitive_attr_set_scratchpad_mode(dnnl.attributes, dnnl_scratchpad_mode_user) ||
        dnnl.primitive_attr_set_fpmath_mode(dnnl.attributes, dnnl_fpmath_mode_strict)) {
        snprintf(failure, sizeof failure, "oneDNN cannot make an engine for the CPU");
    }
}

static void open_once(void) {
    if (pthread_atfork(before_fork, in_parent, in_child) != 0) {
        snprintf(failure, sizeof failure, "there is no memory for a handler of fork");
        return;
    }
    pthread_rwlock_rdlock(&gate);
    if (bind_functions()) {
        make_engine();
    }
    pthread_rwlock_unlock(&gate);
}

tenon_status library_open(void *ctx) {
    (void)ctx;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_once);
    return *failure ? host->fail(TENON_DEVICE, failure) : TENON_OK;
}
