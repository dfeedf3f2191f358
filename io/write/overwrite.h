/* Giving a file new contents in place, in such a way that a failure can be undone. */
#ifndef IO_OVERWRITE_H
#define IO_OVERWRITE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int fd;      /* of the file, or -1 */
    char *bytes; /* the new contents, where each part that is written gives way to the old one */
    char *piece; /* holds a part of the old contents meanwhile */
    size_t size;
    size_t old_size;
    size_t exchanged;
    bool readable; /* else the old contents cannot be saved */
} overwrite;

/* Each returns false on failure, with errno set. */

/* Opens the file, and changes nothing yet. */
bool overwrite_open(overwrite *self, const char *path);

/* Writes the contents of the file `staged`, which is used up. What needs new space goes first, so a
 * full disk is met while the old contents are whole. */
bool overwrite_apply(overwrite *self, int staged);

/* After overwrite_apply(), whether or not it failed: puts the old contents back. */
bool overwrite_undo(const overwrite *self);

/* Cuts off what is left of the old contents, after which there is no way back. */
bool overwrite_finish(const overwrite *self);

void overwrite_close(overwrite *self);

#endif
