#include "twins.h"

#include "common/dtype.h"

#include <math.h>

enum { MOST_TWINS = 256 };

static twin made[MOST_TWINS];
static int made_count;
static uint64_t seed = 1;

twin keep(twin x) {
    ck_assert_int_lt(made_count, MOST_TWINS);
    return made[made_count++] = x;
}

int64_t count_of(const tenon_tensor *x) {
    int64_t count = 1;
    for (int32_t axis = 0; axis < tenon_dltensor(x)->ndim; axis++) {
        count *= tenon_dltensor(x)->shape[axis];
    }
    return count;
}

twin on_both(tenon_tensor *host) {
    twin x = {{host, NULL}};
    ASSERT_OK(tenon_copy_to(host, GPU, &x.on[1]));
    return keep(x);
}

twin numbers(DLDataType dtype, int32_t ndim, const int64_t *shape) {
    tenon_tensor *whole = NULL;
    tenon_tensor *cast = NULL;
    ASSERT_OK(tenon_empty(CPU, I8, ndim, shape, &whole));
    int8_t *data = tenon_dltensor(whole)->data;
    for (int64_t i = count_of(whole) - 1; i >= 0; i--) {
        data[i] = (int8_t)((int)(next_random(&seed) % 7) - 3);
    }
    ASSERT_OK(tenon_cast(whole, dtype, &cast));
    tenon_release(whole);
    return on_both(cast);
}

twin reversed_axes(twin x) {
    return BOTH(tenon_permute, x.on[side], 0, NULL);
}

twin sliced(twin x, int32_t axis, int64_t start, int64_t step) {
    return BOTH(tenon_slice, x.on[side], axis, start, step > 0 ? INT64_MAX : INT64_MIN, step);
}

static tenon_tensor *fetch(const tenon_tensor *x, bool as_double) {
    tenon_tensor *host = NULL;
    tenon_tensor *wide = NULL;
    ASSERT_OK(tenon_copy_to(x, CPU, &host));
    if (!as_double) {
        return host;
    }
    ASSERT_OK(tenon_cast(host, F64, &wide));
    tenon_release(host);
    return wide;
}

void assert_close(twin x, const char *kernel, double tolerance, int line) {
    ck_assert_msg(!kernel || strcmp(standin_last_kernel(), kernel) == 0, "line %d: %s ran, not %s",
                  line, standin_last_kernel(), kernel);
    tenon_tensor *expected = fetch(x.on[0], tolerance > 0);
    tenon_tensor *found = fetch(x.on[1], tolerance > 0);
    const double *a = tenon_dltensor(expected)->data;
    const double *b = tenon_dltensor(found)->data;
    size_t size = dtype_size(tenon_dltensor(found)->dtype);
    for (int64_t i = 0, count = count_of(found); i < count; i++) {
        if (tolerance > 0
                ? !(fabs(a[i] - b[i]) <= tolerance * (fabs(a[i]) + tolerance))
                : memcmp((const char *)a + i * size, (const char *)b + i * size, size) != 0) {
            ck_abort_msg("line %d: element %d differs", line, (int)i);
        }
    }
    tenon_release(expected);
    tenon_release(found);
}

static void release_twins(void) {
    ASSERT_OK(tenon_synchronize(GPU));
    for (; made_count > 0; made_count--) {
        tenon_release(made[made_count - 1].on[0]);
        tenon_release(made[made_count - 1].on[1]);
    }
    ck_assert_int_eq(standin_count().device_blocks, 0);
}

TCase *add_twin_case(Suite *suite, const char *name) {
    TCase *tests = add_case(suite, name);
    tcase_add_checked_fixture(tests, NULL, release_twins);
    return tests;
}
