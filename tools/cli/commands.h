/* The subcommands of `tenon`. Each is defined beside its code and listed in main.c. */
#ifndef TENON_CLI_COMMANDS_H
#define TENON_CLI_COMMANDS_H

typedef struct {
    const char *name;
    const char *summary; /* its line in `tenon --help` */
    const char *help;    /* all of `tenon NAME --help` */
    /* `arguments` follow the subcommand's name and end with NULL. Returns the exit status. */
    int (*run)(char **arguments);
    /* Optional. Prints the help in place of `help`, where that depends on the arguments. */
    int (*print_help)(char **arguments);
} cli_command;

extern const cli_command cli_info_command;
extern const cli_command cli_run_command;
extern const cli_command cli_eval_command;
extern const cli_command cli_bench_command;
extern const cli_command cli_check_command;
extern const cli_command cli_new_command;

#endif
