/* Asks a device's backends in turn: the thread's, the global one, the environment's, and the rest
 * by priority. */
#ifndef CORE_DISPATCH_H
#define CORE_DISPATCH_H

#include "registry/backend.h"
#include "slots/slots.h"

/* A walk along the backends of one device type. */
struct chain {
    const tenon_backend *slots[2];
    const struct defaults *defaults;
    int32_t position; /* 0 and 1 are the slots */
    int32_t end;
};

/* `strict` leaves out the backends that nobody chose. */
struct chain chain_start(struct context context, DLDeviceType type, bool strict);
tenon_backend *chain_next(struct chain *chain);

/* Runs the call on the first backend of the chain that takes it. */
tenon_status dispatch_along(struct chain chain, const tenon_op *op, DLDataType dtype,
                            const tenon_kernel_args *args);

/* Runs one backend's kernel. TENON_UNSUPPORTED, with no message left, if it passes the call on. */
tenon_status dispatch_to(const struct chain *chain, tenon_backend *backend, tenon_kernel kernel,
                         const tenon_op *op, DLDataType dtype, const tenon_kernel_args *args,
                         struct text *reasons);

/* Goes on after the first backend's ready kernel has failed or declined. */
COLD tenon_status dispatch_after(struct context context, const tenon_backend *first,
                                 tenon_status status, uint32_t mark, const tenon_op *op,
                                 DLDataType dtype, const tenon_kernel_args *args);

/* The backend that is asked first, or NULL. */
static inline const tenon_backend *first_backend(struct context context, DLDeviceType type) {
    const tenon_backend *backend = slot_backend(context.thread, type);
    return backend ? backend : context.config->types[type].first;
}

tenon_status dispatch_in_turn(struct context context, const tenon_op *op, DLDataType dtype,
                              const tenon_kernel_args *args);

/* For a built-in op on `device`, the type of the output's. `type` is that of `*dtype`. */
ALWAYS_INLINE tenon_status dispatch(struct context context, DLDeviceType device, enum op_id id,
                                    enum type type, const DLDataType *dtype,
                                    const tenon_kernel_args *args) {
    const tenon_backend *backend = first_backend(context, device);
    tenon_kernel kernel = LIKELY(backend) ? backend->ready[id][type] : NULL;
    if (UNLIKELY(!kernel)) {
        return dispatch_in_turn(context, &builtin_ops[id], *dtype, args);
    }
    uint32_t mark = context.thread->failures;
    tenon_status status = kernel(backend->def.ctx, args);
    return LIKELY(status == TENON_OK)
               ? status
               : dispatch_after(context, backend, status, mark, &builtin_ops[id], *dtype, args);
}

#endif
