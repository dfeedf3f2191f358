#include "slots/profile.h"

#include "base/clock.h"
#include "base/lock.h"
#include "slots/slots.h"
#include "value/option_value.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

struct chosen_profile chosen_profile;
static tenon_profile *running;

enum { LONGEST_TEXT = 300 };

static struct row **bucket_of(tenon_profile *profile, const struct row_key *key) {
    uint32_t hash = key->kind;
    for (int32_t i = 0; i < ROW_TEXTS; i++) {
        for (int32_t at = 0; at < LONGEST_TEXT && key->texts[i][at]; at++) {
            hash = hash * 31 + (unsigned char)key->texts[i][at];
        }
    }
    return &profile->buckets[hash % BUCKETS];
}

static bool same_key(const struct row_key *a, const struct row_key *b) {
    bool same = a->kind == b->kind && same_device(a->device, b->device) &&
                memcmp(&a->dtype, &b->dtype, sizeof a->dtype) == 0;
    for (int32_t i = 0; same && i < ROW_TEXTS; i++) {
        same = strncmp(a->texts[i], b->texts[i], LONGEST_TEXT) == 0;
    }
    return same;
}

static struct row *new_row(const struct row_key *key) {
    size_t bytes = sizeof(struct row);
    for (int32_t i = 0; i < ROW_TEXTS; i++) {
        bytes += strnlen(key->texts[i], LONGEST_TEXT) + 1;
    }
    struct row *row = calloc(1, bytes);
    if (!row) {
        return NULL;
    }
    row->key = *key;
    char *room = (char *)(row + 1);
    for (int32_t i = 0; i < ROW_TEXTS; i++) {
        row->key.texts[i] = room;
        room = (char *)mempcpy(room, key->texts[i], strnlen(key->texts[i], LONGEST_TEXT)) + 1;
    }
    return row;
}

/* NULL if the row is new, and there are `most` of its kind already, or no memory. */
static struct row *row_within(tenon_profile *profile, const struct row_key *key, int32_t most) {
    struct row **bucket = bucket_of(profile, key);
    struct row *row = *bucket;
    while (row && !same_key(&row->key, key)) {
        row = row->next;
    }
    if (!row && profile->row_counts[key->kind] < most && (row = new_row(key))) {
        row->next = *bucket;
        *bucket = row;
        profile->row_counts[key->kind]++;
    }
    return row;
}

/* Labels, reasons and even ops may be new without end. Rows then say less, and in the end one row
 * takes all the rest, so the sums stay right. */
static struct row *need_row(tenon_profile *profile, struct row_key key) {
    enum { MOST_DETAILED_ROWS = 8192, MOST_ROWS = 10240 };
    static const char others[] = "(others)";
    struct row *row = row_within(profile, &key, MOST_DETAILED_ROWS);
    if (!row) {
        key.texts[ROW_LABEL] = *key.texts[ROW_LABEL] ? others : "";
        key.texts[ROW_REASON] = *key.texts[ROW_REASON] ? others : "";
        row = row_within(profile, &key, MOST_ROWS);
    }
    if (!row) {
        key = (struct row_key){{others, "", "", ""}, HOST, {0}, key.kind};
        row = row_within(profile, &key, INT32_MAX);
    }
    return row;
}

static void add_event(tenon_profile *profile, struct trace_event event) {
    if (profile->event_count == profile->event_room && profile->event_room < MOST_EVENTS) {
        int32_t room = profile->event_room ? 2 * profile->event_room : 256;
        struct trace_event *events = realloc(profile->events, (size_t)room * sizeof *events);
        if (events) {
            profile->events = events;
            profile->event_room = room;
        }
    }
    if (profile->event_room) {
        profile->events[profile->event_count++ % profile->event_room] = event;
    }
}

static bool covers(const tenon_profile *profile, int64_t time, int32_t thread_id) {
    return time >= profile->start && (!profile->thread_id || profile->thread_id == thread_id);
}

void profile_record(const struct row_key *key, const struct timing *timing) {
    core_lock();
    for (tenon_profile *profile = running; profile; profile = profile->next) {
        struct row *row =
            covers(profile, timing->start, timing->thread_id) ? need_row(profile, *key) : NULL;
        if (row) {
            profile->has_calls = true;
            row->count++;
            row->bytes += timing->bytes;
            row->own_ns += timing->own_ns;
            row->total_ns += timing->total_ns;
        }
        if (row && profile->has_trace) {
            add_event(profile, (struct trace_event){row, *timing});
        }
    }
    core_unlock();
}

/* The meter has one peak, which is that since any profile last asked. */
static void share_peaks(void) {
    meter_gather();
    for (int32_t place = 0; place < METERED_DEVICES; place++) {
        int64_t peak = atomic_exchange(&meter.peak[place], meter.live[place]);
        for (tenon_profile *profile = running; profile; profile = profile->next) {
            profile->peaks[place] = peak > profile->peaks[place] ? peak : profile->peaks[place];
        }
    }
}

/* Rows stay, since a reader may be using their texts. */
static void clear_rows(tenon_profile *profile, enum row_kind first) {
    for (int32_t i = 0; i < BUCKETS; i++) {
        for (struct row *row = profile->buckets[i]; row; row = row->next) {
            if (row->key.kind >= first) {
                row->count = row->bytes = row->own_ns = row->total_ns = 0;
            }
        }
    }
}

static void take_stock(tenon_profile *profile) {
    share_peaks();
    clear_rows(profile, UNRELEASED);
    for (const struct receipt *receipt = meter.receipts; receipt; receipt = receipt->next) {
        struct row_key key = {
            {receipt->maker, "", "", ""}, meter_device(receipt->charge.place), {0}, UNRELEASED};
        struct row *row =
            covers(profile, receipt->time, receipt->thread_id) ? need_row(profile, key) : NULL;
        if (row) {
            row->count++;
            row->bytes += receipt->charge.bytes;
        }
    }
}

void profile_take_stock(tenon_profile *profile) {
    core_lock();
    if (!profile->end) {
        take_stock(profile);
    }
    core_unlock();
}

static void begin(tenon_profile *profile) {
    meter.users++;
    meter.profiles++;
    share_peaks();
    profile->start = now_ns();
    profile->next = running;
    running = profile;
}

static void end(tenon_profile *profile) {
    take_stock(profile);
    tenon_profile **link = &running;
    while (*link != profile) {
        link = &(*link)->next;
    }
    *link = profile->next;
    profile->end = now_ns();
    meter.profiles--;
    meter.users--;
}

tenon_status tenon_profile_start(tenon_scope scope, tenon_profile **out) {
    if (!out) {
        return fail_null("tenon_profile_start", "out");
    }
    *out = NULL;
    struct thread *thread;
    TRY(check_scope(scope));
    TRY(need_thread(&thread));
    *out = calloc(1, sizeof **out);
    if (!*out) {
        return fail_no_memory("a profile");
    }
    (*out)->has_trace = true;
    (*out)->thread_id = scope == TENON_THREAD ? thread_id(thread) : 0;
    core_lock();
    begin(*out);
    core_unlock();
    return TENON_OK;
}

void profile_end(tenon_profile *profile) {
    core_lock();
    if (!profile->end) {
        end(profile);
    }
    core_unlock();
}

void profile_destroy(tenon_profile *profile) {
    for (int32_t i = 0; i < BUCKETS; i++) {
        for (struct row *row = profile->buckets[i], *next; row; row = next) {
            next = row->next;
            free(row);
        }
    }
    free(profile->events);
    free(profile);
}

void profile_after_fork(void) {
    struct thread *thread = thread_if_any();
    for (tenon_profile *profile = running; profile; profile = profile->next) {
        clear_rows(profile, CALLS);
        memset(profile->peaks, 0, sizeof profile->peaks);
        profile->event_count = 0;
        profile->start = now_ns();
        profile->has_calls = false;
        profile->is_inherited = true;
        profile->thread_id = profile->thread_id && thread ? thread_id(thread) : 0;
    }
}

/* Makes the path absolute, since the program may change its folder before it ends. A '%' in that
 * folder's name is doubled, and so stays what it is. */
static tenon_status locate_trace(const char *text, char **out) {
    const char *name = strrchr(text, '/');
    name = name ? name + 1 : text;
    char *typed = name > text ? strndup(text, (size_t)(name - text)) : strdup(".");
    char *folder = typed ? realpath(typed, NULL) : NULL;
    int cause = !folder || access(folder, W_OK | X_OK) != 0 ? errno : 0;
    *out = folder && !cause ? malloc(2 * strlen(folder) + strlen(name) + 2) : NULL;
    if (*out) {
        char *to = *out;
        for (const char *from = folder; *from; from++) {
            to = *from == '%' ? stpcpy(to, "%%") : mempcpy(to, from, 1);
        }
        stpcpy(stpcpy(to, "/"), name);
    }
    free(folder);
    free(typed);
    return *out ? TENON_OK
           : !cause || cause == ENOMEM
               ? fail_no_memory("a path")
               : FAIL(TENON_INVALID, "cannot write to the folder of %.300s: %s", text,
                      strerror(cause));
}

/* NULL for no profile. */
static tenon_status read_destination(const char *text, char **path) {
    static const tenon_option_def flag = {.kind = TENON_OPTION_BOOL};
    static const char ending[] = ".json";
    *path = NULL;
    size_t length = strlen(text);
    int64_t is_on;
    if (parse_option_value(&flag, word_of(text), &is_on)) {
        return !is_on || (*path = strdup("")) ? TENON_OK : fail_no_memory("a profile");
    }
    if (length < sizeof ending || !word_is(word_of(text + length - strlen(ending)), ending)) {
        return FAIL(TENON_INVALID,
                    "bad value \"%.200s\": expected 1 for a table on stderr, a path that ends in "
                    ".json for a trace, or 0",
                    text);
    }
    return locate_trace(text, path);
}

tenon_status profile_choose(const char *text) {
    /* An option's text lasts. Reading it again could find another folder. */
    static _Atomic(const char *) chosen_text;
    if (chosen_text == text) {
        return TENON_OK;
    }
    char *path;
    TRY(read_destination(text, &path));
    tenon_profile *spare = path ? calloc(1, sizeof *spare) : NULL;
    if (path && !spare) {
        free(path);
        return fail_no_memory("a profile");
    }
    core_lock();
    struct chosen_profile before = chosen_profile;
    chosen_profile.path = path;
    if (!path || !before.profile) {
        chosen_profile.profile = spare;
        spare = before.profile;
        if (path) {
            begin(chosen_profile.profile);
        } else if (spare) {
            end(spare);
        }
    }
    if (path) {
        chosen_profile.profile->has_trace = *path;
    }
    chosen_text = text;
    core_unlock();
    free(before.path);
    if (spare) {
        profile_destroy(spare);
    }
    return TENON_OK;
}
