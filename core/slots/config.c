#include "slots/config.h"

#include "base/cpu_count.h"
#include "base/lock.h"
#include "base/log.h"
#include "registry/allocator.h"
#include "registry/backend.h"
#include "registry/device.h"
#include "registry/discovery.h"
#include "registry/option.h"

static struct config *newest; /* under the core's lock */

static tenon_status blame(const char *variable, tenon_status status) {
    return status == TENON_OK ? status : FAIL(status, "%s: %s", variable, tenon_last_error());
}

/* Takes the next name of TENON_BACKEND, and says whether it had a '^'. */
static bool next_backend_name(const char **rest, struct word *name, bool *excluded) {
    if (!next_item(rest, ',', name)) {
        return false;
    }
    *excluded = name->start[0] == '^';
    if (*excluded) {
        *name = word_trim((struct word){name->start + 1, name->length - 1});
    }
    return true;
}

static bool is_excluded(const struct entry *backend) {
    const char *rest = core_option(OPTION_BACKEND)->text;
    struct word name;
    for (bool excluded; next_backend_name(&rest, &name, &excluded);) {
        if (excluded && word_is(name, backend->name)) {
            return true;
        }
    }
    return false;
}

void describe_left_out(struct text *text, DLDeviceType type) {
    for (const struct entry *entry = registry_first(BACKENDS); entry; entry = entry->next) {
        if (entry->device_type == type && is_excluded(entry)) {
            text_add(text, "; TENON_BACKEND leaves out %s", entry->name);
        }
    }
}

/* Makes sure that each backend that is asked for exists and starts. */
static tenon_status check_backends(struct config *config, bool may_start) {
    const char *rest = core_option(OPTION_BACKEND)->text;
    struct word name;
    for (bool excluded; next_backend_name(&rest, &name, &excluded);) {
        if (excluded) {
            /* One setting may serve machines with and without the plugin. */
            if (!registry_find(BACKENDS, name)) {
                log_line(TENON_LOG_WARN, "TENON_BACKEND: there is no backend \"%.*s\" to leave out",
                         WORD_ARGUMENTS(name));
            }
            continue;
        }
        struct entry *entry;
        TRY(find_entry(BACKENDS, name, &entry));
        if (is_excluded(entry)) {
            return FAIL(TENON_INVALID, "\"%s\" is both asked for and left out", entry->name);
        }
        TRY(may_start ? backend_start((tenon_backend *)entry) : TENON_OK);
        if (!config->device_is_chosen) {
            config->device = (DLDevice){entry->device_type, 0};
            config->device_is_chosen = true;
        }
    }
    return TENON_OK;
}

/* `end` bounds the room, since another thread may have registered more since it was counted. */
static void add_backend(struct defaults *defaults, const tenon_backend **end,
                        const struct entry *entry) {
    const tenon_backend *backend = (const tenon_backend *)entry;
    for (int32_t i = 0; i < defaults->backend_count; i++) {
        if (defaults->backends[i] == backend) {
            return;
        }
    }
    if (defaults->backends + defaults->backend_count < end && !is_excluded(entry)) {
        defaults->backends[defaults->backend_count++] = backend;
    }
}

static void order_backends(struct config *config, size_t room) {
    const tenon_backend **next = config->backends;
    for (DLDeviceType type = 1; has_slots(type); type++) {
        struct defaults *defaults = &config->types[type];
        defaults->backends = next;
        const char *rest = core_option(OPTION_BACKEND)->text;
        struct word name;
        for (bool excluded; next_backend_name(&rest, &name, &excluded);) {
            const struct entry *entry = registry_find(BACKENDS, name);
            if (entry && entry->device_type == type) {
                add_backend(defaults, config->backends + room, entry);
            }
        }
        defaults->chosen_count = (int16_t)defaults->backend_count;
        for (const struct entry *entry = NULL;
             (entry = registry_next_default(BACKENDS, type, entry));) {
            add_backend(defaults, config->backends + room, entry);
        }
        if (config->strict ? defaults->chosen_count : defaults->backend_count) {
            defaults->first = defaults->backends[0];
        }
        next += defaults->backend_count;
    }
}

static tenon_status choose_allocators(struct config *config, bool may_start) {
    const char *rest = core_option(OPTION_ALLOCATOR)->text;
    for (struct word name; next_item(&rest, ',', &name);) {
        struct entry *entry;
        TRY(find_entry(ALLOCATORS, name, &entry));
        tenon_allocator *allocator = (tenon_allocator *)entry;
        struct defaults *defaults = &config->types[entry->device_type];
        if (defaults->allocator && defaults->allocator != allocator) {
            return FAIL(TENON_INVALID, "\"%s\" and \"%s\" are both for %s; name one of them",
                        defaults->allocator->entry.name, entry->name,
                        device_type_text(entry->device_type).text);
        }
        TRY(may_start ? allocator_start(allocator) : TENON_OK);
        defaults->allocator = allocator;
        defaults->allocator_is_chosen = true;
    }
    for (DLDeviceType type = 1; has_slots(type); type++) {
        if (!config->types[type].allocator) {
            config->types[type].allocator =
                (const tenon_allocator *)registry_next_default(ALLOCATORS, type, NULL);
        }
    }
    return TENON_OK;
}

static tenon_status choose_device(struct config *config, bool may_start) {
    const tenon_option_value *option = core_option(OPTION_DEVICE);
    if (!option->is_set) {
        return TENON_OK;
    }
    config->device_is_chosen = true;
    TRY(tenon_parse_device(option->text, &config->device));
    return may_start ? device_check_exists(config->device) : TENON_OK;
}

static tenon_status fill(struct config *config, size_t room, bool may_start) {
    TRY(options_check());
    config->strict = core_option(OPTION_STRICT)->number;
    config->threads = (int32_t)core_option(OPTION_THREADS)->number;
    if (!config->threads) {
        config->threads = usable_cpu_count();
    }
    config->device = HOST;
    TRY(blame("TENON_BACKEND", check_backends(config, may_start)));
    TRY(blame("TENON_ALLOCATOR", choose_allocators(config, may_start)));
    TRY(blame("TENON_DEVICE", choose_device(config, may_start)));
    order_backends(config, room);
    return TENON_OK;
}

tenon_status config_build(const struct config **out) {
    struct thread *thread;
    TRY(need_thread(&thread));
    TRY(discover());
    core_lock();
    uint64_t generation = registry_generation;
    core_unlock();
    size_t room = 0;
    for (const struct entry *entry = registry_first(BACKENDS); entry; entry = entry->next) {
        room++;
    }
    struct config *config = calloc(1, sizeof *config + room * sizeof(tenon_backend *));
    if (!config) {
        return fail_no_memory("the table of defaults");
    }

    /* A library that a `start` callback opens may call Tenon from its constructor. That call gets
     * a config of its own, which starts nothing and which no other call sees. */
    bool nested = thread->starting;
    thread->starting = true;
    tenon_status status = fill(config, room, !nested);
    thread->starting = nested;
    if (status != TENON_OK) {
        log_message(TENON_LOG_ERROR, tenon_last_error());
        free(config);
        return status;
    }
    core_lock();
    config->older = newest;
    newest = config;
    if (!nested && discovery_is_complete() && generation == registry_generation) {
        current_config = config;
    }
    core_unlock();
    *out = config;
    return TENON_OK;
}

tenon_status context_build(struct context *context) {
    TRY(need_thread(&context->thread));
    return need_config(&context->config);
}

tenon_status tenon_init(void) {
    const struct config *config;
    return need_config(&config);
}

tenon_status tenon_default_device(DLDevice *out) {
    if (!out) {
        return fail_null("tenon_default_device", "out");
    }
    const struct config *config;
    TRY(need_config(&config));
    TRY(device_check_exists(config->device));
    *out = config->device;
    return TENON_OK;
}
