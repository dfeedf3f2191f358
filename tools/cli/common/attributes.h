/* An op's attributes, from the values of flags. */
#ifndef TENON_CLI_ATTRIBUTES_H
#define TENON_CLI_ATTRIBUTES_H

#include <tenon/call.h>

/* Sets one attribute; `text` is NULL for a bool flag that stands alone. Reports a bad value, and
 * returns an exit status. */
int attribute_set(tenon_attrs *attrs, const tenon_attr_def *def, const char *text);

/* How the help shows a value of this kind, such as " N". */
const char *attribute_placeholder(tenon_attr_kind kind);

#endif
