#include "registry/registry.h"

#include "base/file_descriptors.h"
#include "base/float_mode.h"
#include "base/libraries.h"
#include "base/lock.h"
#include "base/pool.h"
#include "registry/callbacks.h"

static _Atomic(struct entry *) firsts[ENTRY_KINDS];
static struct entry *lasts[ENTRY_KINDS];
static _Atomic(struct entry *) unlisted; /* of every kind */
uint64_t registry_generation;
_Atomic(const struct config *) current_config;

const char *entry_kind_name(enum entry_kind kind) {
    static const char names[ENTRY_KINDS][10] = {"plugin", "allocator", "backend", "device",
                                                "op",     "option",    "file"};
    return names[kind];
}

struct loading *plugin_in_init(void) {
    const struct thread *thread = thread_if_any();
    return thread && thread->loading && thread->loading->plugin ? thread->loading : NULL;
}

size_t kept_size(const char *string) {
    return (string ? strlen(string) : 0) + 1;
}

const char *entry_keep(char **room, const char *string) {
    char *copy = *room;
    *room = stpcpy(copy, string ? string : "") + 1;
    return copy;
}

void *entry_new(enum entry_kind kind, size_t size, const char *name, size_t string_bytes,
                char **room) {
    struct loading *loading = plugin_in_init();
    struct entry *entry = calloc(1, size + kept_size(name) + string_bytes);
    if (!entry) {
        if (loading) {
            loading->starved = true;
        }
        fail_no_memory("the registry");
        return NULL;
    }
    *room = (char *)entry + size;
    entry->kind = kind;
    entry->name = entry_keep(room, name);
    entry->plugin = loading ? loading->plugin->entry.name : "";
    return entry;
}

struct entry *registry_first(enum entry_kind kind) {
    return firsts[kind];
}

struct entry *registry_first_unlisted(void) {
    return unlisted;
}

struct entry *registry_find(enum entry_kind kind, struct word name) {
    struct entry *entry = firsts[kind];
    while (entry && !word_is(name, entry->name)) {
        entry = entry->next;
    }
    return entry;
}

static bool ranks_before(const struct entry *a, const struct entry *b) {
    return a->priority != b->priority ? a->priority > b->priority : strcmp(a->name, b->name) < 0;
}

struct entry *registry_next_default(enum entry_kind kind, DLDeviceType type,
                                    const struct entry *after) {
    struct entry *best = NULL;
    for (struct entry *entry = firsts[kind]; entry; entry = entry->next) {
        if (entry->device_type == type && entry->priority > TENON_PRIORITY_CHOSEN &&
            (!after || ranks_before(after, entry)) && (!best || ranks_before(entry, best))) {
            best = entry;
        }
    }
    return best;
}

/* The first entry of a chain that has the name of `entry`, or is a driver for the same devices. */
static const struct entry *find_rival(const struct entry *entry, const struct entry *chain) {
    for (; *entry->name && chain; chain = chain->next) {
        if (chain->kind != entry->kind) {
            continue;
        }
        bool same_name = entry->kind == SKIPPED ? strcmp(entry->name, chain->name) == 0
                                                : word_is(word_of(entry->name), chain->name);
        if (same_name || (entry->kind == DRIVERS && chain->device_type == entry->device_type)) {
            return chain;
        }
    }
    return NULL;
}

static tenon_status fail_taken(const struct entry *rival) {
    return FAIL(TENON_INVALID, "the %s \"%s\" is already registered%s%s",
                entry_kind_name(rival->kind), rival->name, *rival->plugin ? ", by the plugin " : "",
                rival->plugin);
}

void registry_discard(struct entry *chain) {
    while (chain) {
        struct entry *next = chain->next;
        free(chain);
        chain = next;
    }
}

static void append(struct entry *entry) {
    if (!*entry->name) {
        entry->next = unlisted;
        unlisted = entry;
        return;
    }
    entry->next = NULL;
    *(lasts[entry->kind] ? &lasts[entry->kind]->next : &firsts[entry->kind]) = entry;
    lasts[entry->kind] = entry;
    registry_generation++;
    current_config = NULL;
}

/* exit() may destroy a plugin's statics before a global of the host's that still has tensors. This
 * runs just ahead of that, and leaves their memory to the system. */
static void stop_freeing(void *plugin) {
    pool_stop_retiring();
    core_lock();
    struct entry *lists[] = {firsts[ALLOCATORS], firsts[BACKENDS], unlisted};
    for (int32_t i = 0; i < COUNT_OF(lists); i++) {
        for (struct entry *entry = lists[i]; entry; entry = entry->next) {
            if (entry->plugin == ((struct entry *)plugin)->name) {
                callbacks_stop_freeing(entry);
            }
        }
    }
    core_unlock();
}

/* The C++ ABI's atexit(), which passes an argument. `library` is only a key, but if it is NULL
 * ThreadSanitizer drops the argument. */
int call_at_exit(void (*callback)(void *), void *argument, void *library) __asm__("__cxa_atexit");

/* It covers the statics that exist by now. `name` is an entry's `plugin`. */
static void guard_statics(const char *name) {
    for (struct entry *entry = registry_first(PLUGINS); entry; entry = entry->next) {
        if (entry->name == name && library_uses_atexit(((struct plugin *)entry)->handle)) {
            call_at_exit(stop_freeing, entry, entry);
        }
    }
}

tenon_status registry_commit(struct entry *chain) {
    const char *plugin = chain->kind == PLUGINS ? chain->name : NULL;
    const struct entry *rival = NULL;
    core_lock();
    for (const struct entry *entry = chain; entry && !rival; entry = entry->next) {
        rival = find_rival(entry, firsts[entry->kind]);
    }
    while (chain && !rival) {
        struct entry *next = chain->next;
        append(chain);
        chain = next;
    }
    core_unlock();
    if (rival) {
        return fail_taken(rival);
    }
    guard_statics(plugin);
    return TENON_OK;
}

tenon_status registry_add(struct entry *entry) {
    struct loading *loading = plugin_in_init();
    if (!loading) {
        callbacks_keep_loaded(entry); /* as a plugin's are anyway */
        tenon_status status = registry_commit(entry);
        if (status != TENON_OK) {
            free(entry);
        }
        return status;
    }
    const struct entry *rival = find_rival(entry, firsts[entry->kind]);
    rival = rival ? rival : find_rival(entry, loading->staged);
    if (rival) {
        free(entry);
        return fail_taken(rival);
    }
    struct entry *last = loading->staged; /* the plugin's own entry comes first */
    while (last->next) {
        last = last->next;
    }
    last->next = entry;
    return TENON_OK;
}

tenon_status check_word(const char *what, struct word name, const char *extra) {
    enum { LONGEST_NAME = 63 };
    bool is_good = name.length > 0 && name.length <= LONGEST_NAME;
    for (const char *c = name.start; is_good && c < name.start + name.length; c++) {
        is_good = is_letter(*c) || is_digit(*c) || strchr("_-", *c) || strchr(extra, *c);
    }
    return is_good ? TENON_OK
                   : FAIL(TENON_INVALID,
                          "the %s name \"%.*s\" must be 1 to %d letters, digits and characters of "
                          "\"_-%s\"",
                          what, WORD_ARGUMENTS(name), LONGEST_NAME, extra);
}

tenon_status check_name(const char *what, const char *name, const char *extra) {
    return name ? check_word(what, word_of(name), extra)
                : FAIL(TENON_INVALID, "the %s has no name", what);
}

tenon_status copy_table(const char *what, void *to, size_t size, const void *from, size_t minimum) {
    memset(to, 0, size);
    if (!from) {
        return FAIL(TENON_INVALID, "the %s is NULL", what);
    }
    size_t given = *(const size_t *)from;
    if (given < minimum) {
        return FAIL(TENON_INVALID, "the struct_size of a %s is %zu, and must be at least %zu", what,
                    given, minimum);
    }
    /* Half a pointer is no field. */
    memcpy(to, from, (given < size ? given : size) / sizeof(void *) * sizeof(void *));
    return TENON_OK;
}

/* It is likely to open a library. */
static tenon_status run_start(tenon_status (*start)(void *ctx), void *ctx) {
    GUARD_FLOAT_STATE();
    unsigned covered = descriptors_cover();
    linker_enter();
    tenon_status status = start(ctx);
    linker_leave();
    descriptors_uncover(covered);
    return status;
}

tenon_status entry_start(const struct entry *entry, atomic_bool *started,
                         tenon_status (*start)(void *ctx), void *ctx) {
    if (*started) {
        return TENON_OK;
    }
    uint32_t mark = error_mark();
    tenon_status status = start ? run_start(start, ctx) : TENON_OK;
    if (status != TENON_OK) {
        /* For any other status, a backend that nobody chose is passed over for good. */
        status = linker_blames_shortage(reason_since(mark)) ? TENON_NO_MEMORY : status;
        return FAIL(status, "the %s \"%s\" cannot start: %s", entry_kind_name(entry->kind),
                    entry->name, reason_since(mark));
    }
    if (start) {
        guard_statics(entry->plugin);
    }
    *started = true;
    return TENON_OK;
}
