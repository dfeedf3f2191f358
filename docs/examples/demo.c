/* A host program: it lends Tenon its own memory, runs a fused expression and a reduction on it, and
 * checks the result against libm. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tenon/tenon.h>

enum { ROWS = 2000, COLUMNS = 2000 };

static void check(tenon_status status) {
    if (status != TENON_OK) {
        fprintf(stderr, "demo: %s\n", tenon_last_error());
        exit(1);
    }
}

int main(void) {
    const DLDataType float32 = {kDLFloat, 32, 1};
    float *values = malloc(sizeof(float) * ROWS * COLUMNS);
    if (!values) {
        perror("demo");
        return 1;
    }
    double expected = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        values[i] = (float)(i % 1000) / 250 - 2;
        double value = values[i];
        expected += (value > 0 ? value : exp(value) - 1) / (ROWS * COLUMNS);
    }

    /* No copy is made. From here on Tenon frees `values`, when nothing uses it any more. */
    DLTensor view = {values, {kDLCPU, 0}, 2, float32, (int64_t[]){ROWS, COLUMNS}, NULL, 0};
    tenon_tensor *x;
    check(tenon_wrap(&view, 0, (tenon_hold){free, values}, &x));

    tenon_op *elu;
    tenon_tensor *y;
    tenon_tensor *mean;
    const void *found;
    check(tenon_compile("select(x > 0, x, exp(x) - 1)", (const char *[]){"x"}, 1, &elu));
    check(tenon_call(elu, (const tenon_tensor *[]){x}, 1, NULL, &y, 1));
    check(tenon_mean(y, 0, NULL, 0, &mean));
    check(tenon_data(mean, float32, 0, kDLCPU, &found));

    double error = fabs(*(const float *)found - expected);
    printf("backend %s, allocator %s, threads %d\n", tenon_backend_name(tenon_get_backend(kDLCPU)),
           tenon_allocator_name(tenon_get_allocator(kDLCPU)), tenon_get_threads());
    printf("the mean ELU of %d values is %.6f; libm gives %.6f\n", ROWS * COLUMNS,
           *(const float *)found, expected);

    tenon_release(mean);
    tenon_release(y);
    tenon_release(x);
    tenon_op_free(elu);
    return error < 1e-5 ? 0 : 1;
}
