/* matmul and widening_matmul. A trial's sizes are the batch, m, k and n; the variant is the
 * operands' rank less 2. */
#include "check/backend/sums.h"

#include <math.h>

enum { BATCH, M, K, N, MOTIF_NOT_FINITE = 1, MOTIF_OTHER_SIGN };

typedef struct {
    double re, im;
    double magnitude;
    uint64_t bits;
} term;

static trial product(int64_t batch, int64_t m, int64_t k, int64_t n) {
    return (trial){.rank = 4, .sizes = {batch, m, k, n}, .variant = batch > 1};
}

static void try_products(session *self) {
    for (int32_t axis = M; axis <= N; axis++) {
        try_lengths(self, product(1, 3, 5, 7), axis);
    }
    trial recipe = product(1, 13, 11, 19);
    recipe.motif = MOTIF_NOT_FINITE;
    try_one(self, recipe);
    recipe.motif = 0;
    recipe.values = is_floating(self->type) ? VALUES_ORDINARY : VALUES_WIDE;
    try_one(self, recipe);
    try_one(self, product(1, 3, 0, 5));
    try_layouts(self, product(1, 13, 11, 19), 2);
    try_broadcasts(self, product(1, 13, 11, 19), 2);
    try_layouts(self, product(3, 5, 9, 4), 2);
    recipe = product(3, 5, 9, 4);
    recipe.layout = LAYOUT_BROADCAST;
    recipe.repeated_axes = 4;
    for (recipe.operands = FIRST_INPUT; recipe.operands <= SECOND_INPUT; recipe.operands++) {
        try_one(self, recipe);
    }

    /* Past any block of the cache in each direction, and both products of a vector. */
    int64_t side = (int64_t)sqrt((double)self->large_size);
    const trial large[] = {
        product(1, side / 3 + 2, side / 4 + 1, side / 3 + 8),
        product(1, 17, 2 * side + 141, 35),
        product(1, 1, side / 2 + 1, side + 3),
        product(1, side + 3, side / 2 + 1, 1),
    };
    bool is_common = is_floating(self->type) || self->type == TYPE(INT32);
    for (int i = 0; i < (is_common ? 4 : 1); i++) {
        recipe = large[i];
        try_large(self, recipe);
        recipe.layout = LAYOUT_TRANSPOSED;
        recipe.operands = i % 2 == 0 ? SECOND_INPUT : FIRST_INPUT;
        if (self->type->kind == KIND_REAL) {
            try_large(self, recipe);
        }
    }
    side = (int64_t)sqrt((double)rival_size(self) / (double)self->type->size) + 1;
    try_sharing(self, product(1, side, side, side));
}

static bool pose_product(problem *self) {
    const element_type *type = self->session->type;
    const int64_t *sizes = self->trial.sizes;
    int32_t skipped = 1 - self->trial.variant, rank = 3 - skipped;
    array *a =
        add_input(self, type, rank, (int64_t[]){sizes[BATCH], sizes[M], sizes[K]} + skipped, 2);
    const element_type *other = self->trial.motif != MOTIF_OTHER_SIGN ? type
                                : type == TYPE(INT8)                  ? TYPE(UINT8)
                                                                      : TYPE(INT8);
    const element_type *result = self->session->family == &matmul_family ? type
                                 : is_floating(type)                     ? TYPE(FLOAT32)
                                                                         : TYPE(INT32);
    array *b =
        add_input(self, other, rank, (int64_t[]){sizes[BATCH], sizes[K], sizes[N]} + skipped, 2);
    add_output(self, result, rank, (int64_t[]){sizes[BATCH], sizes[M], sizes[N]} + skipped);
    /* A kernel that skips zeros loses the NaN that 0 times infinity is. */
    if (self->trial.motif == MOTIF_NOT_FINITE && type->kind == KIND_REAL) {
        for (uint64_t i = 0; i < 100; i++) {
            plant(self, i % 2 == 0 ? a : b, i, (number){0, 0});
        }
        plant(self, a, 100, (number){INFINITY, 0});
        plant(self, b, 101, (number){NAN, 0});
    }
    /* With half of the bools true, nearly every result would be. */
    for (int64_t i = 0; type->kind == KIND_BOOL && i < a->count; i++) {
        a->data[i] = i % (sizes[K] / 2 + 1) == 0 ? a->data[i] : 0;
    }
    return true;
}

static term *load_terms(problem *self, const array *input) {
    term *terms = scope_allocate(&self->scope, (size_t)input->count * sizeof *terms);
    for (int64_t i = 0; i < input->count; i++) {
        number value = number_at(input, i);
        terms[i] =
            (term){(double)value.re, (double)value.im, (double)(fabsl(value.re) + fabsl(value.im)),
                   is_floating(input->type) ? 0 : integer_bits(value.re)};
    }
    return terms;
}

static expectation dot(const element_type *type, const term *a, const term *b, int64_t k,
                       int64_t n) {
    term sum = {0, 0, 0, 0};
    for (int64_t i = 0; i < k; i++) {
        term x = a[i], y = b[i * n];
        sum.re += x.re * y.re - x.im * y.im;
        sum.im += x.re * y.im + x.im * y.re;
        sum.magnitude += x.magnitude * y.magnitude;
        sum.bits += x.bits * y.bits;
    }
    if (!is_floating(type)) {
        return (expectation){wrap_integer(type, sum.bits), 0};
    }
    /* The usual bound is half of this. The other half is the reference's own. */
    return (expectation){{sum.re, type->kind == KIND_COMPLEX ? sum.im : 0},
                         (long double)(k + 2) * working_epsilon(type) * sum.magnitude + 0x1p-1074};
}

static bool judge_product(problem *self) {
    const int64_t *sizes = self->trial.sizes;
    int64_t m = sizes[M], k = sizes[K], n = sizes[N];
    const term *a = load_terms(self, &self->inputs[0]), *b = load_terms(self, &self->inputs[1]);
    for (int64_t i = 0; i < self->outputs[0].count; i++) {
        int64_t row = i / n, batch = row / m;
        if (i % n == 0) {
            show_life();
        }
        if (!expect(self, i,
                    dot(self->outputs[0].type, a + row * k, b + batch * k * n + i % n, k, n))) {
            return false;
        }
    }
    return true;
}

const family matmul_family = {try_products, pose_product, judge_product, TWIN_NONE, false};

/* Bytes from their whole range overflow the 16 bits in which some instructions add pairs. */
static void try_widening_products(session *self) {
    if (!try_forms(self, product(1, 3, 5, 7), 1)) {
        return;
    }
    trial recipe = product(1, 13, 131, 19);
    recipe.values = VALUES_WIDE;
    for (int i = 0; i < 2 && !is_floating(self->type); i++) {
        try_one(self, recipe);
        recipe.motif = MOTIF_OTHER_SIGN;
    }
    try_products(self);
}

const family widening_matmul_family = {try_widening_products, pose_product, judge_product,
                                       TWIN_NONE, false};
