/* ggml at its best: a graph that is built and planned once, on a pool that stays. */
#include "operands.h"

#include <ggml-alloc.h>
#include <ggml-cpu.h>
#include <ggml.h>
#include <string.h>
#include <sys/mman.h>

enum { ARENA_BYTES = 1 << 20, GRAPH_NODES = 16, WORK_BYTES = 1 << 22 };

static _Alignas(64) char arena[ARENA_BYTES];

static struct ggml_context *begin(void) {
    return ggml_init((struct ggml_init_params){sizeof arena, arena, true});
}

static struct ggml_tensor *over(struct ggml_tensor *tensor, void *data) {
    tensor->data = data;
    return tensor;
}

static struct ggml_tensor *matrix(struct ggml_context *context, void *data, int64_t rows,
                                  int64_t columns) {
    return over(ggml_new_tensor_2d(context, GGML_TYPE_F32, columns, rows), data);
}

static struct ggml_threadpool *pool_of(int threads) {
    static struct ggml_threadpool *pool;
    static int pool_threads;
    if (pool_threads != threads) {
        ggml_threadpool_free(pool);
        struct ggml_threadpool_params params = ggml_threadpool_params_default(threads);
        pool = ggml_threadpool_new(&params);
        pool_threads = threads;
    }
    return pool;
}

static int compute(struct ggml_context *context, struct ggml_tensor *result,
                   const struct operands *operands, int64_t count) {
    static _Alignas(64) uint8_t work[WORK_BYTES];
    struct ggml_cgraph *graph = ggml_new_graph_custom(context, GRAPH_NODES, false);
    ggml_build_forward_expand(graph, result);
    int threads = (int)operands->threads;
    struct ggml_cplan plan = ggml_graph_plan(graph, threads, pool_of(threads));
    plan.work_data = work;
    int failed = plan.work_size > sizeof work;
    for (int64_t i = 0; !failed && i < count; i++) {
        failed = ggml_graph_compute(graph, &plan) != GGML_STATUS_SUCCESS;
    }
    ggml_free(context);
    return failed;
}

/* A loop over `expression`, which may use the context `ctx` and the matrices `a` and `b`. */
#define GRAPH_LOOP(name, expression)                                                               \
    LOOP(name) {                                                                                   \
        struct ggml_context *ctx = begin();                                                        \
        struct ggml_tensor *a = matrix(ctx, operands->a, operands->rows, operands->columns);       \
        struct ggml_tensor *b = matrix(ctx, operands->b, operands->rows, operands->columns);       \
        (void)b;                                                                                   \
        return compute(ctx, over(expression, operands->out), operands, count);                     \
    }

GRAPH_LOOP(add, ggml_add(ctx, a, b))
GRAPH_LOOP(div, ggml_div(ctx, a, b))
GRAPH_LOOP(exp, ggml_exp(ctx, a))
GRAPH_LOOP(tanh, ggml_tanh(ctx, a))
GRAPH_LOOP(gelu, ggml_gelu_erf(ctx, a))
GRAPH_LOOP(softmax, ggml_soft_max(ctx, a))
GRAPH_LOOP(sum_rows, ggml_sum_rows(ctx, a))
GRAPH_LOOP(cast, ggml_cast(ctx, a, GGML_TYPE_F16))
GRAPH_LOOP(transpose, ggml_cont(ctx, ggml_transpose(ctx, a)))

LOOP(layer_norm) {
    struct ggml_context *context = begin();
    struct ggml_tensor *x = matrix(context, operands->a, operands->rows, operands->columns);
    struct ggml_tensor *weight = matrix(context, operands->b, 1, operands->columns);
    struct ggml_tensor *bias = matrix(context, operands->c, 1, operands->columns);
    x = over(ggml_norm(context, x, 1e-5F), operands->out);
    x = over(ggml_mul(context, x, weight), operands->out);
    return compute(context, over(ggml_add(context, x, bias), operands->out), operands, count);
}

LOOP(matmul_transposed) {
    struct ggml_context *context = begin();
    struct ggml_tensor *a = matrix(context, operands->a, operands->rows, operands->inner);
    struct ggml_tensor *b = matrix(context, operands->b, operands->columns, operands->inner);
    return compute(context, over(ggml_mul_mat(context, b, a), operands->out), operands, count);
}

static struct ggml_tensor *weights;

static void stay_quiet(enum ggml_log_level level, const char *text, void *ctx) {
    (void)level, (void)text, (void)ctx;
}

/* Takes f16, Q8_0 or Q4_0 for repeat_linear, into the first kind of buffer that can repack them, as
 * llama.cpp would, or else a plain one. It gets huge pages, as Tenon's weights do. */
int set_weights(const void *data, int64_t bits, int64_t columns, int64_t inner) {
    enum { PAGE = 4096 };
    static struct ggml_context *context;
    static ggml_backend_buffer_t buffer;
    ggml_log_set(stay_quiet, NULL);
    ggml_backend_reg_t registry = ggml_backend_cpu_reg();
    ggml_backend_dev_t device = ggml_backend_reg_dev_get(registry, 0);
    ggml_backend_dev_get_extra_bufts_t list =
        (ggml_backend_dev_get_extra_bufts_t)ggml_backend_reg_get_proc_address(
            registry, "ggml_backend_dev_get_extra_bufts");
    enum ggml_type type = bits == 16 ? GGML_TYPE_F16 : bits == 8 ? GGML_TYPE_Q8_0 : GGML_TYPE_Q4_0;
    for (ggml_backend_buffer_type_t *extra = list(device);; extra++) {
        ggml_backend_buffer_type_t kind = *extra ? *extra : ggml_backend_cpu_buffer_type();
        ggml_backend_buffer_free(buffer);
        ggml_free(context);
        context = ggml_init((struct ggml_init_params){ARENA_BYTES, NULL, true});
        weights = ggml_new_tensor_2d(context, type, inner, columns);
        buffer = ggml_backend_alloc_ctx_tensors_from_buft(context, kind);
        struct ggml_tensor *x = ggml_new_tensor_2d(context, GGML_TYPE_F32, inner, 1);
        if (!buffer) {
            return 1;
        }
        if (!*extra || ggml_backend_dev_supports_op(device, ggml_mul_mat(context, weights, x))) {
            break;
        }
    }
    madvise((char *)weights->data - (uintptr_t)weights->data % PAGE, ggml_nbytes(weights),
            MADV_HUGEPAGE);
    ggml_backend_tensor_set(weights, data, 0, ggml_nbytes(weights));
    return 0;
}

LOOP(linear) {
    struct ggml_context *context = begin();
    struct ggml_tensor *x = matrix(context, operands->a, operands->rows, operands->inner);
    return compute(context, over(ggml_mul_mat(context, weights, x), operands->out), operands,
                   count);
}

/* A new result is a new node, in an arena that is emptied for the next. */
LOOP(add_new) {
    static _Alignas(64) char results[ARENA_BYTES];
    struct ggml_context *inputs = begin();
    struct ggml_tensor *a = matrix(inputs, operands->a, operands->rows, operands->columns);
    struct ggml_tensor *b = matrix(inputs, operands->b, operands->rows, operands->columns);
    struct ggml_context *context =
        ggml_init((struct ggml_init_params){sizeof results, results, false});
    int failed = 0;
    for (int64_t i = 0; i < count; i++) {
        ggml_reset(context);
        struct ggml_tensor *sum = ggml_add(context, a, b);
        struct ggml_cgraph *graph = ggml_new_graph_custom(context, GRAPH_NODES, false);
        ggml_build_forward_expand(graph, sum);
        struct ggml_cplan plan = ggml_graph_plan(graph, 1, pool_of(1));
        failed |= ggml_graph_compute(graph, &plan) != GGML_STATUS_SUCCESS;
        if (i == 0) {
            memcpy(operands->out, sum->data, ggml_nbytes(sum));
        }
    }
    ggml_free(context);
    ggml_free(inputs);
    return failed;
}
