#include "registry/loader.h"

#include "base/file_descriptors.h"
#include "base/float_mode.h"
#include "base/libraries.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/tally.h"
#include "registry/callbacks.h"
#include "registry/copies.h"
#include "registry/option.h"
#include "registry/plugin_file.h"
#include "registry/refused_files.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Any number of threads may dlopen a plugin, but only the one with the claim runs its `init`. */
struct claim {
    struct claim *next;
    const struct plugin *plugin;
};

static const tenon_host *services;
static struct claim *claims; /* under the core's lock */

/* A waiter may be in a library's constructor, and so hold the dynamic linker's lock, which the
 * `init` that it waits for may need. Giving up breaks that circle. */
enum { CLAIM_PATIENCE_SECONDS = 5 };

void loader_offer(const tenon_host *host) {
    services = host;
}

void loader_after_fork(void) {
    claims = NULL;
}

/* Never closed: its constructors or its init may have left threads or handlers behind. */
static void *open_library(const char *path, bool *starved) {
    linker_enter();
    errno = 0;
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    *starved = errno == ENOMEM;
    linker_leave();
    return handle;
}

bool names_plugin(struct word item, const char *name) {
    const size_t before = strlen("tenon-"), round = strlen("tenon-.so");
    struct word stem = word_of(name);
    if (stem.length > round && strncmp(name, "tenon-", before) == 0) {
        stem = (struct word){name + before, stem.length - round};
    }
    return same_word(item, stem) || word_is(item, name);
}

static tenon_status check_wanted(const char *name) {
    const char *rest = core_option(OPTION_SKIP_PLUGINS)->text;
    for (struct word item; next_item(&rest, ',', &item);) {
        if (names_plugin(item, name)) {
            return FAIL(TENON_INVALID, "TENON_SKIP_PLUGINS leaves it out");
        }
    }
    return TENON_OK;
}

static tenon_status check_file(const char *path, struct stat *about, enum load_outcome *outcome) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        int cause = errno;
        if (cause == ENOMEM || cause == EMFILE || cause == ENFILE) {
            *outcome = STARVED;
            return FAIL(TENON_NO_MEMORY, "cannot open it: %s", strerror(cause));
        }
        return FAIL(cause == ENOENT ? TENON_NOT_FOUND : TENON_INVALID, "cannot open it: %s",
                    strerror(cause));
    }
    tenon_status status;
    if (fstat(file, about) == 0 && S_ISREG(about->st_mode)) {
        status = plugin_file_check(file, (uint64_t)about->st_size);
    } else {
        status = FAIL(TENON_INVALID, "not a regular file");
    }
    close(file);
    return status;
}

static tenon_status check_def(const tenon_plugin_def *given, tenon_plugin_def *def) {
    /* Another major version may have another layout from here on. */
    if (given && TENON_HAS(given, abi_major) && given->abi_major != TENON_ABI_MAJOR) {
        return FAIL(TENON_VERSION, "it was built for ABI major version %u, and this Tenon has %u",
                    given->abi_major, TENON_ABI_MAJOR);
    }
    TRY(copy_table("tenon_plugin_def", def, sizeof *def, given,
                   offsetof(tenon_plugin_def, init) + sizeof def->init));
    TRY(check_name("plugin", def->name, "."));
    TRY(check_wanted(def->name));
    return def->init ? TENON_OK : FAIL(TENON_INVALID, "its tenon_plugin_def has no init");
}

static tenon_status read_def(void *handle, tenon_plugin_def *def) {
    const tenon_plugin_def *(*entry_point)(void) = NULL;
    void *symbol = dlsym(handle, "tenon_plugin");
    if (!symbol) {
        dlerror();
        return FAIL(TENON_INVALID, "it does not export the symbol tenon_plugin");
    }
    memcpy(&entry_point, &symbol, sizeof symbol);
    return check_def(entry_point(), def);
}

static const struct plugin *find_claimed(const char *name) {
    for (const struct claim *claim = claims; claim; claim = claim->next) {
        if (word_is(word_of(name), claim->plugin->entry.name)) {
            return claim->plugin;
        }
    }
    return NULL;
}

/* Takes the claim, or gives the reason not to: `*done` with TENON_OK if the plugin is loaded. */
static tenon_status take_claim(struct claim *claim, bool *done, enum load_outcome *outcome) {
    const struct plugin *plugin = claim->plugin;
    struct timespec deadline = seconds_from_now(CLAIM_PATIENCE_SECONDS);
    const struct plugin *rival;
    core_lock();
    while ((rival = find_claimed(plugin->entry.name)) && rival->identity == plugin->identity &&
           core_wait(&deadline)) {
    }
    rival = find_claimed(plugin->entry.name);
    bool claimed = rival != NULL;
    if (!claimed) {
        rival = (struct plugin *)registry_find(PLUGINS, word_of(plugin->entry.name));
    }
    tenon_status status = TENON_OK;
    if (!rival) {
        claim->next = claims;
        claims = claim;
    } else if (rival->identity != plugin->identity) {
        status = FAIL(TENON_INVALID, "a plugin named \"%s\" is already loaded, from %s",
                      rival->entry.name, rival->path);
    } else if (claimed) {
        *outcome = UNDERWAY;
        status = FAIL(TENON_INVALID, "its init is running on another thread, and does not end");
    }
    core_unlock();
    *done = rival != NULL;
    return status;
}

static void drop_claim(const struct claim *claim) {
    core_lock();
    for (struct claim **link = &claims; *link; link = &(*link)->next) {
        if (*link == claim) {
            *link = claim->next;
            break;
        }
    }
    core_notify();
    core_unlock();
}

static tenon_status run_init(const tenon_plugin_def *def, struct plugin *plugin,
                             struct loading *loading) {
    tenon_status status = copies_take_plugin(plugin->identity);
    loading->starved = status == TENON_NO_MEMORY;
    TRY(status);
    loading->plugin = plugin;
    loading->staged = &plugin->entry;
    uint32_t mark = error_mark();
    status = def->init(services);
    loading->plugin = NULL;
    if (loading->starved) {
        return fail_no_memory("what it registers");
    }
    if (status != TENON_OK) {
        return FAIL(status, "its init failed: %s", reason_since(mark));
    }
    TRY(registry_commit(loading->staged));
    plugin->is_listed = true;
    callbacks_guard_statics(&plugin->entry);
    return TENON_OK;
}

/* `handle` is NULL for a plugin that is linked in, whose statics are the host's own. */
static tenon_status start_plugin(const char *path, void *handle, const tenon_plugin_def *def,
                                 struct loading *loading, enum load_outcome *outcome) {
    char *room;
    struct plugin *plugin = entry_new(PLUGINS, sizeof *plugin, def->name,
                                      kept_size(def->version) + kept_size(path), &room);
    if (!plugin) {
        *outcome = STARVED;
        return TENON_NO_MEMORY;
    }
    plugin->entry.owner = NULL; /* another plugin's `init` may be loading it */
    plugin->identity = handle ? (uintptr_t)handle : (uintptr_t)def->init;
    plugin->is_linked_in = !handle;
    plugin->has_statics = handle && library_has_statics(handle);
    plugin->version = entry_keep(&room, def->version);
    plugin->path = entry_keep(&room, path);

    struct claim claim = {NULL, plugin};
    bool done;
    tenon_status status = take_claim(&claim, &done, outcome);
    if (done) {
        free(plugin);
        return status;
    }
    status = run_init(def, plugin, loading);
    drop_claim(&claim);
    if (status != TENON_OK) {
        *outcome = loading->starved ? STARVED : REFUSED;
        /* Its init may have used an allocator that is about to go. */
        tally_detach(&thread_if_any()->tally);
        registry_discard(&plugin->entry);
        return status;
    }
    log_line(TENON_LOG_INFO, "loaded the plugin %s %s from %s", def->name, plugin->version, path);
    return TENON_OK;
}

static tenon_status open_and_start(const char *path, const struct stat *file,
                                   struct loading *loading, enum load_outcome *outcome) {
    size_t detours;
    TRY(count_detours(path, file, &detours));
    char *spelling = spell_with_detours(path, detours);
    if (!spelling) {
        *outcome = STARVED;
        return fail_no_memory("its path");
    }
    log_line(TENON_LOG_DEBUG, "loading %s", path);
    bool starved;
    void *handle = open_library(spelling, &starved);
    free(spelling);
    if (!handle) {
        const char *reason = dlerror();
        if (starved || !reason || strstr(reason, "out of memory") ||
            strstr(reason, strerror(ENOMEM))) {
            *outcome = STARVED;
            return fail_no_memory("dlopen");
        }
        if (linker_blames_shortage(reason)) {
            *outcome = STARVED;
            return FAIL(TENON_NO_MEMORY, "no room to load it now: %s", reason);
        }
        return FAIL(TENON_INVALID, "%s", reason);
    }
    tenon_plugin_def def;
    tenon_status status = read_def(handle, &def);
    if (status == TENON_OK) {
        status = start_plugin(path, handle, &def, loading, outcome);
    }
    if (status != TENON_OK && *outcome == REFUSED && !remember_refused(path, file, detours)) {
        *outcome = STARVED;
        return fail_no_memory("the list of refused files");
    }
    return status;
}

static tenon_status check_not_underway(const struct loading *loading, enum load_outcome *outcome) {
    for (const struct loading *outer = loading->outer; outer; outer = outer->outer) {
        if (memcmp(outer->file_id, loading->file_id, sizeof loading->file_id) == 0) {
            *outcome = UNDERWAY;
            return FAIL(TENON_INVALID, "this thread is in the middle of loading it");
        }
    }
    return TENON_OK;
}

static tenon_status check_and_load(const char *path, enum load_outcome *outcome) {
    *outcome = STARVED;
    struct thread *thread;
    TRY(need_thread(&thread));
    *outcome = REFUSED;
    if (program_is_static()) { /* glibc would open it, with a second C library under it */
        return FAIL(TENON_UNSUPPORTED, "a static program loads no file; link the plugin in");
    }
    struct stat file;
    TRY(check_wanted(strrchr(path, '/') + 1));
    TRY(check_file(path, &file, outcome));
    struct loading loading = {
        .outer = thread->loading, .path = path, .file_id = {file.st_dev, file.st_ino}};
    TRY(check_not_underway(&loading, outcome));
    /* A library that was linked with -ffast-math turns on flush-to-zero as it loads. */
    GUARD_FLOAT_STATE();
    thread->loading = &loading;
    tenon_status status = open_and_start(path, &file, &loading, outcome);
    thread->loading = loading.outer;
    if (status == TENON_OK) {
        *outcome = LOADED;
    }
    return status;
}

tenon_status load_plugin_file(const char *path, enum load_outcome *outcome) {
    unsigned covered = descriptors_cover();
    tenon_status status = check_and_load(path, outcome);
    descriptors_uncover(covered);
    return status;
}

static tenon_status load_linked_plugin(const tenon_plugin_def *given) {
    struct thread *thread;
    tenon_plugin_def def;
    TRY(need_thread(&thread));
    TRY(options_read());
    TRY(check_def(given, &def));
    struct loading loading = {
        .outer = thread->loading, .path = "the host", .file_id = {0, (uintptr_t)def.init}};
    enum load_outcome outcome;
    TRY(check_not_underway(&loading, &outcome));
    library_keep((uintptr_t)def.init);
    GUARD_FLOAT_STATE();
    thread->loading = &loading;
    tenon_status status = start_plugin(loading.path, NULL, &def, &loading, &outcome);
    thread->loading = loading.outer;
    return status;
}

tenon_status tenon_register_plugin(const tenon_plugin_def *def) {
    tenon_status status = load_linked_plugin(def);
    return status == TENON_OK ? status
                              : FAIL(status, "tenon_register_plugin: %s", tenon_last_error());
}
