/* softmax and layer_norm. */
#include "arrays.h"

#include <float.h>
#include <math.h>

/* The elements of one row: `length` of them, `step` apart. */
typedef struct {
    int64_t first;
    int64_t step;
    int64_t length;
} row;

static int64_t end_of(row r) {
    return r.first + r.length * r.step;
}

static row row_of(const array *x, int32_t axis, int64_t number) {
    int64_t step = 1;
    for (int32_t i = axis + 1; i < x->shape.ndim; i++) {
        step *= x->shape.sizes[i];
    }
    int64_t length = x->shape.sizes[axis];
    return (row){number / step * step * length + number % step, step, length};
}

/* `units` are of the precision in which the op works; the result's own rounding comes on top. */
static void assert_close(const char *op, const array *out, int64_t index, long double exact,
                         long double units) {
    double working = epsilon_of(out->dtype == DTYPE_F64 ? DTYPE_F64 : DTYPE_F32);
    long double least = out->dtype == DTYPE_F16 ? 0x1p-14 : 0;
    long double allowed = units * working + epsilon_of(out->dtype) * fmaxl(fabsl(exact), least) / 2;
    long double found = GET(out, index);
    bool is_close = isnan(exact) ? isnan(found) : fabsl(found - exact) <= allowed;
    if (!is_close && !under_valgrind()) {
        ck_abort_msg("%s of %d %s: element %d is %.20Lg, not %.20Lg", op, (int)out->count,
                     name_of(out->dtype), (int)index, found, exact);
    }
}

static void check_softmax(const array *x, int32_t axis, const array *out) {
    ASSERT_OK(tenon_softmax_into(x->tensor, axis, out->tensor));
    for (int64_t number = 0; number < x->count / x->shape.sizes[axis]; number++) {
        row r = row_of(x, axis, number);
        double peak = -INFINITY;
        long double total = 0;
        for (int64_t i = r.first; i < end_of(r); i += r.step) {
            peak = fmax(peak, (double)GET(x, i));
        }
        for (int64_t i = r.first; i < end_of(r); i += r.step) {
            total += exp((double)GET(x, i) - peak);
        }
        for (int64_t i = r.first; i < end_of(r); i += r.step) {
            double gap = (double)GET(x, i) - peak;
            long double exact = exp(gap) / total;
            assert_close("softmax", out, i, exact, exact > 0 ? exact * (6 - gap) : 0);
        }
    }
}

static void check_layer_norm(const array *x, const array *weight, const array *bias, double eps,
                             const array *out) {
    int32_t axis = x->shape.ndim - 1;
    ASSERT_OK(tenon_layer_norm_into(x->tensor, weight ? weight->tensor : NULL,
                                    bias ? bias->tensor : NULL, eps, out->tensor));
    for (int64_t number = 0; number < x->count / x->shape.sizes[axis]; number++) {
        row r = row_of(x, axis, number);
        long double base = GET(x, r.first);
        long double mean = 0;
        long double variance = 0;
        for (int64_t i = r.first; i < end_of(r); i += r.step) {
            mean += (GET(x, i) - base) / r.length;
        }
        for (int64_t i = r.first; i < end_of(r); i += r.step) {
            variance += (GET(x, i) - base - mean) * (GET(x, i) - base - mean) / r.length;
        }
        long double scale = 1 / sqrtl(variance + eps);
        for (int64_t i = r.first; i < end_of(r); i += r.step) {
            long double normal = (GET(x, i) - base - mean) * scale;
            long double factor = weight ? GET(weight, i - r.first) : 1;
            long double exact = normal * factor + (bias ? GET(bias, i - r.first) : 0);
            assert_close("layer_norm", out, i, exact, 6 * (1 + fabsl(normal)) * fabsl(factor));
        }
    }
}

static array random_values(dtype_id dtype, shape sizes, double center, uint64_t *seed) {
    array x = random_layout(dtype, sizes, MAY_REPEAT, seed);
    for (int64_t i = 0; i < x.count; i++) {
        SET(&x, i, center + random_between(seed, -6, 6));
    }
    return x;
}

/* The first few have rows that fit no buffer. */
static shape shape_for(int round, uint64_t *seed) {
    return round < 4 ? SHAPE_OF(1 + round % 2, 33000 + random_below(seed, 99))
                     : random_shape(1 + round % 3, round < 10 ? 40000 : 3000, seed);
}

START_TEST(softmax_is_right_on_random_axes_and_layouts) {
    uint64_t seed = 200;
    for (dtype_id dtype = DTYPE_F16; dtype <= DTYPE_F64; dtype++) {
        for (int round = 0; round < 10 + rounds_of(70); round++) {
            array x = random_values(dtype, shape_for(round, &seed), (round % 3 - 1) * 900, &seed);
            array out = random_layout(dtype, x.shape, WRITABLE, &seed);
            /* A masked start leaves whole pieces of a long row with nothing but -infinity. */
            for (int64_t i = 0; i < x.count / 3 && round % 2; i++) {
                SET(&x, i, -INFINITY);
            }
            ASSERT_OK(tenon_set_threads(TENON_THREAD, 1 + round % 2 * 2, NULL));
            check_softmax(&x, round < 4 ? 1 : (int32_t)random_below(&seed, x.shape.ndim), &out);
            free_array(&x);
            free_array(&out);
        }
    }
}
END_TEST

START_TEST(layer_norm_is_right_on_random_layouts_and_far_from_zero) {
    uint64_t seed = 300;
    for (dtype_id dtype = DTYPE_F16; dtype <= DTYPE_F64; dtype++) {
        for (int round = 0; round < 10 + rounds_of(70); round++) {
            double center = round % 5 == 4 ? 1 / epsilon_of(dtype) : round % 2;
            array x = random_values(dtype, shape_for(round, &seed), center, &seed);
            shape vector = SHAPE_OF(x.shape.sizes[x.shape.ndim - 1]);
            array weight = random_values(dtype, vector, 0, &seed);
            array bias = random_values(dtype, vector, 0, &seed);
            array out = random_layout(dtype, x.shape, WRITABLE, &seed);
            ASSERT_OK(tenon_set_threads(TENON_THREAD, 1 + round % 2 * 2, NULL));
            check_layer_norm(&x, round & 1 ? NULL : &weight, round & 2 ? NULL : &bias,
                             round % 7 ? 1e-5 : 0.5, &out);
            free_array(&x);
            free_array(&weight);
            free_array(&bias);
            free_array(&out);
        }
    }
}
END_TEST

START_TEST(a_value_that_is_not_finite_reaches_only_its_own_row) {
    for (dtype_id dtype = DTYPE_F16; dtype <= DTYPE_F64; dtype++) {
        for (int64_t length = 1; length < 100; length += 1 + length / 2) {
            array x = compact_array(dtype, SHAPE_OF(length + 2, length));
            array out = compact_array(dtype, x.shape);
            for (int variant = 0; variant < 3; variant++) {
                /* One for each position, then an ordinary row, then a row of nothing else. */
                for (int64_t i = 0; i < x.count; i++) {
                    bool odd = i / length == i % length || i / length > length;
                    SET(&x, i,
                        odd ? (double[]){NAN, INFINITY, -INFINITY}[variant] : (double)(i % 5));
                }
                check_softmax(&x, 0, &out);
                check_softmax(&x, 1, &out);
                check_layer_norm(&x, NULL, NULL, 1e-5, &out);
            }
            free_array(&x);
            free_array(&out);
        }
    }
}
END_TEST

START_TEST(layer_norm_survives_values_whose_squares_are_out_of_range) {
    uint64_t seed = 3;
    for (dtype_id dtype = DTYPE_F32; dtype <= DTYPE_F64; dtype++) {
        array x = compact_array(dtype, SHAPE_OF(3, 77));
        array out = compact_array(dtype, x.shape);
        double huge = dtype == DTYPE_F32 ? 1e30 : 1e250;
        for (int64_t i = 0; i < x.count; i++) {
            SET(&x, i, random_between(&seed, -1, 2) * (double[]){huge, 1, 1 / huge}[i / 77]);
        }
        check_layer_norm(&x, NULL, NULL, 0, &out);
        for (int64_t i = 0; i < x.count; i++) {
            SET(&x, i, (i % 4 ? 0.9 : -0.9) * (dtype == DTYPE_F32 ? FLT_MAX : DBL_MAX));
        }
        check_layer_norm(&x, NULL, NULL, 0, &out);
        free_array(&x);
        free_array(&out);
    }
}
END_TEST

START_TEST(the_thread_count_changes_no_row) {
    uint64_t seed = 9;
    array x = random_values(DTYPE_F32, SHAPE_OF(301, 517), 0, &seed);
    array out[] = {compact_array(DTYPE_F32, x.shape), compact_array(DTYPE_F32, x.shape)};
    for (int32_t variant = 0; variant < 3; variant++) {
        for (int i = 0; i < 2; i++) {
            ASSERT_OK(tenon_set_threads(TENON_THREAD, 1 + 3 * i, NULL));
            ASSERT_OK(variant < 2 ? tenon_softmax_into(x.tensor, variant, out[i].tensor)
                                  : tenon_layer_norm_into(x.tensor, NULL, NULL, 0, out[i].tensor));
        }
        ck_assert(have_same_bytes(&out[0], &out[1]));
    }
    free_array(&x);
    free_array(&out[0]);
    free_array(&out[1]);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {
        softmax_is_right_on_random_axes_and_layouts,
        layer_norm_is_right_on_random_layouts_and_far_from_zero,
        a_value_that_is_not_finite_reaches_only_its_own_row,
        layer_norm_survives_values_whose_squares_are_out_of_range,
        the_thread_count_changes_no_row,
    };
    return run_suite(suite_for_each_isa("cpu row ops", tests, COUNT_OF(tests)));
}
