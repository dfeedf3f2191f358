/* The test device's backend: copy and fill of any whole bytes; add and mul of int32, int64, float32
 * and float64. Each is one queued job that visits the elements one by one. */
#include "testdev.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_OPERANDS = 3, MAX_SCALAR_BYTES = 64 };

typedef struct {
    char *first;
    int64_t strides[TENON_MAX_RANK];
    char scalar[MAX_SCALAR_BYTES];
} operand;

typedef struct {
    job base;
    DLDataType dtype;
    char sign; /* '+', '*', or '=' for a copy */
    int32_t ndim;
    int64_t shape[TENON_MAX_RANK];
    operand operands[MAX_OPERANDS]; /* the output first */
} kernel_job;

#define DEFINE_COMBINE(name, type)                                                                 \
    static void name(char sign, char *const at[MAX_OPERANDS]) {                                    \
        type a, b; /* NOLINT(bugprone-macro-parentheses): a type */                                \
        memcpy(&a, at[1], sizeof a);                                                               \
        memcpy(&b, at[2], sizeof b);                                                               \
        a = sign == '+' ? a + b : a * b;                                                           \
        memcpy(at[0], &a, sizeof a);                                                               \
    }
DEFINE_COMBINE(combine_int32, uint32_t)
DEFINE_COMBINE(combine_int64, uint64_t)
DEFINE_COMBINE(combine_float32, float)
DEFINE_COMBINE(combine_float64, double)

static int64_t element_size(DLDataType dtype) {
    return (int64_t)dtype.bits * dtype.lanes / 8;
}

static void compute(const kernel_job *work, char *const at[MAX_OPERANDS]) {
    if (work->sign == '=') {
        memmove(at[0], at[1], (size_t)element_size(work->dtype));
    } else if (work->dtype.code == kDLFloat) {
        (work->dtype.bits == 32 ? combine_float32 : combine_float64)(work->sign, at);
    } else {
        (work->dtype.bits == 32 ? combine_int32 : combine_int64)(work->sign, at);
    }
}

static void run_kernel(job *self) {
    const kernel_job *work = (kernel_job *)self;
    int64_t count = 1;
    for (int32_t axis = 0; axis < work->ndim; axis++) {
        count *= work->shape[axis];
    }
    for (int64_t index = 0; index < count; index++) {
        char *at[MAX_OPERANDS];
        for (int i = 0; i < MAX_OPERANDS; i++) {
            int64_t offset = 0, rest = index;
            for (int32_t axis = work->ndim - 1; axis >= 0; axis--) {
                offset += rest % work->shape[axis] * work->operands[i].strides[axis];
                rest /= work->shape[axis];
            }
            at[i] = work->operands[i].first + offset * element_size(work->dtype);
        }
        compute(work, at);
    }
}

/* The arguments are gone when the job runs, so it keeps its own copy, and that of a host scalar. */
static bool keep_operand(operand *kept, const DLTensor *tensor) {
    kept->first = real_address(tensor->device, tensor->data, tensor->byte_offset);
    memcpy(kept->strides, tensor->strides, (size_t)tensor->ndim * sizeof(int64_t));
    if (kept->first && tensor->device.device_type == kDLCPU) {
        kept->first = memcpy(kept->scalar, kept->first, (size_t)element_size(tensor->dtype));
    }
    return kept->first != NULL;
}

static tenon_status launch(void *ctx, const tenon_kernel_args *args) {
    (void)ctx;
    const DLTensor *output = args->outputs[0];
    tenon_status status = enter_call(args->op, output->device.device_id);
    if (status != TENON_OK) {
        return status;
    }
    kernel_job *work = malloc(sizeof *work);
    if (!work) {
        return host->fail(TENON_NO_MEMORY, "testdev: no memory for a launch");
    }
    work->base = (job){NULL, run_kernel, false};
    work->dtype = output->dtype;
    work->sign = (char)(args->input_count == 1 ? '=' : strcmp(args->op, "add") == 0 ? '+' : '*');
    work->ndim = output->ndim;
    memcpy(work->shape, output->shape, (size_t)output->ndim * sizeof(int64_t));
    if (!keep_operand(&work->operands[0], output) ||
        !keep_operand(&work->operands[1], args->inputs[0]) ||
        !keep_operand(&work->operands[2], args->inputs[args->input_count - 1])) {
        free(work);
        return host->fail(TENON_DEVICE, "testdev: an operand is not this device's memory");
    }
    return submit(output->device.device_id, args->stream, &work->base);
}

static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    if (strcmp(op, "copy") == 0 || strcmp(op, "fill") == 0) {
        bool is_whole = dtype.bits * dtype.lanes % 8 == 0 && dtype.code != kDLOpaqueHandle;
        return is_whole && element_size(dtype) <= MAX_SCALAR_BYTES ? launch : NULL;
    }
    bool is_number = (dtype.code == kDLInt || dtype.code == kDLFloat) && dtype.lanes == 1 &&
                     (dtype.bits == 32 || dtype.bits == 64);
    return is_number && (strcmp(op, "add") == 0 || strcmp(op, "mul") == 0) ? launch : NULL;
}

static tenon_status start(void *ctx) {
    (void)ctx;
    return enter_call("start", 0);
}

tenon_status register_kernels(void) {
    const tenon_backend_def backend = {.struct_size = sizeof backend,
                                       .name = "testdev",
                                       .device_type = kDLExtDev,
                                       .priority = TENON_PRIORITY_BUILTIN,
                                       .lookup = lookup,
                                       .start = start};
    return host->register_backend(&backend, NULL);
}
