/* A file or a pipe that is being read. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include "base/error.h"
#include "base/mapping.h"

#include <stdatomic.h>
#include <sys/stat.h>

typedef struct {
    int fd;                      /* one of our own is -1 once reading has ended */
    bool is_borrowed;            /* the descriptor is the host's, and `path` only a label */
    bool is_regular;             /* else it can only be read once, from front to back */
    atomic_bool is_spent;        /* a pipe has given its array */
    struct stat before;          /* from before any of it was read */
    _Atomic(io_mapping *) whole; /* once it is asked for */
    char path[];
} io_source;

/* Moves a new descriptor off those of the standard streams, which a host may have closed. It would
 * be read as the host's input there, or receive its log lines. -1 passes through. */
int io_own_descriptor(int fd);

/* `flags` are added to those for reading. */
tenon_status io_source_open(const char *path, int flags, io_source **out);
tenon_status io_source_borrow(int fd, const char *label, io_source **out);

/* Reads until `*done` is `size` or the file ends. A pipe ignores `position`. */
tenon_status io_source_read(const io_source *source, int64_t position, void *buffer, size_t size,
                            size_t *done);

/* Reads bytes that the file's size has promised. */
tenon_status io_source_read_all(const io_source *source, int64_t position, void *buffer,
                                size_t size);

/* One more use of a mapping of the whole file, or NULL. */
io_mapping *io_source_map_whole(io_source *source);

/* Fails if the file has been written to. A mapping shows new bytes at once, under the dtype and the
 * shape of the old header. */
tenon_status io_source_check(const io_source *source);

void io_source_end_reading(io_source *source);
void io_source_free(io_source *source);

/* Formats store their numbers with the least significant byte first. */
static inline uint64_t io_little_endian(const unsigned char *bytes, int size) {
    uint64_t value = 0;
    while (size-- > 0) {
        value = value << 8 | bytes[size];
    }
    return value;
}

#endif
