/* A host that knows no plugin. It runs the op that it is told on 3s, with every attribute set to 5,
 * and prints the result and the allocator's name. */
#include <stdio.h>
#include <tenon/tenon.h>

int main(int argc, char **argv) {
    const DLDataType float32 = {kDLFloat, 32, 1};
    const tenon_op *op = NULL;
    tenon_attrs *attrs = NULL;
    tenon_tensor *three = NULL, *result = NULL;
    const void *value = NULL;
    int failed = argc != 2 || tenon_find_op(argv[1], &op) || tenon_attrs_new(&attrs) ||
                 tenon_scalar(float32, 3, &three);
    const tenon_op_info *info = tenon_op_describe(op);
    for (int32_t i = 0; !failed && i < info->attr_count; i++) {
        failed = tenon_attrs_set_int(attrs, info->attrs[i].name, 5);
    }
    failed = failed ||
             tenon_call(op, (const tenon_tensor *[]){three, three}, info->min_inputs, attrs,
                        &result, 1) ||
             tenon_data(result, float32, 0, kDLCPU, &value);
    if (failed) {
        fprintf(stderr, "%s\n", tenon_last_error());
    } else {
        printf("%g %s\n", *(const float *)value, tenon_allocator_name(tenon_get_allocator(kDLCPU)));
    }
    tenon_release(result);
    tenon_release(three);
    tenon_attrs_free(attrs);
    return failed;
}
