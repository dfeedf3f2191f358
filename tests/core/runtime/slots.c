/* Get, Set, peek, save and apply. */
#include "core/harness/doubles.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALLOCATOR, BACKEND, THREADS, SLOT_KINDS };
enum { RACERS = 4, ROUNDS = 250 };

/* The three kinds of slot behind one face. A value is a handle or a count, and 0 is empty. */
static intptr_t get(int kind) {
    return kind == ALLOCATOR ? (intptr_t)tenon_get_allocator(kDLCPU)
           : kind == BACKEND ? (intptr_t)tenon_get_backend(kDLCPU)
                             : tenon_get_threads();
}

static intptr_t peek(int kind, tenon_scope scope) {
    return kind == ALLOCATOR ? (intptr_t)tenon_peek_allocator(kDLCPU, scope)
           : kind == BACKEND ? (intptr_t)tenon_peek_backend(kDLCPU, scope)
                             : tenon_peek_threads(scope);
}

static intptr_t set(int kind, tenon_scope scope, intptr_t value) {
    const tenon_allocator *allocator = NULL;
    const tenon_backend *backend = NULL;
    int32_t threads = 0;
    ASSERT_OK(kind == ALLOCATOR ? tenon_set_allocator(kDLCPU, scope, (void *)value, &allocator)
              : kind == BACKEND ? tenon_set_backend(kDLCPU, scope, (void *)value, &backend)
                                : tenon_set_threads(scope, (int32_t)value, &threads));
    return (intptr_t)allocator + (intptr_t)backend + threads;
}

static intptr_t new_value(int kind) {
    static atomic_int count = 700;
    return kind == ALLOCATOR ? (intptr_t)add_allocator(NULL, 0)->handle
           : kind == BACKEND ? (intptr_t)add_backend(NULL, 0, NULL)->handle
                             : ++count;
}

static void *get_on_thread(void *kind) {
    return (void *)get((int)(intptr_t)kind);
}

static tenon_status register_mine(const tenon_host *host) {
    static spy_backend spy;
    tenon_backend_def def = spy_backend_def(&spy, "mine", TENON_PRIORITY_CHOSEN);
    return host->register_backend(&def, NULL);
}

static intptr_t value_of_empty_slots(int kind, bool from_environment) {
    static const tenon_plugin_def mine = PLUGIN("mine", register_mine);
    if (from_environment) {
        setenv("TENON_PLUGIN_PATH", write_plugin("tenon-mine.so", &mine), 1);
        setenv("TENON_ALLOCATOR", "system", 1);
        setenv("TENON_BACKEND", "mine", 1);
        setenv("TENON_THREADS", "333", 1);
    }
    switch (kind) {
    case ALLOCATOR:
        return (intptr_t)allocator_named(from_environment ? "system" : "cpu");
    case BACKEND:
        return (intptr_t)backend_named(from_environment ? "mine" : "cpu");
    default:
        return from_environment ? 333 : tenon_get_threads();
    }
}

static intptr_t first_filled(intptr_t own, intptr_t global, intptr_t fallback) {
    return own ? own : global ? global : fallback;
}

TEST_EACH(set_returns_what_was_effective_in_every_combination, SLOT_KINDS * 2) {
    int kind = _i / 2;
    intptr_t fallback = value_of_empty_slots(kind, _i % 2);
    intptr_t values[] = {new_value(kind), new_value(kind), new_value(kind)};
    EXPECT(fallback != 0);
    for (int bits = 0; bits < 16; bits++) {
        intptr_t own = bits & 1 ? values[0] : 0;
        intptr_t global = bits & 2 ? values[1] : 0;
        intptr_t wanted = bits & 4 ? values[2] : 0;
        tenon_scope scope = bits & 8 ? TENON_GLOBAL : TENON_THREAD;
        set(kind, TENON_GLOBAL, global);
        set(kind, TENON_THREAD, own);
        EXPECT_EQ(get(kind), first_filled(own, global, fallback));
        EXPECT_EQ(set(kind, scope, wanted), first_filled(own, global, fallback));

        own = scope == TENON_GLOBAL ? 0 : wanted;
        global = scope == TENON_GLOBAL ? wanted : global;
        EXPECT_EQ(peek(kind, TENON_THREAD), own);
        EXPECT_EQ(peek(kind, TENON_GLOBAL), global);
        EXPECT_EQ(get(kind), first_filled(own, global, fallback));
        EXPECT_EQ(on_thread(get_on_thread, (void *)(intptr_t)kind),
                  first_filled(0, global, fallback));
    }
}

TEST_EACH(a_set_that_is_the_first_call_returns_the_default, 2) {
    const tenon_allocator *allocator = NULL;
    ASSERT_OK(tenon_set_allocator(kDLCPU, _i, add_allocator(NULL, 0)->handle, &allocator));
    EXPECT_TEXT(tenon_allocator_name(allocator), "cpu");
}

static int racing_kind;

static void *set_globally(void *value) {
    return (void *)set(racing_kind, TENON_GLOBAL, (intptr_t)value);
}

TEST_EACH(a_global_set_leaves_the_slots_of_other_threads, SLOT_KINDS) {
    racing_kind = _i;
    intptr_t own = new_value(_i), global = new_value(_i);
    intptr_t fallback = set(_i, TENON_THREAD, own);
    EXPECT_EQ(on_thread(set_globally, (void *)global), fallback);
    EXPECT_EQ(get(_i), own);
    EXPECT_EQ(set(_i, TENON_THREAD, 0), own);
    EXPECT_EQ(get(_i), global);
}

static intptr_t tokens[RACERS + 1];

static void *swap_tokens(void *number) {
    intptr_t *token = &tokens[(intptr_t)number];
    for (int round = 0; round < ROUNDS * 40; round++) {
        *token = set(racing_kind, TENON_GLOBAL, *token);
    }
    return NULL;
}

/* Each thread swaps its token with the slot's. Were a Set not atomic, one token would be doubled.
 */
TEST_EACH(racing_global_sets_lose_no_value, SLOT_KINDS) {
    racing_kind = _i;
    for (int i = 0; i <= RACERS; i++) {
        tokens[i] = new_value(_i);
    }
    set(_i, TENON_GLOBAL, tokens[RACERS]);
    on_threads(RACERS, swap_tokens);
    tokens[RACERS] = peek(_i, TENON_GLOBAL);
    for (int i = 0; i <= RACERS; i++) {
        for (int j = 0; j < i; j++) {
            EXPECT(tokens[i] != tokens[j] && tokens[i] != 0);
        }
    }
}

static void *watched_page;
static size_t page_size;
static volatile intptr_t global_at_the_write = -1;

static void note_global_slot(int signal) {
    (void)signal;
    global_at_the_write = peek(racing_kind, TENON_GLOBAL);
    mprotect(watched_page, page_size, PROT_READ | PROT_WRITE);
}

/* `previous` lies in a read-only page, so the write to it stops the Set at that very point. */
TEST_EACH(previous_is_written_before_other_threads_can_reach_a_wrapper, 2) {
    SKIP_IF(is_instrumented(), "it resumes after a fault");
    racing_kind = _i;
    intptr_t before = get(_i), wrapper = new_value(_i);
    page_size = (size_t)getpagesize();
    watched_page = mmap(NULL, page_size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(watched_page != MAP_FAILED);
    EXPECT_EQ(sigaction(SIGSEGV, &(struct sigaction){.sa_handler = note_global_slot}, NULL), 0);
    ASSERT_OK(_i == ALLOCATOR
                  ? tenon_set_allocator(kDLCPU, TENON_GLOBAL, (void *)wrapper, watched_page)
                  : tenon_set_backend(kDLCPU, TENON_GLOBAL, (void *)wrapper, watched_page));
    EXPECT_EQ(global_at_the_write, 0);
    EXPECT_EQ(*(intptr_t *)watched_page, before);
    EXPECT_EQ(peek(_i, TENON_GLOBAL), wrapper);
}

static void *set_own_slot_or_the_global_one(void *number) {
    intptr_t token = tokens[(intptr_t)number];
    for (int round = 0; round < ROUNDS * 10; round++) {
        if ((intptr_t)number < 2) {
            set(racing_kind, TENON_GLOBAL, token);
            continue;
        }
        intptr_t previous = set(racing_kind, TENON_THREAD, token);
        EXPECT(previous == tokens[0] || previous == tokens[1]);
        EXPECT_EQ(get(racing_kind), token);
        EXPECT_EQ(set(racing_kind, TENON_THREAD, 0), token);
    }
    return NULL;
}

TEST_EACH(thread_sets_that_race_with_global_ones_see_only_real_values, SLOT_KINDS) {
    racing_kind = _i;
    for (int i = 0; i < RACERS; i++) {
        tokens[i] = new_value(_i);
    }
    set(_i, TENON_GLOBAL, tokens[0]);
    on_threads(RACERS, set_own_slot_or_the_global_one);
}

static void *be_the_first_call(void *unused) {
    EXPECT_TEXT(tenon_allocator_name(tenon_get_allocator(kDLCPU)), "cpu");
    EXPECT_TEXT(tenon_backend_name(tenon_get_backend(kDLCPU)), "cpu");
    return unused;
}

TEST_EACH(threads_that_race_to_start_all_see_the_defaults, 4) {
    on_threads(8, be_the_first_call);
}

TEST(a_failed_set_changes_nothing) {
    load_testdev();
    intptr_t own[] = {new_value(ALLOCATOR), new_value(BACKEND), new_value(THREADS)};
    for (int kind = 0; kind < SLOT_KINDS; kind++) {
        set(kind, TENON_THREAD, own[kind]);
    }
    for (tenon_scope scope = TENON_THREAD; scope <= TENON_GLOBAL; scope++) {
        REFUSED(TENON_INVALID, "testdev", tenon_set_allocator, kDLCPU, scope,
                allocator_named("testdev"));
        REFUSED(TENON_INVALID, "testdev", tenon_set_backend, kDLCPU, scope,
                backend_named("testdev"));
        ASSERT_FAILS(tenon_set_threads(scope, -1, NULL), TENON_INVALID, "-1");
        ASSERT_FAILS(tenon_set_threads(scope, 1025, NULL), TENON_INVALID, "1024");
    }
    REFUSED(TENON_INVALID, "scope", tenon_set_allocator, kDLCPU, 2, NULL);
    REFUSED(TENON_INVALID, "scope", tenon_set_backend, kDLCPU, -1, NULL);
    ASSERT_FAILS(tenon_set_threads(2, 1, NULL), TENON_INVALID, "scope");
    for (int kind = 0; kind < SLOT_KINDS; kind++) {
        EXPECT_EQ(peek(kind, TENON_THREAD), own[kind]);
        EXPECT_EQ(peek(kind, TENON_GLOBAL), 0);
        EXPECT_EQ(peek(kind, 2), 0);
    }
}

TEST(each_device_type_has_its_own_slots) {
    load_testdev();
    use_allocator();
    use_kernel(NULL, NULL);
    EXPECT_TEXT(tenon_allocator_name(tenon_get_allocator(kDLExtDev)), "testdev");
    EXPECT_TEXT(tenon_backend_name(tenon_get_backend(kDLExtDev)), "testdev");
    EXPECT(!tenon_peek_allocator(kDLExtDev, TENON_THREAD));
    EXPECT(!tenon_peek_backend(kDLExtDev, TENON_THREAD));
}

TEST(a_device_type_that_nothing_serves_has_no_value) {
    EXPECT(!tenon_get_allocator(kDLVulkan));
    EXPECT_CONTAINS(tenon_last_error(), "vulkan");
    EXPECT(!tenon_get_backend(kDLMetal));
    EXPECT_CONTAINS(tenon_last_error(), "metal");
    const int32_t wild[] = {0, -1, 1000, INT32_MAX, INT32_MIN};
    for (int i = 0; i < COUNT_OF(wild); i++) {
        DLDeviceType type = (DLDeviceType)wild[i];
        EXPECT(!tenon_get_allocator(type) && !tenon_get_backend(type));
        EXPECT(!tenon_peek_allocator(type, TENON_GLOBAL) &&
               !tenon_peek_backend(type, TENON_THREAD));
        REFUSED(TENON_INVALID, "device", tenon_set_allocator, type, TENON_THREAD, NULL);
        REFUSED(TENON_INVALID, "device", tenon_set_backend, type, TENON_GLOBAL, NULL);
    }
}

static void *allocate_from(void *spy) {
    ASSERT_OK(tenon_set_allocator(kDLCPU, TENON_THREAD, ((spy_allocator *)spy)->handle, NULL));
    return MAKE(tenon_empty, CPU, F32, SHAPE(10));
}

static void *release_tensor(void *tensor) {
    tenon_release(tensor);
    return NULL;
}

TEST(a_tensor_is_freed_by_its_own_allocator_after_its_thread_has_gone) {
    spy_allocator *a = add_allocator("a", 0), *b = add_allocator("b", 0);
    tenon_tensor *tensor = on_thread(allocate_from, a);
    ASSERT_OK(tenon_set_allocator(kDLCPU, TENON_GLOBAL, b->handle, NULL));
    on_thread(release_tensor, tensor);
    EXPECT(a->allocations == 1 && a->frees == 1 && b->allocations == 0 && b->frees == 0);
    EXPECT_EQ(stats_of(a->handle).live_bytes, 0);
}

static void *stream_of_this_thread(void *unused) {
    (void)unused;
    return tenon_get_stream(TESTDEV(1));
}

TEST(a_stream_belongs_to_one_thread_and_one_device) {
    char streams[40];
    void *previous = streams;
    EXPECT(!tenon_get_stream(TESTDEV(1)));
    REFUSED(TENON_INVALID, "-1", tenon_set_stream, TESTDEV(-1), streams);
    REFUSED(TENON_INVALID, "device type", tenon_set_stream, ((DLDevice){0, 0}), streams);
    for (int id = 0; id < 40; id++) {
        ASSERT_OK(tenon_set_stream(TESTDEV(id), &streams[id], &previous));
        EXPECT(!previous);
    }
    EXPECT(!on_thread(stream_of_this_thread, NULL) && !tenon_get_stream((DLDevice){kDLCUDA, 1}));
    for (int id = 0; id < 40; id++) {
        EXPECT(tenon_get_stream(TESTDEV(id)) == &streams[id]);
        ASSERT_OK(tenon_set_stream(TESTDEV(id), NULL, &previous));
        EXPECT(previous == &streams[id] && !tenon_get_stream(TESTDEV(id)));
    }
}

static void *apply_and_compare(void *saved) {
    static char other_stream;
    set(ALLOCATOR, TENON_THREAD, new_value(ALLOCATOR));
    set(BACKEND, TENON_THREAD, new_value(BACKEND));
    ASSERT_OK(tenon_set_stream(TESTDEV(2), &other_stream, NULL));
    ASSERT_OK(tenon_slots_apply(saved));
    EXPECT_EQ(peek(ALLOCATOR, TENON_THREAD), tokens[ALLOCATOR]);
    EXPECT_EQ(peek(BACKEND, TENON_THREAD), 0);
    EXPECT_EQ(peek(THREADS, TENON_THREAD), 5);
    EXPECT(tenon_get_stream(TESTDEV(1)) == tokens && !tenon_get_stream(TESTDEV(2)));
    return NULL;
}

TEST(saved_slots_restore_the_empty_ones_too_on_any_thread_and_again) {
    tenon_slots *blank = NULL, *saved = NULL;
    ASSERT_OK(tenon_slots_save(&blank));
    set(BACKEND, TENON_GLOBAL, new_value(BACKEND));
    set(ALLOCATOR, TENON_THREAD, tokens[ALLOCATOR] = new_value(ALLOCATOR));
    set(THREADS, TENON_THREAD, 5);
    ASSERT_OK(tenon_set_stream(TESTDEV(1), tokens, NULL));
    ASSERT_OK(tenon_slots_save(&saved));
    apply_and_compare(saved);
    on_thread(apply_and_compare, saved);
    ASSERT_OK(tenon_slots_apply(blank));
    EXPECT(!peek(ALLOCATOR, TENON_THREAD) && !peek(THREADS, TENON_THREAD));
    EXPECT(!tenon_get_stream(TESTDEV(1)) && peek(BACKEND, TENON_GLOBAL));
    tenon_slots_free(saved);
    tenon_slots_free(blank);
    tenon_slots_free(NULL);
}
