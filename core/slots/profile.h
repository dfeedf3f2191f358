/* The running profiles, and what they have recorded. call/span.c times the calls, and the files
 * api/profile*.c report them. All that is here is under the core's lock. */
#ifndef CORE_PROFILE_H
#define CORE_PROFILE_H

#include "base/error.h"

enum row_kind { CALLS, DECLINES, UNRELEASED };
enum { ROW_OP, ROW_BACKEND, ROW_LABEL, ROW_REASON, ROW_TEXTS };

/* What tells one row from another. */
struct row_key {
    const char *texts[ROW_TEXTS];
    DLDevice device;
    DLDataType dtype;
    enum row_kind kind;
};

/* Its key does not change, and the texts lie in its own block. */
struct row {
    struct row *next; /* in its bucket */
    struct row_key key;
    int64_t count;
    int64_t bytes;
    int64_t own_ns; /* less the calls that these made */
    int64_t total_ns;
};

enum { SHOWN_RANK = 5 };

/* How long one call took, or when a backend declined it. */
struct timing {
    int64_t start;
    int64_t host_ns;
    int64_t total_ns; /* on the device, if `is_on_device`; else the same */
    int64_t own_ns;
    int64_t bytes;      /* of the operands */
    int64_t live_bytes; /* on its device, afterwards */
    void *stream;
    int32_t thread_id;
    int32_t shape[SHOWN_RANK]; /* of the first result */
    int8_t ndim;               /* -1 if the shape is unknown, or does not fit */
    bool is_on_device;
    bool has_inner_calls;
    bool has_failed;
};

struct trace_event {
    const struct row *row;
    struct timing timing;
};

enum { BUCKETS = 1024, MOST_EVENTS = 1 << 17 };

struct tenon_profile {
    tenon_profile *next; /* among those that run */
    int64_t start;
    int64_t end;       /* 0 while it runs */
    int32_t thread_id; /* 0: all threads */
    bool is_inherited; /* by a forked child */
    bool has_calls;
    int32_t row_counts[UNRELEASED + 1];
    struct row *buckets[BUCKETS];
    int64_t peaks[METERED_DEVICES];
    bool has_trace;
    int32_t event_room;
    int64_t event_count; /* also those that later ones have replaced */
    struct trace_event *events;
};

/* The profile that TENON_PROFILE has started, and the path for its trace; "" asks for the table. */
struct chosen_profile {
    tenon_profile *profile;
    char *path;
};

extern HIDDEN struct chosen_profile chosen_profile;

/* These take the lock themselves. */

/* Checks the value of TENON_PROFILE, and starts or ends its profile. */
tenon_status profile_choose(const char *text);
void profile_record(const struct row_key *key, const struct timing *timing);
/* Brings the peaks, and the rows of what is not released, up to date if the profile runs. */
void profile_take_stock(tenon_profile *profile);
void profile_end(tenon_profile *profile);
/* For one that has ended. */
void profile_destroy(tenon_profile *profile);

/* A child's profiles start empty. */
void profile_after_fork(void);

static inline bool is_profiling(void) {
    return LOAD(meter.profiles) != 0;
}

#endif
