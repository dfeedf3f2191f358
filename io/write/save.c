/* The contents of an output. */
#include "base/text.h"
#include "formats/npy.h"
#include "formats/safetensors.h"
#include "write/target.h"

#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/param.h>
#include <tenon/tenon.h>
#include <unistd.h>

/* A write to a file ignores an interrupt until it is over, so each is kept short. */
enum { LONGEST_WRITE = 16 << 20 };

static tenon_status write_all(const tenon_output *output, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t count = write(output->fd, bytes, MIN(size, (size_t)LONGEST_WRITE));
        if (count >= 0) {
            bytes += count;
            size -= (size_t)count;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = output->fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return io_fail_system("write", output->path);
        }
    }
    return TENON_OK;
}

/* Whether the tensor's memory can be written as it is. */
static bool lies_as(const DLTensor *view, const io_array *array) {
    int64_t strides[TENON_MAX_RANK];
    io_array_strides(array, strides);
    bool same = view->device.device_type == kDLCPU;
    for (int32_t axis = 0; axis < array->ndim; axis++) {
        same = same && (view->shape[axis] == 1 || view->strides[axis] == strides[axis]);
    }
    return same || array->data_bytes == 0;
}

/* Writes a header, which may be empty, and the elements. Nothing is written if no copy can be had.
 */
static tenon_status write_array(const tenon_output *output, const char *header, size_t header_size,
                                const tenon_tensor *tensor, const io_array *array) {
    tenon_tensor *copy = NULL;
    if (!lies_as(tenon_dltensor(tensor), array)) {
        TRY(tenon_copy_to(tensor, (DLDevice){kDLCPU, 0}, &copy));
    }
    tenon_status status = write_all(output, header, header_size);
    if (status == TENON_OK) {
        status = write_all(output, tenon_dltensor(copy != NULL ? copy : tensor)->data,
                           (size_t)array->data_bytes);
    }
    tenon_release(copy);
    return status;
}

static tenon_status write_npy(const tenon_output *output, const tenon_tensor *tensor) {
    const DLTensor *view = tenon_dltensor(tensor);
    char header[NPY_WRITTEN_HEADER_SIZE];
    if (npy_format_header(&(io_array){.dtype = view->dtype}, header) == 0) {
        char name[TENON_NAME_SIZE];
        return FAIL(
            TENON_UNSUPPORTED,
            ".npy has no %s; write a .safetensors file, or cast it to a wider dtype such as "
            "float32",
            tenon_dtype_name(view->dtype, name));
    }
    io_array array;
    TRY(io_array_describe(view, &array));
    if (!lies_as(view, &array)) {
        array.fortran_order = true;
        array.fortran_order = lies_as(view, &array);
    }
    return write_array(output, header, npy_format_header(&array, header), tensor, &array);
}

static tenon_status write_members(const tenon_output *output, const tenon_tensor *const *tensors,
                                  const int64_t *order, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        io_array array;
        TRY(io_array_describe(tenon_dltensor(tensors[order[i]]), &array));
        TRY(write_array(output, NULL, 0, tensors[order[i]], &array));
    }
    return TENON_OK;
}

static tenon_status write_safetensors(const tenon_output *output, const char *const *names,
                                      const tenon_tensor *const *tensors, int64_t count) {
    int64_t *order = calloc((size_t)count + 1, sizeof *order);
    char *header = NULL;
    size_t size = 0;
    tenon_status status =
        order != NULL ? safetensors_format_header(names, tensors, count, order, &header, &size)
                      : io_fail_memory();
    if (status == TENON_OK) {
        status = write_all(output, header, size);
    }
    if (status == TENON_OK) {
        status = write_members(output, tensors, order, count);
    }
    free(header);
    free(order);
    return status;
}

static tenon_status check_contents(const char *path, const char *const *names,
                                   const tenon_tensor *const *tensors, int64_t count) {
    if (count < 0 || (names == NULL && count != 1)) {
        return REFUSE("got %" PRId64 " tensors%s", count, names == NULL ? " without names" : "");
    }
    for (int64_t i = 0; i < count; i++) {
        if (tensors == NULL || tensors[i] == NULL || (names != NULL && names[i] == NULL)) {
            return REFUSE("tensor %" PRId64 " or its name is NULL", i);
        }
    }
    if (io_ends_with(path, ".npz") || io_ends_with(path, ".index.json")) {
        return REFUSE("Tenon only reads that format; write a .safetensors or a .npy file");
    }
    if (names != NULL && io_ends_with(path, ".npy")) {
        return REFUSE(".npy holds one tensor and no name; write a .safetensors file");
    }
    if (names == NULL && io_ends_with(path, ".safetensors")) {
        return REFUSE("safetensors needs a name for each tensor");
    }
    return TENON_OK;
}

static tenon_status write_contents(tenon_output *output, const char *const *names,
                                   const tenon_tensor *const *tensors, int64_t count) {
    if (output->state != OUTPUT_EMPTY) {
        return REFUSE("it has been written already");
    }
    TRY(check_contents(output->path, names, tensors, count));
    output->state = OUTPUT_SPENT;
    TRY(names != NULL ? write_safetensors(output, names, tensors, count)
                      : write_npy(output, tensors[0]));
    /* Old data is given up only once the new is on the disk. A new file has nothing to lose. */
    if (output->replaces && fdatasync(output->fd) != 0 && errno != EINVAL) {
        return io_fail_system("write", output->path);
    }
    output->state = OUTPUT_WRITTEN;
    return TENON_OK;
}

tenon_status tenon_output_write(tenon_output *output, const char *const *names,
                                const tenon_tensor *const *tensors, int64_t count) {
    if (output == NULL) {
        return io_result(io_fail_null(__func__));
    }
    tenon_status status = write_contents(output, names, tensors, count);
    if (status > TENON_OK) {
        io_explain("cannot write %s: %s", output->path, tenon_last_error());
    }
    return io_result(status);
}

tenon_status tenon_save(const char *path, const char *const *names,
                        const tenon_tensor *const *tensors, int64_t count) {
    tenon_output *output = NULL;
    tenon_status status = tenon_output_open(path, &output);
    if (status == TENON_OK) {
        status = tenon_output_write(output, names, tensors, count);
    }
    if (status == TENON_OK) {
        status = tenon_output_commit(&output, 1);
    }
    tenon_output_close(output);
    return status;
}
