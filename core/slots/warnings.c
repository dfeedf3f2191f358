#include "slots/warnings.h"

#include "registry/loader.h"
#include "registry/option.h"
#include "registry/settings.h"
#include "slots/route.h"

#include <sys/auxv.h>
#include <unistd.h>

enum { PREFIX_LENGTH = sizeof "TENON_" - 1 };

static bool has_prefix(const char *variable) {
    return word_is((struct word){variable, strnlen(variable, PREFIX_LENGTH)}, "TENON_");
}

/* Whether one name is the other with more words before or after it, as NUM_THREADS is THREADS. */
static bool differ_by_words(struct word a, struct word b) {
    struct word whole = a.length > b.length ? a : b;
    struct word part = a.length > b.length ? b : a;
    size_t more = whole.length - part.length;
    return more && ((whole.start[part.length] == '_' &&
                     same_word((struct word){whole.start, part.length}, part)) ||
                    (whole.start[more - 1] == '_' &&
                     same_word((struct word){whole.start + more, part.length}, part)));
}

/* The prefix that all names share would make any two of them look alike. */
static const char *variable_meant(struct word variable) {
    struct word typed = {variable.start + PREFIX_LENGTH, variable.length - PREFIX_LENGTH};
    struct suggestion suggestion = suggestion_for(typed);
    const char *related = NULL;
    for (const struct entry *entry = registry_first(OPTIONS); entry; entry = entry->next) {
        if (has_prefix(entry->name)) {
            suggestion_consider(&suggestion, entry->name + PREFIX_LENGTH);
            if (!related && differ_by_words(typed, word_of(entry->name + PREFIX_LENGTH))) {
                related = entry->name;
            }
        }
    }
    return suggestion.best ? suggestion.best - PREFIX_LENGTH : related;
}

static void check_variable(const char *setting, warning_visitor visit, void *ctx) {
    struct word variable = {setting, strcspn(setting, "=")};
    if (!has_prefix(setting) || strlen(setting) <= variable.length + 1) {
        return;
    }
    const struct entry *known = registry_find(OPTIONS, variable);
    if (known && memcmp(known->name, setting, variable.length) == 0) {
        return;
    }
    struct suggestion suggestion = {.best = variable_meant(variable)};
    struct text text;
    text_start(&text);
    text_add(&text, "%.*s is set, but neither Tenon nor a loaded plugin reads it",
             WORD_ARGUMENTS(variable));
    suggestion_add(&suggestion, &text);
    visit(ctx, suggestion.best ? TENON_LOG_WARN : TENON_LOG_INFO, text.data);
}

static void check_left_out(const char *variable, enum entry_kind kind, struct word name,
                           warning_visitor visit, void *ctx) {
    struct suggestion suggestion = suggestion_for(name);
    for (const struct entry *entry = registry_first(kind); entry; entry = entry->next) {
        suggestion_consider(&suggestion, entry->name);
    }
    /* A plugin that was left out is not registered, so only a likeness gives a slip away. */
    if (kind == PLUGINS ? !suggestion.best : registry_find(kind, name) != NULL) {
        return;
    }
    struct text text;
    text_start(&text);
    text_add(&text, "%s: there is no %s \"%.*s\" to leave out", variable, entry_kind_name(kind),
             WORD_ARGUMENTS(name));
    suggestion_add(&suggestion, &text);
    visit(ctx, TENON_LOG_WARN, text.data);
}

static bool names_skipped_file(struct word name) {
    for (const struct entry *entry = registry_first(SKIPPED); entry; entry = entry->next) {
        const char *slash = strrchr(entry->name, '/');
        if (slash && names_plugin(name, slash + 1)) {
            return true;
        }
    }
    return false;
}

static bool has_kernel(const struct rule *rule) {
    const tenon_backend_def *def = &rule->backend->def;
    for (int32_t type = 0; type < (rule->dtype.bits ? 1 : TYPE_OTHER); type++) {
        DLDataType dtype = rule->dtype.bits ? rule->dtype : dtype_of_type[type];
        if (def->lookup(def->ctx, rule->op->info.name, dtype)) {
            return true;
        }
    }
    return false;
}

/* A route that does not parse is an error, which the next call reports. */
static void check_route(warning_visitor visit, void *ctx) {
    const tenon_route *route;
    struct saved_error saved;
    error_save(&saved);
    route_parse(core_option(OPTION_ROUTE)->text, false, &route);
    error_restore(&saved);
    for (int32_t i = 0; route && i < route->count; i++) {
        const struct rule *rule = &route->rules[i];
        if (!has_kernel(rule)) {
            struct text text;
            text_start(&text);
            text_add(&text, "TENON_ROUTE: the backend %s has no kernel for %s%s%s",
                     rule->backend->entry.name, rule->op->info.name, rule->dtype.bits ? " of " : "",
                     rule->dtype.bits ? dtype_text(rule->dtype).text : "");
            visit(ctx, TENON_LOG_WARN, text.data);
        }
    }
}

void visit_warnings(warning_visitor visit, void *ctx) {
    struct word name;
    const char *rest = core_option(OPTION_BACKEND)->text;
    for (bool excluded; next_backend_name(&rest, &name, &excluded);) {
        if (excluded) {
            check_left_out("TENON_BACKEND", BACKENDS, name, visit, ctx);
        }
    }
    for (rest = core_option(OPTION_SKIP_PLUGINS)->text; next_item(&rest, ',', &name);) {
        if (!names_skipped_file(name)) {
            check_left_out("TENON_SKIP_PLUGINS", PLUGINS, name, visit, ctx);
        }
    }
    check_route(visit, ctx);
    for (const struct setting *setting = latest_setting(); setting; setting = setting->earlier) {
        if (!setting->is_void) {
            check_variable(setting->text, visit, ctx);
        }
    }
    for (size_t i = 0; !ignores_environment && !getauxval(AT_SECURE) && environ && environ[i];
         i++) {
        check_variable(environ[i], visit, ctx);
    }
}
