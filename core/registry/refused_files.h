/* Files that were opened and then refused. They stay loaded, and dlopen answers a path that it has
 * seen with the library of that time. So a new file in such a place is opened by a longer spelling
 * of its path, with some detours through "/.". */
#ifndef CORE_REFUSED_FILES_H
#define CORE_REFUSED_FILES_H

#include "base/base.h"

#include <sys/stat.h>

/* The detours that lead dlopen to this file. Fails if no spelling does. */
tenon_status count_detours(const char *path, const struct stat *file, size_t *detours);
/* The absolute `path` with its detours, for the caller to free. NULL if there is no memory. */
char *spell_with_detours(const char *path, size_t detours);
/* False if there is no memory. */
bool remember_refused(const char *path, const struct stat *file, size_t detours);

#endif
