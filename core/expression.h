/* Fused expressions. The text becomes a graph (parse.c); the graph and the inputs' dtypes become a
 * program (program.c); a backend runs that whole, or the core runs it op by op (op_by_op.c). */
#ifndef CORE_EXPRESSION_H
#define CORE_EXPRESSION_H

#include "call.h"
#include "number.h"

enum { MAX_TEXT = 64 << 10, MAX_NODES = 1024, MAX_DEPTH = 128 };

enum term_kind { TERM_INPUT, TERM_NUMBER, TERM_OP };

/* A node of the graph, before dtypes are known. Equal terms are stored once. */
struct term {
    enum term_kind kind;
    int32_t column;
    const tenon_op *op;
    int32_t operand_count;
    int32_t operands[3];
    int32_t input; /* among those that are used */
    struct number number;
    DLDataType dtype; /* a cast's target; for a number, its dtype where nothing else gives one */
    bool is_slash;    /* written `/`, which unlike div() is not for integers */
    bool is_flexible; /* made of numbers alone, so that it takes the dtype of what it meets */
    int16_t height;   /* of a flexible term, which is built by recursion */
};

struct graph {
    struct term *terms;
    int32_t term_count;
    int32_t root;
    int32_t used_count;
    int32_t used[MAX_INPUTS]; /* the caller's number of each input that the text names */
};

/* The graph for one list of dtypes. */
struct program {
    struct program *next;
    DLDataType dtypes[MAX_INPUTS];
    DLDataType kernel_dtype;
    tenon_program view;
    const tenon_op **ops; /* of each node; NULL for an input or a constant */
    tenon_node nodes[];
};

static inline const struct program *program_of(const tenon_program *view) {
    return (const struct program *)((const char *)view - offsetof(struct program, view));
}

/* The dtype that chooses the kernel of a node that is an op. */
static inline DLDataType node_kernel_dtype(const struct program *program, int32_t index) {
    int32_t lead = program->nodes[index].operands[leading_input(program->ops[index]->id)];
    return program->nodes[lead].dtype;
}

/* On failure the caller frees `graph->terms`. */
tenon_status graph_parse(const char *text, const char *const *names, int32_t name_count,
                         struct graph *graph);
/* `dtypes` are those of the inputs that are used. Free the program with free(). */
tenon_status program_build(const struct graph *graph, const DLDataType *dtypes,
                           struct program **out);

tenon_status program_dispatch(const struct call *call, DLDataType dtype,
                              const tenon_kernel_args *args);
tenon_status program_run_op_by_op(const struct call *call, const tenon_kernel_args *args);

#define FAIL_AT(column, format, ...)                                                               \
    FAIL(TENON_INVALID, "expression: column %d: " format, column, __VA_ARGS__)

#endif
