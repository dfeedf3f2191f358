/* A safetensors file is a 64-bit length, a JSON header of that length, and the data. The header
 * maps each name to {"dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24]}, and "__metadata__"
 * to any strings. */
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

/* Skips one JSON value, or one key, up to the mark that follows it. */
static const char *skip_value(const char *at) {
    int quoted = 0;
    for (int64_t depth = 0; *at && (quoted || depth > 0 || !strchr(",:]}", *at)); at++) {
        if (*at == '"') {
            quoted = !quoted;
        } else if (quoted) {
            at += at[0] == '\\' && at[1];
        } else {
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        }
    }
    return at;
}

/* These two walk through an object. Each gives the text of a key, past its quote, or NULL. */
static const char *first_key(const char *object) {
    return strncmp(object, "{\"", 2) == 0 ? object + 2 : NULL;
}

static const char *next_key(const char *key) {
    const char *colon = skip_value(key - 1);
    const char *comma = *colon == ':' ? skip_value(colon + 1) : "";
    return strncmp(comma, ",\"", 2) == 0 ? comma + 2 : NULL;
}

/* What follows `start` in `text`, or NULL if it does not start so. */
static const char *after(const char *text, const char *start, size_t length) {
    return text && strncmp(text, start, length) == 0 ? text + length : NULL;
}

/* The value in an object of the key that is `root_length` bytes of `root` and then `name`, or "".
 */
static const char *find(const char *object, const char *root, int root_length, const char *name) {
    for (const char *key = first_key(object); key; key = next_key(key)) {
        const char *rest = after(after(key, root, (size_t)root_length), name, strlen(name));
        if (after(rest, "\":", 2)) {
            return rest + 2;
        }
    }
    return "";
}

static const char *value_of(const char *entry, const char *key) {
    return find(entry, "", 0, key);
}

static tenon_status lacks(const weights *from, const char *name) {
    return invalid("%s has no weight \"%s\"; is it a BERT encoder?", from->path, name);
}

/* A model that was saved with a head, or inside a wrapper, has that part's name before its own. */
static tenon_status find_root(weights *file) {
    static const char landmark[] = "embeddings.word_embeddings.weight";
    for (const char *key = first_key(file->index); key; key = next_key(key)) {
        int length = (int)strcspn(key, "\"") - (int)strlen(landmark);
        if (length >= 0 && after(key + length, landmark, strlen(landmark))) {
            if (file->root) {
                return invalid("%s holds more than one encoder, under \"%.*s\" and \"%.*s\"",
                               file->path, file->root_length, file->root, length, key);
            }
            file->root = key;
            file->root_length = length;
        }
    }
    return file->root ? TENON_OK : lacks(file, landmark);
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
    return find_root(out);
}

void weights_close(weights *from) {
    tenon_release(from->file);
    free(from->index);
}

int64_t weights_count(const weights *from, const char *prefix) {
    int64_t count = 0;
    for (const char *key = first_key(from->index); key; key = next_key(key)) {
        const char *own = after(key, from->root, (size_t)from->root_length);
        const char *digits = after(own, prefix, strlen(prefix));
        long long number = digits ? strtoll(digits, NULL, 10) : -1;
        if (number >= count && number < INT32_MAX) {
            count = number + 1;
        }
    }
    return count;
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

/* Checkpoints that came from TensorFlow call a layer norm's weight gamma, and its bias beta. */
static const char *find_weight(const weights *from, const char *name) {
    const char *entry = find(from->index, from->root, from->root_length, name);
    const char *norm = strstr(name, "LayerNorm.");
    if (*entry || !norm) {
        return entry;
    }
    char other[256];
    snprintf(other, sizeof other, "%.*sLayerNorm.%s", (int)(norm - name), name,
             strstr(norm, "weight") ? "gamma" : "beta");
    return find(from->index, from->root, from->root_length, other);
}

static tenon_status read_dtype(const weights *from, const char *name, const char *text,
                               DLDataType *out) {
    char word[TENON_NAME_SIZE];
    text += *text == '"';
    snprintf(word, sizeof word, "%.*s", (int)strcspn(text, "\""), text);
    if (tenon_parse_dtype(word, out) != TENON_OK || out->lanes != 1 ||
        (out->code != kDLFloat && out->code != kDLBfloat)) {
        return invalid(
            "%s: weight \"%s\" has the dtype %s, and the model needs F32, F16, BF16 or F64",
            from->path, name, word);
    }
    return TENON_OK;
}

/* Ops need aligned elements, which the format does not promise. A copy has them. */
static tenon_status make_tensor(const weights *from, const DLTensor *view, DLDevice device,
                                tenon_tensor **out) {
    int aligned = (uintptr_t)view->data % (view->dtype.bits / 8U) == 0;
    tenon_hold hold = {release_file, tenon_retain(from->file)};
    TRY(tenon_from_host(view, hold, aligned ? TENON_SHARE_READONLY : TENON_COPY_NOW, device, out));
    if (view->dtype.bits == 32) {
        return TENON_OK;
    }
    tenon_tensor *stored = *out;
    tenon_status status = tenon_cast(stored, FLOAT32, out);
    tenon_release(stored);
    return status;
}

tenon_status weights_load(const weights *from, const char *name, int32_t ndim, int64_t *shape,
                          DLDevice device, tenon_tensor **out) {
    const char *entry = find_weight(from, name);
    if (!*entry) {
        return lacks(from, name);
    }
    DLDataType dtype;
    TRY(read_dtype(from, name, value_of(entry, "dtype"), &dtype));
    TRY(read_shape(from, name, value_of(entry, "shape"), ndim, shape));

    int64_t count = shape[0] * (ndim == 2 ? shape[1] : 1);
    int64_t range[2] = {0, 0};
    if (!read_list(value_of(entry, "data_offsets"), 2, range) || range[1] > from->data_size ||
        (range[1] - range[0]) / (dtype.bits / 8) != count) {
        return invalid("%s: weight \"%s\" needs %" PRId64 " floats, and has bytes %" PRId64
                       " to %" PRId64 " of %" PRId64 "; is the file cut short?",
                       from->path, name, count, range[0], range[1], from->data_size);
    }
    DLTensor view = {from->data + range[0], HOST, ndim, dtype, shape, NULL, 0};
    return make_tensor(from, &view, device, out);
}
