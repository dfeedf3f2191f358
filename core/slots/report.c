#include "slots/report.h"

#include "base/log.h"
#include "registry/allocator.h"
#include "registry/device.h"
#include "registry/option.h"
#include "slots/route.h"
#include "slots/slots.h"

#include <inttypes.h>
#include <stdio.h>

enum { SLOT, DEVICE, VALUE, SOURCE, DETAIL, FIELDS };

struct visitor {
    tenon_visitor visit;
    void *ctx;
};

/* Which of a slot's layers are filled. */
struct origin {
    bool in_thread;
    bool in_global;
    bool in_option;
    enum core_option option;
    const char *why_default;
};

static void report(struct visitor visitor, const char *slot, const char *device, const char *value,
                   struct origin origin) {
    const char *source = origin.in_thread ? "thread" : origin.in_global ? "global" : NULL;
    struct short_text detail = {""};
    if (!source && origin.in_option) {
        source = core_option_source(origin.option);
        snprintf(detail.text, sizeof detail.text, "from %s", core_option_name(origin.option));
    }
    tenon_field fields[FIELDS] = {{"slot", slot},
                                  {"device", device},
                                  {"value", value},
                                  {"source", source ? source : "default"},
                                  {"detail", source ? detail.text : origin.why_default}};
    visitor.visit(visitor.ctx, fields, FIELDS);
}

static struct origin origin_of(bool in_thread, bool in_global, enum core_option option) {
    return (struct origin){in_thread, in_global, core_option(option)->is_set, option, ""};
}

static struct name_text number_text(uint64_t number) {
    struct name_text result;
    snprintf(result.text, sizeof result.text, "%" PRIu64, number);
    return result;
}

static void report_type(struct visitor visitor, struct context context, DLDeviceType type) {
    const struct tenon_slots *own = &context.thread->slots;
    const struct defaults *defaults = &context.config->types[type];
    const tenon_allocator *allocator = effective_allocator(context, type);
    if (allocator) {
        report(visitor, "allocator", device_type_text(type).text, allocator->entry.name,
               (struct origin){own->allocators[type], global_slots.allocators[type],
                               defaults->allocator_is_chosen, OPTION_ALLOCATOR, "by priority"});
    }
    const tenon_backend *backend = slot_backend(context.thread, type);
    if (backend || defaults->backend_count) {
        report(visitor, "backend", device_type_text(type).text,
               (backend ? backend : defaults->backends[0])->entry.name,
               (struct origin){backend && backend == own->backends[type], backend,
                               defaults->chosen_count, OPTION_BACKEND, "by priority"});
    }
}

void visit_slots(struct context context, tenon_visitor visit, void *ctx) {
    struct visitor visitor = {visit, ctx};
    const struct tenon_slots *own = &context.thread->slots;
    for (DLDeviceType type = 1; has_slots(type); type++) {
        report_type(visitor, context, type);
    }
    report(visitor, "threads", "", number_text((uint64_t)effective_threads(context)).text,
           (struct origin){own->threads, global_slots.threads, chosen_thread_count(),
                           core_option(OPTION_THREADS)->is_set ? OPTION_THREADS
                                                               : OPTION_OPENMP_THREADS,
                           "the usable CPUs"});
    report(visitor, "device", "", device_text(context.config->device).text,
           (struct origin){false, false, context.config->device_is_chosen,
                           core_option(OPTION_DEVICE)->is_set ? OPTION_DEVICE : OPTION_BACKEND,
                           ""});
    const tenon_route *route = effective_route(context);
    report(visitor, "route", "", route->count ? route->text : "none",
           origin_of(own->route, global_slots.route, OPTION_ROUTE));
    report(visitor, "precision", "", tenon_precision_name(effective_precision(context)),
           origin_of(own->precision, global_slots.precision, OPTION_PRECISION));
    uint64_t limit = effective_memory_limit(context);
    report(visitor, "memory_limit", "", limit == TENON_NO_LIMIT ? "none" : number_text(limit).text,
           origin_of(own->memory_limit, meter.global_limit, OPTION_MEMORY_LIMIT));
}

/* The lines of one report, and of the one before it, by their hashes. */
enum { REMEMBERED_LINES = 64 };
static _Atomic uint64_t last_lines[REMEMBERED_LINES];

struct lines {
    uint64_t hashes[REMEMBERED_LINES];
    int32_t count;
};

static void log_if_new(struct lines *lines, const struct text *line) {
    uint64_t hash = 1;
    for (size_t i = 0; i < line->length; i++) {
        hash = hash * 1000003 + (unsigned char)line->data[i];
    }
    lines->hashes[lines->count++ % REMEMBERED_LINES] = hash;
    for (int32_t i = 0; i < REMEMBERED_LINES; i++) {
        if (last_lines[i] == hash) {
            return;
        }
    }
    log_message(TENON_LOG_INFO, line->data);
}

static void log_slot(void *lines, const tenon_field *fields, int32_t field_count) {
    (void)field_count;
    struct text line;
    text_start(&line);
    text_add(&line, "%s%s%s is %s (%s%s%s)", fields[SLOT].value,
             *fields[DEVICE].value ? " for " : "", fields[DEVICE].value,
             *fields[VALUE].value ? fields[VALUE].value : "unlisted", fields[SOURCE].value,
             *fields[DETAIL].value ? ", " : "", fields[DETAIL].value);
    log_if_new(lines, &line);
}

void log_choices(struct context context) {
    if (!logs(TENON_LOG_INFO) || !context.config) {
        return;
    }
    struct lines lines = {0};
    for (const struct entry *entry = registry_first(OPTIONS); entry; entry = entry->next) {
        const struct option *option = (const struct option *)entry;
        if (option->value.is_set) {
            struct text line;
            text_start(&line);
            text_add(&line, "%s is %s (%s)", entry->name, option->value.text,
                     option_source(option));
            log_if_new(&lines, &line);
        }
    }
    visit_slots(context, log_slot, &lines);
    for (int32_t i = 0; i < REMEMBERED_LINES; i++) {
        last_lines[i] = lines.hashes[i];
    }
}

const char *tenon_precision_name(tenon_precision precision) {
    static const char names[][9] = {"", "exact", "bfloat16", "int8"};
    return names[precision > 0 && precision < COUNT_OF(names) ? precision : 0];
}
