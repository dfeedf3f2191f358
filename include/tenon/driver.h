/* Drivers: what a plugin registers to add a type of device.
 *
 * The rules for tables in <tenon/backend.h> hold here too. Every callback may run on several
 * threads at once. */
#ifndef TENON_DRIVER_H
#define TENON_DRIVER_H

#include <tenon/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One end of a transfer: `offset` bytes into `data`, which need not be an address off the host. */
typedef struct {
    DLDevice device;
    void *data;
    uint64_t offset;
} tenon_span;

/** A type of device. Its memory comes from an allocator and its ops from a backend, both registered
 * beside it. `id` is a device's number, and a NULL stream is that device's default one. */
typedef struct {
    size_t struct_size;
    const char *name; /* as in TENON_DEVICE=name:1 */
    DLDeviceType device_type;
    void *ctx;
    /* Starts the driver, or says why it cannot. Called before anything else, and possibly again. */
    tenon_status (*count)(void *ctx, int32_t *out);
    /* Optional. Writes one line for `tenon info`. */
    tenon_status (*describe)(void *ctx, int32_t id, char *text, size_t size);
    /* Queues a copy of 1 or more bytes. One end may be kDLCPU; `stream` belongs to the device of
     * `dst`, or of `src` if `dst` is the host. The core keeps both ends alive until it has run. */
    tenon_status (*copy)(void *ctx, tenon_span dst, tenon_span src, size_t bytes, void *stream);
    /* Waits for all streams, and reports a failure of queued work. */
    tenon_status (*synchronize)(void *ctx, int32_t id);

    /* Streams and events: all of these, or none for a device whose calls finish before they return.
     */
    tenon_status (*stream_create)(void *ctx, int32_t id, void **out);
    tenon_status (*stream_destroy)(void *ctx, int32_t id, void *stream);
    tenon_status (*stream_query)(void *ctx, int32_t id, void *stream, int32_t *idle);
    tenon_status (*stream_synchronize)(void *ctx, int32_t id, void *stream);
    /* The event may come from another device of this type. */
    tenon_status (*stream_wait)(void *ctx, int32_t id, void *stream, void *event);
    tenon_status (*event_record)(void *ctx, int32_t id, void *stream, void **out);
    tenon_status (*event_query)(void *ctx, int32_t id, void *event, int32_t *done);
    tenon_status (*event_wait)(void *ctx, int32_t id, void *event);
    void (*event_free)(void *ctx, int32_t id, void *event);

    /* Optional. Whether the host is recording the stream into a graph, so that nothing may be
     * queued on it or asked of it. The core then refuses to wait for it, and memory that is
     * released meanwhile is kept until the next tenon_synchronize(). */
    int32_t (*stream_is_captured)(void *ctx, int32_t id, void *stream);
    /* Optional. Called on a thread of the core's own, each time before that polls events and
     * releases holds. It may come before `count`. */
    void (*prepare_thread)(void *ctx);
    /* Optional. Sets `*id` to the device that managed memory was allocated on, which DLPack does
     * not say. It leaves `*id` alone for an address that it does not know. */
    tenon_status (*locate)(void *ctx, const void *address, int32_t *id);
    /* Optional, both or neither. The first is `event_record` for an event that notes when it is
     * reached. The second gets two such events of one device, both reached. */
    tenon_status (*event_record_timed)(void *ctx, int32_t id, void *stream, void **out);
    tenon_status (*event_elapsed)(void *ctx, int32_t id, void *start, void *end, double *seconds);
} tenon_device_def;

#ifdef __cplusplus
}
#endif
#endif
