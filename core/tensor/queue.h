/* Waiting for streams, and ordering one after another. */
#ifndef CORE_QUEUE_H
#define CORE_QUEUE_H

#include "registry/device.h"

/* One stream of one device. */
struct queue {
    struct driver *driver; /* NULL on the host */
    int32_t id;
    void *stream;
};

/* Whether the host is recording the stream into a graph. */
static inline bool queue_is_captured(struct queue queue) {
    return queue.driver && queue.driver->def.stream_is_captured &&
           queue.driver->def.stream_is_captured(queue.driver->def.ctx, queue.id, queue.stream);
}

/* Whether that is so of this thread's stream on some device of a type. */
bool thread_is_capturing(DLDeviceType type);

/* The stream of a device that has a driver, or of the host. */
tenon_status queue_open(DLDevice device, void *stream, struct queue *out);

/* Waits for the stream. If that fails it waits for the whole device before it reports the failure,
 * so that the caller may free what the stream was using. */
tenon_status queue_drain(struct queue queue);

/* Makes later work on `later` wait for what is on `earlier` now. Both have the same driver. */
tenon_status queue_order(struct queue earlier, struct queue later);

#endif
