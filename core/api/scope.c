/* Scopes: lists of references that are released together. */
#include "base/error.h"

enum { FIRST_CAPACITY = 32 };

struct tenon_tensor_scope {
    tenon_status status;
    size_t count;
    size_t capacity;
    tenon_tensor **tensors;
    tenon_tensor *first_tensors[FIRST_CAPACITY];
    char message[MESSAGE_SIZE]; /* of the failure, which later calls and holds may overwrite */
};

tenon_tensor_scope *tenon_scope_begin(void) {
    tenon_tensor_scope *scope = malloc(sizeof *scope);
    if (scope) {
        scope->status = TENON_OK;
        scope->count = 0;
        scope->capacity = FIRST_CAPACITY;
        scope->tensors = scope->first_tensors;
    }
    return scope;
}

tenon_status tenon_scope_status(const tenon_tensor_scope *scope) {
    return scope ? scope->status : TENON_NO_MEMORY;
}

static void free_list(tenon_tensor_scope *scope) {
    if (scope->tensors != scope->first_tensors) {
        free(scope->tensors);
    }
}

static tenon_status grow(tenon_tensor_scope *scope) {
    size_t bytes = scope->count * sizeof(tenon_tensor *);
    tenon_tensor **tensors = malloc(2 * bytes);
    if (!tensors) {
        return fail_no_memory("a scope");
    }
    memcpy(tensors, scope->tensors, bytes);
    free_list(scope);
    scope->tensors = tensors;
    scope->capacity *= 2;
    return TENON_OK;
}

tenon_tensor *tenon_scope_take(tenon_tensor_scope *scope, tenon_status status,
                               tenon_tensor *tensor) {
    if (tenon_scope_status(scope) == TENON_OK) {
        if (status == TENON_OK && tensor && scope->count == scope->capacity) {
            status = grow(scope);
        }
        if (status == TENON_OK) {
            return tensor ? scope->tensors[scope->count++] = tensor : NULL;
        }
        scope->status = status;
        stpcpy(scope->message, tenon_last_error());
    }
    tenon_release(tensor);
    return NULL;
}

tenon_tensor *tenon_scope_call(tenon_tensor_scope *scope, const tenon_op *op,
                               const tenon_tensor *const *inputs, int32_t input_count,
                               const tenon_attrs *attrs) {
    tenon_tensor *result = NULL;
    TENON_DO(scope, tenon_call(op, inputs, input_count, attrs, &result, 1));
    return tenon_scope_take(scope, TENON_OK, result);
}

tenon_status tenon_scope_end(tenon_tensor_scope *scope, tenon_tensor *result, tenon_tensor **out) {
    if (out) {
        *out = tenon_scope_status(scope) == TENON_OK ? tenon_retain(result) : NULL;
    }
    if (!scope) {
        return fail_no_memory("a scope");
    }
    while (scope->count) { /* the latest first, as an arena would want them */
        tenon_release(scope->tensors[--scope->count]);
    }
    tenon_status status = scope->status;
    if (status != TENON_OK) {
        tenon_fail(status, scope->message);
    }
    free_list(scope);
    free(scope);
    return status;
}
