/* A C++ host with a static that is destroyed just after the latest that the plugin makes: with a
 * "small" or a "large" block, or when it has "prepared" a call. */
#include <cstring>
#include <tenon/tenon.h>

static tenon_tensor *make(int64_t count) {
    tenon_tensor *tensor = nullptr;
    tenon_empty({kDLCPU, 0}, {kDLFloat, 32, 1}, 1, &count, &tensor);
    return tensor;
}

int main(int, char **arguments) {
    bool is_small = strcmp(arguments[1], "small") == 0;
    if (tenon_init() != TENON_OK || (!is_small && !make(10))) {
        return 1;
    }
    static struct Model {
        tenon_tensor *weights;
        tenon_op *layer;
        ~Model() {
            tenon_op_free(layer);
            tenon_release(weights);
        }
    } model;
    if (strcmp(arguments[1], "prepared") != 0) {
        model.weights = make(is_small ? 10 : 10000);
        return !model.weights;
    }
    const tenon_op *neg;
    tenon_tensor *x = make(10);
    return tenon_find_op("neg", &neg) || tenon_prepare(neg, &x, 1, nullptr, &model.layer) ||
           tenon_call(model.layer, nullptr, 0, nullptr, &model.weights, 1);
}
