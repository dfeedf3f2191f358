/* Moving data between the host and devices; streams and events. */
#ifndef TENON_DEVICE_H
#define TENON_DEVICE_H

#include <tenon/tensor.h>

#ifdef __cplusplus
extern "C" {
#endif

/** How a host buffer becomes a tensor, and so when its hold is released. */
typedef int32_t tenon_host_mode;
enum {
    TENON_COPY_NOW,       /* copied; released before the call returns */
    TENON_COPY_ASYNC,     /* copied; released once the transfer is over */
    TENON_SHARE_READONLY, /* shared until the last reader is done; off the host, as COPY_ASYNC */
    TENON_SHARE_WRITABLE, /* shared, and ops may write to it; only on the host, never replicated */
};

/** One buffer for tenon_from_host_shards(). */
typedef struct {
    const DLTensor *view;
    tenon_hold hold;
    const int32_t *shards; /* which shards receive it; several make replicas */
    int32_t shard_count;
} tenon_host_buffer;

/** Makes a tensor on `device` from host memory of any strides. A copy is row-major. Opaque handles
 * can only be shared. The hold is always consumed. */
TENON_API tenon_status tenon_from_host(const DLTensor *view, tenon_hold hold, tenon_host_mode mode,
                                       DLDevice device, tenon_tensor **out);

/** Makes `out[i]` on `devices[i]` for every shard, or for none. Each shard must be named by exactly
 * one buffer. Every hold is consumed; that of a replicated buffer is released after its last use.
 */
TENON_API tenon_status tenon_from_host_shards(const tenon_host_buffer *buffers,
                                              int32_t buffer_count, tenon_host_mode mode,
                                              const DLDevice *devices, int32_t shard_count,
                                              tenon_tensor **out);

/** Copies a tensor on any device to host memory of the same shape and dtype and any strides. The
 * data is there when the call returns. */
TENON_API tenon_status tenon_to_host(const tenon_tensor *tensor, const DLTensor *dst);

/** Waits for all of Tenon's work on a device, runs the releases that were waiting for it, and
 * reports an error that queued work ran into. */
TENON_API tenon_status tenon_synchronize(DLDevice device);

/** How many devices of a type there are. It starts the driver, and says why if it cannot. */
TENON_API tenon_status tenon_device_count(DLDeviceType type, int32_t *out);

/** Makes a stream for tenon_set_stream(). It is the device's own kind, such as a CUstream. */
TENON_API tenon_status tenon_stream_create(DLDevice device, void **out);

/** Waits for a stream's work and destroys it. Release the tensors that were used on it first. */
TENON_API tenon_status tenon_stream_destroy(DLDevice device, void *stream);

/** Says that the owner of an imported tensor frees memory in the order of `stream`, as PyTorch does
 * on its current stream. Work on that stream then does not delay the release of the hold. */
TENON_API void tenon_set_owner_stream(tenon_tensor *tensor, void *stream);

/** A point in a stream. */
typedef struct tenon_event tenon_event;

/** Marks the work that is on `stream` so far. Free the event with tenon_event_free(). */
TENON_API tenon_status tenon_event_record(DLDevice device, void *stream, tenon_event **out);

/** As tenon_event_record(), for an event that also notes when that work ends, at a small cost. On
 * the host, and on a device without streams, that is now. */
TENON_API tenon_status tenon_event_record_timed(DLDevice device, void *stream, tenon_event **out);

/** Waits for two timed events of one device, and gives the time from `start` to `end`. */
TENON_API tenon_status tenon_event_elapsed(const tenon_event *start, const tenon_event *end,
                                           double *seconds);

/** Sets `done` to 1 if the marked work has ended and to 0 if not, without waiting. */
TENON_API tenon_status tenon_event_query(const tenon_event *event, int32_t *done);

/** Blocks the calling thread until the marked work has ended. */
TENON_API tenon_status tenon_event_wait(const tenon_event *event);

/** Makes later work on `stream` wait for the event, which comes from a device of the same type. The
 * calling thread does not wait. */
TENON_API tenon_status tenon_stream_wait(DLDevice device, void *stream, const tenon_event *event);

/** Frees an event, reached or not. NULL is allowed. */
TENON_API void tenon_event_free(tenon_event *event);

#ifdef __cplusplus
}
#endif
#endif
