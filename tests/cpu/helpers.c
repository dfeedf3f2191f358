#include "helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define SELECTOR(isa)                                                                              \
    static void select_##isa(void) {                                                               \
        setenv("TENON_CPU_ISA", #isa, 1);                                                          \
    }

#ifdef __x86_64__
#define ISAS(X) X(baseline) X(avx2) X(avx512)
#else
#define ISAS(X) X(neon)
#endif

ISAS(SELECTOR)

/* Asks in a child, since the environment is read once. Any other fault is left for the tests. */
static int is_rejected(SFun select) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        select();
        _exit(tenon_init() != TENON_OK && strstr(tenon_last_error(), "TENON_CPU_ISA"));
    }
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 1;
}

Suite *suite_for_each_isa(const char *name, const TTest *const *tests, int32_t test_count) {
#define ROW(isa) {#isa, select_##isa},
    static const struct {
        const char *name;
        SFun select;
    } isas[] = {ISAS(ROW)};
    Suite *suite = suite_create(name);
    for (int32_t i = 0; i < COUNT_OF(isas); i++) {
        if (is_rejected(isas[i].select)) {
            report_skip(isas[i].name, "this CPU or this build lacks it");
            continue;
        }
        TCase *group = tcase_create(isas[i].name);
        tcase_add_checked_fixture(group, isas[i].select, NULL);
        for (int32_t k = 0; k < test_count; k++) {
            tcase_add_test(group, tests[k]);
        }
        suite_add_tcase(suite, group);
    }
    if (under_valgrind()) {
        report_skip("some comparisons", "valgrind has no long double and no rounding modes");
    }
    return suite;
}

fenced fenced_new(size_t bytes, int at_start) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t usable = (bytes + page - 1) / page * page;
    char *mapping = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    /* qemu refuses to protect no bytes. */
    if (mapping == MAP_FAILED ||
        (usable && mprotect(mapping + page, usable, PROT_READ | PROT_WRITE) != 0)) {
        ck_abort_msg("cannot map %zu bytes", bytes);
    }
    /* Only a hint, which saves most of a large test's page faults. */
    madvise(mapping + page, usable, MADV_HUGEPAGE);
    return (fenced){mapping + page + (at_start ? 0 : usable - bytes), mapping, usable + 2 * page};
}

void fenced_free(fenced block) {
    munmap(block.mapping, block.mapped);
}

void fill_random(void *data, size_t bytes, uint64_t *state) {
    size_t done = 0;
    for (; done + 8 <= bytes; done += 8) {
        uint64_t word = next_random(state);
        memcpy((char *)data + done, &word, 8);
    }
    uint64_t word = next_random(state);
    memcpy((char *)data + done, &word, bytes - done);
}

void run_vectors(const char *op, int64_t count, DLDataType dtype, const void *a, const void *b,
                 const void *c, DLDataType out_dtype, void *out) {
    const void *data[] = {a, b, c};
    tenon_tensor *inputs[3];
    int32_t input_count = 0;
    for (; input_count < 3 && data[input_count]; input_count++) {
        int is_condition = input_count == 0 && strcmp(op, "select") == 0;
        inputs[input_count] =
            borrow((void *)data[input_count], is_condition ? BOOL : dtype, 1, &count);
    }
    tenon_tensor *result = borrow(out, out_dtype, 1, &count);
    const tenon_op *found = NULL;
    ASSERT_OK(tenon_find_op(op, &found));
    ASSERT_OK(
        tenon_call_into(found, (const tenon_tensor *const *)inputs, input_count, NULL, &result, 1));
    tenon_release(result);
    for (int32_t i = 0; i < input_count; i++) {
        tenon_release(inputs[i]);
    }
}

static int is_nan(const void *element, DLDataType dtype) {
    uint64_t bits = 0;
    memcpy(&bits, element, dtype.bits / 8);
    uint64_t infinity = dtype.code == kDLBfloat ? 0x7f80
                        : dtype.bits == 16      ? 0x7c00
                        : dtype.bits == 32      ? 0x7f800000
                                                : 0x7ff0000000000000;
    return (bits & ~((uint64_t)1 << (dtype.bits - 1))) > infinity;
}

int same_value(const void *a, const void *b, DLDataType dtype) {
    if (memcmp(a, b, dtype.bits / 8 * (size_t)dtype.lanes) == 0) {
        return 1;
    }
    if (dtype.code == kDLComplex) {
        DLDataType part = {kDLFloat, dtype.bits / 2, 1};
        return same_value(a, b, part) &&
               same_value((const char *)a + part.bits / 8, (const char *)b + part.bits / 8, part);
    }
    return (dtype.code == kDLFloat || dtype.code == kDLBfloat) && dtype.lanes == 1 &&
           is_nan(a, dtype) && is_nan(b, dtype);
}
