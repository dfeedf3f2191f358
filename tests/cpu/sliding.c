/* The cpu backend's convolutions, pools and pad against plain loops, for each instruction set that
 * this machine has. The values are small whole numbers, so a right sum is exact in any order. */
#include "common/half.h"
#include "cpu/helpers.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

typedef enum { PLAIN, CHANNELS_LAST, STEPPED, LAYOUTS } layout;

/* Over two spatial axes. A pool has as many groups and outputs as inputs. */
typedef struct {
    const char *op;
    int64_t batch, inputs, outputs, groups;
    int64_t size[2], kernel[2], stride[2], dilation[2], padding[4];
    DLDataType dtype;
    layout in, out;
    bool is_prepared;
} window_case;

/* It ends at a page that cannot be touched. */
typedef struct {
    int64_t shape[4], strides[4];
    DLDataType dtype;
    fenced memory;
    tenon_tensor *tensor;
} image;

static float rounded(DLDataType dtype, float value, void *to) {
    uint16_t half = dtype.code == kDLBfloat ? f32_to_bf16(value) : f32_to_f16(value);
    memcpy(to, dtype.bits == 16 ? (void *)&half : (void *)&value, dtype.bits / 8);
    return dtype.bits == 32          ? value
           : dtype.code == kDLBfloat ? bf16_to_f32(half)
                                     : f16_to_f32(half);
}

static float at(const image *x, int64_t n, int64_t c, int64_t h, int64_t w) {
    int64_t i = n * x->strides[0] + c * x->strides[1] + h * x->strides[2] + w * x->strides[3];
    if (x->dtype.bits == 32) {
        return ((const float *)x->memory.data)[i];
    }
    uint16_t half = ((const uint16_t *)x->memory.data)[i];
    return x->dtype.code == kDLBfloat ? bf16_to_f32(half) : f16_to_f32(half);
}

static image make_image(DLDataType dtype, layout how, int32_t ndim, const int64_t *shape) {
    static const int innermost_first[LAYOUTS][4] = {{3, 2, 1, 0}, {1, 3, 2, 0}, {2, 0, 1, 3}};
    static uint64_t seed;
    image x = {.shape = {1, 1, 1, 1}, .dtype = dtype};
    memcpy(x.shape, shape, ndim * sizeof *shape);
    int64_t count = how == STEPPED ? 2 : 1;
    for (int i = 0; i < 4; i++) {
        x.strides[innermost_first[how][i]] = count;
        count *= x.shape[innermost_first[how][i]];
    }
    x.memory = fenced_new(count * dtype.bits / 8, 0);
    for (int64_t i = 0; i < count; i++) {
        rounded(dtype, (float)(next_random(&seed) % 7) - 3, x.memory.data + i * dtype.bits / 8);
    }
    DLTensor view = {x.memory.data, CPU, ndim, dtype, x.shape, x.strides, 0};
    ASSERT_OK(tenon_wrap(&view, 0, BORROW, &x.tensor));
    return x;
}

static void free_image(const image *x) {
    tenon_release(x->tensor);
    fenced_free(x->memory);
}

static bool is(const window_case *test, const char *op) {
    return strcmp(test->op, op) == 0;
}

static int64_t output_size(const window_case *test, int64_t axis) {
    int64_t span = (test->kernel[axis] - 1) * test->dilation[axis] + 1;
    int64_t padding = test->padding[2 * axis] + test->padding[2 * axis + 1];
    return is(test, "conv_transpose")
               ? (test->size[axis] - 1) * test->stride[axis] + span - padding
               : (test->size[axis] + padding - span) / test->stride[axis] + 1;
}

/* The position that a tap of an output reads, or -1. */
static int64_t source(const window_case *test, int64_t axis, int64_t output, int64_t tap) {
    int64_t shift = tap * test->dilation[axis] - test->padding[2 * axis];
    int64_t found = output * test->stride[axis] + shift;
    if (is(test, "conv_transpose")) {
        found = (output - shift) % test->stride[axis] ? -1 : (output - shift) / test->stride[axis];
    }
    return found >= 0 && found < test->size[axis] ? found : -1;
}

static float expected_at(const window_case *test, const image operands[3], int64_t n, int64_t c,
                         int64_t h, int64_t w) {
    const int64_t inputs = test->inputs / test->groups;
    const int64_t outputs = test->outputs / test->groups;
    const int64_t taps = test->kernel[0] * test->kernel[1];
    const bool is_transposed = is(test, "conv_transpose");
    float sum = 0;
    float products = at(&operands[2], c, 0, 0, 0);
    float greatest = -INFINITY;
    for (int64_t tap = 0; tap < taps; tap++) {
        int64_t i = tap / test->kernel[1];
        int64_t j = tap % test->kernel[1];
        int64_t row = source(test, 0, h, i);
        int64_t column = source(test, 1, w, j);
        for (int64_t k = 0; row >= 0 && column >= 0 && k < inputs; k++) {
            int64_t channel = c / outputs * inputs + k;
            float x = at(&operands[0], n, channel, row, column);
            sum += x;
            greatest = x > greatest ? x : greatest;
            products += x * (is_transposed ? at(&operands[1], channel, c % outputs, i, j)
                                           : at(&operands[1], c, k, i, j));
        }
    }
    return is(test, "max_pool")   ? greatest
           : is(test, "avg_pool") ? sum / (float)taps
                                  : fmaxf(products, 0);
}

static void run_case(const window_case *test, const image operands[3], const image *out) {
    const bool is_pool = strstr(test->op, "pool");
    const tenon_tensor *inputs[] = {operands[0].tensor, operands[1].tensor, operands[2].tensor};
    const tenon_op *op;
    tenon_attrs *attrs;
    ASSERT_OK(tenon_find_op(test->op, &op));
    ASSERT_OK(tenon_attrs_new(&attrs));
    ASSERT_OK(tenon_attrs_set_ints(attrs, "stride", 2, test->stride));
    ASSERT_OK(tenon_attrs_set_ints(attrs, "dilation", 2, test->dilation));
    ASSERT_OK(tenon_attrs_set_ints(attrs, "padding", 4, test->padding));
    if (is_pool) {
        ASSERT_OK(tenon_attrs_set_ints(attrs, "kernel", 2, test->kernel));
    } else {
        ASSERT_OK(tenon_attrs_set_int(attrs, "groups", test->groups));
        ASSERT_OK(tenon_attrs_set_text(attrs, "activation", "relu"));
        ASSERT_OK(
            tenon_attrs_set_text(attrs, "precision", test->batch == 2 ? "bfloat16" : "exact"));
    }
    if (test->is_prepared && !is_pool) {
        const tenon_tensor *constants[] = {NULL, inputs[1], inputs[2]};
        tenon_op *prepared;
        ASSERT_OK(tenon_prepare(op, constants, 3, attrs, &prepared));
        ASSERT_OK(tenon_call_into(prepared, inputs, 1, NULL, &out->tensor, 1));
        tenon_op_free(prepared);
    } else {
        ASSERT_OK(tenon_call_into(op, inputs, is_pool ? 1 : 3, attrs, &out->tensor, 1));
    }
    tenon_attrs_free(attrs);
}

/* Compares about `samples` of the outputs. */
static void check_case(window_case test, int64_t samples) {
    const bool is_transposed = is(&test, "conv_transpose");
    const int64_t rows = is_transposed ? test.inputs : test.outputs;
    const int64_t columns = (is_transposed ? test.outputs : test.inputs) / test.groups;
    const image operands[] = {
        make_image(test.dtype, test.in, SHAPE(test.batch, test.inputs, test.size[0], test.size[1])),
        make_image(test.dtype, test.out, SHAPE(rows, columns, test.kernel[0], test.kernel[1])),
        make_image(test.dtype, test.in, SHAPE(test.outputs))};
    const int64_t height = output_size(&test, 0);
    const int64_t width = output_size(&test, 1);
    const image out =
        make_image(test.dtype, test.out, SHAPE(test.batch, test.outputs, height, width));
    run_case(&test, operands, &out);
    const int64_t count = test.batch * test.outputs * height * width;
    for (int64_t i = count - 1; i >= 0; i -= count / samples * 2 + 1) {
        int64_t n = i / width / height / test.outputs;
        int64_t c = i / width / height % test.outputs;
        int64_t h = i / width % height;
        float stored;
        float expected =
            rounded(test.dtype, expected_at(&test, operands, n, c, h, i % width), &stored);
        float found = at(&out, n, c, h, i % width);
        if (found != expected) {
            ck_abort_msg("%s, %d to %d channels in %d groups: element %d is %g, not %g", test.op,
                         (int)test.inputs, (int)test.outputs, (int)test.groups, (int)i, found,
                         expected);
        }
    }
    for (int i = 0; i < 3; i++) {
        free_image(&operands[i]);
    }
    free_image(&out);
}

static int64_t up_to(int64_t limit, uint64_t *seed) {
    return 1 + (int64_t)(next_random(seed) % (uint64_t)limit);
}

static window_case random_case(const char *op, bool is_channelwise, uint64_t *seed) {
    const DLDataType dtypes[] = {F32, F32, F32, F16, BF16};
    window_case test = {.op = op, .batch = up_to(2, seed)};
    test.groups = is_channelwise ? up_to(80, seed) : up_to(2, seed);
    test.inputs = test.groups * (is_channelwise ? 1 : up_to(12, seed));
    test.outputs = test.groups * (is_channelwise ? 1 : up_to(80, seed));
    test.dtype = dtypes[up_to(COUNT_OF(dtypes), seed) - 1];
    test.in = up_to(LAYOUTS, seed) - 1;
    test.out = up_to(LAYOUTS, seed) - 1;
    test.is_prepared = up_to(2, seed) == 1;
    const int64_t square_stride = up_to(4, seed);
    for (int64_t i = 0; i < 2; i++) {
        test.kernel[i] = square_stride <= 2 ? 3 : up_to(4, seed);
        test.stride[i] = square_stride <= 2 ? square_stride : up_to(3, seed);
        test.dilation[i] = square_stride <= 2 ? 1 : up_to(2, seed);
        int64_t span = (test.kernel[i] - 1) * test.dilation[i] + 1;
        test.padding[2 * i] = up_to(span, seed) - 1;
        test.padding[2 * i + 1] = up_to(span, seed) - 1;
        test.size[i] = span - 1 + up_to(i == 0 ? 4 : 17, seed);
    }
    return test;
}

static void check_random_cases(const char *op, bool is_channelwise, int64_t count) {
    uint64_t seed = 1;
    for (int64_t left = rounds_of(count); left > 0; left--) {
        check_case(random_case(op, is_channelwise, &seed), 1500);
    }
}

START_TEST(dense_convolutions_are_exact_on_random_shapes_and_layouts) {
    check_random_cases("conv", false, 80);
    check_random_cases("conv_transpose", false, 50);
}
END_TEST

START_TEST(depthwise_convolutions_are_exact_on_random_shapes_and_layouts) {
    check_random_cases("conv", true, 100);
    check_random_cases("conv_transpose", true, 50);
}
END_TEST

START_TEST(pools_are_exact_on_random_shapes_and_layouts) {
    check_random_cases("max_pool", true, 50);
    check_random_cases("avg_pool", true, 50);
}
END_TEST

START_TEST(calls_of_several_blocks_and_threads_are_exact) {
    const window_case cases[] = {
        {"conv", 1, 150, 140, 1, {7, 7}, {3, 3}, {1, 1}, {1, 1}, {1, 1, 1, 1}, .dtype = F32},
        {"conv", 1, 1300, 70, 1, {9, 9}, {1, 1}, {2, 2}, {1, 1}, {0}, .dtype = F32},
        {"conv", 2, 3, 20, 1, {70, 130}, {7, 7}, {2, 2}, {1, 1}, {3, 3, 3, 3}, .dtype = F32},
        {"conv", 1, 4, 6, 2, {90, 90}, {3, 3}, {1, 1}, {9, 9}, {40, 0, 0, 40}, .dtype = F32},
        {"conv", 1, 1100, 1100, 1100, {9, 9}, {3, 3}, {1, 1}, {1, 1}, {1, 1, 1, 1}, .dtype = F32},
        {"conv", 1, 40, 40, 40, {201, 130}, {3, 3}, {2, 2}, {1, 1}, {1, 1, 1, 1}, .dtype = F32},
        {"conv", 1, 40, 40, 40, {9, 17}, {5, 5}, {1, 1}, {1, 1}, {2, 2, 2, 2}, .dtype = F32},
        {"conv", 1, 40, 40, 40, {9, 17}, {7, 7}, {1, 1}, {1, 1}, {3, 3, 3, 3}, .dtype = F32},
        {"conv", 1, 0, 5, 1, {4, 4}, {3, 3}, {1, 1}, {1, 1}, {1, 1, 1, 1}, .dtype = F32},
        {"conv_transpose",
         1,
         200,
         40,
         1,
         {12, 12},
         {4, 4},
         {2, 2},
         {1, 1},
         {1, 1, 1, 1},
         .dtype = F32},
        {"max_pool", 1, 24, 24, 24, {100, 100}, {3, 3}, {2, 2}, {1, 1}, {1, 1, 1, 1}, .dtype = F32},
        {"avg_pool", 2, 1100, 1100, 1100, {8, 8}, {8, 8}, {1, 1}, {1, 1}, {0}, .dtype = F32},
    };
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 3, NULL));
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        window_case test = cases[i / 2];
        test.dtype = i % 4 == 1 ? BF16 : test.dtype;
        test.in = test.out = i % 2 ? PLAIN : CHANNELS_LAST;
        test.is_prepared = i % 3;
        check_case(test, rounds_of(2000));
    }
}
END_TEST

START_TEST(a_convolution_needs_far_less_memory_than_its_image) {
    if (is_instrumented()) {
        skip_test("the instrument has memory of its own");
    }
    window_case test = {"conv", 1,      8,      1,   1,           {1024, 1024},
                        {3, 3}, {2, 2}, {1, 1}, {0}, .dtype = F32};
    const image operands[] = {make_image(F32, PLAIN, SHAPE(1, 8, 1024, 1024)),
                              make_image(F32, PLAIN, SHAPE(1, 8, 3, 3)),
                              make_image(F32, PLAIN, SHAPE(1))};
    const image out = make_image(F32, PLAIN, SHAPE(1, 1, 511, 511));
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 1, NULL));
    struct rusage before;
    struct rusage after;
    getrusage(RUSAGE_SELF, &before);
    run_case(&test, operands, &out);
    getrusage(RUSAGE_SELF, &after);
    ck_assert_float_eq(at(&out, 0, 0, 510, 510), expected_at(&test, operands, 0, 0, 510, 510));
    ck_assert_int_lt(after.ru_maxrss - before.ru_maxrss, 4 << 10);
    for (int i = 0; i < 3; i++) {
        free_image(&operands[i]);
    }
    free_image(&out);
}
END_TEST

START_TEST(a_prepared_call_takes_the_bias_and_the_precision_of_each_call) {
    float values[] = {1 + 0x1p-10F, 0, 1, 0, 5, 0};
    tenon_tensor *x = borrow(values, F32, SHAPE(1, 2, 1));
    tenon_tensor *weight = borrow(values + 2, F32, SHAPE(1, 2, 1));
    tenon_tensor *bias = borrow(values + 4, F32, SHAPE(1));
    tenon_tensor *out = borrow(values + 5, F32, SHAPE(1, 1, 1));
    const tenon_tensor *constants[] = {NULL, weight};
    const tenon_tensor *inputs[] = {x, bias};
    const tenon_op *op;
    tenon_op *prepared;
    ASSERT_OK(tenon_find_op("conv", &op));
    ASSERT_OK(tenon_prepare(op, constants, 2, NULL, &prepared));
    ASSERT_OK(tenon_set_precision(TENON_THREAD, TENON_PRECISION_BFLOAT16, NULL));
    ASSERT_OK(tenon_call_into(prepared, inputs, 1, NULL, &out, 1));
    ck_assert_float_eq_tol(values[5], 1, 0x1p-8F);
    ck_assert(values[5] == 1 || !getenv("TENON_BACKEND")); /* the stand-ins do round */
    ASSERT_OK(tenon_call_into(prepared, inputs, 2, NULL, &out, 1));
    ck_assert_float_eq_tol(values[5], 6, 0x1p-8F);
    ASSERT_OK(tenon_set_precision(TENON_THREAD, TENON_PRECISION_EXACT, NULL));
    ASSERT_OK(tenon_call_into(prepared, inputs, 2, NULL, &out, 1));
    ck_assert_float_eq(values[5], 6 + 0x1p-10F);
    tenon_op_free(prepared);
    tenon_release(x);
    tenon_release(weight);
    tenon_release(bias);
    tenon_release(out);
}
END_TEST

/* Where position `i` of an axis of `size` comes from in each mode, or -1. */
static int64_t padded_source(int mode, int64_t i, int64_t size) {
    const int64_t below[] = {-1, -i, 0, i + size};
    const int64_t above[] = {-1, 2 * size - 2 - i, size - 1, i - size};
    return i < 0 ? below[mode] : i >= size ? above[mode] : i;
}

START_TEST(pad_crops_and_extends_in_every_mode_and_layout) {
    static const char *const modes[] = {"constant", "reflect", "replicate", "circular"};
    const tenon_op *op;
    tenon_attrs *attrs;
    ASSERT_OK(tenon_find_op("pad", &op));
    ASSERT_OK(tenon_attrs_new(&attrs));
    ASSERT_OK(tenon_attrs_set_ints(attrs, "padding", SHAPE(3, 2, -1, 4)));
    for (int i = 0; i < COUNT_OF(modes) * LAYOUTS; i++) {
        const int mode = i / LAYOUTS;
        const image x = make_image(F32, i % LAYOUTS, SHAPE(2, 3, 6, 70));
        const image out = make_image(F32, i % LAYOUTS, SHAPE(2, 3, 9, 75));
        const tenon_tensor *input = x.tensor;
        ASSERT_OK(tenon_attrs_set_text(attrs, "mode", modes[mode]));
        ASSERT_OK(tenon_call_into(op, &input, 1, attrs, &out.tensor, 1));
        int64_t wrong = 0;
        for (int64_t k = 0; k < (int64_t)6 * 9 * 75; k++) {
            int64_t plane = k / 75 / 9;
            int64_t h = padded_source(mode, k / 75 % 9, 5);
            int64_t w = padded_source(mode, k % 75 - 3, 70);
            float expected = h < 0 || w < 0 ? 0 : at(&x, plane / 3, plane % 3, h + 1, w);
            wrong += at(&out, plane / 3, plane % 3, k / 75 % 9, k % 75) != expected;
        }
        ck_assert_msg(wrong == 0, "%s in layout %d: %d wrong", modes[mode], i % LAYOUTS,
                      (int)wrong);
        free_image(&x);
        free_image(&out);
    }
    tenon_attrs_free(attrs);
}
END_TEST

/* With these, dense convolutions multiply pairs of bf16 wherever they may, on any CPU. */
static void select_standins(void) {
    setenv("TENON_PLUGIN_PATH", BUILD_DIR "/tests/cpu/.libs/tenon-standins.so", 1);
    setenv("TENON_BACKEND", "standins", 1);
}

int main(void) {
    const TTest *const tests[] = {
        dense_convolutions_are_exact_on_random_shapes_and_layouts,
        depthwise_convolutions_are_exact_on_random_shapes_and_layouts,
        pools_are_exact_on_random_shapes_and_layouts,
        calls_of_several_blocks_and_threads_are_exact,
        a_convolution_needs_far_less_memory_than_its_image,
        a_prepared_call_takes_the_bias_and_the_precision_of_each_call,
        pad_crops_and_extends_in_every_mode_and_layout,
    };
    Suite *suite = suite_for_each_isa("sliding", tests, COUNT_OF(tests));
    TCase *standins = tcase_create("standins");
    tcase_add_checked_fixture(standins, select_standins, NULL);
    tcase_add_test(standins, dense_convolutions_are_exact_on_random_shapes_and_layouts);
    tcase_add_test(standins, calls_of_several_blocks_and_threads_are_exact);
    tcase_add_test(standins, a_prepared_call_takes_the_bias_and_the_precision_of_each_call);
    suite_add_tcase(suite, standins);
    return run_suite(suite);
}
