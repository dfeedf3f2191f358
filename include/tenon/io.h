/* Tensor files: .npy, .npz, safetensors and the index of a sharded model.
 *
 * These functions are in libtenon-io: build with `pkg-config --cflags --libs tenon-io`. After a
 * failure of one that opens, reads or writes a file, errno holds the system's cause, or 0 if there
 * is none. A file or a member that does not exist gives TENON_NOT_FOUND. */
#ifndef TENON_IO_H
#define TENON_IO_H

#include <tenon/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/** An open file, with the list of its members. Several threads may read from one at once. */
typedef struct tenon_file tenon_file;

/** Opens a file, tells its format from its first bytes, and checks every offset and size in its
 * header. It reads no tensor. An index opens its shards too. Only .npy may come from a pipe. */
TENON_API tenon_status tenon_file_open(const char *path, tenon_file **out);

/** As tenon_file_open(), for an open descriptor, which stays the caller's. Messages call it
 * `label`. A .npy array is read from the current position, which then lies behind it. An index is
 * refused, since it has no folder. */
TENON_API tenon_status tenon_file_open_descriptor(int descriptor, const char *label,
                                                  tenon_file **out);

/** The tensors that were read stay valid, mapped ones too. NULL is allowed. */
TENON_API void tenon_file_close(tenon_file *file);

/** The number of members. */
TENON_API int64_t tenon_file_count(const tenon_file *file);

/** The name of a member, in the file's order, valid until the file is closed. NULL past the last,
 * and for the one array of a .npy file. */
TENON_API const char *tenon_file_name(const tenon_file *file, int64_t index);

/** 1 if the file has a member of that name, else 0. */
TENON_API int32_t tenon_file_has(const tenon_file *file, const char *name);

/** How a member becomes a tensor. */
typedef int32_t tenon_read_mode;
enum {
    TENON_READ_COPY, /* writable, from the effective allocator, and independent of the file */
    TENON_READ_MAP,  /* read-only; copied only if misaligned, compressed, byte-swapped or piped */
};

/** Reads one member, and puts it on `device`. With a NULL `name` the file must have just one.
 *
 * Releasing a mapped tensor gives its pages back, unless the file has over 8,192 members, which
 * share a mapping. While it lives, its file may be replaced, but must not be written to. */
TENON_API tenon_status tenon_file_read(const tenon_file *file, const char *name,
                                       tenon_read_mode mode, DLDevice device, tenon_tensor **out);

/** Fails if the file, or one of its shards, has been written to since it was opened. What was
 * computed from a mapped tensor is then not to be trusted. */
TENON_API tenon_status tenon_file_check(const tenon_file *file);

/** Closes the file's descriptors, for a host that keeps many files only for tenon_file_check().
 * Nothing more can be read from it. */
TENON_API void tenon_file_end_reading(tenon_file *file);

/** Writes tensors of any device and strides, whole or not at all: named ones as safetensors, or
 * with NULL `names` a single one as .npy. A path that ends as another format's do is refused, and
 * so is a dtype that the format lacks. A file that exists keeps its owner and its rights. */
TENON_API tenon_status tenon_save(const char *path, const char *const *names,
                                  const tenon_tensor *const *tensors, int64_t count);

/** The steps of tenon_save(), for a host that tries a path before it computes, or has several files
 * that belong together. One thread uses an output at a time. */
typedef struct tenon_output tenon_output;

/** Makes sure that `path` can be written, and changes nothing there yet. Pipes, devices and names
 * such as /dev/stdout are written directly. A terminal is refused. */
TENON_API tenon_status tenon_output_open(const char *path, tenon_output **out);

/** As tenon_output_open(), for a descriptor, which is written directly and stays the caller's.
 * Messages call it `label`. */
TENON_API tenon_status tenon_output_open_descriptor(int descriptor, const char *label,
                                                    tenon_output **out);

/** 1 if one output would overwrite the other, else 0. */
TENON_API int32_t tenon_output_collides(const tenon_output *a, const tenon_output *b);

/** Gives an output its contents, once. The arguments are those of tenon_save(). */
TENON_API tenon_status tenon_output_write(tenon_output *output, const char *const *names,
                                          const tenon_tensor *const *tensors, int64_t count);

/** Puts written outputs in place. Whatever can run out of space is done for all before the first
 * appears. */
TENON_API tenon_status tenon_output_commit(tenon_output *const *outputs, int32_t count);

/** Removes the output's temporary file, if it has a name. A signal handler that ends the process
 * may call this, unless it interrupts the opening, committing or closing of that output. */
TENON_API void tenon_output_abandon(const tenon_output *output);

/** Frees an output, and leaves no trace of one that was not committed. NULL is allowed. */
TENON_API void tenon_output_close(tenon_output *output);

#ifdef __cplusplus
}
#endif
#endif
