#include "api/profile_trace.h"

#include "api/profile_report.h"
#include "base/file_descriptors.h"
#include "base/lock.h"
#include "registry/device.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* A stream is shown as a thread, with an id above any that Linux gives. */
enum { MOST_TRACKS = 64, FIRST_TRACK_ID = 1 << 23 };

struct track {
    DLDevice device;
    void *stream;
    int64_t busy_until;
};

struct trace {
    FILE *file;
    int process_id;
    int64_t start;
    int32_t track_count;
    struct track tracks[MOST_TRACKS];
};

/* The length of the UTF-8 sequence that starts with a byte above 127, or 0 if it is not one. */
static int32_t sequence_length(const unsigned char *bytes) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    int32_t length = __builtin_clz(~((uint32_t)bytes[0] << 24));
    uint32_t point = bytes[0] & 0x7fU >> length;
    for (int32_t i = 1; i < length; i++) {
        if (bytes[i] >> 6 != 2) {
            return 0;
        }
        point = point << 6 | (bytes[i] & 0x3f);
    }
    bool is_valid = length >= 2 && length <= 4 && point >= least[length] && point <= 0x10ffff &&
                    (point < 0xd800 || point > 0xdfff);
    return is_valid ? length : 0;
}

/* Writes `before` as it is, and then `text` as a string. */
static void write_text(FILE *file, const char *before, const char *text) {
    fprintf(file, "%s\"", before);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        int32_t length = *at < 0x80 ? 1 : sequence_length(at);
        if (!length || *at < ' ' || *at == '"' || *at == '\\') {
            fprintf(file, "\\u%04x", length ? *at : 0xfffdU);
        } else {
            fwrite(at, 1, (size_t)length, file);
        }
        at += length ? length : 1;
    }
    fputc('"', file);
}

/* The format's times are microseconds. */
static void open_event(const struct trace *trace, const char *name, char phase, int32_t thread_id,
                       int64_t time) {
    write_text(trace->file, ",\n{\"name\":", name);
    fprintf(trace->file, ",\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,\"ts\":%s", phase, trace->process_id,
            thread_id, decimal_text(time - trace->start, 3).text);
}

static void open_arguments(FILE *file, const char *category, const struct row_key *key) {
    write_text(file, ",\"cat\":", category);
    write_text(file, ",\"args\":{\"backend\":", key->texts[ROW_BACKEND]);
    write_text(file, ",\"dtype\":", key->dtype.bits ? dtype_text(key->dtype).text : "");
    write_text(file, ",\"device\":", device_text(key->device).text);
    if (*key->texts[ROW_LABEL]) {
        write_text(file, ",\"label\":", key->texts[ROW_LABEL]);
    }
}

static void write_slice(const struct trace *trace, const char *category, const struct row_key *key,
                        const struct timing *timing, int64_t duration) {
    FILE *file = trace->file;
    open_event(trace, key->texts[ROW_OP], 'X', timing->thread_id, timing->start);
    fprintf(file, ",\"dur\":%s", decimal_text(duration, 3).text);
    open_arguments(file, category, key);
    int64_t shape[SHOWN_RANK];
    for (int32_t axis = 0; axis < timing->ndim; axis++) {
        shape[axis] = timing->shape[axis];
    }
    if (timing->ndim >= 0) {
        write_text(file, ",\"shape\":", shape_text(timing->ndim, shape).text);
    }
    fprintf(file, ",\"bytes\":%" PRId64 ",\"own_us\":%s%s}}", timing->bytes,
            decimal_text(timing->own_ns, 3).text, timing->has_failed ? ",\"failed\":true" : "");
}

/* Further streams share the last track. */
static struct track *need_track(struct trace *trace, DLDevice device, void *stream) {
    struct track *track = trace->tracks;
    while (track < trace->tracks + trace->track_count &&
           !(same_device(track->device, device) && track->stream == stream)) {
        track++;
    }
    if (track == trace->tracks + MOST_TRACKS) {
        return track - 1;
    }
    if (track == trace->tracks + trace->track_count) {
        *track = (struct track){device, stream, 0};
        open_event(trace, "thread_name", 'M', FIRST_TRACK_ID + trace->track_count++, trace->start);
        write_text(trace->file, ",\"args\":{\"name\":", device_text(device).text);
        fprintf(trace->file, ",\"stream\":\"%#" PRIxPTR "\"}}", (uintptr_t)stream);
    }
    return track;
}

/* Events give a duration alone. The work began once it was queued and the stream was free. */
static void write_device_work(struct trace *trace, const struct row_key *key,
                              struct timing timing) {
    struct track *track = need_track(trace, key->device, timing.stream);
    timing.thread_id = FIRST_TRACK_ID + (int32_t)(track - trace->tracks);
    timing.start = timing.start > track->busy_until ? timing.start : track->busy_until;
    track->busy_until = timing.start + timing.total_ns;
    write_slice(trace, "op", key, &timing, timing.total_ns);
}

static void write_event(struct trace *trace, const struct row_key *key,
                        const struct timing *timing) {
    if (key->kind == DECLINES) {
        open_event(trace, "declined", 'i', timing->thread_id, timing->start);
        open_arguments(trace->file, "decline", key);
        write_text(trace->file, ",\"op\":", key->texts[ROW_OP]);
        write_text(trace->file, ",\"reason\":", key->texts[ROW_REASON]);
        fputs("},\"s\":\"t\"}", trace->file);
        return;
    }
    write_slice(trace, timing->is_on_device ? "launch" : "op", key, timing, timing->host_ns);
    if (timing->is_on_device && !timing->has_inner_calls) {
        write_device_work(trace, key, *timing);
    }
    struct short_text name;
    snprintf(name.text, sizeof name.text, "live on %s", device_text(key->device).text);
    open_event(trace, name.text, 'C', timing->thread_id, timing->start + timing->host_ns);
    fprintf(trace->file, ",\"args\":{\"bytes\":%" PRId64 "}}", timing->live_bytes);
}

static tenon_status write_trace(tenon_profile *profile, FILE *file) {
    int64_t elapsed = profile_catch_up(profile);
    core_lock();
    int64_t count = profile->event_count;
    int64_t kept = count < profile->event_room ? count : profile->event_room;
    struct trace_event *events = malloc((size_t)(kept + 1) * sizeof *events);
    for (int64_t i = 0; events && i < kept; i++) {
        events[i] = profile->events[(count - kept + i) % profile->event_room];
    }
    core_unlock();
    if (!events) {
        return fail_no_memory("a profile's trace");
    }
    struct trace trace = {.file = file, .process_id = getpid(), .start = profile->start};
    fprintf(file,
            "{\"otherData\":{\"seconds\":%s,\"dropped_events\":%" PRId64 "},\"traceEvents\":[\n"
            "{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":%d,\"tid\":%d,\"ts\":0",
            decimal_text(elapsed, 9).text, count - kept, trace.process_id, trace.process_id);
    write_text(file, ",\"args\":{\"name\":", program_invocation_short_name);
    fputs("}}", file);
    for (int64_t i = 0; i < kept; i++) {
        write_event(&trace, &events[i].row->key, &events[i].timing);
    }
    fputs("\n]}\n", file);
    free(events);
    return TENON_OK;
}

/* False if the path does not fit. */
static bool expand(const char *pattern, bool must_differ, char path[PATH_MAX]) {
    const char *ending = strrchr(pattern, '.');
    struct decimal id = decimal_text(getpid(), 0);
    char *to = path;
    for (const char *at = pattern; *at; at++) {
        if (to + sizeof id + 2 >= path + PATH_MAX) {
            return false;
        }
        if (at == ending && must_differ) {
            to = stpcpy(stpcpy(to, "."), id.text);
        }
        if (at[0] == '%' && at[1] == 'p') {
            to = stpcpy(to, id.text);
            must_differ = false;
            at++;
        } else {
            *to++ = *at;
            at += at[0] == '%' && at[1] == '%';
        }
    }
    *to = '\0';
    return true;
}

static tenon_status fail_to_write(const char *path, int cause) {
    return FAIL(cause == ENOMEM ? TENON_NO_MEMORY : TENON_INVALID,
                "cannot write the trace to %.1000s: %s", path, strerror(cause));
}

tenon_status trace_save(tenon_profile *profile, const char *pattern, bool must_differ) {
    char path[PATH_MAX];
    if (!expand(pattern, must_differ, path)) {
        return fail_to_write(pattern, ENAMETOOLONG);
    }
    unsigned covered = descriptors_cover();
    FILE *file = fopen(path, "we");
    descriptors_uncover(covered);
    if (!file) {
        return fail_to_write(path, errno);
    }
    tenon_status status = write_trace(profile, file);
    bool is_cut_short = ferror(file);
    is_cut_short |= fclose(file) != 0;
    return status == TENON_OK && is_cut_short ? fail_to_write(path, errno) : status;
}
