#include "common/report.h"
#include "npy/header.h"
#include "npy/npy.h"
#include "npy/watch.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <tenon/tenon.h>
#include <unistd.h>

/* A write to a file ignores an interrupt until it is over, so each is kept short. */
enum { LONGEST_WRITE = 16 << 20 };

static int write_all(int fd, const char *path, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t count = write(fd, bytes, MIN(size, (size_t)LONGEST_WRITE));
        if (count >= 0) {
            bytes += count;
            size -= (size_t)count;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno == EFAULT && watch_check() != CLI_OK) {
            return CLI_FAILED; /* the result is a view of a file that has shrunk */
        } else if (errno != EINTR) {
            return cli_fail("cannot write %s: %s", path, strerror(errno));
        }
    }
    return CLI_OK;
}

static bool is_compact(const DLTensor *view, bool fortran_order) {
    int64_t stride = 1;
    for (int32_t i = 0; i < view->ndim; i++) {
        int32_t axis = fortran_order ? i : view->ndim - 1 - i;
        if (view->shape[axis] != 1 && view->strides[axis] != stride) {
            return false;
        }
        stride *= view->shape[axis];
    }
    return true;
}

int npy_write(const tenon_tensor *tensor, int fd, const char *path) {
    const DLTensor *view = tenon_dltensor(tensor);
    npy_header header = {.dtype = view->dtype, .ndim = view->ndim};
    size_t bytes = view->dtype.bits / 8U;
    for (int32_t i = 0; i < view->ndim; i++) {
        header.shape[i] = view->shape[i];
        bytes *= (size_t)view->shape[i];
    }
    bool on_host = view->device.device_type == kDLCPU;
    bool row_major = bytes == 0 || (on_host && is_compact(view, false));
    header.fortran_order = !row_major && on_host && is_compact(view, true);

    char text[NPY_WRITTEN_HEADER_SIZE];
    size_t text_size = npy_format_header(&header, text);
    if (text_size == 0) {
        char name[TENON_NAME_SIZE];
        tenon_dtype_name(view->dtype, name);
        return cli_fail("cannot write %s: .npy has no %s; to keep the rounded values, widen them: "
                        "tenon eval 'cast(cast(x, %s), float32)' x=FILE -o OUT",
                        path, name, name);
    }

    tenon_tensor *copy = NULL;
    if (!row_major && !header.fortran_order) {
        if (tenon_copy_to(tensor, (DLDevice){kDLCPU, 0}, &copy) != TENON_OK) {
            return cli_fail_library();
        }
        view = tenon_dltensor(copy);
    }
    int status = write_all(fd, path, text, text_size);
    if (status == CLI_OK) {
        status = write_all(fd, path, view->data, bytes);
    }
    tenon_release(copy);
    return status;
}
