/* Gives a graph its dtypes, puts its nodes in order, and assigns their slots. */
#include "expression.h"

struct builder {
    const struct graph *graph;
    const DLDataType *dtypes;
    int32_t count;
    int16_t made[MAX_NODES]; /* the node of each term that has one dtype, plus 1 */
    int16_t last_use[MAX_NODES];
    const tenon_op *ops[MAX_NODES];
    tenon_node nodes[MAX_NODES];
};

static tenon_status add_node(struct builder *builder, const struct term *term, const tenon_op *op,
                             const tenon_node *node, int32_t *out) {
    for (*out = 0; *out < builder->count; ++*out) {
        const tenon_node *other = &builder->nodes[*out];
        if (other->op == node->op && other->input == node->input &&
            same_dtype(other->dtype, node->dtype) &&
            memcmp(other->operands, node->operands, sizeof node->operands) == 0 &&
            memcmp(other->constant, node->constant, sizeof node->constant) == 0) {
            return TENON_OK;
        }
    }
    if (builder->count == MAX_NODES) {
        return FAIL_AT(term->column, "more than the limit of %d nodes; split the expression",
                       MAX_NODES);
    }
    builder->ops[builder->count] = op;
    builder->nodes[builder->count++] = *node;
    return TENON_OK;
}

/* The dtype of numbers that meet nothing else, as in NumPy: bool, else int64, else float64. */
static enum type own_type(const struct graph *graph, const struct term *term) {
    if (term->kind == TERM_NUMBER) {
        return type_of(term->dtype);
    }
    bool needs_float = term->is_slash || !type_in(TYPE_INT64, term->op->types);
    enum type type = needs_float ? TYPE_FLOAT64 : TYPE_BOOL;
    for (int32_t i = leading_input(term->op->id); i < term->operand_count; i++) {
        enum type own = own_type(graph, &graph->terms[term->operands[i]]);
        type = own > type ? own : type;
    }
    return type;
}

static tenon_status add_constant(struct builder *builder, const struct term *term, DLDataType dtype,
                                 int32_t *out) {
    tenon_node node = {.op = "constant", .dtype = dtype};
    enum type type = type_of(dtype);
    bool higher_kind = type_in(type, BOOLS | INTEGERS) && type_of(term->dtype) == TYPE_FLOAT64;
    if (type == TYPE_OTHER || higher_kind || !number_store(term->number, type, node.constant)) {
        return FAIL_AT(term->column,
                       "the dtype %s cannot hold the %s %.17g; cast the other operand, as in "
                       "cast(x, float32)",
                       dtype_text(dtype).text, higher_kind ? "float" : "number",
                       term->number.value);
    }
    return add_node(builder, term, NULL, &node, out);
}

static tenon_status emit(struct builder *builder, int32_t index, const DLDataType *context,
                         int32_t *out);

static tenon_status emit_op(struct builder *builder, const struct term *term,
                            const DLDataType *context, int32_t *out) {
    const struct term *terms = builder->graph->terms;
    tenon_node node = {.op = term->op->info.name, .operand_count = term->operand_count};
    int32_t lead = leading_input(term->op->id);
    if (lead) {
        TRY(emit(builder, term->operands[0], &dtype_of_type[TYPE_BOOL], &node.operands[0]));
    }
    /* First the operands that have a dtype, and then the numbers, which take it. */
    const DLDataType *shared = term->is_flexible ? context : NULL;
    enum type own = TYPE_BOOL;
    for (int32_t i = lead; i < term->operand_count; i++) {
        const struct term *operand = &terms[term->operands[i]];
        if (!operand->is_flexible) {
            TRY(emit(builder, term->operands[i], NULL, &node.operands[i]));
            shared = shared ? shared : &builder->nodes[node.operands[i]].dtype;
        } else if (!term->is_flexible) {
            enum type type = own_type(builder->graph, operand);
            own = type > own ? type : own;
        }
    }
    DLDataType dtypes[3];
    for (int32_t i = 0; i < term->operand_count; i++) {
        if (i >= lead && terms[term->operands[i]].is_flexible) {
            TRY(emit(builder, term->operands[i], shared ? shared : &dtype_of_type[own],
                     &node.operands[i]));
        }
        dtypes[i] = builder->nodes[node.operands[i]].dtype;
    }

    node.dtype = term->dtype;
    if (term->op->id != OP_cast &&
        elementwise_dtype(term->op, dtypes, term->operand_count, &node.dtype) != TENON_OK) {
        return FAIL_AT(term->column, "%s (a cast is written cast(x, float32))", tenon_last_error());
    }
    if (term->is_slash && type_in(type_of(node.dtype), INTEGERS)) {
        return FAIL_AT(term->column,
                       "`/` does not take the dtype %s; write `//`, div(a, b), or cast(a, float32)",
                       dtype_text(node.dtype).text);
    }
    return add_node(builder, term, term->op, &node, out);
}

/* `context` is the dtype that a flexible term takes. */
static tenon_status emit(struct builder *builder, int32_t index, const DLDataType *context,
                         int32_t *out) {
    const struct term *term = &builder->graph->terms[index];
    if (term->is_flexible) {
        context = context ? context : &dtype_of_type[own_type(builder->graph, term)];
        return term->kind == TERM_NUMBER ? add_constant(builder, term, *context, out)
                                         : emit_op(builder, term, context, out);
    }
    if (builder->made[index]) {
        *out = builder->made[index] - 1;
    } else if (term->kind == TERM_INPUT) {
        tenon_node node = {
            .op = "input", .dtype = builder->dtypes[term->input], .input = term->input};
        TRY(add_node(builder, term, NULL, &node, out));
    } else {
        TRY(emit_op(builder, term, NULL, out));
    }
    builder->made[index] = (int16_t)(*out + 1);
    return TENON_OK;
}

static int32_t assign_slots(struct builder *builder) {
    for (int32_t i = 0; i < builder->count; i++) {
        for (int32_t j = 0; j < builder->nodes[i].operand_count; j++) {
            builder->last_use[builder->nodes[i].operands[j]] = (int16_t)i;
        }
    }
    int16_t busy_until[MAX_NODES];
    int32_t slot_count = 0;
    for (int32_t i = 0; i < builder->count; i++) {
        int32_t slot = 0;
        while (slot < slot_count && busy_until[slot] >= i) {
            slot++;
        }
        slot_count += slot == slot_count;
        busy_until[slot] = builder->last_use[i];
        builder->nodes[i].slot = slot;
    }
    return slot_count;
}

/* That of the first input that is not bool, since a bool one is likely a condition. */
static DLDataType kernel_dtype(const struct builder *builder) {
    for (int32_t i = 0; i < builder->graph->used_count; i++) {
        if (type_of(builder->dtypes[i]) != TYPE_BOOL) {
            return builder->dtypes[i];
        }
    }
    return builder->dtypes[0];
}

static tenon_status build(struct builder *builder, struct program **out) {
    const struct graph *graph = builder->graph;
    int32_t root;
    /* Operands come before their users, so in this order a long sum does not recurse. */
    for (int32_t i = 0; i < graph->term_count; i++) {
        TRY(graph->terms[i].is_flexible ? TENON_OK : emit(builder, i, NULL, &root));
    }
    TRY(emit(builder, graph->root, NULL, &root));
    if (!builder->ops[root]) { /* a bare name: the last node has to write the result */
        const tenon_op *cast = &builtin_ops[OP_cast];
        tenon_node node = {cast->info.name, builder->nodes[root].dtype, 1, {root}, 0, 0, {0}};
        TRY(add_node(builder, &graph->terms[graph->root], cast, &node, &root));
    }
    int32_t slot_count = assign_slots(builder);

    size_t count = (size_t)builder->count;
    struct program *program =
        calloc(1, sizeof *program + count * (sizeof(tenon_node) + sizeof(tenon_op *)));
    if (!program) {
        return fail_no_memory("an expression's program");
    }
    memcpy(program->dtypes, builder->dtypes, (size_t)graph->used_count * sizeof(DLDataType));
    memcpy(program->nodes, builder->nodes, count * sizeof(tenon_node));
    program->ops = memcpy(&program->nodes[count], builder->ops, count * sizeof(tenon_op *));
    program->kernel_dtype = kernel_dtype(builder);
    program->view =
        (tenon_program){sizeof(tenon_program), program->nodes, builder->count, slot_count};
    *out = program;
    return TENON_OK;
}

tenon_status program_build(const struct graph *graph, const DLDataType *dtypes,
                           struct program **out) {
    struct builder *builder = calloc(1, sizeof *builder);
    if (!builder) {
        return fail_no_memory("an expression's program");
    }
    builder->graph = graph;
    builder->dtypes = dtypes;
    tenon_status status = build(builder, out);
    free(builder);
    return status;
}
