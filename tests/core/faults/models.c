/* The ops for models, which allocate most where they run as their decompositions. */
#include "faults.h"

static tenon_tensor *matrix, *vector, *image, *window;

void prepare_model_operands(void) {
    matrix = iota(F32, SHAPE(2, 3));
    vector = VECTOR(F32, 1, 2);
    image = iota(F32, SHAPE(1, 2, 2, 2));
    window = iota(F32, SHAPE(2, 2, 1, 2));
}

static tenon_status quantised_linear(int variant) {
    (void)variant;
    tenon_tensor *q = matrix, *scales = matrix, *y;
    tenon_status status = tenon_quantize(matrix, 4, 2, &q, &scales);
    note_output(status, q, drop_tensor);
    STEP(note_output(status, scales, drop_tensor));
    TENSOR_STEP(y, tenon_linear, matrix, q, vector, scales, NULL,
                &((tenon_linear_options){.group = 2, .activation = "relu6"}));
    EXPECT_EQ(value_at(y, 3), 6);
    TENSOR_STEP(y, tenon_permute, q, 0, NULL);
    TENSOR_STEP(y, tenon_widening_matmul, q, y);
    return TENON_OK;
}

static tenon_status transformer_rows(int variant) {
    (void)variant;
    tenon_tensor *y, *indices = matrix;
    TENSOR_STEP(y, tenon_slice, vector, 0, 0, 1, 1);
    TENSOR_STEP(y, tenon_rope, image, y, y, 0);
    TENSOR_STEP(y, tenon_rms_norm, y, vector, 1e-6);
    tenon_status status = tenon_topk(matrix, 1, -1, &y, &indices);
    note_output(status, y, drop_tensor);
    STEP(note_output(status, indices, drop_tensor));
    EXPECT_VALUES(y, 2, 5);
    return TENON_OK;
}

static tenon_status attention(int variant) {
    (void)variant;
    tenon_tensor *y;
    TENSOR_STEP(y, tenon_attention, image, image, image, vector,
                &((tenon_attention_options){.causal = 1}));
    EXPECT_EQ(value_at(y, 1), 1);
    return TENON_OK;
}

static tenon_status convolutions(int variant) {
    tenon_tensor *y;
    if (variant) {
        TENSOR_STEP(y, tenon_conv_transpose, image, window, NULL, NULL);
    } else {
        TENSOR_STEP(y, tenon_conv, image, window, vector,
                    &((tenon_conv_options){.padding = TENON_INTS(0, 1)}));
    }
    EXPECT_SHAPE(y, 1, 2, 2, 3);
    return TENON_OK;
}

static tenon_status pools(int variant) {
    tenon_tensor *y;
    if (variant) {
        TENSOR_STEP(y, tenon_max_pool, image,
                    &((tenon_max_pool_options){TENON_INTS(2), .padding = TENON_INTS(1)}));
    } else {
        TENSOR_STEP(y, tenon_pad, image, &((tenon_pad_options){TENON_INTS(1, 1), "reflect", 0}));
        TENSOR_STEP(y, tenon_avg_pool, y, &((tenon_avg_pool_options){.kernel = TENON_INTS(2)}));
    }
    return TENON_OK;
}

const scenario model_scenarios[] = {
    {"quantised_linear", quantised_linear, 1},
    {"transformer_rows", transformer_rows, 1},
    {"attention", attention, 1},
    {"convolutions", convolutions, 2},
    {"pools", pools, 2},
};
const int model_scenario_count = COUNT_OF(model_scenarios);
