/* A host's allocator ends with its last user, and its hold runs then. Its entry lasts longer, since
 * two things point to it without being counted: a thread's tally, and a call that has just read the
 * global slot, a config or the table of names. Such a call is served by the heir, which is the
 * default allocator of the time. */
#include "registry/wrapper.h"

#include "base/libraries.h"
#include "base/lock.h"
#include "registry/callbacks.h"

atomic_bool counts_allocators;

/* Under the core's lock. The entries are linked by `previous`. */
static struct entry *ended;
static size_t ended_count;
static size_t next_sweep;

static bool is_reachable(const struct wrapper *wrapper) {
    const struct entry *entry = &wrapper->allocator.entry;
    const struct thread *own = thread_if_any();
    bool reachable = entry->is_default;
    for (const struct thread *thread = all_threads; thread && !reachable; thread = thread->next) {
        reachable = (entry->is_shared && thread != own) ||
                    thread->tally.counters == &wrapper->allocator.counters;
    }
    return reachable;
}

static void sweep(void) {
    for (struct entry **link = &ended; *link;) {
        struct entry *entry = *link;
        if (is_reachable((struct wrapper *)entry)) {
            link = &entry->previous;
        } else {
            *link = entry->previous;
            ended_count--;
            free(entry);
        }
    }
    next_sweep = 2 * ended_count;
}

void wrapper_sweep(void) {
    struct thread *thread = thread_if_any();
    core_lock();
    if (thread) {
        tally_detach(&thread->tally);
    }
    sweep();
    core_unlock();
}

COLD static void end(struct wrapper *wrapper) {
    struct entry *entry = &wrapper->allocator.entry;
    if (wrapper->hold.release) {
        struct saved_error saved;
        error_save(&saved);
        wrapper->hold.release(wrapper->hold.ctx);
        error_restore(&saved);
    }
    core_lock();
    registry_unlink(entry);
    if (ended_count >= next_sweep) {
        sweep(); /* of the earlier ones, since the caller may yet read this one's name */
    }
    entry->previous = ended;
    ended = entry;
    ended_count++;
    core_unlock();
}

const tenon_allocator *allocator_retain(const tenon_allocator *allocator) {
    if (!allocator || !allocator->entry.is_counted) {
        return allocator;
    }
    _Atomic int64_t *users = &((struct wrapper *)allocator)->users;
    int64_t seen = *users;
    while (seen && !atomic_compare_exchange_weak(users, &seen, seen + 1)) {
    }
    return seen ? allocator : NULL;
}

void allocator_release(const tenon_allocator *allocator) {
    struct wrapper *wrapper = (struct wrapper *)allocator;
    if (allocator && allocator->entry.is_counted && --wrapper->users == 0) {
        end(wrapper);
    }
}

void allocators_retain(const tenon_allocator *allocators[DEVICE_TYPES]) {
    for (int32_t type = counts_allocators ? 0 : DEVICE_TYPES; type < DEVICE_TYPES; type++) {
        allocators[type] = allocator_retain(allocators[type]);
    }
}

void allocators_release(const tenon_allocator *allocators[DEVICE_TYPES]) {
    for (int32_t type = counts_allocators ? 0 : DEVICE_TYPES; type < DEVICE_TYPES; type++) {
        const tenon_allocator *allocator = allocators[type];
        allocators[type] = NULL;
        allocator_release(allocator);
    }
}

/* A pool may make a static when it first meets a block of some size. */
static void note_size(struct wrapper *wrapper, bool is_free, size_t bytes) {
    uint64_t bit = UINT64_C(1) << __builtin_clzll(bytes);
    if (!(wrapper->sizes_seen[is_free] & bit)) {
        wrapper->sizes_seen[is_free] |= bit;
        callbacks_guard_statics(&wrapper->allocator.entry);
    }
}

static tenon_status ask_heir(tenon_allocator *heir, DLDevice device, size_t bytes, size_t alignment,
                             void *stream, void **out) {
    if (!heir) {
        return FAIL(TENON_NOT_FOUND, "it has been unregistered");
    }
    TRY(entry_start(&heir->entry, &heir->started, heir->def.start, heir->def.ctx));
    return heir->def.allocate(heir->def.ctx, device, bytes, alignment, stream, out);
}

static tenon_status allocate(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                             void *stream, void **out) {
    struct wrapper *wrapper = ctx;
    if (UNLIKELY(!allocator_retain(ctx))) {
        return ask_heir(wrapper->heir, device, bytes, alignment, stream, out);
    }
    tenon_status status =
        wrapper->own.allocate(wrapper->own.ctx, device, bytes, alignment, stream, out);
    if (!wrapper->allocator.entry.is_counted) {
        note_size(wrapper, false, bytes);
    } else if (UNLIKELY(status != TENON_OK || !*out)) {
        allocator_release(ctx);
    }
    return status;
}

static void deallocate(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream) {
    struct wrapper *wrapper = ctx;
    if (wrapper->allocator.entry.is_counted) {
        /* Each block of its own is a user, so with none left this one is the heir's. */
        bool is_own = wrapper->users != 0;
        const tenon_allocator_def *def = is_own ? &wrapper->own : &wrapper->heir->def;
        def->deallocate(def->ctx, device, data, bytes, alignment, stream);
        allocator_release(is_own ? ctx : NULL);
    } else if (!owner_has_ended(&wrapper->allocator.entry)) {
        wrapper->own.deallocate(wrapper->own.ctx, device, data, bytes, alignment, stream);
        note_size(wrapper, true, bytes);
    }
}

static bool enter(struct wrapper *wrapper) {
    return !owner_has_ended(&wrapper->allocator.entry) && allocator_retain(&wrapper->allocator);
}

static tenon_status start(void *ctx) {
    struct wrapper *wrapper = ctx;
    tenon_status status = TENON_OK;
    if (allocator_retain(ctx)) {
        status = wrapper->own.start(wrapper->own.ctx);
        allocator_release(ctx);
    }
    return status;
}

static uint64_t cached_bytes(void *ctx) {
    struct wrapper *wrapper = ctx;
    uint64_t bytes = 0;
    if (enter(wrapper)) {
        bytes = wrapper->own.cached_bytes(wrapper->own.ctx);
        allocator_release(ctx);
    }
    return bytes;
}

static void trim(void *ctx) {
    struct wrapper *wrapper = ctx;
    if (enter(wrapper)) {
        wrapper->own.trim(wrapper->own.ctx);
        allocator_release(ctx);
    }
}

void wrapper_install(struct wrapper *wrapper, const tenon_allocator_def *def) {
    struct entry *entry = &wrapper->allocator.entry;
    tenon_allocator_def *front = &wrapper->allocator.def;
    wrapper->own = *front = *def;
    if (!entry->owner) {
        entry->is_counted = true;
        wrapper->users = 1;
        counts_allocators = true;
    } else if (!entry->owner->has_statics) {
        return;
    }
    front->ctx = wrapper;
    front->allocate = allocate;
    front->deallocate = deallocate;
    front->start = def->start ? start : NULL;
    front->cached_bytes = def->cached_bytes ? cached_bytes : NULL;
    front->trim = def->trim ? trim : NULL;
}

void wrapper_retire(struct wrapper *wrapper, tenon_hold hold) {
    const struct entry *entry = &wrapper->allocator.entry;
    library_keep((uintptr_t)hold.release);
    wrapper->hold = hold;
    if (entry->is_shared || entry->is_default) {
        wrapper->heir =
            (tenon_allocator *)registry_next_default(ALLOCATORS, entry->device_type, NULL);
    }
    allocator_release(&wrapper->allocator);
}

/* The first allocator in service from `entry` on, retained. Under the core's lock. */
static const tenon_allocator *retain_next(const struct entry *entry) {
    while (entry &&
           !(entry->kind == ALLOCATORS && allocator_retain((const tenon_allocator *)entry))) {
        entry = entry->next;
    }
    return (const tenon_allocator *)entry;
}

void allocators_visit(void (*visit)(void *ctx, const tenon_allocator *allocator), void *ctx) {
    for (int32_t unlisted = 0; unlisted < 2; unlisted++) {
        core_lock();
        const tenon_allocator *allocator =
            retain_next(unlisted ? registry_first_unlisted() : registry_first(ALLOCATORS));
        core_unlock();
        while (allocator) {
            visit(ctx, allocator);
            core_lock();
            const tenon_allocator *next = retain_next(allocator->entry.next);
            core_unlock();
            allocator_release(allocator);
            allocator = next;
        }
    }
}
