/* Tensors from and to .npy files. Both functions report their failure, and return an exit status.
 */
#ifndef TENON_CLI_NPY_H
#define TENON_CLI_NPY_H

#include <tenon/status.h>

/* Reads one array from a file or a pipe, or from standard input for "-", and puts it on `device`.
 * As with numpy.load(), what follows the array is left for the next read. The tensor may
 * map the file, so trust what comes of it only after watch_check(). */
int npy_read(const char *path, DLDevice device, tenon_tensor **out);

/* Writes a tensor of any device and strides to `fd`, which messages call `path`. */
int npy_write(const tenon_tensor *tensor, int fd, const char *path);

#endif
