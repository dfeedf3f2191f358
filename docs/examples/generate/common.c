#include "common.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

tenon_status invalid(const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return tenon_fail(TENON_INVALID, message);
}

bool find_file(const char *folder, const char *name, char path[PATH_MAX]) {
    return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

tenon_status read_settings(const char *folder, const char *name, bool required, tenon_json **out) {
    char path[PATH_MAX];
    *out = NULL;
    if (find_file(folder, name, path)) {
        return tenon_json_read(path, out);
    }
    return required ? invalid("%s is not a model's folder: it has no %s", folder, name) : TENON_OK;
}

bool is_set(const tenon_json *object, const char *key) {
    tenon_json_kind kind = tenon_json_kind_of(tenon_json_get(object, key));
    return kind != TENON_JSON_ABSENT && kind != TENON_JSON_NULL && kind != TENON_JSON_FALSE;
}

const char *text_of(const tenon_json *object, const char *key) {
    const char *text = tenon_json_string(tenon_json_get(object, key), NULL);
    return text ? text : "";
}

bool equal(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}
