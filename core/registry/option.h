/* The one table of environment variables: the core's, and those that plugins declare. */
#ifndef CORE_OPTION_H
#define CORE_OPTION_H

#include "registry/registry.h"

/* Its entry's name is the variable's. */
struct option {
    struct entry entry;
    tenon_option_value value;
    const char *fallback;
    const char *choices;
    const char *help;
    bool is_from_host;
    char error[400]; /* why the value makes the environment bad, or "" */
};

enum core_option {
    OPTION_PLUGIN_PATH,
    OPTION_BACKEND,
    OPTION_ALLOCATOR,
    OPTION_DEVICE,
    OPTION_THREADS,
    OPTION_STRICT,
    OPTION_LOG,
    OPTION_SKIP_PLUGINS,
    OPTION_PRECISION,
    OPTION_ROUTE,
    OPTION_MEMORY_LIMIT,
    OPTION_PROFILE,
    OPTION_PIN,
    OPTION_SPIN,
    OPTION_OPENMP_THREADS,
    CORE_OPTIONS,
};

/* Reads the core's variables, once. */
tenon_status options_read(void);
/* Valid after options_read(). */
const tenon_option_value *core_option(enum core_option which);
/* "host", "environment" or "default". */
const char *option_source(const struct option *option);
const char *core_option_source(enum core_option which);
const char *core_option_name(enum core_option which);
/* An entry that is not listed yet, with the host's value, or if that is NULL the environment's. */
struct option *core_option_new(enum core_option which, const char *given);
/* The thread count that TENON_THREADS gives, or else OMP_NUM_THREADS. 0 if neither gives one. */
int32_t chosen_thread_count(void);
/* Takes the next name of TENON_BACKEND, and says whether it had a '^'. */
bool next_backend_name(const char **rest, struct word *name, bool *excluded);

/* The host table's `option` and `reject_option`. */
tenon_status option_declare(const tenon_option_def *def, tenon_option_value *out);
void option_reject(const char *name, const char *reason);

#endif
