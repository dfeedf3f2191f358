#include "operands.h"

#include <string.h>
#include <tenon/tenon.h>

#include "producer.h"

static const DLDevice cpu = {kDLCPU, 0};
static const DLDataType float32 = {kDLFloat, 32, 1};

static tenon_tensor *matrix(void *data, int64_t rows, int64_t columns, int64_t *strides) {
    DLTensor view = {data, cpu, 2, float32, (int64_t[]){rows, columns}, strides, 0};
    tenon_tensor *tensor;
    tenon_wrap(&view, 0, (tenon_hold){NULL, NULL}, &tensor);
    return tensor;
}

static int finish(int failed, tenon_tensor *a, tenon_tensor *b, tenon_tensor *out) {
    tenon_release(a);
    tenon_release(b);
    tenon_release(out);
    return failed;
}

LOOP(add) {
    tenon_tensor *a = matrix(operands->a, operands->rows, operands->columns, NULL);
    tenon_tensor *b = matrix(operands->b, operands->rows, operands->columns, NULL);
    tenon_tensor *out = matrix(operands->out, operands->rows, operands->columns, NULL);
    int failed = 0;
    for (int64_t i = 0; i < count; i++) {
        failed |= tenon_add_into(a, b, out);
    }
    return finish(failed, a, b, out);
}

LOOP(add_new) {
    tenon_tensor *a = matrix(operands->a, operands->rows, operands->columns, NULL);
    tenon_tensor *b = matrix(operands->b, operands->rows, operands->columns, NULL);
    int failed = 0;
    for (int64_t i = 0; i < count; i++) {
        tenon_tensor *sum;
        failed |= tenon_add(a, b, &sum);
        if (i == 0 && sum) {
            memcpy(operands->out, tenon_dltensor(sum)->data,
                   (size_t)(operands->rows * operands->columns) * sizeof(float));
        }
        tenon_release(sum);
    }
    return finish(failed, a, b, NULL);
}

static int call_by_name(const struct operands *operands, int64_t count, const char *name) {
    const tenon_op *op;
    if (tenon_find_op(name, &op) != TENON_OK) {
        return 1;
    }
    tenon_tensor *a = matrix(operands->a, operands->rows, operands->columns, NULL);
    tenon_tensor *b = matrix(operands->b, operands->rows, operands->columns, NULL);
    tenon_tensor *out = matrix(operands->out, operands->rows, operands->columns, NULL);
    const tenon_tensor *inputs[] = {a, b};
    int32_t input_count = tenon_op_describe(op)->min_inputs;
    int failed = 0;
    for (int64_t i = 0; i < count; i++) {
        failed |= tenon_call_into(op, inputs, input_count, NULL, &out, 1);
    }
    return finish(failed, a, b, out);
}

LOOP(plugin_op) {
    return call_by_name(operands, count, "example.scale");
}

LOOP(built_in_op) {
    return call_by_name(operands, count, "mul");
}

static int multiply(const struct operands *operands, int64_t count, int64_t *b_strides) {
    tenon_tensor *a = matrix(operands->a, operands->rows, operands->inner, NULL);
    tenon_tensor *b = matrix(operands->b, operands->inner, operands->columns, b_strides);
    tenon_tensor *out = matrix(operands->out, operands->rows, operands->columns, NULL);
    int failed = 0;
    for (int64_t i = 0; i < count; i++) {
        failed |= tenon_matmul_into(a, b, out);
    }
    return finish(failed, a, b, out);
}

LOOP(matmul) {
    return multiply(operands, count, NULL);
}

LOOP(matmul_transposed) {
    return multiply(operands, count, (int64_t[]){1, operands->inner});
}

LOOP(get) {
    (void)operands;
    int failed = tenon_set_allocator(kDLCPU, TENON_THREAD, tenon_get_allocator(kDLCPU), NULL);
    for (int64_t i = 0; i < count; i++) {
        failed |= !tenon_get_allocator(kDLCPU);
    }
    return failed | tenon_set_allocator(kDLCPU, TENON_THREAD, NULL, NULL);
}

LOOP(set) {
    (void)operands;
    const tenon_allocator *allocator = tenon_get_allocator(kDLCPU);
    const tenon_allocator *previous;
    int failed = 0;
    for (int64_t i = 0; i < count; i++) {
        failed |= tenon_set_allocator(kDLCPU, TENON_THREAD, allocator, &previous);
    }
    return failed | tenon_set_allocator(kDLCPU, TENON_THREAD, NULL, NULL);
}

LOOP(empty) {
    (void)operands;
    int failed = 0;
    for (int64_t i = 0; i < count; i++) {
        tenon_tensor *tensor;
        failed |= tenon_empty(cpu, float32, 3, (int64_t[]){3, 4, 5}, &tensor);
        tenon_release(tensor);
    }
    return failed;
}

LOOP(exchange) {
    (void)operands;
    struct producer producer;
    start_producer(&producer);
    for (int64_t i = 0; i < count; i++) {
        tenon_tensor *tensor;
        DLManagedTensorVersioned *exported;
        if (tenon_from_dlpack(&producer.managed, &tensor) || tenon_to_dlpack(tensor, &exported)) {
            return 1;
        }
        tenon_release(tensor);
        exported->deleter(exported);
    }
    return producer.deletions != count;
}
