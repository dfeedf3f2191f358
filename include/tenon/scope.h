/* Scopes: code that makes many tensors, checks for failure once, and releases them in one call.
 *
 *     tenon_tensor_scope *scope = tenon_scope_begin();
 *     tenon_tensor *hidden = TENON_MAKE(scope, tenon_matmul, x, weight);
 *     hidden = TENON_MAKE(scope, tenon_gelu, TENON_MAKE(scope, tenon_add, hidden, bias));
 *     return tenon_scope_end(scope, hidden, out);
 *
 * A scope has only the references that are given to it, so scopes nest and overlap freely, and
 * other calls are not affected. One thread at a time may use a scope. */
#ifndef TENON_SCOPE_H
#define TENON_SCOPE_H

#include <tenon/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Some references to tensors, and the first failure among the calls that made them. */
typedef struct tenon_tensor_scope tenon_tensor_scope;

/** A new scope. It needs no check: NULL is a scope that has failed with TENON_NO_MEMORY. */
TENON_API tenon_tensor_scope *tenon_scope_begin(void);

/** The scope's first failure, or TENON_OK. */
TENON_API tenon_status tenon_scope_status(const tenon_tensor_scope *scope);

/** Gives a scope the status of a call, and the reference that it made, which may be NULL. Returns
 * the tensor, valid until the scope ends. A scope that has failed releases it, and returns NULL. */
TENON_API tenon_tensor *tenon_scope_take(tenon_tensor_scope *scope, tenon_status status,
                                         tenon_tensor *tensor);

/** As TENON_MAKE(), for tenon_call() of an op with one output, such as a prepared call. */
TENON_API tenon_tensor *tenon_scope_call(tenon_tensor_scope *scope, const tenon_op *op,
                                         const tenon_tensor *const *inputs, int32_t input_count,
                                         const tenon_attrs *attrs);

/** Releases all that a scope has, and frees it. Returns its first failure, with that one's message.
 * If there was none, `*out` is a new reference to `result`. Both may be NULL. */
TENON_API tenon_status tenon_scope_end(tenon_tensor_scope *scope, tenon_tensor *result,
                                       tenon_tensor **out);

/** Calls a function whose last parameter is a new tensor, without that argument, and is the tensor,
 * which the scope has. Once the scope has failed it calls nothing, and is NULL. */
#define TENON_MAKE(scope, function, ...)                                                           \
    TENON_MAKE_IN_(TENON_NUMBERED_(__COUNTER__), scope, function, __VA_ARGS__)

/** Makes a call that has only a status, unless the scope has failed, and gives the scope that. */
#define TENON_DO(scope, call)                                                                      \
    ((void)(tenon_scope_status(scope) == TENON_OK && tenon_scope_take(scope, call, NULL)))

#define TENON_JOINED_(a, b) a##b
#define TENON_NUMBERED_(number) TENON_JOINED_(tenon_made_, number)
#define TENON_MAKE_IN_(made, scope, function, ...)                                                 \
    __extension__({                                                                                \
        tenon_tensor *made = NULL; /* NOLINT(bugprone-macro-parentheses): a name */                \
        TENON_DO(scope, function(__VA_ARGS__, &(made)));                                           \
        tenon_scope_take(scope, TENON_OK, made);                                                   \
    })

#ifdef __cplusplus
}
#endif
#endif
