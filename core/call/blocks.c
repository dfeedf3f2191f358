#include "call/blocks.h"

#include "tensor/allocate.h"
#include "tensor/pending.h"

tenon_status block_add(const tenon_kernel_args *args, struct context context,
                       const tenon_allocator *allocator, size_t bytes, struct block **list,
                       void **out) {
    if (bytes > PTRDIFF_MAX) {
        return FAIL(TENON_NO_MEMORY, "%s: cannot allocate %zu bytes", args->op, bytes);
    }
    struct block *block = calloc(1, sizeof *block);
    if (!block) {
        return fail_no_memory("a kernel's memory");
    }
    block->next = *list;
    *list = block;
    DLTensor model = {.device = args->outputs[0]->device,
                      .ndim = 1,
                      .dtype = dtype_of_type[TYPE_UINT8],
                      .shape = (int64_t[]){(int64_t)bytes}};
    TRY(tensor_allocate_from(context, allocator, args->op, &model, 0, &block->bytes));
    TRY(pending_reserve(block->bytes, queue_of(args)));
    *out = block->bytes->dl.data;
    return TENON_OK;
}

tenon_status block_add_workspace(const tenon_kernel_args *args, size_t bytes, void **out) {
    if (!out) {
        return fail_null("workspace", "out");
    }
    *out = NULL;
    TRY(check_turn("workspace", args));
    if (!args->turn->backend) {
        return FAIL(TENON_INVALID,
                    "workspace: only a kernel or a backend's `prepare` can ask for it");
    }
    struct context context;
    TRY(need_context(&context));
    DLDeviceType type = args->outputs[0]->device.device_type;
    return block_add(args, context, effective_allocator(context, type), bytes, &args->turn->blocks,
                     out);
}

tenon_status blocks_reserve(const struct block *blocks, const tenon_kernel_args *args) {
    for (; blocks; blocks = blocks->next) {
        TRY(blocks->bytes ? pending_reserve(blocks->bytes, queue_of(args)) : TENON_OK);
    }
    return TENON_OK;
}

void blocks_stamp(const struct block *blocks, const tenon_kernel_args *args) {
    for (; blocks; blocks = blocks->next) {
        if (blocks->bytes) {
            pending_stamp(blocks->bytes, queue_of(args));
        }
    }
}

void blocks_free(struct block *blocks) {
    for (struct block *next; blocks; blocks = next) {
        next = blocks->next;
        release_quietly(blocks->bytes);
        free(blocks);
    }
}
