/* A plugin with the cpu plugin's linear, built on plain stand-ins for the dot-product instructions.
 * It has every tile, so that a machine can test those for which it lacks the instructions. */
#include "cpu/simd/target.h"

const tenon_host *cpu_host;
cpu_dot_products cpu_dots;

tenon_kernel CPU_ISA_NAME(cpu_linear)(const char *op, DLDataType dtype);
tenon_kernel CPU_ISA_NAME(cpu_widening_matmul)(const char *op, DLDataType dtype);
__typeof__(*(cpu_preparer)NULL) CPU_ISA_NAME(cpu_prepare_linear);

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    tenon_kernel kernel = CPU_ISA_NAME(cpu_linear)(op, dtype);
    return kernel ? kernel : CPU_ISA_NAME(cpu_widening_matmul)(op, dtype);
}

static tenon_status prepare(void *ctx, const tenon_kernel_args *args, uint64_t constants,
                            void **state) {
    (void)ctx;
    return strcmp(args->op, "linear") == 0
               ? CPU_ISA_NAME(cpu_prepare_linear)(args, constants, state)
               : TENON_UNSUPPORTED;
}

static tenon_status init(const tenon_host *host) {
    static const tenon_backend_def backend = {sizeof backend, "standins", kDLCPU, .lookup = lookup,
                                              .prepare = prepare};
    static const tenon_option_def dots = {sizeof dots, "DOTS", TENON_OPTION_BOOL, "1",
                                          .help = "whether to pretend to have the instructions"};
    tenon_option_value value = {0};
    tenon_status status = host->option(&dots, &value);
    cpu_host = host;
    cpu_dots = (cpu_dot_products){value.number, value.number};
    return status == TENON_OK ? host->register_backend(&backend, NULL) : status;
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def plugin = {sizeof plugin, TENON_ABI_MAJOR, "standins", "1", init};
    return &plugin;
}
