#include "arrays.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>

typedef enum { SUM, MEAN, PROD, MAX, MIN, ARGMAX, ARGMIN, REDUCTIONS } reduction;
static const char *const names[] = {"sum", "mean", "prod", "max", "min", "argmax", "argmin"};

static bool is_whole(dtype_id dtype) {
    return dtype == DTYPE_BOOL || dtype_is_integer(dtype);
}

static dtype_id result_dtype(reduction op, dtype_id dtype) {
    if (op >= MAX) {
        return op >= ARGMAX ? DTYPE_I64 : dtype;
    }
    return !is_whole(dtype)           ? dtype
           : op == MEAN               ? DTYPE_F64
           : dtype_is_unsigned(dtype) ? DTYPE_U64
                                      : DTYPE_I64;
}

/* Reduces the axes whose bits are set, into a random layout if there is a seed. */
static array reduce(reduction op, const array *x, unsigned mask, uint64_t *seed) {
    static tenon_status (*const into[])(const tenon_tensor *, int32_t, const int32_t *, int32_t,
                                        tenon_tensor *) = {
        tenon_sum_into, tenon_mean_into,   tenon_prod_into,  tenon_max_into,
        tenon_min_into, tenon_argmax_into, tenon_argmin_into};
    int32_t axes[MOST_AXES];
    int32_t count = 0;
    shape kept = x->shape;
    for (int32_t i = 0; i < kept.ndim; i++) {
        if (mask >> i & 1) {
            axes[count++] = i;
            kept.sizes[i] = 1;
        }
    }
    dtype_id dtype = result_dtype(op, x->dtype);
    array out = seed ? random_layout(dtype, kept, WRITABLE, seed) : compact_array(dtype, kept);
    ASSERT_OK(into[op](x->tensor, count, axes, 1, out.tensor));
    return out;
}

typedef struct {
    int64_t seen;
    int64_t position;
    uint64_t wrapped;
    long double complex value;
} running;

static void absorb(reduction op, running *state, const array *x, int64_t index) {
    long double value = GET(x, index);
    long double best = creall(state->value);
    if (op >= MAX) {
        bool greatest = op == MAX || op == ARGMAX;
        bool better = greatest ? value > best : value < best;
        bool better_zero = op <= MIN && value == best && !signbit(value) == greatest;
        if (state->seen == 0 || (!isnan(best) && (isnan(value) || better || better_zero))) {
            state->value = value;
            state->position = state->seen;
        }
    } else if (is_whole(x->dtype) && op != MEAN) {
        uint64_t bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
        state->wrapped = op == PROD && state->seen ? state->wrapped * bits : state->wrapped + bits;
    } else {
        long double complex z =
            value + (dtype_is_complex(x->dtype) ? get_part(x, index, 1) : 0) * I;
        state->value = op == PROD && state->seen ? state->value * z : state->value + z;
    }
    state->seen++;
}

static bool agrees(reduction op, const running *state, const array *out, int64_t index) {
    if (op >= MAX) {
        return is_same(GET(out, index), op >= ARGMAX ? state->position : creall(state->value));
    }
    if (is_whole(out->dtype)) {
        return *(const uint64_t *)out->elements[index] == state->wrapped;
    }
    /* The data leaves only the last rounding of the result inexact. */
    long double complex exact = state->value / (op == MEAN ? state->seen : 1);
    long double imaginary = dtype_is_complex(out->dtype) ? get_part(out, index, 1) : 0;
    return cabsl(GET(out, index) + imaginary * I - exact) <=
           epsilon_of(out->dtype) * fmaxl(cabsl(exact), 0x1p-14) * 0.51;
}

static void check_reduction(reduction op, const array *x, unsigned mask, uint64_t *seed) {
    array out = reduce(op, x, mask, seed);
    running *states = calloc(out.count, sizeof *states);
    ck_assert_ptr_nonnull(states);
    for (int64_t i = 0; i < x->count; i++) {
        int64_t target = 0;
        for (int64_t axis = x->shape.ndim - 1, rest = i, scale = 1; axis >= 0; axis--) {
            target += mask >> axis & 1 ? 0 : rest % x->shape.sizes[axis] * scale;
            scale *= out.shape.sizes[axis];
            rest /= x->shape.sizes[axis];
        }
        absorb(op, &states[target], x, i);
    }
    for (int64_t i = 0; i < out.count; i++) {
        if (!agrees(op, &states[i], &out, i) && !under_valgrind()) {
            ck_abort_msg("%s of %d %s with axis mask %u: result %d of %d is %Lg", names[op],
                         (int)x->count, name_of(x->dtype), mask, (int)i, (int)out.count,
                         GET(&out, i));
        }
    }
    free(states);
    free_array(&out);
}

/* Values whose reduction is the same in any order, with ties and with each dtype's extremes. */
static void fill_for(reduction op, const array *x, uint64_t *seed) {
    static const double rare[] = {NAN, -NAN, INFINITY, -INFINITY, 0x1p-20, -0x1p-20};
    int64_t spread = 1LL << 3 * random_below(seed, 5);
    for (int64_t i = 0; i < x->count; i++) {
        uint64_t bits = next_random(seed);
        double sign = bits >> 40 & 1 ? -1 : 1;
        if (is_whole(x->dtype) && op != MEAN) {
            bits = op == PROD ? bits | 1 : spread == 1 ? bits % 3 << 7 * (bits >> 60 & 1) : bits;
            memcpy(x->elements[i], &bits, dtype_id_size(x->dtype));
        } else if (op >= MAX) {
            bool is_rare = bits % (2 * x->count) < 2;
            SET(x, i,
                is_rare ? rare[(bits >> 48) % COUNT_OF(rare)] : sign * (double)(bits % spread));
        } else {
            double size = op == PROD ? (i == x->count / 2 ? 0.5 : 1) : (double)(bits % 4);
            memset(x->elements[i], 0, dtype_id_size(x->dtype));
            set_part(x, i, dtype_is_complex(x->dtype) && bits >> 41 & 1,
                     dtype_is_unsigned(x->dtype) ? size : sign * size);
        }
    }
}

START_TEST(every_reduction_is_right_on_random_axes_and_layouts) {
    uint64_t seed = 100;
    for (dtype_id dtype = 0; dtype < DTYPE_OTHER; dtype++) {
        for (reduction op = SUM; op < (dtype_is_complex(dtype) ? MAX : REDUCTIONS); op++) {
            for (int round = 0; round < 3 + rounds_of(21); round++) {
                shape sizes = random_shape(1 + round % 4, round < 3 ? 50000 : 2500, &seed);
                /* A repeated factor would take a product out of range. */
                array x = random_layout(dtype, sizes,
                                        op == PROD || round < 3 ? WRITABLE : MAY_REPEAT, &seed);
                fill_for(op, &x, &seed);
                ASSERT_OK(tenon_set_threads(TENON_THREAD, 1 + round % 2 * 2, NULL));
                check_reduction(op, &x, 1 + random_below(&seed, (1 << sizes.ndim) - 1), &seed);
                free_array(&x);
            }
        }
    }
}
END_TEST

START_TEST(rows_that_are_read_side_by_side_or_in_parts_are_right) {
    const dtype_id dtypes[] = {DTYPE_I8, DTYPE_I32, DTYPE_F16, DTYPE_F32, DTYPE_F64};
    const shape shapes[] = {SHAPE_OF(43, 7), SHAPE_OF(11, 301), SHAPE_OF(9, 2047),
                            SHAPE_OF(2, 20011)};
    uint64_t seed = 7;
    for (int i = 0; i < 2 * COUNT_OF(dtypes) * COUNT_OF(shapes); i++) {
        reduction op = i % 2 ? SUM : MIN;
        array x = compact_array(dtypes[i / 2 / COUNT_OF(shapes)], shapes[i / 2 % COUNT_OF(shapes)]);
        fill_for(op, &x, &seed);
        check_reduction(op, &x, 2, NULL);
        free_array(&x);
    }
}
END_TEST

START_TEST(a_nan_or_the_other_zero_wins_from_every_position) {
    for (dtype_id dtype = DTYPE_F16; dtype <= DTYPE_F64; dtype++) {
        for (int64_t size = 1; size < 150; size += 1 + size / 3) {
            array x = compact_array(dtype, SHAPE_OF(size, size));
            for (int variant = 0; variant < 3; variant++) {
                for (int64_t i = 0; i < x.count; i++) {
                    bool diagonal = i / size == i % size;
                    SET(&x, i,
                        (diagonal ? (double[]){NAN, 0, -0.0} : (double[]){1, -0.0, 0})[variant]);
                }
                for (int k = 0; k < 8; k++) {
                    check_reduction(MAX + k / 2, &x, 1 + k % 2, NULL);
                }
            }
            free_array(&x);
        }
    }
}
END_TEST

START_TEST(the_thread_count_changes_no_result) {
    const shape shapes[] = {SHAPE_OF(1, 300007), SHAPE_OF(701, 433), SHAPE_OF(100003, 3),
                            SHAPE_OF(37, 9001)};
    uint64_t seed = 5;
    for (int i = 0; i < 2 * COUNT_OF(shapes); i++) {
        shape sizes = shapes[i / 2];
        int64_t step = 1 + i % 2;
        array x = strided_array(DTYPE_F32, sizes, (int64_t[]){sizes.sizes[1] * step, step});
        for (int64_t k = 0; k < x.count; k++) {
            SET(&x, k, random_between(&seed, 0.99, 1.01));
        }
        for (int k = 0; k < 9; k++) {
            reduction op = (reduction[]){SUM, PROD, ARGMAX}[k / 3];
            ASSERT_OK(tenon_set_threads(TENON_THREAD, 1, NULL));
            array alone = reduce(op, &x, 1 + k % 3, NULL);
            for (int32_t threads = 2; threads <= 5; threads += 3) {
                ASSERT_OK(tenon_set_threads(TENON_THREAD, threads, NULL));
                array shared = reduce(op, &x, 1 + k % 3, NULL);
                ck_assert_msg(have_same_bytes(&alone, &shared), "%s differs in case %d", names[op],
                              i);
                free_array(&shared);
            }
            free_array(&alone);
        }
        free_array(&x);
    }
}
END_TEST

/* Adding these one by one in float32 would be off by a part in a hundred. */
START_TEST(long_sums_stay_accurate_over_either_axis) {
    enum { LENGTH = 1 << 20, WIDTH = 4 };
    static float tenths[LENGTH * WIDTH];
    for (int i = 0; i < LENGTH * WIDTH; i++) {
        tenths[i] = 0.1F;
    }
    for (int32_t axis = 0; axis < 2; axis++) {
        tenon_tensor *x = borrow(tenths, F32, SHAPE(axis ? WIDTH : LENGTH, axis ? LENGTH : WIDTH));
        array out = compact_array(DTYPE_F32, SHAPE_OF(WIDTH));
        ASSERT_OK(tenon_sum_into(x, 1, &axis, 0, out.tensor));
        ck_assert_ldouble_eq_tol(GET(&out, WIDTH - 1) / LENGTH / 0.1F, 1, 4 * 0x1p-23);
        tenon_release(x);
        free_array(&out);
    }
}
END_TEST

START_TEST(reducing_nothing_gives_the_identity) {
    for (dtype_id dtype = 0; dtype < DTYPE_OTHER; dtype++) {
        array x = compact_array(dtype, SHAPE_OF(3, 0, 50));
        for (reduction op = SUM; op <= PROD; op++) {
            array out = reduce(op, &x, 2, NULL);
            ck_assert_int_eq(out.count, 150);
            ck_assert(is_same(GET(&out, 0), (double[]){0, NAN, 1}[op]));
            ck_assert(is_same(GET(&out, 149), GET(&out, 0)));
            free_array(&out);
        }
        free_array(&x);
    }
}
END_TEST

START_TEST(a_reduction_that_converts_needs_no_copy_of_its_input) {
    enum { SIZE = 4096 }; /* 128 MiB as int64 */
    int8_t one = 1;
    tenon_tensor *value = borrow(&one, (DLDataType){kDLInt, 8, 1}, 0, NULL);
    tenon_tensor *x = NULL;
    array out = compact_array(DTYPE_I64, SHAPE_OF(SIZE));
    ASSERT_OK(tenon_broadcast_to(value, SHAPE(SIZE, SIZE), &x));
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 1, NULL));
    struct rusage usage[2];
    getrusage(RUSAGE_SELF, &usage[0]);
    ASSERT_OK(tenon_sum_into(x, 1, (int32_t[]){0}, 0, out.tensor));
    getrusage(RUSAGE_SELF, &usage[1]);
    ck_assert_ldouble_eq(GET(&out, SIZE - 1), SIZE);
    ck_assert_int_lt(usage[1].ru_maxrss - usage[0].ru_maxrss, 8 << 10);
    tenon_release(value);
    tenon_release(x);
    free_array(&out);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {
        every_reduction_is_right_on_random_axes_and_layouts,
        rows_that_are_read_side_by_side_or_in_parts_are_right,
        a_nan_or_the_other_zero_wins_from_every_position,
        the_thread_count_changes_no_result,
        long_sums_stay_accurate_over_either_axis,
        reducing_nothing_gives_the_identity,
        a_reduction_that_converts_needs_no_copy_of_its_input,
    };
    return run_suite(suite_for_each_isa("cpu reductions", tests, COUNT_OF(tests)));
}
