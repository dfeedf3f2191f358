/* The operands on which `tenon bench` times an op: square matrices of seeded values. */
#ifndef TENON_CLI_WORKLOAD_H
#define TENON_CLI_WORKLOAD_H

#include <tenon/status.h>

/* What a plugin's op can have at most. */
enum { WORKLOAD_INPUT_LIMIT = 32, WORKLOAD_OUTPUT_LIMIT = 8 };

typedef struct {
    const tenon_op *op;
    DLDevice device;
    tenon_attrs *attrs;
    tenon_tensor *inputs[WORKLOAD_INPUT_LIMIT];
    tenon_tensor *outputs[WORKLOAD_OUTPUT_LIMIT];
    int32_t input_count;
    int32_t output_count;
} workload;

/* float32, or int32 for the ops on bits. */
DLDataType workload_dtype(const tenon_op *op);

/* Makes the inputs and the attributes, the same ones each time. Free them after a failure too. */
tenon_status workload_make(const tenon_op *op, int64_t side, DLDevice device, workload *out);

void workload_free(workload *work);

#endif
