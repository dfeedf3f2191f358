/* attention, for any strides and float dtypes.
 *
 * The keys go by in blocks. Each query keeps its greatest score so far, and the sums of its weights
 * and of its weighted values; a block with a greater score scales both sums down (weights.h). Many
 * queries take a lane each (strips.h). With few, the lanes run along each query (singles.h). Either
 * way a task serves all query heads of one key head, and reads k and v where they lie if it can.
 *
 * A mask is added to the scores, a bool one as 0 or -infinity, so it hides no NaN. */
#ifndef CPU_ATTENTION_ATTENTION_H
#define CPU_ATTENTION_ATTENTION_H

#include "cpu/strided/patch.h"

#include <stdbool.h>

/* A tensor of (batch, heads, tokens, columns). Strides are in bytes. */
typedef struct {
    char *data; /* NULL for an absent mask */
    int64_t batch_stride, head_stride, token_stride, stride;
    cpu_format format;
} attention_operand;

typedef struct {
    attention_operand q, k, v, mask, out;
    int64_t batches, key_heads;
    int64_t group; /* the query heads of one key head */
    int64_t queries, keys;
    int64_t size, value_size;
    double scale;
    bool causal;
} attention_call;

/* Where a run of tokens starts. */
typedef struct {
    int64_t batch, head, token;
} attention_place;

/* Describes a call that is computed in `working`. */
attention_call attention_call_of(const tenon_kernel_args *args, dtype_id working);

/* How many threads the call repays, if one takes at least `least_work` multiply-adds. */
int32_t attention_threads(const attention_call *call, int32_t threads, double least_work);

/* How many keys, from the first on, a query sees. */
static inline int64_t attention_reach(const attention_call *call, int64_t query) {
    return call->causal ? cpu_greatest(query + 1 + call->keys - call->queries, 0) : call->keys;
}

static inline cpu_patch attention_patch(const attention_operand *operand, attention_place place,
                                        int64_t tokens, int64_t first_column, int64_t columns) {
    int64_t offset = place.batch * operand->batch_stride + place.head * operand->head_stride +
                     place.token * operand->token_stride + first_column * operand->stride;
    return (cpu_patch){operand->data + offset, tokens, operand->token_stride, columns,
                       operand->stride};
}

/* Takes `bytes`, and a patch's margin, from a workspace whose first `*used` are taken. */
static inline int64_t attention_reserve(int64_t *used, int64_t bytes) {
    int64_t offset = *used;
    *used += cpu_whole_cache_lines(bytes + CPU_PATCH_MARGIN);
    return offset;
}

#endif
