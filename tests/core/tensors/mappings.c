/* The allocator cpu's use of address space, when blocks are very many. */
#include "core/harness/doubles.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

enum { MOST_BLOCKS = 200000, FEW_MAPPINGS = 2000, BYTES = 70000 };

static struct block {
    char *start;
    size_t bytes;
} blocks[MOST_BLOCKS];
static const tenon_allocator *cpu;

static void begin(void) {
    SKIP_IF(is_instrumented(), "the address space is not Tenon's alone");
    cpu = allocator_named("cpu");
}

static bool try_take(struct block *block, size_t bytes, size_t alignment) {
    block->bytes = bytes;
    return tenon_allocate(cpu, CPU, bytes, alignment, NULL, (void **)&block->start) == TENON_OK;
}

static void give(struct block *block, size_t alignment) {
    tenon_deallocate(cpu, CPU, block->start, block->bytes, alignment, NULL);
    block->start = NULL;
}

static void give_every(int step, int first, int count) {
    for (int i = first; i < count; i += step) {
        give(&blocks[i], 64);
    }
}

/* The lines about this process's mappings that contain `text`. */
static int count_lines(const char *path, const char *text) {
    FILE *file = fopen(path, "r");
    EXPECT(file != NULL);
    int count = 0;
    for (char line[4096]; fgets(line, sizeof line, file);) {
        count += strstr(line, text) != NULL;
    }
    fclose(file);
    return count;
}

static int mapping_count(void) {
    return count_lines("/proc/self/maps", "\n");
}

/* Descriptions took 22 MiB of libc's heap, which a block that it caches at the top keeps mapped. */
static void expect_a_trim_to_leave(size_t mapped) {
    tenon_trim(NULL);
    EXPECT(mapped_bytes() < mapped + 32 * MIB);
}

TEST(freeing_every_other_tensor_makes_few_mappings_and_the_rest_none) {
    static tenon_tensor *tensors[MOST_BLOCKS];
    begin();
    size_t mapped = mapped_bytes();
    for (int i = 0; i < MOST_BLOCKS; i++) {
        tensors[i] = MAKE(tenon_empty, CPU, U8, SHAPE(BYTES));
    }
    for (int first = 0; first < 2; first++) {
        for (int i = first; i < MOST_BLOCKS; i += 2) {
            tenon_release(tensors[i]);
        }
        EXPECT(mapping_count() < FEW_MAPPINGS);
        tenon_trim(NULL);
        EXPECT(mapping_count() < FEW_MAPPINGS);
    }
    expect_a_trim_to_leave(mapped);
}

/* Blocks of two sizes take turns. */
static const size_t pairs[][2] = {
    {65537, 65537}, {BYTES, 1000000}, {2 * MIB + 1, 3 * MIB}, {BYTES, 2 * MIB}};

TEST_EACH(blocks_of_any_size_freed_in_any_order_make_few_mappings, COUNT_OF(pairs)) {
    enum { COUNT = 20000 };
    begin();
    size_t mapped = mapped_bytes();
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        EXPECT(try_take(&blocks[i], pairs[_i][i % 2], 64));
        struct block *other = &blocks[next_random(&seed) % (uint64_t)(i + 1)], latest = blocks[i];
        blocks[i] = *other;
        *other = latest;
    }
    for (int part = 0; part < 8; part++) {
        EXPECT(mapping_count() < 2 * FEW_MAPPINGS);
        give_every(8, part, COUNT);
    }
    expect_a_trim_to_leave(mapped);
}

TEST(a_crowd_gives_back_memory_at_once_and_reuses_its_addresses) {
    enum { COUNT = 4000, FILLED = 400 };
    setenv("TENON_CPU_CACHE", "0", 1);
    begin();
    for (int i = 0; i < COUNT; i++) {
        EXPECT(try_take(&blocks[i], BYTES, 64));
    }
    for (int i = COUNT - 2 * FILLED; i < COUNT; i += 2) {
        memset(blocks[i].start, 1, BYTES);
    }
    size_t mapped = mapped_bytes(), resident = resident_bytes();
    give_every(2, 0, COUNT);
    EXPECT(resident_bytes() + (size_t)FILLED * BYTES < resident + 2 * MIB);
    for (int i = 0; i < COUNT; i += 2) {
        EXPECT(try_take(&blocks[i], BYTES, 64));
    }
    EXPECT(mapped_bytes() < mapped + 8 * MIB);
}

TEST(a_large_block_beside_a_crowd_has_huge_pages) {
    begin();
    SKIP_IF(access("/sys/kernel/mm/transparent_hugepage", F_OK), "the kernel has no huge pages");
    for (int i = 1; i < 4000; i++) {
        EXPECT(try_take(&blocks[i], BYTES, 64));
    }
    int advised = count_lines("/proc/self/smaps", " hg");
    EXPECT(try_take(&blocks[0], 3 * MIB, 64));
    EXPECT_EQ((uintptr_t)blocks[0].start % (2 * MIB), 0);
    EXPECT_EQ(count_lines("/proc/self/smaps", " hg"), advised + 1);
}

TEST(under_a_limit_all_the_address_space_can_be_used_and_used_again) {
    begin();
    struct rlimit limit = {mapped_bytes() + 400 * MIB, RLIM_INFINITY};
    EXPECT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
    int count = 0;
    while (try_take(&blocks[count], 128 << 10, 64)) {
        count++;
    }
    EXPECT(count >= 398 * 8);
    give_every(2, 0, count);
    EXPECT(try_take(&blocks[0], 190 * MIB, 64));
}

TEST(what_the_kernel_refuses_to_unmap_is_given_back_later) {
    enum { COUNT = 800, PAGES = 1 << 21 };
    setenv("TENON_CPU_CACHE", "0", 1);
    begin();
    size_t mapped = mapped_bytes(), page = (size_t)getpagesize();
    for (int i = 0; i < COUNT; i++) {
        EXPECT(try_take(&blocks[i], 256 << 10, 64));
    }
    char *hog = mmap(NULL, PAGES * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(hog != MAP_FAILED);
    size_t split = 0;
    while (split < PAGES && mprotect(hog + split * page, page, PROT_READ) == 0) {
        split += 2;
    }
    SKIP_IF(split == PAGES, "the kernel allows too many mappings to use up");
    give_every(2, 0, COUNT);
    tenon_trim(NULL);
    EXPECT_EQ(munmap(hog, PAGES * page), 0);
    give_every(2, 1, COUNT);
    expect_a_trim_to_leave(mapped);
}

enum { WORKERS = 3, PLACES = 1500 };

/* A block carries the address of its place at both ends, which an overlapping block would spoil. */
static void churn(struct block *places, uint64_t seed, int64_t rounds) {
    for (int64_t i = 0; i < rounds; i++) {
        uint64_t index = next_random(&seed) % PLACES;
        struct block *block = &places[index];
        size_t alignment = (size_t)64 << index % 12;
        if (block->start) {
            EXPECT(*(void **)block->start == block);
            EXPECT(((void **)(block->start + block->bytes))[-1] == block);
            give(block, alignment);
        } else {
            EXPECT(try_take(block, BYTES + next_random(&seed) % 16384 * 8, alignment));
            EXPECT_EQ((uintptr_t)block->start % alignment, 0);
            *(void **)block->start = ((void **)(block->start + block->bytes))[-1] = block;
        }
    }
}

static int churn_in_child(void *places) {
    churn(places, 9, 200);
    tenon_trim(cpu);
    leave_child(false);
}

static void *churn_and_fork(void *number) {
    struct block *places = &blocks[(intptr_t)number * PLACES];
    for (uint64_t round = 0; round < 10; round++) {
        churn(places, round * WORKERS + (uintptr_t)number, rounds_of(1000));
        /* A sanitizer's heap may be left locked in the child. */
        if (!number && !is_instrumented()) {
            EXPECT_EQ(in_child(churn_in_child, places), 0);
        } else if (round % 4 == 0) {
            tenon_trim(cpu);
        }
    }
    return NULL;
}

TEST(threads_and_forked_children_get_blocks_of_their_own_in_a_crowd) {
    setenv("TENON_CPU_CACHE", "4M", 1);
    cpu = allocator_named("cpu");
    on_threads(WORKERS, churn_and_fork);
}
