/* A plugin with one op, which shows Python what a kernel sees.
 *
 * sample.report(x, scale=, label=) gives two int64 scalars: the thread count times `scale`, plus
 * the length of `label`; and whether the kernel runs with the GIL. */
#include <dlfcn.h>
#include <string.h>
#include <tenon/plugin.h>

static const tenon_host *host;

static tenon_status infer(void *ctx, const DLTensor *const *inputs, int32_t input_count,
                          const tenon_attrs *attrs, tenon_result *results) {
    (void)ctx, (void)inputs, (void)input_count, (void)attrs;
    results[0].dtype = results[1].dtype = (DLDataType){kDLInt, 64, 1};
    results[0].ndim = results[1].ndim = 0;
    return TENON_OK;
}

static tenon_status report(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    int64_t scale = 1;
    const char *label = "";
    host->attr_int(args->attrs, "scale", &scale);
    host->attr_text(args->attrs, "label", &label);
    *(int64_t *)args->outputs[0]->data = args->threads * scale + (int64_t)strlen(label);
    int (*has_gil)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "PyGILState_Check");
    *(int64_t *)args->outputs[1]->data = has_gil != NULL && has_gil();
    return TENON_OK;
}

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx, (void)dtype;
    return strcmp(op, "sample.report") == 0 ? report : NULL;
}

static tenon_status init(const tenon_host *services) {
    static const tenon_attr_def attrs[] = {
        {"scale", TENON_ATTR_INT, 0, "multiplies the thread count"},
        {"label", TENON_ATTR_TEXT, 0, "its length is added"},
    };
    static const tenon_op_def op = {.struct_size = sizeof op,
                                    .name = "sample.report",
                                    .help = "Tells what a kernel sees.",
                                    .min_inputs = 1,
                                    .max_inputs = 2,
                                    .output_count = 2,
                                    .attr_count = 2,
                                    .attrs = attrs,
                                    .infer = infer};
    static const tenon_backend_def backend = {.struct_size = sizeof backend,
                                              .name = "sample",
                                              .device_type = kDLCPU,
                                              .priority = 1,
                                              .lookup = lookup};
    host = services;
    tenon_status status = host->register_op(&op, NULL);
    return status == TENON_OK ? host->register_backend(&backend, NULL) : status;
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def plugin = {sizeof plugin, TENON_ABI_MAJOR, "sample", "1", init};
    return &plugin;
}
