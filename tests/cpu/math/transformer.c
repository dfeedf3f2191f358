/* attention, rms_norm, rope and topk. */
#include "arrays.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#define PICK(seed, ...)                                                                            \
    ((int64_t[]){__VA_ARGS__})[random_below(seed, COUNT_OF(((int64_t[]){__VA_ARGS__})))]

static dtype_id random_float(uint64_t *seed) {
    return (dtype_id)(DTYPE_F16 + random_below(seed, 4));
}

static array random_array(dtype_id dtype, shape sizes, uint64_t *seed) {
    array x = random_layout(dtype, sizes, MAY_REPEAT, seed);
    for (int64_t i = 0; i < x.count; i++) {
        SET(&x, i, dtype == DTYPE_BOOL ? random_below(seed, 3) : random_between(seed, -2, 2));
    }
    return x;
}

static void free_arrays(array *const *arrays) {
    for (; *arrays; arrays++) {
        free_array(*arrays);
    }
}

#define FREE(...) free_arrays((array *[]){__VA_ARGS__, NULL})

/* `units` are of the precision in which the op works; the result's own rounding comes on top. */
static void assert_near(const array *out, int64_t index, double exact, double units) {
    double working = epsilon_of(out->dtype == DTYPE_F64 ? DTYPE_F64 : DTYPE_F32);
    double allowed = units * working + epsilon_of(out->dtype) * fmax(fabs(exact), 0x1p-14) / 2;
    double found = (double)GET(out, index);
    if (isnan(exact) ? !isnan(found) : !(fabs(found - exact) <= allowed)) {
        ck_abort_msg("element %d of %d %s is %.17g, not %.17g", (int)index, (int)out->count,
                     name_of(out->dtype), found, exact);
    }
}

static double *values_of(const array *x) {
    double *values = calloc(x->count + 1, sizeof *values);
    ck_assert_ptr_nonnull(values);
    for (int64_t i = 0; i < x->count; i++) {
        values[i] = (double)GET(x, i);
    }
    return values;
}

/* The mask is NULL, or has a row for each query or for all. Scores must suit exp() as they are. */
static void check_attention(const array *q, const array *k, const array *v, const array *mask,
                            bool causal, const array *out) {
    const tenon_attention_options options = {.causal = causal};
    ASSERT_OK(tenon_attention_into(q->tensor, k->tensor, v->tensor, mask ? mask->tensor : NULL,
                                   &options, out->tensor));
    const int64_t queries = q->shape.sizes[2], keys = k->shape.sizes[2];
    const int64_t size = q->shape.sizes[3], value_size = v->shape.sizes[3];
    const int64_t group = q->shape.sizes[1] / k->shape.sizes[1];
    double *qs = values_of(q), *ks = values_of(k), *vs = values_of(v);
    for (int64_t row = 0; row < q->count / size; row++) {
        const int64_t first = row / queries / group * keys;
        double sums[80] = {0};
        double total = 0;
        for (int64_t key = 0; key < (causal ? row % queries + 1 + keys - queries : keys); key++) {
            double score = 0;
            for (int64_t i = 0; i < size; i++) {
                score += qs[row * size + i] * ks[(first + key) * size + i] / sqrt((double)size);
            }
            double term = mask ? (double)GET(mask, (row % queries * keys + key) % mask->count) : 0;
            double weight = exp(score + (mask && mask->dtype == DTYPE_BOOL ? log(term) : term));
            total += weight;
            for (int64_t i = 0; i < value_size; i++) {
                sums[i] += weight * vs[(first + key) * value_size + i];
            }
        }
        for (int64_t i = 0; i < value_size; i++) {
            assert_near(out, row * value_size + i, total == 0 ? 0 : sums[i] / total,
                        total == 0 ? 0 : 64);
        }
    }
    free(qs);
    free(ks);
    free(vs);
}

START_TEST(attention_is_right_on_random_shapes_layouts_and_masks) {
    uint64_t seed = 16;
    for (int round = 0; round < 12 + rounds_of(50); round++) {
        const dtype_id dtype = (dtype_id)(DTYPE_F16 + round % 4);
        const int64_t key_heads = PICK(&seed, 1, 2), heads = key_heads * PICK(&seed, 1, 3);
        const int64_t queries = round % 3 ? PICK(&seed, 9, 17, 52) : PICK(&seed, 1, 2, 4);
        const int64_t keys = round % 3 ? PICK(&seed, 0, 5, 52, 140) : PICK(&seed, 1, 33, 270);
        const int64_t size = PICK(&seed, 1, 7, 16, 35), value_size = PICK(&seed, 3, 16, 67);
        array q = random_array(dtype, SHAPE_OF(1, heads, queries, size), &seed);
        array k = random_array(random_float(&seed), SHAPE_OF(1, key_heads, keys, size), &seed);
        array v = random_array(dtype, SHAPE_OF(1, key_heads, keys, value_size), &seed);
        array mask = random_array(round % 5 < 3 ? DTYPE_BOOL : random_float(&seed),
                                  SHAPE_OF(PICK(&seed, 1, queries), keys), &seed);
        array out = random_layout(dtype, SHAPE_OF(1, heads, queries, value_size), WRITABLE, &seed);
        ASSERT_OK(tenon_set_threads(TENON_THREAD, (int32_t)PICK(&seed, 1, 3), NULL));
        check_attention(&q, &k, &v, round % 5 ? &mask : NULL, PICK(&seed, 0, 1), &out);
        FREE(&q, &k, &v, &mask, &out);
    }
}
END_TEST

START_TEST(the_thread_count_changes_no_bit_of_attention) {
    uint64_t seed = 17;
    for (int64_t queries = 2; queries <= 130; queries += 128) {
        array q = random_array(DTYPE_F32, SHAPE_OF(1, 3, queries, 16), &seed);
        array k = random_array(DTYPE_F16, SHAPE_OF(1, 1, queries > 2 ? queries : 1500, 16), &seed);
        array out[] = {compact_array(DTYPE_F32, q.shape), compact_array(DTYPE_F32, q.shape)};
        for (int i = 0; i < 2; i++) {
            ASSERT_OK(tenon_set_threads(TENON_THREAD, 1 + 3 * i, NULL));
            check_attention(&q, &k, &k, NULL, true, &out[i]);
        }
        ck_assert(have_same_bytes(&out[0], &out[1]));
        FREE(&q, &k, &out[0], &out[1]);
    }
}
END_TEST

START_TEST(causal_hides_a_key_that_is_nan_and_a_mask_does_not) {
    uint64_t seed = 18;
    for (int64_t queries = 2; queries <= 20; queries += 18) {
        array q = random_array(DTYPE_F32, SHAPE_OF(1, 1, queries, 4), &seed);
        array k = compact_array(DTYPE_F32, q.shape);
        array mask = compact_array(DTYPE_BOOL, SHAPE_OF(queries));
        array out = compact_array(DTYPE_F32, q.shape);
        SET(&k, k.count - 1, NAN);
        check_attention(&q, &k, &q, NULL, true, &out);
        ck_assert(!isnan(GET(&out, 0)) && isnan(GET(&out, out.count - 1)));
        SET(&mask, 0, 1);
        check_attention(&q, &k, &q, &mask, false, &out);
        ck_assert(isnan(GET(&out, 0)));
        FREE(&q, &k, &mask, &out);
    }
}
END_TEST

/* Hugging Face's models mask with the least float, and a row of nothing else averages. */
START_TEST(attention_takes_scores_of_any_size) {
    const double terms[] = {-FLT_MAX, -1e4, 1e30};
    for (int variant = 0; variant < 2 * COUNT_OF(terms); variant++) {
        array q = compact_array(DTYPE_F32, SHAPE_OF(1, 1, variant % 2 ? 1 : 20, 1));
        array v = compact_array(DTYPE_F32, SHAPE_OF(1, 1, 300, 1));
        array mask = compact_array(DTYPE_F32, SHAPE_OF(300));
        array out = compact_array(DTYPE_F32, q.shape);
        for (int64_t key = 0; key < 300; key++) {
            SET(&v, key, key);
            SET(&mask, key, key < 200 ? -FLT_MAX : terms[variant / 2]);
        }
        ASSERT_OK(
            tenon_attention_into(q.tensor, v.tensor, v.tensor, mask.tensor, NULL, out.tensor));
        assert_near(&out, 0, variant < 2 ? 149.5 : 249.5, 500);
        FREE(&q, &v, &mask, &out);
    }
}
END_TEST

START_TEST(a_row_with_nothing_kept_gives_zeros_in_every_rounding_mode) {
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    uint64_t seed = 23;
    for (int variant = 0; variant < 2 * COUNT_OF(modes); variant++) {
        array x = random_array(DTYPE_F32, SHAPE_OF(1, 1, variant % 2 ? 2 : 20, 4), &seed);
        array mask = compact_array(DTYPE_BOOL, SHAPE_OF(1));
        array out = compact_array(DTYPE_F32, x.shape);
        ck_assert_int_eq(fesetround(modes[variant / 2]), 0);
        ASSERT_OK(
            tenon_attention_into(x.tensor, x.tensor, x.tensor, mask.tensor, NULL, out.tensor));
        for (int64_t i = 0; i < out.count; i++) {
            ck_assert(GET(&out, i) == 0);
        }
        FREE(&x, &mask, &out);
    }
}
END_TEST

/* The first few have rows that fit no buffer. */
static shape rows_for(int round, uint64_t *seed) {
    return round < 4 ? SHAPE_OF(2, 33000 + random_below(seed, 99))
                     : random_shape(1 + round % 3, 2000, seed);
}

START_TEST(rms_norm_is_right_on_random_layouts_and_at_any_scale) {
    uint64_t seed = 19;
    for (int round = 0; round < 12 + rounds_of(60); round++) {
        const dtype_id dtype = (dtype_id)(DTYPE_F16 + round % 4);
        const double scale = dtype == DTYPE_F16 ? 1 : (double[]){1, 0x1p100, 0x1p-100}[round % 3];
        array x = random_array(dtype, rows_for(round, &seed), &seed);
        const int64_t length = x.shape.sizes[x.shape.ndim - 1];
        array weight = random_array(random_float(&seed), SHAPE_OF(length), &seed);
        array out = random_layout(dtype, x.shape, WRITABLE, &seed);
        double *values = values_of(&x);
        for (int64_t i = 0; i < x.count; i++) {
            SET(&x, i, values[i] * scale);
        }
        const double eps = scale == 1 ? 0.25 : 0;
        ASSERT_OK(tenon_rms_norm_into(x.tensor, round % 5 ? weight.tensor : NULL, eps, out.tensor));
        for (int64_t first = 0; first < x.count; first += length) {
            long double squares = 0;
            for (int64_t i = 0; i < length; i++) {
                squares += values[first + i] * values[first + i];
            }
            const double deviation = sqrt((double)(squares / length) + eps);
            for (int64_t i = 0; i < length; i++) {
                double exact =
                    values[first + i] / deviation * (round % 5 ? (double)GET(&weight, i) : 1);
                assert_near(&out, first + i, exact, (under_valgrind() ? 200 : 8) * fabs(exact));
            }
        }
        free(values);
        FREE(&x, &weight, &out);
    }
}
END_TEST

START_TEST(rope_is_right_on_random_layouts) {
    uint64_t seed = 20;
    for (int round = 0; round < 12 + rounds_of(60); round++) {
        const dtype_id dtype = (dtype_id)(DTYPE_F16 + round % 4);
        const bool interleaved = PICK(&seed, 0, 1);
        shape sizes = rows_for(round, &seed);
        array cosines = random_array(dtype, sizes, &seed);
        array sines = random_array(dtype, sizes, &seed);
        const int64_t pairs = sizes.sizes[sizes.ndim - 1];
        sizes.sizes[sizes.ndim - 1] *= 2;
        array x = random_array(dtype, sizes, &seed);
        array out = random_layout(dtype, sizes, WRITABLE, &seed);
        ASSERT_OK(tenon_rope_into(x.tensor, cosines.tensor, sines.tensor, interleaved, out.tensor));
        for (int64_t i = 0; i < cosines.count; i++) {
            int64_t a = interleaved ? 2 * i : i / pairs * pairs + i;
            int64_t b = a + (interleaved ? 1 : pairs);
            long double cosine = GET(&cosines, i), sine = GET(&sines, i);
            assert_near(&out, a, (double)(GET(&x, a) * cosine - GET(&x, b) * sine), 8);
            assert_near(&out, b, (double)(GET(&x, b) * cosine + GET(&x, a) * sine), 8);
        }
        FREE(&x, &cosines, &sines, &out);
    }
}
END_TEST

static bool goes_before(const array *x, int64_t one, int64_t other) {
    long double a = GET(x, one), b = GET(x, other);
    return a == b || (isnan(a) && isnan(b)) ? one < other : isnan(a) || a > b;
}

/* The results are in order, and no others go before the last. */
static void check_topk(const array *x, int32_t k, uint64_t *seed) {
    const int64_t rows = x->shape.sizes[0], length = x->shape.sizes[1];
    array values = random_layout(x->dtype, SHAPE_OF(rows, k), WRITABLE, seed);
    array indices = random_layout(DTYPE_I64, values.shape, WRITABLE, seed);
    ASSERT_OK(tenon_topk_into(x->tensor, k, 1, values.tensor, indices.tensor));
    for (int64_t row = 0; row < rows; row++) {
        int64_t last = 0, right = 0, before = 0;
        for (int64_t i = 0; i < k; i++) {
            int64_t index = row * length + (int64_t)GET(&indices, row * k + i);
            right += is_same(GET(&values, row * k + i), GET(x, index)) &&
                     (i == 0 || goes_before(x, last, index));
            last = index;
        }
        for (int64_t i = 0; i < length; i++) {
            before += goes_before(x, row * length + i, last);
        }
        ck_assert_int_eq(right, k);
        ck_assert_int_eq(before, k - 1);
    }
    FREE(&values, &indices);
}

START_TEST(topk_gives_the_greatest_first_and_the_first_of_equals) {
    uint64_t seed = 21;
    for (int round = 0; round < 24 + rounds_of(100); round++) {
        const dtype_id dtype = (dtype_id)(DTYPE_I8 + round % 12);
        const int64_t length = PICK(&seed, 1, 7, 50, 300, 1100);
        const int64_t k = PICK(&seed, 1, 3, 48, 49, 200, length);
        array x = random_layout(dtype, SHAPE_OF(PICK(&seed, 1, 5), length), MAY_REPEAT, &seed);
        for (int64_t i = 0; i < x.count; i++) {
            if (round / 12 % 2 && !under_valgrind()) {
                fill_random(x.elements[i], dtype_id_size(dtype), &seed);
            } else if (dtype_is_float(dtype)) {
                SET(&x, i,
                    (double[]){NAN, -NAN, 0.0, -0.0, INFINITY, -1, i}[random_below(&seed, 7)]);
            } else {
                SET(&x, i, i % 100);
            }
        }
        check_topk(&x, (int32_t)(k < length ? k : length), &seed);
        FREE(&x);
    }
}
END_TEST

/* Each value beats all before it, so a quadratic way would run past the test's time limit. */
START_TEST(topk_is_quick_on_a_long_rising_row) {
    uint64_t seed = 22;
    array x = compact_array(DTYPE_F32, SHAPE_OF(1, rounds_of(500000)));
    for (int64_t i = 0; i < x.count; i++) {
        SET(&x, i, i);
    }
    check_topk(&x, (int32_t)(x.count / 4), &seed);
    FREE(&x);
}
END_TEST

int main(void) {
    const TTest *const tests[] = {
        attention_is_right_on_random_shapes_layouts_and_masks,
        the_thread_count_changes_no_bit_of_attention,
        causal_hides_a_key_that_is_nan_and_a_mask_does_not,
        attention_takes_scores_of_any_size,
        a_row_with_nothing_kept_gives_zeros_in_every_rounding_mode,
        rms_norm_is_right_on_random_layouts_and_at_any_scale,
        rope_is_right_on_random_layouts,
        topk_gives_the_greatest_first_and_the_first_of_equals,
        topk_is_quick_on_a_long_rising_row,
    };
    return run_suite(suite_for_each_isa("cpu transformer ops", tests, COUNT_OF(tests)));
}
