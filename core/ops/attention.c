/* Attention, of operands that are (batch, heads, tokens, size). */
#include "support.h"

#include <math.h>

enum { BATCH, HEADS, TOKENS, SIZE, RANK };

static tenon_status check_shapes(const DLTensor *q, const DLTensor *k, const DLTensor *v) {
    const char *problem = NULL;
    if (q->ndim != RANK || k->ndim != RANK || v->ndim != RANK) {
        problem = "each must be (batch, heads, tokens, size)";
    } else if (k->shape[BATCH] != q->shape[BATCH] || v->shape[BATCH] != q->shape[BATCH]) {
        problem = "their batches differ";
    } else if (k->shape[HEADS] != v->shape[HEADS] || k->shape[TOKENS] != v->shape[TOKENS]) {
        problem = "k and v differ in heads or tokens";
    } else if (k->shape[HEADS] ? q->shape[HEADS] % k->shape[HEADS] : q->shape[HEADS]) {
        problem = "the heads of k do not divide those of q";
    } else if (k->shape[SIZE] != q->shape[SIZE]) {
        problem = "q and k differ in their last size";
    }
    return problem ? REFUSE("q, k and v have the shapes %s, %s and %s: %s", SHAPE_OF(q),
                            SHAPE_OF(k), SHAPE_OF(v), problem)
                   : TENON_OK;
}

static double scale_of(const DLTensor *q, const tenon_attrs *attrs) {
    double scale = 1;
    return op_host->attr_float(attrs, "scale", &scale) || !q->shape[SIZE]
               ? scale
               : 1 / sqrt((double)q->shape[SIZE]);
}

#define SCORES_SHAPE(q, k)                                                                         \
    (const int64_t[]) {                                                                            \
        (q)->shape[BATCH], (q)->shape[HEADS], (q)->shape[TOKENS], (k)->shape[TOKENS]               \
    }

tenon_status infer_attention(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                             const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count;
    const DLTensor *q = inputs[0];
    const DLTensor *k = inputs[1];
    const DLTensor *v = inputs[2];
    const DLTensor *mask = inputs[3];
    bool is_bool = mask && is_same_dtype(mask->dtype, (DLDataType){kDLBool, 8, 1});
    if (check_shapes(q, k, v) || check_float("k", k) || check_float("v", v) ||
        check_float("a mask that is not bool", is_bool ? NULL : mask) ||
        check_broadcast("the mask", mask, RANK, SCORES_SHAPE(q, k)) || check_precision(attrs)) {
        return TENON_INVALID;
    }
    double scale = scale_of(q, attrs);
    if (!isfinite(scale)) {
        return REFUSE("the scale is %g, and must be finite", scale);
    }
    make_like(results, q);
    results->shape[SIZE] = v->shape[SIZE];
    return TENON_OK;
}

tenon_status arrange_attention(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *const *inputs = args->inputs;
    const DLTensor *q = inputs[0];
    tenon_layout mask;
    if (inputs[3]) {
        spread(&mask, inputs[3], RANK, SCORES_SHAPE(q, inputs[1]));
    }
    tenon_kernel_args own = *args;
    own.inputs = (const DLTensor *[]){q, inputs[1], inputs[2], inputs[3] ? &mask.dl : NULL};
    return op_host->pass_on(&own,
                            ATTRS({"scale", TENON_ATTR_FLOAT, {.real = scale_of(q, args->attrs)}},
                                  precision_attr(args->attrs)));
}
