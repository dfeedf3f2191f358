/* A safetensors file is a 64-bit length, a JSON header of that length, and the data. The header
 * maps each name to {"dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24]}. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "weights.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LENGTH_SIZE = 8, MAX_HEADER_SIZE = 100 << 20 };

tenon_status invalid(const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tenon_fail(TENON_INVALID, message);
    return TENON_INVALID;
}

typedef struct {
    void *start;
    int64_t size;
} mapping;

static void unmap(void *ctx) {
    mapping *map = ctx;
    munmap(map->start, (size_t)map->size);
    free(map);
}

static tenon_status map_file(const char *path, int file, tenon_tensor **out) {
    struct stat about;
    if (fstat(file, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size <= LENGTH_SIZE) {
        return invalid("%s is not a safetensors file", path);
    }
    mapping *map = malloc(sizeof *map);
    if (!map) {
        return tenon_fail(TENON_NO_MEMORY, "no memory to map the weights");
    }
    *map = (mapping){mmap(NULL, about.st_size, PROT_READ, MAP_PRIVATE, file, 0), about.st_size};
    if (map->start == MAP_FAILED) {
        tenon_status status = invalid("cannot map %s: %s", path, strerror(errno));
        free(map);
        return status;
    }
    DLTensor bytes = {map->start, HOST, 1, {kDLUInt, 8, 1}, &map->size, NULL, 0};
    return tenon_from_host(&bytes, (tenon_hold){unmap, map}, TENON_SHARE_READONLY, HOST, out);
}

tenon_status weights_open(const char *path, weights *out) {
    *out = (weights){.path = path};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return invalid("cannot open %s: %s", path, strerror(errno));
    }
    tenon_status status = map_file(path, file, &out->file);
    close(file);
    TRY(status);

    char *header = (char *)tenon_dltensor(out->file)->data + LENGTH_SIZE;
    int64_t rest = tenon_dltensor(out->file)->shape[0] - LENGTH_SIZE;
    uint64_t length;
    memcpy(&length, header - LENGTH_SIZE, LENGTH_SIZE);
    if (length > (uint64_t)rest || length > MAX_HEADER_SIZE || header[0] != '{') {
        return invalid("%s is not a safetensors file: it claims a header of %" PRIu64
                       " bytes, and %" PRId64 " follow",
                       path, length, rest);
    }
    char *end = out->index = calloc(length + 1, 1);
    if (!end) {
        return tenon_fail(TENON_NO_MEMORY, "no memory for the header of the weights");
    }
    for (uint64_t i = 0; i < length; i++) {
        if (!strchr(" \t\r\n", header[i])) {
            *end++ = header[i];
        }
    }
    out->data = header + length;
    out->data_size = rest - (int64_t)length;
    return TENON_OK;
}

void weights_close(weights *from) {
    tenon_release(from->file);
    free(from->index);
}

int64_t weights_count(const weights *from, const char *prefix) {
    int64_t count = 0;
    for (const char *at = strstr(from->index, prefix); at; at = strstr(at + 1, prefix)) {
        long long number = strtoll(at + strlen(prefix), NULL, 10);
        if (at[-1] == '"' && number >= count && number < INT32_MAX) {
            count = number + 1;
        }
    }
    return count;
}

/* What follows a key in one entry of the header, or "". */
static const char *value_of(const char *entry, const char *key) {
    const char *at = memmem(entry, strcspn(entry, "}"), key, strlen(key));
    return at ? at + strlen(key) : "";
}

/* Whether `text` is a list of exactly `count` numbers, none negative. */
static int read_list(const char *text, int32_t count, int64_t *values) {
    for (int32_t i = 0; i < count; i++) {
        if (text[0] != (i == 0 ? '[' : ',') || text[1] < '0' || text[1] > '9') {
            return 0;
        }
        char *end;
        values[i] = strtoll(text + 1, &end, 10);
        text = end;
    }
    return text[0] == ']';
}

static tenon_status read_shape(const weights *from, const char *name, const char *text,
                               int32_t ndim, int64_t *shape) {
    int64_t found[2];
    int matches = read_list(text, ndim, found);
    char wanted[2][24] = {"", ""};
    for (int32_t i = 0; i < ndim; i++) {
        snprintf(wanted[i], sizeof wanted[i], shape[i] == ANY_SIZE ? "any" : "%" PRId64, shape[i]);
        matches = matches && found[i] > 0 && found[i] <= INT32_MAX &&
                  (shape[i] == ANY_SIZE || shape[i] == found[i]);
    }
    if (!matches) {
        return invalid("%s: weight \"%s\" has the shape %.*s], and the model needs [%s%s%s]",
                       from->path, name, (int)strcspn(text, "]}"), text, wanted[0],
                       ndim == 2 ? "," : "", wanted[1]);
    }
    memcpy(shape, found, (size_t)ndim * sizeof *shape);
    return TENON_OK;
}

static void release_file(void *file) {
    tenon_release(file);
}

tenon_status weights_load(const weights *from, const char *name, int32_t ndim, int64_t *shape,
                          DLDevice device, tenon_tensor **out) {
    char key[256];
    snprintf(key, sizeof key, "\"%s\":{", name);
    const char *entry = strstr(from->index, key);
    if (!entry) {
        return invalid("%s has no weight \"%s\"; is it a BERT encoder?", from->path, name);
    }
    const char *dtype = value_of(entry, "\"dtype\":\"");
    if (strncmp(dtype, "F32\"", 4) != 0) {
        return invalid("%s: weight \"%s\" has the dtype %.*s, and the model needs F32", from->path,
                       name, (int)strcspn(dtype, "\""), dtype);
    }
    TRY(read_shape(from, name, value_of(entry, "\"shape\":"), ndim, shape));

    int64_t count = shape[0] * (ndim == 2 ? shape[1] : 1);
    int64_t range[2] = {0, 0};
    if (!read_list(value_of(entry, "\"data_offsets\":"), 2, range) || range[1] > from->data_size ||
        (range[1] - range[0]) / (int64_t)sizeof(float) != count) {
        return invalid("%s: weight \"%s\" needs %" PRId64 " floats, and has bytes %" PRId64
                       " to %" PRId64 " of %" PRId64 "; is the file cut short?",
                       from->path, name, count, range[0], range[1], from->data_size);
    }
    DLTensor view = {from->data + range[0], HOST, ndim, FLOAT32, shape, NULL, 0};
    tenon_hold hold = {release_file, tenon_retain(from->file)};
    return tenon_from_host(&view, hold, TENON_SHARE_READONLY, device, out);
}
