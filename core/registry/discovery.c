#include "registry/discovery.h"

#include "base/file_descriptors.h"
#include "base/libraries.h"
#include "base/lock.h"
#include "base/log.h"
#include "registry/loader.h"
#include "registry/option.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static char own_folder[PATH_MAX + sizeof "/tenon"];
static atomic_bool begun;
static atomic_bool complete;

void discovery_locate_library(void) {
    Dl_info library;
    if (!library_is_program((uintptr_t)own_folder) && dladdr(own_folder, &library) &&
        realpath(library.dli_fname, own_folder)) {
        memcpy(strrchr(own_folder, '/'), "/tenon", sizeof "/tenon");
    } else {
        own_folder[0] = '\0';
    }
}

bool discovery_has_begun(void) {
    return begun;
}

bool discovery_is_complete(void) {
    return complete;
}

bool next_search_entry(const char **cursor, struct word *entry) {
    if (*cursor == own_folder) {
        return false;
    }
    if (!*cursor) {
        *cursor = core_option(OPTION_PLUGIN_PATH)->text;
    }
    if (next_item(cursor, ':', entry)) {
        return true;
    }
    *cursor = own_folder;
    *entry = word_of(own_folder);
    return entry->length != 0;
}

/* dlopen would search the library path for a name with no slash. */
static bool make_absolute(struct word given, char path[PATH_MAX]) {
    size_t length = 0;
    if (given.start[0] != '/') {
        length = getcwd(path, PATH_MAX - 1) ? strlen(path) : PATH_MAX;
        if (length < PATH_MAX) {
            path[length++] = '/';
        }
    }
    if (length + given.length >= PATH_MAX) {
        return false;
    }
    memcpy(path + length, given.start, given.length);
    path[length + given.length] = '\0';
    return true;
}

static bool was_refused(const char *path) {
    for (const struct entry *entry = registry_first(SKIPPED); entry; entry = entry->next) {
        if (strcmp(entry->name, path) == 0) {
            return !((const struct skipped *)entry)->is_misnamed;
        }
    }
    return false;
}

bool is_still_skipped(const struct entry *skipped) {
    for (const struct entry *entry = registry_first(PLUGINS); entry; entry = entry->next) {
        if (strcmp(((const struct plugin *)entry)->path, skipped->name) == 0) {
            return false;
        }
    }
    return true;
}

static tenon_status record_skipped(const char *path, const char *reason, bool is_misnamed) {
    char *room;
    struct skipped *skipped = entry_new(SKIPPED, sizeof *skipped, path, kept_size(reason), &room);
    if (!skipped) {
        return TENON_NO_MEMORY;
    }
    skipped->reason = entry_keep(&room, reason);
    skipped->is_misnamed = is_misnamed;
    if (registry_commit(&skipped->entry) == TENON_OK) {
        log_line(TENON_LOG_WARN, "skipped %s: %s", path, skipped->reason);
    } else {
        free(skipped); /* another thread has recorded it */
    }
    return TENON_OK;
}

static tenon_status skip(const char *path, const char *reason) {
    return record_skipped(path, reason, false);
}

static tenon_status try_file(const char *path, bool *whole) {
    enum load_outcome outcome = LOADED;
    if (!was_refused(path)) {
        load_plugin_file(path, &outcome);
    }
    if (outcome == STARVED) {
        return FAIL(TENON_NO_MEMORY, "%s: %s", path, tenon_last_error());
    }
    *whole = *whole && outcome != UNDERWAY;
    return outcome == REFUSED ? skip(path, tenon_last_error()) : TENON_OK;
}

/* What follows "tenon-" in a plugin's file name, or in one that Cargo, CMake or Meson would give
 * it, such as libtenon_x.so. NULL for any other file. */
static const char *name_after_prefix(const char *file) {
    file += strncmp(file, "lib", strlen("lib")) == 0 ? strlen("lib") : 0;
    bool is_like = (strncmp(file, "tenon-", strlen("tenon-")) == 0 ||
                    strncmp(file, "tenon_", strlen("tenon_")) == 0) &&
                   strcmp(file + strlen(file) - strlen(".so"), ".so") == 0;
    return is_like ? file + strlen("tenon-") : NULL;
}

static int is_like_plugin(const struct dirent *file) {
    return name_after_prefix(file->d_name) && strcmp(file->d_name, "libtenon-io.so") != 0;
}

/* `files` is the whole folder's. A misnamed file beside its copy or link needs no mention. */
static tenon_status skip_misnamed(const char *path, const char *file, struct dirent **files,
                                  int count) {
    char needed[NAME_MAX + 1];
    snprintf(needed, sizeof needed, "tenon-%s", name_after_prefix(file));
    for (int i = 0; i < count; i++) {
        if (strcmp(files[i]->d_name, needed) == 0) {
            return TENON_OK;
        }
    }
    record_error("in a folder only tenon-*.so is loaded: name it %s", needed);
    return record_skipped(path, tenon_last_error(), true);
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static tenon_status search(struct word entry, bool *whole) {
    char folder[PATH_MAX];
    if (!make_absolute(entry, folder)) {
        snprintf(folder, sizeof folder, "%.*s", WORD_ARGUMENTS(entry));
        return skip(folder, "the path is too long, or relative to a folder that is gone");
    }
    struct dirent **files;
    unsigned covered = descriptors_cover();
    int count = scandir(folder, &files, is_like_plugin, by_bytes);
    descriptors_uncover(covered);
    if (count < 0) {
        if (errno == ENOMEM || errno == EMFILE || errno == ENFILE) {
            return FAIL(TENON_NO_MEMORY, "cannot list %s: %s", folder, strerror(errno));
        }
        const struct plugin *first = (const struct plugin *)registry_first(PLUGINS);
        if (errno == ENOENT && entry.start == own_folder && first && first->is_linked_in) {
            return TENON_OK; /* a library that ships as one file */
        }
        return errno == ENOTDIR ? try_file(folder, whole) : skip(folder, strerror(errno));
    }
    tenon_status status = TENON_OK;
    const char *slash = entry.start[entry.length - 1] == '/' ? "" : "/";
    for (int i = 0; i < count && status == TENON_OK; i++) {
        char path[PATH_MAX + sizeof files[i]->d_name + 1];
        snprintf(path, sizeof path, "%s%s%s", folder, slash, files[i]->d_name);
        status = strncmp(files[i]->d_name, "tenon-", strlen("tenon-")) == 0
                     ? try_file(path, whole)
                     : skip_misnamed(path, files[i]->d_name, files, count);
    }
    for (int i = 0; i < count; i++) {
        free(files[i]);
    }
    free(files);
    return status;
}

tenon_status discover(void) {
    if (complete) {
        return TENON_OK;
    }
    TRY(options_read());
    begun = true;
    struct saved_error saved;
    error_save(&saved);
    bool whole = true;
    struct word entry;
    for (const char *cursor = NULL; next_search_entry(&cursor, &entry);) {
        TRY(search(entry, &whole));
    }
    error_restore(&saved);
    if (whole) {
        complete = true;
    }
    return TENON_OK;
}

tenon_status tenon_load_plugin(const char *path) {
    char absolute[PATH_MAX];
    if (!path || !*path) {
        return FAIL(TENON_INVALID, "tenon_load_plugin: the path is NULL or empty");
    }
    if (!make_absolute(word_of(path), absolute)) {
        return FAIL(TENON_INVALID, "tenon_load_plugin: the path %.200s is too long", path);
    }
    TRY(discover());
    enum load_outcome outcome;
    tenon_status status = load_plugin_file(absolute, &outcome);
    return status == TENON_OK ? status : FAIL(status, "%s: %s", path, tenon_last_error());
}

void describe_search(struct text *text) {
    const char *lead = "; searched: ";
    struct word folder;
    for (const char *cursor = NULL; next_search_entry(&cursor, &folder); lead = ", ") {
        text_add(text, "%s%.*s", lead, (int)folder.length, folder.start);
    }
    if (!*own_folder && !registry_first(PLUGINS)) {
        text_add(text, "; a program with Tenon linked in first gives its plugins to "
                       "tenon_register_plugin()");
    }
    for (const struct entry *entry = registry_first(SKIPPED); entry; entry = entry->next) {
        if (is_still_skipped(entry)) {
            text_add(text, "; skipped %s: %s", entry->name,
                     ((const struct skipped *)entry)->reason);
        }
    }
}

COLD static tenon_status fail_missing(enum entry_kind kind, struct word name) {
    struct suggestion suggestion = suggestion_for(name);
    core_lock();
    for (const struct entry *entry = registry_first(kind); entry; entry = entry->next) {
        if (!entry->is_withdrawn) {
            suggestion_consider(&suggestion, entry->name);
        }
    }
    struct text text;
    text_start(&text);
    suggestion_add(&suggestion, &text);
    const char *lead = "; loaded: ";
    for (const struct entry *entry = registry_first(kind); entry; entry = entry->next) {
        if (!entry->is_withdrawn) {
            text_add(&text, "%s%s", lead, entry->name);
            lead = ", ";
        }
    }
    core_unlock();
    if (!suggestion.best || registry_first(SKIPPED)) {
        describe_search(&text);
    }
    return FAIL(TENON_NOT_FOUND, "no %s \"%.*s\"%s", entry_kind_name(kind), WORD_ARGUMENTS(name),
                text.data);
}

tenon_status find_entry(enum entry_kind kind, struct word name, struct entry **out) {
    struct thread *thread; /* what it finds is not freed while it has its state */
    TRY(need_thread(&thread));
    *out = registry_find(kind, name);
    if (!*out) {
        TRY(discover());
        *out = registry_find(kind, name);
    }
    return *out ? TENON_OK : fail_missing(kind, name);
}
