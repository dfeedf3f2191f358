/* The iterator. An op on any layout must equal that op on compact copies, which this file makes one
 * element at a time, and must touch nothing but its operands. */
#include "helpers.h"

#include <stdlib.h>

enum { MAX_DIMENSIONS = 4, MAX_INPUTS = 3 };

typedef struct {
    int32_t ndim;
    int64_t shape[MAX_DIMENSIONS];
} extents;

/* How an operand lies in memory. */
typedef struct {
    int32_t order[MAX_DIMENSIONS]; /* from the slowest dimension to the fastest */
    int64_t steps[MAX_DIMENSIONS]; /* as in a slice; 0 broadcasts */
    int64_t padding;               /* elements after each run of the fastest dimension */
} arrangement;

typedef struct {
    fenced memory;
    size_t bytes;
    tenon_tensor *tensor;
} operand;

/* An expression of a, b and c; one that starts with '=' names a single op. */
typedef struct {
    const char *text;
    int32_t input_count;
    DLDataType inputs[MAX_INPUTS];
    DLDataType out;
} job;

static size_t size_of(DLDataType dtype) {
    return dtype.bits / 8 * (size_t)dtype.lanes;
}

static operand make_operand(const extents *box, const arrangement *how, DLDataType dtype,
                            uint64_t *state) {
    int64_t strides[MAX_DIMENSIONS];
    int64_t pitch = 1, first = 0, span = 1;
    for (int32_t i = box->ndim - 1; i >= 0; i--) {
        int32_t d = how->order[i];
        strides[d] = pitch * how->steps[d];
        span += llabs(strides[d]) * (box->shape[d] - 1);
        first += strides[d] < 0 ? -strides[d] * (box->shape[d] - 1) : 0;
        pitch = strides[d] == 0 ? pitch : llabs(strides[d]) * box->shape[d];
        pitch += i == box->ndim - 1 ? how->padding : 0;
    }
    operand made = {.bytes = span * size_of(dtype)};
    made.memory = fenced_new(made.bytes, next_random(state) % 4 == 0);
    fill_random(made.memory.data, made.bytes, state);
    DLTensor view = {made.memory.data + first * size_of(dtype),
                     CPU,
                     box->ndim,
                     dtype,
                     (int64_t *)box->shape,
                     strides,
                     0};
    ASSERT_OK(tenon_wrap(&view, 0, BORROW, &made.tensor));
    return made;
}

/* Steps to the next element in row-major order. */
static char *advance(const DLTensor *view, int64_t *index, char *element) {
    int64_t size = (int64_t)size_of(view->dtype);
    for (int32_t d = view->ndim - 1; d >= 0; d--) {
        if (++index[d] < view->shape[d]) {
            return element + view->strides[d] * size;
        }
        element -= view->strides[d] * (view->shape[d] - 1) * size;
        index[d] = 0;
    }
    return element;
}

static char *compact_copy(const tenon_tensor *tensor, int64_t count) {
    const DLTensor *view = tenon_dltensor(tensor);
    size_t size = size_of(view->dtype);
    char *copy = malloc(count * size);
    int64_t index[MAX_DIMENSIONS] = {0};
    char *element = view->data;
    for (int64_t i = 0; i < count; i++, element = advance(view, index, element)) {
        memcpy(copy + i * size, element, size);
    }
    return copy;
}

static void run_job(const job *work, const tenon_op *op, tenon_tensor *const *inputs,
                    tenon_tensor *out) {
    ASSERT_OK(
        tenon_call_into(op, (const tenon_tensor *const *)inputs, work->input_count, NULL, &out, 1));
}

/* In pieces so short that they go straight to the inner loop. */
static char *expected_result(const job *work, const tenon_op *op, char *const *data,
                             int64_t count) {
    char *expected = malloc(count * size_of(work->out));
    if (strcmp(work->text, "=copy") == 0) {
        return memcpy(expected, data[0], count * size_of(work->out));
    }
    for (int64_t done = 0; done < count; done += 256) {
        int64_t length = count - done < 256 ? count - done : 256;
        tenon_tensor *pieces[MAX_INPUTS + 1];
        for (int32_t i = 0; i <= work->input_count; i++) {
            DLDataType dtype = i < work->input_count ? work->inputs[i] : work->out;
            char *start = i < work->input_count ? data[i] : expected;
            pieces[i] = borrow(start + done * size_of(dtype), dtype, 1, &length);
        }
        run_job(work, op, pieces, pieces[work->input_count]);
        for (int32_t i = 0; i <= work->input_count; i++) {
            tenon_release(pieces[i]);
        }
    }
    return expected;
}

/* Compares each element and puts its former bytes back, after which nothing may have changed. */
static void compare(const job *work, const operand *out, const char *expected, const char *before,
                    int64_t count, int32_t number) {
    const DLTensor *view = tenon_dltensor(out->tensor);
    size_t size = size_of(view->dtype);
    int64_t index[MAX_DIMENSIONS] = {0};
    char *element = view->data;
    for (int64_t i = 0; i < count; i++, element = advance(view, index, element)) {
        if (!same_value(element, expected + i * size, view->dtype)) {
            ck_abort_msg("case %d, %s: element %lld differs", number, work->text, (long long)i);
        }
        memcpy(element, before + (element - out->memory.data), size);
    }
    ck_assert_msg(memcmp(out->memory.data, before, out->bytes) == 0,
                  "case %d, %s: wrote between elements", number, work->text);
}

/* `layouts` has the inputs' and then the output's. */
static void check(const job *work, const extents *box, const arrangement *layouts, int32_t number) {
    uint64_t state = number;
    int64_t count = 1;
    for (int32_t d = 0; d < box->ndim; d++) {
        count *= box->shape[d];
    }
    const tenon_op *op = NULL;
    tenon_op *compiled = NULL;
    if (work->text[0] == '=') {
        ASSERT_OK(tenon_find_op(work->text + 1, &op));
    } else {
        ASSERT_OK(tenon_compile(work->text, (const char *[]){"a", "b", "c"}, work->input_count,
                                &compiled));
        op = compiled;
    }
    operand inputs[MAX_INPUTS];
    tenon_tensor *tensors[MAX_INPUTS];
    char *copies[MAX_INPUTS] = {NULL};
    const int32_t input_count = work->input_count;
    for (int32_t i = 0; i < input_count; i++) {
        inputs[i] = make_operand(box, &layouts[i], work->inputs[i], &state);
        tensors[i] = inputs[i].tensor;
        copies[i] = compact_copy(tensors[i], count);
    }
    operand out = make_operand(box, &layouts[input_count], work->out, &state);
    char *before = memcpy(malloc(out.bytes), out.memory.data, out.bytes);
    char *expected = expected_result(work, op, copies, count);

    run_job(work, op, tensors, out.tensor);
    compare(work, &out, expected, before, count, number);

    for (int32_t i = 0; i < input_count; i++) {
        tenon_release(tensors[i]);
        fenced_free(inputs[i].memory);
        free(copies[i]);
    }
    tenon_release(out.tensor);
    fenced_free(out.memory);
    free(before);
    free(expected);
    tenon_op_free(compiled);
}

static arrangement random_arrangement(int32_t ndim, int is_output, uint64_t *state) {
    static const int64_t odd_steps[] = {-1, -1, 2, 3, -2, 5};
    arrangement how = {{0, 1, 2, 3}, {1, 1, 1, 1}, 0};
    uint64_t kinds = next_random(state);
    for (int32_t d = 0; d < ndim; d++) {
        int32_t other = (int32_t)(next_random(state) % (d + 1));
        if (kinds % 3 == 0) {
            how.order[d] = how.order[other];
            how.order[other] = d;
        }
        uint64_t choice = next_random(state);
        how.steps[d] = (kinds >> 8) % 3 == 0 && choice % 2 ? odd_steps[(choice >> 8) % 6] : 1;
        how.steps[d] *= is_output || (kinds >> 16) % 3 != 0 || (choice >> 16) % 3 == 0;
    }
    how.padding = (kinds >> 24) % 5 == 0 ? (int64_t)((kinds >> 32) % 9) : 0;
    return how;
}

static extents random_extents(int64_t most, uint64_t *state) {
    static const int64_t sizes[] = {1, 2, 3, 3, 4, 7, 16, 17, 33, 64, 70, 129, 300, 1100, 4500};
    extents box = {.ndim = 1 + (int32_t)(next_random(state) % MAX_DIMENSIONS)};
    for (int64_t count = most + 1; count > most;) {
        count = 1;
        for (int32_t d = 0; d < box.ndim; d++) {
            box.shape[d] = sizes[next_random(state) % COUNT_OF(sizes)];
            count *= box.shape[d];
        }
    }
    return box;
}

static void check_random_layouts(int32_t cases, int64_t most, uint64_t state) {
    const DLDataType triple = {kDLUInt, 8, 3};
    const DLDataType quartet = {kDLFloat, 64, 4};
    const DLDataType fp8 = {kDLFloat8_e4m3fn, 8, 1};
    const job jobs[] = {
        {"=sub", 2, {F32, F32}, F32},
        {"=sub", 2, {U8, U8}, U8},
        {"=div", 2, {F16, F16}, F16},
        {"=pow", 2, {F32, F32}, F32},
        {"=mod", 2, {I32, I32}, I32},
        {"=floor_div", 2, {I64, I64}, I64},
        {"=bitwise_xor", 2, {I16, I16}, I16},
        {"=mul", 2, {C64, C64}, C64},
        {"=sub", 2, {C128, C128}, C128},
        {"=greater", 2, {F64, F64}, BOOL},
        {"=clamp", 3, {F32, F32, F32}, F32},
        {"=select", 3, {BOOL, F64, F64}, F64},
        {"=select", 3, {BOOL, C128, C128}, C128},
        {"=select", 3, {BOOL, fp8, fp8}, fp8},
        {"=abs", 1, {C64}, F32},
        {"=cast", 1, {I64}, BF16},
        {"=cast", 1, {U8}, F32},
        {"=copy", 1, {U8}, U8},
        {"=copy", 1, {I16}, I16},
        {"=copy", 1, {I32}, I32},
        {"=copy", 1, {I64}, I64},
        {"=copy", 1, {triple}, triple},
        {"=copy", 1, {quartet}, quartet},
        {"select(a > b, a*b + c, -b - 2)", 3, {I32, I32, I32}, I32},
        {"cast(a, float16) * cast(b + 1, float16) < c", 3, {I8, I64, F16}, BOOL},
        {"(a*b - c) * (a*b) + (2 - a) * c", 3, {F32, F32, F32}, F32},
        {"b", 2, {F64, I16}, I16},
    };
    for (int32_t number = 0; number < rounds_of(cases - COUNT_OF(jobs)) + COUNT_OF(jobs);
         number++) {
        const job *work = &jobs[number % COUNT_OF(jobs)];
        extents box = random_extents(most, &state);
        arrangement layouts[MAX_INPUTS + 1];
        for (int32_t i = 0; i <= work->input_count; i++) {
            layouts[i] = random_arrangement(box.ndim, i == work->input_count, &state);
        }
        check(work, &box, layouts, number);
    }
}

START_TEST(small_operands_of_any_layout_equal_compact_ones) {
    check_random_layouts(1000, 6000, 3);
}
END_TEST

START_TEST(threads_do_not_change_a_result) {
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 3, NULL));
    check_random_layouts(125, 150000, 4);
}
END_TEST

static const arrangement row_major = {{0, 1}, {1, 1}, 0};
static const arrangement column_major = {{1, 0}, {1, 1}, 0};
static const arrangement one_row = {{0, 1}, {0, 1}, 0};
static const arrangement one_column = {{0, 1}, {1, 0}, 0};
static const arrangement one_value = {{0, 1}, {0, 0}, 0};

START_TEST(transposes_and_broadcasts_reach_every_edge) {
    const DLDataType dtypes[] = {U8, I16, I32, I64, C128};
    const extents boxes[] = {
        {2, {64, 16}}, {2, {67, 131}}, {2, {1500, 3}}, {2, {3, 1500}}, {2, {90, 200}}};
    const arrangement *others[] = {&column_major, &one_row, &one_column};
    for (int32_t i = 0; i < COUNT_OF(dtypes) * COUNT_OF(boxes) * COUNT_OF(others); i++) {
        job work = {"=sub", 2, {dtypes[i % 5], dtypes[i % 5]}, dtypes[i % 5]};
        check(&work, &boxes[i / 5 % 5], (arrangement[]){row_major, *others[i / 25], row_major}, i);
    }
}
END_TEST

START_TEST(long_rows_that_start_anywhere_in_a_cache_line_are_right) {
    const job jobs[] = {{"=sub", 2, {F32, F32}, F32},
                        {"=greater", 2, {F64, F64}, BOOL},
                        {"=clamp", 3, {F16, F16, F16}, F16}};
    for (int32_t i = 0; i < 2 * COUNT_OF(jobs); i++) {
        arrangement layouts[] = {row_major, i % 2 ? one_row : one_column, one_value, row_major};
        layouts[jobs[i / 2].input_count] = row_major;
        check(&jobs[i / 2], &(extents){2, {17, 2051}}, layouts, i);
    }
}
END_TEST

/* Each case spans over 32 MiB, from which on outputs are streamed. Sizes are odd, so that no row
 * and no operand starts on a cache line. */
START_TEST(operands_beyond_the_caches_are_right_to_both_ends) {
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 2, NULL));
    const extents box = {2, {1031, 1027}};
    const job sub = {"=sub", 2, {C128, C128}, C128};
    const job fused = {"a * b - c", 3, {I64, I64, I64}, I64};
    const DLDataType quartet = {kDLFloat, 64, 4};
    const job fill = {"=copy", 1, {quartet}, quartet};
    check(&sub, &box, (arrangement[]){one_column, column_major, row_major}, 0);
    check(&fused, &box, (arrangement[]){row_major, row_major, row_major, row_major}, 1);
    check(&(job){"=sub", 2, {F64, F64}, F64}, &(extents){2, {2063, 1027}},
          (arrangement[]){one_column, row_major, row_major}, 3);
    check(&sub, &box, (arrangement[]){row_major, column_major, row_major}, 4);
    check(&fill, &box, (arrangement[]){one_value, row_major}, 2);
}
END_TEST

int main(void) {
    const TTest *tests[] = {
        small_operands_of_any_layout_equal_compact_ones,
        threads_do_not_change_a_result,
        transposes_and_broadcasts_reach_every_edge,
        long_rows_that_start_anywhere_in_a_cache_line_are_right,
        operands_beyond_the_caches_are_right_to_both_ends,
    };
    return run_suite(suite_for_each_isa("layouts", tests, COUNT_OF(tests)));
}
