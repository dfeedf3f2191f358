#include "expression.h"

#include "elementwise.h"

struct expression {
    tenon_op op;
    struct graph graph;
    _Atomic(struct program *) programs; /* one for each list of dtypes so far */
    char input_names[];
};

/* Two threads may both build the first program for some dtypes, and then both are kept. */
static tenon_status find_program(struct expression *expression, const DLDataType *dtypes,
                                 const struct program **out) {
    size_t bytes = (size_t)expression->graph.used_count * sizeof *dtypes;
    for (*out = expression->programs; *out; *out = (*out)->next) {
        if (memcmp((*out)->dtypes, dtypes, bytes) == 0) {
            return TENON_OK;
        }
    }
    struct program *program;
    TRY(program_build(&expression->graph, dtypes, &program));
    program->next = expression->programs;
    while (!atomic_compare_exchange_weak(&expression->programs, &program->next, program)) {
    }
    *out = program;
    return TENON_OK;
}

static tenon_status run_used(struct call *call, const DLDataType *dtypes) {
    const struct program *program;
    TRY(find_program((struct expression *)call->op, dtypes, &program));
    TRY(call_find_device(call));
    return elementwise_finish(call, program->nodes[program->view.node_count - 1].dtype,
                              program->kernel_dtype, &program->view);
}

/* An input that the text does not name takes no part, not even in broadcasting. */
static tenon_status run_expression(struct call *call) {
    const struct graph *graph = &((const struct expression *)call->op)->graph;
    const tenon_tensor *used[MAX_INPUTS];
    DLDataType dtypes[MAX_INPUTS];
    const tenon_tensor *const *all = call->inputs;
    int32_t count = call->input_count;
    for (int32_t i = 0; i < graph->used_count; i++) {
        used[i] = all[graph->used[i]];
        dtypes[i] = used[i]->dl.dtype;
    }
    call->inputs = used;
    call->input_count = graph->used_count;
    tenon_status status = run_used(call, dtypes);
    call->inputs = all;
    call->input_count = count;
    return status;
}

static bool has_any_op(tenon_backend *backend, const struct program *program) {
    for (int32_t i = 0; i < program->view.node_count; i++) {
        if (program->ops[i] &&
            backend_lookup(backend, program->ops[i], node_kernel_dtype(program, i))) {
            return true;
        }
    }
    return false;
}

/* A later backend gets the whole program only if no earlier one would have run any of its ops. */
tenon_status program_dispatch(const struct call *call, DLDataType dtype,
                              const tenon_kernel_args *args) {
    struct chain chain =
        chain_start(call->context, call->device.device_type, call->context.config->strict);
    for (tenon_backend *backend; (backend = chain_next(&chain));) {
        tenon_kernel kernel = backend_lookup(backend, call->op, dtype);
        tenon_status status =
            kernel ? dispatch_to(&chain, backend, kernel, call->op, dtype, args, NULL)
                   : TENON_UNSUPPORTED;
        if (status != TENON_UNSUPPORTED) {
            return status;
        }
        if (has_any_op(backend, program_of(args->program))) {
            break;
        }
    }
    return program_run_op_by_op(call, args);
}

static tenon_status check_names(const char *const *names, int32_t count, size_t *bytes) {
    if (count < 1 || count > MAX_INPUTS || !names) {
        return FAIL(TENON_INVALID, "expression: got %d inputs, and takes 1 to %d",
                    names ? count : 0, MAX_INPUTS);
    }
    *bytes = 0;
    for (int32_t i = 0; i < count; i++) {
        TRY(check_name("input", names[i], ""));
        if (is_digit(names[i][0]) || strchr(names[i], '-')) {
            return FAIL(TENON_INVALID, "expression: \"%s\" cannot be the name of an input",
                        names[i]);
        }
        for (int32_t j = 0; j < i; j++) {
            if (strcmp(names[i], names[j]) == 0) {
                return FAIL(TENON_INVALID, "expression: the input \"%s\" is repeated", names[i]);
            }
        }
        *bytes += strlen(names[i]) + sizeof ", ";
    }
    return TENON_OK;
}

tenon_status tenon_compile(const char *text, const char *const *names, int32_t name_count,
                           tenon_op **out) {
    if (out) {
        *out = NULL;
    }
    if (!text || !out) {
        return fail_null("tenon_compile", text ? "out" : "the text");
    }
    size_t name_bytes;
    TRY(check_names(names, name_count, &name_bytes));
    struct expression *expression = calloc(1, sizeof *expression + name_bytes);
    if (!expression) {
        return fail_no_memory("an expression");
    }
    char *end = expression->input_names;
    for (int32_t i = 0; i < name_count; i++) {
        end = stpcpy(stpcpy(end, i ? ", " : ""), names[i]);
    }
    expression->op = (tenon_op){
        .info = {sizeof(tenon_op_info), "expression", "a compiled expression",
                 expression->input_names, TENON_OP_ELEMENTWISE, name_count, name_count, 1, NULL, 0},
        .run = run_expression,
        .id = OP_expression,
    };
    tenon_status status = graph_parse(text, names, name_count, &expression->graph);
    if (status != TENON_OK) {
        tenon_op_free(&expression->op);
        return status;
    }
    *out = &expression->op;
    return TENON_OK;
}

void tenon_op_free(tenon_op *op) {
    if (!op || op->id != OP_expression) {
        return;
    }
    struct expression *expression = (struct expression *)op;
    for (struct program *program = expression->programs, *next; program; program = next) {
        next = program->next;
        free(program);
    }
    free(expression->graph.terms);
    free(expression);
}
