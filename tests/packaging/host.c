/* A host program that is valid as C and as C++. It prints a sum, then a product. */
#include <stdio.h>
#include <tenon/tenon.h>

enum { COUNT = 3 };
static const DLDataType float32 = {kDLFloat, 32, 1};

static tenon_status wrap(float *values, tenon_tensor **out) {
    int64_t shape[] = {COUNT};
    DLTensor view = {values, {kDLCPU, 0}, 1, float32, shape, NULL, 0};
    tenon_hold borrowed = {NULL, NULL};
    return tenon_wrap(&view, 0, borrowed, out);
}

static int print(const tenon_tensor *tensor) {
    const float *values = (const float *)tenon_dltensor(tensor)->data;
    return printf("%g %g %g\n", values[0], values[1], values[2]) < 0;
}

int main(void) {
    float first[COUNT] = {1, 2, 3};
    float second[COUNT] = {10, 20, 30};
    tenon_tensor *a = NULL;
    tenon_tensor *b = NULL;
    tenon_tensor *sum = NULL;
    tenon_tensor *product = NULL;
    int failed = wrap(first, &a) || wrap(second, &b) || tenon_add(a, b, &sum) || print(sum) ||
                 tenon_mul(a, b, &product) || print(product);
    if (failed) {
        fprintf(stderr, "%s\n", tenon_last_error());
    }
    tenon_release(product);
    tenon_release(sum);
    tenon_release(b);
    tenon_release(a);
    return failed;
}
