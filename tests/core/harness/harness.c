#include "harness.h"

#include "intercept.h"

#include <stdarg.h>
#include <sys/wait.h>
#include <tenon/plugin.h>
#include <unistd.h>

enum { MAX_KEPT = 4096, MAX_THREADS = 64 };

static Suite *suite;
static tenon_tensor *kept[MAX_KEPT];
static char *texts[MAX_KEPT];
static atomic_int kept_count, text_count;

static void release_kept(void) {
    while (kept_count > 0) {
        tenon_tensor *tensor = kept[--kept_count];
        kept[kept_count] = NULL; /* or a leak checker would take the tensor for reachable */
        tenon_release(tensor);
    }
}

void register_test(const char *file, const TTest *test, int count) {
    static const char *latest_file = "";
    static TCase *topic;
    suite = suite ? suite : suite_create("core");
    if (strcmp(file, latest_file) != 0) {
        const char *name = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
        topic = tcase_create(text_of("%.*s", (int)strcspn(name, "."), name));
        tcase_add_checked_fixture(topic, NULL, release_kept);
        suite_add_tcase(suite, topic);
        latest_file = file;
    }
    tcase_add_loop_test(topic, test, 0, count);
}

int main(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
    return run_suite(suite);
}

void fail_at(const char *file, int line, const char *format, ...) {
    fail_allocation(0, false); /* Check needs memory to report */
    char message[1500];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ck_abort_msg("%s:%d: %s", file, line, message);
    abort();
}

void expect_equal(const char *file, int line, const char *what, int64_t found, int64_t expected) {
    if (found != expected) {
        fail_at(file, line, "%s is %lld, not %lld", what, (long long)found, (long long)expected);
    }
}

void expect_text(const char *file, int line, const char *found, const char *expected, bool whole) {
    if (!found || (whole ? strcmp(found, expected) != 0 : !strstr(found, expected))) {
        fail_at(file, line, "expected \"%s\", found \"%s\"", expected, found ? found : "(NULL)");
    }
}

tenon_tensor *keep(tenon_tensor *tensor) {
    int place = kept_count++;
    EXPECT(place < MAX_KEPT);
    return kept[place] = tensor;
}

char *text_of(const char *format, ...) {
    int place = text_count++;
    EXPECT(place < MAX_KEPT);
    va_list arguments;
    va_start(arguments, format);
    EXPECT(vasprintf(&texts[place], format, arguments) >= 0);
    va_end(arguments);
    return texts[place];
}

void pause_briefly(void) {
    usleep(200);
}

pthread_t start_thread(void *(*run)(void *), void *argument) {
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, run, argument), 0);
    return thread;
}

void *on_thread(void *(*run)(void *), void *argument) {
    void *result = NULL;
    EXPECT_EQ(pthread_join(start_thread(run, argument), &result), 0);
    return result;
}

void on_threads(int count, void *(*run)(void *)) {
    pthread_t threads[MAX_THREADS];
    EXPECT(count <= MAX_THREADS);
    for (intptr_t i = 0; i < count; i++) {
        threads[i] = start_thread(run, (void *)i);
    }
    for (int i = 0; i < count; i++) {
        EXPECT_EQ(pthread_join(threads[i], NULL), 0);
    }
}

/* A meeting ends only once two threads are in the loop, and then calls `visit` on each. */
typedef struct {
    atomic_int arrived;
    void (*visit)(void);
} meeting;

static void meet(void *ctx, int64_t index, int32_t worker) {
    (void)index, (void)worker;
    meeting *place = ctx;
    place->arrived++;
    AWAIT(place->arrived >= 2);
    place->visit();
}

void on_caller_and_worker(void (*visit)(void)) {
    meeting place = {0, visit};
    tenon_host_services()->parallel_for(2, 2, meet, &place);
}

int in_child(int (*run)(void *), void *argument) {
    pid_t child = fork();
    if (child == 0) {
        _exit(run(argument));
    }
    int status = 0;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child);
    return status;
}
