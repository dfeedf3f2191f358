/* Cuts the text of an expression into tokens. */
#ifndef CORE_TOKEN_H
#define CORE_TOKEN_H

#include "expression/expression.h"

enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_SYMBOL };

struct token {
    enum token_kind kind;
    struct word text;
    int32_t column; /* from 1 */
    struct value number;
};

/* Replaces `token` by the one that follows it. Start from one of no length at `text`. */
tenon_status token_next(const char *text, struct token *token);

static inline bool is_spelled(struct word word, const char *spelling) {
    return strlen(spelling) == word.length && memcmp(word.start, spelling, word.length) == 0;
}

static inline bool token_is(const struct token *token, const char *spelling) {
    return is_spelled(token->text, spelling);
}

#endif
