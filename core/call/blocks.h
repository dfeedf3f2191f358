/* Memory that a backend asks for during its turn: a kernel's workspace, or repacked constants. */
#ifndef CORE_BLOCKS_H
#define CORE_BLOCKS_H

#include "call/call.h"

struct block {
    struct block *next;
    tenon_tensor *bytes;
};

/* Adds a block to a list, on the device of the call's outputs. */
tenon_status block_add(const tenon_kernel_args *args, struct context context,
                       const tenon_allocator *allocator, size_t bytes, struct block **list,
                       void **out);
/* The host table's `workspace`. */
tenon_status block_add_workspace(const tenon_kernel_args *args, size_t bytes, void **out);

/* Around a kernel that uses the blocks: they outlive the work that it queues. */
tenon_status blocks_reserve(const struct block *blocks, const tenon_kernel_args *args);
void blocks_stamp(const struct block *blocks, const tenon_kernel_args *args);
/* Leaves the error message alone. */
void blocks_free(struct block *blocks);

/* The stream of a kernel's call. */
static inline struct queue queue_of(const tenon_kernel_args *args) {
    DLDevice device = args->outputs[0]->device;
    return (struct queue){driver_for(device.device_type), device.device_id, args->stream};
}

#endif
