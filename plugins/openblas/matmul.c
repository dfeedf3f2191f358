/* matmul as calls of gemm, gemv or dot on the operands where they lie, a tile of the result for
 * each thread. Every argument is checked here: OpenBLAS reports a bad one to xerbla, which prints,
 * or ends the process. */
#include "calls.h"
#include "common/dtype.h"
#include "common/product.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

/* In multiply-adds: the least that repays a thread. */
#define THREAD_WORK 0x1p17

/* Tiles begin at multiples of TILE_STEP, so that they split no block of OpenBLAS's kernels. */
enum { TASKS_PER_THREAD = 8, TILE_STEP = 16 };

typedef struct {
    product_batch batch;
    blas_call call;
    bool transposed; /* the call computes the product's transpose */
    bool holds_back; /* the call leaves out the last term of each sum */
    blas_routine routine;
    blas_caller caller;
    int64_t rows, columns; /* of a tile of the call's result */
    int64_t down, across;  /* how many tiles there are */
    int64_t tiles_per_task;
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

static product oriented(const job *work, product p) {
    return work->transposed ? product_transposed(p) : p;
}

/* Narrows the product, and the call for it, to one tile. */
static void take_tile(const job *work, int64_t tile, product *p, blas_call *call) {
    int64_t size = work->batch.element_size;
    int64_t row = tile / work->across * work->rows, column = tile % work->across * work->columns;
    p->a = matrix_from(p->a, row, 0, size);
    p->b = matrix_from(p->b, 0, column, size);
    p->c = matrix_from(p->c, row, column, size);
    p->m = MIN(work->rows, p->m - row);
    p->n = call->n = MIN(work->columns, p->n - column);
    *(call->kind == CALL_GEMV && call->a_form == CBLAS_TRANSPOSED ? &call->k : &call->m) = p->m;
}

static void multiply(const job *work, int64_t index) {
    int64_t size = work->batch.element_size, tiles = work->down * work->across;
    product p = oriented(work, product_at(&work->batch, index / tiles));
    blas_call own = work->call;
    const blas_call *call = &own;
    take_tile(work, index % tiles, &p, &own);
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

static int64_t count_tiles(const job *work) {
    return work->batch.count * work->down * work->across;
}

static void multiply_some(void *ctx, int64_t task, int32_t worker) {
    (void)worker;
    const job *work = ctx;
    int64_t first = task * work->tiles_per_task;
    for (int64_t i = first; i < MIN(first + work->tiles_per_task, count_tiles(work)); i++) {
        multiply(work, i);
    }
}

static int64_t tile_side(int64_t side, int64_t parts) {
    return MIN(side, roundup(howmany(side, parts), TILE_STEP));
}

/* Into at most `parts` tiles. Each takes the time of its products, and of packing its rows of `a`
 * and its columns of `b`. Of equal grids, that of whole rows is the quicker. */
static void cut_into_tiles(job *work, int64_t parts) {
    const double packing = 32; /* one element's, in multiply-adds */
    product p = oriented(work, work->batch.first);
    double least = INFINITY;
    for (int64_t down = parts; down >= 1; down--) {
        int64_t rows = tile_side(p.m, down), columns = tile_side(p.n, parts / down);
        double time = (double)rows * (double)columns + packing * (double)(rows + columns);
        if (time < least) {
            least = time;
            work->rows = rows;
            work->columns = columns;
        }
    }
    work->down = howmany(p.m, work->rows);
    work->across = howmany(p.n, work->columns);
}

static tenon_status run(const blas_library *library, job *work, int32_t threads) {
    int64_t count = work->batch.count;
    double shares = product_work(&work->batch.first) / THREAD_WORK; /* in each product */
    int32_t callers = gate_enter(library, (int32_t)MAX(1, MIN(shares * (double)count, threads)));
    if (callers == 0) {
        return openblas_host->fail(TENON_UNSUPPORTED,
                                   "there is no address space left for OpenBLAS's buffer");
    }
    bool shares_out_whole = count % callers == 0 || count >= (int64_t)callers * TASKS_PER_THREAD;
    cut_into_tiles(work, shares_out_whole ? 1 : (int64_t)MAX(1, MIN(shares, callers)));
    int64_t tasks = callers == 1 ? 1 : (int64_t)callers * TASKS_PER_THREAD;
    work->tiles_per_task = howmany(count_tiles(work), tasks);
    gate_run(library, callers, howmany(count_tiles(work), work->tiles_per_task), multiply_some,
             work);
    gate_leave(library, callers);
    return TENON_OK;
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
    return status == TENON_OK ? run(library, &work, args->threads) : status;
}
