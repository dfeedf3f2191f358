#include "registry/discovery.h"

#include "base/file_descriptors.h"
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
static atomic_bool complete;

void discovery_locate_library(void) {
    Dl_info library;
    if (dladdr(own_folder, &library) && realpath(library.dli_fname, own_folder)) {
        memcpy(strrchr(own_folder, '/'), "/tenon", sizeof "/tenon");
    } else {
        own_folder[0] = '\0';
    }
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

static bool was_skipped(const char *path) {
    for (const struct entry *entry = registry_first(SKIPPED); entry; entry = entry->next) {
        if (strcmp(entry->name, path) == 0) {
            return true;
        }
    }
    return false;
}

static tenon_status skip(const char *path, const char *reason) {
    char *room;
    struct skipped *skipped = entry_new(SKIPPED, sizeof *skipped, path, kept_size(reason), &room);
    if (!skipped) {
        return TENON_NO_MEMORY;
    }
    skipped->reason = entry_keep(&room, reason);
    if (registry_commit(&skipped->entry) == TENON_OK) {
        log_line(TENON_LOG_WARN, "skipped %s: %s", path, skipped->reason);
    } else {
        free(skipped); /* another thread has recorded it */
    }
    return TENON_OK;
}

static tenon_status try_file(const char *path, bool *whole) {
    enum load_outcome outcome = LOADED;
    if (!was_skipped(path)) {
        load_plugin_file(path, &outcome);
    }
    if (outcome == STARVED) {
        return FAIL(TENON_NO_MEMORY, "%s: %s", path, tenon_last_error());
    }
    *whole = *whole && outcome != UNDERWAY;
    return outcome == REFUSED ? skip(path, tenon_last_error()) : TENON_OK;
}

static int is_plugin_name(const struct dirent *file) {
    size_t length = strlen(file->d_name);
    return strncmp(file->d_name, "tenon-", strlen("tenon-")) == 0 &&
           strcmp(file->d_name + length - strlen(".so"), ".so") == 0;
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
    int count = scandir(folder, &files, is_plugin_name, by_bytes);
    descriptors_uncover(covered);
    if (count < 0) {
        if (errno == ENOMEM || errno == EMFILE || errno == ENFILE) {
            return FAIL(TENON_NO_MEMORY, "cannot list %s: %s", folder, strerror(errno));
        }
        return errno == ENOTDIR ? try_file(folder, whole) : skip(folder, strerror(errno));
    }
    tenon_status status = TENON_OK;
    const char *slash = entry.start[entry.length - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX + sizeof files[i]->d_name + 1];
        snprintf(path, sizeof path, "%s%s%s", folder, slash, files[i]->d_name);
        status = status == TENON_OK ? try_file(path, whole) : status;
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
    for (const struct entry *entry = registry_first(SKIPPED); entry; entry = entry->next) {
        text_add(text, "; skipped %s: %s", entry->name, ((const struct skipped *)entry)->reason);
    }
}

COLD static tenon_status fail_missing(enum entry_kind kind, struct word name) {
    struct suggestion suggestion = suggestion_for(name);
    for (const struct entry *entry = registry_first(kind); entry; entry = entry->next) {
        suggestion_consider(&suggestion, entry->name);
    }
    struct text text;
    text_start(&text);
    suggestion_add(&suggestion, &text);
    const char *lead = "; loaded: ";
    for (const struct entry *entry = registry_first(kind); entry;
         entry = entry->next, lead = ", ") {
        text_add(&text, "%s%s", lead, entry->name);
    }
    if (!suggestion.best || registry_first(SKIPPED)) {
        describe_search(&text);
    }
    return FAIL(TENON_NOT_FOUND, "no %s \"%.*s\"%s", entry_kind_name(kind), WORD_ARGUMENTS(name),
                text.data);
}

tenon_status find_entry(enum entry_kind kind, struct word name, struct entry **out) {
    *out = registry_find(kind, name);
    if (!*out) {
        TRY(discover());
        *out = registry_find(kind, name);
    }
    return *out ? TENON_OK : fail_missing(kind, name);
}
