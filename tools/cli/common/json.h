/* Writes indented JSON to a stream, without allocating.
 *
 * Start with {.stream = stdout}. `key` is NULL at the top and inside an array. */
#ifndef TENON_CLI_JSON_H
#define TENON_CLI_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    int depth;
    bool after_value;
} json_writer;

void json_begin_object(json_writer *json, const char *key);
void json_end_object(json_writer *json);
void json_begin_array(json_writer *json, const char *key);
void json_end_array(json_writer *json);

/* NULL is written as null, and a byte that is not UTF-8 as U+FFFD. */
void json_string(json_writer *json, const char *key, const char *value);
void json_integer(json_writer *json, const char *key, int64_t value);
/* JSON has no NaN or infinity: they are written as null. */
void json_number(json_writer *json, const char *key, double value);
void json_bool(json_writer *json, const char *key, bool value);

#endif
