#include "expression/token.h"

static bool is_name_character(char c) {
    return is_letter(c) || is_digit(c) || c == '_';
}

/* Takes all that could be meant as part of the number, so that "1x" and "1.2.3" are bad numbers
 * rather than two tokens. */
static const char *number_end(const char *start) {
    bool hexadecimal = start[0] == '0' && (start[1] | ' ') == 'x';
    const char *end = start + 1;
    while (is_name_character(*end) || *end == '.' ||
           ((*end == '+' || *end == '-') && (end[-1] | ' ') == 'e' && !hexadecimal)) {
        end++;
    }
    return end;
}

static tenon_status read_number(struct token *token) {
    enum { LONGEST_NUMBER = 400 };
    char digits[LONGEST_NUMBER + 1];
    size_t length = 0;
    for (size_t i = 0; i < token->text.length && length < LONGEST_NUMBER; i++) {
        const char *c = &token->text.start[i];
        if (*c != '_' || !is_name_character(c[1]) || c[1] == '_') {
            digits[length++] = *c;
        }
    }
    digits[length] = '\0';
    if (length == LONGEST_NUMBER) {
        return FAIL_AT(token->column, "a number may have at most %d characters",
                       LONGEST_NUMBER - 1);
    }

    if (digits[0] == '0' && strspn(digits, "0") < length &&
        strspn(digits, "0123456789") == length) {
        return FAIL_AT(token->column,
                       "\"%.*s\" has a leading zero; write integers with none, and with no comma "
                       "between thousands",
                       WORD_ARGUMENTS(token->text));
    }

    token->kind = TOKEN_NUMBER;
    if (!value_parse(digits, &token->number)) {
        return FAIL_AT(token->column,
                       "\"%.*s\" is not a number; write one like 2, 0.5, 1e-3 or 0xff",
                       WORD_ARGUMENTS(token->text));
    }
    return TENON_OK;
}

static size_t symbol_length(const char *start) {
    static const char pairs[][3] = {"**", "//", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>"};
    for (int32_t i = 0; i < COUNT_OF(pairs); i++) {
        if (start[0] == pairs[i][0] && start[1] == pairs[i][1]) {
            return 2;
        }
    }
    size_t length = 1; /* all of a UTF-8 character, so that a message can show it */
    while (length < 4 && (start[length] & 0xc0) == 0x80) {
        length++;
    }
    return length;
}

tenon_status token_next(const char *text, struct token *token) {
    const char *start = token->text.start + token->text.length;
    if (start == text && strncmp(text, "\xef\xbb\xbf", 3) == 0) {
        start += 3; /* an editor's byte order mark */
    }
    while (is_space(*start)) {
        start++;
    }
    token->kind = TOKEN_END;
    token->text = (struct word){start, 0};
    token->column = (int32_t)(start - text) + 1;
    if (is_digit(*start) || (*start == '.' && is_digit(start[1]))) {
        token->text.length = (size_t)(number_end(start) - start);
        return read_number(token);
    }
    if (is_name_character(*start)) {
        token->kind = TOKEN_NAME;
        const char *end = start;
        /* A plugin's op has dots in its name. */
        while (is_name_character(*end) || (*end == '.' && is_name_character(end[1]))) {
            end++;
        }
        token->text.length = (size_t)(end - start);
    } else if (*start) {
        token->kind = TOKEN_SYMBOL;
        token->text.length = symbol_length(start);
    }
    return TENON_OK;
}
