#include "call/chain.h"

struct taker chain_find_taker(struct context context, DLDeviceType device,
                              const tenon_backend *global, const tenon_op *op, enum type type) {
    struct chain chain = chain_start(context, device, NULL, false);
    chain.slots[GLOBAL_SLOT] = global;
    for (const tenon_backend *backend; (backend = chain_next(&chain));) {
        const struct kernel_line *line = backend_line(backend, op);
        if (!line || !type_in(type, line->lacks)) {
            return (struct taker){backend, line ? line->ready[type] : NULL};
        }
    }
    return (struct taker){NULL, NULL};
}
