#include "bench/allocators.h"

#include "bench/measure.h"
#include "common/records.h"
#include "common/report.h"
#include "common/start.h"

#include <tenon/tenon.h>

enum { PAGE_BYTES = 4096, MESSAGE_SIZE = 1024 };

typedef struct {
    const tenon_allocator *allocator;
    DLDevice device;
    size_t bytes;
} request;

typedef struct {
    json_writer *json;
    DLDevice default_device;
    size_t sizes[SHAPE_LIMIT];
    int size_count;
    char first_failure[MESSAGE_SIZE];
} survey;

/* What fresh pages cost shows only when they are written to. */
static tenon_status use_block(const void *ctx) {
    const request *asked = ctx;
    size_t alignment = asked->bytes < PAGE_BYTES ? 64 : 256; /* as for a tensor */
    void *block = NULL;
    tenon_status status =
        tenon_allocate(asked->allocator, asked->device, asked->bytes, alignment, NULL, &block);
    if (status != TENON_OK) {
        return status;
    }
    for (size_t at = 0; asked->device.device_type == kDLCPU && at < asked->bytes;
         at += PAGE_BYTES) {
        ((volatile char *)block)[at] = 0;
    }
    tenon_deallocate(asked->allocator, asked->device, block, asked->bytes, alignment, NULL);
    return TENON_OK;
}

static void time_block(survey *self, const request *asked) {
    const char *name = tenon_allocator_name(asked->allocator);
    double seconds = 0;
    tenon_status status = use_block(asked);
    status = status == TENON_OK ? measure_step(use_block, asked, asked->device, &seconds) : status;
    if (status != TENON_OK && self->first_failure[0] == '\0') {
        snprintf(self->first_failure, MESSAGE_SIZE, "timing %s: %s", name, tenon_last_error());
    }
    if (self->json == NULL) {
        char text[TIME_TEXT_SIZE];
        printf("  %12s", status == TENON_OK ? measure_spell(seconds, text) : "failed");
        return;
    }
    json_begin_object(self->json, NULL);
    json_integer(self->json, "bytes", (int64_t)asked->bytes);
    json_string(self->json, "status", status == TENON_OK ? "ok" : "failed");
    if (status == TENON_OK) {
        json_number(self->json, "seconds", seconds);
    } else {
        json_string(self->json, "error", tenon_last_error());
    }
    json_end_object(self->json);
}

static void time_allocator(void *ctx, const tenon_field *fields, int32_t field_count) {
    survey *self = ctx;
    const char *name = cli_field(fields, field_count, "name");
    request asked = {0};
    bool starts =
        tenon_parse_device(cli_field(fields, field_count, "device"), &asked.device) == TENON_OK &&
        tenon_find_allocator(name, &asked.allocator) == TENON_OK;
    if (asked.device.device_type == self->default_device.device_type) {
        asked.device = self->default_device;
    }
    char device[TENON_NAME_SIZE];
    tenon_device_name(asked.device, device);
    if (self->json != NULL) {
        json_begin_object(self->json, NULL);
        json_string(self->json, "name", name);
        json_string(self->json, "device", device);
        json_string(self->json, "error", starts ? NULL : tenon_last_error());
        json_begin_array(self->json, "results");
    } else {
        printf("%-14s  %-11s%s", name, device, starts ? "" : "  left out: ");
        cli_print_text(stdout, starts ? "" : tenon_last_error());
    }
    for (int i = 0; starts && i < self->size_count; i++) {
        asked.bytes = self->sizes[i];
        time_block(self, &asked);
    }
    if (self->json != NULL) {
        json_end_array(self->json);
        json_end_object(self->json);
    } else {
        putchar('\n');
    }
    if (starts) {
        tenon_trim(asked.allocator);
    }
}

int bench_allocators(const workload_plan *plan, json_writer *json) {
    survey self = {.json = json, .sizes = {256, 16 << 10, 4 << 20, 64 << 20}, .size_count = 4};
    for (int i = 0; i < plan->shapes.count; i++) {
        const cli_shape *shape = &plan->shapes.items[i];
        DLDataType dtype = shape->dtype.bits != 0 ? shape->dtype : plan->dtype;
        size_t bits = dtype.bits != 0 ? (size_t)dtype.bits * dtype.lanes : 32;
        self.sizes[i] = ((size_t)shape->count * bits + 7) / 8;
        self.size_count = i + 1;
    }
    if (cli_start(&self.default_device) != CLI_OK) {
        return CLI_FAILED;
    }
    if (json != NULL) {
        json_begin_object(json, NULL);
        json_begin_array(json, "allocators");
    } else {
        printf("Best time to allocate a block, touch its pages on the host, and free it\n\n");
        printf("%-14s  %-11s", "allocator", "device");
        for (int i = 0; i < self.size_count; i++) {
            printf("  %10zu B", self.sizes[i]);
        }
        putchar('\n');
    }
    tenon_status status = tenon_inspect("allocators", time_allocator, &self);
    if (json != NULL) {
        json_end_array(json);
        json_end_object(json);
    }
    return status != TENON_OK              ? cli_fail_library()
           : self.first_failure[0] != '\0' ? cli_fail("%s", self.first_failure)
                                           : CLI_OK;
}
