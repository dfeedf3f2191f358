#include "write/overwrite.h"

#include "base/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_SIZE = 1 << 18 };

bool overwrite_open(overwrite *self, const char *path) {
    *self = (overwrite){.fd = io_own_descriptor(open(path, O_RDWR | O_CLOEXEC))};
    self->readable = self->fd >= 0;
    if (!self->readable) {
        self->fd = io_own_descriptor(open(path, O_WRONLY | O_CLOEXEC));
    }
    return self->fd >= 0;
}

static bool write_range(const overwrite *self, size_t start, size_t end) {
    while (start < end) {
        ssize_t count = pwrite(self->fd, self->bytes + start, end - start, (off_t)start);
        if (count < 0) {
            return false;
        }
        start += (size_t)count;
    }
    return true;
}

static bool flush(const overwrite *self) {
    return fdatasync(self->fd) == 0 || errno == EINVAL;
}

static bool exchange(overwrite *self, size_t end) {
    char *old = self->piece;
    while (self->exchanged < end) {
        char *next = self->bytes + self->exchanged;
        ssize_t count = (ssize_t)MIN(end - self->exchanged, (size_t)PIECE_SIZE);
        if (self->readable) {
            errno = EIO; /* for a file that ends early */
            count = pread(self->fd, old, (size_t)count, (off_t)self->exchanged);
        }
        count = count > 0 ? pwrite(self->fd, next, (size_t)count, (off_t)self->exchanged) : -1;
        if (count < 0) {
            return false;
        }
        memcpy(next, old, (size_t)count);
        self->exchanged += (size_t)count;
    }
    return true;
}

bool overwrite_apply(overwrite *self, int staged) {
    struct stat old;
    struct stat fresh;
    self->piece = calloc(1, PIECE_SIZE);
    if (self->piece == NULL || fstat(self->fd, &old) != 0 || fstat(staged, &fresh) != 0) {
        return false;
    }
    self->old_size = (size_t)old.st_size;
    self->size = (size_t)fresh.st_size;
    char *bytes = mmap(NULL, self->size, PROT_READ | PROT_WRITE, MAP_SHARED, staged, 0);
    if (bytes == MAP_FAILED) {
        return false;
    }
    self->bytes = bytes;
    /* Holes in the old contents need space too. */
    if (fallocate(self->fd, FALLOC_FL_KEEP_SIZE, 0, fresh.st_size) != 0 &&
        (errno == ENOSPC || errno == EDQUOT)) {
        return false;
    }
    return write_range(self, self->old_size, self->size) && flush(self) &&
           exchange(self, MIN(self->old_size, self->size)) && flush(self);
}

bool overwrite_undo(const overwrite *self) {
    if (self->bytes == NULL) {
        return true;
    }
    return ftruncate(self->fd, (off_t)self->old_size) == 0 &&
           (self->exchanged == 0 ||
            (self->readable && write_range(self, 0, self->exchanged) && flush(self)));
}

bool overwrite_finish(const overwrite *self) {
    return ftruncate(self->fd, (off_t)self->size) == 0;
}

void overwrite_close(overwrite *self) {
    free(self->piece);
    if (self->bytes != NULL) {
        munmap(self->bytes, self->size);
    }
    if (self->fd >= 0) {
        close(self->fd);
    }
}
