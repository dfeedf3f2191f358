/* Streams and events. Work runs only when something waits for it, and then only the work that the
 * wait covers, so a missing dependency shows as a wrong result or a fault. */
#include "state.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Beyond this much queued work, a stream runs its oldest, as the driver's queue is finite too. */
enum { QUEUE_LIMIT = 1024 };

typedef struct work {
    struct work *next;
    uint64_t number; /* in the order of all work on all streams */
    const char *name;
    void (*run)(const void *data);
    _Alignas(16) unsigned char data[];
} work;

/* Streams are never freed, so that a stale handle is caught. */
struct CUstream_st {
    CUstream next;
    CUcontext context;
    bool blocking; /* it and the legacy stream wait for each other */
    bool destroyed;
    work *first;
    work *last;
    int length;
    uint64_t asked; /* the point that a query last called not ready */
};

typedef struct {
    CUstream stream;
    uint64_t number;
} point;

struct CUevent_st {
    CUevent next;
    CUcontext context;
    point point;
    bool is_timed;
    struct timespec time; /* when it was reached */
};

CUcontext running_context;
const char *running_name;

static CUstream streams;
static CUevent events;
static uint64_t last_number;
static _Thread_local CUstream own_streams[MOST_GPUS];

static CUstream new_stream(bool blocking) {
    CUstream stream = calloc(1, sizeof *stream);
    if (!stream) {
        abort();
    }
    *stream = (struct CUstream_st){streams, current_context(), .blocking = blocking};
    return streams = stream;
}

static CUstream find_stream(CUstream handle) {
    CUcontext context = current_context();
    if (!handle || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD) {
        CUstream *slot =
            handle == CU_STREAM_PER_THREAD ? &own_streams[context->id] : &context->legacy;
        return *slot ? *slot : (*slot = new_stream(true));
    }
    for (CUstream stream = streams; stream; stream = stream->next) {
        if (stream == handle && !stream->destroyed && stream->context == context) {
            return stream;
        }
    }
    misuse(CUDA_ERROR_INVALID_HANDLE, "%p is no live stream of the current context",
           (void *)handle);
    return NULL;
}

stream_facts facts_of(CUstream handle) {
    CUstream stream = find_stream(handle);
    return (stream_facts){stream, current_context(), stream && stream->blocking};
}

static CUresult use_stream(CUstream *stream) {
    *stream = find_stream(*stream);
    return *stream ? check_stream_against_captures(*stream) : CUDA_ERROR_INVALID_HANDLE;
}

static void run_until(CUstream stream, uint64_t number);

static void run_implied(CUstream stream, uint64_t number) {
    CUstream legacy = stream->context->legacy;
    for (CUstream other = streams; other && stream->blocking; other = other->next) {
        if (other != stream && other->blocking && other->context == stream->context &&
            (other == legacy || stream == legacy)) {
            run_until(other, number);
        }
    }
}

static void run_until(CUstream stream, uint64_t number) {
    while (stream->first && stream->first->number <= number) {
        work *item = stream->first;
        stream->first = item->next;
        stream->length--;
        run_implied(stream, item->number);
        running_context = stream->context;
        running_name = item->name;
        if (stream->context->error == CUDA_SUCCESS) {
            item->run(item->data);
        }
        counts.queued--;
        free(item);
    }
}

CUresult queue_work(CUstream stream, const char *name, void (*run)(const void *data),
                    const void *data, size_t size) {
    CUresult result = use_stream(&stream);
    work *item = result == CUDA_SUCCESS ? malloc(sizeof *item + size) : NULL;
    if (!item) {
        return result == CUDA_SUCCESS ? CUDA_ERROR_OUT_OF_MEMORY : result;
    }
    *item = (work){NULL, ++last_number, name, run};
    memcpy(item->data, data, size);
    *(stream->first ? &stream->last->next : &stream->first) = item;
    stream->last = item;
    counts.queued++;
    if (++stream->length > QUEUE_LIMIT && !is_paused()) {
        run_until(stream, stream->first->number);
    }
    return CUDA_SUCCESS;
}

int standin_queue(void *stream, void (*run)(const void *data), const void *data, uint64_t size) {
    return DRIVER_CALL("a library's launch", NEEDS_CONTEXT,
                       queue_work(stream, "a library's kernel", run, data, size));
}

static bool is_reached(point at) {
    return !at.stream || !at.stream->first || at.stream->first->number > at.number;
}

static CUresult wait_for(point at) {
    if (!is_reached(at)) {
        wait_while_paused();
        run_until(at.stream, at.number);
    }
    return at.stream ? at.stream->context->error : CUDA_SUCCESS;
}

/* Pending work is not ready when first asked about, and ends if the caller keeps asking. */
static CUresult query(point at) {
    if (!is_reached(at) && (is_paused() || at.stream->asked < at.number)) {
        at.stream->asked = at.number > at.stream->asked ? at.number : at.stream->asked;
        return CUDA_ERROR_NOT_READY;
    }
    return wait_for(at);
}

static point end_of(CUstream stream) {
    return (point){stream, stream->first ? stream->last->number : 0};
}

/* The stream with the newest work goes first, which is the order least likely to be intended. */
static CUresult finish_context(CUcontext context) {
    for (uint64_t limit = last_number;;) {
        CUstream newest = NULL;
        for (CUstream stream = streams; stream; stream = stream->next) {
            if (stream->context == context && !is_reached((point){stream, limit}) &&
                (!newest || stream->last->number > newest->last->number)) {
                newest = stream;
            }
        }
        if (!newest) {
            return context->error;
        }
        wait_for((point){newest, limit});
    }
}

CUresult cuCtxSynchronize(void) {
    return DRIVER_CALL("cuCtxSynchronize", NEEDS_CONTEXT, finish_context(current_context()));
}

static CUresult create_stream(CUstream *out, unsigned flags) {
    if (flags > CU_STREAM_NON_BLOCKING) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "flags %u", flags);
    }
    *out = new_stream(flags == CU_STREAM_DEFAULT);
    counts.streams++;
    return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *phStream, unsigned Flags) {
    return DRIVER_CALL("cuStreamCreate", NEEDS_CONTEXT, create_stream(phStream, Flags));
}

static CUresult destroy_stream(CUstream handle) {
    if (!handle || find_stream(handle) != handle) {
        return misuse(CUDA_ERROR_INVALID_HANDLE, "that stream cannot be destroyed");
    }
    handle->destroyed = true;
    counts.streams--;
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream hStream) {
    return DRIVER_CALL("cuStreamDestroy", NEEDS_CONTEXT | RELEASES, destroy_stream(hStream));
}

static CUresult at_end_of(CUstream stream, CUresult (*action)(point at)) {
    CUresult result = use_stream(&stream);
    return result == CUDA_SUCCESS ? action(end_of(stream)) : result;
}

CUresult cuStreamQuery(CUstream hStream) {
    return DRIVER_CALL("cuStreamQuery", NEEDS_CONTEXT, at_end_of(hStream, query));
}

CUresult cuStreamSynchronize(CUstream hStream) {
    return DRIVER_CALL("cuStreamSynchronize", NEEDS_CONTEXT, at_end_of(hStream, wait_for));
}

static CUevent *find_event(CUevent handle) {
    for (CUevent *link = &events; *link; link = &(*link)->next) {
        if (*link == handle) {
            return link;
        }
    }
    misuse(CUDA_ERROR_INVALID_HANDLE, "%p is no live event", (void *)handle);
    return NULL;
}

static CUresult create_event(CUevent *out, unsigned flags) {
    if (flags & ~(unsigned)(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "flags %u", flags);
    }
    CUevent event = calloc(1, sizeof *event);
    if (!event) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    event->next = events;
    event->context = current_context();
    event->is_timed = !(flags & CU_EVENT_DISABLE_TIMING);
    *out = events = event;
    counts.events++;
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *phEvent, unsigned Flags) {
    return DRIVER_CALL("cuEventCreate", NEEDS_CONTEXT, create_event(phEvent, Flags));
}

static CUresult destroy_event(CUevent event) {
    CUevent *link = find_event(event);
    if (!link) {
        return CUDA_ERROR_INVALID_HANDLE;
    }
    *link = event->next;
    free(event);
    counts.events--;
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent hEvent) {
    return DRIVER_CALL("cuEventDestroy", NEEDS_CONTEXT | RELEASES, destroy_event(hEvent));
}

static void reach_point(const void *data) {
    const point *at = data;
    if (at->stream) {
        run_until(at->stream, at->number);
    }
}

/* The event may have been destroyed since. */
static void note_time(const void *data) {
    for (CUevent event = events; event; event = event->next) {
        if (event == *(const CUevent *)data) {
            clock_gettime(CLOCK_MONOTONIC, &event->time);
        }
    }
}

static CUresult record(CUevent event, CUstream stream) {
    if (!find_event(event) || event->context != current_context()) {
        return misuse(CUDA_ERROR_INVALID_HANDLE, "the event is not of the stream's context");
    }
    CUresult result = queue_work(stream, "an event", note_time, &event, sizeof(CUevent));
    if (result == CUDA_SUCCESS) {
        event->point = (point){find_stream(stream), last_number};
    }
    return result;
}

CUresult cuEventRecord(CUevent hEvent, CUstream hStream) {
    return DRIVER_CALL("cuEventRecord", NEEDS_CONTEXT, record(hEvent, hStream));
}

CUresult cuEventQuery(CUevent hEvent) {
    return DRIVER_CALL("cuEventQuery", NEEDS_CONTEXT,
                       find_event(hEvent) ? query(hEvent->point) : CUDA_ERROR_INVALID_HANDLE);
}

CUresult cuEventSynchronize(CUevent hEvent) {
    return DRIVER_CALL("cuEventSynchronize", NEEDS_CONTEXT,
                       find_event(hEvent) ? wait_for(hEvent->point) : CUDA_ERROR_INVALID_HANDLE);
}

static CUresult elapsed(float *milliseconds, CUevent start, CUevent end) {
    if (!find_event(start) || !find_event(end) || !start->is_timed || !end->is_timed ||
        !start->point.stream || !end->point.stream) {
        return misuse(CUDA_ERROR_INVALID_HANDLE, "both events must be timed and recorded");
    }
    if (!is_reached(start->point) || !is_reached(end->point)) {
        return CUDA_ERROR_NOT_READY;
    }
    *milliseconds = (float)(end->time.tv_sec - start->time.tv_sec) * 1e3F +
                    (float)(end->time.tv_nsec - start->time.tv_nsec) / 1e6F;
    return CUDA_SUCCESS;
}

CUresult cuEventElapsedTime(float *pMilliseconds, CUevent hStart, CUevent hEnd) {
    return DRIVER_CALL("cuEventElapsedTime", NEEDS_CONTEXT, elapsed(pMilliseconds, hStart, hEnd));
}

static CUresult queue_wait(CUstream stream, CUevent event, unsigned flags) {
    if (flags != CU_EVENT_WAIT_DEFAULT) {
        return misuse(CUDA_ERROR_INVALID_VALUE, "flags %u outside a capture", flags);
    }
    return find_event(event)
               ? queue_work(stream, "a wait", reach_point, &event->point, sizeof event->point)
               : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuStreamWaitEvent(CUstream hStream, CUevent hEvent, unsigned Flags) {
    return DRIVER_CALL("cuStreamWaitEvent", NEEDS_CONTEXT, queue_wait(hStream, hEvent, Flags));
}
