/* Each driver call of a whole program fails in turn, in a process of its own. */
#include "fixture.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 96, FAILED_NOTHING = 7 };

typedef struct {
    float input[SIDE * SIDE];
    float result;
    atomic_int holds;
    atomic_int releases;
    tenon_tensor *tensors[12];
    tenon_event *event;
    void *stream;
    tenon_op *expression;
} program;

static tenon_hold new_hold(program *run) {
    run->holds++;
    return counting_hold(&run->releases);
}

static tenon_status use_allocator(DLDeviceType type, const char *name) {
    const tenon_allocator *allocator = NULL;
    tenon_status status = tenon_find_allocator(name, &allocator);
    return status == TENON_OK ? tenon_set_allocator(type, TENON_THREAD, allocator, NULL) : status;
}

static void ignore_record(void *ctx, const tenon_field *fields, int32_t count) {
    (void)ctx, (void)fields, (void)count;
}

/* Runs up to the first failure, and returns whether there was none. The input is all ones. */
static bool run_steps(program *run) {
    tenon_tensor **t = run->tensors;
    static int32_t picks[] = {0, -1};
    DLTensor input = {run->input, CPU, 2, F32, (int64_t[]){SIDE, SIDE}, (int64_t[]){1, SIDE}, 0};
    DLTensor indices = {picks, CPU, 1, I32, (int64_t[]){2}, NULL, 0};
    DLTensor result = {&run->result, CPU, 0, F32, NULL, NULL, 0};
    int32_t done = 0;
    double seconds = 0;
    return !(tenon_inspect("devices", ignore_record, NULL) ||
             tenon_stream_create(GPU, &run->stream) || tenon_set_stream(GPU, run->stream, NULL) ||
             tenon_from_host(&input, new_hold(run), TENON_COPY_ASYNC, GPU, &t[0]) ||
             tenon_from_host(&indices, new_hold(run), TENON_COPY_NOW, GPU, &t[1]) ||
             tenon_wrap(tenon_dltensor(t[0]), 0, new_hold(run), &t[2]) ||
             tenon_take(t[2], t[1], 0, &t[3]) || tenon_matmul(t[3], t[0], &t[4]) ||
             tenon_call(run->expression, (const tenon_tensor *[]){t[4]}, 1, NULL, &t[5], 1) ||
             tenon_sum(t[0], 0, NULL, 0, &t[6]) ||
             tenon_event_record_timed(GPU, run->stream, &run->event) ||
             tenon_stream_wait(GPU, NULL, run->event) || tenon_event_query(run->event, &done) ||
             use_allocator(kDLCUDA, "cuda_managed") || tenon_add(t[5], t[6], &t[7]) ||
             tenon_max(t[7], 0, NULL, 0, &t[8]) || tenon_copy_to(t[8], SECOND_GPU, &t[9]) ||
             use_allocator(kDLCPU, "cuda_pinned") || tenon_copy_to(t[9], CPU, &t[10]) ||
             tenon_to_host(t[10], &result) ||
             tenon_event_elapsed(run->event, run->event, &seconds) || tenon_synchronize(GPU));
}

static void clean_up(program *run) {
    /* The wrapper borrows the memory of an earlier tensor, which must outlast its work. */
    if (tenon_synchronize(GPU) != TENON_OK) {
        tenon_synchronize(GPU);
    }
    for (int i = COUNT_OF(run->tensors) - 1; i >= 0; i--) {
        tenon_release(run->tensors[i]);
    }
    tenon_event_free(run->event);
    tenon_op_free(run->expression);
    tenon_set_stream(GPU, NULL, NULL);
    if (run->stream && tenon_stream_destroy(GPU, run->stream) && standin_count().streams > 0) {
        ASSERT_OK(tenon_stream_destroy(GPU, run->stream));
    }
    tenon_trim(NULL);
    standin_fail("no more", 0, 0, 0);
    ASSERT_OK(tenon_synchronize(GPU));
    ASSERT_OK(tenon_synchronize(SECOND_GPU));
    tenon_trim(NULL);
}

/* Too long for a launch's parameters, so that it needs memory of its own. */
enum { TERMS = 120 };

static tenon_op *compile_long_sum(void) {
    char text[2 * TERMS] = "x";
    for (size_t i = 1; i < TERMS; i++) {
        memcpy(text + 2 * i - 1, "+x", 3);
    }
    tenon_op *op = NULL;
    ASSERT_OK(tenon_compile(text, (const char *[]){"x"}, 1, &op));
    return op;
}

static int run_with_failure(int64_t number, CUresult injected, const char *name) {
    static program run;
    for (int i = 0; i < SIDE * SIDE; i++) {
        run.input[i] = 1;
    }
    run.expression = compile_long_sum();
    standin_fail(NULL, number, 1, injected);
    bool succeeded = run_steps(&run);
    const char *call = standin_failed_call();
    if (succeeded) {
        ck_assert_float_eq(run.result, TERMS * SIDE + SIDE * SIDE);
    } else {
        const char *message = tenon_last_error();
        ck_assert_msg(call, "with no failure: %s", message);
        ck_assert_msg(strstr(call, "library") || strstr(message, call), "%s: %s", call, message);
        ck_assert_msg(strstr(message, name) || strstr(message, "CUBLAS_"), "%s: %s", call, message);
    }
    clean_up(&run);
    standin_counts left = standin_count();
    CUcontext current = NULL;
    ck_assert(cuCtxGetCurrent(&current) == CUDA_SUCCESS && !current);
    /* One pinned block stays for the reports of take. */
    ck_assert_msg(left.device_blocks + left.events + left.streams + left.misuses == 0 &&
                      left.host_blocks <= 1 && left.pools <= 2 && run.releases == run.holds,
                  "call %d (%s): %d + %d blocks, %d events, %d streams, %d misuses, %d of %d holds",
                  (int)number, call ? call : "in clean-up", (int)left.device_blocks,
                  (int)left.host_blocks, (int)left.events, (int)left.streams, (int)left.misuses,
                  run.releases, run.holds);
    return left.calls <= number ? FAILED_NOTHING : 0;
}

START_TEST(each_call_can_fail_with_nothing_leaked_and_each_hold_released_once) {
    bool is_memory = _i % 2;
    standin_settings()->has_pools = _i < 2;
    if (is_memory) {
        use_cublas();
    }
    int status = 0;
    int64_t number = is_emulated() ? 4 * _i : 0; /* a sample then, and another in each variant */
    for (; status == 0; number += is_emulated() ? 13 : 1) {
        pid_t child = check_fork();
        if (child == 0) {
            _exit(is_memory ? run_with_failure(number, CUDA_ERROR_OUT_OF_MEMORY,
                                               "CUDA_ERROR_OUT_OF_MEMORY")
                            : run_with_failure(number, CUDA_ERROR_UNKNOWN, "CUDA_ERROR_UNKNOWN"));
        }
        ck_assert_int_eq(waitpid(child, &status, 0), child);
        if (status != 0 && (!WIFEXITED(status) || WEXITSTATUS(status) != FAILED_NOTHING)) {
            fprintf(stderr, "failing call %d ended with status %#x\n", (int)number, status);
            _exit(1); /* which keeps the child's message */
        }
    }
    ck_assert_int_gt(number, 200);
}
END_TEST

START_TEST(ptx_that_the_driver_cannot_read_says_what_to_do) {
    tenon_tensor *x = ramp(GPU, 4, 0);
    standin_fail("cuModuleLoadData", 0, 1, CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
    ASSERT_FAILS(tenon_neg_into(x, x), TENON_DEVICE, "PTX compiler is too old");
    tenon_release(x);
}
END_TEST

void add_fault_tests(Suite *suite) {
    TCase *tests = add_case(suite, "faults");
    tcase_add_loop_test(tests, each_call_can_fail_with_nothing_leaked_and_each_hold_released_once,
                        0, 3);
    tcase_add_test(tests, ptx_that_the_driver_cannot_read_says_what_to_do);
}
