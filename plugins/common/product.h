/* The operands of a matmul kernel on the host, as a numbered batch of matrix products. */
#ifndef COMMON_PRODUCT_H
#define COMMON_PRODUCT_H

#include <stdbool.h>
#include <string.h>
#include <tenon/plugin.h>

/* The steps are in elements: `row` leads to the next row, and `column` to the next column. */
typedef struct {
    char *data;
    int64_t row;
    int64_t column;
} matrix;

/* c (m by n) = a (m by k) times b (k by n). */
typedef struct {
    matrix a, b, c;
    int64_t m, n, k;
} product;

/* Products that differ only in their addresses. */
typedef struct {
    product first;
    int64_t count;
    int64_t element_size;
    int32_t rank; /* how many leading axes number the products */
    const DLTensor *a, *b, *c;
} product_batch;

/* The step along a size of 1 may be anything, even too great to multiply, and becomes 1. */
static inline matrix matrix_of(const DLTensor *tensor) {
    const int64_t *sizes = tensor->shape + tensor->ndim - 2;
    const int64_t *steps = tensor->strides + tensor->ndim - 2;
    return (matrix){tensor->data, sizes[0] == 1 ? 1 : steps[0], sizes[1] == 1 ? 1 : steps[1]};
}

static inline matrix matrix_transposed(matrix x) {
    return (matrix){x.data, x.column, x.row};
}

/* The part of a matrix that starts at one element. */
static inline matrix matrix_from(matrix x, int64_t row, int64_t column, int64_t element_size) {
    x.data += (row * x.row + column * x.column) * element_size;
    return x;
}

/* The product that gives the transpose of `c`, in the same memory. */
static inline product product_transposed(product p) {
    return (product){
        matrix_transposed(p.b), matrix_transposed(p.a), matrix_transposed(p.c), p.n, p.m, p.k};
}

/* Multiply-adds in one product. A double cannot overflow, however far the operands broadcast. */
static inline double product_work(const product *p) {
    return (double)p->m * (double)p->n * (double)p->k;
}

/* Where products share `b` and their rows follow each other, they are one taller product. */
static inline bool product_absorb_axis(product_batch *batch, int32_t axis) {
    product *p = &batch->first;
    int64_t size = batch->c->shape[axis];
    int64_t a_step = batch->a->strides[axis];
    int64_t c_step = batch->c->strides[axis];
    if (size == 1) {
        return true;
    }
    if (batch->b->strides[axis] != 0) {
        return false;
    }
    if (p->m == 1 && p->a.column == 1 && p->c.column == 1 && a_step >= p->k && c_step >= p->n) {
        p->a.row = a_step;
        p->c.row = c_step;
    } else if (p->m == 1 || a_step != p->m * p->a.row || c_step != p->m * p->c.row) {
        return false;
    }
    p->m *= size;
    return true;
}

static inline void product_batch_of(const tenon_kernel_args *args, product_batch *batch) {
    const DLTensor *a = batch->a = args->inputs[0];
    const DLTensor *b = batch->b = args->inputs[1];
    const DLTensor *c = batch->c = args->outputs[0];
    int32_t rank = c->ndim - 2;
    batch->first = (product){matrix_of(a),   matrix_of(b),       matrix_of(c),
                             c->shape[rank], c->shape[rank + 1], a->shape[rank + 1]};
    batch->element_size = c->dtype.bits / 8;
    if (batch->first.k == 0) {
        /* Empty inputs may have no address and any strides. */
        batch->a = batch->b = c;
        batch->first.a = batch->first.b = batch->first.c;
    }
    while (rank > 0 && product_absorb_axis(batch, rank - 1)) {
        rank--;
    }
    batch->rank = rank;
    batch->count = 1;
    for (int32_t axis = 0; axis < rank; axis++) {
        batch->count *= c->shape[axis];
    }
}

/* Moves a product of the batch by `steps` along one leading axis. */
static inline void product_step(const product_batch *batch, int32_t axis, int64_t steps,
                                product *p) {
    p->a.data += steps * batch->a->strides[axis] * batch->element_size;
    p->b.data += steps * batch->b->strides[axis] * batch->element_size;
    p->c.data += steps * batch->c->strides[axis] * batch->element_size;
}

static inline product product_at(const product_batch *batch, int64_t index) {
    product p = batch->first;
    for (int32_t axis = batch->rank - 1; index > 0; axis--) {
        product_step(batch, axis, index % batch->c->shape[axis], &p);
        index /= batch->c->shape[axis];
    }
    return p;
}

static inline void product_zero(matrix c, int64_t m, int64_t n, int64_t element_size) {
    int64_t run = c.column == 1 ? n : 1;
    for (int64_t row = 0; row < m; row++) {
        for (int64_t column = 0; column < n; column += run) {
            memset(matrix_from(c, row, column, element_size).data, 0, (size_t)(run * element_size));
        }
    }
}

/* Writes the result of products whose k is 0. */
static inline void product_batch_zero(const product_batch *batch) {
    for (int64_t index = 0; index < batch->count; index++) {
        product p = product_at(batch, index);
        product_zero(p.c, p.m, p.n, batch->element_size);
    }
}

#endif
