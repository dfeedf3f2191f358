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
    CORE_OPTIONS,
};

/* Reads the core's variables, once. */
tenon_status options_read(void);
/* Valid after options_read(). */
const tenon_option_value *core_option(enum core_option which);
/* Fails with the first bad value. */
tenon_status options_check(void);

/* The host table's `option` and `reject_option`. */
tenon_status option_declare(const tenon_option_def *def, tenon_option_value *out);
void option_reject(const char *name, const char *reason);

#endif
