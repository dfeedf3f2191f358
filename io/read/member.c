/* From a member to a tensor. */
#include "formats/npy.h"
#include "formats/safetensors.h"
#include "read/stream.h"

#include <stdio.h>
#include <tenon/tenon.h>

#define HOST ((DLDevice){kDLCPU, 0})

/* The elements of an array on the host, and what keeps them there. */
typedef struct {
    void *data;
    tenon_hold hold;
} elements;

/* A process may have some 65,000 mappings, and a mixture of experts more tensors than that. */
enum { OWN_MAPPING_LIMIT = 8192 };

static void release_tensor(void *tensor) {
    tenon_release(tensor);
}

/* The unit of byte order and of alignment: an element, or one part of a complex one. */
static size_t part_size(DLDataType dtype) {
    return dtype.code == kDLComplex ? dtype.bits / 16U : (dtype.bits + 7U) / 8;
}

static void swap_bytes(void *data, size_t bytes, size_t part) {
    uint16_t *halves = data;
    uint32_t *words = data;
    uint64_t *doubles = data;
    for (size_t i = 0; i < bytes / part; i++) {
        if (part == sizeof *halves) {
            halves[i] = __builtin_bswap16(halves[i]);
        } else if (part == sizeof *words) {
            words[i] = __builtin_bswap32(words[i]);
        } else {
            doubles[i] = __builtin_bswap64(doubles[i]);
        }
    }
}

/* False where the elements have to be copied. */
static bool map_elements(const tenon_file *file, const io_stream *stream, const io_array *array,
                         elements *out) {
    io_source *source = stream->member->source;
    off_t position = stream->member->offset + stream->taken;
    if (!source->is_regular || stream->is_inflating || array->swapped || array->data_bytes == 0 ||
        (size_t)position % part_size(array->dtype) != 0) {
        return false;
    }
    io_mapping *pages = file->count > OWN_MAPPING_LIMIT
                            ? io_source_map_whole(source)
                            : io_mapping_new(source->fd, position, array->data_bytes);
    if (pages != NULL) {
        *out = (elements){pages->base + (position - pages->start), {io_mapping_release, pages}};
    }
    return pages != NULL;
}

/* Pages cost nothing until data arrives, so a stream that claims too much is cheap to refuse. */
static tenon_status copy_elements(io_stream *stream, const io_array *array, elements *out) {
    tenon_tensor *copy = NULL;
    TRY(tenon_empty(HOST, array->dtype, array->ndim, array->shape, &copy));
    *out = (elements){tenon_dltensor(copy)->data, {release_tensor, copy}};
    size_t size = (size_t)array->data_bytes;
    size_t done = 0;
    TRY(stream_read(stream, out->data, size, &done));
    if (done < size) {
        return stream_refuse_truncated(array, (int64_t)done);
    }
    if (array->swapped) {
        swap_bytes(out->data, size, part_size(array->dtype));
    }
    return TENON_OK;
}

static tenon_status read_archived_header(io_stream *stream, io_array *out) {
    char prefix[NPY_PREFIX_SIZE];
    size_t size = 0;
    TRY(stream_read(stream, prefix, sizeof prefix, &size));
    TRY(stream_read_npy_header(stream, prefix, size, out, &size));
    int64_t stated = stream->member->zip.plain_size - (int64_t)size;
    if (stated != out->data_bytes) {
        return REFUSE("its shape needs %" PRId64 " bytes of data, and the archive claims %" PRId64,
                      out->data_bytes, stated);
    }
    return TENON_OK;
}

/* Leaves the stream at the first element. */
static tenon_status read_layout(const tenon_file *file, io_stream *stream, io_array *out) {
    if (file->format == FORMAT_NPZ) {
        return read_archived_header(stream, out);
    }
    if (file->format != FORMAT_NPY) {
        return safetensors_parse_entry(stream->member->entry, out, &(int64_t){0});
    }
    *out = file->array;
    return !file->source->is_regular && atomic_exchange(&file->source->is_spent, true)
               ? REFUSE("a pipe gives its array only once")
               : TENON_OK;
}

static tenon_status read_elements(const tenon_file *file, const io_member *member,
                                  tenon_read_mode mode, io_array *array, elements *out) {
    io_stream stream;
    tenon_status status = stream_open(file, member, &stream);
    if (status == TENON_OK) {
        status = read_layout(file, &stream, array);
    }
    if (status == TENON_OK &&
        !(mode == TENON_READ_MAP && map_elements(file, &stream, array, out))) {
        status = copy_elements(&stream, array, out);
    }
    if (status == TENON_OK) {
        status = stream_verify(&stream);
    }
    stream_close(&stream);
    return status;
}

/* Consumes the hold. */
static tenon_status make_tensor(io_array *array, elements memory, tenon_read_mode mode,
                                DLDevice device, tenon_tensor **out) {
    int64_t strides[TENON_MAX_RANK];
    io_array_strides(array, strides);
    DLTensor view = {memory.data, HOST, array->ndim, array->dtype, array->shape, strides, 0};
    bool is_writable = mode == TENON_READ_COPY && device.device_type == kDLCPU;
    return tenon_from_host(&view, memory.hold,
                           is_writable ? TENON_SHARE_WRITABLE : TENON_SHARE_READONLY, device, out);
}

static tenon_status read_member(const tenon_file *file, const io_member *member,
                                tenon_read_mode mode, DLDevice device, tenon_tensor **out) {
    const char *path = file->source->path;
    io_array array;
    elements memory = {0};
    tenon_status status = read_elements(file, member, mode, &array, &memory);
    status = io_in_file(path, contents_in_member(member->name, status));
    /* A change of the file is the cause of any other fault, and may leave none to be seen. */
    if (io_source_check(member->source) != TENON_OK) {
        status = TENON_INVALID;
    }
    if (status == TENON_OK) {
        status = make_tensor(&array, memory, mode, device, out);
        return io_in_file(path, contents_in_member(member->name, status));
    }
    if (memory.hold.release != NULL) {
        memory.hold.release(memory.hold.ctx);
    }
    return status;
}

/* Lists the first few names. */
static const char *some_names(const tenon_file *file, char *buffer, size_t size) {
    enum { SHOWN = 5 };
    size_t used = (size_t)snprintf(buffer, size, "%s", file->count == 0 ? "none" : "");
    for (int64_t i = 0; i < file->count && i < SHOWN && used < size; i++) {
        used += (size_t)snprintf(buffer + used, size - used, "%s\"%.80s\"", i > 0 ? ", " : "",
                                 tenon_file_name(file, i));
    }
    if (file->count > SHOWN && used < size) {
        snprintf(buffer + used, size - used, " and %" PRId64 " more", file->count - SHOWN);
    }
    return buffer;
}

static tenon_status refuse_name(const tenon_file *file, const char *name) {
    const char *path = file->source->path;
    char names[512];
    if (name == NULL) {
        return REFUSE("%s: name one of its members; it has %s", path,
                      some_names(file, names, sizeof names));
    }
    if (file->format == FORMAT_NPY) {
        return FAIL(TENON_NOT_FOUND, "%s has no member \"%.200s\": .npy is one array with no name",
                    path, name);
    }
    const char *nearest = NULL;
    int32_t least = INT32_MAX;
    for (int64_t i = 0; i < file->count; i++) {
        int32_t distance = tenon_typo_distance(name, tenon_file_name(file, i));
        if (distance >= 0 && distance < least) {
            least = distance;
            nearest = tenon_file_name(file, i);
        }
    }
    if (nearest != NULL) {
        return FAIL(TENON_NOT_FOUND, "%s has no member \"%.200s\"; did you mean \"%.200s\"?", path,
                    name, nearest);
    }
    return FAIL(TENON_NOT_FOUND, "%s has no member \"%.200s\"; it has %s", path, name,
                some_names(file, names, sizeof names));
}

static tenon_status read_named(const tenon_file *file, const char *name, tenon_read_mode mode,
                               DLDevice device, tenon_tensor **out) {
    if (mode != TENON_READ_COPY && mode != TENON_READ_MAP) {
        return REFUSE("tenon_file_read: %d is not a tenon_read_mode", mode);
    }
    if (file->has_ended) {
        return REFUSE("%s: reading it has been ended", file->source->path);
    }
    const io_member *member = name != NULL       ? contents_find(file, name)
                              : file->count == 1 ? file->members
                                                 : NULL;
    return member != NULL ? read_member(file, member, mode, device, out) : refuse_name(file, name);
}

tenon_status tenon_file_read(const tenon_file *file, const char *name, tenon_read_mode mode,
                             DLDevice device, tenon_tensor **out) {
    if (out != NULL) {
        *out = NULL;
    }
    return io_result(file != NULL && out != NULL ? read_named(file, name, mode, device, out)
                                                 : io_fail_null(__func__));
}
