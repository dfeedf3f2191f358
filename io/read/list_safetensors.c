/* The members of a safetensors file. They have to fill its data exactly, so that no file is also
 * one of another kind, and no bytes are loaded many times over. */
#include "formats/json.h"
#include "formats/safetensors.h"
#include "read/contents.h"

#include <inttypes.h>

static tenon_status read_header(tenon_file *file, int64_t *data_offset) {
    unsigned char prefix[SAFETENSORS_PREFIX_SIZE];
    int64_t rest = file->source->before.st_size - SAFETENSORS_PREFIX_SIZE;
    if (rest < 0) {
        return REFUSE("not a safetensors file: it has only %" PRId64 " bytes",
                      (int64_t)file->source->before.st_size);
    }
    TRY(io_source_read_all(file->source, 0, prefix, sizeof prefix));
    uint64_t length = io_little_endian(prefix, sizeof prefix);
    if (length > JSON_SIZE_LIMIT) {
        return REFUSE("not a safetensors file: it claims a header of %" PRIu64
                      " bytes, and the limit is %d",
                      length, JSON_SIZE_LIMIT);
    }
    if (length > (uint64_t)rest) {
        return REFUSE("truncated: it claims a header of %" PRIu64 " bytes, and %" PRId64 " follow",
                      length, rest);
    }
    *data_offset = SAFETENSORS_PREFIX_SIZE + (int64_t)length;
    TRY(json_read(file->source, SAFETENSORS_PREFIX_SIZE, (int64_t)length, &file->json));
    return tenon_json_kind_of(file->json) == TENON_JSON_OBJECT
               ? TENON_OK
               : REFUSE("its header is not a JSON object");
}

static tenon_status add_member(tenon_file *file, const tenon_json *entry, int64_t data_offset) {
    size_t length = 0;
    const char *name = tenon_json_key(entry, &length);
    TRY(contents_check_name(name, length));
    if (strcmp(name, SAFETENSORS_METADATA) == 0) {
        return TENON_OK;
    }
    io_array array;
    int64_t begin = 0;
    TRY(contents_in_member(name, safetensors_parse_entry(entry, &array, &begin)));
    int64_t data_size = file->source->before.st_size - data_offset;
    if (begin + array.data_bytes > data_size) {
        return REFUSE("truncated: \"%.200s\" ends at byte %" PRId64
                      " of the data, and there are %" PRId64,
                      name, begin + array.data_bytes, data_size);
    }
    file->members[file->count++] = (io_member){.name = name,
                                               .source = file->source,
                                               .offset = data_offset + begin,
                                               .size = array.data_bytes,
                                               .entry = entry};
    return TENON_OK;
}

/* An empty member comes before one that starts at the same place. */
static int by_place(const void *left, const void *right) {
    const io_member *a = *(const io_member *const *)left;
    const io_member *b = *(const io_member *const *)right;
    int64_t difference = a->offset != b->offset ? a->offset - b->offset : a->size - b->size;
    return (difference > 0) - (difference < 0);
}

static tenon_status check_coverage(tenon_file *file, int64_t data_offset) {
    contents_sort(file, by_place);
    int64_t end = data_offset;
    for (int64_t i = 0; i <= file->count; i++) {
        int64_t start = i < file->count ? file->sorted[i]->offset : file->source->before.st_size;
        if (start > end) {
            return REFUSE("bytes %" PRId64 " to %" PRId64 " of its data belong to no tensor",
                          end - data_offset, start - data_offset);
        }
        if (start < end) {
            return REFUSE("the data of \"%.200s\" and \"%.200s\" overlap",
                          file->sorted[i - 1]->name, file->sorted[i]->name);
        }
        end += i < file->count ? file->sorted[i]->size : 0;
    }
    return TENON_OK;
}

tenon_status list_safetensors(tenon_file *file) {
    file->format = FORMAT_SAFETENSORS;
    int64_t data_offset = 0;
    TRY(read_header(file, &data_offset));
    TRY(contents_reserve(file, tenon_json_count(file->json)));
    for (const tenon_json *item = tenon_json_first(file->json); item;
         item = tenon_json_next(item)) {
        TRY(add_member(file, item, data_offset));
    }
    /* A name that is repeated often explains a gap or an overlap, so it is looked for first. */
    TRY(contents_finish(file));
    TRY(check_coverage(file, data_offset));
    return contents_finish(file);
}
