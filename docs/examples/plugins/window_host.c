/* A host program that calls the op of window.c. */
#include <stdio.h>
#include <tenon/tenon.h>

int main(void) {
    double values[] = {1, 2, 4, 8, 16};
    int64_t length = 5;
    const DLTensor view = {values, {kDLCPU, 0}, 1, {kDLFloat, 64, 1}, &length, NULL, 0};
    const tenon_op *op = NULL;
    tenon_attrs *attrs = NULL;
    tenon_tensor *x = NULL, *means = NULL;
    int failed = tenon_wrap(&view, 0, (tenon_hold){NULL, NULL}, &x) ||
                 tenon_find_op("window.mean", &op) || tenon_attrs_new(&attrs) ||
                 tenon_attrs_set_int(attrs, "size", 2) ||
                 tenon_call(op, (const tenon_tensor *[]){x}, 1, attrs, &means, 1);
    if (failed) {
        fprintf(stderr, "%s\n", tenon_last_error());
    } else {
        const DLTensor *result = tenon_dltensor(means);
        for (int64_t i = 0; i < result->shape[0]; i++) {
            printf("%g\n", ((const double *)result->data)[i]);
        }
    }
    tenon_release(means);
    tenon_release(x);
    tenon_attrs_free(attrs);
    return failed;
}
