#include "api/profile_report.h"

#include "base/clock.h"
#include "base/lock.h"
#include "call/device_time.h"
#include "registry/device.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

/* A copy of a profile's sums, so that a visitor runs with no lock and may call Tenon. */
struct report {
    tenon_visitor visit;
    void *ctx;
    int64_t elapsed_ns;
    int64_t peaks[METERED_DEVICES];
    struct row *rows;
    struct row *end;
};

struct decimal decimal_text(int64_t units, int32_t digits) {
    int64_t one = 1;
    for (int32_t i = 0; i < digits; i++) {
        one *= 10;
    }
    struct decimal result;
    snprintf(result.text, sizeof result.text, "%" PRId64 "%s%.*" PRId64, units / one,
             digits ? "." : "", (int)digits, units % one);
    return result;
}

/* With one decimal, in the largest of the units that leaves a whole part. */
static struct decimal scaled_text(int64_t amount, int64_t step, const char *units) {
    struct word unit;
    int64_t one = 1;
    next_item(&units, ',', &unit);
    while (amount / one >= step && next_item(&units, ',', &unit)) {
        one *= step;
    }
    struct decimal result = one > 1 ? decimal_text(amount / one * 10 + amount % one * 10 / one, 1)
                                    : decimal_text(amount, 0);
    size_t length = strlen(result.text);
    snprintf(result.text + length, sizeof result.text - length, " %.*s", (int)unit.length,
             unit.start);
    return result;
}

static struct decimal bytes_text(int64_t bytes) {
    return scaled_text(bytes, 1024, "B,KiB,MiB,GiB,TiB,PiB");
}

static struct decimal time_text(int64_t ns) {
    return scaled_text(ns, 1000, "ns,us,ms,s");
}

static struct name_text row_dtype(const struct row *row) {
    return row->key.dtype.bits ? dtype_text(row->key.dtype) : (struct name_text){""};
}

static int compare_rows(const void *first, const void *second) {
    const struct row *a = first;
    const struct row *b = second;
    int64_t order = a->own_ns != b->own_ns ? b->own_ns - a->own_ns
                    : a->bytes != b->bytes ? b->bytes - a->bytes
                    : a->count != b->count ? b->count - a->count
                                           : strcmp(a->key.texts[ROW_OP], b->key.texts[ROW_OP]);
    return (order > 0) - (order < 0);
}

int64_t profile_catch_up(tenon_profile *profile) {
    core_lock();
    int64_t end = profile->end;
    core_unlock();
    if (!end) {
        device_spans_finish();
        profile_take_stock(profile);
    }
    return (end ? end : now_ns()) - profile->start;
}

static tenon_status copy_sums(tenon_profile *profile, struct report *report) {
    report->elapsed_ns = profile_catch_up(profile);
    core_lock();
    size_t room = 1;
    for (int32_t kind = 0; kind < COUNT_OF(profile->row_counts); kind++) {
        room += (size_t)profile->row_counts[kind];
    }
    report->end = report->rows = malloc(room * sizeof *report->rows);
    for (int32_t i = 0; report->rows && i < BUCKETS; i++) {
        for (const struct row *row = profile->buckets[i]; row; row = row->next) {
            if (row->count) {
                *report->end++ = *row;
            }
        }
    }
    memcpy(report->peaks, profile->peaks, sizeof report->peaks);
    core_unlock();
    if (!report->rows) {
        return fail_no_memory("a profile's report");
    }
    qsort(report->rows, (size_t)(report->end - report->rows), sizeof *report->rows, compare_rows);
    return TENON_OK;
}

static void report_row(const struct report *report, const struct row *row) {
    const char *const *texts = row->key.texts;
    struct name_text dtype = row_dtype(row);
    struct name_text device = device_text(row->key.device);
    struct decimal numbers[] = {decimal_text(row->count, 0), decimal_text(row->bytes, 0),
                                decimal_text(row->own_ns, 9), decimal_text(row->total_ns, 9)};
    tenon_field fields[] = {{"op", texts[ROW_OP]},
                            {"device", device.text},
                            {"backend", texts[ROW_BACKEND]},
                            {"dtype", dtype.text},
                            {"label", texts[ROW_LABEL]},
                            {"calls", numbers[0].text},
                            {"bytes", numbers[1].text},
                            {"seconds", numbers[2].text},
                            {"total_seconds", numbers[3].text}};
    int32_t count = COUNT_OF(fields);
    if (row->key.kind == DECLINES) {
        fields[6] = (tenon_field){"reason", texts[ROW_REASON]};
        count = 7;
    } else if (row->key.kind == UNRELEASED) {
        fields[2] = (tenon_field){"blocks", numbers[0].text};
        fields[3] = fields[6];
        count = 4;
    }
    report->visit(report->ctx, fields, count);
}

static void report_peaks(const struct report *report) {
    for (int32_t place = 0; place < METERED_DEVICES; place++) {
        struct name_text device = device_text(meter_device(place));
        struct decimal bytes = decimal_text(report->peaks[place], 0);
        if (!place || report->peaks[place]) {
            report->visit(report->ctx,
                          (tenon_field[]){{"device", device.text}, {"bytes", bytes.text}}, 2);
        }
    }
}

PRINTF(2) static void print(const struct report *report, const char *format, ...) {
    char line[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    keep_on_one_line(line);
    size_t length = strlen(line);
    while (length && line[length - 1] == ' ') {
        line[--length] = '\0';
    }
    report->visit(report->ctx, &(tenon_field){"line", line}, 1);
}

static const char *or_dash(const char *text) {
    return *text ? text : "-";
}

static int width_of(const struct report *report, int32_t column, const char *heading) {
    enum { WIDEST = 40 };
    size_t width = strlen(heading);
    for (const struct row *row = report->rows; row < report->end; row++) {
        size_t length = strnlen(row->key.texts[column], WIDEST);
        width = row->key.kind == CALLS && length > width ? length : width;
    }
    return (int)width;
}

/* In thousandths, with no overflow. */
static int64_t ratio(int64_t amount, int64_t whole) {
    return whole > 0 ? (int64_t)((unsigned __int128)amount * 1000 / (uint64_t)whole) : 0;
}

static void print_calls(const struct report *report) {
    static const char format[] = "%-*s  %-*s  %-10s  %-6s  %8s  %9s  %5s  %9s  %10s  %7s  %s";
    int64_t calls = 0;
    int64_t ns = 0;
    bool has_labels = false;
    for (const struct row *row = report->rows; row < report->end; row++) {
        calls += row->key.kind == CALLS ? row->count : 0;
        ns += row->own_ns;
        has_labels |= *row->key.texts[ROW_LABEL] != '\0';
    }
    print(report, "Tenon's profile of process %d: %" PRId64 " call%s took %s of %s", (int)getpid(),
          calls, calls == 1 ? "" : "s", time_text(ns).text, time_text(report->elapsed_ns).text);
    int widths[] = {width_of(report, ROW_OP, "op"), width_of(report, ROW_BACKEND, "backend")};
    if (calls) {
        print(report, format, widths[0], "op", widths[1], "backend", "dtype", "device", "calls",
              "time", "%", "a call", "bytes", "GB/s", has_labels ? "label" : "");
    }
    for (const struct row *row = report->rows; row < report->end; row++) {
        const char *const *texts = row->key.texts;
        if (row->key.kind == CALLS) {
            print(report, format, widths[0], texts[ROW_OP], widths[1], or_dash(texts[ROW_BACKEND]),
                  or_dash(row_dtype(row).text), device_text(row->key.device).text,
                  decimal_text(row->count, 0).text, time_text(row->own_ns).text,
                  decimal_text(ratio(row->own_ns, ns), 1).text,
                  time_text(row->own_ns / row->count).text, bytes_text(row->bytes).text,
                  decimal_text(ratio(row->bytes, row->total_ns) / 10, 2).text, texts[ROW_LABEL]);
        }
    }
}

static void print_table(const struct report *report) {
    print_calls(report);
    for (const struct row *row = report->rows; row < report->end; row++) {
        const char *const *texts = row->key.texts;
        if (row->key.kind == DECLINES) {
            print(report, "Declined: %s %s%s%s, %" PRId64 " time%s, by %s: %s", texts[ROW_OP],
                  row_dtype(row).text, *texts[ROW_LABEL] ? " in " : "", texts[ROW_LABEL],
                  row->count, row->count == 1 ? "" : "s", texts[ROW_BACKEND], texts[ROW_REASON]);
        }
    }
    for (int32_t place = 0; place < METERED_DEVICES; place++) {
        if (!place || report->peaks[place]) {
            print(report, "Peak memory on %s: %s", device_text(meter_device(place)).text,
                  bytes_text(report->peaks[place]).text);
        }
    }
    bool has_unreleased = false;
    for (const struct row *row = report->rows; row < report->end; row++) {
        const char *op = row->key.texts[ROW_OP];
        if (row->key.kind == UNRELEASED) {
            has_unreleased = true;
            print(report, "Never released: %s on %s, in %" PRId64 " block%s made %s%s",
                  bytes_text(row->bytes).text, device_text(row->key.device).text, row->count,
                  row->count == 1 ? "" : "s", *op ? "by " : "outside any op", op);
        }
    }
    if (!has_unreleased) {
        print(report, "Never released: nothing");
    }
}

tenon_status profile_visit(tenon_profile *profile, const char *topic, tenon_visitor visit,
                           void *ctx) {
    enum { PEAKS = UNRELEASED + 1, TABLE };
    static const char topics[] = "ops, declines, unreleased, peaks, table";
    int32_t position = 0;
    struct word name;
    for (const char *rest = topics; next_item(&rest, ',', &name) && !word_is(name, topic);) {
        position++;
    }
    if (position > TABLE) {
        return FAIL(TENON_NOT_FOUND, "tenon_profile_inspect: no topic \"%.100s\"; there are: %s",
                    topic, topics);
    }
    struct report report = {.visit = visit, .ctx = ctx};
    TRY(copy_sums(profile, &report));
    if (position == TABLE) {
        print_table(&report);
    } else if (position == PEAKS) {
        report_peaks(&report);
    }
    for (const struct row *row = report.rows; row < report.end; row++) {
        if ((int32_t)row->key.kind == position) {
            report_row(&report, row);
        }
    }
    free(report.rows);
    return TENON_OK;
}
