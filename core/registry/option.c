#include "registry/option.h"

#include "base/log.h"
#include "registry/settings.h"
#include "value/option_value.h"

#include <stdio.h>

#define CORE(name, kind, fallback, choices, help)                                                  \
    { sizeof(tenon_option_def), name, kind, fallback, choices, help }

static const tenon_option_def core_defs[CORE_OPTIONS] = {
    CORE("TENON_PLUGIN_PATH", TENON_OPTION_TEXT, NULL, NULL,
         "folders and files to load plugins from first, separated by ':'"),
    CORE("TENON_BACKEND", TENON_OPTION_TEXT, NULL, NULL,
         "backends to ask first, in order, separated by ','; ^name leaves one out"),
    CORE("TENON_ALLOCATOR", TENON_OPTION_TEXT, NULL, NULL,
         "allocators, separated by ',', each the default for its own device type"),
    CORE("TENON_DEVICE", TENON_OPTION_TEXT, NULL, NULL,
         "the default device; unset, that of the first name in TENON_BACKEND, else cpu"),
    CORE("TENON_THREADS", TENON_OPTION_INT, "0", NULL,
         "the most threads for one op; 0 is the CPUs that affinity and the cgroup quota allow"),
    CORE("TENON_STRICT", TENON_OPTION_BOOL, "0", NULL, "1 lets only backends that were chosen run"),
    CORE("TENON_LOG", TENON_OPTION_CHOICE, "off", "off, error, warn, info, debug, trace",
         "what to write to stderr; trace shows each op, its backend, and who declined"),
    CORE("TENON_SKIP_PLUGINS", TENON_OPTION_TEXT, NULL, NULL,
         "plugins not to load, separated by ','; mine stands for the file tenon-mine.so"),
    CORE("TENON_PRECISION", TENON_OPTION_CHOICE, "exact", "exact, bfloat16, int8",
         "how far a backend may round the operands of linear, attention and conv"),
    CORE("TENON_ROUTE", TENON_OPTION_TEXT, NULL, NULL,
         "who is asked first for an op, or an op and dtype: matmul:float64=mine,exp=cpu"),
    CORE("TENON_MEMORY_LIMIT", TENON_OPTION_TEXT, "none", NULL,
         "the most live bytes on each device, such as 512M"),
    CORE("TENON_PROFILE", TENON_OPTION_TEXT, "0", NULL,
         "at exit, 1 writes a table of ops to stderr, and NAME.json a trace; %p is the process id"),
    CORE("TENON_PIN", TENON_OPTION_BOOL, "0", NULL, "1 keeps each worker on a CPU of its own"),
    CORE("TENON_SPIN", TENON_OPTION_TEXT, "auto", NULL,
         "how long an idle worker waits before it sleeps, such as 0, 200us or 5ms"),
    CORE("OMP_NUM_THREADS", TENON_OPTION_TEXT, NULL, NULL,
         "OpenMP's; its first number is the thread count if TENON_THREADS is unset"),
};

enum { VARIABLE_SIZE = 160 };

static void variable_name(const char *plugin, const char *name, char variable[VARIABLE_SIZE]) {
    snprintf(variable, VARIABLE_SIZE, "TENON_%s_%s", plugin, name);
    for (char *c = variable; *c; c++) {
        if (*c == '-') {
            *c = '_';
        } else if (is_letter(*c)) {
            *c &= ~('a' ^ 'A');
        }
    }
}

static void reject(struct option *option, struct word value, const char *reason) {
    snprintf(option->error, sizeof option->error, "%.100s: bad value \"%.*s\": %.200s",
             option->entry.name, (int)(value.length < 80 ? value.length : 80), value.start, reason);
}

/* Only the core's own values are known to be lists. A plugin's may be JSON, or a command line.
 * `given` is the host's value, or NULL. */
static struct option *option_new(const char *variable, const tenon_option_def *def, bool is_list,
                                 const char *given) {
    const char *raw = given ? given : environment_value(variable);
    struct word typed = word_of(raw ? raw : "");

    char *room;
    struct option *option = entry_new(OPTIONS, sizeof *option, variable,
                                      kept_size(def->fallback) + kept_size(def->choices) +
                                          kept_size(def->help) + typed.length + 1,
                                      &room);
    if (!option) {
        return NULL;
    }
    option->is_from_host = given != NULL;
    option->fallback = entry_keep(&room, def->fallback);
    option->choices = entry_keep(&room, def->choices);
    option->help = entry_keep(&room, def->help);
    typed = (struct word){room, clean_option_value(typed, is_list, room)};
    option->value.is_set = typed.length != 0;
    option->value.text = typed.length ? room : option->fallback;
    if (typed.length && parse_option_value(def, typed, &option->value.number)) {
        return option;
    }
    if (typed.length) {
        reject(option, typed, option_expectation(def).text);
    }
    parse_option_value(def, word_of(option->fallback), &option->value.number);
    return option;
}

/* The core's options are the first of the list, in the order of their enum. */
static struct option *nth_option(int32_t position) {
    struct entry *entry = registry_first(OPTIONS);
    while (entry && position--) {
        entry = entry->next;
    }
    return (struct option *)entry;
}

const tenon_option_value *core_option(enum core_option which) {
    return &nth_option(which)->value;
}

const char *option_source(const struct option *option) {
    return !option->value.is_set ? "default" : option->is_from_host ? "host" : "environment";
}

const char *core_option_name(enum core_option which) {
    return core_defs[which].name;
}

const char *core_option_source(enum core_option which) {
    return option_source(nth_option(which));
}

struct option *core_option_new(enum core_option which, const char *given) {
    struct option *option = option_new(core_defs[which].name, &core_defs[which], true, given);
    if (option && which == OPTION_THREADS && (uint64_t)option->value.number > MAX_THREADS) {
        reject(option, word_of(option->value.text),
               "expected 1 to 1024 threads, or 0 for all usable CPUs");
    }
    return option;
}

tenon_status options_read(void) {
    if (nth_option(CORE_OPTIONS - 1)) {
        return TENON_OK;
    }
    struct entry *chain = NULL;
    for (int32_t i = CORE_OPTIONS - 1; i >= 0; i--) {
        struct option *option = core_option_new(i, NULL);
        if (!option) {
            registry_discard(chain);
            return TENON_NO_MEMORY;
        }
        if (i == OPTION_LOG) {
            log_level = (tenon_log_level)option->value.number;
        }
        option->entry.next = chain;
        chain = &option->entry;
    }
    uint32_t mark = error_mark();
    if (registry_commit(chain) != TENON_OK) {
        registry_discard(chain); /* another thread was first */
        error_take_back(mark);
    }
    return TENON_OK;
}

int32_t chosen_thread_count(void) {
    const tenon_option_value *own = core_option(OPTION_THREADS);
    if (own->is_set) {
        return (int32_t)own->number;
    }
    /* The rest of the list is for nested loops. A value that makes no sense is OpenMP's affair. */
    const char *rest = core_option(OPTION_OPENMP_THREADS)->text;
    struct word first;
    int64_t count = 0;
    if (next_item(&rest, ',', &first)) {
        parse_option_value(&core_defs[OPTION_THREADS], first, &count);
    }
    return (uint64_t)count <= MAX_THREADS ? (int32_t)count : 0;
}

bool next_backend_name(const char **rest, struct word *name, bool *excluded) {
    if (!next_item(rest, ',', name)) {
        return false;
    }
    *excluded = name->start[0] == '^';
    if (*excluded) {
        *name = word_trim((struct word){name->start + 1, name->length - 1});
    }
    return true;
}

tenon_status option_declare(const tenon_option_def *def, tenon_option_value *out) {
    const struct loading *loading = plugin_in_init();
    if (!loading || !out) {
        return FAIL(TENON_INVALID, "option: call it during the plugin's init, with an `out`");
    }
    *out = (tenon_option_value){"", 0, 0};
    tenon_option_def own;
    TRY(copy_table("tenon_option_def", &own, sizeof own, def, sizeof own));
    TRY(check_name("option", own.name, ""));
    int64_t number;
    if (own.kind < TENON_OPTION_TEXT || own.kind > TENON_OPTION_BYTES ||
        (own.kind == TENON_OPTION_CHOICE && !own.choices) ||
        (own.fallback && *own.fallback &&
         !parse_option_value(&own, word_of(own.fallback), &number))) {
        return FAIL(TENON_INVALID, "the option %s has a bad kind, no choices, or a bad default",
                    own.name);
    }
    char variable[VARIABLE_SIZE];
    variable_name(loading->plugin->entry.name, own.name, variable);
    struct option *option = option_new(variable, &own, false, setting_value(variable));
    if (!option) {
        return TENON_NO_MEMORY;
    }
    TRY(registry_add(&option->entry));
    *out = option->value;
    if (*option->error) {
        out->text = option->fallback;
        out->is_set = false;
    }
    return TENON_OK;
}

void option_reject(const char *name, const char *reason) {
    const struct loading *loading = plugin_in_init();
    if (!loading || !name || !reason) {
        return;
    }
    char variable[VARIABLE_SIZE];
    variable_name(loading->plugin->entry.name, name, variable);
    for (struct entry *entry = loading->staged; entry; entry = entry->next) {
        if (entry->kind == OPTIONS && strcmp(entry->name, variable) == 0) {
            struct option *option = (struct option *)entry;
            reject(option, word_of(option->value.text), reason);
        }
    }
}
