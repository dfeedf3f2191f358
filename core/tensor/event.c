/* Events: points in a stream, which a host can wait for and time. */
#include "base/float_mode.h"
#include "tensor/queue.h"

#include <time.h>

/* On a device without streams, the host included, every event has been reached. */
struct tenon_event {
    struct queue queue;
    void *handle;
    bool is_timed;
    struct timespec time; /* of the record, if there are no streams */
};

static tenon_status mark_stream(tenon_event *event) {
    struct queue queue = event->queue;
    if (!has_streams(queue.driver)) {
        clock_gettime(CLOCK_MONOTONIC, &event->time);
        return TENON_OK;
    }
    uint32_t mark = error_mark();
    if (!event->is_timed) {
        return DRIVE(queue.driver, mark, event_record, queue.id, queue.stream, &event->handle);
    }
    if (!queue.driver->def.event_record_timed) {
        return FAIL(TENON_UNSUPPORTED, "the driver of the device %s cannot time events",
                    queue.driver->entry.name);
    }
    return DRIVE(queue.driver, mark, event_record_timed, queue.id, queue.stream, &event->handle);
}

static tenon_status record_event(const char *who, DLDevice device, void *stream, bool is_timed,
                                 tenon_event **out) {
    if (!out) {
        return fail_null(who, "out");
    }
    *out = NULL;
    struct queue queue;
    TRY(queue_open(device, stream, &queue));
    tenon_event *event = malloc(sizeof *event);
    if (!event) {
        return fail_no_memory("an event");
    }
    *event = (tenon_event){.queue = queue, .is_timed = is_timed};
    tenon_status status = mark_stream(event);
    if (status != TENON_OK) {
        free(event);
        return status;
    }
    *out = event;
    return TENON_OK;
}

tenon_status tenon_event_record(DLDevice device, void *stream, tenon_event **out) {
    return record_event("tenon_event_record", device, stream, false, out);
}

tenon_status tenon_event_record_timed(DLDevice device, void *stream, tenon_event **out) {
    return record_event("tenon_event_record_timed", device, stream, true, out);
}

tenon_status tenon_event_elapsed(const tenon_event *start, const tenon_event *end,
                                 double *seconds) {
    if (!start || !end || !seconds) {
        return fail_null("tenon_event_elapsed", "an argument");
    }
    *seconds = 0;
    if (!start->is_timed || !end->is_timed) {
        return FAIL(TENON_INVALID,
                    "tenon_event_elapsed: `%s` has no time; make it with tenon_event_record_timed",
                    start->is_timed ? "end" : "start");
    }
    struct queue queue = start->queue;
    if (queue.driver != end->queue.driver || queue.id != end->queue.id) {
        return FAIL(TENON_INVALID, "tenon_event_elapsed: the events are of different devices");
    }
    GUARD_FLOAT_STATE();
    if (!has_streams(queue.driver)) {
        *seconds = (double)(end->time.tv_sec - start->time.tv_sec) +
                   (double)(end->time.tv_nsec - start->time.tv_nsec) / 1e9;
        return TENON_OK;
    }
    TRY(tenon_event_wait(start));
    TRY(tenon_event_wait(end));
    uint32_t mark = error_mark();
    return DRIVE(queue.driver, mark, event_elapsed, queue.id, start->handle, end->handle, seconds);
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
    TRY(queue_open(device, stream, &queue));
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
