/* take and concat. */
#include "arrays.h"

#include <stdio.h>

static array random_bytes(dtype_id dtype, shape sizes, uint64_t *seed) {
    array x = random_layout(dtype, sizes, MAY_REPEAT, seed);
    for (int64_t i = 0; i < x.count; i++) {
        uint64_t bits[] = {next_random(seed), next_random(seed)};
        memcpy(x.elements[i], bits, dtype_id_size(dtype));
    }
    return x;
}

static int64_t elements_after(shape sizes, int32_t axis) {
    int64_t count = 1;
    for (int32_t i = axis + 1; i < sizes.ndim; i++) {
        count *= sizes.sizes[i];
    }
    return count;
}

static void assert_copied(const array *to, int64_t target, const array *from, int64_t source) {
    if (memcmp(to->elements[target], from->elements[source], dtype_id_size(to->dtype)) != 0) {
        ck_abort_msg("element %d of %d %s is wrong", (int)target, (int)to->count,
                     name_of(to->dtype));
    }
}

static void check_take(const array *x, const array *indices, int32_t axis, uint64_t *seed) {
    shape sizes = {0};
    for (int32_t i = 0; i < x->shape.ndim; i++) {
        for (int32_t k = 0; k < (i == axis ? indices->shape.ndim : 1); k++) {
            sizes.sizes[sizes.ndim++] = i == axis ? indices->shape.sizes[k] : x->shape.sizes[i];
        }
    }
    array out = random_layout(x->dtype, sizes, WRITABLE, seed);
    ASSERT_OK(tenon_take_into(x->tensor, indices->tensor, axis, out.tensor));
    int64_t size = x->shape.sizes[axis];
    int64_t inner = elements_after(x->shape, axis);
    for (int64_t i = 0; i < out.count; i++) {
        int64_t index = (int64_t)GET(indices, i / inner % indices->count);
        int64_t outer = i / inner / indices->count;
        assert_copied(&out, i, x, (outer * size + (index + size) % size) * inner + i % inner);
    }
    free_array(&out);
}

START_TEST(take_is_right_for_any_layout_and_index_dtype) {
    uint64_t seed = 400;
    for (int round = 0; round < rounds_of(600); round++) {
        int64_t limit = round % 20 ? 3000 : 150000;
        array x =
            random_bytes(DTYPE_I8 + round % 14, random_shape(1 + round % 3, limit, &seed), &seed);
        int32_t axis = (int32_t)random_below(&seed, x.shape.ndim);
        int64_t size = x.shape.sizes[axis];
        shape sizes = random_shape((int32_t)random_below(&seed, 3), limit * size / x.count, &seed);
        array indices = random_layout(DTYPE_I8 + random_below(&seed, 8), sizes, MAY_REPEAT, &seed);
        int64_t reach = dtype_id_size(indices.dtype) == 1 ? 128 : 32768;
        reach = size < reach ? size : reach;
        for (int64_t i = 0; i < indices.count; i++) {
            bool negative = dtype_is_signed(indices.dtype) && random_below(&seed, 2);
            SET(&indices, i, random_below(&seed, reach) - (negative ? reach : 0));
        }
        ASSERT_OK(tenon_set_threads(TENON_THREAD, 1 + round % 2 * 2, NULL));
        check_take(&x, &indices, axis, &seed);
        free_array(&x);
        free_array(&indices);
    }
}
END_TEST

START_TEST(a_bad_index_is_named_and_nothing_is_written) {
    static const struct {
        long double value;
        dtype_id dtype;
        int position;
    } cases[] = {{5, DTYPE_I64, 0},           {-6, DTYPE_I32, 17},
                 {255, DTYPE_U8, 600},        {INT64_MIN, DTYPE_I64, 511},
                 {INT64_MAX, DTYPE_I64, 512}, {UINT64_MAX, DTYPE_U64, 1026}};
    array x = strided_array(DTYPE_F32, SHAPE_OF(2, 5), (int64_t[]){0, 0});
    array out = compact_array(DTYPE_F32, SHAPE_OF(2, 1027));
    SET(&x, 0, 1);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        array indices = compact_array(cases[i].dtype, SHAPE_OF(1027));
        SET(&indices, cases[i].position, cases[i].value);
        char text[100];
        snprintf(text, sizeof text, "index %.0Lf is out of range for axis 1, which has size 5",
                 cases[i].value);
        ASSERT_FAILS(tenon_take_into(x.tensor, indices.tensor, 1, out.tensor), TENON_INVALID, text);
        ck_assert_ldouble_eq(GET(&out, 0), 0);
        free_array(&indices);
    }
    free_array(&x);
    free_array(&out);
}
END_TEST

START_TEST(no_index_fits_an_empty_axis) {
    tenon_tensor *x = borrow(NULL, F32, SHAPE(0, 3));
    array indices = compact_array(DTYPE_I64, SHAPE_OF(2));
    tenon_tensor *out = NULL;
    ASSERT_FAILS(tenon_take(x, indices.tensor, 0, &out), TENON_INVALID, "size 0");
    tenon_release(x);
    free_array(&indices);
}
END_TEST

START_TEST(concat_is_right_for_any_layouts_with_empty_inputs_among_them) {
    enum { MOST_INPUTS = 5 };
    uint64_t seed = 500;
    for (int round = 0; round < rounds_of(300); round++) {
        dtype_id dtype = DTYPE_I8 + round % 14;
        shape sizes = random_shape(1 + round % 3, round % 20 ? 1000 : 100000, &seed);
        int32_t axis = (int32_t)random_below(&seed, sizes.ndim);
        int32_t count = 1 + (int32_t)random_below(&seed, MOST_INPUTS);
        array inputs[MOST_INPUTS];
        const tenon_tensor *tensors[MOST_INPUTS];
        int64_t total = 0;
        for (int32_t i = 0; i < count; i++) {
            shape own = sizes;
            own.sizes[axis] = random_below(&seed, sizes.sizes[axis] + 1);
            total += own.sizes[axis];
            inputs[i] = random_bytes(dtype, own, &seed);
            tensors[i] = inputs[i].tensor;
        }
        sizes.sizes[axis] = total;
        array out = random_layout(dtype, sizes, WRITABLE, &seed);
        ASSERT_OK(tenon_set_threads(TENON_THREAD, 1 + round % 2 * 2, NULL));
        ASSERT_OK(tenon_concat_into(tensors, count, axis, out.tensor));
        int64_t inner = elements_after(sizes, axis);
        for (int64_t i = 0, start = 0; i < count; i++) {
            int64_t run = inputs[i].shape.sizes[axis] * inner;
            for (int64_t k = 0; k < inputs[i].count; k++) {
                assert_copied(&out, k / run * total * inner + start + k % run, &inputs[i], k);
            }
            start += run;
            free_array(&inputs[i]);
        }
        free_array(&out);
    }
}
END_TEST

START_TEST(narrow_columns_are_joined_over_many_rows) {
    enum { ROWS = 3 * 7001, INPUTS = 4, WIDTH = 13 };
    const int64_t widths[INPUTS] = {1, 0, 10, 2};
    const dtype_id dtypes[] = {DTYPE_U8, DTYPE_F32, DTYPE_F64};
    uint64_t seed = 501;
    ASSERT_OK(tenon_set_threads(TENON_THREAD, 3, NULL));
    for (int round = 0; round < COUNT_OF(dtypes); round++) {
        array inputs[INPUTS];
        const tenon_tensor *tensors[INPUTS];
        for (int32_t i = 0; i < INPUTS; i++) {
            int64_t pitch = widths[i] + i;
            inputs[i] = strided_array(dtypes[round], SHAPE_OF(3, ROWS / 3, widths[i]),
                                      (int64_t[]){ROWS / 3 * pitch, pitch, 1});
            tensors[i] = inputs[i].tensor;
            for (int64_t k = 0; k < inputs[i].count; k++) {
                fill_random(inputs[i].elements[k], dtype_id_size(dtypes[round]), &seed);
            }
        }
        array out = compact_array(dtypes[round], SHAPE_OF(3, ROWS / 3, WIDTH));
        ASSERT_OK(tenon_concat_into(tensors, INPUTS, 2, out.tensor));
        for (int64_t i = 0, start = 0; i < INPUTS; start += widths[i++]) {
            for (int64_t k = 0; k < inputs[i].count; k++) {
                assert_copied(&out, k / widths[i] * WIDTH + start + k % widths[i], &inputs[i], k);
            }
            free_array(&inputs[i]);
        }
        free_array(&out);
    }
}
END_TEST

int main(void) {
    const TTest *const tests[] = {
        take_is_right_for_any_layout_and_index_dtype,
        a_bad_index_is_named_and_nothing_is_written,
        no_index_fits_an_empty_axis,
        concat_is_right_for_any_layouts_with_empty_inputs_among_them,
        narrow_columns_are_joined_over_many_rows,
    };
    return run_suite(suite_for_each_isa("cpu take and concat", tests, COUNT_OF(tests)));
}
