/* Parses an expression by precedence climbing, with Python's levels. */
#include "token.h"

struct parser {
    const char *text;
    const char *const *names;
    int32_t name_count;
    struct token token;
    struct graph *graph;
    int32_t capacity;
    int32_t depth;
};

enum level { COMPARISON = 1, BIT_OR, BIT_XOR, BIT_AND, SUM, PRODUCT, PREFIX, POWER };

static const struct infix {
    char symbol[3];
    enum level level;
    enum op_id id;
} infixes[] = {
    {"==", COMPARISON, OP_equal},
    {"!=", COMPARISON, OP_not_equal},
    {"<", COMPARISON, OP_less},
    {"<=", COMPARISON, OP_less_equal},
    {">", COMPARISON, OP_greater},
    {">=", COMPARISON, OP_greater_equal},
    {"|", BIT_OR, OP_bitwise_or},
    {"^", BIT_XOR, OP_bitwise_xor},
    {"&", BIT_AND, OP_bitwise_and},
    {"+", SUM, OP_add},
    {"-", SUM, OP_sub},
    {"*", PRODUCT, OP_mul},
    {"/", PRODUCT, OP_div},
    {"//", PRODUCT, OP_floor_div},
    {"%", PRODUCT, OP_mod},
    {"**", POWER, OP_pow},
};

/* What people bring along from C, NumPy and PyTorch, and what to write for it. */
static const char foreign_spellings[][2][12] = {
    {"&&", "&"},        {"and", "&"},        {"||", "|"},       {"or", "|"},
    {"!", "~"},         {"not", "~"},        {"=", "=="},       {"if", "select"},
    {"?", "select"},    {"where", "select"}, {"clip", "clamp"}, {"max", "maximum"},
    {"min", "minimum"}, {"ln", "log"},       {"power", "pow"},  {"fmod", "rem"},
};

static void consider_foreign(const struct token *token, struct suggestion *suggestion) {
    for (int32_t i = 0; i < COUNT_OF(foreign_spellings); i++) {
        if (token_is(token, foreign_spellings[i][0])) {
            *suggestion = (struct suggestion){token->text, foreign_spellings[i][1], 0};
        }
    }
}

COLD static tenon_status fail_expected(const struct parser *parser, const char *expected) {
    const struct token *token = &parser->token;
    if (token->kind == TOKEN_END) {
        return FAIL_AT(token->column, "expected %s, and the text ends", expected);
    }
    struct suggestion suggestion = suggestion_for(token->text);
    consider_foreign(token, &suggestion);
    struct text hint;
    text_start(&hint);
    suggestion_add(&suggestion, &hint);
    return FAIL_AT(token->column, "expected %s, and found \"%.*s\"%s", expected,
                   WORD_ARGUMENTS(token->text), hint.data);
}

static bool is_function(const tenon_op *op) {
    return op && (is_simple(op->id) || op->id == OP_cast);
}

COLD static tenon_status fail_unknown(const struct parser *parser, const struct token *name,
                                      bool is_called) {
    struct suggestion suggestion = suggestion_for(name->text);
    consider_foreign(name, &suggestion);
    for (int32_t i = 0; is_called && i < COUNT_OF(builtin_ops); i++) {
        if (is_function(&builtin_ops[i])) {
            suggestion_consider(&suggestion, builtin_ops[i].info.name);
        }
    }
    for (int32_t i = 0; !is_called && i < parser->name_count; i++) {
        suggestion_consider(&suggestion, parser->names[i]);
    }
    struct text hint;
    text_start(&hint);
    suggestion_add(&suggestion, &hint);
    text_add(&hint, "; %s", is_called ? "the functions are the elementwise ops and cast" : "");
    for (int32_t i = 0; !is_called && i < parser->name_count; i++) {
        text_add(&hint, "%s%s", i ? ", " : "the inputs are ", parser->names[i]);
    }
    return FAIL_AT(name->column, "no %s \"%.*s\"%s", is_called ? "function" : "input",
                   WORD_ARGUMENTS(name->text), hint.data);
}

static tenon_status advance(struct parser *parser) {
    return token_next(parser->text, &parser->token);
}

static tenon_status expect(struct parser *parser, const char *symbol, const char *expected) {
    return token_is(&parser->token, symbol) ? advance(parser) : fail_expected(parser, expected);
}

static bool same_term(const struct term *a, const struct term *b) {
    return a->op == b->op && a->kind == b->kind && a->input == b->input &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0 &&
           same_dtype(a->dtype, b->dtype) && a->is_slash == b->is_slash &&
           a->number.magnitude == b->number.magnitude && a->number.value == b->number.value &&
           __builtin_signbit(a->number.value) == __builtin_signbit(b->number.value);
}

static tenon_status add_term(struct parser *parser, struct term term, int32_t *out) {
    struct graph *graph = parser->graph;
    for (*out = 0; *out < graph->term_count; ++*out) {
        if (same_term(&graph->terms[*out], &term)) {
            return TENON_OK;
        }
    }
    if (graph->term_count == MAX_NODES) {
        return FAIL_AT(term.column, "more than the limit of %d nodes; split the expression",
                       MAX_NODES);
    }
    if (graph->term_count == parser->capacity) {
        parser->capacity = parser->capacity ? 2 * parser->capacity : 16;
        struct term *terms = realloc(graph->terms, (size_t)parser->capacity * sizeof *terms);
        if (!terms) {
            return fail_no_memory("an expression");
        }
        graph->terms = terms;
    }
    graph->terms[graph->term_count++] = term;
    return TENON_OK;
}

static tenon_status add_op(struct parser *parser, struct term term, int32_t *out) {
    term.kind = TERM_OP;
    term.operand_count = term.op->info.min_inputs;
    term.is_flexible = term.op->id != OP_cast && term.op->result != RESULT_TRUTH;
    for (int32_t i = leading_input(term.op->id); i < term.operand_count; i++) {
        const struct term *operand = &parser->graph->terms[term.operands[i]];
        term.is_flexible = term.is_flexible && operand->is_flexible;
        term.height = (int16_t)(operand->height < term.height ? term.height : operand->height + 1);
    }
    if (term.is_flexible && term.height > MAX_DEPTH) {
        return FAIL_AT(term.column, "ops on numbers alone past the limit of depth %d", MAX_DEPTH);
    }
    return add_term(parser, term, out);
}

static tenon_status add_number(struct parser *parser, int32_t column, struct number number,
                               enum type type, int32_t *out) {
    return add_term(parser,
                    (struct term){.kind = TERM_NUMBER,
                                  .column = column,
                                  .number = number,
                                  .dtype = dtype_of_type[type],
                                  .is_flexible = true},
                    out);
}

static tenon_status add_name(struct parser *parser, const struct token *name, int32_t *out) {
    struct graph *graph = parser->graph;
    for (int32_t i = 0; i < parser->name_count; i++) {
        if (token_is(name, parser->names[i])) {
            struct term term = {.kind = TERM_INPUT, .column = name->column};
            while (term.input < graph->used_count && graph->used[term.input] != i) {
                term.input++;
            }
            graph->used_count += term.input == graph->used_count;
            graph->used[term.input] = i;
            return add_term(parser, term, out);
        }
    }
    static const struct {
        char name[6];
        enum type type;
        double value;
    } constants[] = {{"inf", TYPE_FLOAT64, __builtin_inf()},
                     {"nan", TYPE_FLOAT64, __builtin_nan("")},
                     {"True", TYPE_BOOL, 1},
                     {"False", TYPE_BOOL, 0}};
    for (int32_t i = 0; i < COUNT_OF(constants); i++) {
        if (word_is(name->text, constants[i].name)) {
            return add_number(parser, name->column, number_from_double(constants[i].value),
                              constants[i].type, out);
        }
    }
    return fail_unknown(parser, name, false);
}

static tenon_status parse_level(struct parser *parser, enum level lowest, int32_t *out);

/* The dtype may be in quotes, as in Python's tenon.cast(x, "float16"). */
static tenon_status parse_target(struct parser *parser, DLDataType *dtype) {
    TRY(expect(parser, ",", "\",\" and a dtype"));
    bool quoted = token_is(&parser->token, "'") || token_is(&parser->token, "\"");
    const char quote[2] = {parser->token.text.start[0], '\0'};
    TRY(quoted ? advance(parser) : TENON_OK);
    if (parser->token.kind != TOKEN_NAME) {
        return fail_expected(parser, "a dtype");
    }
    if (parse_dtype(parser->token.text, dtype) != TENON_OK) {
        return FAIL_AT(parser->token.column, "%s", tenon_last_error());
    }
    TRY(advance(parser));
    return quoted ? expect(parser, quote, "the closing quote") : TENON_OK;
}

static tenon_status parse_call(struct parser *parser, const struct token *name, int32_t *out) {
    struct term term = {.op = find_builtin(name->text), .column = name->column};
    if (!is_function(term.op)) {
        return fail_unknown(parser, name, true);
    }
    const tenon_op_info *info = &term.op->info;
    bool complete = true;
    for (int32_t i = 0; complete && i < info->min_inputs; i++) {
        TRY(advance(parser));
        TRY(parse_level(parser, COMPARISON, &term.operands[i]));
        bool is_last = i + 1 == info->min_inputs;
        complete = term.op->id == OP_cast || !token_is(&parser->token, is_last ? "," : ")");
        if (complete && !is_last && !token_is(&parser->token, ",")) {
            return fail_expected(parser, "an operator or \",\"");
        }
    }
    if (!complete) {
        return FAIL_AT(parser->token.column, "%s takes %d arguments: %s(%s)", info->name,
                       info->min_inputs, info->name, info->inputs);
    }
    TRY(term.op->id == OP_cast ? parse_target(parser, &term.dtype) : TENON_OK);
    TRY(expect(parser, ")", "an operator or \")\""));
    return add_op(parser, term, out);
}

static tenon_status parse_prefixed(struct parser *parser, const struct token *sign, int32_t *out) {
    TRY(parse_level(parser, PREFIX, out));
    if (token_is(sign, "+")) {
        return TENON_OK;
    }
    bool is_minus = token_is(sign, "-");
    const struct term *operand = &parser->graph->terms[*out];
    /* The sign is part of the number, or -128 would not fit int8. */
    if (is_minus && operand->kind == TERM_NUMBER && type_of(operand->dtype) != TYPE_BOOL) {
        struct number negated = operand->number;
        bool is_integer_zero = type_of(operand->dtype) == TYPE_INT64 && negated.value == 0;
        negated.value = is_integer_zero ? 0 : -negated.value;
        return add_number(parser, sign->column, negated, type_of(operand->dtype), out);
    }
    return add_op(parser,
                  (struct term){.op = &builtin_ops[is_minus ? OP_neg : OP_bitwise_not],
                                .column = sign->column,
                                .operands = {*out}},
                  out);
}

static tenon_status parse_operand(struct parser *parser, int32_t *out) {
    struct token first = parser->token;
    bool is_sign = token_is(&first, "-") || token_is(&first, "+") || token_is(&first, "~");
    if (first.kind == TOKEN_END ||
        (first.kind == TOKEN_SYMBOL && !is_sign && !token_is(&first, "("))) {
        return fail_expected(parser, "a name, a number or \"(\"");
    }
    TRY(advance(parser));
    if (first.kind == TOKEN_NAME) {
        return token_is(&parser->token, "(") ? parse_call(parser, &first, out)
                                             : add_name(parser, &first, out);
    }
    if (first.kind != TOKEN_SYMBOL) {
        return add_number(parser, first.column, first.number,
                          first.kind == TOKEN_INTEGER ? TYPE_INT64 : TYPE_FLOAT64, out);
    }
    if (is_sign) {
        return parse_prefixed(parser, &first, out);
    }
    TRY(parse_level(parser, COMPARISON, out));
    return expect(parser, ")", "an operator or \")\"");
}

static const struct infix *find_infix(const struct token *token) {
    for (int32_t i = 0; i < COUNT_OF(infixes); i++) {
        if (token_is(token, infixes[i].symbol)) {
            return &infixes[i];
        }
    }
    return NULL;
}

static tenon_status parse_infixes(struct parser *parser, enum level lowest, int32_t *out) {
    bool compared = false;
    for (const struct infix *infix;
         (infix = find_infix(&parser->token)) && infix->level >= lowest;) {
        struct term term = {.op = &builtin_ops[infix->id],
                            .column = parser->token.column,
                            .operands = {*out},
                            .is_slash = infix->id == OP_div};
        if (infix->level == COMPARISON && compared) {
            return FAIL_AT(term.column, "comparisons do not chain; write (a %s b) & (b %s c)",
                           infix->symbol, infix->symbol);
        }
        compared = infix->level == COMPARISON;
        TRY(advance(parser));
        /* `**` groups to the right, and takes a sign on that side. */
        bool nests = infix->level == POWER;
        if (nests) {
            TRY(parse_level(parser, PREFIX, &term.operands[1]));
        } else {
            TRY(parse_operand(parser, &term.operands[1]));
            TRY(parse_infixes(parser, infix->level + 1, &term.operands[1]));
        }
        TRY(add_op(parser, term, out));
    }
    return TENON_OK;
}

/* Each bracket, call, sign and `**` is one level deeper. */
static tenon_status parse_level(struct parser *parser, enum level lowest, int32_t *out) {
    if (parser->depth++ > MAX_DEPTH) {
        return FAIL_AT(parser->token.column, "nested past the limit of depth %d", MAX_DEPTH);
    }
    TRY(parse_operand(parser, out));
    TRY(parse_infixes(parser, lowest, out));
    parser->depth--;
    return TENON_OK;
}

tenon_status graph_parse(const char *text, const char *const *names, int32_t name_count,
                         struct graph *graph) {
    if (strnlen(text, MAX_TEXT + 1) > MAX_TEXT) {
        return FAIL(TENON_INVALID, "expression: the text is longer than the limit of %d KiB",
                    MAX_TEXT >> 10);
    }
    struct parser parser = {text, names, name_count, {.text = {text, 0}}, graph, 0, 0};
    TRY(advance(&parser));
    TRY(parse_level(&parser, COMPARISON, &graph->root));
    if (parser.token.kind != TOKEN_END) {
        return fail_expected(&parser, "an operator");
    }
    if (!graph->used_count) {
        return FAIL(TENON_INVALID, "expression: it names no input, so its result has no shape");
    }
    return TENON_OK;
}
