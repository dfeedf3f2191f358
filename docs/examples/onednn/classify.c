/* A host program: softmax(x @ weights) for one input after another, with the weights prepared.
 * It names no backend. */
#include <stdio.h>
#include <tenon/tenon.h>

enum { FEATURES = 3, CLASSES = 2, SAMPLES = 3 };

static tenon_status wrap_matrix(float *data, int64_t rows, int64_t columns, tenon_tensor **out) {
    int64_t shape[] = {rows, columns};
    const DLTensor view = {data, {kDLCPU, 0}, 2, {kDLFloat, 32, 1}, shape, NULL, 0};
    return tenon_wrap(&view, 0, (tenon_hold){NULL, NULL}, out);
}

static int classify(const tenon_op *layer, float *sample) {
    tenon_tensor *x = NULL, *scores = NULL;
    int failed = wrap_matrix(sample, 1, FEATURES, &x) ||
                 tenon_call(layer, (const tenon_tensor *[]){x}, 1, NULL, &scores, 1) ||
                 tenon_softmax_into(scores, -1, scores);
    if (!failed) {
        const float *chances = tenon_dltensor(scores)->data;
        printf("%.3f %.3f\n", chances[0], chances[1]);
    }
    tenon_release(scores);
    tenon_release(x);
    return failed;
}

int main(void) {
    float values[FEATURES * CLASSES] = {1, 0, 0, 1, 2, -1};
    float samples[SAMPLES][FEATURES] = {{1, 1, 0}, {0, 2, 0}, {0, 0, 1}};
    const tenon_op *matmul = NULL;
    tenon_tensor *weights = NULL;
    tenon_op *layer = NULL;
    int failed = wrap_matrix(values, FEATURES, CLASSES, &weights) ||
                 tenon_find_op("matmul", &matmul) ||
                 /* Input 0 stays open, and input 1 is bound. */
                 tenon_prepare(matmul, (const tenon_tensor *[]){NULL, weights}, 2, NULL, &layer);
    for (int i = 0; !failed && i < SAMPLES; i++) {
        failed = classify(layer, samples[i]);
    }
    if (failed) {
        fprintf(stderr, "%s\n", tenon_last_error());
    }
    tenon_op_free(layer); /* and with it, what any backend has repacked */
    tenon_release(weights);
    return failed;
}
