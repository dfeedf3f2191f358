/* The index of a sharded model names a safetensors file for each tensor:
 *
 *     {"weight_map": {"lm_head.weight": "model-00002-of-00002.safetensors", ...}} */
#include "base/text.h"
#include "formats/json.h"
#include "read/contents.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* Where an index may name files: its own folder, and that of the file which it is a link to.
 * Hugging Face's cache is made of links into one folder. Each is a real path that ends in a slash.
 */
typedef char folder_pair[2][PATH_MAX + 1];

static tenon_status find_folders(const char *path, folder_pair out) {
    char own[PATH_MAX + 1];
    snprintf(own, sizeof own, "%.*s.", io_folder_length(path), path);
    if (realpath(own, out[0]) == NULL || realpath(path, out[1]) == NULL) {
        return io_fail_system("find the folder of", path);
    }
    size_t length = strlen(out[0]);
    if (length > 1) {
        memcpy(out[0] + length, "/", 2);
    }
    out[1][io_folder_length(out[1])] = '\0';
    return TENON_OK;
}

static bool is_inside(const char *path, const char *folder) {
    return strncmp(path, folder, strlen(folder)) == 0;
}

static bool resolve_in(const char *folder, const char *name, char out[PATH_MAX]) {
    char joined[PATH_MAX];
    int length = snprintf(joined, sizeof joined, "%s%s", name[0] == '/' ? "" : folder, name);
    errno = ENAMETOOLONG;
    return length < PATH_MAX && realpath(joined, out) != NULL;
}

static tenon_status resolve(const tenon_file *index, folder_pair folders, const char *name,
                            char out[PATH_MAX]) {
    if (!resolve_in(folders[0], name, out) &&
        (errno != ENOENT || !resolve_in(folders[1], name, out))) {
        int cause = errno;
        return FAIL(cause > 0 ? -cause : -EIO, "%s: cannot open its shard \"%.200s\": %s",
                    index->source->path, name, strerror(cause));
    }
    if (!is_inside(out, folders[0]) && !is_inside(out, folders[1])) {
        return REFUSE("its shard \"%.200s\" lies outside its folder", name);
    }
    return TENON_OK;
}

/* A shard is opened once, however its name is spelt. */
static tenon_status find_shard(tenon_file *index, folder_pair folders, const char *name,
                               tenon_file **out) {
    char path[PATH_MAX];
    TRY(resolve(index, folders, name, path));
    tenon_file **link = &index->next_shard;
    while (*link != NULL && strcmp((*link)->source->path, path) != 0) {
        link = &(*link)->next_shard;
    }
    if (*link == NULL) {
        io_source *source = NULL;
        TRY(io_source_open(path, O_NONBLOCK | O_NOFOLLOW, &source));
        TRY(contents_new(source, link));
        TRY(io_in_file(name, source->is_regular ? list_safetensors(*link)
                                                : REFUSE("it is not a regular file")));
    }
    *out = *link;
    return TENON_OK;
}

static const char *shard_name(const io_member *member) {
    return tenon_json_string(member->entry, NULL);
}

static int by_shard(const void *a, const void *b) {
    return strcmp(shard_name(*(const io_member *const *)a),
                  shard_name(*(const io_member *const *)b));
}

/* Replaces each member, which has only its item of the map so far, by that of its shard. */
static tenon_status open_shards(tenon_file *index) {
    folder_pair folders;
    TRY(find_folders(index->source->path, folders));
    contents_sort(index, by_shard);
    const char *name = NULL;
    tenon_file *shard = NULL;
    for (int64_t i = 0; i < index->count; i++) {
        io_member *member = &index->members[index->sorted[i] - index->members];
        if (name == NULL || strcmp(name, shard_name(member)) != 0) {
            name = shard_name(member);
            TRY(find_shard(index, folders, name, &shard));
        }
        const io_member *found = contents_find(shard, member->name);
        if (found == NULL) {
            return REFUSE("it puts \"%.200s\" in \"%.200s\", which has no such member",
                          member->name, name);
        }
        *member = *found;
    }
    return TENON_OK;
}

static tenon_status add_member(tenon_file *index, const tenon_json *item) {
    size_t length = 0;
    const char *name = tenon_json_key(item, &length);
    TRY(contents_check_name(name, length));
    const char *shard = tenon_json_string(item, &length);
    if (shard == NULL) {
        return REFUSE("its \"weight_map\" names no file for \"%.200s\"", name);
    }
    TRY(contents_check_name(shard, length));
    index->members[index->count++] = (io_member){.name = name, .entry = item};
    return TENON_OK;
}

tenon_status list_index(tenon_file *file) {
    file->format = FORMAT_INDEX;
    TRY(json_read(file->source, 0, file->source->before.st_size, &file->json));
    const tenon_json *map = tenon_json_get(file->json, "weight_map");
    if (tenon_json_kind_of(map) != TENON_JSON_OBJECT) {
        return REFUSE("it is JSON, but has no \"weight_map\" as a sharded model's index has");
    }
    if (file->source->is_borrowed) {
        return REFUSE("an index has to be opened by its path, beside which its shards lie");
    }
    TRY(contents_reserve(file, tenon_json_count(map)));
    for (const tenon_json *item = tenon_json_first(map); item; item = tenon_json_next(item)) {
        TRY(add_member(file, item));
    }
    TRY(open_shards(file));
    return contents_finish(file);
}
