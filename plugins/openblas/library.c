/* Finding OpenBLAS and its routines. No lock is held meanwhile: threads that race here each open
 * the library, and the first to finish publishes its outcome. */
#include "openblas.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define TIMEOUT_VARIABLE "OPENBLAS_THREAD_TIMEOUT"

/* What openblas_get_parallel() returns. */
enum { PARALLEL_PTHREADS = 1, PARALLEL_OPENMP = 2 };

typedef struct {
    blas_library library;
    char error[1024]; /* empty if the library can be used */
} outcome;

/* Builds with 64-bit integers, and those inside Python wheels, rename their symbols. */
typedef struct {
    void *handle;
    const char *prefix;
    const char *suffix;
    char missing[64];
} symbols;

static const char *chosen_path;
static _Atomic(outcome *) published;

void library_choose(const char *path) {
    chosen_path = path;
}

/* After a call OpenBLAS's threads spin for 2^28 cycles, on the cores that Tenon's next op needs.
 * Only a variable that is read at load shortens that, here to 2^18. setenv() could free memory
 * under another thread's getenv(), so a longer copy stands in for the environment during the load.
 * Such a thread may still be reading the copy afterwards, which is why it is never freed. */
static char **environment_with_timeout(char **original) {
    static char setting[] = TIMEOUT_VARIABLE "=18";
    static _Atomic(char **) kept;
    size_t count = 0;
    for (; original && original[count]; count++) {
        if (strncmp(original[count], TIMEOUT_VARIABLE "=", sizeof TIMEOUT_VARIABLE) == 0) {
            return NULL;
        }
    }
    char **copy = calloc(count + 2, sizeof *copy);
    if (!copy) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        copy[i] = original[i];
    }
    copy[count] = setting;
    char **none = NULL;
    if (!atomic_compare_exchange_strong(&kept, &none, copy)) {
        free(copy);
        return NULL;
    }
    return copy;
}

static void *open_file(outcome *result) {
    static const char *const names[] = {"libopenblas.so.0", "libopenblas.so", "libopenblas64.so.0",
                                        "libopenblas64_.so.0"};
    for (size_t i = 0; i < (chosen_path ? 1 : COUNT_OF(names)); i++) {
        void *handle = dlopen(chosen_path ? chosen_path : names[i], RTLD_LAZY | RTLD_LOCAL);
        if (handle) {
            result->error[0] = '\0';
            return handle;
        }
        const char *cause = dlerror();
        if (i == 0) {
            snprintf(result->error, sizeof result->error,
                     "%scannot open OpenBLAS (%.700s); install it (Debian, Ubuntu: apt-get install "
                     "libopenblas0; Fedora: dnf install openblas), or set TENON_OPENBLAS_LIBRARY "
                     "to its path",
                     chosen_path ? "TENON_OPENBLAS_LIBRARY: " : "", cause);
        }
    }
    return NULL;
}

static void *open_with_short_timeout(outcome *result) {
    char **original = __atomic_load_n(&environ, __ATOMIC_ACQUIRE);
    char **copy = environment_with_timeout(original);
    bool swapped = copy && __atomic_compare_exchange_n(&environ, &original, copy, false,
                                                       __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    void *handle = open_file(result);
    if (swapped && !__atomic_compare_exchange_n(&environ, &copy, original, false, __ATOMIC_ACQ_REL,
                                                __ATOMIC_ACQUIRE)) {
        /* Someone added a variable meanwhile, to a list that includes ours. */
        unsetenv(TIMEOUT_VARIABLE);
    }
    return handle;
}

/* Searches the library's own handle, so another BLAS in the process is never picked. */
static blas_routine find(symbols *from, const char *name) {
    char full[sizeof from->missing];
    snprintf(full, sizeof full, "%s%s%s", from->prefix, name, from->suffix);
    blas_routine routine = (blas_routine)dlsym(from->handle, full);
    if (!routine) {
        memcpy(from->missing, full, sizeof full);
    }
    return routine;
}

/* Settles how the library spells its names, and returns its configuration, or NULL. */
static const char *find_configuration(symbols *from) {
    static const char *const spellings[][2] = {
        {"", ""}, {"", "64_"}, {"", "_64"}, {"scipy_", ""}, {"scipy_", "64_"}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        *from = (symbols){from->handle, spellings[i][0], spellings[i][1], ""};
        char *(*get_config)(void) = (char *(*)(void))find(from, "openblas_get_config");
        if (get_config) {
            return get_config();
        }
    }
    snprintf(from->missing, sizeof from->missing, "openblas_get_config");
    return NULL;
}

static void bind_routines(symbols *from, blas_library *library) {
    static const char *const names[BLAS_TYPES][3] = {
        {"cblas_sgemm", "cblas_sgemv", "cblas_sdot"},
        {"cblas_dgemm", "cblas_dgemv", "cblas_ddot"},
        {"cblas_cgemm", "cblas_cgemv", "cblas_cdotu_sub"},
        {"cblas_zgemm", "cblas_zgemv", "cblas_zdotu_sub"},
    };
    const char *configuration = find_configuration(from);
    if (!configuration) {
        return;
    }
    library->wide = strstr(configuration, "USE64BITINT") != NULL;
    snprintf(library->description, sizeof library->description, "%.200s; %d-bit integers",
             configuration, library->wide ? 64 : 32);
    for (int type = 0; type < BLAS_TYPES; type++) {
        library->gemm[type] = find(from, names[type][0]);
        library->gemv[type] = find(from, names[type][1]);
        library->dot[type] = find(from, names[type][2]);
    }
    library->get_threads = (int (*)(void))find(from, "openblas_get_num_threads");
    library->set_threads = (void (*)(int))find(from, "openblas_set_num_threads");
    int (*get_parallel)(void) = (int (*)(void))find(from, "openblas_get_parallel");
    int parallel = get_parallel ? get_parallel() : 0;
    /* A serial build may have no locks, and an OpenMP one frees buffers as its count changes. */
    library->reentrant = parallel == PARALLEL_PTHREADS;
    library->openmp = parallel == PARALLEL_OPENMP;
}

static void try_opening(outcome *result) {
    symbols from = {.handle = open_with_short_timeout(result)};
    if (!from.handle) {
        return;
    }
    bind_routines(&from, &result->library);
    if (from.missing[0]) {
        snprintf(result->error, sizeof result->error,
                 "%.700s has no symbol %s; set TENON_OPENBLAS_LIBRARY to an OpenBLAS that has the "
                 "CBLAS interface",
                 chosen_path ? chosen_path : "the system's OpenBLAS", from.missing);
    } else if (!gate_guard_fork()) {
        snprintf(result->error, sizeof result->error, "no memory to register a fork handler");
    }
}

tenon_status library_open(const blas_library **out) {
    outcome *first = atomic_load_explicit(&published, memory_order_acquire);
    if (!first) {
        outcome *mine = calloc(1, sizeof *mine);
        if (!mine) {
            return openblas_host->fail(TENON_NO_MEMORY, "no memory to open OpenBLAS");
        }
        try_opening(mine);
        if (atomic_compare_exchange_strong(&published, &first, mine)) {
            first = mine;
        } else {
            free(mine);
        }
    }
    *out = &first->library;
    return first->error[0] ? openblas_host->fail(TENON_DEVICE, first->error) : TENON_OK;
}

void library_describe(char *text, size_t size) {
    const outcome *first = atomic_load_explicit(&published, memory_order_acquire);
    if (first) {
        snprintf(text, size, "%s", first->error[0] ? first->error : first->library.description);
    } else {
        snprintf(text, size, "matmul; opens %s when chosen",
                 chosen_path ? chosen_path : "the system's OpenBLAS");
    }
}
