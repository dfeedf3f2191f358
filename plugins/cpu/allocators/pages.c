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

void *map_pages(size_t length, int flags) {
    void *start =
        mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

size_t alignment_slack(size_t alignment) {
    return whole_pages(alignment) - whole_pages(1);
}

size_t padding_before(const void *address, size_t alignment) {
    return (0 - (uintptr_t)address) & (alignment - 1);
}
