#include "common/arguments.h"

#include "common/report.h"
#include "common/suggest.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool is_negative_number(const char *word) {
    char *end = NULL;
    (void)strtod(word, &end);
    return end != word;
}

static bool has_name(const cli_flag *flag, const char *name, size_t length) {
    if (strlen(flag->name) != length) {
        return false;
    }
    for (size_t i = 0; i < length; i++) {
        if (name[i] != flag->name[i] && !(strchr("-_", name[i]) && strchr("-_", flag->name[i]))) {
            return false;
        }
    }
    return true;
}

/* `length` leaves out any "=VALUE". Returns -1 if there is no such flag. */
static int find_flag(const cli_parser *parser, const char *word, size_t length) {
    for (int i = 0; i < parser->flag_count; i++) {
        const cli_flag *flag = &parser->flags[i];
        if (word[1] == '-' ? has_name(flag, word + 2, length - 2)
                           : length == 2 && word[1] == flag->letter) {
            return i;
        }
    }
    return -1;
}

static int refuse_unknown_flag(const cli_parser *parser, const char *word, size_t length) {
    char typed[128];
    snprintf(typed, sizeof typed, "%.*s", (int)length, word);
    cli_suggestion suggestion = {.word = typed};
    cli_suggest(&suggestion, "--help");
    for (int i = 0; i < parser->flag_count; i++) {
        char name[128];
        snprintf(name, sizeof name, "--%s", parser->flags[i].name);
        cli_suggest(&suggestion, name);
    }
    cli_report(CLI_WRONG_USE, "%s: no flag \"%s\"%s; see `tenon %s --help`", parser->command, typed,
               suggestion.hint, parser->command);
    return CLI_BAD_FLAG;
}

int cli_next(cli_parser *parser) {
    if (!parser->flags_ended && *parser->arguments && strcmp(*parser->arguments, "--") == 0) {
        parser->flags_ended = true;
        parser->arguments++;
    }
    if (*parser->arguments == NULL) {
        return CLI_END;
    }
    const char *word = *parser->arguments++;
    parser->value = word;
    if (parser->flags_ended || word[0] != '-' || word[1] == '\0' || is_negative_number(word)) {
        return CLI_OPERAND;
    }

    size_t length = strcspn(word, "=");
    int index = find_flag(parser, word, length);
    if (index < 0) {
        return parser->dashed_operands && word[1] != '-'
                   ? CLI_OPERAND
                   : refuse_unknown_flag(parser, word, length);
    }
    bool takes_value = parser->flags[index].takes_value;
    parser->value = word[length] == '=' ? word + length + 1 : NULL;
    if (takes_value && parser->value == NULL && *parser->arguments != NULL) {
        parser->value = *parser->arguments++;
    }
    if (takes_value ? parser->value == NULL : parser->value != NULL && !parser->switch_values) {
        cli_report(CLI_WRONG_USE, "%s: %.*s %s; see `tenon %s --help`", parser->command,
                   (int)length, word, takes_value ? "needs a value" : "takes no value",
                   parser->command);
        return CLI_BAD_FLAG;
    }
    return index;
}

size_t cli_argument_count(char **arguments) {
    size_t count = 0;
    while (arguments[count] != NULL) {
        count++;
    }
    return count;
}

bool cli_parse_integer(const char *text, int64_t *out) {
    char *end = NULL;
    errno = 0;
    *out = strtoll(text, &end, 10);
    if (end == text || errno != 0) {
        return false;
    }
    while (isspace((unsigned char)*end)) {
        end++;
    }
    return *end == '\0';
}
