/* A safetensors file is a 64-bit length, a JSON object of that length, and the data. The object
 * maps each name to an entry such as
 *
 *     {"dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24]}
 *
 * whose offsets count from the start of the data. Nothing here touches a file. */
#ifndef IO_SAFETENSORS_H
#define IO_SAFETENSORS_H

#include "formats/array.h"

#include <tenon/json.h>

/* The one key that names no tensor. */
#define SAFETENSORS_METADATA "__metadata__"

enum { SAFETENSORS_PREFIX_SIZE = 8 };

/* Reads an entry, and checks that its offsets are as far apart as its shape needs. */
tenon_status safetensors_parse_entry(const tenon_json *entry, io_array *out, int64_t *begin);

/* Makes all that precedes the data, which the caller frees. `order` receives the order in which the
 * tensors' elements have to follow. */
tenon_status safetensors_format_header(const char *const *names, const tenon_tensor *const *tensors,
                                       int64_t count, int64_t *order, char **out, size_t *size);

#endif
