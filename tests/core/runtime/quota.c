/* The default thread count under cgroups. The tests give the core a machine of 64 CPUs whose /proc
 * and /sys are in a scratch folder. */
#include "core/harness/doubles.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *root;

TENON_API int open_beneath_root(const char *path, int flags, unsigned mode) __asm__("open");
int open_beneath_root(const char *path, int flags, unsigned mode) {
    bool is_moved = root && strstr(path, "/cgroup");
    return (int)syscall(SYS_openat, AT_FDCWD, is_moved ? text_of("%s%s", root, path) : path, flags,
                        mode);
}

TENON_API int get_affinity(int process, size_t size, void *mask) __asm__("sched_getaffinity");
int get_affinity(int process, size_t size, void *mask) {
    memset(mask, 0, size);
    if (root) {
        memset(mask, 0xff, 64 / 8);
        return 0;
    }
    return syscall(SYS_sched_getaffinity, process, size, mask) < 0 ? -1 : 0;
}

static const struct {
    int32_t threads;
    const char *groups;
    const char *files[2][2];
} machines[] = {
    {1, "0::/\n", {{"cpu.max", "100000 100000\n"}}},
    {3, "0::/a/b\n", {{"a/b/cpu.max", "250000 100000\n"}}},
    {1, "0::/a\n", {{"a/cpu.max", "1000 100000\n"}}},
    {2, "0::/a/b\n", {{"a/b/cpu.max", "max 100000\n"}, {"a/cpu.max", "200000 100000\n"}}},
    {4, "0::/not/mounted\n", {{"cpu.max", "200000 50000\n"}}},
    {64, "0::/\n", {{"cpu.max", "9000000 100000\n"}}},
    {64, "0::/\n", {{"cpu.max", "100000 0\n"}}},
    {64, "garbage", {{"cpu.max", "100000 100000\n"}}},
    {5,
     "3:cpuset:/x\n2:cpuacct,cpu:/job\n0::/\n",
     {{"cpu/job/cpu.cfs_quota_us", "500000\n"}, {"cpu/job/cpu.cfs_period_us", "100000\n"}}},
    {64, "1:cpu:/\n", {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}}},
};

TEST_EACH(the_default_thread_count_follows_the_cgroup_quota, COUNT_OF(machines)) {
    write_file("proc/self/cgroup", machines[_i].groups, strlen(machines[_i].groups));
    for (int i = 0; i < 2 && machines[_i].files[i][0]; i++) {
        const char *const *file = machines[_i].files[i];
        write_file(text_of("sys/fs/cgroup/%s", file[0]), file[1], strlen(file[1]));
    }
    root = scratch_folder();
    EXPECT_EQ(tenon_get_threads(), machines[_i].threads);
}
