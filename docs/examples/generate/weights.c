#include "weights.h"

#include <inttypes.h>
#include <stdio.h>

enum { GROUP = 32, MOST_PARTS = 3, NAME_SIZE = 96 };

tenon_status weights_open(const char *folder, tenon_file **out) {
    char path[PATH_MAX];
    if (!find_file(folder, "model.safetensors", path) &&
        !find_file(folder, "model.safetensors.index.json", path)) {
        return invalid("%s has no model.safetensors, nor model.safetensors.index.json", folder);
    }
    return tenon_file_open(path, out);
}

static tenon_status check_form(const char *name, const DLTensor *found, int32_t ndim,
                               const int64_t *shape) {
    if (found->dtype.code != kDLFloat && found->dtype.code != kDLBfloat) {
        char dtype[TENON_NAME_SIZE];
        return invalid("%s is %s, and the model needs floats of 16 bits or more", name,
                       tenon_dtype_name(found->dtype, dtype));
    }
    if (found->ndim != ndim) {
        return invalid("%s has %d axes, and the model needs %d", name, found->ndim, ndim);
    }
    for (int32_t axis = 0; axis < ndim; axis++) {
        if (found->shape[axis] != shape[axis]) {
            return invalid("%s has the size %" PRId64 " on axis %d, and config.json needs %" PRId64,
                           name, found->shape[axis], axis, shape[axis]);
        }
    }
    return TENON_OK;
}

static const char *full_name(const weights *from, const char *name, const char *kind,
                             char buffer[NAME_SIZE]) {
    snprintf(buffer, NAME_SIZE, "%s%s.%s", from->prefix, name, kind);
    return buffer;
}

/* Maps each part's weight, or with no `columns` its bias, and joins them. */
static tenon_tensor *join(tenon_tensor_scope *scope, const weights *from,
                          const stored_matrix *parts, const char *kind, int64_t columns) {
    tenon_tensor *mapped[MOST_PARTS] = {NULL};
    int32_t count = 0;
    for (; count < MOST_PARTS && parts[count].name; count++) {
        char name[NAME_SIZE];
        full_name(from, parts[count].name, kind, name);
        mapped[count] =
            TENON_MAKE(scope, tenon_file_read, from->file, name, TENON_READ_MAP, from->device);
        TENON_DO(scope, check_form(name, tenon_dltensor(mapped[count]), columns ? 2 : 1,
                                   (int64_t[]){parts[count].rows, columns}));
    }
    return count == 1
               ? mapped[0]
               : TENON_MAKE(scope, tenon_concat, (const tenon_tensor *const *)mapped, count, 0);
}

/* Gives a tensor to the owner. The others go with their scope, and so do the pages of the file. */
static tenon_tensor *keep(const weights *from, tenon_tensor *tensor) {
    return tenon_scope_take(from->owner, TENON_OK, tenon_retain(tensor));
}

static tenon_tensor *keep_vector(tenon_tensor_scope *scope, const weights *from,
                                 const stored_matrix *parts, const char *kind) {
    tenon_tensor *joined = join(scope, from, parts, kind, 0);
    return keep(from, TENON_MAKE(scope, tenon_cast, joined, FLOAT32));
}

static tenon_tensor_scope *begin_under(const weights *from) {
    tenon_tensor_scope *scope = tenon_scope_begin();
    TENON_DO(scope, tenon_scope_status(from->owner));
    return scope;
}

static void end_under(const weights *from, tenon_tensor_scope *scope) {
    tenon_scope_take(from->owner, tenon_scope_end(scope, NULL, NULL), NULL);
}

tenon_tensor *weights_vector(const weights *from, const char *name, int64_t size) {
    tenon_tensor_scope *scope = begin_under(from);
    tenon_tensor *vector = keep_vector(scope, from, (stored_matrix[]){{name, size}, {0}}, "weight");
    end_under(from, scope);
    return vector;
}

const char *precision_for(int bits) {
    return bits == 32 ? "exact" : bits == 16 ? "bfloat16" : "int8";
}

matrix weights_matrix(const weights *from, const stored_matrix *parts, int64_t columns, int bits) {
    tenon_tensor_scope *scope = begin_under(from);
    tenon_tensor *values = join(scope, from, parts, "weight", columns);
    tenon_tensor *scales = NULL;
    if (bits < 16) {
        tenon_tensor *integers = NULL;
        scales = TENON_MAKE(scope, tenon_quantize, values, bits, GROUP, &integers);
        values = tenon_scope_take(scope, TENON_OK, integers);
    } else if (values && tenon_dltensor(values)->dtype.bits != bits) {
        values = TENON_MAKE(scope, tenon_cast, values, bits == 16 ? BFLOAT16 : FLOAT32);
    }
    matrix new = {.values = keep(from, values), .bits = bits};
    new.scales = keep(from, scales);
    char name[NAME_SIZE];
    bool has_bias = tenon_file_has(from->file, full_name(from, parts[0].name, "bias", name));
    new.bias = has_bias ? keep_vector(scope, from, parts, "bias") : NULL;
    end_under(from, scope);
    return new;
}

/* The call is not prepared, since that would keep a repacked copy beside the weights. */
tenon_tensor *matrix_apply(tenon_tensor_scope *scope, const matrix *by, const tenon_tensor *x) {
    tenon_linear_options options = {.group = GROUP, .precision = precision_for(by->bits)};
    return TENON_MAKE(scope, tenon_linear, x, by->values, by->bias, by->scales, NULL, &options);
}

tenon_tensor *matrix_rows(tenon_tensor_scope *scope, const matrix *table, const tenon_tensor *ids) {
    tenon_tensor *rows = TENON_MAKE(scope, tenon_take, table->values, ids, 0);
    if (!table->scales) {
        return TENON_MAKE(scope, tenon_cast, rows, FLOAT32);
    }
    tenon_tensor *scales = TENON_MAKE(scope, tenon_take, table->scales, ids, 0);
    tenon_dequantize_options options = {.bits = table->bits, .group = GROUP};
    return TENON_MAKE(scope, tenon_dequantize, rows, scales, NULL, &options);
}
