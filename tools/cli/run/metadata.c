#include "run/metadata.h"

#include <errno.h>
#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { ATTRIBUTE_LIMIT = 65536 }; /* Linux's, for a value and for the list of names */

/* These vouch for the old contents, and a write would drop or renew them too. */
static bool belongs_to_contents(const char *name) {
    return strcmp(name, "security.capability") == 0 || strcmp(name, "security.ima") == 0 ||
           strcmp(name, "security.evm") == 0;
}

static bool copy_attribute(const char *path, const char *name, int fd) {
    static char wanted[ATTRIBUTE_LIMIT];
    static char found[ATTRIBUTE_LIMIT];
    ssize_t size = getxattr(path, name, wanted, sizeof wanted);
    if (size < 0) {
        return false;
    }
    /* A security label is often right already, where setting it would be forbidden. */
    return (fgetxattr(fd, name, found, sizeof found) == size &&
            memcmp(found, wanted, (size_t)size) == 0) ||
           fsetxattr(fd, name, wanted, (size_t)size, 0) == 0;
}

static bool copy_attributes(const char *path, int fd) {
    static char names[ATTRIBUTE_LIMIT];
    ssize_t size = listxattr(path, names, sizeof names);
    if (size < 0) {
        return errno == ENOTSUP;
    }
    /* The folder's default ACL gave the new file rights that the old one may not grant. */
    if (fremovexattr(fd, "system.posix_acl_access") != 0 && errno != ENODATA && errno != ENOTSUP) {
        return false;
    }
    for (const char *name = names; name < names + size; name += strlen(name) + 1) {
        if (!belongs_to_contents(name) && !copy_attribute(path, name, fd)) {
            return false;
        }
    }
    return true;
}

bool metadata_copy(const char *path, const struct stat *old, int fd) {
    struct stat made;
    if (fstat(fd, &made) != 0) {
        return false;
    }
    /* File systems with one owner and one mode for all files refuse to set either. The mode comes
     * last, so that it never grants anything to the wrong group, or without the ACL. */
    bool same_owner = made.st_uid == old->st_uid && made.st_gid == old->st_gid;
    return (same_owner || fchown(fd, old->st_uid, old->st_gid) == 0) && copy_attributes(path, fd) &&
           (fchmod(fd, old->st_mode & ~S_IFMT) == 0 ||
            (fstat(fd, &made) == 0 && made.st_mode == old->st_mode));
}

bool metadata_is_mount_point(const char *path) {
    char absolute[PATH_MAX];
    FILE *mounts = realpath(path, absolute) != NULL ? setmntent("/proc/self/mounts", "re") : NULL;
    if (mounts == NULL) {
        return false;
    }
    const struct mntent *mount = getmntent(mounts);
    while (mount != NULL && strcmp(mount->mnt_dir, absolute) != 0) {
        mount = getmntent(mounts);
    }
    endmntent(mounts);
    return mount != NULL;
}
