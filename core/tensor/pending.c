/* An op only notes its stream on each operand. The cost comes with the last release, and only if
 * that stream is still busy and is not the one in whose order the memory is freed: an event then
 * marks the end of the work. An allocator's stream is made to wait for the event. A hold goes on
 * a list, which tenon_synchronize() sweeps, and so does one thread in case nobody calls that.
 *
 * No event can mark the earlier work of a stream that is being captured into a graph, and the host
 * may destroy the stream as soon as the capture ends. So what is released meanwhile is set aside,
 * with no further word to that stream, until the whole device has been waited for. */
#include "tensor/pending.h"

#include "base/core_thread.h"
#include "base/lock.h"
#include "registry/callbacks.h"

/* Under the core's lock. */
static tenon_tensor *waiting;
static tenon_tensor *set_aside;
static int32_t sweeps;
static bool has_sweeper;

static bool is_own_stream(const tenon_tensor *root, struct queue queue) {
    const struct storage *storage = root->storage;
    return storage && storage->frees_in_order && storage->stream == queue.stream &&
           same_device(root->dl.device, (DLDevice){queue.driver->entry.device_type, queue.id});
}

static struct use *find_use(const tenon_tensor *root, struct queue queue) {
    struct use *use = root->storage ? root->storage->uses : NULL;
    while (use && (use->queue.stream != queue.stream || use->queue.id != queue.id ||
                   use->queue.driver != queue.driver)) {
        use = use->next;
    }
    return use;
}

tenon_status pending_reserve(const tenon_tensor *tensor, struct queue queue) {
    tenon_tensor *root = root_of(tensor);
    if (!has_streams(queue.driver) || !owns_memory(root) || is_own_stream(root, queue) ||
        find_use(root, queue)) {
        return TENON_OK;
    }
    struct storage *storage = need_storage(root);
    if (!storage) {
        return TENON_NO_MEMORY;
    }
    struct use *use = atomic_exchange(&storage->first_use_taken, true) ? malloc(sizeof *use)
                                                                       : &storage->first_use;
    if (!use) {
        return fail_no_memory("the record of a tensor's streams");
    }
    *use = (struct use){.next = storage->uses, .queue = queue};
    while (!atomic_compare_exchange_weak(&storage->uses, &use->next, use)) {
    }
    return TENON_OK;
}

void pending_stamp(const tenon_tensor *tensor, struct queue queue) {
    struct use *use = find_use(root_of(tensor), queue);
    if (use && queue.id < TRACKED_DEVICES) {
        raise_to(&use->epoch, queue.driver->epochs[queue.id].begun);
    }
}

static bool was_synchronized(const struct use *use) {
    struct queue queue = use->queue;
    return queue.id < TRACKED_DEVICES && use->epoch < queue.driver->epochs[queue.id].ended;
}

static bool is_idle(struct queue queue) {
    const tenon_device_def *def = &queue.driver->def;
    int32_t idle = 0;
    return def->stream_query(def->ctx, queue.id, queue.stream, &idle) == TENON_OK && idle;
}

/* Whether the memory goes back to an allocator of the device that `use` is on. */
static bool is_freed_on_stream(const tenon_tensor *root, const struct use *use) {
    return !has_hold(root) && root->dl.device.device_type == use->queue.driver->entry.device_type;
}

static struct queue own_queue(const tenon_tensor *root, const struct use *use) {
    return (struct queue){use->queue.driver, root->dl.device.device_id, root->storage->stream};
}

static bool is_outstanding(const tenon_tensor *root, const struct use *use) {
    return !is_own_stream(root, use->queue) && !was_synchronized(use);
}

static bool meets_capture(const tenon_tensor *root) {
    for (const struct use *use = root->storage->uses; use; use = use->next) {
        if (use->queue.id < TRACKED_DEVICES && is_outstanding(root, use) &&
            (queue_is_captured(use->queue) ||
             (is_freed_on_stream(root, use) && queue_is_captured(own_queue(root, use))))) {
            return true;
        }
    }
    return false;
}

/* Wherever the driver fails, the fallback is to wait here. */
static void settle(const tenon_tensor *root, struct use *use) {
    struct queue queue = use->queue;
    if (!is_outstanding(root, use) || is_idle(queue)) {
        return;
    }
    bool arranged;
    if (is_freed_on_stream(root, use)) {
        arranged = queue_order(queue, own_queue(root, use)) == TENON_OK;
    } else {
        arranged = queue.driver->def.event_record(queue.driver->def.ctx, queue.id, queue.stream,
                                                  &use->event) == TENON_OK;
        use->awaited = arranged;
    }
    if (!arranged) {
        queue_drain(queue);
    }
}

/* At exit a driver's statics may be gone. What it was working on then goes with the process. */
static bool has_lost_driver(const tenon_tensor *root) {
    const struct use *use = root->storage->uses;
    while (use && !owner_has_ended(&use->queue.driver->entry)) {
        use = use->next;
    }
    return use != NULL;
}

/* Whether all of a root's events have been reached. After an error of the device no more work will
 * run, so that counts as reached too. */
static bool reached(tenon_tensor *root, bool wait) {
    for (struct use *use = root->storage->uses; use; use = use->next) {
        if (!use->awaited) {
            continue;
        }
        const tenon_device_def *def = &use->queue.driver->def;
        int32_t id = use->queue.id;
        int32_t done = 0;
        if (wait || def->event_query(def->ctx, id, use->event, &done) != TENON_OK) {
            if (def->event_wait(def->ctx, id, use->event) != TENON_OK) {
                def->synchronize(def->ctx, id);
            }
        } else if (!done) {
            return false;
        }
        def->event_free(def->ctx, id, use->event);
        use->awaited = false;
    }
    return true;
}

static void destroy(tenon_tensor *root) {
    for (struct use *use = root->storage->uses, *next; use; use = next) {
        next = use->next;
        if (use != &root->storage->first_use) {
            free(use);
        }
    }
    tensor_destroy(root);
}

/* Called with the lock, which it gives up meanwhile. Says whether it destroyed anything. */
static bool sweep(struct thread *thread, void (*prepare)(void)) {
    tenon_tensor *batch = waiting;
    waiting = NULL;
    sweeps++;
    core_unlock();

    if (prepare) {
        prepare();
    }
    bool nested = thread && thread->sweeping;
    if (thread) {
        thread->sweeping = true;
    }
    bool progress = false;
    tenon_tensor **link = &batch;
    while (*link) {
        tenon_tensor *root = *link;
        if (!has_lost_driver(root) && reached(root, false)) {
            *link = root->storage->next_pending;
            destroy(root);
            progress = true;
        } else {
            link = &root->storage->next_pending;
        }
    }
    if (thread) {
        thread->sweeping = nested;
    }

    core_lock();
    *link = waiting;
    waiting = batch;
    sweeps--;
    core_notify();
    return progress;
}

static void prepare_thread(void) {
    for (struct entry *entry = registry_first(DRIVERS); entry; entry = entry->next) {
        const tenon_device_def *def = &((struct driver *)entry)->def;
        if (def->prepare_thread && !owner_has_ended(entry)) {
            def->prepare_thread(def->ctx);
        }
    }
}

/* Called with the lock. False if the thread is to retire. Another's sweep may put roots back. */
static bool await_roots(void) {
    while (!waiting) {
        struct timespec deadline = seconds_from_now(RETIREMENT_SECONDS);
        bool is_due = (core_thread_stoppers && !sweeps) || !core_wait(&deadline);
        if (is_due && !waiting && !sweeps) {
            return false;
        }
    }
    return true;
}

/* It polls, because waiting for one event would hold up the releases behind every other. */
static void *keep_sweeping(void *unused) {
    enum { SHORTEST_PAUSE_NS = 100000, LONGEST_PAUSE_NS = 6400000 };
    core_thread_follow_process();
    long pause = SHORTEST_PAUSE_NS;
    for (;;) {
        nanosleep(&(struct timespec){0, pause}, NULL);
        struct thread *thread = this_thread();
        if (thread) {
            spares_stop(&thread->spares); /* it makes no tensors, and no trim could reach them */
        }
        core_lock();
        if (!await_roots()) {
            has_sweeper = false;
            core_unlock();
            core_thread_end();
            return unused;
        }
        bool progress = sweep(thread, prepare_thread);
        core_unlock();
        pause = progress ? SHORTEST_PAUSE_NS : pause < LONGEST_PAUSE_NS ? 2 * pause : pause;
    }
}

static bool defer(tenon_tensor *root) {
    core_lock();
    bool swept = true;
    while (swept && !has_sweeper) {
        has_sweeper = true;
        core_unlock();
        swept = core_thread_start(keep_sweeping, NULL, "tenon-release", DEFAULT_STACK);
        core_lock();
    }
    if (swept) {
        root->storage->next_pending = waiting;
        waiting = root;
        core_notify();
    } else {
        has_sweeper = false;
    }
    core_unlock();
    return swept;
}

static void put_aside(tenon_tensor *root) {
    core_lock();
    root->storage->next_pending = set_aside;
    set_aside = root;
    core_unlock();
}

/* The allocator's stream may be gone too by the time of the free, which then goes on the default
 * one. So the wait has to cover the work that is on the allocator's stream now. */
static void leave_to_synchronize(tenon_tensor *root) {
    for (struct use *use = root->storage->uses; use; use = use->next) {
        if (is_freed_on_stream(root, use) && use->queue.id == root->dl.device.device_id) {
            pending_stamp(root, use->queue);
            root->storage->stream = NULL;
        }
    }
    put_aside(root);
}

static void destroy_synchronized(void) {
    core_lock();
    tenon_tensor *batch = set_aside;
    set_aside = NULL;
    core_unlock();
    while (batch) {
        tenon_tensor *root = batch;
        batch = root->storage->next_pending;
        const struct use *use = root->storage->uses;
        while (use && was_synchronized(use)) {
            use = use->next;
        }
        if (use) {
            put_aside(root);
        } else {
            destroy(root);
        }
    }
}

void pending_destroy(tenon_tensor *root) {
    if (has_lost_driver(root)) {
        put_aside(root);
        return;
    }
    if (meets_capture(root)) {
        leave_to_synchronize(root);
        return;
    }
    struct saved_error saved;
    error_save(&saved);
    for (struct use *use = root->storage->uses; use; use = use->next) {
        settle(root, use);
    }
    bool finished = reached(root, false) || (!defer(root) && reached(root, true));
    error_restore(&saved);
    if (finished) {
        destroy(root);
    }
}

void pending_release_finished(void) {
    /* Another thread's release callback may be waiting for something that this caller has. */
    enum { PATIENCE_SECONDS = 2 };
    struct timespec deadline = seconds_from_now(PATIENCE_SECONDS);
    struct thread *thread = this_thread();
    struct saved_error saved;
    error_save(&saved);
    core_lock();
    while (sweeps && !(thread && thread->sweeping) && core_wait(&deadline)) {
    }
    if (waiting) {
        sweep(thread, NULL);
    }
    core_unlock();
    destroy_synchronized();
    error_restore(&saved);
}

void pending_after_fork(void) {
    has_sweeper = false;
    sweeps = 0;
}
