/* Reading JSON, such as the settings that lie beside a model's weights.
 *
 * These functions are in libtenon-io, which reads safetensors headers with them. A document never
 * changes, and its values live as long as it does. Every function takes NULL as a value that is
 * absent, so look-ups can be chained. */
#ifndef TENON_JSON_H
#define TENON_JSON_H

#include <tenon/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A value, or a whole document. */
typedef struct tenon_json tenon_json;

/** What a value is. */
typedef int32_t tenon_json_kind;
enum {
    TENON_JSON_ABSENT,
    TENON_JSON_NULL,
    TENON_JSON_FALSE,
    TENON_JSON_TRUE,
    TENON_JSON_NUMBER,
    TENON_JSON_STRING,
    TENON_JSON_ARRAY,
    TENON_JSON_OBJECT,
};

/** Parses up to 100,000,000 bytes of UTF-8, nested up to 64 deep. Beyond RFC 8259 it takes a
 * byte-order mark, and Python's NaN and Infinity. */
TENON_API tenon_status tenon_json_parse(const char *text, size_t size, tenon_json **out);

/** As tenon_json_parse(), for a regular file. */
TENON_API tenon_status tenon_json_read(const char *path, tenon_json **out);

/** Frees a document. */
TENON_API void tenon_json_free(tenon_json *document);

/** A value's kind. */
TENON_API tenon_json_kind tenon_json_kind_of(const tenon_json *value);

/** The number of items in an array or an object, and otherwise 0. */
TENON_API int64_t tenon_json_count(const tenon_json *value);

/** The first item of an array or an object, or NULL. */
TENON_API const tenon_json *tenon_json_first(const tenon_json *value);

/** The item after this one, or NULL. */
TENON_API const tenon_json *tenon_json_next(const tenon_json *item);

/** An object's last item with that key, or NULL. It looks at each item in turn. */
TENON_API const tenon_json *tenon_json_get(const tenon_json *object, const char *key);

/** The key of an object's item, and otherwise "". It may hold NULs, and one follows it. `length`,
 * if not NULL, receives its size in bytes. */
TENON_API const char *tenon_json_key(const tenon_json *item, size_t *length);

/** The text of a string, as tenon_json_key() gives a key. NULL for any other value. */
TENON_API const char *tenon_json_string(const tenon_json *value, size_t *length);

/** A number as the nearest double, whatever the locale. `fallback` for any other value. */
TENON_API double tenon_json_number(const tenon_json *value, double fallback);

/** A number that is written as an integer and fits, exactly. `fallback` for any other value. */
TENON_API int64_t tenon_json_integer(const tenon_json *value, int64_t fallback);

#ifdef __cplusplus
}
#endif
#endif
