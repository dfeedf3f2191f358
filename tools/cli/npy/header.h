/* The header of a .npy file, to and from bytes. Nothing here allocates or touches a file. */
#ifndef TENON_CLI_NPY_HEADER_H
#define TENON_CLI_NPY_HEADER_H

#include <stdbool.h>
#include <tenon/status.h>

enum {
    NPY_PREFIX_SIZE = 12,           /* enough to tell the size of a header of any format */
    NPY_HEADER_LIMIT = 65535 + 12,  /* all that format 1.0 can hold; only records need more */
    NPY_WRITTEN_HEADER_SIZE = 2048, /* room for the longest shape */
    NPY_ERROR_SIZE = 256,
};

typedef struct {
    DLDataType dtype;
    bool swapped; /* its byte order is not this machine's */
    bool fortran_order;
    int32_t ndim;
    int64_t shape[TENON_MAX_RANK];
    size_t data_offset; /* the size of the whole header */
    int64_t data_bytes;
} npy_header;

/* From a file's first NPY_PREFIX_SIZE bytes, or all that it has, tells the size of its header,
 * which is from NPY_PREFIX_SIZE to NPY_HEADER_LIMIT. */
bool npy_header_size(const void *bytes, size_t size, size_t *out, char error[NPY_ERROR_SIZE]);

/* Reads the header from a file's first `size` bytes. On failure `error` names the cause. */
bool npy_parse_header(const void *bytes, size_t size, npy_header *out, char error[NPY_ERROR_SIZE]);

/* Writes a header of format 1.0 in this machine's byte order. Returns its size, a multiple of 64,
 * or 0 if .npy has no name for the dtype. */
size_t npy_format_header(const npy_header *header, char buffer[NPY_WRITTEN_HEADER_SIZE]);

#endif
