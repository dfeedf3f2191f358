/* matmul as calls of gemm, gemv or dot on the operands where they lie. Every argument is checked
 * here: OpenBLAS reports a bad one to xerbla, which prints, or ends the process. */
#include "calls.h"
#include "common/dtype.h"
#include "common/product.h"

#include <stdio.h>
#include <stdlib.h>

/* In multiply-adds: the least that repays a second thread, and the least for which one product of
 * a batch repays waking OpenBLAS's threads. */
#define THREADED_WORK 0x1p18
#define LARGE_WORK 0x1p26

enum { TASKS_PER_THREAD = 8 };

typedef struct {
    product_batch batch;
    blas_call call;
    bool transposed; /* the call computes the product's transpose */
    bool holds_back; /* the call leaves out the last term of each sum */
    blas_routine routine;
    blas_caller caller;
    int64_t products_per_task;
} job;

blas_type blas_type_of(DLDataType dtype) {
    if (dtype.lanes == 1 && dtype.code == kDLFloat && (dtype.bits == 32 || dtype.bits == 64)) {
        return dtype.bits == 32 ? BLAS_FLOAT32 : BLAS_FLOAT64;
    }
    if (dtype.lanes == 1 && dtype.code == kDLComplex && (dtype.bits == 64 || dtype.bits == 128)) {
        return dtype.bits == 64 ? BLAS_COMPLEX64 : BLAS_COMPLEX128;
    }
    return BLAS_TYPES;
}

/* The leading dimension of a row-major matrix, or 0. The step along a size of 1 means nothing. */
static int64_t leading_dimension(matrix x, int64_t rows, int64_t columns) {
    if (columns > 1 && x.column != 1) {
        return 0;
    }
    return rows == 1 ? columns : x.row >= columns ? x.row : 0;
}

static int64_t matrix_step(matrix x, int64_t rows, int64_t columns, int *form) {
    int64_t step = leading_dimension(x, rows, columns);
    *form = step ? CBLAS_AS_IS : CBLAS_TRANSPOSED;
    return step ? step : leading_dimension(matrix_transposed(x), columns, rows);
}

static int64_t vector_step(int64_t step, int64_t length) {
    return length == 1 ? 1 : step;
}

/* A step of 0 in the result marks an operand that BLAS cannot describe. */
static blas_call describe_call(const product *p) {
    blas_call call = {.m = p->m, .n = p->n, .k = p->k};
    if (p->n > 1) {
        call.kind = CALL_GEMM;
        call.a_step = matrix_step(p->a, p->m, p->k, &call.a_form);
        call.b_step = matrix_step(p->b, p->k, p->n, &call.b_form);
        call.c_step = leading_dimension(p->c, p->m, p->n);
        return call;
    }
    call.kind = p->m > 1 ? CALL_GEMV : CALL_DOT;
    call.a_step =
        p->m > 1 ? matrix_step(p->a, p->m, p->k, &call.a_form) : vector_step(p->a.column, p->k);
    call.b_step = vector_step(p->b.row, p->k);
    call.c_step = vector_step(p->c.row, p->m);
    if (call.a_form == CBLAS_TRANSPOSED) {
        call.m = p->k;
        call.k = p->m;
    }
    return call;
}

/* OpenBLAS finds the far end of a vector in its own integers, so that distance must fit too. */
static bool fits_32_bits(const product *p, const blas_call *call) {
    int64_t a_length = call->kind == CALL_DOT ? p->k : 1;
    int64_t b_length = call->kind == CALL_GEMM ? 1 : p->k;
    int64_t c_length = call->kind == CALL_GEMM ? 1 : p->m;
    return p->m <= INT32_MAX && p->n <= INT32_MAX && p->k <= INT32_MAX &&
           llabs(call->a_step) <= INT32_MAX / a_length &&
           llabs(call->b_step) <= INT32_MAX / b_length &&
           llabs(call->c_step) <= INT32_MAX / c_length;
}

static tenon_status decline_strides(const product *p) {
    char text[320];
    snprintf(text, sizeof text,
             "BLAS cannot express the strides (%lld, %lld) times (%lld, %lld) into (%lld, %lld)",
             (long long)p->a.row, (long long)p->a.column, (long long)p->b.row,
             (long long)p->b.column, (long long)p->c.row, (long long)p->c.column);
    return openblas_host->fail(TENON_UNSUPPORTED, text);
}

static tenon_status plan(const blas_library *library, blas_type type, job *work) {
    product p = work->batch.first;
    work->transposed = p.n > 1 && (p.m == 1 || !leading_dimension(p.c, p.m, p.n));
    if (work->transposed) {
        p = product_transposed(p);
    }
    blas_call call = describe_call(&p);
    if (!call.a_step || !call.b_step || !call.c_step) {
        return decline_strides(&work->batch.first);
    }
    if (!library->wide && !fits_32_bits(&p, &call)) {
        return openblas_host->fail(TENON_UNSUPPORTED,
                                   "a size or a stride is past this OpenBLAS's 32-bit integers");
    }
    /* OpenBLAS's complex dot and transposed gemv read one step past a vector's end, where there may
     * be no memory. Without its last term, that step stays inside the vector. */
    work->holds_back =
        type >= BLAS_COMPLEX64 &&
        (call.kind == CALL_DOT || (call.kind == CALL_GEMV && call.a_form == CBLAS_TRANSPOSED));
    *(call.kind == CALL_DOT ? &call.k : &call.m) -= work->holds_back;
    work->call = call;
    work->caller = caller_for(library->wide, type);
    work->routine = call.kind == CALL_GEMM   ? library->gemm[type]
                    : call.kind == CALL_GEMV ? library->gemv[type]
                                             : library->dot[type];
    return TENON_OK;
}

/* BLAS takes a reversed vector by its lowest address. */
static char *lowest(char *first, int64_t step, int64_t length, int64_t element_size) {
    return step < 0 ? first + (length - 1) * step * element_size : first;
}

#define DEFINE_LAST_TERM(T)                                                                        \
    static void add_last_term_##T(const product *p) {                                              \
        scalar_##T x = ((const scalar_##T *)p->b.data)[(p->k - 1) * p->b.row];                     \
        for (int64_t i = 0; i < p->m; i++) {                                                       \
            scalar_##T a =                                                                         \
                ((const scalar_##T *)p->a.data)[i * p->a.row + (p->k - 1) * p->a.column];          \
            scalar_##T *c = (scalar_##T *)p->c.data + i * p->c.row;                                \
            c->real += a.real * x.real - a.imag * x.imag;                                          \
            c->imag += a.real * x.imag + a.imag * x.real;                                          \
        }                                                                                          \
    }

DEFINE_LAST_TERM(c64)
DEFINE_LAST_TERM(c128)

static void multiply(const job *work, int64_t index) {
    const blas_call *call = &work->call;
    int64_t size = work->batch.element_size;
    product p = product_at(&work->batch, index);
    if (work->transposed) {
        p = product_transposed(p);
    }
    if (call->kind != CALL_GEMM) {
        /* Some versions of gemv scale the result by 0 first, which would keep a NaN. */
        product_zero(matrix_transposed(p.c), 1, p.m, size);
    }
    int64_t terms = p.k - work->holds_back;
    if (terms > 0) {
        work->caller(work->routine, call, lowest(p.a.data, call->a_step, terms, size),
                     lowest(p.b.data, call->b_step, terms, size),
                     lowest(p.c.data, call->c_step, p.m, size));
    }
    if (work->holds_back) {
        (size == sizeof(scalar_c64) ? add_last_term_c64 : add_last_term_c128)(&p);
    }
}

static void multiply_some(void *ctx, int64_t task, int32_t worker) {
    (void)worker;
    const job *work = ctx;
    int64_t first = task * work->products_per_task;
    for (int64_t i = first; i < first + work->products_per_task && i < work->batch.count; i++) {
        multiply(work, i);
    }
}

/* One pool works at a time: Tenon's across a batch of small products, OpenBLAS's within others. */
static void run(const blas_library *library, job *work, int32_t threads) {
    int64_t count = work->batch.count;
    double each = product_work(&work->batch.first);
    if (threads > 1 && count > 1 && each < LARGE_WORK && each * (double)count >= THREADED_WORK &&
        library->reentrant) {
        int32_t callers = threads < GATE_SEATS ? threads : GATE_SEATS;
        work->products_per_task = 1 + (count - 1) / ((int64_t)callers * TASKS_PER_THREAD);
        gate_enter(library, callers, 1);
        openblas_host->parallel_for(callers, 1 + (count - 1) / work->products_per_task,
                                    multiply_some, work);
        gate_leave(library, callers);
        return;
    }
    if (each <= THREADED_WORK) {
        threads = 1;
    } else if (threads > 1) {
        openblas_host->rest_pool();
    }
    work->products_per_task = count;
    gate_enter(library, 1, threads);
    multiply_some(work, 0, 0);
    gate_leave(library, 1);
}

tenon_status openblas_matmul(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const blas_library *library = NULL;
    tenon_status status = library_open(&library);
    if (status != TENON_OK) {
        return status;
    }
    blas_type type = blas_type_of(args->outputs[0]->dtype);
    if (type == BLAS_TYPES) {
        return openblas_host->fail(TENON_UNSUPPORTED, "BLAS has no routine for this dtype");
    }
    job work;
    product_batch_of(args, &work.batch);
    if (work.batch.first.k == 0) {
        product_batch_zero(&work.batch);
        return TENON_OK;
    }
    status = plan(library, type, &work);
    if (status == TENON_OK) {
        run(library, &work, args->threads);
    }
    return status;
}
