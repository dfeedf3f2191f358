#include "call/device_time.h"

#include "base/float_mode.h"
#include "base/lock.h"
#include "tensor/queue.h"

/* Past this many, a call waits for the oldest. So does a device's own queue, at about that depth.
 */
enum { MOST_UNFINISHED = 1024, KEPT_TEXT_SIZE = 160 };

struct device_span {
    struct device_span *next;
    struct device_span *outer;
    tenon_event *start;
    tenon_event *end; /* NULL if it could not be recorded */
    int64_t inner_ns;
    struct row_key key;
    struct timing timing;
    char texts[ROW_REASON][KEPT_TEXT_SIZE];
};

/* In the order of their ends, so that a span is there until its inner ones are recorded. All four
 * are under the core's lock. */
static struct device_span *oldest;
static struct device_span **tail = &oldest;
static int32_t unfinished;
static const struct thread *finisher; /* one at a time asks the driver, which may call Tenon */

static bool is_reached(const struct device_span *span) {
    int32_t is_done = 0;
    return !span->end || tenon_event_query(span->end, &is_done) != TENON_OK || is_done;
}

static void record(struct device_span *span) {
    GUARD_FLOAT_STATE();
    double seconds;
    if (span->end && tenon_event_elapsed(span->start, span->end, &seconds) == TENON_OK) {
        struct timing *timing = &span->timing;
        timing->is_on_device = true;
        timing->total_ns = (int64_t)(seconds * 1e9);
        timing->own_ns = timing->total_ns > span->inner_ns ? timing->total_ns - span->inner_ns : 0;
        if (span->outer) {
            span->outer->inner_ns += timing->total_ns;
        }
    }
    profile_record(&span->key, &span->timing);
    tenon_event_free(span->start);
    tenon_event_free(span->end);
    free(span);
}

/* Records the spans that are reached, and waits for the first `awaited`. Under the lock. */
static void finish(const struct thread *thread, int32_t awaited) {
    finisher = thread;
    for (struct device_span *span; (span = oldest); awaited--) {
        core_unlock();
        bool is_due = awaited > 0 || is_reached(span);
        core_lock();
        if (!is_due) {
            break;
        }
        oldest = span->next;
        tail = oldest ? tail : &oldest;
        unfinished--;
        core_unlock();
        record(span);
        core_lock();
    }
    finisher = NULL;
    core_notify();
}

void device_spans_finish(void) {
    const struct thread *thread = this_thread();
    struct saved_error saved;
    error_save(&saved);
    core_lock();
    while (finisher && finisher != thread) {
        struct timespec deadline = seconds_from_now(1);
        core_wait(&deadline);
    }
    if (thread && !finisher) {
        finish(thread, unfinished);
    }
    core_unlock();
    error_restore(&saved);
}

/* A driver may have shut down by the time that the library's destructor writes the report. */
static void finish_before_exit(void) {
    static atomic_flag is_arranged = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&is_arranged)) {
        atexit(device_spans_finish);
    }
}

struct device_span *device_span_begin(DLDevice device, void *stream, struct device_span *outer) {
    struct queue queue = {driver_for(device.device_type), device.device_id, stream};
    if (!has_streams(queue.driver) || !queue.driver->def.event_record_timed) {
        return NULL;
    }
    struct saved_error saved;
    error_save(&saved);
    bool can_time = device_open(device, &queue.driver) == TENON_OK && !queue_is_captured(queue);
    core_lock();
    if (can_time && !finisher && !outer) {
        finish(thread_if_any(), unfinished - MOST_UNFINISHED);
    }
    can_time &= unfinished < 4 * MOST_UNFINISHED;
    core_unlock();
    struct device_span *span = can_time ? calloc(1, sizeof *span) : NULL;
    if (span && tenon_event_record_timed(device, stream, &span->start) == TENON_OK) {
        span->outer = outer;
        finish_before_exit();
    } else {
        free(span);
        span = NULL;
    }
    error_restore(&saved);
    return span;
}

void device_span_end(struct device_span *span, const struct row_key *key,
                     const struct timing *timing) {
    struct saved_error saved;
    error_save(&saved);
    tenon_event_record_timed(key->device, timing->stream, &span->end);
    error_restore(&saved);
    span->key = *key;
    span->timing = *timing;
    for (int32_t i = 0; i < COUNT_OF(span->texts); i++) {
        span->key.texts[i] = span->texts[i];
        memcpy(span->texts[i], key->texts[i], strnlen(key->texts[i], KEPT_TEXT_SIZE - 1));
    }
    core_lock();
    *tail = span;
    tail = &span->next;
    unfinished++;
    core_unlock();
}

/* The events are the parent's, and no driver may be asked to free them. */
void device_spans_after_fork(void) {
    oldest = NULL;
    tail = &oldest;
    unfinished = 0;
    finisher = NULL;
}
