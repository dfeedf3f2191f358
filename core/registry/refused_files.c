#include "registry/refused_files.h"

#include "base/error.h"

struct refused_file {
    struct refused_file *next;
    struct stat file;
    size_t detours;
    char path[];
};

static _Atomic(struct refused_file *) refused_files;

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_unchanged(const struct stat *a, const struct stat *b) {
    return a->st_size == b->st_size && memcmp(&a->st_mtim, &b->st_mtim, sizeof a->st_mtim) == 0;
}

static const struct refused_file *find_refused(const struct stat *file) {
    const struct refused_file *refused = refused_files;
    while (refused && !is_same_file(&refused->file, file)) {
        refused = refused->next;
    }
    return refused;
}

tenon_status count_detours(const char *path, const struct stat *file, size_t *detours) {
    /* dlopen knows a file by its inode too, and would run a mix of the old code and the new. */
    const struct refused_file *same = find_refused(file);
    if (same && !is_unchanged(&same->file, file)) {
        return FAIL(TENON_INVALID,
                    "it was overwritten in place after this process had refused it, and the old "
                    "one cannot be unloaded; delete the file and write it anew, or restart");
    }
    *detours = 0;
    for (const struct refused_file *refused = refused_files; refused; refused = refused->next) {
        if (strcmp(refused->path, path) != 0) {
            continue;
        }
        if (is_same_file(&refused->file, file)) {
            *detours = refused->detours;
            break;
        }
        *detours = refused->detours < *detours ? *detours : refused->detours + 1;
    }
    return TENON_OK;
}

char *spell_with_detours(const char *path, size_t detours) {
    char *spelling = malloc(detours * strlen("/.") + strlen(path) + 1);
    if (spelling) {
        char *end = spelling;
        while (detours--) {
            end = stpcpy(end, "/.");
        }
        memcpy(end, path, strlen(path) + 1);
    }
    return spelling;
}

bool remember_refused(const char *path, const struct stat *file, size_t detours) {
    for (const struct refused_file *known = refused_files; known; known = known->next) {
        if (known->detours == detours && strcmp(known->path, path) == 0) {
            return true;
        }
    }
    struct refused_file *refused = malloc(sizeof *refused + strlen(path) + 1);
    if (!refused) {
        return false;
    }
    refused->file = *file;
    refused->detours = detours;
    memcpy(refused->path, path, strlen(path) + 1);
    refused->next = refused_files;
    while (!atomic_compare_exchange_weak(&refused_files, &refused->next, refused)) {
    }
    return true;
}
