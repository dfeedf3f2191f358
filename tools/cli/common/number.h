/* Numbers that stand in place of files: 2, -1.5e3, 0xff, inf, nan, 1+2j, true. */
#ifndef TENON_CLI_NUMBER_H
#define TENON_CLI_NUMBER_H

#include <stdbool.h>
#include <tenon/number.h>

/* Returns false if the text is not a number. */
bool number_parse(const char *text, tenon_number *out);

/* The dtype of numbers of this kind when nothing else gives one. */
DLDataType number_default_dtype(tenon_number_kind kind);

/* Makes a host scalar. Reports a number that the dtype cannot hold, and returns an exit status. */
int number_to_scalar(const tenon_number *value, DLDataType dtype, tenon_tensor **out);

#endif
