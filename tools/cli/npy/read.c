#include "common/report.h"
#include "npy/header.h"
#include "npy/npy.h"
#include "npy/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <tenon/device.h>
#include <unistd.h>

/* The memory of one array: a part of its file, or anonymous pages that it was read into. */
typedef struct {
    void *base;
    size_t size;
    char *data;
} mapping;

static void release_mapping(void *ctx) {
    mapping *memory = ctx;
    if (memory->size > 0) {
        munmap(memory->base, memory->size);
    }
    free(memory);
}

/* Adds to `*done` until it is `size` or the file ends. */
static int read_up_to(int fd, const char *path, char *buffer, size_t size, size_t *done) {
    while (*done < size) {
        ssize_t count = read(fd, buffer + *done, size - *done);
        if (count == 0) {
            break;
        }
        if (count < 0 && errno != EINTR) {
            return cli_fail("cannot read %s: %s", path, strerror(errno));
        }
        *done += count > 0 ? (size_t)count : 0;
    }
    return CLI_OK;
}

static int read_header(int fd, const char *path, npy_header *out) {
    static char bytes[NPY_HEADER_LIMIT];
    char error[NPY_ERROR_SIZE];
    size_t done = 0;
    size_t size = 0;
    if (read_up_to(fd, path, bytes, NPY_PREFIX_SIZE, &done) != CLI_OK ||
        (npy_header_size(bytes, done, &size, error) &&
         read_up_to(fd, path, bytes, size, &done) != CLI_OK)) {
        return CLI_FAILED;
    }
    return npy_parse_header(bytes, done, out, error) ? CLI_OK : cli_fail("%s: %s", path, error);
}

static int refuse_truncated(const char *path, const npy_header *header, int64_t found) {
    return cli_fail("%s: truncated: its shape needs %" PRId64 " bytes of data, and it has %" PRId64,
                    path, header->data_bytes, found);
}

/* The unit of byte order and of alignment: an element, or one part of a complex one. */
static size_t part_size(DLDataType dtype) {
    return dtype.bits / (dtype.code == kDLComplex ? 16U : 8U);
}

static void swap_bytes(void *data, size_t bytes, size_t part) {
    uint16_t *halves = data;
    uint32_t *words = data;
    uint64_t *doubles = data;
    for (size_t i = 0; i < bytes / part; i++) {
        if (part == sizeof *halves) {
            halves[i] = __builtin_bswap16(halves[i]);
        } else if (part == sizeof *words) {
            words[i] = __builtin_bswap32(words[i]);
        } else {
            doubles[i] = __builtin_bswap64(doubles[i]);
        }
    }
}

static bool map_data(int fd, off_t position, const npy_header *header, mapping *out) {
    if (header->swapped || (size_t)position % part_size(header->dtype) != 0) {
        return false;
    }
    off_t slack = position % sysconf(_SC_PAGESIZE);
    size_t size = (size_t)(slack + header->data_bytes);
    char *base = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, position - slack);
    if (base == MAP_FAILED) {
        return false;
    }
    *out = (mapping){.base = base, .size = size, .data = base + slack};
    lseek(fd, header->data_bytes, SEEK_CUR);
    return true;
}

/* Pages cost nothing until data arrives, so a pipe that claims too much is cheap to refuse. */
static int copy_data(int fd, const char *path, const npy_header *header, mapping *out) {
    size_t size = (size_t)header->data_bytes;
    char *base = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED) {
        return cli_fail("%s: out of memory for the %zu bytes that its shape needs", path, size);
    }
    *out = (mapping){.base = base, .size = size, .data = base};
    madvise(base, size, MADV_HUGEPAGE);
    size_t done = 0;
    if (read_up_to(fd, path, base, size, &done) != CLI_OK) {
        return CLI_FAILED;
    }
    if (done < size) {
        return refuse_truncated(path, header, (int64_t)done);
    }
    if (header->swapped) {
        swap_bytes(base, size, part_size(header->dtype));
    }
    return CLI_OK;
}

static int load_data(int fd, const char *path, const npy_header *header, mapping *out) {
    if (header->data_bytes == 0) {
        return CLI_OK;
    }
    struct stat file;
    off_t position = lseek(fd, 0, SEEK_CUR);
    if (position >= 0 && fstat(fd, &file) == 0 && S_ISREG(file.st_mode)) {
        if (file.st_size - position < header->data_bytes) {
            return refuse_truncated(path, header, file.st_size - position);
        }
        if (map_data(fd, position, header, out)) {
            return CLI_OK;
        }
    }
    return copy_data(fd, path, header, out);
}

static int read_array(int fd, const char *operand, DLDevice device, tenon_tensor **out) {
    const char *path = strcmp(operand, "-") == 0 ? "standard input" : operand;
    npy_header header;
    if (watch_file(fd, operand) != CLI_OK || read_header(fd, path, &header) != CLI_OK) {
        return CLI_FAILED;
    }
    mapping *memory = calloc(1, sizeof *memory);
    if (memory == NULL) {
        return cli_fail_memory();
    }
    if (load_data(fd, path, &header, memory) != CLI_OK) {
        release_mapping(memory);
        return CLI_FAILED;
    }

    int64_t strides[TENON_MAX_RANK];
    int64_t stride = 1;
    for (int32_t i = 0; i < header.ndim; i++) {
        int32_t axis = header.fortran_order ? i : header.ndim - 1 - i;
        strides[axis] = stride;
        stride *= header.shape[axis] > 0 ? header.shape[axis] : 1;
    }
    DLTensor view = {
        .data = memory->data,
        .device = {kDLCPU, 0},
        .ndim = header.ndim,
        .dtype = header.dtype,
        .shape = header.shape,
        .strides = strides,
    };
    tenon_hold hold = {release_mapping, memory};
    if (tenon_from_host(&view, hold, TENON_SHARE_READONLY, device, out) != TENON_OK) {
        return cli_fail("%s: %s", path, tenon_last_error());
    }
    return CLI_OK;
}

int npy_read(const char *path, DLDevice device, tenon_tensor **out) {
    if (strcmp(path, "-") == 0) {
        return isatty(STDIN_FILENO)
                   ? cli_fail("\"-\" reads a .npy file from standard input, which is a terminal")
                   : read_array(STDIN_FILENO, path, device, out);
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0) {
        return cli_fail("cannot open \"%s\": %s", path, strerror(errno));
    }
    int status = read_array(fd, path, device, out);
    close(fd);
    return status;
}
