#include "tensor/queue.h"

bool thread_is_capturing(DLDeviceType type) {
    struct driver *driver = driver_for(type);
    for (int32_t id = 0; driver && id < driver->count; id++) {
        if (queue_is_captured((struct queue){driver, id, tenon_get_stream((DLDevice){type, id})})) {
            return true;
        }
    }
    return false;
}

tenon_status queue_drain(struct queue queue) {
    if (!has_streams(queue.driver)) {
        return TENON_OK;
    }
    uint32_t mark = error_mark();
    tenon_status status = DRIVE(queue.driver, mark, stream_synchronize, queue.id, queue.stream);
    if (status != TENON_OK) {
        struct saved_error saved;
        error_save(&saved);
        const tenon_device_def *def = &queue.driver->def;
        int32_t idle = 0;
        if (def->stream_query(def->ctx, queue.id, queue.stream, &idle) != TENON_OK || !idle) {
            def->synchronize(def->ctx, queue.id);
        }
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

tenon_status queue_open(DLDevice device, void *stream, struct queue *out) {
    device = device.device_type == kDLCPU ? device : home_device(device);
    *out = (struct queue){NULL, device.device_id, stream};
    return device_need_driver(device, &out->driver);
}
