/* A block ends as near to a forbidden page as its alignment allows, so that an overrun faults at
 * the instruction that makes it. The few bytes between the two are checked when the block is freed.
 * A freed block stays forbidden for a while, so that a late use faults too. */
#include "allocators.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FRESH = 0xff, /* a NaN in every float dtype */ FENCE = 0xa5, QUARANTINED = 1024 };

/* Lies in a page of its own before the block, and is the one page of it that stays readable. */
struct mapping {
    size_t length;
};

static _Atomic(struct mapping *) quarantine[QUARANTINED];
static _Atomic size_t frees;

void *guard_allocate(size_t bytes, size_t alignment) {
    size_t page = whole_pages(1);
    size_t lead = whole_pages(alignment);
    if (lead > PTRDIFF_MAX / 2) {
        return NULL;
    }
    size_t length = lead + whole_pages(bytes) + page;
    size_t slack = alignment_slack(alignment);
    char *whole = length <= PTRDIFF_MAX ? map_pages(length + slack, 0) : NULL;
    if (!whole) {
        return NULL;
    }
    size_t before = padding_before(whole, alignment);
    char *start = whole + before;
    if (slack) {
        munmap(whole, before + lead - page);
    }
    if (before < slack) {
        munmap(start + length, slack - before);
    }
    struct mapping *mapping = (struct mapping *)(start + lead - page);
    mapping->length = length - (lead - page);
    char *end = start + length - page;
    if (mprotect(end, page, PROT_NONE) != 0) {
        munmap(mapping, mapping->length);
        return NULL;
    }
    char *block = (char *)((uintptr_t)(end - bytes) & ~(alignment - 1));
    memset(block, FRESH, bytes);
    memset(block + bytes, FENCE, (size_t)(end - block) - bytes);
    return block;
}

void guard_deallocate(void *block, size_t bytes) {
    size_t page = whole_pages(1);
    char *first_page = (char *)((uintptr_t)block & ~(page - 1));
    struct mapping *mapping = (struct mapping *)(first_page - page);
    volatile unsigned char *end = (unsigned char *)mapping + mapping->length - page;
    for (const unsigned char *fence = (unsigned char *)block + bytes; fence < end; fence++) {
        if (*fence != FENCE) {
            *end = *fence; /* the fault that the overrun fell just short of */
        }
    }
    mprotect(first_page, mapping->length - page, PROT_NONE);
    madvise(first_page, mapping->length - page, MADV_DONTNEED);
    struct mapping *oldest = atomic_exchange(&quarantine[frees++ % QUARANTINED], mapping);
    if (oldest) {
        munmap(oldest, oldest->length);
    }
}

/* These read without stdio, whose buffer may need a mapping. They give 0 if there is no /proc. */
static long mapping_limit(void) {
    char text[32] = "";
    int file = open("/proc/sys/vm/max_map_count", O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return 0;
    }
    long limit = read(file, text, sizeof text - 1) > 0 ? strtol(text, NULL, 10) : 0;
    close(file);
    return limit;
}

static long mapping_count(void) {
    char text[4096];
    int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return 0;
    }
    long lines = 0;
    for (ssize_t length; (length = read(file, text, sizeof text)) > 0;) {
        for (ssize_t i = 0; i < length; i++) {
            lines += text[i] == '\n';
        }
    }
    close(file);
    return lines;
}

long guard_exhausted_limit(void) {
    enum { MOST_FOR_ONE_BLOCK = 4 };
    long limit = mapping_limit();
    return mapping_count() + MOST_FOR_ONE_BLOCK > limit ? limit : 0;
}
