/* Opening a file, whose first bytes tell its format. */
#include "base/text.h"
#include "formats/npy.h"
#include "formats/safetensors.h"
#include "read/stream.h"

#include <sys/param.h>
#include <unistd.h>

typedef struct {
    char bytes[NPY_PREFIX_SIZE + 1]; /* zeros follow those that were read */
    size_t size;
} first_bytes;

/* Files that get mistaken for tensor files. */
static const struct {
    const char *start;
    const char *what;
} impostors[] = {
    {"\x1f\x8b", "compressed with gzip; unpack it, or give a .npy file as <(zcat FILE)"},
    {"\x80", "a Python pickle; save the array with numpy.save()"},
    {"\xc2\x93NUMPY", "one that was saved again as UTF-8 text; copy it in binary mode"},
    {"\xef\xbf\xbdNUMPY", "one that was saved again as UTF-8 text; copy it in binary mode"},
    {"\xef\xbb\xbf", "text with a byte-order mark; save the array with numpy.save()"},
    {"\xff\xfe", "UTF-16 text, as PowerShell's > makes of any file; copy it in binary mode"},
    {"version http", "a Git LFS pointer; run `git lfs pull`"},
    {"<!DOCTYPE", "a web page; download the file itself"},
    {"<!doctype", "a web page; download the file itself"},
    {"GGUF", "a GGUF model"},
    {"\x89HDF", "an HDF5 file"},
};

static bool starts_with(const first_bytes *first, const char *start) {
    return strncmp(first->bytes, start, strlen(start)) == 0;
}

/* It has no mark, but a length far below 2**32 and then a JSON object. The length's first bytes may
 * look like any other format's. */
static bool is_safetensors(const first_bytes *first) {
    char next = first->bytes[SAFETENSORS_PREFIX_SIZE];
    return memcmp(first->bytes + 4, "\0\0\0", 4) == 0 && next != '\0' &&
           strchr("{ \t\r\n", next) != NULL && !starts_with(first, "PK\5\6");
}

static bool is_json_object(const first_bytes *first) {
    const char *text = first->bytes + (starts_with(first, "\xef\xbb\xbf") ? 3 : 0);
    return text[strspn(text, " \t\r\n")] == '{';
}

static tenon_status list_unknown(tenon_file *file, const first_bytes *first) {
    const char *path = file->source->path;
    const char *wanted = io_ends_with(path, ".safetensors") ? "a safetensors file"
                         : io_ends_with(path, ".npz")       ? "a .npz file"
                         : io_ends_with(path, ".json")      ? "a sharded model's index"
                                                            : "a .npy file";
    if (first->size == 0) {
        return REFUSE("not %s: it is empty", wanted);
    }
    for (size_t i = 0; i < COUNT_OF(impostors); i++) {
        if (starts_with(first, impostors[i].start)) {
            return REFUSE("not %s but %s", wanted, impostors[i].what);
        }
    }
    /* These say what is wrong with it. */
    if (file->source->is_regular && io_ends_with(path, ".safetensors")) {
        return list_safetensors(file);
    }
    if (file->source->is_regular && io_ends_with(path, ".json")) {
        return list_index(file);
    }
    return REFUSE("not %s: it starts as none of .npy, .npz and safetensors do; save the array with "
                  "numpy.save()",
                  wanted);
}

static tenon_status list_npy(tenon_file *file, io_stream *stream, const first_bytes *first) {
    size_t header_size = 0;
    TRY(stream_read_npy_header(stream, first->bytes, first->size, &file->array, &header_size));
    TRY(contents_reserve(file, 1));
    io_source *source = file->source;
    int64_t offset = stream->member->offset + (int64_t)header_size;
    int64_t size = file->array.data_bytes;
    file->members[file->count++] = (io_member){.source = source, .offset = offset, .size = size};
    if (source->is_regular) {
        if (source->before.st_size - offset < size) {
            return stream_refuse_truncated(&file->array, source->before.st_size - offset);
        }
        /* As with numpy.load(), what follows the array is left for the next reader. */
        lseek(source->fd, offset + size, SEEK_SET);
    }
    return TENON_OK;
}

static tenon_status list_members(tenon_file *file) {
    io_source *source = file->source;
    int64_t position = source->is_regular ? MAX(lseek(source->fd, 0, SEEK_CUR), 0) : 0;
    io_member rest = {.source = source, .offset = position, .size = INT64_MAX - position};
    io_stream stream = {.member = &rest};
    first_bytes first = {0};
    TRY(stream_read(&stream, first.bytes, NPY_PREFIX_SIZE, &first.size));
    if (first.size > 0 &&
        strncmp(first.bytes, NPY_MAGIC, MIN(first.size, strlen(NPY_MAGIC))) == 0) {
        return list_npy(file, &stream, &first);
    }
    tenon_status (*list)(tenon_file *) = is_safetensors(&first)      ? list_safetensors
                                         : starts_with(&first, "PK") ? list_zip
                                         : is_json_object(&first)    ? list_index
                                                                     : NULL;
    if (list == NULL) {
        return list_unknown(file, &first);
    }
    return source->is_regular && position == 0
               ? list(file)
               : REFUSE(
                     "only .npy can come from a pipe; .npz, safetensors and an index need a file");
}

static tenon_status open_source(io_source *source, tenon_file **out) {
    tenon_file *file = NULL;
    TRY(contents_new(source, &file));
    tenon_status status = io_in_file(source->path, list_members(file));
    if (status == TENON_OK) {
        *out = file;
    } else {
        tenon_file_close(file);
    }
    return status;
}

/* Without a descriptor, it opens the path. */
static tenon_status open_file(const char *path, const int *descriptor, tenon_file **out) {
    if (out != NULL) {
        *out = NULL;
    }
    if (out == NULL || path == NULL) {
        return io_fail_null("tenon_file_open");
    }
    io_source *source = NULL;
    TRY(descriptor != NULL ? io_source_borrow(*descriptor, path, &source)
                           : io_source_open(path, 0, &source));
    return open_source(source, out);
}

tenon_status tenon_file_open(const char *path, tenon_file **out) {
    return io_result(open_file(path, NULL, out));
}

tenon_status tenon_file_open_descriptor(int descriptor, const char *label, tenon_file **out) {
    return io_result(open_file(label, &descriptor, out));
}
