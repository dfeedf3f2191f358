#include "read/stream.h"

#include "formats/npy.h"

#include <stdlib.h>
#include <sys/param.h>

/* A piece is summed while it is in the cache. */
enum { PIECE_SIZE = 1 << 17, RAW_DEFLATE = -15 };

tenon_status stream_open(const tenon_file *file, const io_member *member, io_stream *out) {
    *out = (io_stream){.member = member};
    if (file->format != FORMAT_NPZ) {
        return TENON_OK;
    }
    out->zlib = &file->zlib;
    out->buffer = malloc(PIECE_SIZE);
    if (out->buffer == NULL) {
        return io_fail_memory();
    }
    if (member->zip.is_deflated) {
        int result = out->zlib->start(&out->inflater, RAW_DEFLATE, "1", sizeof out->inflater);
        if (result != ZLIB_OK) {
            return result == ZLIB_NO_MEMORY ? io_fail_memory()
                                            : FAIL(TENON_DEVICE, "zlib failed with %d", result);
        }
        out->is_inflating = true;
    }
    return TENON_OK;
}

static tenon_status take(io_stream *stream, void *buffer, size_t size, size_t *done) {
    const io_member *member = stream->member;
    size = MIN(size, (size_t)(member->size - stream->taken));
    TRY(io_source_read(member->source, member->offset + stream->taken, buffer, size, done));
    stream->taken += (int64_t)*done;
    return TENON_OK;
}

static tenon_status inflate_piece(io_stream *stream, void *buffer, size_t size, size_t *done) {
    zlib_stream *inflater = &stream->inflater;
    inflater->output = buffer;
    inflater->output_size = (unsigned)size;
    while (inflater->output_size > 0 && !stream->is_over) {
        if (inflater->input_size == 0) {
            size_t count = 0;
            TRY(take(stream, stream->buffer, PIECE_SIZE, &count));
            inflater->input = stream->buffer;
            inflater->input_size = (unsigned)count;
        }
        int result = stream->zlib->inflate(inflater, 0);
        if (result == ZLIB_NO_MEMORY) {
            return io_fail_memory();
        }
        if (result != ZLIB_OK && result != ZLIB_STREAM_END) {
            return REFUSE("its compressed data is damaged: %s",
                          result != ZLIB_NO_PROGRESS && inflater->message != NULL
                              ? inflater->message
                              : "it ends early");
        }
        stream->is_over = result == ZLIB_STREAM_END;
    }
    *done = size - inflater->output_size;
    return TENON_OK;
}

tenon_status stream_read(io_stream *stream, void *buffer, size_t size, size_t *done) {
    if (stream->zlib == NULL) {
        return take(stream, buffer, size, done);
    }
    *done = 0;
    for (size_t count = 1; count > 0 && *done < size; *done += count) {
        unsigned char *piece = (unsigned char *)buffer + *done;
        size_t wanted = MIN(size - *done, (size_t)PIECE_SIZE);
        TRY(stream->is_inflating ? inflate_piece(stream, piece, wanted, &count)
                                 : take(stream, piece, wanted, &count));
        stream->checksum = stream->zlib->crc32(stream->checksum, piece, (unsigned)count);
    }
    return TENON_OK;
}

tenon_status stream_read_npy_header(io_stream *stream, const void *prefix, size_t prefix_size,
                                    io_array *out, size_t *header_size) {
    TRY(npy_header_size(prefix, prefix_size, header_size));
    char *bytes = malloc(*header_size);
    if (bytes == NULL) {
        return io_fail_memory();
    }
    memcpy(bytes, prefix, prefix_size);
    size_t done = 0;
    tenon_status status =
        stream_read(stream, bytes + prefix_size, *header_size - prefix_size, &done);
    if (status == TENON_OK) {
        status = npy_parse_header(bytes, prefix_size + done, out);
    }
    free(bytes);
    return status;
}

tenon_status stream_verify(io_stream *stream) {
    if (stream->zlib == NULL) {
        return TENON_OK;
    }
    size_t done = 0;
    if (stream->is_inflating) {
        char more = 0;
        TRY(stream_read(stream, &more, 1, &done));
        if (done > 0) {
            return REFUSE("it unpacks to more bytes than it claims");
        }
    } else {
        do {
            TRY(stream_read(stream, stream->buffer, PIECE_SIZE, &done));
        } while (done > 0);
    }
    return stream->checksum == stream->member->zip.checksum
               ? TENON_OK
               : REFUSE("it is damaged: its bytes do not have their checksum");
}

void stream_close(io_stream *stream) {
    if (stream->is_inflating) {
        stream->zlib->end(&stream->inflater);
    }
    free(stream->buffer);
}
