#include "support.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void assert_status(tenon_status found, tenon_status expected, const char *text, const char *call,
                   const char *file, int line) {
    if (found != expected || (found != TENON_OK && !strstr(tenon_last_error(), text))) {
        ck_abort_msg("%s:%d: %s gave status %d (%.900s), not %d (%s)", file, line, call, found,
                     found == TENON_OK ? "" : tenon_last_error(), expected, text);
    }
}

tenon_tensor *borrow(void *data, DLDataType dtype, int32_t ndim, const int64_t *shape) {
    DLTensor view = {data, CPU, ndim, dtype, (int64_t *)shape, NULL, 0};
    tenon_tensor *tensor = NULL;
    ASSERT_OK(tenon_wrap(&view, 0, BORROW, &tensor));
    return tensor;
}

uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    uint64_t mixed = (*state ^ (*state >> 32)) * 0x9e3779b97f4a7c15U;
    return mixed ^ (mixed >> 29);
}

static void forget_tenon_variables(void) {
    for (char **entry = environ; *entry;) {
        char *name =
            strncmp(*entry, "TENON_", 6) == 0 ? strndup(*entry, strcspn(*entry, "=")) : NULL;
        entry = name && unsetenv(name) == 0 ? environ : entry + 1;
        free(name);
    }
    unsetenv("OMP_NUM_THREADS");
}

bool is_emulated(void) {
    return getenv("TESTS_EMULATOR") != NULL;
}

bool under_thread_sanitizer(void) {
    return dlsym(RTLD_DEFAULT, "__tsan_init") != NULL;
}

bool is_instrumented(void) {
    return is_emulated() || under_thread_sanitizer() || dlsym(RTLD_DEFAULT, "__asan_init") != NULL;
}

bool under_valgrind(void) {
    const char *emulator = getenv("TESTS_EMULATOR");
    return emulator && strcmp(emulator, "valgrind") == 0;
}

int64_t rounds_of(int64_t count) {
    return is_emulated() ? (count + 9) / 10 : count;
}

/* Check knows no skip, and takes the test for passed. summary.py sets that right from this line. */
void skip_test(const char *reason) {
    printf("skipped test %s: %s\n", tcase_name(), reason);
    fflush(stdout);
    _exit(EXIT_SUCCESS);
}

void report_skip(const char *what, const char *reason) {
    printf("skipped %s: %s\n", what, reason);
    fflush(stdout);
}

void leave_child(bool failed) {
    if (under_valgrind()) {
        execlp(failed ? "false" : "true", "child", (char *)NULL);
    }
    _exit(failed);
}

int run_suite(Suite *suite) {
    forget_tenon_variables();
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
