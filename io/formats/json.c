#include "formats/json.h"

#include <fcntl.h>
#include <stdlib.h>
#include <tenon/number.h>

tenon_status tenon_json_parse(const char *text, size_t size, tenon_json **out) {
    if (out != NULL) {
        *out = NULL;
    }
    return out != NULL && text != NULL ? json_parse(text, size, 0, out) : io_fail_null(__func__);
}

tenon_status tenon_json_read(const char *path, tenon_json **out) {
    if (out != NULL) {
        *out = NULL;
    }
    io_source *source = NULL;
    tenon_status status = out != NULL && path != NULL ? io_source_open(path, O_NONBLOCK, &source)
                                                      : io_fail_null(__func__);
    if (status == TENON_OK) {
        status =
            io_in_file(path, source->is_regular ? json_read(source, 0, source->before.st_size, out)
                                                : REFUSE("it is not a regular file"));
    }
    io_source_free(source);
    return io_result(status);
}

void tenon_json_free(tenon_json *document) {
    free(document);
}

tenon_json_kind tenon_json_kind_of(const tenon_json *value) {
    return value != NULL ? value->kind : TENON_JSON_ABSENT;
}

int64_t tenon_json_count(const tenon_json *value) {
    tenon_json_kind kind = tenon_json_kind_of(value);
    return kind == TENON_JSON_ARRAY || kind == TENON_JSON_OBJECT ? value->length : 0;
}

static const tenon_json *value_behind(const tenon_json *value, size_t distance) {
    return (const tenon_json *)((const char *)value + distance);
}

const tenon_json *tenon_json_first(const tenon_json *value) {
    return tenon_json_count(value) > 0 ? value_behind(value, json_value_size(value->key_length + 2))
                                       : NULL;
}

const tenon_json *tenon_json_next(const tenon_json *item) {
    return item != NULL && item->next != 0 ? value_behind(item, item->next) : NULL;
}

const tenon_json *tenon_json_get(const tenon_json *object, const char *key) {
    if (tenon_json_kind_of(object) != TENON_JSON_OBJECT || key == NULL) {
        return NULL;
    }
    const tenon_json *found = NULL;
    size_t length = strlen(key);
    for (const tenon_json *item = tenon_json_first(object); item; item = tenon_json_next(item)) {
        if (item->key_length == length && memcmp(item->text, key, length) == 0) {
            found = item;
        }
    }
    return found;
}

const char *tenon_json_key(const tenon_json *item, size_t *length) {
    if (length != NULL) {
        *length = item != NULL ? item->key_length : 0;
    }
    return item != NULL ? item->text : "";
}

static const char *text_of(const tenon_json *value, tenon_json_kind kind) {
    return value != NULL && value->kind == kind ? value->text + value->key_length + 1 : NULL;
}

const char *tenon_json_string(const tenon_json *value, size_t *length) {
    const char *text = text_of(value, TENON_JSON_STRING);
    if (length != NULL) {
        *length = text != NULL ? value->length : 0;
    }
    return text;
}

double tenon_json_number(const tenon_json *value, double fallback) {
    const char *text = text_of(value, TENON_JSON_NUMBER);
    tenon_number number;
    return text != NULL && tenon_number_parse(text, &number) == TENON_OK ? number.real : fallback;
}

int64_t tenon_json_integer(const tenon_json *value, int64_t fallback) {
    const char *text = text_of(value, TENON_JSON_NUMBER);
    if (text == NULL) {
        return fallback;
    }
    char *end = NULL;
    errno = 0;
    long long integer = strtoll(text, &end, 10);
    return *end == '\0' && errno == 0 ? integer : fallback;
}
