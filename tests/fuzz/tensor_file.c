/* A member of any format is the same mapped as copied, and survives being saved and read again. */
#include "fuzz.h"

#include <sys/mman.h>
#include <tenon/io.h>
#include <unistd.h>

#define HOST ((DLDevice){kDLCPU, 0})

/* It holds the input, and a shard for an index to name. */
static char folder[] = "/tmp/tenon-fuzz-XXXXXX";
static char input[64], shard[64];

static void remove_folder(void) {
    unlink(input);
    unlink(shard);
    rmdir(folder);
}

static void make_folder(void) {
    REQUIRE(mkdtemp(folder) != NULL && atexit(remove_folder) == 0);
    snprintf(input, sizeof input, "%s/input", folder);
    snprintf(shard, sizeof shard, "%s/shard", folder);
    tenon_tensor *one = NULL;
    REQUIRE(succeeded(tenon_scalar((DLDataType){kDLFloat, 32, 1}, 1, &one)));
    REQUIRE(succeeded(
        tenon_save(shard, (const char *[]){"a", "b"}, (const tenon_tensor *[]){one, one}, 2)));
    tenon_release(one);
}

/* Both lie without gaps, in one order. */
static void require_equal(const tenon_tensor *first, const tenon_tensor *second) {
    const DLTensor *a = tenon_dltensor(first);
    const DLTensor *b = tenon_dltensor(second);
    REQUIRE(a->ndim == b->ndim && memcmp(&a->dtype, &b->dtype, sizeof a->dtype) == 0);
    uint64_t bits = a->dtype.bits;
    for (int32_t axis = 0; axis < a->ndim; axis++) {
        REQUIRE(a->shape[axis] == b->shape[axis]);
        bits *= (uint64_t)a->shape[axis];
    }
    REQUIRE(bits == 0 || memcmp(a->data, b->data, bits / 8) == 0);
}

/* What came from safetensors fits there, and all else fits .npy. */
static void save_and_compare(const tenon_tensor *tensor, const char *name) {
    int fd = memfd_create("saved", MFD_CLOEXEC);
    tenon_output *output = NULL;
    tenon_file *file = NULL;
    tenon_tensor *again = NULL;
    REQUIRE(succeeded(tenon_output_open_descriptor(fd, "saved", &output)));
    REQUIRE(succeeded(tenon_output_write(output, name ? &name : NULL, &tensor, 1)));
    REQUIRE(lseek(fd, 0, SEEK_SET) == 0 &&
            succeeded(tenon_file_open_descriptor(fd, "saved", &file)));
    REQUIRE(succeeded(tenon_file_read(file, name, TENON_READ_MAP, HOST, &again)));
    require_equal(tensor, again);
    tenon_release(again);
    tenon_file_close(file);
    tenon_output_close(output);
    close(fd);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (input[0] == '\0') {
        make_folder();
    }
    unlink(input);
    FILE *stream = fopen(input, "we");
    REQUIRE(stream != NULL && fwrite(data, 1, size, stream) == size && fclose(stream) == 0);
    tenon_file *file = NULL;
    if (!succeeded(tenon_file_open(input, &file))) {
        return 0;
    }
    int is_safetensors = size > 8 && memcmp(data + 4, "\0\0\0", 4) == 0;
    for (int64_t i = 0; i < tenon_file_count(file); i++) {
        const char *name = tenon_file_name(file, i);
        tenon_tensor *mapped = NULL;
        tenon_tensor *copied = NULL;
        int is_read = succeeded(tenon_file_read(file, name, TENON_READ_MAP, HOST, &mapped));
        REQUIRE(is_read == succeeded(tenon_file_read(file, name, TENON_READ_COPY, HOST, &copied)));
        if (is_read) {
            require_equal(mapped, copied);
            save_and_compare(copied, is_safetensors ? name : NULL);
        }
        tenon_release(mapped);
        tenon_release(copied);
    }
    tenon_file_close(file);
    return 0;
}
