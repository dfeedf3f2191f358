/* The header of a .npy file, to and from bytes. Nothing here allocates or touches a file. */
#ifndef IO_NPY_H
#define IO_NPY_H

#include "formats/array.h"

#define NPY_MAGIC "\x93NUMPY"

enum {
    NPY_PREFIX_SIZE = 12,           /* enough to tell the size of a header of any format */
    NPY_HEADER_LIMIT = 65535 + 12,  /* all that format 1.0 can hold; only records need more */
    NPY_WRITTEN_HEADER_SIZE = 2048, /* room for the longest shape */
};

/* From a file's first NPY_PREFIX_SIZE bytes, or all that it has, tells the size of its header,
 * which is from NPY_PREFIX_SIZE to NPY_HEADER_LIMIT. */
tenon_status npy_header_size(const void *bytes, size_t size, size_t *out);

/* Reads the header from a file's first `size` bytes. */
tenon_status npy_parse_header(const void *bytes, size_t size, io_array *out);

/* Writes a header of format 1.0 in this machine's byte order. Returns its size, a multiple of 64,
 * or 0 if .npy has no name for the dtype. */
size_t npy_format_header(const io_array *header, char buffer[NPY_WRITTEN_HEADER_SIZE]);

#endif
