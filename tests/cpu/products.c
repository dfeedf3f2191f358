#include "cpu/products.h"

#include "common/half.h"
#include "cpu/helpers.h"

#include <stdbool.h>
#include <stdlib.h>

enum {
    GAP = 0xff, /* as a float of any width, a NaN */
    MARGIN = 64,
};

typedef struct {
    uint64_t real, imag;
} number;

/* Always of rank 4; the tensor leaves out the leading axes that the case does. */
typedef struct {
    int64_t shape[4], strides[4];
    int64_t size;
    char *first;
    fenced memory;
    size_t bytes;
    tenon_tensor *tensor;
} operand;

static void choose_strides(operand *x, layout how) {
    int64_t inner = x->shape[1];
    int64_t rows = x->shape[2] + !x->shape[2];
    int64_t columns = x->shape[3] + !x->shape[3];
    const int64_t steps[LAYOUTS][3] = {
        [ROW_MAJOR] = {rows * columns, columns, 1},
        [COLUMN_MAJOR] = {rows * columns, 1, rows},
        [PADDED_ROWS] = {rows * (columns + 3) + 1, columns + 3, 1},
        [PADDED_COLUMNS] = {(rows + 5) * columns, 1, rows + 5},
        [INTERLEAVED] = {columns, inner * columns, 1},
        [SHARED] = {0, columns, 1},
        [STEPPED_ROWS] = {rows * columns * 2, columns * 2, 2},
        [STEPPED_COLUMNS] = {rows * columns * 3, 3, rows * 3},
        [REVERSED] = {-rows * columns, -columns, -1},
        [REPEATED_ROW] = {columns, 0, 1},
        [REPEATED_COLUMN] = {rows, 1, 0},
    };
    memcpy(x->strides + 1, steps[how], sizeof steps[how]);
    x->strides[0] = how == INTERLEAVED ? rows * inner * columns : inner * x->strides[1];
}

static operand make_operand(const product_case *test, int64_t rows, int64_t columns, layout how) {
    operand x = {.shape = {test->outer + !test->outer, test->inner + !test->inner, rows, columns},
                 .size = test->dtype.bits / 8};
    choose_strides(&x, how);
    int64_t below = 0;
    int64_t above = 1;
    for (int axis = 0; axis < 4; axis++) {
        int64_t reach = (x.shape[axis] - (x.shape[axis] > 0)) * x.strides[axis];
        *(reach < 0 ? &below : &above) += llabs(reach);
    }
    x.bytes = (size_t)(MARGIN + (below + above) * x.size);
    x.memory = fenced_new(x.bytes, 0);
    memset(x.memory.data, GAP, x.bytes);
    x.first = x.memory.data + x.bytes - above * x.size;

    int skipped = test->outer ? 0 : test->inner ? 1 : 2;
    DLTensor view = {x.first, CPU, 4 - skipped, test->dtype, x.shape + skipped, x.strides + skipped,
                     0};
    ASSERT_OK(tenon_wrap(&view, 0, BORROW, &x.tensor));
    return x;
}

static void free_operand(operand *x) {
    tenon_release(x->tensor);
    fenced_free(x->memory);
}

static int64_t count_of(const operand *x) {
    return x->shape[0] * x->shape[1] * x->shape[2] * x->shape[3];
}

static char *element(const operand *x, int64_t index) {
    char *at = x->first;
    for (int axis = 3; axis >= 0; axis--) {
        at += index % x->shape[axis] * x->strides[axis] * x->size;
        index /= x->shape[axis];
    }
    return at;
}

static void encode(DLDataType dtype, number value, void *to) {
    double wide[] = {(double)(int64_t)value.real, (double)(int64_t)value.imag};
    float narrow[] = {(float)wide[0], (float)wide[1]};
    uint16_t half = dtype.code == kDLBfloat ? f32_to_bf16(narrow[0]) : f32_to_f16(narrow[0]);
    const void *from = &value.real;
    if (dtype.code == kDLFloat || dtype.code == kDLBfloat || dtype.code == kDLComplex) {
        int part = dtype.code == kDLComplex ? dtype.bits / 2 : dtype.bits;
        from = part == 16 ? (void *)&half : part == 32 ? (void *)narrow : (void *)wide;
    }
    memcpy(to, from, dtype.bits / 8);
}

/* The value depends on the address alone, so elements that share one agree. */
static number value_at(DLDataType dtype, int64_t offset, int64_t k) {
    uint64_t seed = (uint64_t)offset;
    next_random(&seed);
    uint64_t bits = next_random(&seed);
    if (dtype.code == kDLInt || dtype.code == kDLUInt) {
        return (number){bits, 0};
    }
    if (dtype.code == kDLBool) {
        /* Rare enough that some results are false; any byte but 0 is true. */
        return (number){(double)(bits % 1000) * sqrt((double)k) < 800 ? 1 + bits % 255 : 0, 0};
    }
    return (number){bits % 31 - 15, dtype.code == kDLComplex ? (bits >> 32) % 31 - 15 : 0};
}

static number *fill(const product_case *test, const operand *x, int64_t salt) {
    number *values = calloc((size_t)count_of(x) + 1, sizeof *values);
    ck_assert_ptr_nonnull(values);
    for (int64_t i = 0; i < count_of(x); i++) {
        char *at = element(x, i);
        values[i] = value_at(test->dtype, 2 * (at - x->first) + salt, test->k);
        encode(test->dtype, values[i], at);
    }
    return values;
}

/* The sanitizers would only slow this plain loop down. */
__attribute__((no_sanitize("address", "thread", "undefined"))) static void
add_row(number *c, number x, const number *b, int64_t n) {
    for (int64_t j = 0; j < n; j++) {
        c[j].real += x.real * b[j].real - x.imag * b[j].imag;
        c[j].imag += x.real * b[j].imag + x.imag * b[j].real;
    }
}

/* What the result's whole memory should hold. */
static char *expected_bytes(const product_case *test, const operand *a, const operand *b,
                            const operand *c) {
    number *left = fill(test, a, 0);
    number *right = fill(test, b, 1);
    number *sums = malloc((size_t)test->n * sizeof *sums);
    char *bytes = malloc(c->bytes);
    ck_assert(sums && bytes);
    memset(bytes, GAP, c->bytes);
    for (int64_t row = 0; row < count_of(c) / test->n; row++) {
        memset(sums, 0, (size_t)test->n * sizeof *sums);
        for (int64_t i = 0; i < test->k; i++) {
            add_row(sums, left[row * test->k + i], right + (row / test->m * test->k + i) * test->n,
                    test->n);
        }
        for (int64_t j = 0; j < test->n; j++) {
            sums[j].real = test->dtype.code == kDLBool ? sums[j].real != 0 : sums[j].real;
            encode(test->dtype, sums[j], bytes + (element(c, row * test->n + j) - c->memory.data));
        }
    }
    free(left);
    free(right);
    free(sums);
    return bytes;
}

/* The first byte that differs, or `size`. A float sum of zero may have either sign. */
static size_t first_difference(DLDataType dtype, const char *found, const char *expected,
                               size_t size) {
    if (memcmp(found, expected, size) == 0) {
        return size;
    }
    bool is_float = dtype.code == kDLFloat || dtype.code == kDLBfloat || dtype.code == kDLComplex;
    size_t part = dtype.bits / (dtype.code == kDLComplex ? 16 : 8);
    for (size_t i = 0; i < size; i++) {
        bool zero_sign = is_float && i % part == part - 1 && !expected[i] && found[i] == (char)0x80;
        if (found[i] != expected[i] && !zero_sign) {
            return i;
        }
    }
    return size;
}

void check_product(product_case test) {
    operand a = make_operand(&test, test.m, test.k, test.a);
    operand b = make_operand(&test, test.k, test.n, test.b);
    bool overlaps = test.c == SHARED || test.c >= REPEATED_ROW;
    operand c = make_operand(&test, test.m, test.n, overlaps ? ROW_MAJOR : test.c);
    char *expected = expected_bytes(&test, &a, &b, &c);
    for (int32_t threads = 1; threads <= 3; threads += 2) {
        memset(c.memory.data, GAP, c.bytes);
        ASSERT_OK(tenon_set_threads(TENON_THREAD, threads, NULL));
        tenon_status status = tenon_matmul_into(a.tensor, b.tensor, c.tensor);
        size_t wrong = first_difference(test.dtype, c.memory.data, expected, c.bytes);
        if (status != TENON_OK || wrong != c.bytes) {
            char name[TENON_NAME_SIZE];
            ck_abort_msg("%s, batch %ld x %ld, m %ld, n %ld, k %ld, layouts %d %d %d, %d threads: "
                         "wrong at offset %ld; %s",
                         tenon_dtype_name(test.dtype, name), test.outer, test.inner, test.m, test.n,
                         test.k, test.a, test.b, test.c, threads,
                         (c.memory.data + wrong - c.first) / c.size,
                         status ? tenon_last_error() : "");
        }
    }
    free(expected);
    free_operand(&a);
    free_operand(&b);
    free_operand(&c);
}

static int64_t random_size(int64_t limit, uint64_t *seed) {
    uint64_t bits = next_random(seed);
    int64_t limits[] = {1, 4, 20, 20, limit, limit, limit, limit};
    return 1 + (int64_t)((bits >> 8) % (uint64_t)limits[bits % 8]);
}

/* Half of the operands are row-major, or most cases would have to pack all three. */
static layout random_layout(layout layouts, uint64_t *seed) {
    uint64_t bits = next_random(seed);
    return bits % 2 ? ROW_MAJOR : (layout)((bits >> 8) % layouts);
}

product_case random_product(DLDataType dtype, int64_t limit, layout layouts, uint64_t *seed) {
    product_case test = {.dtype = dtype};
    test.m = random_size(limit, seed);
    test.n = random_size(limit, seed);
    test.k = random_size(limit, seed);
    test.a = random_layout(layouts, seed);
    test.b = random_layout(layouts, seed);
    test.c = random_layout(layouts, seed);
    uint64_t bits = next_random(seed);
    test.inner = bits % 3 ? 0 : 1 + (int64_t)(bits >> 8) % 3;
    test.outer = test.inner ? (int64_t)(bits >> 16) % 3 : 0;
    return test;
}
