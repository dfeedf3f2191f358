/* The operands on which `tenon bench` times an op: arrays of seeded values. */
#ifndef TENON_CLI_WORKLOAD_H
#define TENON_CLI_WORKLOAD_H

#include "common/attributes.h"
#include "common/shapes.h"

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

/* What the flags ask for. */
typedef struct {
    DLDataType dtype; /* all zeros: the op's own choice */
    cli_shapes shapes;
    given_attributes attrs;
} workload_plan;

/* Where the plan has no shapes, an op is timed at a small size and a large one. This adds those of
 * one, and returns an exit status. */
enum { WORKLOAD_SIZES = 2 };
int workload_add_shapes(const tenon_op *op, int size, cli_shapes *shapes);

/* The plan's; else float32, or an integer for an op that is meant for those. */
DLDataType workload_dtype(const tenon_op *op, const workload_plan *plan);

/* Reports flags that do not suit the op, and returns an exit status. */
int workload_check(const tenon_op *op, const workload_plan *plan);

/* Makes the inputs and the attributes, the same ones each time. Free them after a failure too. */
tenon_status workload_make(const tenon_op *op, const workload_plan *plan, DLDevice device,
                           workload *out);

void workload_free(workload *work);

#endif
