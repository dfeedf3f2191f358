/* Preloaded into the command, this makes the C library fail as the environment says:
 *
 *     FAULT_MALLOC=N        the Nth allocation fails; with FAULT_PERSIST, all later ones too
 *     FAULT_COUNT=FILE      receives the number of allocations, at exit
 *     FAULT_WRITE=N         the disk is full after N writes
 *     FAULT_SIGNAL=NUMBER   ... or instead, this signal arrives
 *     FAULT_PWRITE=N        the Nth write in place fails, or brings that signal
 *     FAULT_NO_TMPFILE=1    the file system has no unnamed files */
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static atomic_long allocations;

static long setting(const char *name) {
    const char *text = getenv(name);
    return text != NULL ? strtol(text, NULL, 10) : 0;
}

static bool allocation_fails(void) {
    long number = ++allocations;
    long first = setting("FAULT_MALLOC");
    if (first == 0 || number < first || (number > first && !setting("FAULT_PERSIST"))) {
        return false;
    }
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) {
    return allocation_fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return allocation_fails() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *block, size_t size) {
    return allocation_fails() ? NULL : __libc_realloc(block, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    return allocation_fails() ? NULL : __libc_memalign(alignment, size);
}

int posix_memalign(void **out, size_t alignment, size_t size) {
    *out = aligned_alloc(alignment, size);
    return *out != NULL ? 0 : ENOMEM;
}

ssize_t write(int fd, const void *bytes, size_t size) {
    static long writes;
    if (fd > STDERR_FILENO && setting("FAULT_WRITE") != 0 && ++writes > setting("FAULT_WRITE")) {
        if (setting("FAULT_SIGNAL") == 0) {
            errno = ENOSPC;
            return -1;
        }
        kill(getpid(), (int)setting("FAULT_SIGNAL"));
    }
    return syscall(SYS_write, fd, bytes, size);
}

ssize_t pwrite(int fd, const void *bytes, size_t size, off_t offset) {
    static long writes;
    if (++writes == setting("FAULT_PWRITE")) {
        if (setting("FAULT_SIGNAL") == 0) {
            errno = EIO;
            return -1;
        }
        kill(getpid(), (int)setting("FAULT_SIGNAL"));
    }
    return syscall(SYS_pwrite64, fd, bytes, size, offset);
}

int open(const char *path, int flags, ...) {
    bool unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    if (unnamed && setting("FAULT_NO_TMPFILE")) {
        errno = EOPNOTSUPP;
        return -1;
    }
    va_list rest;
    va_start(rest, flags);
    mode_t mode = unnamed || (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return openat(AT_FDCWD, path, flags, mode);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

__attribute__((destructor)) static void save_count(void) {
    long count = allocations;
    const char *path = getenv("FAULT_COUNT");
    FILE *file = path != NULL ? fopen(path, "w") : NULL;
    if (file != NULL) {
        fprintf(file, "%ld\n", count);
        fclose(file);
    }
}
