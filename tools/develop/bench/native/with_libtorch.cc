#include "operands.h"

#include <ATen/DLConvertor.h>
#include <ATen/ops/add.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/InferenceMode.h>

#include "producer.h"

static at::Tensor matrix(const struct operands *operands, void *data) {
    return at::from_blob(data, {operands->rows, operands->columns}, at::kFloat);
}

LOOP(add) {
    c10::InferenceMode inference;
    at::Tensor a = matrix(operands, operands->a);
    at::Tensor b = matrix(operands, operands->b);
    at::Tensor out = matrix(operands, operands->out);
    for (int64_t i = 0; i < count; i++) {
        at::add_out(out, a, b);
    }
    return 0;
}

LOOP(add_new) {
    c10::InferenceMode inference;
    at::Tensor a = matrix(operands, operands->a);
    at::Tensor b = matrix(operands, operands->b);
    for (int64_t i = 0; i < count; i++) {
        at::Tensor sum = at::add(a, b);
        if (i == 0) {
            matrix(operands, operands->out).copy_(sum);
        }
    }
    return 0;
}

LOOP(empty) {
    (void)operands;
    c10::InferenceMode inference;
    for (int64_t i = 0; i < count; i++) {
        at::empty({3, 4, 5}, at::kFloat);
    }
    return 0;
}

LOOP(exchange) {
    (void)operands;
    c10::InferenceMode inference;
    struct producer producer;
    start_producer(&producer);
    for (int64_t i = 0; i < count; i++) {
        DLManagedTensorVersioned *exported =
            at::toDLPackVersioned(at::fromDLPackVersioned(&producer.managed));
        exported->deleter(exported);
    }
    return producer.deletions != count;
}
