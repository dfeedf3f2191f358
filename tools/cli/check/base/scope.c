#include "check/base/scope.h"

#include "common/report.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct cleanup {
    struct cleanup *previous;
    void (*release)(void *thing);
    void *thing;
};

typedef struct {
    char *start;
    size_t bytes;
} mapping;

static void require_memory(bool granted) {
    if (!granted) {
        _exit(cli_fail("check: out of memory; try a smaller --size"));
    }
}

void scope_defer(scope *self, void (*release)(void *thing), void *thing) {
    struct cleanup *entry = malloc(sizeof *entry);
    require_memory(entry != NULL);
    *entry = (struct cleanup){self->last, release, thing};
    self->last = entry;
}

void *scope_allocate(scope *self, size_t bytes) {
    char *block = malloc(bytes + 64);
    require_memory(block != NULL);
    scope_defer(self, free, block);
    return block + (-(uintptr_t)block & 63);
}

void *scope_zeros(scope *self, size_t bytes) {
    return memset(scope_allocate(self, bytes), 0, bytes);
}

static void unmap(void *thing) {
    const mapping *pages = thing;
    munmap(pages->start, pages->bytes);
}

void *scope_fenced(scope *self, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t open = (bytes + page - 1) / page * page;
    mapping *pages = scope_allocate(self, sizeof *pages);
    pages->bytes = open + page;
    pages->start = mmap(NULL, pages->bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require_memory(pages->start != MAP_FAILED &&
                   mprotect(pages->start, open, PROT_READ | PROT_WRITE) == 0);
    scope_defer(self, unmap, pages);
    return pages->start + open - bytes;
}

static void release_tensor(void *tensor) {
    tenon_release(tensor);
}

tenon_tensor *scope_tensor(scope *self, tenon_tensor *tensor) {
    scope_defer(self, release_tensor, tensor);
    return tensor;
}

tenon_tensor *scope_view(scope *self, const DLTensor *view) {
    tenon_tensor *tensor = NULL;
    if (tenon_wrap(view, 0, (tenon_hold){NULL, NULL}, &tensor) != TENON_OK) {
        _exit(cli_fail_library());
    }
    return scope_tensor(self, tensor);
}

tenon_tensor *scope_bytes(scope *self, DLDevice device, void *data, size_t offset, size_t bytes) {
    int64_t length = (int64_t)bytes;
    return scope_view(self, &(DLTensor){data, device, 1, {kDLUInt, 8, 1}, &length, NULL, offset});
}

void scope_end(scope *self) {
    while (self->last != NULL) {
        struct cleanup *entry = self->last;
        self->last = entry->previous;
        entry->release(entry->thing);
        free(entry);
    }
}
