#include "base/cpu_count.h"

#include "base/file_descriptors.h"
#include "base/text.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

enum { MASKS = 8 }; /* of 1,024 CPUs each */

/* Reads the start of a file as a string, which is empty if the file cannot be read. */
static void read_start(const char *path, char *text, size_t size) {
    unsigned covered = descriptors_cover();
    int file = open(path, O_RDONLY | O_CLOEXEC);
    descriptors_uncover(covered);
    ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0) {
        close(file);
    }
}

/* Returns the first number of a cgroup's file, and gives the second. A word such as "max" is 0. */
static int64_t read_numbers(const char *mount, struct word group, const char *name,
                            int64_t *second) {
    char path[PATH_MAX];
    char text[64];
    snprintf(path, sizeof path, "%s%.*s/%s", mount, (int)group.length, group.start, name);
    read_start(path, text, sizeof text);
    char *end;
    int64_t first = strtoll(text, &end, 10);
    *second = strtoll(end, NULL, 10);
    return first;
}

static int64_t group_limit(struct word group, bool unified) {
    int64_t period;
    int64_t quota;
    if (unified) {
        quota = read_numbers("/sys/fs/cgroup", group, "cpu.max", &period);
    } else {
        int64_t unused;
        quota = read_numbers("/sys/fs/cgroup/cpu", group, "cpu.cfs_quota_us", &period);
        if (quota > 0) {
            period = read_numbers("/sys/fs/cgroup/cpu", group, "cpu.cfs_period_us", &unused);
        }
    }
    return quota > 0 && period > 0 ? (quota - 1) / period + 1 : MAX_THREADS;
}

/* A parent's quota binds too. In a container the group's own path may not be mounted, and walking
 * up then ends at the mount, which is that group. */
static int64_t hierarchy_limit(struct word group, bool unified) {
    int64_t limit = MAX_THREADS;
    for (;;) {
        while (group.length && group.start[group.length - 1] == '/') {
            group.length--;
        }
        int64_t own = group_limit(group, unified);
        limit = own < limit ? own : limit;
        const char *slash = memrchr(group.start, '/', group.length);
        if (!slash) {
            return limit;
        }
        group.length = (size_t)(slash - group.start);
    }
}

static bool lists_cpu(const char *controllers) {
    struct word name;
    while (next_item(&controllers, ',', &name)) {
        if (word_is(name, "cpu")) {
            return true;
        }
    }
    return false;
}

int32_t usable_cpu_count(void) {
    /* The main thread's mask, since the first caller may be a thread that is pinned to one CPU. */
    cpu_set_t masks[MASKS];
    int64_t count = sched_getaffinity(getpid(), sizeof masks, masks) == 0
                        ? CPU_COUNT_S(sizeof masks, masks)
                        : 1;
    count = count < MAX_THREADS ? count : MAX_THREADS;

    char groups[4096]; /* lines of "number:controllers:path" */
    read_start("/proc/self/cgroup", groups, sizeof groups);
    for (char *rest = groups, *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (line && (!*controllers || lists_cpu(controllers))) {
            int64_t limit = hierarchy_limit(word_of(line), !*controllers);
            count = limit < count ? limit : count;
        }
    }
    return (int32_t)count;
}

void spread_over_usable_cpus(void) {
    cpu_set_t own[MASKS];
    cpu_set_t of_process[MASKS];
    if (sched_getaffinity(0, sizeof own, own) == 0 &&
        sched_getaffinity(getpid(), sizeof of_process, of_process) == 0) {
        CPU_OR_S(sizeof own, own, own, of_process);
        sched_setaffinity(0, sizeof own, own);
    }
}
