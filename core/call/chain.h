/* The order in which a device's backends are asked: the route's, the thread's, the global one, the
 * environment's, and the rest by priority. */
#ifndef CORE_CHAIN_H
#define CORE_CHAIN_H

#include "slots/route.h"
#include "slots/slots.h"

enum { ROUTED_SLOT, THREAD_SLOT, GLOBAL_SLOT, CHAIN_SLOTS };

/* A walk along the backends of one device type. */
struct chain {
    const tenon_backend *slots[CHAIN_SLOTS];
    const struct defaults *defaults;
    int32_t position; /* the slots come first */
    int32_t end;
};

/* NULL unless the effective route names a backend for the op. */
static inline const tenon_backend *routed_backend(struct context context, const tenon_op *op,
                                                  DLDataType dtype, DLDeviceType type) {
    return op->is_routed ? route_lookup(effective_route(context), op, dtype, type) : NULL;
}

/* With `asks_all`, also the backends that TENON_STRICT leaves out. `routed` may be NULL. */
ALWAYS_INLINE struct chain chain_start(struct context context, DLDeviceType type,
                                       const tenon_backend *routed, bool asks_all) {
    const struct defaults *defaults = &context.config->types[type];
    bool strict = context.config->strict && !asks_all;
    return (struct chain){
        {routed, context.thread->slots.backends[type], global_slots.backends[type]},
        defaults,
        0,
        CHAIN_SLOTS + (strict ? defaults->chosen_count : defaults->backend_count)};
}

/* NULL at the end. No backend comes twice. */
ALWAYS_INLINE tenon_backend *chain_next(struct chain *chain) {
    while (chain->position < chain->end) {
        int32_t at = chain->position++;
        const tenon_backend *backend =
            at < CHAIN_SLOTS ? chain->slots[at] : chain->defaults->backends[at - CHAIN_SLOTS];
        if (backend && !(at > 0 && backend == chain->slots[0]) &&
            !(at > 1 && backend == chain->slots[1]) && !(at > 2 && backend == chain->slots[2])) {
            return (tenon_backend *)backend;
        }
    }
    return NULL;
}

/* Whether somebody chose the backend that chain_next() gave last. */
static inline bool chain_is_at_chosen(const struct chain *chain) {
    return chain->position <= CHAIN_SLOTS + chain->defaults->chosen_count;
}

struct taker {
    const tenon_backend *backend;
    tenon_kernel kernel;
};

/* The first backend that is not known to lack the op, and its kernel if that is ready, for an op
 * that is not routed. `global` is what the caller has read from that slot. */
struct taker chain_find_taker(struct context context, DLDeviceType device,
                              const tenon_backend *global, const tenon_op *op, enum type type);

#endif
