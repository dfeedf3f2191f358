#include "npy/watch.h"

#include "common/report.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* It holds a path, since `concat` may have more inputs than a process has descriptors. */
typedef struct watched_file {
    struct watched_file *next;
    const char *path;
    struct stat before;
} watched_file;

/* Static, since a signal handler has to find the files. */
static watched_file *watched;

int watch_file(int fd, const char *path) {
    struct stat now;
    if (fstat(fd, &now) != 0 || !S_ISREG(now.st_mode)) {
        return CLI_OK;
    }
    watched_file *file = malloc(sizeof *file);
    if (file == NULL) {
        return cli_fail_memory();
    }
    *file = (watched_file){watched, path, now};
    watched = file;
    return CLI_OK;
}

static bool same_time(struct timespec a, struct timespec b) {
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

static bool was_written(const struct stat *before, const struct stat *now) {
    if (before->st_dev != now->st_dev || before->st_ino != now->st_ino) {
        return false; /* another file was renamed over it, which leaves the mapped one whole */
    }
    /* `cp -p` puts the time of writing back. That leaves a change which nothing else explains. */
    bool explained = before->st_nlink != now->st_nlink || before->st_mode != now->st_mode ||
                     before->st_uid != now->st_uid || before->st_gid != now->st_gid;
    return before->st_size != now->st_size || !same_time(before->st_mtim, now->st_mtim) ||
           (!same_time(before->st_ctim, now->st_ctim) && !explained);
}

int watch_check(void) {
    for (const watched_file *file = watched; file != NULL; file = file->next) {
        bool standard = strcmp(file->path, "-") == 0;
        struct stat now;
        if ((standard ? fstat(STDIN_FILENO, &now) : stat(file->path, &now)) == 0 &&
            was_written(&file->before, &now)) {
            return cli_fail("%s: it %s while it was in use; run again once it is written",
                            standard ? "standard input" : file->path,
                            now.st_size < file->before.st_size ? "shrank" : "changed");
        }
    }
    return CLI_OK;
}

void watch_end(void) {
    while (watched != NULL) {
        watched_file *file = watched;
        watched = file->next;
        free(file);
    }
}
