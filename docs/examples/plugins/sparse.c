/* A backend that knows something about its users' data: their matrices are nearly all zeros. It
 * multiplies by the other elements alone, and passes on every product where that would not pay. */
#include <math.h>
#include <string.h>
#include <tenon/plugin.h>

enum { SAMPLED_ROWS = 16, ZEROS_FOR_EACH_OTHER = 50, LANES = 8 };

static const tenon_host *host;

static float *row_of(const DLTensor *matrix, int64_t row) {
    return (float *)matrix->data + row * matrix->strides[0];
}

/* A wrong guess costs only time. */
static int looks_sparse(const DLTensor *a) {
    int64_t zeros = 0, others = 0;
    for (int64_t i = 0; i < a->shape[0]; i += a->shape[0] / SAMPLED_ROWS + 1) {
        for (int64_t k = 0; k < a->shape[1]; k++) {
            ++*(row_of(a, i)[k] == 0 ? &zeros : &others);
        }
    }
    return zeros >= others * ZEROS_FOR_EACH_OTHER;
}

/* Zero times infinity is NaN, so a zero can be skipped only beside finite numbers. */
static tenon_status require_finite(void *ctx, int64_t k, int32_t worker) {
    (void)worker;
    const DLTensor *b = ((const tenon_kernel_args *)ctx)->inputs[1];
    const float *row = row_of(b, k);
    int is_finite = 1;
    for (int64_t j = 0; j < b->shape[1]; j++) {
        is_finite &= isfinite(row[j]) != 0;
    }
    return is_finite ? TENON_OK : host->fail(TENON_UNSUPPORTED, "b holds an infinity or a NaN");
}

/* Compilers turn a loop of a fixed length into vectors, also at -O2. */
static void add_scaled(float *restrict sums, float scale, const float *restrict row, int64_t size) {
    for (; size >= LANES; size -= LANES, sums += LANES, row += LANES) {
        for (int j = 0; j < LANES; j++) {
            sums[j] += scale * row[j];
        }
    }
    for (int j = 0; j < size; j++) {
        sums[j] += scale * row[j];
    }
}

static void multiply_row(void *ctx, int64_t i, int32_t worker) {
    (void)worker;
    const tenon_kernel_args *args = ctx;
    const DLTensor *b = args->inputs[1];
    const float *scales = row_of(args->inputs[0], i);
    float *sums = row_of(args->outputs[0], i);
    memset(sums, 0, (size_t)b->shape[1] * sizeof *sums);
    for (int64_t k = 0, inner = b->shape[0]; k < inner; k++) {
        if (scales[k] != 0) {
            add_scaled(sums, scales[k], row_of(b, k), b->shape[1]);
        }
    }
}

static tenon_status matmul(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *a = args->inputs[0], *b = args->inputs[1], *product = args->outputs[0];
    if (a->ndim != 2 || a->strides[1] != 1 || b->strides[1] != 1 || product->strides[1] != 1) {
        return host->fail(TENON_UNSUPPORTED, "the operands are not matrices with compact rows");
    }
    if (!looks_sparse(a)) {
        return host->fail(TENON_UNSUPPORTED, "the left matrix has too few zeros");
    }
    void *job = (void *)args;
    tenon_status status = host->try_parallel_for(args->threads, b->shape[0], require_finite, job);
    if (status == TENON_OK) {
        host->parallel_for(args->threads, a->shape[0], multiply_row, job);
    }
    return status;
}

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    int is_float32 = dtype.code == kDLFloat && dtype.bits == 32 && dtype.lanes == 1;
    return is_float32 && strcmp(op, "matmul") == 0 ? matmul : NULL;
}

static tenon_status init(const tenon_host *services) {
    host = services;
    if (!TENON_HAS(host, try_parallel_for)) {
        return host->fail(TENON_VERSION, "it needs a newer Tenon");
    }
    /* Above the built-in priority, it is asked first wherever it is loaded. */
    const tenon_backend_def sparse = {.struct_size = sizeof sparse,
                                      .name = "sparse",
                                      .device_type = kDLCPU,
                                      .priority = TENON_PRIORITY_BUILTIN + 1,
                                      .lookup = lookup};
    return host->register_backend(&sparse, NULL);
}

const tenon_plugin_def *tenon_plugin(void) {
    static const tenon_plugin_def plugin = {.struct_size = sizeof plugin,
                                            .abi_major = TENON_ABI_MAJOR,
                                            .name = "sparse",
                                            .version = "1.0",
                                            .init = init};
    return &plugin;
}
