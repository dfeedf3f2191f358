/* An open file: the list of its members, which each format fills in. */
#ifndef IO_CONTENTS_H
#define IO_CONTENTS_H

#include "base/source.h"
#include "formats/array.h"
#include "read/zlib.h"

#include <tenon/io.h>
#include <tenon/json.h>

typedef struct {
    const char *name; /* NULL for the array of a .npy file */
    io_source *source;
    int64_t offset, size;    /* of its bytes in the source */
    const tenon_json *entry; /* in safetensors */
    struct {
        int64_t header_offset, plain_size;
        uint32_t checksum;
        bool is_deflated;
    } zip;
} io_member;

typedef enum { FORMAT_NPY, FORMAT_NPZ, FORMAT_SAFETENSORS, FORMAT_INDEX } io_format;

struct tenon_file {
    io_format format;
    io_source *source;
    bool has_ended;
    int64_t count;
    io_member *members;
    const io_member **sorted; /* by name, once the list is whole */
    io_array array;           /* of a .npy file */
    tenon_json *json;         /* holds the names of safetensors or an index */
    char *names;              /* holds those of an archive */
    zlib_library zlib;
    tenon_file *next_shard; /* an index starts the list of its shards */
};

/* A file with no members yet. It takes the source, also when it fails. */
tenon_status contents_new(io_source *source, tenon_file **out);

/* Makes room for as many members. */
tenon_status contents_reserve(tenon_file *file, int64_t count);

/* Fills `sorted` in some order. */
void contents_sort(tenon_file *file, int (*compare)(const void *, const void *));

/* Ends the list, and refuses a name that it has twice. */
tenon_status contents_finish(tenon_file *file);

const io_member *contents_find(const tenon_file *file, const char *name);

/* Refuses a name that cannot be a C string, or is not text. */
tenon_status contents_check_name(const char *name, size_t length);

/* Puts the member's name before the message of a failure. */
static inline tenon_status contents_in_member(const char *name, tenon_status status) {
    return status > TENON_OK && name != NULL
               ? FAIL(status, "member \"%.200s\": %s", name, tenon_last_error())
               : status;
}

/* Each format's way to fill the list. */
tenon_status list_safetensors(tenon_file *file);
tenon_status list_index(tenon_file *file);
tenon_status list_zip(tenon_file *file);

#endif
