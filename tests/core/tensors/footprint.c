/* What a small tensor costs in memory. */
#include "core/harness/doubles.h"
#include "core/harness/intercept.h"

enum { MANY = 200000 };

static tenon_tensor *tensors[MANY];

static tenon_tensor *make_ten_floats(int way, const tenon_tensor *x, const tenon_tensor *pairs) {
    switch (way) {
    case 0:
        return MAKE(tenon_empty, CPU, F32, SHAPE(10));
    case 1:
        return MAKE(tenon_empty, CPU, F32, SHAPE(1, 2, 5));
    case 2:
        return MAKE(tenon_add, x, x);
    case 3:
        return MAKE(tenon_sum, pairs, AXES(1), 0);
    default:
        return MAKE(tenon_slice, x, 0, 0, 10, 1);
    }
}

TEST_EACH(a_tensor_of_ten_floats_takes_at_most_250_bytes, 5) {
    SKIP_IF(is_instrumented() || is_emulated(), "the heap is not libc's");
    tenon_tensor *x = iota(F32, SHAPE(10));
    tenon_tensor *pairs = iota(F32, SHAPE(10, 2));
    tenon_release(make_ten_floats(_i, x, pairs));
    size_t before = resident_bytes();
    for (int i = 0; i < MANY; i++) {
        tensors[i] = make_ten_floats(_i, x, pairs);
    }
    size_t each = (resident_bytes() - before) / MANY;
    if (each > 250) {
        fail_at(HERE, "each takes %zu bytes", each);
    }
    for (int i = 0; i < MANY; i++) {
        tenon_release(tensors[i]);
    }
}

enum { BLOCKS = 3000, THREADS = 3 };

static size_t size_of_block(int i) {
    return (size_t)(1 + i * 37 % 600);
}

static void *fill_and_free_blocks(void *number) {
    const tenon_allocator *cpu = allocator_named("cpu");
    void **blocks = (void **)tensors + (intptr_t)number * BLOCKS;
    for (int step = 1; step <= 3; step++) { /* each round renews a part of the last one's */
        for (int i = 0; i < BLOCKS; i += step) {
            tenon_deallocate(cpu, CPU, blocks[i], size_of_block(i), 64, NULL);
            ASSERT_OK(tenon_allocate(cpu, CPU, size_of_block(i), 64, NULL, &blocks[i]));
            memset(blocks[i], i + (int)(intptr_t)number, size_of_block(i));
        }
    }
    for (int i = 0; i < BLOCKS; i++) {
        for (size_t at = 0; at < size_of_block(i); at++) {
            EXPECT_EQ(((uint8_t *)blocks[i])[at], (uint8_t)(i + (intptr_t)number));
        }
        tenon_deallocate(cpu, CPU, blocks[i], size_of_block(i), 64, NULL);
        blocks[i] = NULL;
    }
    return NULL;
}

TEST_EACH(tiny_blocks_do_not_overlap_and_all_go_back, 2) {
    setenv("TENON_CPU_CACHE", _i ? "0" : "", 1);
    allocator_named("cpu");
    int64_t live = 0;
    for (int round = 0; round < 2; round++) {
        live = heap_so_far().live;
        on_threads(THREADS, fill_and_free_blocks);
    }
    EXPECT(heap_so_far().live - live <= THREADS); /* libc's, for the stacks that it keeps */
}
