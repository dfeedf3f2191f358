#include "one_add.h"

#include <tenon/tenon.h>

int main(int argc, char **argv) {
    (void)argv;
    float values[ELEMENTS] = {21};
    DLTensor view = {values, {kDLCPU, 0}, 1, {kDLFloat, 32, 1}, (int64_t[]){ELEMENTS}, NULL, 0};
    tenon_tensor *x;
    tenon_tensor *sum;
    if (tenon_wrap(&view, 0, (tenon_hold){NULL, NULL}, &x) || tenon_add(x, x, &sum)) {
        return 1;
    }
    return argc > 1 ? report(*(float *)tenon_dltensor(sum)->data) : 0;
}
