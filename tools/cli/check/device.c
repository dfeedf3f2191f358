/* What every type of device must do: copies, order on a stream, and events. */
#include "check/base/bytes.h"
#include "check/base/scope.h"
#include "check/check.h"
#include "common/arguments.h"

#include <unistd.h>

/* Enough work is queued that a device which does not wait for it is caught in the act. */
enum { MARGIN = 64, QUEUED_BYTES = 1 << 19, QUEUED_COPIES = 8, ROUNDS = 4 };

typedef struct {
    check_case *record;
    DLDevice device;
    int32_t device_count;
    uint64_t seed;
    scope scope;
    void *streams[2];
} bench;

static bool works(bench *self, tenon_status status) {
    return succeeds(self->record, CAUSE_ERROR, status) && self->record->finding.cause == CAUSE_NONE;
}

static unsigned char *make_bytes(bench *self, size_t count) {
    unsigned char *bytes = scope_allocate(&self->scope, count);
    random_bytes(random_at(self->seed++, 0), bytes, count);
    return bytes;
}

/* NULL after a failure. */
static tenon_tensor *upload(bench *self, DLDevice device, unsigned char *bytes, size_t count,
                            tenon_host_mode mode) {
    const DLTensor *view = tenon_dltensor(scope_bytes(&self->scope, HOST, bytes, 0, count));
    tenon_tensor *tensor = NULL;
    works(self, tenon_from_host(view, (tenon_hold){NULL, NULL}, mode, device, &tensor));
    return scope_tensor(&self->scope, tensor);
}

static tenon_tensor *middle_of(bench *self, const tenon_tensor *whole, size_t first, size_t count) {
    tenon_tensor *part = NULL;
    works(self, tenon_slice(whole, 0, (int64_t)first, (int64_t)(first + count), 1, &part));
    return scope_tensor(&self->scope, part);
}

/* Downloads into the middle of a buffer, whose margins must stay as they are. */
static bool holds(bench *self, const tenon_tensor *tensor, const unsigned char *expected,
                  size_t count, check_cause cause) {
    size_t total = count + (size_t)2 * MARGIN;
    unsigned char *found = scope_zeros(&self->scope, total),
                  *image = scope_zeros(&self->scope, total);
    memcpy(image + MARGIN, expected, count);
    const DLTensor *view = tenon_dltensor(scope_bytes(&self->scope, HOST, found, MARGIN, count));
    if (!works(self, tenon_to_host(tensor, view))) {
        return false;
    }
    size_t wrong = first_difference(image, found, total);
    if (wrong < total) {
        finding *fault = &self->record->finding;
        fault->cause = cause;
        text_set(&fault->detail, "at byte %td of %zu", (ptrdiff_t)wrong - MARGIN, count);
        text_set(&fault->expected, "0x%02x", image[wrong]);
        text_set(&fault->found, "0x%02x", found[wrong]);
    }
    return wrong == total;
}

static void check_round_trip(bench *self) {
    static const size_t sizes[] = {1, 2, 3, 15, 64, 257, 4097, 300001};
    text *input = &self->record->finding.input;
    for (int i = 0; i < CLI_COUNT(sizes); i++) {
        size_t count = sizes[i], offset = 1 + (size_t)i, total = count + MARGIN;
        unsigned char *outer = make_bytes(self, total), *inner = make_bytes(self, count);
        text_set(input, "%zu bytes there and back", count);
        tenon_tensor *small = upload(self, self->device, inner, count, TENON_COPY_NOW);
        tenon_tensor *whole = upload(self, self->device, outer, total, TENON_COPY_NOW);
        if (!holds(self, small, inner, count, CAUSE_TRANSFER)) {
            return;
        }
        text_set(input, "%zu bytes to offset %zu of a block, and back", count, offset);
        tenon_tensor *part = middle_of(self, whole, offset, count);
        works(self, tenon_copy_into(scope_bytes(&self->scope, HOST, inner, 0, count), part));
        memcpy(outer + offset, inner, count);
        if (!holds(self, whole, outer, total, CAUSE_TRANSFER) ||
            !holds(self, part, inner, count, CAUSE_TRANSFER)) {
            return;
        }
    }
}

static void check_between_devices(bench *self) {
    if (self->device_count < 2) {
        self->record->outcome = OUTCOME_VOID;
        return;
    }
    enum { COUNT = 4099 };
    DLDevice other = {self->device.device_type, (self->device.device_id + 1) % self->device_count};
    text_set(&self->record->finding.input, "%d bytes from device %d to device %d", COUNT,
             self->device.device_id, other.device_id);
    unsigned char *bytes = make_bytes(self, COUNT);
    tenon_tensor *source = upload(self, self->device, bytes, COUNT, TENON_COPY_NOW), *copy = NULL;
    if (works(self, tenon_copy_to(source, other, &copy))) {
        holds(self, scope_tensor(&self->scope, copy), bytes, COUNT, CAUSE_TRANSFER);
    }
}

static bool open_streams(bench *self) {
    tenon_status status = tenon_stream_create(self->device, &self->streams[0]);
    if (status == TENON_UNSUPPORTED || (status == TENON_OK && self->streams[0] == NULL)) {
        self->record->outcome = OUTCOME_SKIPPED;
        text_set(&self->record->finding.detail, "the device has no streams");
        return false;
    }
    return works(self, status) && works(self, tenon_stream_create(self->device, &self->streams[1]));
}

/* Queues uploads on the first stream without waiting, and returns the last. */
static tenon_tensor *queue_uploads(bench *self, unsigned char *bytes) {
    tenon_tensor *last = NULL;
    works(self, tenon_set_stream(self->device, self->streams[0], NULL));
    for (int i = 0; i < QUEUED_COPIES; i++) {
        last = upload(self, self->device, bytes, QUEUED_BYTES, TENON_COPY_ASYNC);
    }
    return last;
}

static void check_stream_order(bench *self) {
    if (!open_streams(self)) {
        return;
    }
    text_set(&self->record->finding.input, "uploads of %d bytes, then a download, on one stream",
             QUEUED_BYTES);
    bool is_right = true;
    for (int round = 0; round < ROUNDS && is_right; round++) {
        unsigned char *bytes = make_bytes(self, QUEUED_BYTES);
        is_right = holds(self, queue_uploads(self, bytes), bytes, QUEUED_BYTES, CAUSE_STREAM_ORDER);
    }
}

static void free_event(void *event) {
    tenon_event_free(event);
}

typedef enum { BY_STREAM, BY_WAITING, BY_ASKING, WAY_COUNT } way;

static bool await_event(bench *self, const tenon_event *event, way how) {
    int32_t done = 0;
    if (how == BY_STREAM) {
        return works(self, tenon_stream_wait(self->device, self->streams[1], event));
    }
    /* Asking shows no life, so an event that is never reached counts as a hang. */
    tenon_status status = how == BY_WAITING ? tenon_event_wait(event) : TENON_OK;
    do {
        status = status == TENON_OK ? tenon_event_query(event, &done) : status;
    } while (status == TENON_OK && how == BY_ASKING && !done && usleep(200) == 0);
    if (works(self, status) && !done) {
        self->record->finding.cause = CAUSE_EVENT;
        text_set(&self->record->finding.detail, "after event_wait, event_query says not done");
    }
    return done;
}

static void check_events(bench *self) {
    static const char *const ways[] = {"stream_wait", "event_wait", "event_query says done"};
    bool is_right = open_streams(self);
    for (int round = 0; round < 2 * WAY_COUNT && is_right; round++) {
        way how = (way)(round % WAY_COUNT);
        text_set(&self->record->finding.input,
                 "uploads and an event on one stream; %s; a download on another", ways[how]);
        unsigned char *bytes = make_bytes(self, QUEUED_BYTES);
        tenon_tensor *last = queue_uploads(self, bytes);
        tenon_event *event = NULL;
        is_right = works(self, tenon_event_record(self->device, self->streams[0], &event));
        scope_defer(&self->scope, free_event, event);
        is_right = is_right && await_event(self, event, how) &&
                   works(self, tenon_set_stream(self->device, self->streams[1], NULL)) &&
                   holds(self, last, bytes, QUEUED_BYTES, CAUSE_EVENT);
    }
}

static const struct {
    const char *name;
    void (*check)(bench *self);
} properties[] = {
    {"round-trip", check_round_trip},
    {"between-devices", check_between_devices},
    {"stream-order", check_stream_order},
    {"events", check_events},
};

const char *device_property(int index) {
    return index < CLI_COUNT(properties) ? properties[index].name : NULL;
}

void run_device_case(const check_options *options, check_case *record) {
    bench self = {.record = record, .device = device_of(record), .seed = (uint64_t)options->seed};
    if (!succeeds(record, CAUSE_START,
                  tenon_device_count(self.device.device_type, &self.device_count))) {
        return;
    }
    for (int i = 0; i < CLI_COUNT(properties); i++) {
        if (strcmp(properties[i].name, record->name) == 0) {
            properties[i].check(&self);
        }
    }
    /* Queued copies read the scope's memory, and its tensors must go before their streams. */
    works(&self, tenon_synchronize(self.device));
    scope_end(&self.scope);
    tenon_set_stream(self.device, NULL, NULL);
    for (int i = 0; i < 2 && self.streams[i] != NULL; i++) {
        works(&self, tenon_stream_destroy(self.device, self.streams[i]));
    }
}
