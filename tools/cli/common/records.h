/* Reading what the library says of itself. */
#ifndef TENON_CLI_RECORDS_H
#define TENON_CLI_RECORDS_H

#include <stdbool.h>
#include <tenon/call.h>
#include <tenon/runtime.h>

/* The value of `key` in a record of tenon_inspect(), or "" if it has none. */
const char *cli_field(const tenon_field *fields, int32_t field_count, const char *key);

/* Whether one input of a built-in op has this name, such as "cond". */
bool cli_input_is(const tenon_op_info *info, int32_t index, const char *name);

/* Prints the names of all ops as an indented paragraph. Returns an exit status. */
int cli_print_op_names(void);

/* An input's role, without TENON_ROLE_OPTIONAL. */
tenon_role cli_role(const tenon_op_info *info, int32_t index);

#endif
