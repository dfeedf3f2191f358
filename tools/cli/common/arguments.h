/* Walking through a subcommand's arguments.
 *
 * getopt_long would take "-1.5" for flags, and would accept abbreviations, which break as soon as a
 * plugin's op brings a flag with the same start. */
#ifndef TENON_CLI_ARGUMENTS_H
#define TENON_CLI_ARGUMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CLI_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* `--name`, `--name VALUE` or `--name=VALUE`. In a name, '-' and '_' are the same. */
typedef struct {
    const char *name; /* without its dashes */
    char letter;      /* 'o' for -o, or 0 */
    bool takes_value;
} cli_flag;

typedef struct {
    const char *command; /* for messages, such as "run" */
    char **arguments;    /* those that are left; ends with NULL */
    const cli_flag *flags;
    int flag_count;
    bool dashed_operands; /* "-a + b" is an operand, as "-1" always is */
    bool switch_values;   /* a flag that takes no value may still have one, as --name=VALUE */
    bool flags_ended;     /* "--" has been seen */
    const char *value;    /* the operand or the flag's value that cli_next() has just read */
} cli_parser;

enum {
    CLI_END = -1,
    CLI_OPERAND = -2,
    CLI_BAD_FLAG = -3, /* already reported: return CLI_WRONG_USE */
};

/* Reads one argument. Returns the flag's position in `flags`, or one of the values above. Flags and
 * operands may come in any order. main() has dealt with --help. */
int cli_next(cli_parser *parser);

size_t cli_argument_count(char **arguments);

/* Reads a whole decimal integer, with any spaces round it. */
bool cli_parse_integer(const char *text, int64_t *out);

#endif
