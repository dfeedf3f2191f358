#include "common/json.h"

#include "common/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void write_quoted(FILE *stream, const char *text) {
    fputc('"', stream);
    while (*text != '\0') {
        unsigned char byte = (unsigned char)*text;
        size_t length = cli_character_length(text);
        if (length == 0) {
            fputs("\\ufffd", stream);
            length = 1;
        } else if (byte == '"' || byte == '\\') {
            fprintf(stream, "\\%c", byte);
        } else if (byte < 0x20 || byte == 0x7F) {
            fprintf(stream, "\\u%04x", byte);
        } else {
            fwrite(text, 1, length, stream);
        }
        text += length;
    }
    fputc('"', stream);
}

static void start_value(json_writer *json, const char *key) {
    if (json->depth > 0) {
        fprintf(json->stream, "%s\n%*s", json->after_value ? "," : "", 2 * json->depth, "");
    }
    if (key != NULL) {
        write_quoted(json->stream, key);
        fputs(": ", json->stream);
    }
    json->after_value = true;
}

static void open_container(json_writer *json, const char *key, char bracket) {
    start_value(json, key);
    fputc(bracket, json->stream);
    json->depth++;
    json->after_value = false;
}

static void close_container(json_writer *json, char bracket) {
    json->depth--;
    if (json->after_value) {
        fprintf(json->stream, "\n%*s", 2 * json->depth, "");
    }
    fprintf(json->stream, "%c%s", bracket, json->depth == 0 ? "\n" : "");
    json->after_value = true;
}

void json_begin_object(json_writer *json, const char *key) {
    open_container(json, key, '{');
}

void json_end_object(json_writer *json) {
    close_container(json, '}');
}

void json_begin_array(json_writer *json, const char *key) {
    open_container(json, key, '[');
}

void json_end_array(json_writer *json) {
    close_container(json, ']');
}

void json_string(json_writer *json, const char *key, const char *value) {
    start_value(json, key);
    if (value == NULL) {
        fputs("null", json->stream);
    } else {
        write_quoted(json->stream, value);
    }
}

void json_integer(json_writer *json, const char *key, int64_t value) {
    start_value(json, key);
    fprintf(json->stream, "%" PRId64, value);
}

void json_number(json_writer *json, const char *key, double value) {
    start_value(json, key);
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    if (strtod(text, NULL) != value) {
        snprintf(text, sizeof text, "%.17g", value);
    }
    fputs(isfinite(value) ? text : "null", json->stream);
}

void json_bool(json_writer *json, const char *key, bool value) {
    start_value(json, key);
    fputs(value ? "true" : "false", json->stream);
}
