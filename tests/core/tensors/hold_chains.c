/* Tensors that keep each other alive, to any depth. */
#include "core/harness/doubles.h"
#include "core/harness/intercept.h"

#include <unistd.h>

enum { DEPTH = 1000000 };

static float data[4] = {1, 2, 3, 4};
static const DLTensor vector = {data, {kDLCPU, 0}, 1, {kDLFloat, 32, 1}, (int64_t[]){4}, NULL, 0};
static int64_t holds_run;

static void release_previous(void *tensor) {
    tenon_release(tensor);
    holds_run++; /* last, or the release would be a jump that takes no stack */
}

static tenon_tensor *holding(tenon_tensor *previous) {
    return MAKE(tenon_wrap, &vector, 0, (tenon_hold){release_previous, previous});
}

static void *release_and_count(void *tensor) {
    tenon_release(tensor);
    return (void *)(intptr_t)holds_run;
}

/* On a new thread, for which this is the first call. Gives the holds that ran by its return. */
static int64_t release_on_a_small_stack(tenon_tensor *tensor) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    long least = sysconf(_SC_THREAD_STACK_MIN);
    long bytes = is_instrumented() ? 1 << 20 : 64 << 10;
    EXPECT_EQ(pthread_attr_setstacksize(&attributes, (size_t)(bytes < least ? least : bytes)), 0);
    pthread_t thread;
    void *count = NULL;
    EXPECT_EQ(pthread_create(&thread, &attributes, release_and_count, tensor), 0);
    EXPECT_EQ(pthread_join(thread, &count), 0);
    pthread_attr_destroy(&attributes);
    return (intptr_t)count;
}

static int64_t chain_depth(void) {
    return is_instrumented() ? DEPTH / 20 : DEPTH;
}

TEST_EACH(a_chain_of_holds_is_released_on_a_small_stack, 2) {
    const int64_t depth = chain_depth();
    tenon_tensor *last = NULL;
    for (int64_t i = 0; i < depth; i++) {
        last = holding(last);
        if (_i) {
            tenon_tensor *view = MAKE(tenon_reshape, last, SHAPE(2, 2));
            tenon_release(last);
            last = view;
        }
    }
    EXPECT_EQ(release_on_a_small_stack(last), depth);
}

static void release_previous_and_a_leaf(void *tensor) {
    tenon_release(holding(NULL));
    release_previous(tensor);
    tenon_release(holding(NULL));
}

TEST(holds_that_release_several_tensors_each_run_once) {
    enum { LINKS = 10000 };
    tenon_tensor *last = NULL;
    for (int i = 0; i < LINKS; i++) {
        last = MAKE(tenon_wrap, &vector, 0, (tenon_hold){release_previous_and_a_leaf, last});
    }
    EXPECT_EQ(release_on_a_small_stack(last), 3 * LINKS);
}

static void expect_inner_holds_to_run(void *tensor) {
    tenon_release(tensor);
    EXPECT_EQ(holds_run, 7);
}

TEST(eight_holds_run_inside_each_other) {
    tenon_tensor *last = NULL;
    for (int i = 0; i < 7; i++) {
        last = holding(last);
    }
    tenon_release(MAKE(tenon_wrap, &vector, 0, (tenon_hold){expect_inner_holds_to_run, last}));
    EXPECT_EQ(holds_run, 7);
}

static tenon_tensor *round_trip(tenon_tensor *tensor, bool legacy) {
    tenon_tensor *imported;
    if (legacy) {
        DLManagedTensor *managed;
        EXPECT_EQ(tenon_to_dlpack_legacy(tensor, &managed), TENON_OK);
        imported = MAKE(tenon_from_dlpack_legacy, managed);
    } else {
        DLManagedTensorVersioned *managed;
        EXPECT_EQ(tenon_to_dlpack(tensor, &managed), TENON_OK);
        imported = MAKE(tenon_from_dlpack, managed);
    }
    tenon_release(tensor);
    return imported;
}

TEST_EACH(round_trips_through_dlpack_keep_no_memory, 2) {
    const int64_t depth = chain_depth();
    tenon_tensor *tensor = round_trip(round_trip(holding(NULL), _i), _i);
    int64_t live = heap_so_far().live;
    for (int64_t i = 0; i < depth; i++) {
        tensor = round_trip(tensor, _i);
    }
    EXPECT(heap_so_far().live <= live);
    EXPECT_VALUES(tensor, 1, 2, 3, 4);
    EXPECT_EQ(holds_run, 0);
    EXPECT_EQ(release_on_a_small_stack(tensor), 1);
}

TEST(an_export_that_its_consumer_changed_is_imported_as_changed) {
    tenon_tensor *tensor = holding(NULL);
    DLManagedTensorVersioned *managed;
    ASSERT_OK(tenon_to_dlpack(tensor, &managed));
    managed->flags = DLPACK_FLAG_BITMASK_READ_ONLY;
    managed->dl_tensor.shape = (int64_t[]){2};
    managed->dl_tensor.byte_offset = 2 * sizeof(float);
    tenon_tensor *imported = MAKE(tenon_from_dlpack, managed);
    EXPECT_EQ(tenon_flags(tensor), 0);
    tenon_release(tensor);
    EXPECT_EQ(tenon_flags(imported), DLPACK_FLAG_BITMASK_READ_ONLY);
    EXPECT_VALUES(imported, 3, 4);
    EXPECT_EQ(holds_run, 0);
    tenon_release(imported);
    EXPECT_EQ(holds_run, 1);
}
