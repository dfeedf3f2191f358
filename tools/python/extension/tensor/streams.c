/* Order between Tenon's streams and those of other frameworks. */
#include "streams.h"
#include "tensor.h"

int order_streams(DLDevice device, void *working, void *waiting) {
    if (working == waiting) {
        return 0;
    }
    tenon_event *event = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    tenon_status status = tenon_event_record(device, working, &event);
    if (status == TENON_OK) {
        status = tenon_stream_wait(device, waiting, event);
    }
    tenon_event_free(event);
    PyEval_RestoreThread(thread);
    return check_status(status);
}

int current_stream(const DLPackExchangeAPI *table, DLDevice device, void **out) {
    *out = NULL;
    if (table == NULL) {
        *out = tenon_get_stream(device);
        return 0;
    }
    return table->current_work_stream(device.device_type, device.device_id, out) == 0 ? 0 : -1;
}

tenon_tensor *copy_on_stream(const tenon_tensor *tensor, DLDevice device, void *stream) {
    DLDevice home = home_device(device);
    void *own = tenon_get_stream(home);
    void *previous = NULL;
    if (order_streams(home, own, stream) < 0 ||
        check_status(tenon_set_stream(home, stream, &previous)) < 0) {
        return NULL;
    }
    tenon_tensor *copy = copy_to_device(tensor, device);
    (void)tenon_set_stream(home, previous, NULL); /* the slot exists by now */
    /* A later write to the original must not get into the copy. */
    if (copy != NULL && order_streams(home, stream, own) < 0) {
        tenon_release(copy);
        return NULL;
    }
    return copy;
}
