/* A .npz file is a zip archive of .npy files. Each member has a short header and its bytes; then
 * comes a directory of all members, and last a record that says where that is. Where a number is
 * too large for its field, the field is all ones, and a "zip64" record holds the number. */
#include "base/text.h"
#include "read/contents.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

/* The fixed sizes of the records. */
enum { LOCAL_SIZE = 30, ENTRY_SIZE = 46, END_SIZE = 22, LOCATOR_SIZE = 20, END64_SIZE = 56 };

enum { STORED = 0, DEFLATED = 8, ENCRYPTED_FLAG = 1, ZIP64_FIELD = 1 };

enum {
    COMMENT_LIMIT = 65535,
    DIRECTORY_LIMIT = 100000000,
    DEFLATE_RATIO_LIMIT = 1032, /* two bits stand for 258 bytes at most */
};

typedef struct {
    uint64_t count, size, offset;
    int64_t end_offset; /* of the records behind it */
} directory;

static tenon_status damaged(const char *how) {
    return REFUSE("the zip archive is damaged: %s", how);
}

static tenon_status read_end64(const io_source *source, directory *out) {
    unsigned char record[END64_SIZE];
    if (out->end_offset < LOCATOR_SIZE + END64_SIZE) {
        return TENON_OK;
    }
    TRY(io_source_read_all(source, out->end_offset - LOCATOR_SIZE, record, LOCATOR_SIZE));
    if (memcmp(record, "PK\6\7", 4) != 0) {
        return TENON_OK;
    }
    uint64_t offset = io_little_endian(record + 8, 8);
    if (offset > (uint64_t)out->end_offset - LOCATOR_SIZE - END64_SIZE) {
        return damaged("its zip64 record lies outside it");
    }
    TRY(io_source_read_all(source, (int64_t)offset, record, END64_SIZE));
    if (memcmp(record, "PK\6\6", 4) != 0) {
        return damaged("its zip64 record is not where it is said to be");
    }
    *out = (directory){io_little_endian(record + 32, 8), io_little_endian(record + 40, 8),
                       io_little_endian(record + 48, 8), (int64_t)offset};
    return TENON_OK;
}

/* The last record may have a comment behind it, so it is searched for. */
static tenon_status read_end(const io_source *source, unsigned char *tail, directory *out) {
    int64_t size = MIN(source->before.st_size, END_SIZE + COMMENT_LIMIT);
    int64_t start = source->before.st_size - size;
    TRY(io_source_read_all(source, start, tail, (size_t)size));
    for (int64_t at = size - END_SIZE; at >= 0; at--) {
        const unsigned char *record = tail + at;
        if (memcmp(record, "PK\5\6", 4) == 0 &&
            (int64_t)io_little_endian(record + 20, 2) <= size - END_SIZE - at) {
            *out = (directory){io_little_endian(record + 10, 2), io_little_endian(record + 12, 4),
                               io_little_endian(record + 16, 4), start + at};
            return read_end64(source, out);
        }
    }
    return REFUSE("truncated: the zip archive lacks the directory at its end");
}

static tenon_status find_directory(const io_source *source, directory *out) {
    unsigned char *tail = malloc(END_SIZE + COMMENT_LIMIT);
    tenon_status status = tail != NULL ? read_end(source, tail, out) : io_fail_memory();
    free(tail);
    TRY(status);
    if (out->size > (uint64_t)out->end_offset ||
        out->offset != (uint64_t)out->end_offset - out->size) {
        return damaged("its directory is not where it is said to be");
    }
    if (out->size > DIRECTORY_LIMIT) {
        return REFUSE("its directory has %" PRIu64 " bytes, and the limit is %d", out->size,
                      DIRECTORY_LIMIT);
    }
    return out->count <= out->size / ENTRY_SIZE
               ? TENON_OK
               : damaged("it claims more members than its directory can hold");
}

/* Takes those of an entry's numbers that are all ones from its extra fields. */
static tenon_status widen(const unsigned char *field, size_t left, uint64_t numbers[3]) {
    while (left >= 4) {
        size_t size = io_little_endian(field + 2, 2);
        if (size > left - 4) {
            return damaged("an extra field is longer than its entry");
        }
        for (size_t i = 0, used = 0; i < 3 && io_little_endian(field, 2) == ZIP64_FIELD; i++) {
            if (numbers[i] == UINT32_MAX && used + 8 <= size) {
                numbers[i] = io_little_endian(field + 4 + used, 8);
                used += 8;
            }
        }
        field += 4 + size;
        left -= 4 + size;
    }
    return TENON_OK;
}

/* Finds the member's bytes, behind its own header. They have to end before the directory. */
static tenon_status locate(io_member *member, uint64_t header_offset, uint64_t size,
                           uint64_t limit) {
    unsigned char header[LOCAL_SIZE];
    if (header_offset > limit || limit - header_offset < LOCAL_SIZE) {
        return REFUSE("it is said to start at byte %" PRIu64 ", behind the archive's data",
                      header_offset);
    }
    TRY(io_source_read_all(member->source, (int64_t)header_offset, header, sizeof header));
    if (memcmp(header, "PK\3\4", 4) != 0) {
        return REFUSE("it is said to start at byte %" PRIu64 ", where no member does",
                      header_offset);
    }
    uint64_t offset = header_offset + LOCAL_SIZE + io_little_endian(header + 26, 2) +
                      io_little_endian(header + 28, 2);
    if (offset > limit || size > limit - offset) {
        return REFUSE("it claims %" PRIu64 " bytes, which the archive does not have", size);
    }
    member->zip.header_offset = (int64_t)header_offset;
    member->offset = (int64_t)offset;
    member->size = (int64_t)size;
    return TENON_OK;
}

static tenon_status read_entry(const unsigned char *entry, uint64_t limit, io_member *member) {
    uint64_t method = io_little_endian(entry + 10, 2);
    if (entry[8] & ENCRYPTED_FLAG) {
        return REFUSE("it is encrypted");
    }
    if (method != STORED && method != DEFLATED) {
        return REFUSE("it is compressed by zip's method %" PRIu64
                      "; Tenon reads what numpy.savez() and savez_compressed() write",
                      method);
    }
    enum { PLAIN_SIZE, SIZE, HEADER_OFFSET };
    uint64_t numbers[] = {io_little_endian(entry + 24, 4), io_little_endian(entry + 20, 4),
                          io_little_endian(entry + 42, 4)};
    TRY(widen(entry + ENTRY_SIZE + io_little_endian(entry + 28, 2), io_little_endian(entry + 30, 2),
              numbers));
    TRY(locate(member, numbers[HEADER_OFFSET], numbers[SIZE], limit));
    if (method == STORED ? numbers[PLAIN_SIZE] != numbers[SIZE]
                         : numbers[PLAIN_SIZE] / DEFLATE_RATIO_LIMIT > numbers[SIZE]) {
        return REFUSE("it claims to unpack %" PRIu64 " bytes to %" PRIu64 ", which cannot be",
                      numbers[SIZE], numbers[PLAIN_SIZE]);
    }
    member->zip.plain_size = (int64_t)numbers[PLAIN_SIZE];
    member->zip.checksum = (uint32_t)io_little_endian(entry + 16, 4);
    member->zip.is_deflated = method == DEFLATED;
    return TENON_OK;
}

static tenon_status add_member(tenon_file *file, const unsigned char *entry, uint64_t limit,
                               char *name) {
    size_t length = io_little_endian(entry + 28, 2);
    memcpy(name, entry + ENTRY_SIZE, length);
    name[length] = '\0';
    TRY(contents_check_name(name, length));
    /* What other archivers add: folders, and the attributes of macOS. */
    if (io_ends_with(name, "/") || strncmp(name, "__MACOSX/", strlen("__MACOSX/")) == 0) {
        return TENON_OK;
    }
    if (io_ends_with(name, "/data.pkl")) {
        return REFUSE("it is a PyTorch checkpoint, which is pickled; save it as safetensors");
    }
    if (io_ends_with(name, ".npy")) {
        name[length - strlen(".npy")] = '\0';
    }
    io_member *member = &file->members[file->count++];
    *member = (io_member){.name = name, .source = file->source};
    return contents_in_member(name, read_entry(entry, limit, member));
}

static tenon_status add_members(tenon_file *file, const directory *list, unsigned char *bytes) {
    TRY(io_source_read_all(file->source, (int64_t)list->offset, bytes, list->size));
    size_t used = 0;
    char *name = file->names;
    for (uint64_t i = 0; i < list->count; i++) {
        const unsigned char *entry = bytes + used;
        if (list->size - used < ENTRY_SIZE || memcmp(entry, "PK\1\2", 4) != 0) {
            return damaged("its directory has fewer members than it claims");
        }
        used += ENTRY_SIZE + io_little_endian(entry + 28, 2) + io_little_endian(entry + 30, 2) +
                io_little_endian(entry + 32, 2);
        if (used > list->size) {
            return damaged("an entry is longer than its directory");
        }
        TRY(add_member(file, entry, list->offset, name));
        name += strlen(name) + 1;
    }
    return used == list->size ? TENON_OK : damaged("its directory has more members than it claims");
}

static int by_place(const void *left, const void *right) {
    int64_t a = (*(const io_member *const *)left)->zip.header_offset;
    int64_t b = (*(const io_member *const *)right)->zip.header_offset;
    return (a > b) - (a < b);
}

/* Members that share their bytes are how a small archive unpacks to terabytes. */
static tenon_status check_overlaps(tenon_file *file) {
    contents_sort(file, by_place);
    for (int64_t i = 1; i < file->count; i++) {
        const io_member *before = file->sorted[i - 1];
        if (before->offset + before->size > file->sorted[i]->zip.header_offset) {
            return REFUSE("the members \"%.200s\" and \"%.200s\" overlap", before->name,
                          file->sorted[i]->name);
        }
    }
    return TENON_OK;
}

tenon_status list_zip(tenon_file *file) {
    file->format = FORMAT_NPZ;
    directory list = {0};
    TRY(find_directory(file->source, &list));
    TRY(contents_reserve(file, (int64_t)list.count));
    file->names = malloc(list.size + 1);
    unsigned char *bytes = malloc(list.size + 1);
    tenon_status status =
        bytes != NULL && file->names != NULL ? add_members(file, &list, bytes) : io_fail_memory();
    free(bytes);
    TRY(status);
    TRY(check_overlaps(file));
    TRY(contents_finish(file));
    return zlib_open(&file->zlib);
}
