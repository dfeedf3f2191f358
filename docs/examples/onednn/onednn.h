/* What the files of the plugin share. */
#ifndef ONEDNN_H
#define ONEDNN_H

#include <dnnl.h>
#include <dnnl_debug.h>
#include <stdbool.h>
#include <tenon/plugin.h>

#if DNNL_VERSION_MAJOR != 2 || DNNL_VERSION_MINOR < 6
#error "this plugin needs the headers of oneDNN 2.6 or a later 2.x: version 3 has another API"
#endif

extern const tenon_host *host;

/* library.c */

#define ONEDNN_FUNCTIONS(X)                                                                        \
    X(engine_create)                                                                               \
    X(matmul_desc_init)                                                                            \
    X(memory_create)                                                                               \
    X(memory_desc_equal)                                                                           \
    X(memory_desc_get_size)                                                                        \
    X(memory_desc_init_by_strides)                                                                 \
    X(memory_desc_init_by_tag)                                                                     \
    X(memory_destroy)                                                                              \
    X(primitive_attr_create)                                                                       \
    X(primitive_attr_set_fpmath_mode)                                                              \
    X(primitive_attr_set_scratchpad_mode)                                                          \
    X(primitive_create)                                                                            \
    X(primitive_desc_create)                                                                       \
    X(primitive_desc_destroy)                                                                      \
    X(primitive_desc_query)                                                                        \
    X(primitive_desc_query_md)                                                                     \
    X(primitive_destroy)                                                                           \
    X(primitive_execute)                                                                           \
    X(reorder_primitive_desc_create)                                                               \
    X(softmax_forward_desc_init)                                                                   \
    X(status2str)                                                                                  \
    X(stream_create)                                                                               \
    X(stream_destroy)                                                                              \
    X(stream_wait)

/* The open library: `dnnl.stream_wait` is dnnl_stream_wait(). */
extern struct library {
#define DECLARE(name) __typeof__(dnnl_##name) *(name);
    ONEDNN_FUNCTIONS(DECLARE)
#undef DECLARE
    dnnl_engine_t engine;
    dnnl_primitive_attr_t attributes;
} dnnl;

extern tenon_option_value library_path;

/* The backend's `start`. */
tenon_status library_open(void *ctx);
/* These go round all that builds or runs a primitive, and round no call of Tenon's. The second
 * takes what the first gave. */
int library_enter(void);
void library_leave(int host_threads);
/* Tenon's status for oneDNN's, with a message. It never declines. */
tenon_status library_status(dnnl_status_t status, const char *action);

/* plan.c */

/* A matmul, a softmax or a reorder, of matrices in these layouts. Only a matmul has weights. */
struct problem {
    dnnl_primitive_kind_t kind;
    dnnl_memory_desc_t source, weights, result;
};

/* A problem's primitive, which any number of threads may run at once. */
struct plan {
    struct problem problem;
    dnnl_primitive_t primitive;
    dnnl_memory_desc_t weights; /* oneDNN's choice, if the problem left that open */
    dnnl_memory_desc_t scratch;
};

/* Builds a plan, or declines. The calling thread owns it, and keeps its latest few. */
tenon_status plan_find(const struct problem *problem, const struct plan **out);
tenon_status plan_run(const struct plan *plan, void *source, void *weights, void *result,
                      void *scratch);

/* rows.c */

/* Weights in the layout that oneDNN chose: the state of a prepared call. */
struct packed {
    dnnl_memory_desc_t layout;
    void *data;
};

/* Describes `rows` rows of the matrix in a tensor's last two axes, or declines. */
tenon_status describe_rows(const DLTensor *tensor, int64_t rows, dnnl_memory_desc_t *out);
/* Runs a matmul or a softmax on Tenon's threads. The operands have one rank, 2 or more, but the
 * weights may be a single matrix. */
tenon_status run_by_rows(const tenon_kernel_args *args, dnnl_primitive_kind_t kind);

/* matmul.c, linear.c and softmax.c */

tenon_status matmul(void *ctx, const tenon_kernel_args *args);
tenon_status repack_matmul(const tenon_kernel_args *args, void **state);
tenon_status linear(void *ctx, const tenon_kernel_args *args);
tenon_status repack_linear(const tenon_kernel_args *args, void **state);
tenon_status softmax(void *ctx, const tenon_kernel_args *args);

#endif
