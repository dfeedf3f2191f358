/* What a file is, apart from its contents. */
#ifndef IO_METADATA_H
#define IO_METADATA_H

#include <stdbool.h>
#include <sys/stat.h>

/* Gives the new file `fd` the owner, group, mode, ACL and other extended attributes of the file at
 * `path`, whose status is `old`. False if any of them cannot be passed on. */
bool metadata_copy(const char *path, const struct stat *old, int fd);

/* Whether something is mounted at `path`, as a file that is shared with a container is. */
bool metadata_is_mount_point(const char *path);

#endif
