/* The effective value of each slot. Device types here are known to have slots. */
#ifndef CORE_SLOTS_H
#define CORE_SLOTS_H

#include "base/log.h"
#include "slots/report.h"

struct global_slots {
    _Atomic int32_t threads;
    _Atomic tenon_precision precision;
    _Atomic(const tenon_route *) route;
    _Atomic(const tenon_allocator *) allocators[DEVICE_TYPES];
    _Atomic(const tenon_backend *) backends[DEVICE_TYPES];
};

extern HIDDEN struct global_slots global_slots;

/* NULL if there is none. */
static inline const tenon_allocator *effective_allocator(struct context context,
                                                         DLDeviceType type) {
    const tenon_allocator *allocator = context.thread->slots.allocators[type];
    allocator = allocator ? allocator : global_slots.allocators[type];
    return allocator ? allocator : context.config->types[type].allocator;
}

/* The thread's backend or the global one; NULL if both slots are empty. */
static inline const tenon_backend *slot_backend(const struct thread *thread, DLDeviceType type) {
    const tenon_backend *backend = thread->slots.backends[type];
    return backend ? backend : global_slots.backends[type];
}

static inline int32_t effective_threads(struct context context) {
    int32_t threads = context.thread->slots.threads;
    threads = threads ? threads : global_slots.threads;
    return threads ? threads : context.config->threads;
}

static inline tenon_precision effective_precision(struct context context) {
    tenon_precision precision = context.thread->slots.precision;
    precision = precision ? precision : global_slots.precision;
    return precision ? precision : context.config->precision;
}

static inline const tenon_route *effective_route(struct context context) {
    const tenon_route *route = context.thread->slots.route;
    route = route ? route : global_slots.route;
    return route ? route : context.config->route;
}

static inline uint64_t effective_memory_limit(struct context context) {
    uint64_t limit = context.thread->slots.memory_limit;
    limit = limit ? limit : meter.global_limit;
    return limit ? limit : context.config->memory_limit;
}

static inline struct stream_slot *find_stream_slot(const struct thread *thread, DLDevice device) {
    for (int32_t i = 0; i < thread->slots.stream_count; i++) {
        if (same_device(thread->slots.streams[i].device, device)) {
            return &thread->slots.streams[i];
        }
    }
    return NULL;
}

static inline void *effective_stream(const struct thread *thread, DLDevice device) {
    const struct stream_slot *slot = find_stream_slot(thread, device);
    return slot ? slot->stream : NULL;
}

static inline tenon_status check_scope(tenon_scope scope) {
    return scope == TENON_THREAD || scope == TENON_GLOBAL
               ? TENON_OK
               : FAIL(TENON_INVALID, "the scope is %d, not TENON_THREAD or TENON_GLOBAL", scope);
}

/* The calling thread's, which are all empty before its first call. */
const struct tenon_slots *own_slots(void);
/* What can make a Set fail, for a slot that serves all types of device. */
tenon_status begin_plain_set(tenon_scope scope, struct context *context);

/* Empties the global slot if it has this allocator. */
void slots_drop_global_allocator(const tenon_allocator *allocator);
/* For the end of a thread. */
void slots_release_allocators(struct tenon_slots *slots);

/* A global Set may override what the operator chose, so the log tells of it. */
static inline void end_set(tenon_scope scope) {
    if (UNLIKELY(scope == TENON_GLOBAL && logs(TENON_LOG_INFO))) {
        log_choices(context_if_any());
    }
}

/* Says that nothing of this kind serves a device type, and where plugins were looked for. */
COLD void explain_no_default(const char *kind, DLDeviceType type);

#endif
