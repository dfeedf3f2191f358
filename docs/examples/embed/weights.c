#include "weights.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LANDMARK "embeddings.word_embeddings.weight"
#define LAYER "encoder.layer."

tenon_status invalid(const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tenon_fail(TENON_INVALID, message);
    return TENON_INVALID;
}

static tenon_status lacks(const weights *from, const char *name) {
    return invalid("%s has no weight \"%s\"; is it a BERT encoder?", from->path, name);
}

/* A model that was saved with a head, or inside a wrapper, has that part's name before its own. */
static tenon_status find_root(weights *from) {
    const char *name;
    for (int64_t i = 0; (name = tenon_file_name(from->file, i)); i++) {
        int length = (int)strlen(name) - (int)strlen(LANDMARK);
        if (length >= 0 && strcmp(name + length, LANDMARK) == 0) {
            if (from->root) {
                return invalid("%s holds more than one encoder, under \"%.*s\" and \"%.*s\"",
                               from->path, from->root_length, from->root, length, name);
            }
            from->root = name;
            from->root_length = length;
        }
    }
    return from->root ? TENON_OK : lacks(from, LANDMARK);
}

tenon_status weights_open(const char *path, weights *out) {
    *out = (weights){.path = path};
    tenon_status status = tenon_default_device(&out->device);
    status = status == TENON_OK ? tenon_file_open(path, &out->file) : status;
    status = status == TENON_OK ? find_root(out) : status;
    const char *name;
    for (int64_t i = 0; status == TENON_OK && (name = tenon_file_name(out->file, i)); i++) {
        if (strncmp(name, out->root, (size_t)out->root_length) == 0 &&
            strncmp(name + out->root_length, LAYER, strlen(LAYER)) == 0) {
            long long number = strtoll(name + out->root_length + strlen(LAYER), NULL, 10);
            if (number >= out->layer_count && number < INT32_MAX) {
                out->layer_count = number + 1;
            }
        }
    }
    return status;
}

static const char *shape_text(int32_t ndim, const int64_t *shape, char text[80]) {
    int used = 0;
    text[0] = '\0';
    for (int32_t i = 0; i < ndim && used < 50; i++) {
        used += snprintf(text + used, 24, shape[i] == ANY_SIZE ? "%sany" : "%s%" PRId64,
                         i > 0 ? "," : "", shape[i]);
    }
    return text;
}

static tenon_status check(const weights *from, const char *name, const DLTensor *found,
                          int32_t ndim, int64_t *shape) {
    char text[2][80];
    if (tenon_dtype_kind(found->dtype) != TENON_NUMBER_FLOAT) {
        return invalid("%s: weight \"%s\" has the dtype %s, and the model needs floats", from->path,
                       name, tenon_dtype_name(found->dtype, text[0]));
    }
    int matches = found->ndim == ndim;
    for (int32_t i = 0; matches && i < ndim; i++) {
        matches = found->shape[i] > 0 && (shape[i] == ANY_SIZE || shape[i] == found->shape[i]);
    }
    if (!matches) {
        return invalid("%s: weight \"%s\" has the shape [%s], and the model needs [%s]", from->path,
                       name, shape_text(found->ndim, found->shape, text[0]),
                       shape_text(ndim, shape, text[1]));
    }
    memcpy(shape, found->shape, (size_t)ndim * sizeof *shape);
    return TENON_OK;
}

tenon_status weights_load(const weights *from, const char *part, const char *kind, int32_t ndim,
                          int64_t *shape, tenon_tensor **out) {
    /* Checkpoints that came from TensorFlow call a layer norm's weight gamma, and its bias beta. */
    const char *kinds[] = {kind, strcmp(kind, "weight") == 0 ? "gamma" : "beta"};
    char names[2][256];
    for (int i = 0; i < 2; i++) {
        snprintf(names[i], sizeof names[i], "%.*s%s.%s", from->root_length, from->root, part,
                 kinds[i]);
    }
    const char *name = names[!tenon_file_has(from->file, names[0])];
    if (!tenon_file_has(from->file, name)) {
        return lacks(from, names[0]);
    }
    tenon_tensor_scope *scope = tenon_scope_begin();
    tenon_tensor *weight =
        TENON_MAKE(scope, tenon_file_read, from->file, name, TENON_READ_MAP, from->device);
    TENON_DO(scope, check(from, name, tenon_dltensor(weight), ndim, shape));
    if (weight && tenon_dltensor(weight)->dtype.bits != FLOAT32.bits) {
        weight = TENON_MAKE(scope, tenon_cast, weight, FLOAT32);
    }
    return tenon_scope_end(scope, weight, out);
}
