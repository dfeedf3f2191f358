#include "base/mapping.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

io_mapping *io_mapping_new(int fd, int64_t position, int64_t size) {
    io_mapping *self = malloc(sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    atomic_init(&self->users, 1);
    self->start = position - position % sysconf(_SC_PAGESIZE);
    self->size = (size_t)(position - self->start + size);
    self->base = mmap(NULL, self->size, PROT_READ, MAP_PRIVATE, fd, self->start);
    if (self->base == MAP_FAILED) {
        free(self);
        return NULL;
    }
    return self;
}

void io_mapping_release(void *mapping) {
    io_mapping *self = mapping;
    if (self != NULL && --self->users == 0) {
        munmap(self->base, self->size);
        free(self);
    }
}
