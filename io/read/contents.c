#include "read/contents.h"

#include "base/text.h"

#include <stdlib.h>

tenon_status contents_new(io_source *source, tenon_file **out) {
    *out = calloc(1, sizeof **out);
    if (*out == NULL) {
        io_source_free(source);
        return io_fail_memory();
    }
    (*out)->source = source;
    return TENON_OK;
}

tenon_status contents_reserve(tenon_file *file, int64_t count) {
    file->members = calloc((size_t)count + 1, sizeof *file->members);
    file->sorted = calloc((size_t)count + 1, sizeof(const io_member *));
    return file->members != NULL && file->sorted != NULL ? TENON_OK : io_fail_memory();
}

void contents_sort(tenon_file *file, int (*compare)(const void *, const void *)) {
    for (int64_t i = 0; i < file->count; i++) {
        file->sorted[i] = &file->members[i];
    }
    qsort(file->sorted, (size_t)file->count, sizeof(const io_member *), compare);
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(const io_member *const *)a)->name, (*(const io_member *const *)b)->name);
}

tenon_status contents_finish(tenon_file *file) {
    contents_sort(file, by_name);
    for (int64_t i = 1; i < file->count; i++) {
        if (by_name(&file->sorted[i - 1], &file->sorted[i]) == 0) {
            return REFUSE("it has two members named \"%.200s\"", file->sorted[i]->name);
        }
    }
    return TENON_OK;
}

const io_member *contents_find(const tenon_file *file, const char *name) {
    if (file->format == FORMAT_NPY) {
        return NULL;
    }
    const io_member *wanted = &(io_member){.name = name};
    const io_member *const *found =
        bsearch(&wanted, file->sorted, (size_t)file->count, sizeof(const io_member *), by_name);
    return found != NULL ? *found : NULL;
}

tenon_status contents_check_name(const char *name, size_t length) {
    if (strlen(name) != length) {
        return REFUSE("a name has a NUL after \"%.200s\"", name);
    }
    return io_is_utf8(name, length) ? TENON_OK : REFUSE("the name \"%.200s\" is not UTF-8", name);
}

int64_t tenon_file_count(const tenon_file *file) {
    return file != NULL ? file->count : 0;
}

const char *tenon_file_name(const tenon_file *file, int64_t index) {
    return index >= 0 && index < tenon_file_count(file) ? file->members[index].name : NULL;
}

int32_t tenon_file_has(const tenon_file *file, const char *name) {
    return file != NULL && name != NULL && contents_find(file, name) != NULL;
}

tenon_status tenon_file_check(const tenon_file *file) {
    tenon_status status = TENON_OK;
    for (; file != NULL && status == TENON_OK; file = file->next_shard) {
        status = io_source_check(file->source);
    }
    return io_result(status);
}

void tenon_file_end_reading(tenon_file *file) {
    for (; file != NULL; file = file->next_shard) {
        file->has_ended = true;
        io_source_end_reading(file->source);
    }
}

void tenon_file_close(tenon_file *file) {
    int cause = errno;
    while (file != NULL) {
        tenon_file *next = file->next_shard;
        io_source_free(file->source);
        zlib_close(&file->zlib);
        tenon_json_free(file->json);
        free(file->names);
        free(file->sorted);
        free(file->members);
        free(file);
        file = next;
    }
    errno = cause;
}
