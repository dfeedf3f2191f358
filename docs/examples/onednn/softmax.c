/* softmax, for the calls on which oneDNN's keeps Tenon's rules. */
#include "onednn.h"

#include <math.h>

/* oneDNN sums a row from end to end, so its error grows with the length. */
enum { LONGEST_ROW = 1024 };

/* Sees a row-major tensor of any rank as one matrix. */
static bool as_matrix(const DLTensor *tensor, tenon_layout *matrix) {
    int64_t count = 1;
    for (int32_t axis = tensor->ndim - 1; axis >= 0; axis--) {
        if (tensor->shape[axis] > 1 && tensor->strides[axis] != count) {
            return false;
        }
        count *= tensor->shape[axis];
    }
    int64_t columns = tensor->shape[tensor->ndim - 1];
    tenon_layout_start(matrix, tensor);
    tenon_layout_add(matrix, count / columns, columns);
    tenon_layout_add(matrix, columns, 1);
    return true;
}

/* A row with NaN or +inf, or with only -inf, has to become NaN. oneDNN may give numbers. */
static bool is_ordinary(const float *row, int64_t length) {
    int has_poison = 0, has_number = 0;
    for (int64_t i = 0; i < length; i++) {
        has_poison |= !(row[i] < INFINITY);
        has_number |= row[i] > -INFINITY;
    }
    return has_number && !has_poison;
}

tenon_status softmax(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    tenon_layout x, result;
    if (!as_matrix(args->inputs[0], &x) || !as_matrix(args->outputs[0], &result)) {
        return host->fail(TENON_UNSUPPORTED, "the operands are not row-major");
    }
    if (x.shape[1] > LONGEST_ROW) {
        return host->fail(TENON_UNSUPPORTED, "the rows are too long for oneDNN to sum accurately");
    }
    for (int64_t row = 0; row < x.shape[0]; row++) {
        if (!is_ordinary((const float *)x.dl.data + row * x.shape[1], x.shape[1])) {
            return host->fail(TENON_UNSUPPORTED, "a row has NaN or +inf, or only -inf");
        }
    }
    tenon_kernel_args matrices = *args;
    matrices.inputs = (const DLTensor *[]){&x.dl};
    matrices.outputs = (const DLTensor *[]){&result.dl};
    return run_by_rows(&matrices, dnnl_softmax);
}
