/* Streams and events. One thread runs the jobs of all streams, each stream in order. No stream
 * waits for another unless it is told to, not even for the default one. */
#include "testdev.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { MAX_STREAMS = 64 };

/* The counters never go back, so an event outlives its stream. */
typedef struct {
    bool in_use;
    bool paused;
    int32_t id;
    job *first;
    job *last;
    int64_t submitted;
    int64_t finished;
} lane;

typedef struct {
    const lane *stream;
    int64_t position;
} marker;

/* The queue notes the time when it comes to `stamp`, which is then NULL. */
typedef struct event_state event_state;

typedef struct {
    job base;
    event_state *event; /* NULL once that is freed */
} stamp_job;

struct event_state {
    marker mark;
    stamp_job *stamp;
    struct timespec time;
};

typedef struct {
    job base; /* with no `run` */
    marker until;
} wait_job;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static lane lanes[MAX_STREAMS]; /* the first are the devices' default streams */
static bool worker_runs, all_paused, next_job_fails, has_failed[MAX_DEVICES];
static testdev_census alive;

/* A stream of another device, or one that is gone, is a fault of the caller's: stop the test. */
static lane *find_lane(int32_t id, void *stream) {
    if (!stream) {
        lanes[id].id = id;
        return &lanes[id];
    }
    for (int i = MAX_DEVICES; i < MAX_STREAMS; i++) {
        if (stream == &lanes[i] && lanes[i].in_use && lanes[i].id == id) {
            return stream;
        }
    }
    abort();
}

static bool is_reached(marker mark) {
    return mark.stream->finished >= mark.position;
}

static void await(marker mark) {
    while (!is_reached(mark)) {
        pthread_cond_wait(&changed, &lock);
    }
}

static void unlock_and_tell(void) {
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static lane *ready_lane(void) {
    for (lane *each = lanes; each < lanes + MAX_STREAMS && !all_paused; each++) {
        if (each->first && !each->paused &&
            (each->first->run || is_reached(((wait_job *)each->first)->until))) {
            return each;
        }
    }
    return NULL;
}

static void *work_for_ever(void *unused) {
    pthread_mutex_lock(&lock);
    for (;;) {
        lane *stream = ready_lane();
        if (!stream) {
            pthread_cond_wait(&changed, &lock);
            continue;
        }
        job *work = stream->first;
        stream->first = work->next;
        if (work->run && !work->is_cleanup && next_job_fails) {
            next_job_fails = false;
            has_failed[stream->id] = true;
        } else if (work->run) {
            pthread_mutex_unlock(&lock);
            if (settings.delay_microseconds > 0) {
                usleep((useconds_t)settings.delay_microseconds);
            }
            work->run(work);
            pthread_mutex_lock(&lock);
        }
        free(work);
        stream->finished++;
        alive.jobs--;
        pthread_cond_broadcast(&changed);
    }
    return unused;
}

tenon_status submit(int32_t id, void *stream, job *work) {
    if (!settings.has_queue && work->run) {
        work->run(work);
        free(work);
        return TENON_OK;
    }
    pthread_mutex_lock(&lock);
    pthread_t worker;
    if (!worker_runs && pthread_create(&worker, NULL, work_for_ever, NULL) == 0) {
        pthread_detach(worker);
        worker_runs = true;
    }
    if (!worker_runs) {
        pthread_mutex_unlock(&lock);
        free(work);
        return host->fail(TENON_NO_MEMORY, "testdev: cannot start the queue's thread");
    }
    lane *queue = find_lane(id, stream);
    work->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = work;
    queue->last = work;
    queue->submitted++;
    alive.jobs++;
    unlock_and_tell();
    return TENON_OK;
}

bool stream_is_idle(int32_t id, void *stream, bool wait) {
    pthread_mutex_lock(&lock);
    const lane *queue = find_lane(id, stream);
    marker end = {queue, queue->submitted};
    if (wait) {
        await(end);
    }
    bool idle = is_reached(end);
    pthread_mutex_unlock(&lock);
    return idle;
}

static tenon_status synchronize(void *ctx, int32_t id) {
    (void)ctx;
    pthread_mutex_lock(&lock);
    for (const lane *each = lanes; each < lanes + MAX_STREAMS; each++) {
        if (each->id == id) {
            await((marker){each, each->submitted});
        }
    }
    tenon_status status = enter_call("synchronize", id);
    if (status == TENON_OK && has_failed[id]) {
        has_failed[id] = false;
        status = host->fail(TENON_DEVICE, "testdev: queued work failed on demand");
    }
    pthread_mutex_unlock(&lock);
    return status;
}

static tenon_status stream_create(void *ctx, int32_t id, void **out) {
    (void)ctx;
    tenon_status status = enter_call("stream_create", id);
    if (status != TENON_OK) {
        return status;
    }
    pthread_mutex_lock(&lock);
    lane *stream = lanes + MAX_DEVICES;
    while (stream < lanes + MAX_STREAMS && stream->in_use) {
        stream++;
    }
    bool found = stream < lanes + MAX_STREAMS;
    if (found) {
        stream->in_use = true;
        stream->id = id;
        alive.streams++;
        *out = stream;
    }
    pthread_mutex_unlock(&lock);
    return found ? TENON_OK : host->fail(TENON_DEVICE, "testdev: too many streams");
}

/* The stream goes even if the call fails, so that a failure leaks nothing. */
static tenon_status stream_destroy(void *ctx, int32_t id, void *stream) {
    (void)ctx;
    stream_is_idle(id, stream, true);
    pthread_mutex_lock(&lock);
    find_lane(id, stream)->in_use = false;
    alive.streams--;
    pthread_mutex_unlock(&lock);
    return enter_call("stream_destroy", id);
}

static tenon_status stream_query(void *ctx, int32_t id, void *stream, int32_t *idle) {
    (void)ctx;
    tenon_status status = enter_call("stream_query", id);
    *idle = status == TENON_OK && stream_is_idle(id, stream, false);
    return status;
}

static tenon_status stream_synchronize(void *ctx, int32_t id, void *stream) {
    (void)ctx;
    stream_is_idle(id, stream, true);
    return enter_call("stream_synchronize", id);
}

static tenon_status stream_wait(void *ctx, int32_t id, void *stream, void *event) {
    (void)ctx;
    tenon_status status = enter_call("stream_wait", id);
    if (status != TENON_OK) {
        return status;
    }
    wait_job *work = malloc(sizeof *work);
    if (!work) {
        return host->fail(TENON_NO_MEMORY, "testdev: no memory for a wait");
    }
    *work = (wait_job){.until = *(marker *)event};
    return submit(id, stream, &work->base);
}

static tenon_status event_record(void *ctx, int32_t id, void *stream, void **out) {
    (void)ctx;
    tenon_status status = enter_call("event_record", id);
    if (status != TENON_OK) {
        return status;
    }
    event_state *event = calloc(1, sizeof *event);
    if (!event) {
        return host->fail(TENON_NO_MEMORY, "testdev: no memory for an event");
    }
    pthread_mutex_lock(&lock);
    const lane *queue = find_lane(id, stream);
    event->mark = (marker){queue, queue->submitted};
    alive.events++;
    pthread_mutex_unlock(&lock);
    *out = event;
    return TENON_OK;
}

static tenon_status event_query(void *ctx, int32_t id, void *event, int32_t *done) {
    (void)ctx;
    tenon_status status = enter_call("event_query", id);
    pthread_mutex_lock(&lock);
    *done = status == TENON_OK && is_reached(*(marker *)event);
    pthread_mutex_unlock(&lock);
    return status;
}

static tenon_status event_wait(void *ctx, int32_t id, void *event) {
    (void)ctx;
    pthread_mutex_lock(&lock);
    await(*(marker *)event);
    pthread_mutex_unlock(&lock);
    return enter_call("event_wait", id);
}

static void event_free(void *ctx, int32_t id, void *event) {
    (void)ctx, (void)id;
    pthread_mutex_lock(&lock);
    stamp_job *stamp = ((event_state *)event)->stamp;
    if (stamp) {
        stamp->event = NULL;
    }
    alive.events--;
    pthread_mutex_unlock(&lock);
    free(event);
}

static void note_time(job *self) {
    pthread_mutex_lock(&lock);
    event_state *event = ((stamp_job *)self)->event;
    if (event) {
        clock_gettime(CLOCK_MONOTONIC, &event->time);
        event->stamp = NULL;
    }
    pthread_mutex_unlock(&lock);
}

static tenon_status event_record_timed(void *ctx, int32_t id, void *stream, void **out) {
    tenon_status status = event_record(ctx, id, stream, out);
    if (status != TENON_OK) {
        return status;
    }
    event_state *event = *out;
    stamp_job *stamp = event->stamp = malloc(sizeof *stamp);
    if (stamp) {
        *stamp = (stamp_job){{.run = note_time, .is_cleanup = true}, event};
    }
    status = stamp ? submit(id, stream, &stamp->base)
                   : host->fail(TENON_NO_MEMORY, "testdev: no memory for a time");
    if (status != TENON_OK) {
        event->stamp = NULL;
        event_free(ctx, id, event);
        return status;
    }
    pthread_mutex_lock(&lock);
    event->mark.position = event->mark.stream->submitted;
    pthread_mutex_unlock(&lock);
    return TENON_OK;
}

static tenon_status event_elapsed(void *ctx, int32_t id, void *start, void *end, double *seconds) {
    (void)ctx;
    struct timespec from = ((event_state *)start)->time;
    struct timespec to = ((event_state *)end)->time;
    *seconds = (double)(to.tv_sec - from.tv_sec) + (double)(to.tv_nsec - from.tv_nsec) / 1e9;
    return enter_call("event_elapsed", id);
}

void add_queue_calls(tenon_device_def *device) {
    device->synchronize = synchronize;
    if (settings.has_queue) {
        device->stream_create = stream_create;
        device->stream_destroy = stream_destroy;
        device->stream_query = stream_query;
        device->stream_synchronize = stream_synchronize;
        device->stream_wait = stream_wait;
        device->event_record = event_record;
        device->event_query = event_query;
        device->event_wait = event_wait;
        device->event_free = event_free;
        device->event_record_timed = event_record_timed;
        device->event_elapsed = event_elapsed;
    }
}

void pause_queue(bool paused) {
    pthread_mutex_lock(&lock);
    all_paused = paused;
    unlock_and_tell();
}

void pause_stream(int32_t id, void *stream, bool paused) {
    pthread_mutex_lock(&lock);
    find_lane(id, stream)->paused = paused;
    unlock_and_tell();
}

void fail_next_job(void) {
    pthread_mutex_lock(&lock);
    next_job_fails = true;
    pthread_mutex_unlock(&lock);
}

testdev_census count_queue(void) {
    pthread_mutex_lock(&lock);
    testdev_census counts = alive;
    pthread_mutex_unlock(&lock);
    return counts;
}
