/* Memory from the system. */
#include "allocators.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void *heap_allocate(size_t bytes, size_t alignment) {
    void *block;
    return posix_memalign(&block, alignment < sizeof block ? sizeof block : alignment, bytes) == 0
               ? block
               : NULL;
}

size_t whole_pages(size_t bytes) {
    size_t page = (size_t)getpagesize();
    return (bytes + page - 1) & ~(page - 1);
}

void *map_pages(size_t length, size_t alignment) {
    size_t slack = whole_pages(alignment) - whole_pages(1);
    size_t total;
    if (__builtin_add_overflow(length, slack, &total)) {
        return NULL;
    }
    char *mapping = mmap(NULL, total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return NULL;
    }
    size_t before = (0 - (uintptr_t)mapping) & (alignment - 1);
    if (before) {
        munmap(mapping, before);
    }
    if (before < slack) {
        munmap(mapping + before + length, slack - before);
    }
    return mapping + before;
}
