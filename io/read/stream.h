/* The bytes of one member, from front to back. Those of an archive are unpacked and summed. */
#ifndef IO_STREAM_H
#define IO_STREAM_H

#include "read/contents.h"

#include <inttypes.h>

typedef struct {
    const io_member *member;
    const zlib_library *zlib; /* NULL outside an archive */
    int64_t taken;            /* of the member's bytes in the source */
    unsigned long checksum;
    unsigned char *buffer;
    bool is_inflating, is_over;
    zlib_stream inflater;
} io_stream;

/* Call stream_close() afterwards, also after a failure. */
tenon_status stream_open(const tenon_file *file, const io_member *member, io_stream *out);

/* Reads until `*done` is `size` or the member ends. */
tenon_status stream_read(io_stream *stream, void *buffer, size_t size, size_t *done);

/* Reads the header of a .npy file, of which `prefix` holds up to NPY_PREFIX_SIZE bytes that have
 * been read. */
tenon_status stream_read_npy_header(io_stream *stream, const void *prefix, size_t prefix_size,
                                    io_array *out, size_t *header_size);

/* In an archive, passes over what is left of a stored member, and checks the size and the sum. */
tenon_status stream_verify(io_stream *stream);

void stream_close(io_stream *stream);

static inline tenon_status stream_refuse_truncated(const io_array *array, int64_t found) {
    return REFUSE("truncated: its shape needs %" PRId64 " bytes of data, and it has %" PRId64,
                  array->data_bytes, found);
}

#endif
