/* The address space of large blocks.
 *
 * A process may have some 65,000 mappings, and to unmap a block between two others makes one more.
 * So only while blocks are few is each mapped and unmapped by itself. Once they are a crowd,
 * address space comes and goes in batches. A freed block's memory then returns to the kernel at
 * once, but its addresses stay mapped, as an idle range, until they are used again or add up to a
 * batch. */
#include "allocators.h"
#include "ranges.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { CROWD = 1024, BATCHES = 64 };

/* The kernel joins only mappings of one kind, so blocks with and without huge pages stay apart. */
struct space {
    size_t blocks;
    size_t block_bytes;
    struct range *idle;
};

/* Memory is never given back under this lock, since that is slow. Empty addresses are. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct space ordinary;
static struct space huge;

static void lock(void) {
    pthread_mutex_lock(&mutex);
}

static void unlock(void) {
    pthread_mutex_unlock(&mutex);
}

bool mappings_start(void) {
    return pthread_atfork(lock, unlock, unlock) == 0;
}

static struct space *space_for(size_t length) {
    return has_huge_pages(length) ? &huge : &ordinary;
}

/* 0 if there is no crowd. As a share of what is in use, it is modest under any limit. */
static size_t batch_length(const struct space *space) {
    return space->blocks > CROWD ? whole_pages(space->block_bytes / BATCHES) : 0;
}

/* malloc() can fail for the same reason as munmap() did. The record then lies in its own range. */
static void keep_idle(struct range **ranges, struct range range) {
    struct range *record = malloc(sizeof *record);
    record = record ? record : (struct range *)range.start;
    *record = range;
    ranges_insert(ranges, record);
}

static struct range consume(struct range *record) {
    struct range range = *record;
    if ((char *)record != range.start) {
        free(record);
    }
    return range;
}

/* Takes the idle range at `address`, if any, into the neighbouring `range`. */
static void absorb(struct space *space, struct range *range, const char *address) {
    struct range *record = ranges_take_containing(&space->idle, address);
    if (record) {
        struct range neighbour = consume(record);
        range->start = neighbour.start < range->start ? neighbour.start : range->start;
        range->length += neighbour.length;
    }
}

/* Disposes of addresses that have no memory behind them. With their idle neighbours they are
 * unmapped if that makes `enough` bytes, and the kernel agrees; otherwise they become idle. */
static void retire(struct space *space, char *start, size_t length, size_t enough) {
    if (!length) {
        return;
    }
    struct range joined = {.start = start, .length = length};
    absorb(space, &joined, start - 1);
    absorb(space, &joined, start + length);
    if (joined.length < enough || munmap(joined.start, joined.length) != 0) {
        keep_idle(&space->idle, joined);
    }
}

/* Unmaps idle ranges of at least `shortest` bytes until it has `wanted`; says how many it lacks. */
static size_t unmap_idle(struct space *space, size_t shortest, size_t wanted) {
    struct range *refused = NULL;
    struct range *record;
    while (wanted && (record = ranges_take_first_fit(&space->idle, shortest))) {
        struct range range = consume(record);
        if (munmap(range.start, range.length) == 0) {
            wanted -= wanted < range.length ? wanted : range.length;
        } else {
            keep_idle(&refused, range);
        }
    }
    while ((record = ranges_take_first_fit(&refused, 0))) {
        ranges_insert(&space->idle, record);
    }
    return wanted;
}

/* The first aligned block within `whole`, whose two ends are retired. */
static char *cut(struct space *space, struct range whole, size_t length, size_t alignment,
                 size_t enough) {
    size_t before = padding_before(whole.start, alignment);
    retire(space, whole.start, before, enough);
    retire(space, whole.start + before + length, whole.length - before - length, enough);
    return whole.start + before;
}

static char *cut_from_idle(struct space *space, size_t length, size_t alignment) {
    struct range *record = ranges_take_first_fit(&space->idle, length + alignment_slack(alignment));
    return record ? cut(space, consume(record), length, alignment, SIZE_MAX) : NULL;
}

/* The kernel would refuse to overcommit a great batch, though it grants each block in it. */
static char *cut_from_new_batch(struct space *space, size_t length, size_t alignment) {
    struct range batch = {.length = batch_length(space)};
    if (batch.length <= length + alignment_slack(alignment)) {
        return NULL;
    }
    batch.start = map_pages(batch.length, MAP_NORESERVE);
    if (!batch.start) {
        return NULL;
    }
    madvise(batch.start, batch.length, space == &huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return cut(space, batch, length, alignment, SIZE_MAX);
}

/* Whether the resource has a limit, which leaves room for this beside the blocks in use. */
static bool could_fit(int resource, size_t length) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
           length < limit.rlim_cur &&
           ordinary.block_bytes + huge.block_bytes < limit.rlim_cur - length;
}

/* Under `ulimit -v` idle ranges count too, and more mappings are better than a failure. */
static bool make_way(size_t length) {
    if (!could_fit(RLIMIT_AS, length) && !could_fit(RLIMIT_DATA, length)) {
        return false;
    }
    return unmap_idle(&ordinary, 0, unmap_idle(&huge, 0, length)) < length;
}

static char *map_alone(struct space *space, size_t length, size_t alignment) {
    alignment = space == &huge && alignment < HUGE_PAGE ? HUGE_PAGE : alignment;
    struct range whole = {.length = length + alignment_slack(alignment)};
    whole.start = map_pages(whole.length, 0);
    if (!whole.start && make_way(whole.length)) {
        whole.start = map_pages(whole.length, 0);
    }
    if (!whole.start) {
        return NULL;
    }
    char *block = cut(space, whole, length, alignment, 0);
    if (space == &huge) {
        madvise(block, length, MADV_HUGEPAGE);
    }
    return block;
}

void *mappings_allocate(size_t length, size_t alignment) {
    if (length > PTRDIFF_MAX || alignment > PTRDIFF_MAX) {
        return NULL;
    }
    struct space *space = space_for(length);
    lock();
    char *block = cut_from_idle(space, length, alignment);
    block = block ? block : cut_from_new_batch(space, length, alignment);
    block = block ? block : map_alone(space, length, alignment);
    if (block) {
        space->blocks++;
        space->block_bytes += length;
    }
    unlock();
    return block;
}

void mappings_shorten(void *block, size_t length, size_t remaining) {
    struct space *space = space_for(length);
    char *start = (char *)block + remaining;
    length -= remaining;

    lock();
    space->block_bytes -= length;
    if (!remaining && --space->blocks == CROWD) {
        unmap_idle(space, 0, SIZE_MAX);
    }
    bool is_crowded = space->blocks > CROWD;
    unlock();

    /* Each can fail: madvise() on locked memory, and munmap() at the limit of mappings. */
    if (!is_crowded || madvise(start, length, MADV_DONTNEED) != 0) {
        if (munmap(start, length) == 0) {
            return;
        }
        madvise(start, length, MADV_DONTNEED);
    }
    lock();
    retire(space, start, length, batch_length(space));
    unlock();
}

void mappings_trim(void) {
    lock();
    unmap_idle(&ordinary, batch_length(&ordinary), SIZE_MAX);
    unmap_idle(&huge, batch_length(&huge), SIZE_MAX);
    unlock();
}
