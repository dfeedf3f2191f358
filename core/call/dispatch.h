/* Asks the backends of the chain in turn, and runs the op's decomposition if none takes the call.
 * The arguments say how far it has got: see struct tenon_turn. */
#ifndef CORE_DISPATCH_H
#define CORE_DISPATCH_H

#include "call/call.h"
#include "call/chain.h"

/* The backends that come after the one whose turn it has been. */
struct chain dispatch_rest(struct context context, const tenon_kernel_args *args);

/* Runs one backend's kernel. TENON_UNSUPPORTED, with no message left, if it declines. `reasons` may
 * be NULL. */
tenon_status dispatch_to(const struct chain *chain, tenon_backend *backend, tenon_kernel kernel,
                         const tenon_kernel_args *args, struct text *reasons);

/* Tells the profiles who runs the call. `name` lasts. */
void dispatch_note_runner(const char *name);

/* The general way, from where the turn stands. */
tenon_status dispatch_in_turn(struct context context, const tenon_kernel_args *args);

/* Goes on after a ready kernel has failed, declined, or asked for workspace. */
COLD tenon_status dispatch_after(struct context context, tenon_status status, uint32_t mark,
                                 const tenon_kernel_args *args);

/* The host table's `pass_on`. */
tenon_status dispatch_pass_on(const tenon_kernel_args *args, const tenon_attr *attrs,
                              int32_t attr_count);

/* The quick way, for a fresh turn of a call that is neither prepared nor in place. `device` is the
 * output's, and `type` that of the turn's dtype. It tells no profile of the call. */
ALWAYS_INLINE tenon_status dispatch_untimed(struct context context, DLDeviceType device,
                                            enum type type, struct tenon_turn *turn,
                                            const tenon_kernel_args *args) {
    if (UNLIKELY(LOAD(turn->op->is_routed))) {
        return dispatch_in_turn(context, args);
    }
    turn->global = global_slots.backends[device];
    struct taker taker = {context.thread->slots.backends[device], NULL};
    taker.backend = taker.backend ? taker.backend : turn->global;
    taker.backend = taker.backend ? taker.backend : context.config->types[device].first;
    const struct kernel_line *line =
        LIKELY(taker.backend) ? backend_line(taker.backend, turn->op) : NULL;
    taker.kernel = LIKELY(line) ? line->ready[type] : NULL;
    if (UNLIKELY(!taker.kernel)) {
        taker = chain_find_taker(context, device, turn->global, turn->op, type);
        if (!taker.kernel) {
            return dispatch_in_turn(context, args);
        }
    }
    turn->backend = taker.backend;
    uint32_t mark = context.thread->failures;
    tenon_status status = taker.kernel(taker.backend->def.ctx, args);
    return LIKELY(status == TENON_OK && !turn->blocks)
               ? status
               : dispatch_after(context, status, mark, args);
}

/* The same for any call. */
ALWAYS_INLINE tenon_status dispatch(struct context context, DLDeviceType device, enum type type,
                                    struct tenon_turn *turn, const tenon_kernel_args *args) {
    return UNLIKELY(context.thread->span) ? dispatch_in_turn(context, args)
                                          : dispatch_untimed(context, device, type, turn, args);
}

#endif
