/* Matrix products. */
#include "support.h"

static int32_t batch_rank(const DLTensor *operand) {
    return operand->ndim > 2 ? operand->ndim - 2 : 0;
}

static tenon_status refuse_shapes(const DLTensor *a, const DLTensor *b, const char *problem) {
    return REFUSE("shapes %s and %s %s", SHAPE_OF(a), SHAPE_OF(b), problem);
}

tenon_status infer_matmul(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                          const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)input_count, (void)attrs;
    const DLTensor *a = inputs[0];
    const DLTensor *b = inputs[1];
    if (a->ndim == 0 || b->ndim == 0) {
        return refuse_shapes(a, b, "include a scalar; use mul");
    }
    bool has_rows = a->ndim > 1;
    bool has_columns = b->ndim > 1;
    if (a->shape[a->ndim - 1] != b->shape[b->ndim - 1 - has_columns]) {
        return refuse_shapes(a, b, "have inner sizes that differ");
    }
    results->dtype = a->dtype;
    add_sizes(results, a->shape, batch_rank(a));
    if (!op_host->broadcast_shape(results, batch_rank(b), b->shape)) {
        return refuse_shapes(a, b, "have batch axes that do not broadcast");
    }
    add_sizes(results, a->shape + batch_rank(a), has_rows);
    add_sizes(results, b->shape + b->ndim - 1, has_columns);
    return TENON_OK;
}

tenon_status delegate_matmul(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                             const tenon_attrs *attrs, const char **op) {
    (void)ctx, (void)input_count;
    DLDataType dtype;
    if (op_host->attr_dtype(attrs, "dtype", &dtype) && !is_same_dtype(dtype, inputs[0]->dtype)) {
        *op = "widening_matmul";
    }
    return TENON_OK;
}

tenon_status infer_widening_matmul(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                                   const tenon_attrs *attrs, tenon_result *results) {
    const DLTensor *a = inputs[0];
    const DLTensor *b = inputs[1];
    bool are_bytes = is_byte(a->dtype) && is_byte(b->dtype);
    bool are_halves =
        is_float(a->dtype) && a->dtype.bits == 16 && is_same_dtype(a->dtype, b->dtype);
    DLDataType wide = are_bytes ? int32 : float32;
    DLTensor asked = {.dtype = wide};
    op_host->attr_dtype(attrs, "dtype", &asked.dtype);
    if (!(are_bytes || are_halves) || !is_same_dtype(asked.dtype, wide)) {
        return REFUSE("%s and %s cannot give %s; int8 and uint8 give int32, and two of float16 or "
                      "of bfloat16 give float32",
                      DTYPE_OF(a), DTYPE_OF(b), DTYPE_OF(&asked));
    }
    tenon_status status = infer_matmul(ctx, inputs, input_count, attrs, results);
    results->dtype = wide;
    return status;
}

/* Gives an operand the whole batch's axes, and both of a matrix's. */
static void spread_matrix(tenon_layout *layout, const DLTensor *from, const int64_t *batch,
                          int32_t batch_ndim, bool has_rows, bool has_columns) {
    int32_t own_ndim = from->ndim - has_rows - has_columns;
    tenon_layout_start(layout, from);
    for (int32_t axis = 0, own = own_ndim - batch_ndim; axis < batch_ndim; axis++, own++) {
        bool steps_along = own >= 0 && from->shape[own] == batch[axis];
        tenon_layout_add(layout, batch[axis], steps_along ? from->strides[own] : 0);
    }
    int32_t last = from->ndim - 1;
    tenon_layout_add(layout, has_rows ? from->shape[own_ndim] : 1,
                     has_rows ? from->strides[own_ndim] : 1);
    tenon_layout_add(layout, has_columns ? from->shape[last] : 1,
                     has_columns ? from->strides[last] : 1);
}

tenon_status arrange_matmul(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *dst = args->outputs[0];
    bool has_rows = args->inputs[0]->ndim > 1;
    bool has_columns = args->inputs[1]->ndim > 1;
    int32_t batch_ndim = dst->ndim - has_rows - has_columns;
    tenon_layout left;
    tenon_layout right;
    tenon_layout product;
    spread_matrix(&left, args->inputs[0], dst->shape, batch_ndim, has_rows, true);
    spread_matrix(&right, args->inputs[1], dst->shape, batch_ndim, true, has_columns);
    spread_matrix(&product, dst, dst->shape, batch_ndim, has_rows, has_columns);
    tenon_kernel_args own = *args;
    own.inputs = (const DLTensor *[]){&left.dl, &right.dl};
    own.outputs = (const DLTensor *[]){&product.dl};
    return op_host->pass_on(&own, NO_ATTRS);
}
