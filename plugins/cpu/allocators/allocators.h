/* The host's allocators: `cpu`, which caches, and `system` and `guard`, which help to find faults.
 */
#ifndef CPU_ALLOCATORS_H
#define CPU_ALLOCATORS_H

#include <stdbool.h>
#include <tenon/plugin.h>

tenon_status cpu_register_allocators(const tenon_host *services);

/* These return NULL if there is no memory. `bytes` is 1 to PTRDIFF_MAX. */

/* Straight from libc; give it back with free(). */
void *heap_allocate(size_t bytes, size_t alignment);

/* Tiny blocks, whose size and alignment are multiples of GRAIN, packed into slabs from libc. */
enum { GRAIN = 64, LARGEST_TINY_BLOCK = 512 };
bool slabs_start(void);
void *slabs_allocate(size_t bytes);
void slabs_deallocate(void *block);

/* Small blocks, from slabs or libc through a cache for each thread. */
enum { LARGEST_SMALL_BLOCK = 64 << 10 };
bool small_start(void);
void *small_allocate(size_t bytes, size_t alignment);
void small_deallocate(void *block, size_t bytes, size_t alignment);
size_t small_cached_bytes(void);
void small_trim(void);

/* Large blocks, through one shared cache. */
bool large_start(size_t cap);
void *large_allocate(size_t bytes, size_t alignment);
void large_deallocate(void *block, size_t bytes);
size_t large_cached_bytes(void);
void large_trim(void);
/* Sets part of the cap aside for small blocks, dropping large ones to make room, and returns it. */
bool cap_reserve(size_t bytes);
void cap_return(size_t bytes);

/* Whole pages for large blocks, in few mappings however many the blocks are. */
enum { HUGE_PAGE = 2 << 20 };
static inline bool has_huge_pages(size_t length) {
    return length >= HUGE_PAGE;
}
bool mappings_start(void);
void *mappings_allocate(size_t length, size_t alignment);
/* Frees all but the first `remaining` bytes. Unless that is 0, has_huge_pages() must not change. */
void mappings_shorten(void *block, size_t length, size_t remaining);
void mappings_trim(void);

/* Blocks that end at a page which may not be touched. */
void *guard_allocate(size_t bytes, size_t alignment);
void guard_deallocate(void *block, size_t bytes);
/* The kernel's limit on a process's mappings, if there is no room under it for a block; else 0. */
long guard_exhausted_limit(void);

size_t whole_pages(size_t bytes);
/* `flags` are mmap()'s, beyond those for private memory. */
void *map_pages(size_t length, int flags);
/* The most bytes, and the bytes, from the start of a page to the next multiple of `alignment`. */
size_t alignment_slack(size_t alignment);
size_t padding_before(const void *address, size_t alignment);

#endif
