/* Small numbers for the elementwise ops that have a formula. */
#ifndef COMMON_OP_ID_H
#define COMMON_OP_ID_H

#include "common/dtype.h"
#include "common/op_lists.h"

#include <stdbool.h>
#include <string.h>

typedef enum {
#define X(ID, name, inputs) OP_##ID,
    ELEMENTWISE_OPS(X)
#undef X
        OP_OTHER, /* copy, cast, fill, and whatever is not elementwise */
} op_id;

enum { OP_COUNT = OP_OTHER };

#ifdef __cplusplus
#define CONSTANT_FUNCTION constexpr
#else
#define CONSTANT_FUNCTION static inline
#endif

/* Whether the op takes the dtype, and so whether a backend that has every op owes a formula. */
CONSTANT_FUNCTION bool op_takes(op_id op, dtype_id type) {
#define X(ID, bools, integers, floats, complexes, cost) {bools, integers, floats, complexes},
    const bool groups[OP_COUNT][4] = {OP_TRAITS(X)};
#undef X
    return op != OP_OTHER && type != DTYPE_OTHER &&
           groups[op][(type > DTYPE_BOOL) + (type > DTYPE_U64) + (type > DTYPE_F64)];
}

static inline op_id op_id_of(const char *op) {
#define X(ID, name, inputs) #name,
    static const char names[][24] = {ELEMENTWISE_OPS(X)};
#undef X
    int id = 0;
    while (id < OP_COUNT && (op[0] != names[id][0] || strcmp(op, names[id]) != 0)) {
        id++;
    }
    return (op_id)id;
}

#endif
