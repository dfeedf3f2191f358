#include "run/output.h"

#include "common/arguments.h"
#include "common/report.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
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

static bool same_folder(const char *a, const char *b) {
    char name[PATH_MAX + 1];
    struct stat first;
    struct stat second;
    return stat(folder_of(a, name), &first) == 0 && stat(folder_of(b, name), &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool output_same_target(const output_file *a, const output_file *b) {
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
            result = file->fd = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                     file->replaces ? 0600 : 0666);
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
    file->fd = open(folder_of(file->target, folder), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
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

static int open_replacement(output_file *file, const struct stat *old) {
    file->replaces = old != NULL;
    /* A rename asks only the folder's leave, and would replace a file that is write-protected. */
    if ((old != NULL && access(file->target, W_OK) != 0) || !create_temporary(file)) {
        return refuse(file);
    }
    if (old != NULL) {
        /* The old group's rights must not pass to another group. */
        bool same_group = fchown(file->fd, old->st_uid, old->st_gid) == 0 ||
                          fchown(file->fd, (uid_t)-1, old->st_gid) == 0;
        fchmod(file->fd, old->st_mode & (same_group ? 0777 : 0707));
    }
    return CLI_OK;
}

int output_open(const char *path, const output_file **out) {
    catch_interrupts();
    output_file *file = &outputs[output_count];
    bool standard = strcmp(path, "-") == 0;
    *file = (output_file){.path = standard ? "standard output" : path, .fd = -1};
    output_count++;
    *out = file;

    int descriptor = standard ? STDOUT_FILENO : -1;
    if (!standard && !follow_links(file, &descriptor)) {
        return refuse(file);
    }
    struct stat old;
    bool exists = descriptor >= 0 || stat(file->target, &old) == 0;
    if (!exists || (descriptor < 0 && S_ISREG(old.st_mode))) {
        return open_replacement(file, exists ? &old : NULL);
    }
    /* Opening /dev/stdout anew would lose the position and the append mode that the shell set. */
    file->fd = descriptor >= 0 ? fcntl(descriptor, F_DUPFD_CLOEXEC, 0)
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
    if (file->target[0] != '\0' && file->temporary[0] == '\0' && !name_temporary(file)) {
        return false;
    }
    int fd = file->fd;
    file->fd = -1;
    return close(fd) == 0;
}

static int rename_all(void) {
    for (int i = 0; i < output_count; i++) {
        if (!finish(&outputs[i])) {
            return refuse(&outputs[i]);
        }
    }
    for (int i = 0; i < output_count; i++) {
        if (outputs[i].target[0] != '\0' && rename(outputs[i].temporary, outputs[i].target) != 0) {
            return refuse(&outputs[i]);
        }
        outputs[i].temporary[0] = '\0';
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
    int status = rename_all();
    allow_interrupts();
    return status;
}

void output_close_all(void) {
    remove_temporaries();
    for (int i = 0; i < output_count; i++) {
        if (outputs[i].fd >= 0) {
            close(outputs[i].fd);
        }
    }
    output_count = 0;
}
