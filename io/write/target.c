#include "write/target.h"

#include "base/source.h"
#include "base/text.h"
#include "write/metadata.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINK_LIMIT = 40, NAME_ATTEMPTS = 1000, DESCRIPTOR_NAME_SIZE = 32 };

static tenon_status refuse(const tenon_output *file) {
    return io_fail_system("write", file->path);
}

static const char *folder_of(const char *path, char buffer[PATH_MAX + 1]) {
    snprintf(buffer, PATH_MAX + 1, "%.*s.", io_folder_length(path), path);
    return buffer;
}

static bool same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool same_folder(const char *a, const char *b) {
    char first[PATH_MAX + 1];
    char second[PATH_MAX + 1];
    return same_file(folder_of(a, first), folder_of(b, second));
}

static bool is_in_place(const tenon_output *file) {
    return file->in_place.fd >= 0;
}

static bool is_renamed(const tenon_output *file) {
    return file->target[0] != '\0' && !is_in_place(file);
}

int32_t tenon_output_collides(const tenon_output *a, const tenon_output *b) {
    if (a == NULL || b == NULL) {
        return 0;
    }
    if (is_in_place(a) && is_in_place(b)) {
        return same_file(a->target, b->target);
    }
    return a->target[0] != '\0' && same_folder(a->target, b->target) &&
           strcmp(a->target + io_folder_length(a->target),
                  b->target + io_folder_length(b->target)) == 0;
}

/* The descriptor of ours that a link such as /proc/self/fd/1 stands for, or -1. */
static int descriptor_behind(const char *link) {
    const char *name = link + io_folder_length(link);
    char *end = NULL;
    long number = strtol(name, &end, 10);
    return end != name && *end == '\0' && same_folder(link, "/proc/self/fd/") ? (int)number : -1;
}

/* Sets `target`. realpath() would fail on a link to a file that does not exist yet. */
static bool follow_links(tenon_output *file, int *descriptor) {
    const char *next = file->path;
    char link[PATH_MAX];
    for (int hops = 0; hops < LINK_LIMIT; hops++) {
        size_t kept = next[0] == '/' ? 0 : (size_t)io_folder_length(file->target);
        if (kept + strlen(next) >= sizeof file->target) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(file->target + kept, next, strlen(next) + 1);
        ssize_t length = readlink(file->target, link, sizeof link - 1);
        if (length < 0) {
            return errno == EINVAL || errno == ENOENT;
        }
        *descriptor = descriptor_behind(file->target);
        if (*descriptor >= 0) {
            return true;
        }
        link[length] = '\0';
        next = link;
    }
    errno = ELOOP;
    return false;
}

static const char *descriptor_name(int fd, char buffer[DESCRIPTOR_NAME_SIZE]) {
    snprintf(buffer, DESCRIPTOR_NAME_SIZE, "/proc/self/fd/%d", fd);
    return buffer;
}

/* A replacement is private until it has the old file's rights. */
static mode_t creation_mode(const tenon_output *file) {
    return file->replaces ? 0600 : 0666;
}

/* Gives the new file a hidden name beside the target, and first makes it if it is not open. */
static bool name_temporary(tenon_output *file) {
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        snprintf(file->temporary, sizeof file->temporary, "%.*s.tenon-%d-%d",
                 io_folder_length(file->target), file->target, (int)getpid(), attempt);
        char source[DESCRIPTOR_NAME_SIZE];
        int result = 0;
        if (file->fd >= 0) {
            result = linkat(AT_FDCWD, descriptor_name(file->fd, source), AT_FDCWD, file->temporary,
                            AT_SYMLINK_FOLLOW);
        } else {
            result = file->fd = io_own_descriptor(open(
                file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, creation_mode(file)));
        }
        if (result >= 0) {
            return true;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    file->temporary[0] = '\0';
    return false;
}

/* A file without a name vanishes even on SIGKILL, but not every file system has them. */
static bool create_temporary(tenon_output *file) {
    char folder[PATH_MAX + 1];
    char source[DESCRIPTOR_NAME_SIZE];
    file->fd = io_own_descriptor(open(folder_of(file->target, folder),
                                      O_WRONLY | O_TMPFILE | O_CLOEXEC, creation_mode(file)));
    if (file->fd >= 0) {
        if (access(descriptor_name(file->fd, source), F_OK) == 0) {
            return true;
        }
        close(file->fd);
        file->fd = -1;
    }
    return name_temporary(file);
}

static void discard_temporary(tenon_output *file) {
    if (file->temporary[0] != '\0') {
        unlink(file->temporary);
        file->temporary[0] = '\0';
    }
    if (file->fd >= 0) {
        close(file->fd);
        file->fd = -1;
    }
}

static tenon_status open_existing(tenon_output *file, const struct stat *old) {
    /* A rename asks only the folder's leave, and would replace a file that is write-protected. */
    if (access(file->target, W_OK) != 0) {
        return refuse(file);
    }
    file->replaces = true;
    errno = 0;
    if (!metadata_is_mount_point(file->target) && create_temporary(file) &&
        metadata_copy(file->target, old, file->fd)) {
        return TENON_OK;
    }
    if (errno == ENOMEM) {
        return refuse(file);
    }
    discard_temporary(file);
    file->replaces = false;
    if (overwrite_open(&file->in_place, file->target)) {
        file->fd = io_own_descriptor(memfd_create("result", MFD_CLOEXEC));
    }
    return file->fd >= 0 ? TENON_OK : refuse(file);
}

static tenon_status write_directly(tenon_output *file, int fd) {
    file->target[0] = '\0';
    file->fd = fd;
    if (fd < 0) {
        return refuse(file);
    }
    return isatty(fd) ? REFUSE("cannot write %s: it is a terminal", file->path) : TENON_OK;
}

static int duplicate(int descriptor) {
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

/* Opening /dev/stdout anew would lose the position and the append mode that the shell set. */
static tenon_status open_inherited(tenon_output *file, int descriptor) {
    /* One that closes on exec was not inherited: it may be another output. */
    if (fcntl(descriptor, F_GETFD) != 0) {
        errno = EBADF;
        return refuse(file);
    }
    return write_directly(file, duplicate(descriptor));
}

static tenon_status open_path(tenon_output *file) {
    int descriptor = -1;
    if (file->path[0] == '\0') {
        return REFUSE("cannot write a file whose name is empty");
    }
    if (!follow_links(file, &descriptor)) {
        return refuse(file);
    }
    if (descriptor >= 0) {
        return open_inherited(file, descriptor);
    }
    struct stat old;
    if (stat(file->target, &old) != 0) {
        return create_temporary(file) ? TENON_OK : refuse(file);
    }
    if (S_ISREG(old.st_mode)) {
        return open_existing(file, &old);
    }
    return write_directly(file,
                          io_own_descriptor(open(file->target, O_WRONLY | O_CLOEXEC | O_NOCTTY)));
}

/* Without a descriptor, it opens the path. */
static tenon_status open_output(const char *path, const int *descriptor, tenon_output **out) {
    if (out != NULL) {
        *out = NULL;
    }
    if (out == NULL || path == NULL) {
        return io_fail_null("tenon_output_open");
    }
    tenon_output *file = calloc(1, sizeof *file + strlen(path) + 1);
    if (file == NULL) {
        return io_fail_memory();
    }
    file->fd = file->in_place.fd = -1;
    memcpy(file->path, path, strlen(path) + 1);
    tenon_status status =
        descriptor != NULL ? write_directly(file, duplicate(*descriptor)) : open_path(file);
    if (status == TENON_OK) {
        *out = file;
    } else {
        tenon_output_close(file);
    }
    return status;
}

tenon_status tenon_output_open(const char *path, tenon_output **out) {
    return io_result(open_output(path, NULL, out));
}

tenon_status tenon_output_open_descriptor(int descriptor, const char *label, tenon_output **out) {
    return io_result(open_output(label, &descriptor, out));
}

/* Everything that can run out of space, which some file systems report only on closing. */
static bool finish(tenon_output *file) {
    if (is_in_place(file)) {
        return overwrite_apply(&file->in_place, file->fd);
    }
    if (is_renamed(file) && file->temporary[0] == '\0' && !name_temporary(file)) {
        return false;
    }
    int fd = file->fd;
    file->fd = -1;
    return close(fd) == 0;
}

static bool publish(tenon_output *file) {
    if (is_in_place(file)) {
        return overwrite_finish(&file->in_place);
    }
    if (is_renamed(file) && rename(file->temporary, file->target) != 0) {
        return false;
    }
    file->temporary[0] = '\0';
    return true;
}

/* Fails for one output, and restores those from `first` on that were written over. */
static tenon_status undo(const tenon_output *failed, tenon_output *const *outputs, int32_t first,
                         int32_t count) {
    tenon_status status = refuse(failed);
    for (int32_t i = first; i < count; i++) {
        if (!overwrite_undo(&outputs[i]->in_place)) {
            io_explain("%s; %s is damaged: its old contents could not be put back",
                       tenon_last_error(), outputs[i]->path);
        }
    }
    return status;
}

static tenon_status commit(tenon_output *const *outputs, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        if (outputs == NULL || outputs[i] == NULL) {
            return io_fail_null("tenon_output_commit");
        }
        if (outputs[i]->state != OUTPUT_WRITTEN) {
            return REFUSE("cannot commit %s: it is not written, or has been committed",
                          outputs[i]->path);
        }
        outputs[i]->state = OUTPUT_SPENT;
    }
    for (int32_t i = 0; i < count; i++) {
        if (!finish(outputs[i])) {
            return undo(outputs[i], outputs, 0, count);
        }
    }
    for (int32_t i = 0; i < count; i++) {
        if (!publish(outputs[i])) {
            return undo(outputs[i], outputs, i, count);
        }
    }
    return TENON_OK;
}

tenon_status tenon_output_commit(tenon_output *const *outputs, int32_t count) {
    return io_result(commit(outputs, count));
}

void tenon_output_abandon(const tenon_output *output) {
    if (output != NULL && output->temporary[0] != '\0') {
        unlink(output->temporary);
    }
}

void tenon_output_close(tenon_output *output) {
    if (output != NULL) {
        int cause = errno;
        discard_temporary(output);
        overwrite_close(&output->in_place);
        free(output);
        errno = cause;
    }
}
