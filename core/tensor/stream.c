/* Making and destroying streams, and waiting for a whole device. */
#include "registry/callbacks.h"
#include "tensor/pending.h"

static tenon_status check_not_captured(const char *who, DLDevice device, struct queue queue) {
    return !owner_has_ended(&queue.driver->entry) && queue_is_captured(queue)
               ? FAIL(TENON_DEVICE,
                      "%s: a graph is being captured on %s, and waiting would ruin it; end the "
                      "capture first",
                      who, device_text(device).text)
               : TENON_OK;
}

tenon_status tenon_synchronize(DLDevice device) {
    device = device.device_type == kDLCPU ? device : home_device(device);
    struct queue queue = {NULL, device.device_id, tenon_get_stream(device)};
    TRY(device_open(device, &queue.driver));
    if (!queue.driver) { /* the ops of such a device have ended when they return */
        return device_check_exists(device);
    }
    if (owner_has_ended(&queue.driver->entry)) {
        return FAIL(TENON_DEVICE, "tenon_synchronize: exit() has destroyed the driver of %s",
                    device_text(device).text);
    }
    TRY(check_not_captured("tenon_synchronize", device, queue));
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
    TRY(queue_open(device, NULL, &queue));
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
    TRY(queue_open(device, stream, &queue));
    if (!stream || !has_streams(queue.driver)) {
        return TENON_OK;
    }
    TRY(check_not_captured("tenon_stream_destroy", device, queue));
    if (tenon_get_stream(device) == stream) {
        tenon_set_stream(device, NULL, NULL);
    }
    tenon_status drained = queue_drain(queue);
    pending_release_finished();
    uint32_t mark = error_mark();
    TRY(DRIVE(queue.driver, mark, stream_destroy, queue.id, stream));
    return drained;
}
