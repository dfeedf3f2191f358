/* Raw bytes, statistics, and the allocators cpu, system and guard. */
#include "core/harness/doubles.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

static const char *const names[] = {"cpu", "system", "guard"};

static char *take(const tenon_allocator *allocator, size_t bytes) {
    void *block = NULL;
    ASSERT_OK(tenon_allocate(allocator, CPU, bytes, 64, NULL, &block));
    return block;
}

static void give(const tenon_allocator *allocator, void *block, size_t bytes) {
    tenon_deallocate(allocator, CPU, block, bytes, 64, NULL);
}

TEST_EACH(blocks_have_their_size_and_alignment, COUNT_OF(names)) {
    const tenon_allocator *allocator = allocator_named(names[_i]);
    const size_t sizes[] = {1, 63, 64, 65, 4095, 4096, 4097, 70000, 2 * MIB + 1};
    for (size_t alignment = 1; alignment <= 4 * MIB; alignment *= 4) {
        void *blocks[COUNT_OF(sizes)];
        for (int i = 0; i < COUNT_OF(sizes); i++) {
            ASSERT_OK(tenon_allocate(allocator, CPU, sizes[i], alignment, NULL, &blocks[i]));
            EXPECT_EQ((uintptr_t)blocks[i] % alignment, 0);
            ((char *)blocks[i])[0] = ((char *)blocks[i])[sizes[i] - 1] = (char)i;
        }
        for (int i = 0; i < COUNT_OF(sizes); i++) {
            EXPECT(((char *)blocks[i])[0] == i && ((char *)blocks[i])[sizes[i] - 1] == i);
            tenon_deallocate(allocator, CPU, blocks[i], sizes[i], alignment, NULL);
        }
    }
    EXPECT_EQ(stats_of(allocator).live_bytes, 0);
}

TEST_EACH(an_impossible_size_gives_the_size_the_allocator_and_its_live_bytes, COUNT_OF(names)) {
    const tenon_allocator *allocator = allocator_named(names[_i]);
    char *block = take(allocator, 777);
    REFUSED(TENON_NO_MEMORY, "", tenon_allocate, allocator, CPU, SIZE_MAX, 64, NULL);
    REFUSED(TENON_NO_MEMORY, "", tenon_allocate, allocator, CPU, SIZE_MAX - 5000, 4 * MIB, NULL);
    ASSERT_OK(tenon_set_allocator(kDLCPU, TENON_THREAD, allocator, NULL));
    REFUSED(TENON_NO_MEMORY, "1000000000000000000", tenon_empty, CPU, U8,
            SHAPE(1000000000000000000));
    EXPECT_CONTAINS(tenon_last_error(), names[_i]);
    EXPECT_CONTAINS(tenon_last_error(), "777");
    give(allocator, block, 777);
}

TEST(wrong_requests_never_reach_the_allocator) {
    spy_allocator *spy = add_allocator("spy", 0);
    REFUSED(TENON_INVALID, "alignment", tenon_allocate, spy->handle, CPU, 8, 0, NULL);
    REFUSED(TENON_INVALID, "48", tenon_allocate, spy->handle, CPU, 8, 48, NULL);
    REFUSED(TENON_INVALID, "cuda", tenon_allocate, spy->handle, ((DLDevice){kDLCUDA, 0}), 8, 8,
            NULL);
    EXPECT(!take(spy->handle, 0));
    give(spy->handle, NULL, 0);
    give(NULL, NULL, 8);
    EXPECT(spy->allocations == 0 && spy->frees == 0);
}

static tenon_status allocate_badly(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                                   void *stream, void **out) {
    (void)ctx, (void)device, (void)alignment, (void)stream;
    *out = NULL;
    return bytes == 1 ? TENON_OK : TENON_NO_MEMORY;
}

TEST(an_allocator_that_gives_nothing_or_no_message_is_an_error) {
    tenon_allocator_def def = spy_allocator_def(add_allocator(NULL, 0), "hollow", 200);
    def.allocate = allocate_badly;
    ASSERT_OK(tenon_register_allocator(&def, NULL));
    REFUSED(TENON_NO_MEMORY, "hollow", tenon_empty, CPU, U8, SHAPE(1));
    tenon_fail(TENON_INVALID, "stale");
    REFUSED(TENON_NO_MEMORY, "hollow", tenon_empty, CPU, U8, SHAPE(2));
    EXPECT(!strstr(tenon_last_error(), "stale"));
}

TEST(statistics_are_exact_on_one_thread) {
    const tenon_allocator *allocator = use_allocator()->handle;
    char *small = take(allocator, 100);
    tenon_release(MAKE(tenon_empty, CPU, F32, SHAPE(250)));
    tenon_memory_stats stats = stats_of(allocator);
    EXPECT(stats.live_bytes == 100 && stats.peak_bytes == 1100 && stats.cached_bytes == 0);
    EXPECT(stats.allocations == 2 && stats.frees == 1);
    give(allocator, take(allocator, MIB), MIB);
    EXPECT_EQ(stats_of(allocator).peak_bytes, MIB + 100);
    tenon_reset_peak(allocator);
    tenon_reset_peak(NULL);
    EXPECT_EQ(stats_of(allocator).peak_bytes, 100);
    give(allocator, take(allocator, 20), 20);
    give(allocator, small, 100);
    EXPECT_EQ(stats_of(allocator).peak_bytes, 120);
}

TEST(statistics_fill_only_what_the_caller_has_room_for) {
    const tenon_allocator *allocator = use_allocator()->handle;
    RESULT(tenon_empty, CPU, U8, SHAPE(5));
    tenon_memory_stats stats[2] = {{offsetof(tenon_memory_stats, peak_bytes), 9, 9, 9, 9, 9}};
    ASSERT_OK(tenon_allocator_stats(allocator, stats));
    EXPECT(stats->live_bytes == 5 && stats->peak_bytes == 9);
    stats->struct_size = sizeof stats;
    ASSERT_OK(tenon_allocator_stats(allocator, stats));
    EXPECT_EQ(stats->allocations, 1);
    stats->struct_size = 0;
    ASSERT_FAILS(tenon_allocator_stats(allocator, stats), TENON_INVALID, "struct_size");
}

TEST(each_of_many_allocators_has_its_own_statistics) {
    for (int64_t i = 1; i <= 60; i++) {
        const tenon_allocator *allocator = use_allocator()->handle;
        RESULT(tenon_empty, CPU, U8, SHAPE(i));
        EXPECT_EQ(stats_of(allocator).live_bytes, i);
    }
}

enum { WORKERS = 4, BLOCKS = 500, BLOCK_BYTES = 1000 };
static void *handed_over[WORKERS][BLOCKS];

static void *take_blocks(void *number) {
    for (int i = 0; i < BLOCKS; i++) {
        handed_over[(intptr_t)number][i] = take(allocator_named("cpu"), BLOCK_BYTES);
    }
    return NULL;
}

static void *give_blocks_of_all(void *number) {
    for (intptr_t i = (intptr_t)number; i < (intptr_t)WORKERS * BLOCKS; i += WORKERS) {
        give(allocator_named("cpu"), handed_over[i / BLOCKS][i % BLOCKS], BLOCK_BYTES);
    }
    return NULL;
}

TEST(statistics_add_up_over_threads_that_have_gone) {
    const tenon_allocator *allocator = allocator_named("cpu");
    const int64_t total = (int64_t)WORKERS * BLOCKS * BLOCK_BYTES;
    on_threads(WORKERS, take_blocks);
    EXPECT_EQ(stats_of(allocator).live_bytes, total);
    on_threads(WORKERS, give_blocks_of_all);
    tenon_memory_stats stats = stats_of(allocator);
    EXPECT(stats.live_bytes == 0 && stats.allocations == stats.frees);
    EXPECT_EQ(stats.frees, WORKERS * BLOCKS);
    EXPECT(llabs((int64_t)stats.peak_bytes - total) <= (int64_t)(64 * KIB * WORKERS));
    tenon_trim(allocator);
    EXPECT_EQ(stats_of(allocator).cached_bytes, 0);
}

TEST(the_cache_stays_under_its_cap_and_a_trim_empties_it) {
    setenv("TENON_CPU_CACHE", "8M", 1);
    const tenon_allocator *allocator = allocator_named("cpu");
    spy_allocator *spy = add_allocator(NULL, 0);
    add_backend(NULL, 0, NULL);
    for (size_t bytes = 64 * MIB; bytes >= 16; bytes /= 2) {
        char *blocks[] = {take(allocator, bytes), take(allocator, bytes), take(allocator, bytes)};
        for (int i = 0; i < COUNT_OF(blocks); i++) {
            give(allocator, blocks[i], bytes);
            EXPECT(stats_of(allocator).cached_bytes <= 8 * MIB);
        }
    }
    EXPECT(stats_of(allocator).cached_bytes > 0);
    tenon_trim(NULL);
    EXPECT(stats_of(allocator).cached_bytes == 0 && spy->trims == 1);
}

TEST(a_cap_of_nothing_keeps_nothing) {
    setenv("TENON_CPU_CACHE", "0", 1);
    const tenon_allocator *allocator = allocator_named("cpu");
    for (size_t bytes = 1; bytes <= 16 * MIB; bytes *= 8) {
        give(allocator, take(allocator, bytes), bytes);
        EXPECT_EQ(stats_of(allocator).cached_bytes, 0);
    }
}

TEST(a_failed_allocation_trims_and_retries) {
    SKIP_IF(is_instrumented(), "the address space is not Tenon's alone");
    setenv("TENON_CPU_CACHE", "1G", 1);
    const tenon_allocator *allocator = allocator_named("cpu");
    give(allocator, take(allocator, 200 * MIB), 200 * MIB);
    EXPECT(stats_of(allocator).cached_bytes >= 200 * MIB);
    struct rlimit limit = {mapped_bytes() + 150 * MIB, RLIM_INFINITY};
    EXPECT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
    give(allocator, take(allocator, 300 * MIB), 300 * MIB);
}

TEST(resident_memory_stays_within_live_bytes_and_the_cap) {
    SKIP_IF(is_instrumented(), "the resident memory is not Tenon's alone");
    enum { PLACES = 512, CAP_MIB = 32 };
    static struct {
        char *block;
        size_t bytes;
    } places[PLACES];
    setenv("TENON_CPU_CACHE", text_of("%dM", CAP_MIB), 1);
    const tenon_allocator *allocator = allocator_named("cpu");
    size_t start = resident_bytes(), live = 0, worst = 0;
    uint64_t seed = 1;
    for (int i = 0; i < 1000000; i++) {
        __auto_type place = &places[next_random(&seed) % PLACES];
        give(allocator, place->block, place->bytes);
        live -= place->bytes;
        /* Mostly small blocks, with a wave of large ones now and then. */
        uint64_t bits = 4 + next_random(&seed) % (i % 100000 < 1000 ? 20 : 13);
        live += place->bytes = 1 + next_random(&seed) % ((size_t)1 << bits);
        place->block = take(allocator, place->bytes);
        for (size_t at = 0; at < place->bytes; at += 4096) {
            place->block[at] = 1;
        }
        if (i % 250 == 0) {
            size_t resident = resident_bytes() - start;
            worst = resident > live + worst ? resident - live : worst;
        }
    }
    printf("resident memory: at most %.1f MiB over live bytes, with a cap of %d MiB\n",
           (double)worst / MIB, CAP_MIB);
    EXPECT(worst <= (int64_t)CAP_MIB * MIB);
}

static int misuse_guarded_block(void *is_freed) {
    const tenon_allocator *allocator = allocator_named("guard");
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGSEGV, SIG_DFL);
    close(STDERR_FILENO);
    volatile char *block = take(allocator, 128);
    block[127] = 7;
    if (is_freed) {
        give(allocator, (void *)block, 128);
        return block[127] == 7;
    }
    block[128] = 1;
    return 0;
}

TEST(guard_stops_an_overrun_and_spoils_a_freed_block) {
    SKIP_IF(under_valgrind(), "valgrind would report the faults that this test makes");
    int status = in_child(misuse_guarded_block, NULL);
    EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
    status = in_child(misuse_guarded_block, &status);
    EXPECT(WIFSIGNALED(status) || WEXITSTATUS(status) == 0);
}
