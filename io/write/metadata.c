#include "write/metadata.h"

#include <errno.h>
#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { ATTRIBUTE_LIMIT = 65536 }; /* Linux's, for a value and for the list of names */

/* Too much for a small stack. */
typedef struct {
    char names[ATTRIBUTE_LIMIT], wanted[ATTRIBUTE_LIMIT], found[ATTRIBUTE_LIMIT];
} buffers;

/* These vouch for the old contents, and a write would drop or renew them too. */
static bool belongs_to_contents(const char *name) {
    return strcmp(name, "security.capability") == 0 || strcmp(name, "security.ima") == 0 ||
           strcmp(name, "security.evm") == 0;
}

static bool copy_attribute(const char *path, const char *name, int fd, buffers *room) {
    ssize_t size = getxattr(path, name, room->wanted, sizeof room->wanted);
    if (size < 0) {
        return false;
    }
    /* A security label is often right already, where setting it would be forbidden. */
    return (fgetxattr(fd, name, room->found, sizeof room->found) == size &&
            memcmp(room->found, room->wanted, (size_t)size) == 0) ||
           fsetxattr(fd, name, room->wanted, (size_t)size, 0) == 0;
}

static bool copy_attributes(const char *path, int fd, buffers *room) {
    ssize_t size = listxattr(path, room->names, sizeof room->names);
    if (size < 0) {
        return errno == ENOTSUP;
    }
    /* The folder's default ACL gave the new file rights that the old one may not grant. */
    if (fremovexattr(fd, "system.posix_acl_access") != 0 && errno != ENODATA && errno != ENOTSUP) {
        return false;
    }
    for (const char *name = room->names; name < room->names + size; name += strlen(name) + 1) {
        if (!belongs_to_contents(name) && !copy_attribute(path, name, fd, room)) {
            return false;
        }
    }
    return true;
}

static bool copy_all(const char *path, const struct stat *old, int fd, buffers *room) {
    struct stat made;
    if (fstat(fd, &made) != 0) {
        return false;
    }
    /* File systems with one owner and one mode for all files refuse to set either. The mode comes
     * last, so that it never grants anything to the wrong group, or without the ACL. */
    bool same_owner = made.st_uid == old->st_uid && made.st_gid == old->st_gid;
    return (same_owner || fchown(fd, old->st_uid, old->st_gid) == 0) &&
           copy_attributes(path, fd, room) &&
           (fchmod(fd, old->st_mode & ~S_IFMT) == 0 ||
            (fstat(fd, &made) == 0 && made.st_mode == old->st_mode));
}

bool metadata_copy(const char *path, const struct stat *old, int fd) {
    buffers *room = malloc(sizeof *room);
    bool copied = room != NULL && copy_all(path, old, fd, room);
    free(room);
    return copied;
}

bool metadata_is_mount_point(const char *path) {
    char absolute[PATH_MAX];
    FILE *mounts = realpath(path, absolute) != NULL ? setmntent("/proc/self/mounts", "re") : NULL;
    if (mounts == NULL) {
        return false;
    }
    struct mntent entry;
    char line[3 * PATH_MAX];
    const struct mntent *mount = NULL;
    do {
        mount = getmntent_r(mounts, &entry, line, sizeof line);
    } while (mount != NULL && strcmp(mount->mnt_dir, absolute) != 0);
    endmntent(mounts);
    return mount != NULL;
}
