/* An op's attributes, from the values of flags. */
#ifndef TENON_CLI_ATTRIBUTES_H
#define TENON_CLI_ATTRIBUTES_H

#include <tenon/call.h>

/* Sets one attribute; `text` is NULL for a bool flag that stands alone. Reports a bad value, and
 * returns an exit status. */
int attribute_set(tenon_attrs *attrs, const tenon_attr_def *def, const char *text);

/* Reads a list of integers in the same way. Free `*values`, after a failure too. */
int attribute_parse_list(const char *flag, const char *text, int64_t **values, int32_t *count);

enum { GIVEN_ATTRIBUTE_LIMIT = 32, ATTRIBUTE_TEXT_SIZE = 256 };

/* The values of --attr, each NAME=VALUE, for the commands that call several ops. */
typedef struct {
    const char *items[GIVEN_ATTRIBUTE_LIMIT];
    int count;
} given_attributes;

/* Reports wrong use, and returns an exit status. */
int attributes_add(given_attributes *given, const char *text);
/* The last value for this name, or NULL. */
const char *attributes_find(const given_attributes *given, const char *name);
/* A bit for each item that names an attribute of the op. */
uint64_t attributes_known_to(const given_attributes *given, const tenon_op_info *info);

/* A value as one would type it. `text` is a buffer of ATTRIBUTE_TEXT_SIZE, which it may use. */
const char *attribute_spell(const tenon_attr_def *def, const tenon_attr *attr, char *text);

/* How the help shows a value of this kind, such as " N". */
const char *attribute_placeholder(tenon_attr_kind kind);

#endif
