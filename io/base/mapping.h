/* Pages of a file, read-only, with a count of those who use them. */
#ifndef IO_MAPPING_H
#define IO_MAPPING_H

#include <stdatomic.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    atomic_long users;
    char *base;
    off_t start; /* of `base` in the file */
    size_t size;
} io_mapping;

/* Maps whole pages around some bytes, for one user. NULL if that cannot be done. */
io_mapping *io_mapping_new(int fd, int64_t position, int64_t size);

/* It serves as the release of a hold. NULL is allowed. */
void io_mapping_release(void *mapping);

#endif
