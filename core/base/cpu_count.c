#include "base/cpu_count.h"

#include "base/file_descriptors.h"
#include "base/libraries.h"
#include "base/text.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

struct cpus {
    cpu_set_t masks[8]; /* of 1,024 CPUs each */
};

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

/* Of a thread by its id, or of the caller by 0. None if the system will not say. */
static struct cpus cpus_of(pid_t thread) {
    struct cpus cpus = {0};
    sched_getaffinity(thread, sizeof cpus, cpus.masks);
    return cpus;
}

static bool same_cpus(const struct cpus *a, const struct cpus *b) {
    return CPU_EQUAL_S(sizeof *a, a->masks, b->masks);
}

static void add_cpus(struct cpus *to, const struct cpus *more) {
    CPU_OR_S(sizeof *to, to->masks, to->masks, more->masks);
}

static bool openmp_may_bind(void) {
    return getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY") ||
           getenv("KMP_AFFINITY");
}

/* If `cpus` are one of the runtime's places, adds all the others. */
static void add_other_places(void *runtime, struct cpus *cpus) {
    int (*count_places)(void);
    int (*count_cpus)(int place);
    void (*list_cpus)(int place, int *numbers);
    *(void **)&count_places = dlsym(runtime, "omp_get_num_places");
    *(void **)&count_cpus = dlsym(runtime, "omp_get_place_num_procs");
    *(void **)&list_cpus = dlsym(runtime, "omp_get_place_proc_ids");
    if (!count_places || !count_cpus || !list_cpus) {
        dlerror();
        return;
    }
    struct cpus all = {0};
    bool is_bound = false;
    for (int place = count_places() - 1; place >= 0; place--) {
        int numbers[MAX_THREADS];
        int count = count_cpus(place);
        if (count > COUNT_OF(numbers)) {
            return;
        }
        list_cpus(place, numbers);
        struct cpus of_place = {0};
        for (int i = 0; i < count; i++) {
            CPU_SET_S((size_t)numbers[i], sizeof of_place, of_place.masks);
        }
        is_bound |= same_cpus(&of_place, cpus);
        add_cpus(&all, &of_place);
    }
    if (is_bound) {
        *cpus = all;
    }
}

/* The main thread's, since the caller may be a thread that is pinned to one. But an OpenMP runtime
 * may have bound the main thread too, and then it alone knows which CPUs the process was given. */
static struct cpus cpus_of_process(void) {
    static const char *const runtimes[] = {"libgomp", "libomp.", "libomp-", "libiomp", NULL};
    struct cpus cpus = cpus_of(getpid());
    void *runtime = openmp_may_bind() ? library_open_loaded(runtimes) : NULL;
    if (runtime) {
        struct cpus before = cpus_of(0);
        add_other_places(runtime, &cpus);
        struct cpus after = cpus_of(0);
        if (!same_cpus(&before, &after)) { /* LLVM's binds a thread that is new to it */
            sched_setaffinity(0, sizeof before, before.masks);
        }
        dlclose(runtime);
    }
    return cpus;
}

int32_t usable_cpu_count(void) {
    struct cpus cpus = cpus_of_process();
    int64_t count = CPU_COUNT_S(sizeof cpus, cpus.masks);
    count = count > 0 ? count : 1;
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

static void keep_one(struct cpus *cpus, int32_t position) {
    int count = CPU_COUNT_S(sizeof *cpus, cpus->masks);
    for (int cpu = 0, seen = 0; seen < count; cpu++) {
        if (CPU_ISSET_S((size_t)cpu, sizeof *cpus, cpus->masks) && seen++ != position % count) {
            CPU_CLR_S((size_t)cpu, sizeof *cpus, cpus->masks);
        }
    }
}

void place_on_usable_cpus(pthread_t thread, int32_t position) {
    struct cpus inherited = cpus_of(0);
    struct cpus usable = cpus_of_process();
    add_cpus(&usable, &inherited);
    if (position != ANY_CPU) {
        keep_one(&usable, position);
    }
    /* A sandbox may kill the process for this call. */
    if (!same_cpus(&usable, &inherited)) {
        pthread_setaffinity_np(thread, sizeof usable, usable.masks);
    }
}
