/* A block ends as near to a forbidden page as its alignment allows, so that an overrun faults at
 * the instruction that makes it. The few bytes between the two are checked when the block is freed.
 * A freed block stays forbidden for a while, so that a late use faults too. */
#include "allocators.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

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
