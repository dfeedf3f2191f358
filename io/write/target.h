/* Output files that appear whole or not at all.
 *
 * The data goes to a new file in the target's folder, which is renamed over the target at the end.
 * An input of the same name therefore stays intact while it is mapped. Where a new file cannot
 * take the old one's place with all its rights, the data waits in memory and is then written over
 * the old. Pipes, devices and open descriptors are written directly. */
#ifndef IO_TARGET_H
#define IO_TARGET_H

#include "write/overwrite.h"

#include <limits.h>
#include <tenon/io.h>

struct tenon_output {
    enum { OUTPUT_EMPTY, OUTPUT_WRITTEN, OUTPUT_SPENT } state;
    int fd;
    bool replaces;                 /* the target exists, and a new file takes its place */
    char target[PATH_MAX];         /* `path` with its links followed; "" if written directly */
    char temporary[PATH_MAX + 32]; /* the new file's name, or "" while it has none */
    overwrite in_place;            /* open if the target is to be written over */
    char path[];                   /* as the host gave it */
};

#endif
