/* A header that parses has sizes that add up, and survives being written and read again. */
#include "fuzz.h"
#include "npy/header.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    npy_header header, again;
    char error[NPY_ERROR_SIZE] = "", written[NPY_WRITTEN_HEADER_SIZE];
    if (!npy_parse_header(data, size, &header, error)) {
        REQUIRE(error[0] != '\0'); /* the command escapes it as it prints */
        return 0;
    }
    REQUIRE(header.data_offset <= size && header.ndim >= 0 && header.ndim <= TENON_MAX_RANK);
    uint64_t bytes = header.dtype.bits / 8;
    for (int32_t axis = 0; axis < header.ndim; axis++) {
        REQUIRE(header.shape[axis] >= 0);
        bytes *= (uint64_t)header.shape[axis];
    }
    REQUIRE(header.data_bytes >= 0 && bytes == (uint64_t)header.data_bytes);
    size_t length = npy_format_header(&header, written);
    REQUIRE(length > 0 && npy_parse_header(written, length, &again, error));
    REQUIRE(memcmp(&again.dtype, &header.dtype, sizeof again.dtype) == 0);
    REQUIRE(again.ndim == header.ndim && again.fortran_order == header.fortran_order);
    REQUIRE(memcmp(again.shape, header.shape, (size_t)header.ndim * sizeof(int64_t)) == 0);
    return 0;
}
