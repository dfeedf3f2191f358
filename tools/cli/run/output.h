/* Output files that appear whole or not at all.
 *
 * The data goes to a new file in the target's folder, which is renamed over the target at the end.
 * An input of the same name therefore stays intact while it is mapped. Where a new file cannot
 * take the old one's place with all its rights, the data waits in memory and is then written over
 * the old. Pipes, devices and open descriptors are written directly. */
#ifndef TENON_CLI_OUTPUT_H
#define TENON_CLI_OUTPUT_H

#include "run/overwrite.h"

#include <limits.h>
#include <stdbool.h>

/* As many as an op can have results. */
enum { OUTPUT_LIMIT = 8 };

typedef struct {
    const char *path; /* for messages */
    int fd;
    bool replaces;                 /* the target exists, and a new file takes its place */
    char target[PATH_MAX];         /* `path` with its links followed; "" if written directly */
    char temporary[PATH_MAX + 32]; /* the new file's name, or "" while it has none */
    overwrite in_place;            /* open if the target is to be written over */
} output_file;

/* Opens one more output; "-" is standard output. These two report their failure, and return an exit
 * status. */
int output_open(const char *path, const output_file **out);

/* Puts every open output in place. */
int output_commit_all(void);

/* Whether one output would overwrite the other. */
bool output_same_target(const output_file *a, const output_file *b);

/* Closes every output, and removes those that were not committed. */
void output_close_all(void);

#endif
