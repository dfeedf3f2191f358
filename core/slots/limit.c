/* The slots of the memory limit. tensor/charge.c enforces it. */
#include "base/lock.h"
#include "slots/slots.h"

tenon_status tenon_parse_memory_limit(const char *text, uint64_t *out) {
    if (!text || !out) {
        return fail_null("tenon_parse_memory_limit", "an argument");
    }
    return parse_memory_limit(text, out);
}

uint64_t tenon_get_memory_limit(void) {
    struct context context;
    return need_context(&context) == TENON_OK ? effective_memory_limit(context) : 0;
}

uint64_t tenon_peek_memory_limit(tenon_scope scope) {
    return scope == TENON_THREAD   ? own_slots()->memory_limit
           : scope == TENON_GLOBAL ? meter.global_limit
                                   : 0;
}

tenon_status tenon_set_memory_limit(tenon_scope scope, uint64_t bytes, uint64_t *previous) {
    if (previous) {
        *previous = 0;
    }
    struct context context;
    TRY(begin_plain_set(scope, &context));
    struct tenon_slots *own = &context.thread->slots;
    uint64_t own_limit = scope == TENON_THREAD ? bytes : 0;
    if (own_limit && !own->budget) {
        own->budget = calloc(1, sizeof *own->budget);
        if (!own->budget) {
            return fail_no_memory("a thread's memory limit");
        }
        budget_hold(own->budget);
    } else if (!own_limit) {
        budget_drop(own->budget);
        own->budget = NULL;
    }
    uint64_t global = meter.global_limit;
    if (scope == TENON_GLOBAL) {
        core_lock();
        global = meter_set_limit(&meter.global_limit, bytes);
        meter_gather();
        core_unlock();
    }
    if (previous) {
        *previous = own->memory_limit ? own->memory_limit
                    : global          ? global
                                      : context.config->memory_limit;
    }
    own->memory_limit = own_limit;
    end_set(scope);
    return TENON_OK;
}
