/* Reading what the library says of itself. */
#ifndef TENON_CLI_RECORDS_H
#define TENON_CLI_RECORDS_H

#include <stdbool.h>
#include <tenon/call.h>
#include <tenon/runtime.h>

/* The value of `key` in a record of tenon_inspect(), or "" if it has none. */
const char *cli_field(const tenon_field *fields, int32_t field_count, const char *key);

/* Prints the names of all ops as an indented paragraph. Returns an exit status. */
int cli_print_op_names(void);

#endif
