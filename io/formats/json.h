/* A parsed document is one block, in which each value is followed by the values inside it. */
#ifndef IO_JSON_H
#define IO_JSON_H

#include "base/source.h"

#include <tenon/json.h>

/* The size is the safetensors package's limit for a header. */
enum { JSON_SIZE_LIMIT = 100000000, JSON_DEPTH_LIMIT = 64 };

struct tenon_json {
    uint32_t next; /* the distance in bytes to the next item of its container, or 0 */
    uint32_t key_length;
    uint32_t length; /* of a string or a number in bytes, and of a container in items */
    uint8_t kind;
    char text[]; /* the key, and then a string or a number, each with a NUL behind it */
};

/* The size of a value with so many bytes of `text`, without the values inside it. */
static inline size_t json_value_size(size_t text_size) {
    size_t alignment = _Alignof(tenon_json);
    return (offsetof(tenon_json, text) + text_size + alignment - 1) / alignment * alignment;
}

/* `offset` is that of the text in its file, for messages. */
tenon_status json_parse(const char *text, size_t size, size_t offset, tenon_json **out);

/* Parses a part of a regular file. */
tenon_status json_read(const io_source *source, int64_t position, int64_t size, tenon_json **out);

#endif
