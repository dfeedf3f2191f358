#include "call/dispatch.h"

#include "registry/device.h"
#include "registry/discovery.h"
#include "base/log.h"

enum { SLOTS = 2 };

struct chain chain_start(struct context context, DLDeviceType type, bool strict) {
    const struct defaults *defaults = &context.config->types[type];
    return (struct chain){{context.thread->slots.backends[type], global_slots.backends[type]},
                          defaults,
                          0,
                          SLOTS + (strict ? defaults->chosen_count : defaults->backend_count)};
}

tenon_backend *chain_next(struct chain *chain) {
    while (chain->position < chain->end) {
        int32_t at = chain->position++;
        const tenon_backend *backend =
            at < SLOTS ? chain->slots[at] : chain->defaults->backends[at - SLOTS];
        if (backend && !(at > 0 && backend == chain->slots[0]) &&
            !(at > 1 && backend == chain->slots[1])) {
            return (tenon_backend *)backend;
        }
    }
    return NULL;
}

static const char *name_of(const tenon_backend *backend) {
    return *backend->entry.name ? backend->entry.name : "(unlisted)";
}

COLD static void trace(const tenon_backend *backend, DLDataType dtype,
                       const tenon_kernel_args *args, const char *event, const char *reason) {
    const DLTensor *output = args->outputs[0];
    log_line(TENON_LOG_TRACE, "%s %s %s on %s: %s %s%s%s", args->op, dtype_text(dtype).text,
             shape_text(output->ndim, output->shape).text, device_text(output->device).text, event,
             name_of(backend), *reason ? ": " : "", reason);
}

/* Notes why a backend passed the call on, and takes its message back. */
static tenon_status pass_on(const tenon_backend *backend, DLDataType dtype,
                            const tenon_kernel_args *args, uint32_t mark, struct text *reasons) {
    const char *reason = error_mark() != mark ? tenon_last_error() : "";
    if (logs(TENON_LOG_TRACE)) {
        trace(backend, dtype, args, "declined by", reason);
    }
    if (reasons) {
        text_add(reasons, "; %s declined%s%s", name_of(backend), *reason ? ": " : "", reason);
    }
    error_take_back(mark);
    return TENON_UNSUPPORTED;
}

static tenon_status kernel_failed(const tenon_backend *backend, const char *op, tenon_status status,
                                  uint32_t mark) {
    if (error_mark() == mark) {
        record_error("%s: the backend %s failed with status %d, and gave no reason", op,
                     name_of(backend), status);
    }
    log_message(TENON_LOG_ERROR, tenon_last_error());
    return status;
}

/* A backend that nobody chose and that cannot start is passed over, now and from then on. */
static tenon_status start_or_pass(const struct chain *chain, tenon_backend *backend,
                                  struct text *reasons) {
    bool chosen = chain->position <= SLOTS + chain->defaults->chosen_count;
    if (chosen || !backend->passed_over) {
        struct saved_error saved;
        error_save(&saved);
        tenon_status status = backend_start(backend);
        if (status == TENON_OK || status == TENON_NO_MEMORY || chosen) {
            return status == TENON_UNSUPPORTED ? TENON_DEVICE : status;
        }
        backend->passed_over = true;
        log_message(TENON_LOG_WARN, tenon_last_error());
        error_restore(&saved);
    }
    if (reasons) {
        text_add(reasons, "; %s cannot start (ask for it by name to see why)", name_of(backend));
    }
    return TENON_UNSUPPORTED;
}

tenon_status dispatch_to(const struct chain *chain, tenon_backend *backend, tenon_kernel kernel,
                         const tenon_op *op, DLDataType dtype, const tenon_kernel_args *args,
                         struct text *reasons) {
    TRY(backend->started ? TENON_OK : start_or_pass(chain, backend, reasons));
    bool tracing = logs(TENON_LOG_TRACE);
    enum type type = type_of(dtype);
    if (!tracing && op->id != OP_PLUGIN && type != TYPE_OTHER && !backend->ready[op->id][type]) {
        backend->ready[op->id][type] = kernel;
    }
    uint32_t mark = error_mark();
    tenon_status status = kernel(backend->def.ctx, args);
    if (status == TENON_UNSUPPORTED) {
        return pass_on(backend, dtype, args, mark, reasons);
    }
    if (tracing) {
        trace(backend, dtype, args, status == TENON_OK ? "ran on" : "failed on", "");
    }
    return status == TENON_OK ? status : kernel_failed(backend, args->op, status, mark);
}

COLD static tenon_status fail_no_taker(const struct chain *chain, DLDataType dtype,
                                       const tenon_kernel_args *args, struct text *reasons) {
    if (chain->end < SLOTS + chain->defaults->backend_count) {
        text_add(reasons, "; TENON_STRICT lets only chosen backends run: add %s to TENON_BACKEND",
                 name_of(chain->defaults->backends[chain->end - SLOTS]));
    }
    describe_left_out(reasons, args->outputs[0]->device.device_type);
    if (!chain->defaults->backend_count || registry_first(SKIPPED)) {
        describe_search(reasons);
    }
    return FAIL(TENON_UNSUPPORTED, "%s: no backend runs it for the dtype %s on %s%s", args->op,
                dtype_text(dtype).text, device_text(args->outputs[0]->device).text, reasons->data);
}

static tenon_status walk(struct chain *chain, const tenon_op *op, DLDataType dtype,
                         const tenon_kernel_args *args, struct text *reasons) {
    struct chain from_start = *chain;
    for (tenon_backend *backend; (backend = chain_next(chain));) {
        tenon_kernel kernel = backend_lookup(backend, op, dtype);
        if (kernel) {
            tenon_status status = dispatch_to(chain, backend, kernel, op, dtype, args, reasons);
            if (status != TENON_UNSUPPORTED) {
                return status;
            }
        } else if (logs(TENON_LOG_TRACE)) {
            trace(backend, dtype, args, "declined by", "it has no such kernel");
        }
    }
    for (tenon_backend *backend; (backend = chain_next(&from_start));) {
        if (!backend_lookup(backend, op, dtype)) {
            text_add(reasons, "; %s has no such kernel", name_of(backend));
        }
    }
    return fail_no_taker(chain, dtype, args, reasons);
}

tenon_status dispatch_along(struct chain chain, const tenon_op *op, DLDataType dtype,
                            const tenon_kernel_args *args) {
    struct text reasons;
    text_start(&reasons);
    return walk(&chain, op, dtype, args, &reasons);
}

static struct chain chain_for(struct context context, const tenon_kernel_args *args) {
    return chain_start(context, args->outputs[0]->device.device_type, context.config->strict);
}

tenon_status dispatch_in_turn(struct context context, const tenon_op *op, DLDataType dtype,
                              const tenon_kernel_args *args) {
    return dispatch_along(chain_for(context, args), op, dtype, args);
}

tenon_status dispatch_after(struct context context, const tenon_backend *first, tenon_status status,
                            uint32_t mark, const tenon_op *op, DLDataType dtype,
                            const tenon_kernel_args *args) {
    if (status != TENON_UNSUPPORTED) {
        return kernel_failed(first, args->op, status, mark);
    }
    struct text reasons;
    text_start(&reasons);
    pass_on(first, dtype, args, mark, &reasons);
    struct chain chain = chain_for(context, args);
    struct chain rest = chain;
    /* Unless another thread has changed the global slot meanwhile, `first` heads the chain. */
    return walk(chain_next(&rest) == first ? &rest : &chain, op, dtype, args, &reasons);
}
