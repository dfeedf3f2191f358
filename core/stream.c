#include "stream.h"

#include "pending.h"

/* On a device without streams, the host included, every event has been reached. */
struct tenon_event {
    struct queue queue;
    void *handle;
};

tenon_status queue_drain(struct queue queue) {
    if (!has_streams(queue.driver)) {
        return TENON_OK;
    }
    uint32_t mark = error_mark();
    tenon_status status = DRIVE(queue.driver, mark, stream_synchronize, queue.id, queue.stream);
    if (status != TENON_OK) {
        struct saved_error saved;
        error_save(&saved);
        queue.driver->def.synchronize(queue.driver->def.ctx, queue.id);
        error_restore(&saved);
    }
    return status;
}

tenon_status queue_order(struct queue earlier, struct queue later) {
    const struct driver *driver = earlier.driver;
    if (!has_streams(driver)) {
        return TENON_OK;
    }
    uint32_t mark = error_mark();
    void *event;
    TRY(DRIVE(driver, mark, event_record, earlier.id, earlier.stream, &event));
    tenon_status status = DRIVE(driver, mark, stream_wait, later.id, later.stream, event);
    driver->def.event_free(driver->def.ctx, earlier.id, event);
    return status;
}

static tenon_status open_queue(DLDevice device, void *stream, struct queue *out) {
    device = device.device_type == kDLCPU ? device : home_device(device);
    *out = (struct queue){NULL, device.device_id, stream};
    return device_need_driver(device, &out->driver);
}

tenon_status tenon_synchronize(DLDevice device) {
    device = device.device_type == kDLCPU ? device : home_device(device);
    struct queue queue = {NULL, device.device_id, NULL};
    TRY(device_open(device, &queue.driver));
    if (!queue.driver) { /* the ops of such a device have ended when they return */
        return device_check_exists(device);
    }
    struct epochs *epochs = queue.id < TRACKED_DEVICES ? &queue.driver->epochs[queue.id] : NULL;
    uint64_t epoch = epochs ? ++epochs->begun : 0;
    uint32_t mark = error_mark();
    tenon_status status = DRIVE(queue.driver, mark, synchronize, queue.id);
    if (epochs && status == TENON_OK) {
        raise_to(&epochs->ended, epoch);
    }
    pending_release_finished();
    return status;
}

tenon_status tenon_stream_create(DLDevice device, void **out) {
    if (!out) {
        return fail_null("tenon_stream_create", "out");
    }
    *out = NULL;
    struct queue queue;
    TRY(open_queue(device, NULL, &queue));
    if (!has_streams(queue.driver)) {
        return FAIL(TENON_UNSUPPORTED, "the device %s has no streams", device_text(device).text);
    }
    uint32_t mark = error_mark();
    TRY(DRIVE(queue.driver, mark, stream_create, queue.id, &queue.stream));
    *out = queue.stream;
    return TENON_OK;
}

tenon_status tenon_stream_destroy(DLDevice device, void *stream) {
    struct queue queue;
    TRY(open_queue(device, stream, &queue));
    if (!stream || !has_streams(queue.driver)) {
        return TENON_OK;
    }
    if (tenon_get_stream(device) == stream) {
        tenon_set_stream(device, NULL, NULL);
    }
    tenon_status drained = queue_drain(queue);
    pending_release_finished();
    uint32_t mark = error_mark();
    TRY(DRIVE(queue.driver, mark, stream_destroy, queue.id, stream));
    return drained;
}

tenon_status tenon_event_record(DLDevice device, void *stream, tenon_event **out) {
    if (!out) {
        return fail_null("tenon_event_record", "out");
    }
    *out = NULL;
    struct queue queue;
    TRY(open_queue(device, stream, &queue));
    tenon_event *event = malloc(sizeof *event);
    if (!event) {
        return fail_no_memory("an event");
    }
    *event = (tenon_event){queue, NULL};
    uint32_t mark = error_mark();
    tenon_status status = has_streams(queue.driver) ? DRIVE(queue.driver, mark, event_record,
                                                            queue.id, stream, &event->handle)
                                                    : TENON_OK;
    if (status != TENON_OK) {
        free(event);
        return status;
    }
    *out = event;
    return TENON_OK;
}

tenon_status tenon_event_query(const tenon_event *event, int32_t *done) {
    if (!event || !done) {
        return fail_null("tenon_event_query", "an argument");
    }
    const struct driver *driver = event->queue.driver;
    uint32_t mark = error_mark();
    *done = !has_streams(driver);
    return *done ? TENON_OK
                 : DRIVE(driver, mark, event_query, event->queue.id, event->handle, done);
}

tenon_status tenon_event_wait(const tenon_event *event) {
    if (!event) {
        return fail_null("tenon_event_wait", "the event");
    }
    const struct driver *driver = event->queue.driver;
    uint32_t mark = error_mark();
    return has_streams(driver) ? DRIVE(driver, mark, event_wait, event->queue.id, event->handle)
                               : TENON_OK;
}

tenon_status tenon_stream_wait(DLDevice device, void *stream, const tenon_event *event) {
    if (!event) {
        return fail_null("tenon_stream_wait", "the event");
    }
    struct queue queue;
    TRY(open_queue(device, stream, &queue));
    if (!has_streams(event->queue.driver)) {
        return TENON_OK;
    }
    if (queue.driver != event->queue.driver) {
        return FAIL(TENON_INVALID,
                    "tenon_stream_wait: %s cannot wait for an event of %s; use tenon_event_wait",
                    device_text(device).text, event->queue.driver->entry.name);
    }
    uint32_t mark = error_mark();
    return DRIVE(queue.driver, mark, stream_wait, queue.id, stream, event->handle);
}

void tenon_event_free(tenon_event *event) {
    if (event && has_streams(event->queue.driver)) {
        const tenon_device_def *def = &event->queue.driver->def;
        def->event_free(def->ctx, event->queue.id, event->handle);
    }
    free(event);
}
