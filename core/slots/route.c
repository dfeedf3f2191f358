#include "slots/route.h"

#include "base/lock.h"
#include "registry/discovery.h"

#include <stdio.h>

static const tenon_route *newest; /* under the core's lock */

/* Cuts a word at a character, and returns what follows: NULL in `start` if it is not there. */
static struct word split(struct word *word, char separator) {
    const char *at = memchr(word->start, separator, word->length);
    if (!at) {
        return (struct word){NULL, 0};
    }
    struct word rest = {at + 1, word->length - (size_t)(at + 1 - word->start)};
    *word = word_trim((struct word){word->start, (size_t)(at - word->start)});
    return word_trim(rest);
}

static tenon_status parse_rule(struct word item, bool may_start, struct rule *rule) {
    struct word op = item;
    struct word backend = split(&op, '=');
    struct word dtype = split(&op, ':');
    if (!op.length || !backend.length || (dtype.start && !dtype.length)) {
        return FAIL(TENON_INVALID,
                    "bad route \"%.*s\": expected OP=BACKEND or OP:DTYPE=BACKEND, separated by ','",
                    WORD_ARGUMENTS(item));
    }
    struct short_text name;
    snprintf(name.text, sizeof name.text, "%.*s", WORD_ARGUMENTS(op));
    TRY(tenon_find_op(name.text, &rule->op));
    if (rule->op->info.kind == TENON_OP_VIEW) {
        return FAIL(TENON_INVALID, "%s makes a view, which no backend computes", name.text);
    }
    TRY(dtype.start ? parse_dtype(dtype, &rule->dtype) : TENON_OK);
    struct entry *entry;
    TRY(find_entry(BACKENDS, backend, &entry));
    rule->backend = (tenon_backend *)entry;
    return may_start ? backend_start((tenon_backend *)entry) : TENON_OK;
}

static bool is_for(const struct rule *rule, const tenon_op *op, DLDataType dtype,
                   DLDeviceType type) {
    return rule->op == op && same_dtype(rule->dtype, dtype) &&
           rule->backend->entry.device_type == type;
}

const tenon_backend *route_lookup(const tenon_route *route, const tenon_op *op, DLDataType dtype,
                                  DLDeviceType type) {
    const tenon_backend *for_any = NULL;
    for (const struct rule *rule = route->rules; rule < route->rules + route->count; rule++) {
        if (is_for(rule, op, dtype, type)) {
            return rule->backend;
        }
        for_any = is_for(rule, op, (DLDataType){0}, type) ? rule->backend : for_any;
    }
    return for_any;
}

static tenon_status add_rule(tenon_route *route, struct word item, bool may_start) {
    struct rule *rule = &route->rules[route->count];
    TRY(parse_rule(item, may_start, rule));
    for (const struct rule *earlier = route->rules; earlier < rule; earlier++) {
        if (is_for(earlier, rule->op, rule->dtype, rule->backend->entry.device_type)) {
            return earlier->backend == rule->backend
                       ? TENON_OK
                       : FAIL(TENON_INVALID, "%s is routed to both %s and %s; name one of them",
                              rule->op->info.name, earlier->backend->entry.name,
                              rule->backend->entry.name);
        }
    }
    route->count++;
    return TENON_OK;
}

static void spell(const tenon_route *route, char *text) {
    for (const struct rule *rule = route->rules; rule < route->rules + route->count; rule++) {
        text = stpcpy(stpcpy(text, rule > route->rules ? "," : ""), rule->op->info.name);
        if (rule->dtype.bits) {
            text = stpcpy(stpcpy(text, ":"), dtype_text(rule->dtype).text);
        }
        text = stpcpy(stpcpy(text, "="), rule->backend->entry.name);
    }
}

static bool same_rules(const tenon_route *a, const tenon_route *b) {
    bool same = a->count == b->count;
    for (int32_t i = 0; same && i < a->count; i++) {
        const struct rule *rule = &a->rules[i];
        same = rule->op == b->rules[i].op && rule->backend == b->rules[i].backend &&
               same_dtype(rule->dtype, b->rules[i].dtype);
    }
    return same;
}

/* Consumes `route`, and returns the one that stands for all that equal it. */
static const tenon_route *keep(tenon_route *route) {
    for (int32_t i = 0; i < route->count; i++) {
        ((tenon_op *)route->rules[i].op)->is_routed = true;
    }
    core_lock();
    const tenon_route *kept = newest;
    while (kept && !same_rules(kept, route)) {
        kept = kept->older;
    }
    if (!kept) {
        route->older = newest;
        newest = route;
    }
    core_unlock();
    if (kept) {
        free(route);
    }
    return kept ? kept : route;
}

tenon_status route_parse(const char *text, bool may_start, const tenon_route **out) {
    static const tenon_route empty = {.text = ""};
    size_t count = word_is(word_trim(word_of(text)), "none") ? 0 : (size_t)count_items(text, ',');
    *out = count ? NULL : &empty;
    if (!count) {
        return TENON_OK;
    }
    /* A dtype's full name may be longer than the one that was typed. */
    size_t rule_bytes = sizeof(tenon_route) + count * sizeof(struct rule);
    tenon_route *route = calloc(1, rule_bytes + strlen(text) + count * TENON_NAME_SIZE);
    if (!route) {
        return fail_no_memory("a route");
    }
    for (struct word item; next_item(&text, ',', &item);) {
        tenon_status status = add_rule(route, item, may_start);
        if (status != TENON_OK) {
            free(route);
            return status;
        }
    }
    spell(route, (char *)route + rule_bytes);
    route->text = (char *)route + rule_bytes;
    *out = keep(route);
    return TENON_OK;
}

tenon_status tenon_find_route(const char *text, const tenon_route **out) {
    if (out) {
        *out = NULL;
    }
    return text && out ? route_parse(text, true, out)
                       : fail_null("tenon_find_route", "an argument");
}

const char *tenon_route_text(const tenon_route *route) {
    return route ? route->text : "";
}
