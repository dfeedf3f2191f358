/* Builds, remembers and runs oneDNN's primitives. */
#include "onednn.h"

#include <stdlib.h>
#include <string.h>

enum { KEPT_PLANS = 32 };

/* Each thread has its own, so none needs a lock. The latest is first. */
static _Thread_local struct plan *plans[KEPT_PLANS];

static dnnl_status_t choose(const struct problem *problem, dnnl_primitive_desc_t *out) {
    if (problem->kind == dnnl_reorder) {
        return dnnl.reorder_primitive_desc_create(out, &problem->source, dnnl.engine,
                                                  &problem->result, dnnl.engine, dnnl.attributes);
    }
    union {
        dnnl_matmul_desc_t matmul;
        dnnl_softmax_desc_t softmax;
    } op;
    dnnl_status_t status = problem->kind == dnnl_matmul
                               ? dnnl.matmul_desc_init(&op.matmul, &problem->source,
                                                       &problem->weights, NULL, &problem->result)
                               : dnnl.softmax_forward_desc_init(&op.softmax, dnnl_forward_inference,
                                                                &problem->source, 1);
    return status ? status
                  : dnnl.primitive_desc_create(out, &op, dnnl.attributes, dnnl.engine, NULL);
}

static dnnl_status_t build(struct plan *plan) {
    dnnl_primitive_desc_t choice;
    dnnl_status_t status = choose(&plan->problem, &choice);
    if (status != dnnl_success) {
        return status;
    }
    plan->weights = *dnnl.primitive_desc_query_md(choice, dnnl_query_weights_md, 0);
    plan->scratch = *dnnl.primitive_desc_query_md(choice, dnnl_query_scratchpad_md, 0);
    /* oneDNN's last resort is a scalar reference, which any other backend beats. */
    const char *name = "";
    dnnl.primitive_desc_query(choice, dnnl_query_impl_info_str, 0, &name);
    status = strncmp(name, "ref", 3) == 0 ? dnnl_unimplemented
                                          : dnnl.primitive_create(&plan->primitive, choice);
    dnnl.primitive_desc_destroy(choice);
    return status;
}

static void forget(struct plan **plan) {
    if (*plan) {
        int host_threads = library_enter();
        dnnl.primitive_destroy((*plan)->primitive);
        library_leave(host_threads);
        free(*plan);
        *plan = NULL;
    }
}

static void forget_all(void *ctx) {
    (void)ctx;
    for (int i = 0; i < KEPT_PLANS; i++) {
        forget(&plans[i]);
    }
}

/* A problem that oneDNN has no code for is remembered too, with no primitive. */
static tenon_status replace(struct plan **plan, const struct problem *problem) {
    forget(plan);
    *plan = calloc(1, sizeof **plan);
    if (!*plan) {
        return host->fail(TENON_NO_MEMORY, "there is no memory for a plan of oneDNN's");
    }
    (*plan)->problem = *problem;
    int host_threads = library_enter();
    dnnl_status_t status = build(*plan);
    library_leave(host_threads);
    if (status == dnnl_success || status == dnnl_unimplemented) {
        return TENON_OK;
    }
    forget(plan);
    return library_status(status, "build a primitive");
}

static bool solves(const struct plan *plan, const struct problem *problem) {
    return plan && plan->problem.kind == problem->kind &&
           dnnl.memory_desc_equal(&plan->problem.source, &problem->source) &&
           dnnl.memory_desc_equal(&plan->problem.weights, &problem->weights) &&
           dnnl.memory_desc_equal(&plan->problem.result, &problem->result);
}

tenon_status plan_find(const struct problem *problem, const struct plan **out) {
    tenon_status status = plans[0] ? TENON_OK : host->at_thread_exit(forget_all, NULL);
    size_t place = 0;
    while (place < KEPT_PLANS - 1 && !solves(plans[place], problem)) {
        place++;
    }
    if (status == TENON_OK && !solves(plans[place], problem)) {
        status = replace(&plans[place], problem);
    }
    if (status != TENON_OK) {
        return status;
    }
    struct plan *plan = plans[place];
    memmove(plans + 1, plans, place * sizeof(struct plan *));
    *out = plans[0] = plan;
    return plan->primitive
               ? TENON_OK
               : host->fail(TENON_UNSUPPORTED, "oneDNN has no fast code for these layouts");
}

tenon_status plan_run(const struct plan *plan, void *source, void *weights, void *result,
                      void *scratch) {
    enum { OPERANDS = 4 };
    const struct {
        int role;
        const dnnl_memory_desc_t *layout;
        void *data;
    } operands[OPERANDS] = {{DNNL_ARG_SRC, &plan->problem.source, source},
                            {DNNL_ARG_WEIGHTS, &plan->weights, weights},
                            {DNNL_ARG_DST, &plan->problem.result, result},
                            {DNNL_ARG_SCRATCHPAD, &plan->scratch, scratch}};
    dnnl_exec_arg_t arguments[OPERANDS] = {0};
    int count = 0;
    dnnl_stream_t stream = NULL;

    int host_threads = library_enter();
    dnnl_status_t status = dnnl.stream_create(&stream, dnnl.engine, dnnl_stream_default_flags);
    for (int i = 0; status == dnnl_success && i < OPERANDS; i++) {
        if (operands[i].layout->ndims > 0) {
            arguments[count].arg = operands[i].role;
            status = dnnl.memory_create(&arguments[count++].memory, operands[i].layout, dnnl.engine,
                                        operands[i].data);
        }
    }
    status = status ? status : dnnl.primitive_execute(plan->primitive, stream, count, arguments);
    status = status ? status : dnnl.stream_wait(stream);
    for (int i = 0; i < count; i++) {
        dnnl.memory_destroy(arguments[i].memory);
    }
    dnnl.stream_destroy(stream);
    library_leave(host_threads);
    return library_status(status, "run a primitive");
}
