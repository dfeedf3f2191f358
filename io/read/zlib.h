/* zlib, opened when a .npz file is. Building therefore needs no part of it, and a host that reads
 * no such file never loads it. */
#ifndef IO_ZLIB_H
#define IO_ZLIB_H

#include "base/error.h"

/* The layout of z_stream, whose size zlib checks. */
typedef struct {
    const unsigned char *input;
    unsigned input_size;
    unsigned long input_total;
    unsigned char *output;
    unsigned output_size;
    unsigned long output_total;
    const char *message;
    void *state_and_allocator[4];
    int data_type;
    unsigned long checksum_and_reserve[2];
} zlib_stream;

enum { ZLIB_OK = 0, ZLIB_STREAM_END = 1, ZLIB_NO_MEMORY = -4, ZLIB_NO_PROGRESS = -5 };

typedef struct {
    void *handle;
    int (*start)(zlib_stream *stream, int window_bits, const char *version, int stream_size);
    int (*inflate)(zlib_stream *stream, int flush);
    int (*end)(zlib_stream *stream);
    unsigned long (*crc32)(unsigned long sum, const unsigned char *bytes, unsigned size);
} zlib_library;

tenon_status zlib_open(zlib_library *out);
void zlib_close(const zlib_library *library);

#endif
