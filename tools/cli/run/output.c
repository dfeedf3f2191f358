#include "run/output.h"

#include "common/arguments.h"
#include "common/report.h"
#include "run/metadata.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINK_LIMIT = 40, NAME_ATTEMPTS = 1000, DESCRIPTOR_NAME_SIZE = 32 };

/* Static, since a signal handler has to find the files. */
static output_file outputs[OUTPUT_LIMIT];
static atomic_int output_count;

/* While names change, a signal waits here. Masking would not do: any thread can receive it. */
enum { NOT_DEFERRING = 0, DEFERRING = -1 };
static atomic_int deferred_signal;

static void remove_temporaries(void) {
    for (int i = 0; i < output_count; i++) {
        if (outputs[i].temporary[0] != '\0') {
            unlink(outputs[i].temporary);
        }
    }
}

static void on_interrupt(int number) {
    int state = DEFERRING;
    if (atomic_compare_exchange_strong(&deferred_signal, &state, number) ||
        state != NOT_DEFERRING) {
        return;
    }
    remove_temporaries();
    /* Dying of the signal itself tells a calling shell to stop too. */
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_interrupts(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    for (int i = 0; i < CLI_COUNT(numbers); i++) {
        struct sigaction action;
        /* One that is ignored, as under nohup, stays so. */
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action = (struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
            sigaction(numbers[i], &action, NULL);
        }
    }
}

static void defer_interrupts(void) {
    deferred_signal = DEFERRING;
}

static void allow_interrupts(void) {
    int number = atomic_exchange(&deferred_signal, NOT_DEFERRING);
    if (number > 0) {
        on_interrupt(number);
    }
}

static int refuse(const output_file *file) {
    return cli_fail("cannot write %s: %s", file->path, strerror(errno));
}

/* The length of a path up to its last slash, with that slash. */
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? (int)(slash + 1 - path) : 0;
}

static const char *folder_of(const char *path, char buffer[PATH_MAX + 1]) {
    snprintf(buffer, PATH_MAX + 1, "%.*s.", folder_length(path), path);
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

static bool is_in_place(const output_file *file) {
    return file->in_place.fd >= 0;
}

static bool is_renamed(const output_file *file) {
    return file->target[0] != '\0' && !is_in_place(file);
}

bool output_same_target(const output_file *a, const output_file *b) {
    if (is_in_place(a) && is_in_place(b)) {
        return same_file(a->target, b->target);
    }
    return a->target[0] != '\0' && same_folder(a->target, b->target) &&
           strcmp(a->target + folder_length(a->target), b->target + folder_length(b->target)) == 0;
}

/* The descriptor of ours that a link such as /proc/self/fd/1 stands for, or -1. */
static int descriptor_behind(const char *link) {
    int64_t number = 0;
    bool ours = same_folder(link, "/proc/self/fd/") &&
                cli_parse_integer(link + folder_length(link), &number);
    return ours ? (int)number : -1;
}

/* Sets `target`. realpath() would fail on a link to a file that does not exist yet. */
static bool follow_links(output_file *file, int *descriptor) {
    const char *next = file->path;
    char link[PATH_MAX];
    for (int hops = 0; hops < LINK_LIMIT; hops++) {
        size_t kept = next[0] == '/' ? 0 : (size_t)folder_length(file->target);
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
static mode_t creation_mode(const output_file *file) {
    return file->replaces ? 0600 : 0666;
}

/* Gives the new file a hidden name beside the target, and first makes it if it is not open. */
static bool name_temporary(output_file *file) {
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        snprintf(file->temporary, sizeof file->temporary, "%.*s.tenon-%d-%d",
                 folder_length(file->target), file->target, (int)getpid(), attempt);
        char source[DESCRIPTOR_NAME_SIZE];
        int result = 0;
        if (file->fd >= 0) {
            result = linkat(AT_FDCWD, descriptor_name(file->fd, source), AT_FDCWD, file->temporary,
                            AT_SYMLINK_FOLLOW);
        } else {
            result = file->fd =
                open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, creation_mode(file));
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
static bool create_temporary(output_file *file) {
    char folder[PATH_MAX + 1];
    char source[DESCRIPTOR_NAME_SIZE];
    file->fd = open(folder_of(file->target, folder), O_WRONLY | O_TMPFILE | O_CLOEXEC,
                    creation_mode(file));
    if (file->fd >= 0) {
        if (access(descriptor_name(file->fd, source), F_OK) == 0) {
            return true;
        }
        close(file->fd);
        file->fd = -1;
    }
    defer_interrupts();
    bool created = name_temporary(file);
    allow_interrupts();
    return created;
}

static void discard_temporary(output_file *file) {
    if (file->temporary[0] != '\0') {
        unlink(file->temporary);
        file->temporary[0] = '\0';
    }
    if (file->fd >= 0) {
        close(file->fd);
        file->fd = -1;
    }
}

static int open_existing(output_file *file, const struct stat *old) {
    /* A rename asks only the folder's leave, and would replace a file that is write-protected. */
    if (access(file->target, W_OK) != 0) {
        return refuse(file);
    }
    file->replaces = true;
    if (!metadata_is_mount_point(file->target) && create_temporary(file) &&
        metadata_copy(file->target, old, file->fd)) {
        return CLI_OK;
    }
    discard_temporary(file);
    file->replaces = false;
    if (overwrite_open(&file->in_place, file->target)) {
        file->fd = memfd_create("result", MFD_CLOEXEC);
    }
    return file->fd >= 0 ? CLI_OK : refuse(file);
}

/* Opening /dev/stdout anew would lose the position and the append mode that the shell set. */
static int duplicate_inherited(int descriptor) {
    /* One that closes on exec was not inherited: it is another output. */
    if (fcntl(descriptor, F_GETFD) != 0) {
        errno = EBADF;
        return -1;
    }
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

int output_open(const char *path, const output_file **out) {
    catch_interrupts();
    output_file *file = &outputs[output_count];
    bool standard = strcmp(path, "-") == 0;
    *file = (output_file){.path = standard ? "standard output" : path, .fd = -1, .in_place.fd = -1};
    output_count++;
    *out = file;

    int descriptor = standard ? STDOUT_FILENO : -1;
    if (!standard && !follow_links(file, &descriptor)) {
        return refuse(file);
    }
    struct stat old;
    if (descriptor < 0 && stat(file->target, &old) != 0) {
        return create_temporary(file) ? CLI_OK : refuse(file);
    }
    if (descriptor < 0 && S_ISREG(old.st_mode)) {
        return open_existing(file, &old);
    }
    file->fd = descriptor >= 0 ? duplicate_inherited(descriptor)
                               : open(file->target, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    file->target[0] = '\0';
    if (file->fd < 0) {
        return refuse(file);
    }
    if (isatty(file->fd)) {
        return cli_fail("cannot write %s: it is a terminal; leave out -o for a summary",
                        file->path);
    }
    return CLI_OK;
}

/* Everything that can run out of space, which some file systems report only on closing. */
static bool finish(output_file *file) {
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

static bool publish(output_file *file) {
    if (is_in_place(file)) {
        return overwrite_finish(&file->in_place);
    }
    if (is_renamed(file) && rename(file->temporary, file->target) != 0) {
        return false;
    }
    file->temporary[0] = '\0';
    return true;
}

/* Reports the failure of one output, and restores those from `first` on that were written over. */
static int abandon(const output_file *failed, int first) {
    int status = refuse(failed);
    for (int i = first; i < output_count; i++) {
        if (!overwrite_undo(&outputs[i].in_place)) {
            cli_report(status, "%s is damaged: its old contents could not be put back",
                       outputs[i].path);
        }
    }
    return status;
}

static int publish_all(void) {
    for (int i = 0; i < output_count; i++) {
        if (!finish(&outputs[i])) {
            return abandon(&outputs[i], 0);
        }
    }
    for (int i = 0; i < output_count; i++) {
        if (!publish(&outputs[i])) {
            return abandon(&outputs[i], i);
        }
    }
    return CLI_OK;
}

int output_commit_all(void) {
    /* Old data is given up only once the new is on the disk. A new file has nothing to lose. */
    for (int i = 0; i < output_count; i++) {
        if (outputs[i].replaces && fdatasync(outputs[i].fd) != 0 && errno != EINVAL) {
            return refuse(&outputs[i]);
        }
    }
    defer_interrupts();
    int status = publish_all();
    allow_interrupts();
    return status;
}

void output_close_all(void) {
    for (int i = 0; i < output_count; i++) {
        discard_temporary(&outputs[i]);
        overwrite_close(&outputs[i].in_place);
    }
    output_count = 0;
}
