/* A program, or a library, with the core and cpu linked in. run() prints what some ops give, from a
 * constructor too, and then how the loading of `plugin` ends. */
#include <stdio.h>
#include <tenon/plugin.h>

static void print_results(void) {
    const DLDataType float32 = {kDLFloat, 32, 1};
    tenon_tensor_scope *scope = tenon_scope_begin();
    TENON_DO(scope, tenon_register_plugin(tenon_cpu_plugin()));
    TENON_DO(scope, tenon_set_option("TENON_THREADS", "3"));
    tenon_tensor *x = TENON_MAKE(scope, tenon_scalar, float32, 2);
    x = TENON_MAKE(scope, tenon_copy,
                   TENON_MAKE(scope, tenon_broadcast_to, x, 2, (int64_t[]){256, 256}));
    tenon_tensor *results[] = {TENON_MAKE(scope, tenon_matmul, x, x),
                               TENON_MAKE(scope, tenon_softmax, x, -1),
                               TENON_MAKE(scope, tenon_pow, x, x), TENON_MAKE(scope, tenon_sin, x)};
    for (size_t i = 0; tenon_scope_status(scope) == TENON_OK && i < 4; i++) {
        printf("%.4g ", *(const float *)tenon_dltensor(results[i])->data);
    }
    TENON_DO(scope, tenon_stop_threads());
    puts(tenon_scope_end(scope, NULL, NULL) ? tenon_last_error() : "ok");
}

__attribute__((constructor)) static void construct(void) {
    print_results();
}

void run(const char *plugin) {
    const tenon_backend *backend;
    print_results();
    if (plugin) {
        puts(tenon_load_plugin(plugin) || tenon_find_backend("mine", &backend) ? tenon_last_error()
                                                                               : "loaded");
    }
}

int main(int count, char **arguments) {
    run(count > 1 ? arguments[1] : NULL);
    return 0;
}
