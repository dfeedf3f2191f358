/* The blocks of released tensors that each thread keeps. */
#include "core/harness/doubles.h"
#include "core/harness/intercept.h"

enum { MANY = 200, HIGHEST_RANK = 12 };

static tenon_tensor *tensors[MANY];

/* Their ranks lie on both sides of the highest that is kept. */
static void *make_many(void *unused) {
    static float value;
    const int64_t ones[HIGHEST_RANK] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    for (int i = 0; i < MANY; i++) {
        tensors[i] = borrow(&value, F32, i % (HIGHEST_RANK + 1), ones);
    }
    return unused;
}

static void *release_many(void *unused) {
    for (int i = 0; i < MANY; i++) {
        const DLTensor *view = tenon_dltensor(tensors[i]);
        EXPECT_EQ(view->ndim, i % (HIGHEST_RANK + 1));
        for (int axis = 0; axis < view->ndim; axis++) {
            EXPECT(view->shape[axis] == 1 && view->strides[axis] == 1);
        }
        tenon_release(tensors[i]);
    }
    return unused;
}

static void *make_and_release(void *unused) {
    return release_many(make_many(unused));
}

static void *count_warm_requests(void *out) {
    tenon_tensor *x = MAKE(tenon_scalar, F32, 1);
    int64_t requests = 0;
    for (int round = 0; round < 2; round++) {
        requests = heap_so_far().requests;
        tenon_release(MAKE(tenon_empty, CPU, F32, SHAPE(3, 4, 5)));
        tenon_release(MAKE(tenon_add, x, x));
        tenon_release(MAKE(tenon_reshape, x, SHAPE(1, 1)));
    }
    *(int64_t *)out = heap_so_far().requests - requests;
    tenon_release(x);
    return NULL;
}

TEST(once_warm_a_small_tensor_asks_nothing_of_the_heap) {
    SKIP_IF(is_instrumented(), "the heap is not libc's");
    int64_t requests;
    count_warm_requests(&requests);
    EXPECT_EQ(requests, 0);
}

TEST(under_a_memory_checker_every_tensor_comes_from_the_heap) {
    SKIP_IF(under_thread_sanitizer() || (is_emulated() && !under_valgrind()), "no such checker");
    if (!is_instrumented()) {
        hold_back_frees();
    }
    int64_t requests;
    on_thread(count_warm_requests, &requests);
    EXPECT_EQ(requests, 3);
}

TEST(a_thread_keeps_few_and_a_trim_frees_them) {
    make_and_release(NULL);
    tenon_trim(NULL);
    int64_t live = heap_so_far().live;
    make_and_release(make_and_release(NULL));
    EXPECT(heap_so_far().live - live <= 112); /* 16 of each rank up to 6 */
    tenon_trim(NULL);
    EXPECT_EQ(heap_so_far().live, live);
}

static void *release_and_make_again(void *unused) {
    return make_many(release_many(unused));
}

TEST(blocks_move_between_threads_and_go_when_a_thread_ends) {
    int64_t live = 0;
    for (int round = 0; round < 2; round++) {
        tenon_trim(NULL);
        live = heap_so_far().live;
        make_many(NULL);
        on_thread(release_and_make_again, NULL);
        on_thread(release_many, NULL);
        on_thread(make_and_release, NULL);
    }
    EXPECT_EQ(heap_so_far().live, live);
}

static int use_in_child(void *unused) {
    on_thread(make_and_release, make_and_release(unused));
    return 0;
}

TEST(a_forked_child_goes_on_with_its_own) {
    SKIP_IF(under_thread_sanitizer(), "it forbids threads after a fork");
    make_and_release(NULL);
    EXPECT_EQ(in_child(use_in_child, NULL), 0);
    make_and_release(NULL);
}
