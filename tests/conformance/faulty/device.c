/* A device in host memory whose copies run only when somebody waits for them, so that what it does
 * never depends on timing. One lock guards it all. */
#include "faulty.h"

#include <pthread.h>

enum { STREAMS = 3, MAX_QUEUED = 64 };

typedef struct {
    struct {
        char *dst;
        const char *src;
        size_t bytes;
    } copies[MAX_QUEUED];
    int count;
    bool is_taken;
} queue;

static queue queues[STREAMS] = {{.is_taken = true}};
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static queue *queue_of(void *stream) {
    return stream != NULL ? stream : &queues[0];
}

static void drain_locked(queue *own) {
    for (int i = 0; i < own->count; i++) {
        int next = planted("out_of_order") && own != queues ? own->count - 1 - i : i;
        memmove(own->copies[next].dst, own->copies[next].src, own->copies[next].bytes);
    }
    own->count = 0;
}

static tenon_status drain(void *ctx, int32_t id, void *stream) {
    (void)ctx, (void)id;
    pthread_mutex_lock(&lock);
    drain_locked(queue_of(stream));
    pthread_mutex_unlock(&lock);
    return TENON_OK;
}

static tenon_status synchronize(void *ctx, int32_t id) {
    for (int i = 0; i < STREAMS; i++) {
        drain(ctx, id, &queues[i]);
    }
    return TENON_OK;
}

static tenon_status copy(void *ctx, tenon_span dst, tenon_span src, size_t bytes, void *stream) {
    (void)ctx;
    queue *own = queue_of(stream);
    pthread_mutex_lock(&lock);
    if (own->count == MAX_QUEUED) {
        drain_locked(own);
    }
    own->copies[own->count].dst = (char *)dst.data + dst.offset;
    own->copies[own->count].src = (char *)src.data + src.offset;
    own->copies[own->count++].bytes = planted("short_copy") && bytes == 257 ? 256 : bytes;
    pthread_mutex_unlock(&lock);
    return TENON_OK;
}

static tenon_status count(void *ctx, int32_t *out) {
    (void)ctx;
    *out = 1;
    return planted("no_driver") ? host->fail(TENON_DEVICE, "libfaulty.so is missing") : TENON_OK;
}

static tenon_status create_stream(void *ctx, int32_t id, void **out) {
    (void)ctx, (void)id;
    for (int i = 0; i < STREAMS; i++) {
        if (!queues[i].is_taken) {
            queues[i].is_taken = true;
            *out = &queues[i];
            return TENON_OK;
        }
    }
    return host->fail(TENON_DEVICE, "too many streams");
}

static tenon_status destroy_stream(void *ctx, int32_t id, void *stream) {
    queue_of(stream)->is_taken = false;
    return drain(ctx, id, stream);
}

static tenon_status query_stream(void *ctx, int32_t id, void *stream, int32_t *idle) {
    (void)ctx, (void)id;
    pthread_mutex_lock(&lock);
    *idle = queue_of(stream)->count == 0;
    pthread_mutex_unlock(&lock);
    return TENON_OK;
}

/* An event is its stream: waiting for more work than it marks is allowed. */
static tenon_status record_event(void *ctx, int32_t id, void *stream, void **out) {
    (void)ctx, (void)id;
    *out = queue_of(stream);
    return TENON_OK;
}

static tenon_status wait_on_stream(void *ctx, int32_t id, void *stream, void *event) {
    (void)stream;
    return planted("ignores_events") ? TENON_OK : drain(ctx, id, event);
}

static tenon_status query_event(void *ctx, int32_t id, void *event, int32_t *done) {
    *done = 1;
    return drain(ctx, id, event);
}

static void free_event(void *ctx, int32_t id, void *event) {
    (void)ctx, (void)id, (void)event;
}

static tenon_status allocate(void *ctx, DLDevice device, size_t bytes, size_t alignment,
                             void *stream, void **out) {
    (void)ctx, (void)device, (void)alignment, (void)stream;
    if (posix_memalign(out, 256, bytes) != 0) {
        return host->fail(TENON_NO_MEMORY, "the device is full");
    }
    memset(*out, 0, bytes);
    return TENON_OK;
}

static void deallocate(void *ctx, DLDevice device, void *data, size_t bytes, size_t alignment,
                       void *stream) {
    (void)bytes, (void)alignment;
    drain(ctx, device.device_id, stream);
    free(data);
}

static tenon_status copy_vector(void *ctx, const tenon_kernel_args *args) {
    const DLTensor *from = args->inputs[0], *to = args->outputs[0];
    if (args->flat_count == 0 || from->device.device_type == kDLCPU) {
        return TENON_UNSUPPORTED;
    }
    return copy(ctx, (tenon_span){to->device, to->data, to->byte_offset},
                (tenon_span){from->device, from->data, from->byte_offset},
                (size_t)args->flat_count * sizeof(float),
                planted("ignores_stream") ? NULL : args->stream);
}

/* The conjugate of a real number is a copy. */
static tenon_kernel lookup(void *ctx, const char *op, DLDataType dtype) {
    (void)ctx;
    return strcmp(op, "conj") == 0 && is_float32(dtype) ? copy_vector : NULL;
}

static tenon_status register_all(void) {
    const tenon_device_def device = {.struct_size = sizeof device,
                                     .name = "faulty",
                                     .device_type = kDLExtDev,
                                     .count = count,
                                     .copy = copy,
                                     .synchronize = synchronize,
                                     .stream_create = create_stream,
                                     .stream_destroy = destroy_stream,
                                     .stream_query = query_stream,
                                     .stream_synchronize = drain,
                                     .stream_wait = wait_on_stream,
                                     .event_record = record_event,
                                     .event_query = query_event,
                                     .event_wait = drain,
                                     .event_free = free_event};
    const tenon_allocator_def memory = {sizeof memory, "faulty",   kDLExtDev, 1,    NULL,
                                        allocate,      deallocate, NULL,      NULL, NULL};
    tenon_status status = host->register_device(&device);
    status = status == TENON_OK ? host->register_allocator(&memory, NULL) : status;
    return status == TENON_OK ? register_kernels(kDLExtDev, lookup) : status;
}
